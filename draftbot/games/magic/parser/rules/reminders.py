"""A set's own mechanics. They play by the text that its glossary has for them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce
from itertools import islice
from typing import Any, TypeVar

from draftbot.games.magic.description import ONE, ZERO, Amount, Effect, Filters, with_keyword
from draftbot.games.magic.parser import designations, terms
from draftbot.games.magic.parser.branching import extended, open_branches
from draftbot.games.magic.parser.context import YOU, Context, Effects, Ref
from draftbot.games.magic.parser.glossary import Mechanic, Sort
from draftbot.games.magic.parser.grammar import (
    Phrase,
    Unsupported,
    can_start,
    parse,
    rule,
    rules,
    terminal,
)
from draftbot.games.magic.parser.lines import holding, read_text
from draftbot.games.magic.parser.parts import Parts, having
from draftbot.games.magic.parser.program import spelled_out
from draftbot.games.magic.parser.rules.amounts import CounterName
from draftbot.games.magic.parser.rules.conditions import ALTERNATIVE, KICKED, Test, was_paid
from draftbot.games.magic.parser.rules.triggers import Watch, Watches
from draftbot.games.magic.parser.text import MARK, TOPIC, Form, Sentence, Token, sentences_of
from draftbot.games.magic.vocabulary import (
    IN_PLAY,
    Counter,
    Duration,
    Event,
    Kind,
    Op,
    Side,
    Status,
    Subject,
)

_T = TypeVar("_T")
_MOST_TRIES = 4
_OBJECT = r"(?:creature|permanent|card|artifact|land|enchantment)"
NO_MEANING = "no reminder text explains it"


def _marked_as(category: str, *forms: Form) -> None:
    words = {MARK + form for form in forms}

    @terminal(category)
    def read(token: Token, sentence: Sentence, at: int) -> str | None:
        return token.text if token.word in words else None


_marked_as("own_verb", Form.PLAIN, Form.THIRD_PERSON)
_marked_as("own_keyword", Form.KEYWORD)
_marked_as("own_past", Form.PAST)
_marked_as("own_tally", Form.TALLY)
_marked_as("own_kind", Form.KIND)
_marked_as("own_boon", Form.BOON)
_marked_as("own_counter", Form.COUNTER)
_marked_as("own_name", Form.PLAIN, Form.THIRD_PERSON, Form.KEYWORD)


def _found(context: Context, words: str, *sorts: Sort) -> tuple[Mechanic, str]:
    for sort in sorts:
        if found := context.reading.glossary.find(sort, words):
            return found
    raise Unsupported


def first_that_reads(context: Context, texts: Iterable[str], read: Callable[[str], _T]) -> _T:
    """Raises Unsupported with the words that failed in the likeliest."""
    before, failure = context.saved(), None
    for text in islice(texts, _MOST_TRIES):
        try:
            return read(context.reading.glossary.marked(text))
        except Unsupported as error:
            context.restore(before)
            failure = failure or Unsupported(*(error.args or (text,)))
    raise failure or Unsupported(NO_MEANING)


def _whole(category: str, text: str) -> Phrase:
    sentences = sentences_of(text, ())
    if len(sentences) != 1 or (phrase := parse(category, sentences[0])) is None:
        raise Unsupported(text)
    return phrase


def keyword_parts(context: Context, mechanic: Mechanic, arguments: str) -> Parts:
    cost = re.search(r"(?:—.*|(?:\{[^{}]+\})+)$", arguments)
    price = (
        sentences_of(f"for{cost[0]}" if cost[0][0] == "—" else f"for {cost[0]}", context.names)
        if cost
        else []
    )
    inner = replace(
        holding(context), keyword_cost=parse("keyword_cost", price[0].part(1)) if price else None
    )

    def read(text: str) -> Parts:
        # The card's own thresholds say this too.
        text = re.sub(r" It's an? (?:\w+ )?creature at \d+\+\.", "", text)
        if own_cost := re.match(r"If you cast this spell for (its \S+ cost),", text):
            text = f"You may cast this spell for {own_cost[1]}. {text}"
        if context.x:
            text = re.sub(r"(\bX\b[^.]*)\.", rf"\1, where X is {context.x.text}.", text, count=1)
        if ":" in text and context.after_keyword:
            text = " ".join([text, *(f"{sentence.text}." for sentence in context.after_keyword)])
            context.after_keyword = []
        return read_text(inner, text)

    # One that this card explains in its own way may not mean what it does on another.
    is_explained = any(one.card == context.face.name for one in mechanic.examples)
    texts = islice(mechanic.meanings(arguments, context.face.name), 1 if is_explained else None)
    parts = first_that_reads(context, texts, read)
    if mechanic.event is None:
        return parts
    used = Effect(Op.ANNOUNCE, value=mechanic.event)
    return replace(
        parts,
        abilities=tuple(
            replace(one, effects=tuple(extended(list(one.effects), _asked(one.effects), [used])))
            if one.kind in (Kind.ACTIVATED, Kind.TRIGGERED) and one.effects
            else one
            for one in parts.abilities
        ),
    )


def _asked(effects: tuple[Effect, ...]) -> list[int]:
    return open_branches(list(effects))[:1] if effects[0].op in (Op.MAY, Op.PAY) else []


@rule("keyword", "<own_keyword>")
def own_keyword(context: Context, words: str) -> Parts:
    return keyword_parts(context, *_found(context, words, Sort.KEYWORD))


def action_effects(
    context: Context, mechanic: Mechanic, arguments: str, topic: Ref | None = None
) -> Effects:
    """`topic` is the object that does it, or that it is done to."""
    player = context.actor if context.actor.is_player else YOU
    setup, topic = context.take(topic) if topic else ([], None)
    is_another = player.subject != Subject.YOU

    def read(text: str) -> Effects:
        if is_another and "opponent" in text:
            raise Unsupported
        if is_another:
            text = re.sub(r"\b[Yy]our\b", "their", re.sub(r"\b[Yy]ou\b", "they", text))
        if topic:
            named = rf"\b(?:[Tt]his|[Tt]he) (?:creature|permanent)\b(?! (?:card|token))|^That {_OBJECT}|~"
            text = re.sub(named, TOPIC, text)
        for ref in filter(None, (player if is_another else None, topic)):
            context.mention(ref)
        with context.using(
            actor=player, topic=topic, duration=Duration.FOREVER, has_duration=False
        ):
            return spelled_out(context, text)

    effects = first_that_reads(context, mechanic.meanings(arguments, context.face.name), read)
    if mechanic.state and topic:
        marking = Effect(Op.MARK, value=mechanic.state)
        effects = (
            [*context.on(topic, marking), *effects]
            if topic.subject == Subject.IT
            else [*effects, *context.on(topic, marking)]
        )
    if mechanic.event is not None:
        doer = context.actor.subject
        done = Effect(Op.ANNOUNCE, doer, value=mechanic.event, filters=context.actor.filters)
        effects = [done, *effects] if doer == Subject.IT else [*effects, done]
    return setup + effects


def _arguments(*parts: Phrase | None) -> str:
    return " ".join("1" if part.words in (["a"], ["an"]) else part.text for part in parts if part)


rules("own_type", {"<subtype>+": None, "~ !( !<number> )": None})
rules("own_amount", {"!a|an <number>": None, "<mana>": None})


@rule("action", "<own_verb> [<own_type>] [<own_amount>]")
def own_action(context: Context, words: str, kind: Phrase | None, amount: Phrase | None) -> Effects:
    if not context.actor.is_player:
        raise Unsupported
    return action_effects(context, _found(context, words, Sort.ACTION)[0], _arguments(kind, amount))


@rule("predicate", "<own_verb> [<own_amount>]")
def own_predicate(context: Context, words: str, amount: Phrase | None) -> Effects:
    mechanic, doer = _found(context, words, Sort.ACTION)[0], context.actor
    if doer.plural:
        # Each would have to do it in turn.
        raise Unsupported
    return action_effects(context, mechanic, _arguments(amount), None if doer.is_player else doer)


@rule("action", "<own_verb> <objects> [<own_amount>]")
def own_action_on(context: Context, words: str, objects: Phrase, amount: Phrase | None) -> Effects:
    mechanic = _found(context, words, Sort.ACTION)[0]
    if any(re.match(r"an? [A-Z]", one.arguments) for one in mechanic.examples):
        return action_effects(context, mechanic, objects.text)
    return action_effects(context, mechanic, _arguments(amount), objects(context))


def _state(context: Context, words: str) -> int:
    if not (state := _found(context, words, Sort.ACTION, Sort.KEYWORD)[0].state):
        raise Unsupported
    return state


def sample_arguments(mechanic: Mechanic) -> str:
    given = [one.arguments for one in mechanic.examples]
    usual = next((one for one in given if "X" not in one), given[0] if given else "")
    if not usual and any(
        f"its {mechanic.name} cost" in one.text.lower() for one in mechanic.examples
    ):
        return "{1}"
    return re.sub(r"\b[NX]\b(?!\})", "2", usual.replace("{cost}", "{1}"))


def _how_paid(context: Context, words: str) -> str:
    """Whether the mechanic is another way to cast a spell, or something more to pay for one."""
    mechanic = _found(context, words, Sort.KEYWORD, Sort.ACTION)[0]
    if mechanic.sort == Sort.ACTION:
        if "additional cost" not in context.face.text:
            raise Unsupported
        return KICKED
    parts = keyword_parts(context.fresh(), mechanic, sample_arguments(mechanic))
    if not (parts.ways or parts.optional_costs):
        raise Unsupported
    return ALTERNATIVE if parts.ways else KICKED


@rule("adjective", "<own_past>")
def own_adjective(context: Context, words: str) -> Filters:
    if state := _found(context, words, Sort.ACTION, Sort.KEYWORD)[0].state:
        return terms.that(all_status=state)
    is_kicked = _how_paid(context, words) == KICKED
    return terms.that(all_status=Status.KICKED if is_kicked else Status.ALTERNATIVE)


@rule("predicate", "become(s) <own_past>")
def _becoming(context: Context, words: str) -> Effects:
    mechanic = _found(context, words, Sort.ACTION, Sort.KEYWORD)[0]
    if mechanic.sort == Sort.ACTION and not context.topic:
        topic = context.actor
        with context.using(actor=YOU):
            return action_effects(context, mechanic, "", topic)
    return context.on(context.actor, Effect(Op.MARK, value=_state(context, words)))


@rule("predicate", "(is | 's | are | become(s)) no longer <own_past>")
def _ceasing(context: Context, words: str) -> Effects:
    """It loses the keywords that the state gave it."""
    mechanic = _found(context, words, Sort.ACTION)[0]
    given = action_effects(
        context.fresh(), replace(mechanic, event=None, state=0), "", context.this
    )
    if any(one.op != Op.MODIFY or one.ability or one.amount != ZERO for one in given):
        raise Unsupported
    taken = (replace(one, traits=0, lost_traits=one.traits) for one in given)
    return context.on(
        context.actor, *taken, Effect(Op.MARK, amount=ZERO, value=_state(context, words))
    )


def _paid(context: Context, ref: Ref | None, words: str) -> Amount:
    """On a card that lacks the keyword, it is asked of the target."""
    name = _found(context, words, Sort.ACTION, Sort.KEYWORD)[0].name
    is_own = re.search(rf"(?im)(?:^|may ){re.escape(name)}", context.face.text)
    with context.using(paid=context.paid if is_own or not (ref and ref.slots) else None):
        return was_paid(context, ref, _how_paid(context, words))


rules(
    "fact",
    {
        "<it> <is> <own_past>": lambda context, ref, holds, words: (
            terms.one_if if holds else terms.negated
        )(_paid(context, ref, words)),
        "a spell was <own_past> this turn": lambda context, words: terms.happened(
            Event.IS_CAST, own_adjective(context, words)
        ),
        "a|an <kind> was <own_past>": lambda context, kind, words: _paid(context, None, words),
        "the <own_keyword> @(was | wasn't) promised": lambda context, words, verb: (
            terms.one_if if verb == "was" else terms.negated
        )(_paid(context, None, words)),
        "<own_past>": lambda context, words: _paid(context, None, words),
        "(its | his | her | their | this spell's | the) <own_name> cost was paid": lambda context, words: (
            _paid(context, None, words)
        ),
        "(<it> was cast | you cast <it>) (using | with | for its) <own_name> [cost]": _paid,
    },
)


def event_watches(context: Context, mechanic: Mechanic, arguments: str) -> Watches:
    def read(text: str) -> Watches:
        present = re.sub(r"\bwas\b", "is", re.sub(r"\bwere\b", "are", text))
        watches: Watches = _whole("event", present)(context.fresh())
        return watches

    return first_that_reads(context, mechanic.meanings(arguments), read)


def _watches(context: Context, words: str, side: int, amount: Phrase | None = None) -> Watches:
    mechanic = _found(context, words, Sort.EVENT, Sort.ACTION, Sort.KEYWORD)[0]
    if mechanic.sort == Sort.EVENT and side == Side.YOURS:
        return event_watches(context, mechanic, _arguments(amount))
    if mechanic.event is None or amount or _is_only_a_cost(context, mechanic, words):
        raise Unsupported
    return [Watch(mechanic.event, (*terms.player(side), *terms.that(side=side)))]


def _is_only_a_cost(context: Context, mechanic: Mechanic, words: str) -> bool:
    """Such a keyword has no ability to announce it."""
    if mechanic.sort != Sort.KEYWORD:
        return False
    try:
        return bool(_how_paid(context, words))
    except Unsupported:
        return False


@rule("doing", "<own_name> @[<own_type>] [<own_amount>]")
def own_doing(context: Context, words: str, kind: str, amount: Phrase | None) -> Watches:
    return _watches(context, words, context.side_of(context.actor), amount)


@rule("happening", "<own_verb>")
def own_happening(context: Context, words: str) -> Watches:
    (watch, *_) = _watches(context, words, Side.EITHER)
    return [Watch(watch.event)]


@rule("doing", "activate a|an <keyword_name> ability")
def own_activation(context: Context, name: str) -> Watches:
    glossary = context.reading.glossary
    mechanic = glossary.get(Sort.LABEL, name) or glossary.get(Sort.KEYWORD, name)
    known = {"loyalty": Event.USES_LOYALTY, "boast": Event.BOASTS}
    if (event := mechanic.event if mechanic else known.get(name)) is None:
        raise Unsupported
    return [Watch(event, terms.anywhere(terms.that(side=context.side_of(context.actor))))]


def _times(context: Context, side: int, words: str) -> Amount:
    watches = _watches(context, words, side)
    if any(watch.condition != ONE for watch in watches):
        raise Unsupported
    return reduce(terms.plus, (terms.happened(watch.event, watch.filters) for watch in watches))


def _done(context: Context, side: int, words: str, kind: str, test: Test | None) -> Amount:
    times = _times(context, side, words)
    return test(times) if test else times


rules(
    "fact",
    {
        "<has_done> <own_past> @[<own_type>] [<threshold> times] this turn": _done,
        "you haven't <own_past> this turn": lambda context, words: terms.negated(
            _times(context, Side.YOURS, words)
        ),
    },
)
rules(
    "countable",
    {
        "<own_tally> this turn": lambda context, words: _times(context, Side.YOURS, words),
        "time(s) <has_done> <own_past> this turn": _times,
    },
)


def kind_filters(context: Context, mechanic: Mechanic) -> Filters:
    def read(text: str) -> Filters:
        text = re.sub(r"^[Aa]n? ", "", text)
        # A capital at the start may or may not make a word a subtype.
        phrase = parse("kind", sentences_of(f"of {text}", ())[0].part(1))
        is_plain = can_start("card_type", text.split()[0].strip(",").lower())
        kind: Filters = (_whole("kind", text) if is_plain or not phrase else phrase)(context)
        return tuple(replace(one, zones=IN_PLAY) for one in kind)

    return first_that_reads(context, mechanic.meanings(""), read)


@rule("type", "<own_kind>")
def own_kind(context: Context, words: str) -> Filters:
    return kind_filters(context, _found(context, words, Sort.KIND)[0])


def counter_name(context: Context, mechanic: Mechanic) -> CounterName:
    """One that gives its permanent keywords, as a flying counter does."""

    def read(text: str) -> CounterName:
        holder = r"\b(?:[Aa]n?|Each) \w+ with an? \S+ counter on it"
        inner = context.fresh(actor=YOU, topic=context.this, mentions=(context.this,))
        effects = spelled_out(inner, re.sub(holder, TOPIC, text))
        is_plain = (one.op == Op.MODIFY and one.amount == one.toughness == ZERO for one in effects)
        if not all(is_plain) or any(
            one.ability or one.lost_traits or one.duration for one in effects
        ):
            raise Unsupported
        return CounterName(trait=reduce(int.__or__, (int(one.traits) for one in effects)))

    return first_that_reads(context, mechanic.meanings(""), read)


rules(
    "counter_name",
    {
        "<own_counter>": lambda context, words: counter_name(
            context, _found(context, words, Sort.COUNTER)[0]
        )
    },
)
rules(
    "keyword_name",
    {
        "<own_keyword>": lambda context, words: words.lower(),
        "<plain_word>": lambda context, word: word,
    },
)


@rule("standing", "if <condition> , you have|get a|an|the <own_boon> for the rest of the game")
def own_boon(context: Context, holds: Amount, name: str) -> Parts:
    counted = [one for term in holds for one in term.filters]
    if not counted or any(one.zones & ~IN_PLAY or one.all_status or one.stat for one in counted):
        raise Unsupported
    return having(designations.earned_by(Counter.OF_SET, holds))


rules("fact", {"you have a|an|the <own_boon>": designations.held(Counter.OF_SET)})


@rule("modes", "<own_keyword>")
def own_modes(context: Context, words: str) -> Any:
    mechanic, arguments = _found(context, words, Sort.KEYWORD)
    return first_that_reads(
        context, mechanic.meanings(arguments), lambda text: _whole("modes", text)(context)
    )


@rule("it", "the <own_past> <head>")
def own_affected(context: Context, words: str, kind: Filters) -> Ref:
    return context.recall(lambda ref: ref.subject == Subject.IT and not ref.plural)


@rule("feature", "<own_keyword>")
def with_own_keyword(context: Context, words: str) -> Filters:
    mechanic, arguments = _found(context, words, Sort.KEYWORD)
    if arguments:
        raise Unsupported
    return terms.that(any_tags=(with_keyword(mechanic.name),))


rules(
    "trigger_limit",
    {
        "while <own_past>": lambda context, words: (
            terms.has_status(_state(context, words), Subject.EVENT),
            0,
        )
    },
)
