"""Keywords that no rule has. They play by their reminder text, on this card or another of the set."""

import re
from collections.abc import Iterable
from dataclasses import replace

from draftbot.cards.card import Card
from draftbot.games.magic.description import Definition
from draftbot.games.magic.parser.context import Context, Effects
from draftbot.games.magic.parser.grammar import KNOWN_WORDS, Phrase, Unsupported, parse, rule, rules
from draftbot.games.magic.parser.lines import holding, read_text
from draftbot.games.magic.parser.parts import Parts
from draftbot.games.magic.parser.program import spelled_out
from draftbot.games.magic.parser.rules.words import NUMBER_WORDS
from draftbot.games.magic.parser.text import sentences_of
from draftbot.games.magic.vocabulary import CARD_TYPES, Trait

_EXPLAINED = re.compile(r"([^.()\n]*)\.?\"? \(([^()]*)\)")
_TOKEN = re.compile(r"(?:It's|They're|An? [\w ]+ (?:token )?is|[\w ]+ tokens are) (.+)")


def _stem(word: str) -> str:
    return word.lower().removesuffix("s").removesuffix("e")


def reminders_in(cards: Iterable[Card]) -> dict[str, str]:
    """For each unknown word before a reminder, the words from it on and that reminder."""
    found: dict[str, str] = {}
    for text in (face.text for card in cards for face in card.faces):
        for before, reminder in _EXPLAINED.findall(text[:4000]):
            for word in re.finditer(r"[A-Za-z][-a-z]+", before):
                if word[0].lower() not in KNOWN_WORDS:
                    found.setdefault(_stem(word[0]), f"{before[word.start() :]}\n{reminder}")
    return found


def _reminder_of(context: Context, name: Phrase, parameter: Phrase | None) -> str:
    """Its own, or another card's with that card's number or cost exchanged for this one's."""
    end = (parameter or name).end
    reminder = name.sentence.reminder
    is_last = set(name.sentence[end:]) <= {"until", "end", "of", "turn"}
    if reminder and (is_last or _stem(name.words[0]) in reminder.lower()):
        return reminder
    words, _, reminder = context.reading.reminders.get(_stem(name.words[0]), "").partition("\n")
    theirs = words.split(maxsplit=len(name.words))[len(name.words) :]
    old, new = "".join(theirs), parameter.text if parameter else ""
    if not reminder or (old != new and not (old and new)):
        raise Unsupported
    if old == new or "cost" in reminder:
        return reminder
    spellings = (
        [old, NUMBER_WORDS[int(old)]]
        if old.isdecimal() and 1 < int(old) < len(NUMBER_WORDS)
        else [old]
    )
    exchanged, count = re.subn(
        rf"(?<![\w/])({'|'.join(map(re.escape, spellings))})(?![\w/])",
        new.replace("\\", ""),
        reminder,
    )
    if count != 1:
        raise Unsupported
    return exchanged


def _instructions(reminder: str) -> str:
    return re.sub(r"^To [^,]+, ", "", reminder)


rules("new_name", {"<unknown> <unknown>*": None})
rules("parameter", {"<number>": None, "<keyword_cost>": lambda context, cost: cost})


@rule("keyword", "<new_name> [<parameter>]")
def new_keyword(context: Context, name: Phrase, parameter: Phrase | None) -> Parts:
    reminder = _reminder_of(context, name, parameter)
    reminder = re.sub(
        r"^(?:An? [a-z]+ with [-a-z ]+?|It) (?=can|has|gets|deals|enters)",
        "This permanent ",
        reminder,
    )
    return read_text(replace(holding(context), keyword_cost=parameter), reminder)


@rule("action", "<new_name> [<parameter>]")
def new_action(context: Context, name: Phrase, parameter: Phrase | None) -> Effects:
    if (
        context.actor.subject != context.this.subject
        and context.actor.kind[0].side != context.this.kind[0].side
    ):
        raise Unsupported
    return spelled_out(context, _instructions(_reminder_of(context, name, parameter)))


@rule("predicate", "<new_name> [<parameter>]")
def new_predicate(context: Context, name: Phrase, parameter: Phrase | None) -> Effects:
    if context.actor.is_player:
        return new_action(context, name, parameter)
    return spelled_out(context, _instructions(_reminder_of(context, name, parameter)))


@rule("action", "<new_name> (<target> | <it>)")
def new_action_on(context: Context, name: Phrase, objects: Phrase) -> Effects:
    objects(context)
    reminder = (
        name.sentence.reminder
        or context.reading.reminders.get(_stem(name.words[0]), "").partition("\n")[2]
    )
    if objects.end < len(name.sentence) and _stem(name.words[0]) not in reminder.lower():
        raise Unsupported
    return spelled_out(context, _instructions(reminder))


def token_in_reminder(context: Context, token: Definition, reminder: str) -> Definition:
    reminder = reminder or context.reading.reminders.get(_stem(token.label), "").partition("\n")[2]
    if not (found := _TOKEN.fullmatch(reminder)):
        raise Unsupported
    sentences = sentences_of(
        re.sub(r" tokens?\b(?! *:)", "", found[1], count=1)
        if " token with" in found[1]
        else found[1],
        (),
    )
    phrase = parse("shape", sentences[0]) if len(sentences) == 1 else None
    if phrase is None:
        raise Unsupported
    with context.using(holder=replace(token, traits=token.traits | Trait.ARTIFACT)):
        shape = phrase(context)
    if not shape.traits & CARD_TYPES:
        raise Unsupported
    power, toughness = (amount[0].value for amount in shape.size) if shape.size else (0, 0)
    whole: Definition = shape.parts.applied_to(
        replace(token, traits=token.traits | shape.traits, power=power, toughness=toughness)
    )
    return whole
