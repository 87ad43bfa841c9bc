"""Which of a set's mechanics a card has or relies on, and whether each compiles."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from draftbot.cards.card import Card, Face
from draftbot.games.magic.description import Definition
from draftbot.games.magic.parser.context import Context, Effects, Reading
from draftbot.games.magic.parser.glossary import PLAYED_IN_PART, Glossary, Mechanic, Sort, mentions
from draftbot.games.magic.parser.grammar import Unsupported
from draftbot.games.magic.parser.lines import labelled_parts
from draftbot.games.magic.parser.printed import printed_definition
from draftbot.games.magic.parser.program import spelled_out
from draftbot.games.magic.parser.rules import own_events, own_nouns, reminders
from draftbot.games.magic.parser.rules.conditions import ALTERNATIVE, KICKED
from draftbot.games.magic.parser.rules.creating import explained_token
from draftbot.games.magic.parser.text import (
    LONGEST_TEXT,
    lines_of,
    names_of,
    plain,
    unmarked,
    without_names,
    without_reminders,
)
from draftbot.games.magic.vocabulary import Zone

_LEAST_UNREAD = 0.01
_TRIALS = (
    Face("Trial", "{X}{1}", "Creature — Human", "1", "1", text="Trial 1\nFlying"),
    Face("Trial", "{X}{1}", "Sorcery"),
    Face("Trial", "{X}{1}", "Artifact — Equipment"),
)


@lru_cache(maxsize=256)
def _mention(name: str) -> re.Pattern[str]:
    """In mid-sentence, a capital makes it a name or a subtype, unless it is a token's."""
    words = mentions(name).pattern
    if name == "typecycling":
        words = r"\b[a-z]+cycling\b"
    return re.compile(rf"(?:(?<![a-z,] )|(?=[a-z])|(?=(?:\w+ )+tokens?\b))(?i:{words})")


def rules_text_of(card: Card) -> str:
    return "\n".join(
        without_names(without_reminders(plain(face.text[:LONGEST_TEXT])), names_of(face))
        for face in card.faces
    )


def mechanics_on(card: Card, glossary: Glossary) -> tuple[str, ...]:
    text = rules_text_of(card)
    names = (*glossary.known, *(one.name for one in _listed(glossary)))
    return tuple(sorted({name for name in names if _mention(name).search(text)}))


def _listed(glossary: Glossary) -> Iterator[Mechanic]:
    return (one for one in glossary.mechanics.values() if one.sort != Sort.BOON)


def unread_mechanics(card: Card, glossary: Glossary, own: tuple[str, ...]) -> dict[str, str]:
    """Those among its own, and those that alone make what it asks for, with the words that failed."""
    found = {
        name: lack
        for name, lack in PLAYED_IN_PART.items()
        if name in glossary.known and name in own
    }
    text = rules_text_of(card)
    for mechanic in _listed(glossary):
        is_needed = mechanic.name in own or any(
            name in text for name in _made_by(mechanic, glossary)
        )
        if is_needed and (lack := lack_of(mechanic, glossary)):
            found[mechanic.name] = lack
    return found


def unread_share(card: Card, left_out: Sequence[str], glossary: Glossary) -> float:
    """By words, where a set's own keyword counts for as many as its reminder has."""

    def size(text: str) -> int:
        named = (
            one for one in _listed(glossary) if one.examples and _mention(one.name).search(text)
        )
        return len(text.split()) + sum(len(one.examples[0].text.split()) for one in named)

    whole = sum(map(size, rules_text_of(card).splitlines()))
    return round(min(max(sum(map(size, left_out)) / max(whole, 1), _LEAST_UNREAD), 1.0), 2)


def _made_by(mechanic: Mechanic, glossary: Glossary) -> set[str]:
    """The types of its tokens that few of the set's cards have."""
    text = " ".join(one.text for one in mechanic.examples[:1])
    made = re.findall(r"[Cc]reate [^.]*? token", text)
    return {
        name for words in made for name in re.findall(r"(?<= )[A-Z][a-z]+", words)
    } - glossary.types


def lack_of(mechanic: Mechanic, glossary: Glossary) -> str:
    """The words of its meaning that fail on every sort of card, or nothing if it compiles."""
    key = mechanic.sort, mechanic.name
    if key not in glossary.lacks:
        failures = [_failure(mechanic, glossary, face) for face in _TRIALS]
        glossary.lacks[key] = min(failures, key=len)
    return glossary.lacks[key]


def _failure(mechanic: Mechanic, glossary: Glossary, face: Face) -> str:
    if not mechanic.examples:
        return reminders.NO_MEANING
    context = Context(Reading(glossary), face, (), printed_definition(face, "")).fresh()
    arguments = reminders.sample_arguments(mechanic)
    try:
        context.variants(lambda each: _try(each, mechanic, arguments), "")
    except (Unsupported, RecursionError) as error:
        words = error.args if isinstance(error, Unsupported) else ()
        return unmarked("; ".join(words) or mechanic.examples[0].text).strip(".")
    return ""


def _try_keyword(context: Context, mechanic: Mechanic, arguments: str) -> Effects:
    """A spell's instructions are read only as it is cast, so they are tried here."""
    lines = reminders.keyword_parts(context, mechanic, arguments).instructions
    with context.using(zone=Zone.STACK, paid=frozenset([KICKED, ALTERNATIVE])):
        return spelled_out(context, " ".join(f"{line.text}." for line in lines)) if lines else []


def _try(context: Context, mechanic: Mechanic, arguments: str) -> object:
    match mechanic.sort:
        case Sort.KEYWORD:
            with suppress(Unsupported):
                return reminders.own_modes(context, f"{mechanic.name} {arguments}") and None
            return _try_keyword(context, mechanic, arguments)
        case Sort.ACTION:
            with suppress(Unsupported):
                return reminders.action_effects(replace(context), mechanic, arguments)
            return reminders.action_effects(context, mechanic, arguments, context.this)
        case Sort.EVENT:
            return own_events.event_watches(context, mechanic, arguments)
        case Sort.KIND:
            return own_nouns.kind_filters(context, mechanic)
        case Sort.COUNTER:
            return own_nouns.counter_change(context, mechanic)
        case Sort.CONDITION:
            return own_nouns.condition_of(context, mechanic)
        case Sort.TOKEN:
            return explained_token(context, mechanic, Definition(mechanic.name))
    return labelled_parts(context, mechanic, lines_of("{1}: You gain 1 life.", ())[0])
