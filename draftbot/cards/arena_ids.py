"""17Lands' table of Arena ids, which also gives a few facts of each card."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rapidfuzz.distance import OSA

from draftbot.cards.card import Card, Face, usual_rarity
from draftbot.cards.features import card_features
from draftbot.cards.mana import assumed_cost, in_color_order
from draftbot.cards.names import name_key, without_rebalance_prefix
from draftbot.core.errors import FormatError
from draftbot.core.files.spreadsheets import FLAGS, find_sheet, whole_number_in

log = logging.getLogger(__name__)

IdRow = Mapping[str, Any]

_COLUMNS = {"id", "expansion", "name", "rarity"}
_MOST_MISSPELLED = 3


def read_id_table(text: str, source: str) -> list[IdRow]:
    if (sheet := find_sheet(text, source, _COLUMNS.issubset)) is None:
        raise FormatError(
            f"{source} line 1: not Scryfall or MTGJSON data, nor 17Lands' table of Arena ids "
            f"(columns {', '.join(sorted(_COLUMNS))})."
        )
    rows: list[IdRow] = []
    for place, cells in sheet.rows:
        arena_id = whole_number_in(cells.get("id", ""))
        if arena_id is None or not cells.keys() >= set(sheet.header) - {""}:
            raise FormatError(f"{place}: cut off, or has no Arena id.")
        mana_value = whole_number_in(cells.get("mana_value") or "0")
        if not cells["name"] or mana_value is None:
            raise FormatError(f"{place}: needs a name, and a number as its mana value.")
        if cells["rarity"].lower() != "token":
            columns = {"id": arena_id, "mana_value": mana_value, "place": place}
            rows.append({**cells, **columns, "expansion": cells["expansion"].upper()})
    return rows


def with_arena_ids(cards: Iterable[Card], id_rows: Iterable[IdRow]) -> list[Card]:
    """Add the ids of every printing: Arena shows a reprint or a basic land under any of them."""
    ids: dict[str, set[int]] = {}
    for row in id_rows:
        ids.setdefault(name_key(without_rebalance_prefix(row["name"])), set()).add(int(row["id"]))

    def ids_of(card: Card) -> tuple[int, ...]:
        # The table writes a question mark for some letters outside ASCII.
        names = (card.name, card.name.encode("ascii", "replace").decode(), *card.aliases)
        found = (ids.get(name_key(name), ()) for name in names)
        return tuple(sorted(set(card.arena_ids).union(*found)))

    return [replace(card, arena_ids=ids_of(card)) for card in cards]


def printings_of(id_rows: Sequence[IdRow], codes: Sequence[str]) -> list[Card]:
    """These sets' cards, with features from the little that the table tells."""
    for code in codes:
        _warn_of_misspellings(id_rows, code)
    return [_card(row) for row in id_rows if row["expansion"] in codes]


def _card(row: IdRow) -> Card:
    colors = in_color_order(row.get("color_identity", "").upper())
    cost = assumed_cost(row["mana_value"], colors)
    types = row.get("types", "").title()
    card = Card(
        name=row["name"],
        faces=(Face(row["name"], "" if "Land" in types else cost, types),),
        rarity=usual_rarity(row["rarity"]),
        color_identity=colors,
        in_boosters=FLAGS.get(row.get("is_booster", "").lower(), True),
    )
    return replace(card, features=card_features(card))


def _warn_of_misspellings(id_rows: Sequence[IdRow], code: str) -> None:
    """Many real sets have one row and a code like another's, so a row's place must also tell."""
    sizes = Counter(row["expansion"] for row in id_rows)
    ordered = sorted(id_rows, key=lambda row: row["id"])
    for at, row in enumerate(ordered):
        written = row["expansion"]
        if written == code or sizes[written] > min(_MOST_MISSPELLED, sizes[code]):
            continue
        beside = [neighbor["expansion"] for neighbor in ordered[max(at - 1, 0) : at + 2]]
        is_alike = not written or OSA.distance(written, code) == 1
        if beside.count(code) + is_alike >= 2:
            log.warning(
                '%s: "%s" stands among the cards of %s but has the set "%s", so it is left out. '
                "Correct the row if it belongs there.",
                *(row["place"], row["name"], code, written),
            )
