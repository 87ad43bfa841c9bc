"""Cards from Arena's own SQLite database, for ids that are newer than our tables."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from draftbot.arena.paths import find_database
from draftbot.cards.card import Card, Face
from draftbot.cards.features import with_features
from draftbot.cards.lookup import Printing
from draftbot.cards.mana import COLORS, in_color_order
from draftbot.cards.sources import merge_printings
from draftbot.errors import FormatError

_RARITIES = {1: "common", 2: "common", 3: "uncommon", 4: "rare", 5: "mythic"}
_MARKUP = re.compile(r"</?\w[^<>]*>")
_SYMBOL = re.compile(r"o\(?([^o()]+)\)?")

Row = dict[str, Any]


class ArenaDatabase:
    """Only ids and titles must be there; Arena has changed the other columns before."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def find(cls, log: Path | None, given: Path | None = None) -> "ArenaDatabase | None":
        """The given file, or else the database of the installation that wrote the log."""
        path = given or find_database(log)
        return cls(path) if path else None

    def printings(self, arena_ids: Sequence[str]) -> dict[str, Printing]:
        """By id, for the ids that it has. Raises FormatError."""
        where = f"GrpId IN ({', '.join('?' * len(arena_ids))})"
        return {
            str(row["grpid"]): Printing(
                str(row.get("expansioncode") or ""), with_features([card])[0]
            )
            for row, card in self._cards(where, list(map(int, arena_ids)))
        }

    def cards_of(self, code: str) -> list[Card]:
        """Without tokens and second faces. Raises FormatError."""
        return with_features(
            merge_printings(
                card
                for row, card in self._cards("ExpansionCode = ?", [code])
                if row.get("isprimarycard", True) and not row.get("istoken")
            )
        )

    def _cards(self, where: str, values: Sequence[object]) -> Iterator[tuple[Row, Card]]:
        # As immutable, SQLite takes no lock and leaves no file beside Arena's.
        address = f"{self.path.resolve().as_uri()}?mode=ro&immutable=1"
        try:
            with closing(sqlite3.connect(address, uri=True)) as database:
                found = database.execute(f"SELECT * FROM Cards WHERE {where}", values)
                columns = [column[0].lower() for column in found.description]
                for cells in found.fetchall():
                    row = dict(zip(columns, cells, strict=True))
                    if (card := _card(database, row)).name:
                        yield row, card
        except (sqlite3.Error, KeyError, ValueError) as error:
            raise FormatError(f"{self.path}: not a card database of Arena's ({error}).") from error


def _text(database: sqlite3.Connection, text_id: object) -> str:
    query = "SELECT Loc FROM Localizations_enUS WHERE LocId = ?"
    found = database.execute(query, [text_id]).fetchone() if text_id else None
    return _MARKUP.sub("", str(found[0] or "")).strip() if found else ""


def _symbols(text: str) -> str:
    """Arena writes `{2}{W/U}` as `o2o(W/U)`."""
    return _SYMBOL.sub(r"{\1}", text)


def _card(database: sqlite3.Connection, row: Row) -> Card:
    def listed(column: str) -> list[str]:
        return [item for item in str(row.get(column) or "").split(",") if item]

    name = _text(database, row["titleid"]).replace("///", "//")
    types = (_text(database, row.get(column)) for column in ("typetextid", "subtypetextid"))
    text = "\n".join(
        _text(database, int(ability.split(":")[-1])) for ability in listed("abilityids")
    )
    power, toughness = (
        "" if row.get(key) is None else str(row[key]) for key in ("power", "toughness")
    )
    face = Face(
        name,
        _symbols(str(row.get("oldschoolmanatext") or "")),
        " — ".join(filter(None, types)),
        power,
        toughness,
        text=re.sub(r"\{(o[^{}]+)\}", lambda match: _symbols(match[1]), text).replace(
            "CARDNAME", name
        ),
    )
    identity = (color for at, color in enumerate(COLORS, 1) if str(at) in listed("coloridentity"))
    return Card(
        name,
        (face,),
        _RARITIES.get(row.get("rarity", 0), ""),
        color_identity=in_color_order(identity) or face.cost.colors,
        arena_ids=(int(row["grpid"]),),
    )
