"""What a set gives a name to: groups of cards, counters, and what a player is or has."""

import re
from dataclasses import replace
from functools import reduce

from draftbot.games.magic.description import (
    ONE,
    Ability,
    Amount,
    Definition,
    Effect,
    Filters,
)
from draftbot.games.magic.parser import designations, stock, terms
from draftbot.games.magic.parser.context import Context
from draftbot.games.magic.parser.glossary import Mechanic, Sort
from draftbot.games.magic.parser.grammar import (
    Unsupported,
    can_start,
    parse,
    rule,
    rules,
    terminal,
)
from draftbot.games.magic.parser.lines import read_text
from draftbot.games.magic.parser.parts import Parts, having
from draftbot.games.magic.parser.rules.predicates import grant, merged
from draftbot.games.magic.parser.rules.qualifiers import opposite
from draftbot.games.magic.parser.rules.reminders import first_that_reads, named, whole
from draftbot.games.magic.parser.rules.triggers import Watches
from draftbot.games.magic.parser.text import Sentence, Token, sentences_of
from draftbot.games.magic.vocabulary import (
    IN_PLAY,
    Counter,
    Rule,
    Trait,
)

_HOLDER = r"\b(?:[Aa]n?|Each) \w+ with (?:an?|one or more) \S+ counters? on it"
_FOR_EACH_ONE = (
    (r"^(?:An?|Each) \w+ (.*) for each \S+ counter on it", r"This permanent \1"),
    (r"^Each \S+ counter on an? \w+ (?:grants|gives) (\S+) to (equipped creature)", r"\2 gets \1"),
    (
        r"^Each \S+ counter on an? \w+ (?:grants|gives) (?:it|that \w+) (\S+/\S+)",
        r"This permanent gets \1",
    ),
)


def kind_filters(context: Context, mechanic: Mechanic) -> Filters:
    def read(text: str) -> Filters:
        text = re.sub(r"^[Aa]n? ", "", text)
        # A capital at the start may or may not make a word a subtype.
        phrase = parse("kind", sentences_of(f"of {text}", ())[0].part(1))
        is_plain = can_start("card_type", text.split()[0].strip(",").lower())
        kind: Filters = (whole("kind", text) if is_plain or not phrase else phrase)(context)
        return tuple(replace(one, zones=IN_PLAY) for one in kind)

    return first_that_reads(context, mechanic.meanings(""), read)


@rule("type", "<own_kind>")
def own_kind(context: Context, words: str) -> Filters:
    return kind_filters(context, named(context, words, Sort.KIND)[0])


@rule("adjective", "<own_non_kind>")
def own_non_kind(context: Context, words: str) -> Filters:
    mechanic = context.reading.glossary.get(Sort.KIND, words)
    if mechanic is None:
        raise Unsupported
    return opposite(kind_filters(context, mechanic))


@terminal("own_non_kind")
def non_kind(token: Token, sentence: Sentence, at: int) -> str | None:
    return token.text[4:] if re.fullmatch(r"[Nn]on-[a-z]+", token.text) else None


def _given_by(context: Context, name: str, text: str) -> Effect:
    """What a counter does to its permanent, as one lasting change.

    A mark among its subtypes says that it has one. A second counter adds nothing, unless the text
    says "each".
    """
    own = re.sub(_HOLDER, "this permanent", text).replace("its controller's", "your")
    own = re.sub(r"\b(?:that player|its controller)\b", "you", own)
    each = reduce(lambda words, change: re.sub(change[0], change[1], words), _FOR_EACH_ONE, own)
    holder = Definition("", Trait.EQUIPMENT if "equipped" in each else Trait.CREATURE)
    inner = context.fresh(printed=holder, has_x=False, actor=context.this)
    changes = merged(grant(inner, read_text(inner, each)))
    if len(changes) != 1:
        raise Unsupported
    mark = (f"{name} counter",)
    once = terms.that(no_subtypes=mark) if each == own else ()
    return replace(changes[0], subtypes=changes[0].subtypes + mark, filters=once)


def counter_change(context: Context, mechanic: Mechanic) -> Effect:
    return first_that_reads(
        context, mechanic.meanings(""), lambda text: _given_by(context, mechanic.name, text)
    )


@rule("changing_counter", "<own_counter> counter(s)")
def explained_counter(context: Context, words: str) -> Effect:
    return counter_change(context, named(context, words, Sort.COUNTER)[0])


@rule("changing_counter", "!<keyword_trait> <plain_word> counter(s)")
def ability_counter(context: Context, name: str) -> Effect:
    """It is named for the keyword that it gives."""
    return _given_by(context, name, context.reading.glossary.marked(name.capitalize()))


@rule("counters", "<number> <changing_counter>")
def changing_counters(context: Context, count: Amount, change: Effect) -> Effect:
    if count != ONE and (change.ability or terms.constant_value(count) is None):
        raise Unsupported
    factor = ONE if change.filters else count
    power, toughness = (terms.times(size, factor) for size in (change.amount, change.toughness))
    return replace(change, amount=power, toughness=toughness)


@rule("feature", "[a | an | one or more] <changing_counter> on it|them")
def with_changing_counter(context: Context, change: Effect) -> Filters:
    return terms.that(any_subtypes=change.subtypes[-1:])


@rule("standing", "if <condition> , you have|get a|an|the <own_boon> for the rest of the game")
def own_boon(context: Context, holds: Amount, name: str) -> Parts:
    counted = [one for term in holds for one in term.filters]
    if not counted or any(one.zones & ~IN_PLAY or one.all_status or one.stat for one in counted):
        raise Unsupported
    return having(designations.earned_by(Counter.OF_SET, holds))


def _track_label(context: Context, words: str) -> Mechanic:
    """That of the number that the player keeps under this name."""
    label = context.reading.glossary.get(Sort.LABEL, f"max {words}")
    if label is None:
        raise Unsupported
    return label


def condition_of(context: Context, mechanic: Mechanic) -> Amount:
    holds: Amount = first_that_reads(
        context, mechanic.meanings(""), lambda text: whole("condition", text)(context.fresh())
    )
    return holds


@rule(
    "fact",
    "@(you're [not] | you are [not] | you aren't | you have | you don't have) [a|an|the] <own_boon>",
)
def own_condition(context: Context, verb: str, words: str) -> Amount:
    mechanic = named(context, words, Sort.CONDITION, Sort.BOON)[0]
    if context.reading.glossary.get(Sort.LABEL, f"max {mechanic.name}"):
        raise Unsupported
    holds = (
        designations.held(Counter.OF_SET)
        if mechanic.sort == Sort.BOON
        else condition_of(context, mechanic)
    )
    return terms.negated(holds) if verb.endswith("not") or "n't" in verb else holds


@rule("measure", "your <own_boon>")
def own_track(context: Context, words: str) -> Amount:
    _track_label(context, words)
    return designations.held(Counter.SPEED)


@rule("fact", "you @(have | don't have) max <own_boon>")
def at_its_highest(context: Context, verb: str, words: str) -> Amount:
    text = context.reading.glossary.marked(next(_track_label(context, words).meanings("")))
    holds: Amount = whole("label_gate", text)(context)
    return holds if verb == "have" else terms.negated(holds)


@rule("standing", "if you have no <own_boon> , it starts at <digits>")
def starting_a_track(context: Context, words: str, start: int) -> Parts:
    found = [
        parse(*pair) for pair in zip(("rising", "highest"), context.after_keyword, strict=False)
    ]
    if len(found) != 2 or not (found[0] and found[1]):
        raise Unsupported
    context.after_keyword = context.after_keyword[2:]
    return having(designations.track(start, found[1](context), found[0](context)))


@rule(
    "rising",
    "it (increases | goes up) [by 1 | by one] @[once on each of your turns | once each turn] <one_trigger>",
)
def rising(context: Context, limit: str, watches: Watches) -> Ability:
    if len(watches) != 1 or any(one.relation for one in watches[0].filters):
        raise Unsupported
    watch = watches[0].only_if(
        terms.YOUR_TURN if "your" in limit else ONE, Rule.ONCE_A_TURN if limit else 0
    )
    return replace(
        stock.trigger(watch.event, watch.filters, rules=watch.rules), condition=watch.condition
    )


rules("highest", {"max <own_boon> is <digits>": lambda context, words, top: top})
