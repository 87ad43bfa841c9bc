"""Turning the prose of a reminder into rules text that the grammar can read."""

import re
from collections.abc import Iterator

from draftbot.games.magic.parser.grammar import KNOWN_WORDS, parse
from draftbot.games.magic.parser.text import sentences_of

_ABOUT_A_COUNTER = {
    "stun": r"would become untapped",
    "finality": r"would (?:die|be put into a graveyard)",
    "shield": r"would be dealt damage or destroyed",
}
_ASIDES = re.compile(r" (?:Damage causes loss of life|[^.]+ are (?:historic|outlaws))\.")


def without_glosses(reminder: str) -> str:
    """Without what it goes on to say of terms that the grammar has."""
    for name, words in _ABOUT_A_COUNTER.items():
        if f" {name} counter" in reminder:
            reminder = re.sub(rf"(?<=\.) If [^.]* {words}[^.]* instead\.", "", reminder)
    for found in re.finditer(r"(?<=\.) To ([^,.]+), ", reminder):
        if any(parse("action", sentence) for sentence in sentences_of(found[1], ())):
            reminder = reminder[: found.start()]
            break
    first, stop, rest = reminder.partition(".")
    return first + stop + _ASIDES.sub("", rest)


def as_own_abilities(shape: str, sentences: str) -> str:
    """A token's description, with what the sentences after it say of "it"."""
    said = re.findall(r" It ([^.]*)\.", sentences)
    abilities = (
        words.removeprefix("has ") if words.startswith("has ") else f'"This token {words}."'
        for words in said
    )
    return " with ".join([re.sub(r'\.("?)$', r"\1", shape), *abilities]) if said else shape


def as_said_to_you(reminder: str) -> str:
    """Of an action that is explained where another player does it."""
    if not reminder.startswith("They ") or re.search(r"\b[Yy]our?\b", reminder):
        return reminder
    pronouns = {"They": "You", "they": "you", "their": "your", "Their": "Your"}
    return re.sub(r"\b[Tt]he(?:y|ir)\b(?! owner)", lambda found: pronouns[found[0]], reminder)


def as_a_kind(words: str) -> str:
    """Of what follows "if" in "A creature is mighty if its power is 4 or greater"."""
    words = re.sub(r"^it has ", "permanent with ", words.removeprefix("it's "))
    return re.sub(r"^its ([a-z ]+?) is ", r"permanent with \1 ", words)


def stem_of(past: str, text: str) -> str:
    """The verb of a participle: as the text has it, or else as it is likely to be."""
    stems = [past[:-1], past[:-2], *([past[:-3]] if past[-3] == past[-4] else [])]
    spoken = (stem for stem in stems if re.search(rf"(?i){stem}s?\b", text))
    has_silent_e = re.search(r"[^aeiou][aeiou][^aeiouwxyn]ed$|[cgvuz]ed$|[bdfgkpt]led$", past)
    is_doubled = len(stems) > 2 and past[-3] not in "lsfz"
    return next(spoken, stems[2] if is_doubled else stems[0 if has_silent_e else 1])


def _ungerunded(found: re.Match[str]) -> str:
    stem = found[1].lower()
    return next((verb for verb in (stem, f"{stem}e", stem[:-1]) if verb in KNOWN_WORDS), found[0])


def events_by_gerund(before: str, reminder: str) -> Iterator[tuple[str, str]]:
    """The name and the meaning, if it has the form "Discarding a card is an offering"."""
    found = re.search(r"(?:^|\. )([A-Z][a-z]+ing [^.]*) (?:is|counts as) (an? [a-z]+)\.$", reminder)
    use = found and re.search(rf"\b([a-z]+) {found[2]}\b", before)
    if found and use:
        verb = stem_of(use[1], "") if use[1].endswith("ed") else use[1].removesuffix("s")
        deeds = re.sub(r"(?:^|(?<=or )|(?<=, ))([A-Za-z]+)ing(?= )", _ungerunded, found[1])
        yield f"{verb} {found[2]}", f"you {deeds}"
