"""Snap's cards and locations, read from data and laid out for the engine."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from draftbot.core.errors import FormatError
from draftbot.engine_kit.card_tables import Fields, card_named, read_table
from draftbot.engine_kit.records import Records, new_records
from draftbot.games.snap.rules.state import DECK_SIZE, MOST_ABILITIES, NONE, PLACES, ROUNDS, Table
from draftbot.games.snap.rules.vocabulary import Do, If, To, When, Which

_ONE_OFF = [do for do in Do if do < Do.ADD_LOCATION_POWER]
_ALLOWED = {
    When.ONGOING: [Do.ADD_POWER, *(do for do in Do if Do.INVITE < do < Do.UNPLAYABLE)],
    When.PLANNING: [Do.UNPLAYABLE, Do.MOVABLE],
}
_OF_LOCATIONS = (When.REVEAL, When.ONGOING, When.MOVED_HERE, When.REVEALED_HERE, When.END_OF_TURN)
_NEED_CARDS = {do for do in Do if do <= Do.MERGE} | {Do.IGNORE_REDUCTIONS}
_NEED_PLACES = {Do.MOVE, Do.PUT, Do.COPY} | {do for do in Do if Do.CREATE <= do <= Do.BLOCK_DESTROY}


class _Ability(NamedTuple):
    numbers: dict[str, int]
    creates: str
    place: str


class _Face(NamedTuple):
    name: str
    cost: int
    power: int
    abilities: list[_Ability]


class Cards(NamedTuple):
    names: tuple[str, ...]
    """By face: deck cards, tokens, locations."""
    table: Records

    @property
    def deck_names(self) -> tuple[str, ...]:
        return self.names[: self.table["deck_cards"][0]]


def _ability(fields: Fields, is_location: bool) -> _Ability:
    when = fields.word("when", _OF_LOCATIONS if is_location else When)
    do, condition = (
        fields.word("do", _ALLOWED.get(when, _ONE_OFF)),
        fields.word("if", If, If.ALWAYS),
    )
    cards, to = sum(set(fields.words("cards", Which))), sum(set(fields.words("to", To)))
    for key, is_needed, words in (
        ("cards", do in _NEED_CARDS, cards),
        ("to", do in _NEED_PLACES, to),
    ):
        if is_needed != bool(words):
            raise fields.refuse(
                key, f"{'given' if is_needed else 'left out'} for {do.name.lower()}"
            )
    if when == When.ONGOING and (cards >= Which.STRONGEST or to & To.RANDOM):
        raise fields.refuse("when", "a moment, not ongoing, to choose among cards or places")
    numbers = {
        "when": when,
        "do": do,
        "cards": cards,
        "to": to,
        "per": sum(set(fields.words("per", Which))),
        "condition": condition,
        "turn": fields.number("turn", 1, ROUNDS, None if condition >= If.ON_TURN else 1),
        "amount": fields.number("amount", -99, 99, None if do.name.startswith("ADD") else 0),
        "count": fields.number("count", 1, 12, 1),
        "cost": fields.number("cost", NONE, 12, NONE),
    }
    return _Ability(numbers, fields.text("card", ""), fields.place)


def _reader(is_location: bool) -> Callable[[Fields], _Face]:
    def face(fields: Fields) -> _Face:
        cost = 0 if is_location else fields.number("cost", 0, 12)
        power = 0 if is_location else fields.number("power", -99, 99)
        abilities = fields.each(
            "abilities", lambda fields: _ability(fields, is_location), 0, MOST_ABILITIES
        )
        return _Face(fields.text("name"), cost, power, abilities)

    return face


def read_cards(path: Path | None = None) -> Cards:
    """Raises FormatError or UnknownCardError, naming the entry that is wrong."""
    document = read_table("snap", path)
    cards = document.each("cards", _reader(False), DECK_SIZE, 350)
    tokens = document.each("tokens", _reader(False), 0, 50)
    locations = document.each("locations", _reader(True), PLACES, 100)
    faces, table = [*cards, *tokens, *locations], new_records(Table, 1)
    names, playable = tuple(face.name for face in faces), len(cards) + len(tokens)
    table["deck_cards"], table["first_location"] = len(cards), playable
    table["location_count"] = len(locations)
    for row, face in zip(np.asarray(table["faces"])[0], faces, strict=False):
        row["cost"], row["power"], row["ability_count"] = face.cost, face.power, len(face.abilities)
        for slot, (numbers, creates, place) in zip(row["abilities"], face.abilities, strict=False):
            row["whens"] |= 1 << numbers["when"]
            slot["face"] = card_named(creates, names[:playable], place) if creates else NONE
            for field, number in numbers.items():
                slot[field] = number
            costs = {NONE, *(card.cost for card in cards)}
            if numbers["do"] == Do.CREATE and not creates and numbers["cost"] not in costs:
                raise FormatError(
                    f"{place}: no card costs {numbers['cost']}, so none can be created."
                )
    return Cards(names, table)
