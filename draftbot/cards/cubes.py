"""A cube's list: Cube Cobra's CSV, JSON or text export, a Draftmancer log, or any list of cards."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from draftbot.cards.card import Card, Face
from draftbot.cards.lists import Entry, entries_of, parse_list
from draftbot.cards.lists.formats.spreadsheet import has_name_column, row_entry
from draftbot.cards.mana import assumed_cost, in_color_order
from draftbot.errors import FormatError
from draftbot.files.archives import read_text
from draftbot.files.spreadsheets import FLAGS, Row, find_sheet, number_in
from draftbot.files.storage import expecting_shape
from draftbot.files.text import parse_json

_LARGEST_FILE_MB = 64
_HIGHEST_MANA_VALUE = 20
_COLOR_WORDS = {"WHITE": "W", "BLUE": "U", "BLACK": "B", "RED": "R", "GREEN": "G"}
_RARITIES = ("common", "uncommon", "rare", "mythic")


class Listed(NamedTuple):
    entry: Entry
    described: Card | None = None
    """The card as far as the list's own columns tell, without features."""
    is_custom: bool = False
    """The list says so, and a real card of the same name is not meant."""


def read_cube(path: Path) -> list[Listed]:
    """Without the maybeboard. Raises FormatError."""
    text, source = read_text(path, _LARGEST_FILE_MB), str(path)
    if text.lstrip().startswith("{") and re.search('"(?:cards|carddata)"', text):
        with expecting_shape(path, "cube"):
            listed = list(_from_json(parse_json(text), source))
    elif not text.lstrip().startswith(("{", "[", "<")) and (
        sheet := find_sheet(text, source, has_name_column)
    ):
        listed = [
            _listed(entry, row) for row in sheet.rows if (entry := row_entry(row, sheet.header))
        ]
    else:
        listed = [Listed(entry) for entry in parse_list(text, source)]
    if not (listed := [item for item in listed if item.entry.copies]):
        raise FormatError(f"{source}: lists no cards.")
    return listed


def _from_json(document: Any, source: str) -> Iterator[Listed]:
    """At Cube Cobra, the owner's changes to a card stand beside its `details`."""
    cards = list(document["carddata"].values()) if "carddata" in document else document["cards"]
    for number, card in enumerate(cards["mainboard"] if isinstance(cards, dict) else cards, 1):
        changes = {key: value for key, value in card.items() if value is not None}
        facts = {**card.get("details", {}), **changes}
        facts["colors"] = "".join(facts.get("colors", ()))
        if facts.get("subtypes") and "type" in facts:
            facts["type"] += " — " + " ".join(facts["subtypes"])
        facts["custom"] = bool(facts.get("custom_name"))
        place = f"{source} card {number}"
        (entry,) = entries_of([facts.get("custom_name") or facts["name"]], place)
        yield _listed(entry, Row(place, _as_cells(facts)))


def _as_cells(facts: Mapping[str, object]) -> dict[str, str]:
    return {key: str(value) for key, value in facts.items() if isinstance(value, str | int | float)}


def _listed(entry: Entry, row: Row) -> Listed:
    is_custom = FLAGS.get(row.first("custom").lower(), False)
    return Listed(entry, _described(entry.name, row), is_custom)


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
