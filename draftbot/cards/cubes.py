"""A cube's list: Cube Cobra's exports, Draftmancer's lists and logs, or any list of cards."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from draftbot.cards.card import Card, Face, checked_card
from draftbot.cards.lists import Entry, entries_of, parse_list
from draftbot.cards.lists.boards import Board
from draftbot.cards.lists.entries import check_length
from draftbot.cards.lists.formats import draftmancer, forge, in_the_pool, note_left_out, unfenced
from draftbot.cards.lists.formats.spreadsheet import has_name_column, row_entries
from draftbot.cards.mana import assumed_cost, in_color_order
from draftbot.cards.names import name_key
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import read_text
from draftbot.core.files.spreadsheets import FLAGS, Row, find_sheet, number_in
from draftbot.core.files.storage import expecting_shape
from draftbot.core.files.text import parse_json

log = logging.getLogger(__name__)

_LARGEST_FILE_MB = 64
_LARGEST_PACK = 100
_MOST_NAMES = 10_000
_HIGHEST_MANA_VALUE = 20
_COLOR_WORDS = {"WHITE": "W", "BLUE": "U", "BLACK": "B", "RED": "R", "GREEN": "G"}
_RARITIES = ("common", "uncommon", "rare", "mythic")


class Listed(NamedTuple):
    entry: Entry
    described: Card | None = None
    """The card as far as the list's own columns tell, without features."""
    is_custom: bool = False
    """The list says so, and a real card of the same name is not meant."""
    sheet: str = "cube"


class CubeList(NamedTuple):
    cards: list[Listed]
    layouts: Sequence[draftmancer.Layout] = ()
    """Empty if any card can be anywhere in a pack."""
    with_replacement: bool = False
    """A card's copies are then only its weight, as in a booster."""


def read_cube(path: Path) -> CubeList:
    """The main board; what stands on others is reported. Raises FormatError."""
    text, source = unfenced(read_text(path, _LARGEST_FILE_MB)), str(path)
    if (
        text.lstrip().startswith("{")
        and re.search('"(?:cards|carddata)"', text)
        and not re.search('"quantity"', text)
    ):
        with expecting_shape(path, "cube"):
            cube = CubeList(list(_from_json(parse_json(text), source)))
    elif draftmancer.recognises(text) and not forge.recognises(text):
        with expecting_shape(path, "cube"):
            cube = _from_sheets(draftmancer.read_cube_file(text, source), source)
    elif not text.lstrip().startswith(("{", "[", "<")) and (
        sheet := find_sheet(text, source, has_name_column)
    ):
        rows = list(sheet.rows)
        entries = row_entries(sheet.header, rows, source)
        cube = CubeList([*map(_listed, entries, rows)])
    else:
        cube = CubeList([*map(Listed, parse_list(text, source))])
    if not (cards := _main_board(cube.cards, source)):
        raise FormatError(f"{source}: lists no cards.")
    if (names := len({card.entry.name for card in cards})) > _MOST_NAMES:
        raise FormatError(
            f"{source}: {names:,} different cards, where the limit is {_MOST_NAMES:,}."
        )
    for card in cards:
        if card.described:
            checked_card(card.described, card.entry.place or source)
    return cube._replace(cards=cards)


def _main_board(cards: list[Listed], source: str) -> list[Listed]:
    for card in cards:
        check_length(card.entry.name, card.entry.place)
    entries = in_the_pool([card.entry for card in cards], source)
    if spare := [entry for entry in entries if entry.board in (Board.SIDE, Board.COMPANION)]:
        note_left_out(spare, source, "on the sideboard")
    if below := [entry for entry in entries if entry.board is Board.UNHEADED_SIDE]:
        log.warning(
            "%s: the cards from here on, below an empty line, are taken into the cube. "
            'If they are not in it, write "Maybeboard" above them.',
            below[0].place,
        )
    kept = (Board.MAIN, Board.UNHEADED_SIDE)
    return [card for card in cards if card.entry.copies and card.entry.board in kept]


def _from_sheets(file: draftmancer.CubeFile, source: str) -> CubeList:
    custom: dict[str, Row] = {}
    for facts in file.custom_cards:
        # Later cards of one name are other printings of the first.
        custom.setdefault(name_key(facts["name"]), _row(facts, f"{source}, custom cards"))
    cards = []
    for sheet, entries in file.sheets.items():
        for entry in entries:
            row = custom.get(name_key(entry.name))
            described = _described(entry.name, row) if row else None
            cards.append(Listed(entry, described, bool(row), sheet if file.layouts else "cube"))
    for weight, slots in file.layouts:
        if lacking := [sheet for sheet in slots if slots[sheet] and not file.sheets.get(sheet)]:
            raise FormatError(
                f'{source}: packs draw on the sheet "{lacking[0]}", which has no cards.'
            )
        if not (
            0 < weight < 1e9
            and min(slots.values(), default=0) >= 0 < sum(slots.values()) <= _LARGEST_PACK
        ):
            raise FormatError(
                f"{source}: a layout needs a weight above 0, and from 1 to {_LARGEST_PACK} cards."
            )
    if ignored := sorted(file.settings.keys() & {"predeterminedLayouts", "boosterSettings"}):
        log.warning(
            "%s: its %s cannot be followed. Every pack takes a layout by weight, and gives one "
            "pick a turn.",
            *(source, " and ".join(ignored)),
        )
    return CubeList(cards, file.layouts, bool(file.settings.get("withReplacement")))


def _from_json(document: Any, source: str) -> Iterator[Listed]:
    """At Cube Cobra, the owner's changes to a card stand beside its `details`."""
    cards = list(document["carddata"].values()) if "carddata" in document else document["cards"]
    if isinstance(cards, dict):
        maybe = [
            card.get("name") or card.get("details", {}).get("name", "?")
            for card in cards.get("maybeboard") or ()
        ]
        yield from (
            Listed(entry._replace(board=Board.OUTSIDE)) for entry in entries_of(maybe, source)
        )
        cards = cards["mainboard"]
    for number, card in enumerate(cards, 1):
        changes = {key: value for key, value in card.items() if value is not None}
        facts = {**card.get("details", {}), **changes}
        facts["custom"] = bool(facts.get("custom_name"))
        place = f"{source} card {number}"
        (entry,) = entries_of([facts.get("custom_name") or facts["name"]], place)
        yield _listed(entry, _row(facts, place))


def _row(facts: Mapping[str, Any], place: str) -> Row:
    cells = {
        key: str(value) for key, value in facts.items() if isinstance(value, str | int | float)
    }
    cells["colors"] = "".join(facts.get("colors") or ())
    if facts.get("subtypes") and "type" in facts:
        cells["type"] += " — " + " ".join(facts["subtypes"])
    return Row(place, cells)


def _listed(entry: Entry, row: Row) -> Listed:
    is_custom = FLAGS.get(row.first("custom").lower(), False)
    is_in_cube = entry.board is Board.MAIN
    return Listed(entry, _described(entry.name, row) if is_in_cube else None, is_custom)


def _described(name: str, row: Row) -> Card | None:
    if not (type_line := row.first("type_line", "type", "types")):
        return None
    type_line = type_line.title() if type_line.isupper() or type_line.islower() else type_line
    words = re.findall("[A-Z]+", row.first("color", "colors", "colour", "colours").upper())
    colors = in_color_order(
        "".join(_COLOR_WORDS.get(word, word) for word in words if word[0] != "C")
    )
    cost = _braced(row.first("mana_cost", "cost"))
    if not cost and "Land" not in type_line:
        written = row.first("cmc", "mana_value", "mv")
        value = number_in(written or "0")
        if value is None or not 0 <= value <= _HIGHEST_MANA_VALUE:
            raise FormatError(
                f'{row.place}: "{name}" has mana value {written[:20]}; '
                f"use a number from 0 to {_HIGHEST_MANA_VALUE}."
            )
        cost = assumed_cost(value, colors) or "{0}"
    text = row.first("oracle_text", "rules_text", "text").replace("\\n", "\n")
    power, toughness, loyalty = (row.first(key) for key in ("power", "toughness", "loyalty"))
    face = Face(name, cost, type_line.replace(" - ", " — "), power, toughness, loyalty, text)
    rarity = next(
        (rarity for rarity in _RARITIES if row.first("rarity").lower().startswith(rarity)), ""
    )
    return Card(name, (face,), rarity, color_identity=colors or face.cost.colors)


def _braced(cost: str) -> str:
    """People write `2WW` for `{2}{W}{W}`."""
    symbols = re.findall(r"(?:\d{1,2}|[WUBRGCXS])(?:/[WUBRGP])*", cost.upper().partition("//")[0])
    return "".join(f"{{{symbol}}}" for symbol in symbols)
