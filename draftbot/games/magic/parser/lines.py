"""Telling what sort of ability a line of rules text is."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from draftbot.games.magic.description import Amount, Definition, Effect
from draftbot.games.magic.parser import abilities, designations, terms
from draftbot.games.magic.parser.context import Context
from draftbot.games.magic.parser.glossary import Mechanic, Sort
from draftbot.games.magic.parser.grammar import Unsupported, parse, parse_start
from draftbot.games.magic.parser.parts import Cost, Parts, gated, having
from draftbot.games.magic.parser.program import strictly
from draftbot.games.magic.parser.rules.costs import powering_up
from draftbot.games.magic.parser.rules.triggers import Watch
from draftbot.games.magic.parser.text import QUOTE, Line, Sentence, lines_of, sentences_of, unmarked
from draftbot.games.magic.vocabulary import SPELL_TYPES, Event, Op, Rule, Subject, Trait

CHAPTERS = {
    numeral: number for number, numeral in enumerate(("i", "ii", "iii", "iv", "v", "vi"), 1)
}
_ABOUT_ITSELF = re.compile(r"when(ever)? (you (cast|cycle|discard) (~|this)|(~|this card) becomes)")
_ANNOUNCED = {"exhaust": Event.EXHAUSTS, "boast": Event.BOASTS}
_BOAST = "Activate only if this creature attacked this turn and only once each turn."


def chapters_of(line: Line) -> list[int]:
    first = line.sentences[0]
    numerals = (
        [word for word in first[: first.index("—")] if word != ","] if "—" in first[:-1] else []
    )
    return (
        [CHAPTERS[word] for word in numerals] if all(word in CHAPTERS for word in numerals) else []
    )


def read_line(context: Context, line: Line) -> Parts:
    """What cannot be read is left out, and quoted."""
    try:
        return _labelled(context, line)
    except Unsupported:
        for part in (line, *line.options):
            context.reading.leave_out(part.text)
        return Parts()


def _labelled(context: Context, line: Line) -> Parts:
    """Most words before a dash are only flavour, but some change what follows."""
    if chapters := chapters_of(line):
        body = abilities.without_label(line.after(line.sentences[0].index("—") + 1))
        watches = (
            Watch(Event.ADVANCES, terms.THIS, terms.equal(terms.EVENT_AMOUNT, terms.constant(one)))
            for one in chapters
        )
        return having(
            *(ability for watch in watches for ability in abilities.on_event(context, watch, body))
        )
    body = abilities.without_label(line)
    try:
        if keywords := _keywords(context, line):
            return keywords
    except Unsupported:
        # "Flavour — Draw a card" also reads as a keyword with a cost, but has no reminder.
        if body is line or line.reminder:
            raise
    first = line.sentences[0]
    label = unmarked(first.part(0, first.index("—")).text).lower() if body is not line else ""
    gates: dict[str, Amount] = {
        "max speed": designations.HAS_MAX_SPEED,
        "solved": designations.IS_SOLVED,
    }
    if label in gates:
        return gated(_unlabelled(context, body), gates[label])
    if label == "to solve":
        holds = parse("condition", body.sentences[0])
        if holds is None or len(body.sentences) > 1:
            raise Unsupported
        return having(designations.solving(holds(context.fresh())))
    if mechanic := context.reading.glossary.get(Sort.LABEL, re.sub(r" \d+$", "", label)):
        return labelled_parts(context, mechanic, body)
    if ":" in body.sentences[0].words and label in _ANNOUNCED:
        if label == "boast":
            body = Line([*body.sentences, *sentences_of(_BOAST, ())], body.options)
        return _announced(context, body, _ANNOUNCED[label], Rule.ONCE if label == "exhaust" else 0)
    if ":" in body.sentences[0].words and label == "power-up":
        return abilities.activated(context, body, powering_up, Rule.ONCE)
    return _unlabelled(context, body)


def _announced(context: Context, body: Line, event: int | None, rules: int = 0) -> Parts:
    used = Cost(effects=() if event is None else (Effect(Op.ANNOUNCE, value=event),))
    return abilities.activated(context, body, lambda each, cost: cost + used, rules)


def labelled_parts(context: Context, mechanic: Mechanic, body: Line) -> Parts:
    """A label may limit an activated ability, or say when any ability works."""
    meaning = next(mechanic.meanings("", context.face.name), "")
    sentences = sentences_of(context.reading.glossary.marked(meaning), context.names)
    if len(sentences) == 1 and (holds := parse("label_gate", sentences[0])):
        return gated(_unlabelled(context, body), holds(context.fresh()))
    unread = [one.text for one in sentences if not parse("activation_limit", one)]
    if unread or not sentences or ":" not in body.sentences[0].words:
        raise Unsupported(*unread)
    return _announced(context, Line([*body.sentences, *sentences], body.options), mechanic.event)


def _keywords(context: Context, line: Line) -> Parts | None:
    phrase = parse("keyword_line", line.sentences[0])
    if phrase is None or line.options:
        return None
    inner = context.fresh(after_keyword=line.sentences[1:])
    parts: Parts = phrase(inner)
    return parts + _plain(context, Line(inner.after_keyword)) if inner.after_keyword else parts


def _unlabelled(context: Context, line: Line) -> Parts:
    first = line.sentences[0]
    if keywords := _keywords(context, line):
        return keywords
    if ":" in first.words and first[0] not in ("when", "whenever", "at", "as"):
        return abilities.activated(context, line)
    is_spell = context.printed.traits & SPELL_TYPES
    words = " ".join(first)
    if (
        first[0] in ("when", "whenever", "at")
        and not parse("standing", first)
        and (
            not is_spell
            or _ABOUT_ITSELF.match(words)
            or "this card from your graveyard" in line.text
        )
    ):
        return abilities.triggered(context, line)
    if not is_spell and (head := parse_start("as_it_enters", first)) and head.end < len(first):
        return head(context)(line.after(head.end))  # type: ignore[no-any-return]
    for at, sentence in enumerate(line.sentences[1:], 1):
        if (
            not is_spell
            and sentence[0] in ("as", "when", "whenever", "at")
            and (parse_start("as_it_enters", sentence) or parse_start("trigger", sentence))
        ):
            return _plain(context, Line(line.sentences[:at])) + read_line(
                context, Line(line.sentences[at:], line.options)
            )
    return _plain(context, line)


def _plain(context: Context, line: Line) -> Parts:
    """Sentences that stand by themselves, and around them instructions or continuous effects."""
    parts, others = Parts(), list[Sentence]()
    waiting = list(line.sentences)
    while waiting:
        sentence = waiting.pop(0)
        if (phrase := parse("standing", sentence) or _keywords_but_some(context, sentence)) is None:
            others.append(sentence)
            continue
        inner = context.fresh(after_keyword=waiting)
        try:
            parts += phrase(inner)
            waiting = inner.after_keyword
        except Unsupported:
            context.reading.leave_out(sentence.text)
    if not others:
        return parts
    if context.printed.traits & SPELL_TYPES:
        return parts + Parts(instructions=(Line(others, line.options),))
    for option in line.options:
        context.reading.leave_out(option.text)
    try:
        return parts + abilities.static(context, others)
    except Unsupported:
        context.reading.leave_out(Line(others).text)
        return parts


def _keywords_but_some(context: Context, sentence: Sentence):  # type: ignore[no-untyped-def]
    """In a list of keywords, one that is unknown does not cost the others."""
    is_prose = sentence[-1] == QUOTE or sentence.source[sentence.tokens[-1].end :].startswith(".")
    if "," not in sentence.words or is_prose:
        return None
    commas = [-1, *(at for at, word in enumerate(sentence) if word == ","), len(sentence)]
    items = [sentence.part(start + 1, end) for start, end in pairwise(commas) if end > start + 1]
    if not any(parse("keyword_line", item) for item in items):
        return None
    return lambda inner: sum((read_line(context, Line([item])) for item in items), Parts())


@lru_cache(maxsize=512)
def _lines(text: str, names: tuple[str, ...]) -> list[Line]:
    return lines_of(text, names)


def read_text(context: Context, text: str) -> Parts:
    """The abilities that a keyword or a token's name stands for, whole or not at all."""
    inner = replace(context, reading=strictly(context), depth=context.depth + 1)
    parts = sum((read_line(inner, line) for line in _lines(text, context.names)), Parts())
    context.reading.steps = inner.reading.steps
    if inner.reading.ignored or not _lines(text, context.names):
        raise Unsupported(*inner.reading.ignored)
    return parts


def holding(context: Context) -> Context:
    """The context of what will have the ability: a token, something else, or the card itself."""
    if context.holder:
        return context.of_token(context.holder)
    if context.actor.is_player or (
        context.actor.subject == Subject.SELF and not context.printed.traits & SPELL_TYPES
    ):
        return context.fresh()
    return context.fresh(printed=Definition("", Trait.CREATURE), has_x=False)
