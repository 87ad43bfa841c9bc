"""A set's own mechanics. They play by the text that its glossary has for them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from draftbot.games.magic.description import ONE, ZERO, Amount, Effect, Filters, with_keyword
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import extended, open_branches, when
from draftbot.games.magic.parser.context import YOU, Context, Effects, Ref
from draftbot.games.magic.parser.glossary import Mechanic, Sort
from draftbot.games.magic.parser.grammar import (
    Phrase,
    Unsupported,
    parse,
    rule,
    rules,
    terminal,
)
from draftbot.games.magic.parser.lines import holding, read_text
from draftbot.games.magic.parser.parts import Cost, Parts, having
from draftbot.games.magic.parser.program import Program, spelled_out
from draftbot.games.magic.parser.rules.conditions import ALTERNATIVE, KICKED, was_paid
from draftbot.games.magic.parser.rules.playing import gains_flashback
from draftbot.games.magic.parser.text import MARK, TOPIC, Form, Sentence, Token, sentences_of
from draftbot.games.magic.vocabulary import (
    Counter,
    Duration,
    Event,
    Kind,
    Measure,
    Op,
    Rule,
    Status,
    Subject,
    Zone,
)

_T = TypeVar("_T")
_TO_EACH = (Op.COUNTERS, Op.MODIFY, Op.TAP, Op.UNTAP, Op.MARK, Op.ANNOUNCE)
_MOST_TRIES = 4
_OBJECT = r"(?:creature|permanent|card|artifact|land|enchantment)"
_NEXT_ABILITY = re.compile(
    r"(?<=\.) (?=When(?:ever)? (?:this|an?|another|one|you (?!do)\w+)\b(?![^,]* this (?:turn|way))"
    r"|At the beginning of (?!\w+ next))"
)
"""A reminder has no paragraphs to tell one ability from the next."""
NO_MEANING = "no reminder text explains it"


def _marked_as(category: str, *forms: Form) -> None:
    words = {MARK + form for form in forms}

    @terminal(category)
    def read(token: Token, sentence: Sentence, at: int) -> str | None:
        return token.text if token.word in words else None


_marked_as("own_verb", Form.PLAIN, Form.THIRD_PERSON)
_marked_as("own_keyword", Form.KEYWORD)
_marked_as("own_past", Form.PAST)
_marked_as("own_undone", Form.UNDONE)
_marked_as("own_tally", Form.TALLY)
_marked_as("own_kind", Form.KIND)
_marked_as("own_boon", Form.BOON)
_marked_as("own_counter", Form.COUNTER)
_marked_as("own_name", Form.PLAIN, Form.THIRD_PERSON, Form.KEYWORD)


def named(context: Context, words: str, *sorts: Sort) -> tuple[Mechanic, str]:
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


def whole(category: str, text: str) -> Phrase:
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
        holding(context),
        keyword_cost=parse("keyword_cost", price[0].part(1)) if price else None,
        keyword_arguments=arguments,
    )

    def read(text: str) -> Parts:
        # The card's own thresholds say this too.
        text = re.sub(r" It's an? (?:\w+ )?creature at \d+\+\.", "", text)
        if own_cost := re.match(r"If you cast this spell for (its \S+ cost),", text):
            text = f"You may cast this spell for {own_cost[1]}. {text}"
        if cost and "each time you paid its" in text and "any number of times" not in text:
            text = f"Multikicker {cost[0]}\n{text}"
        text = re.sub(
            r"(any number of times\.) (When [^,]+), (.*)that many (.*)\.$",
            r"\1\n\2, if it was kicked, \3X \4, where X is the number of times it was kicked.",
            text,
        )
        if context.x:
            text = re.sub(r"(\bX\b[^.]*)\.", rf"\1, where X is {context.x.text}.", text, count=1)
        if ":" in text and context.after_keyword:
            text = " ".join([text, *(f"{sentence.text}." for sentence in context.after_keyword)])
            context.after_keyword = []
        if re.match(r"When|At |[^.]*:", text):
            text = _NEXT_ABILITY.sub("\n", text)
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
    return keyword_parts(context, *named(context, words, Sort.KEYWORD))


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
            itself = rf"\b(?:[Tt]his|[Tt]he) (?:creature|permanent)\b(?! (?:card|token))|^That {_OBJECT}|~"
            itself = rf"{itself}|the ⟦{Form.GERUND}:[^⟧]*⟧ {_OBJECT}"
            text = re.sub(itself, TOPIC, text)
        for ref in filter(None, (player if is_another else None, topic)):
            context.mention(ref)
        with context.using(
            actor=player, topic=topic, duration=Duration.FOREVER, has_duration=False
        ):
            return spelled_out(context, text)

    effects = first_that_reads(context, mechanic.meanings(arguments, context.face.name), read)
    if mechanic.state and topic and not mechanic.is_state:
        marking = context.on(topic, Effect(Op.MARK, value=mechanic.state))
        effects = marking + effects if topic.subject == Subject.IT else effects + marking
    if mechanic.event is not None:
        doer = context.actor.subject
        done = Effect(Op.ANNOUNCE, doer, value=mechanic.event, filters=context.actor.filters)
        effects = [done, *effects] if doer == Subject.IT else [*effects, done]
    if mechanic.state and topic and mechanic.is_state:
        effects = _unless_so(context, topic, mechanic.state, effects)
    return setup + effects


def _unless_so(context: Context, topic: Ref, state: int, effects: Effects) -> Effects:
    """They happen only to what is not in that state yet."""
    marking = context.on(topic, Effect(Op.MARK, value=state))
    if any(one.op == Op.TAP or one.duration for one in effects):
        # That wears off, and so can be done again.
        return marking + effects
    if not topic.plural:
        return when(terms.negated(terms.has_status(state, topic.one)), marking + effects)
    if not _is_all_done_to(topic, effects):
        raise Unsupported
    fresh = terms.that(no_status=state)
    return [replace(one, filters=terms.intersect(one.filters, fresh)) for one in effects] + marking


def _is_all_done_to(group: Ref, effects: Effects) -> bool:
    """Then doing it to all at once is the same as doing it to each."""
    return all(one.subject == group.subject and one.op in _TO_EACH for one in effects)


def arguments_of(*parts: Phrase | None) -> str:
    return " ".join("1" if part.words in (["a"], ["an"]) else part.text for part in parts if part)


rules("own_type", {"<subtype>+": None, "~ !( !<number> )": None})
rules("own_amount", {"!a|an <number>": None, "<mana>": None})


@rule("action", "<own_verb> [<own_type>] [<own_amount>]")
def own_action(context: Context, words: str, kind: Phrase | None, amount: Phrase | None) -> Effects:
    if not context.actor.is_player:
        raise Unsupported
    return action_effects(
        context, named(context, words, Sort.ACTION)[0], arguments_of(kind, amount)
    )


@rule("predicate", "<own_verb> [<own_amount>]")
def own_predicate(context: Context, words: str, amount: Phrase | None) -> Effects:
    mechanic, doer = named(context, words, Sort.ACTION)[0], context.actor
    effects = action_effects(
        context, mechanic, arguments_of(amount), None if doer.is_player else doer
    )
    if doer.plural and not _is_all_done_to(doer, effects):
        # Each would have to do it in turn.
        raise Unsupported
    return effects


@rule("predicate", "<own_verb> [<own_amount>] twice")
def own_predicate_twice(context: Context, words: str, amount: Phrase | None) -> Effects:
    if context.actor.subject == Subject.IT:
        raise Unsupported
    return own_predicate(context, words, amount) + own_predicate(context, words, amount)


@rule("action", "<own_verb> <objects> [<own_amount>]")
def own_action_on(context: Context, words: str, objects: Phrase, amount: Phrase | None) -> Effects:
    mechanic = named(context, words, Sort.ACTION)[0]
    if any(re.match(r"an? [A-Z]", one.arguments) for one in mechanic.examples):
        return action_effects(context, mechanic, objects.text)
    group: Ref = objects(context)
    before = context.saved()
    with suppress(Unsupported):
        effects = action_effects(context, mechanic, arguments_of(amount), group)
        others = {one.subject for one in effects if one.op not in (Op.CHOOSE, Op.ANNOUNCE)}
        if not group.plural or others <= {group.subject, Subject.IT, Subject.LOOKED_AT}:
            return effects
    context.restore(before)
    if len(group.slots) < 2:
        raise Unsupported
    return [
        effect
        for one in group.each()
        for effect in when(
            terms.matching(one.one, ()),
            action_effects(context, mechanic, arguments_of(amount), one),
        )
    ]


def _state(context: Context, words: str) -> int:
    if not (state := named(context, words, Sort.ACTION, Sort.KEYWORD)[0].state):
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


def how_paid(context: Context, words: str) -> str:
    """Whether the mechanic is another way to cast a spell, or something more to pay for one."""
    mechanic = named(context, words, Sort.KEYWORD, Sort.ACTION)[0]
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
    mechanic = named(context, words, Sort.ACTION, Sort.KEYWORD)[0]
    if mechanic.readies_spell:
        return terms.that(stat=Measure.IS_PREPARED, low=1)
    if mechanic.state:
        return terms.that(all_status=mechanic.state)
    is_kicked = how_paid(context, words) == KICKED
    return terms.that(all_status=Status.KICKED if is_kicked else Status.ALTERNATIVE)


@rule("adjective", "<own_undone>")
def own_opposite(context: Context, words: str) -> Filters:
    (so,) = own_adjective(context, words)
    return terms.that(stat=so.stat, high=0) if so.stat else terms.that(no_status=so.all_status)


@rule("standing", "<this_word> enters [the battlefield] <own_past>")
def entering_so(context: Context, this: None, words: str) -> Parts:
    inner = context.fresh(actor=context.this)
    effects = _becoming(inner, words)
    if inner.targets:
        raise Unsupported
    if all(one.op == Op.COUNTERS and one.subject == Subject.SELF for one in effects):
        return having(stock.as_enters(ONE, *effects))
    return having(stock.trigger(Event.ENTERS, terms.THIS, *effects, rules=Rule.NO_STACK))


@rule("step", "(while | as long as) it 's|is <own_past> , you may cast a copy of its spell")
def readying(context: Context, words: str) -> Callable[[Program], None]:
    """The card's second face is cast so, which has to end the state."""

    def read(program: Program) -> None:
        ending = program.coming and parse("ending_it", program.coming.pop(0))
        if not ending or context.topic is None:
            raise Unsupported
        ready = stock.counters(Subject.SELF, Counter.PREPARED)
        program.add(context.on(context.topic, ready), context.saved())

    return read


rules("ending_it", {"doing so <any_word> it": None})


@rule("predicate", "become(s) <own_past>")
def _becoming(context: Context, words: str) -> Effects:
    mechanic = named(context, words, Sort.ACTION, Sort.KEYWORD)[0]
    if mechanic.sort == Sort.ACTION and not context.topic:
        topic = context.actor
        with context.using(actor=topic if mechanic.is_state else YOU):
            return action_effects(context, mechanic, "", topic)
    return context.on(context.actor, Effect(Op.MARK, value=_state(context, words)))


@rule("predicate", "(is | 's | are | become(s)) no longer <own_past>", "become(s) <own_undone>")
def _ceasing(context: Context, words: str) -> Effects:
    """It loses the keywords that the state gave it."""
    mechanic = named(context, words, Sort.ACTION)[0]
    if mechanic.readies_spell:
        return context.on(
            context.actor, stock.counters(Subject.SELF, Counter.PREPARED, terms.minus(ONE))
        )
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
    name = named(context, words, Sort.ACTION, Sort.KEYWORD)[0].name
    is_own = re.search(rf"(?im)(?:^|may |, ){re.escape(name)}", context.face.text)
    with context.using(paid=context.paid if is_own or not (ref and ref.slots) else None):
        return was_paid(context, ref, how_paid(context, words))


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
        "<it> @(has | hasn't) <own_past>": lambda context, ref, verb, words: (
            terms.one_if if verb == "has" else terms.negated
        )(terms.has_status(_state(context, words), ref.one)),
        "[you] <own_past> !this": lambda context, words: _paid(context, None, words),
        "(its | his | her | their | this spell's | the) <own_name> cost was paid": lambda context, words: (
            _paid(context, None, words)
        ),
        "(<it> was cast | you cast <it>) (using | with | for its) <own_name> [cost]": _paid,
    },
)


rules(
    "keyword_name",
    {
        "<own_keyword>": lambda context, words: words.lower(),
        "<plain_word>": lambda context, word: word,
    },
)


@rule("modes", "<own_keyword>")
def own_modes(context: Context, words: str) -> Any:
    mechanic, arguments = named(context, words, Sort.KEYWORD)
    return first_that_reads(
        context, mechanic.meanings(arguments), lambda text: whole("modes", text)(context)
    )


@rule("it", "the <own_past> <head>")
def own_affected(context: Context, words: str, kind: Filters) -> Ref:
    return context.recall(lambda ref: ref.subject == Subject.IT and not ref.plural)


@rule("qualifier", "using <own_keyword>", "for its <own_name> cost")
def cast_using(context: Context, words: str) -> Filters:
    status = Status.KICKED if how_paid(context, words) == KICKED else Status.ALTERNATIVE
    return terms.intersect(with_own_keyword(context, words), terms.that(all_status=status))


@rule("feature", "<own_keyword>")
def with_own_keyword(context: Context, words: str) -> Filters:
    mechanic, arguments = named(context, words, Sort.KEYWORD)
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


@rule("predicate", "gain(s) <own_keyword>")
def gains_a_second_cast(context: Context, words: str) -> Effects:
    """For a keyword that is flashback by another name. The next sentence gives its cost."""
    mechanic, arguments = named(context, words, Sort.KEYWORD)
    parts = keyword_parts(context.fresh(), mechanic, "{1}")
    ways = [(way.zone, way.rules, way.cost(context.fresh())) for way in parts.ways]
    is_flashback = ways == [(Zone.GRAVEYARD, Rule.EXILE_AFTER, Cost("{1}"))]
    if arguments or not is_flashback or parts != Parts(ways=parts.ways):
        raise Unsupported
    return gains_flashback(context)
