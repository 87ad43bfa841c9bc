"""Cards from Arena's own SQLite database, for ids that are newer than our tables."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from draftbot.arena.paths import find_database
from draftbot.cards.card import Card, Face
from draftbot.cards.features import with_features
from draftbot.cards.lookup import Printing, Title
from draftbot.cards.mana import COLORS, in_color_order
from draftbot.cards.sources import merge_printings
from draftbot.core.errors import FormatError

_RARITIES = {1: "common", 2: "common", 3: "uncommon", 4: "rare", 5: "mythic"}
_MARKUP = re.compile(r"</?\w[^<>]*>")
_SYMBOL = re.compile(r"o\(?([^o()]+)\)?")
# `LinkedFaceType` comes in pairs, one number for the card and one for its other faces.
_LAYOUTS = {
    1: "transform", 2: "transform",
    5: "split", 6: "split", 15: "split", 16: "split",
    7: "adventure", 8: "adventure",
    9: "modal_dfc", 10: "modal_dfc",
}  # fmt: skip
# Meld, specialize and prototype link to other cards, or to other forms of the same one.
_LINKS_TO_NO_FACE = frozenset({3, 4, 11, 12, 13, 14})
_IS_A_CARD = {"isprimarycard": "AND IsPrimaryCard", "istoken": "AND NOT coalesce(IsToken, 0)"}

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
        """Without tokens. Other faces are part of their card. Raises FormatError."""
        return with_features(
            merge_printings(
                card
                for row, card in self._cards("ExpansionCode = ?", [code])
                if row.get("isprimarycard", True) and not row.get("istoken")
            )
        )

    def titles(self) -> list[Title]:
        """Of every card but tokens and other faces. Raises FormatError."""
        with self._opened() as database:
            query = "SELECT lower(name) FROM pragma_table_info('Cards')"
            columns = {name for (name,) in database.execute(query)}
            tests = [test for column, test in _IS_A_CARD.items() if column in columns]
            rows = database.execute(
                "SELECT GrpId, ExpansionCode, Loc FROM Cards"
                f" JOIN Localizations_enUS ON LocId = TitleId WHERE Loc != '' {' '.join(tests)}"
            )
            titles = {number: Title(number, str(code), _title(name)) for number, code, name in rows}
        return list(titles.values())

    def booster_sizes(self) -> dict[str, int]:
        """For each set, how many of its printings are in boosters. Raises FormatError."""
        with self._opened() as database:
            query = "SELECT 1 FROM pragma_table_info('Cards') WHERE lower(name) = 'draftcontent'"
            test = "DraftContent" if database.execute(query).fetchone() else "1"
            query = f"SELECT ExpansionCode, count(*) FROM Cards WHERE {test} GROUP BY 1"
            return dict(database.execute(query))

    def check(self) -> None:
        """Raises FormatError unless a card can be read."""
        if not self._cards("1 LIMIT 20", []):
            raise FormatError(f"{self.path}: has no cards. Let Arena finish its update.")

    def _cards(self, where: str, values: Sequence[object]) -> list[tuple[Row, Card]]:
        with self._opened() as database:
            rows = _rows(database, where, values)
            return [(row, card) for row in rows if (card := _card(database, row)).name]

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        # As immutable, SQLite takes no lock and leaves no file beside Arena's.
        address = f"{self.path.resolve().as_uri()}?mode=ro&immutable=1"
        try:
            with closing(sqlite3.connect(address, uri=True)) as database:
                yield database
        except (sqlite3.Error, KeyError, ValueError) as error:
            raise FormatError(f"{self.path}: not a card database of Arena's ({error}).") from error


def _rows(database: sqlite3.Connection, where: str, values: Sequence[object]) -> list[Row]:
    found = database.execute(f"SELECT * FROM Cards WHERE {where}", values)
    columns = [column[0].lower() for column in found.description]
    return [dict(zip(columns, cells, strict=True)) for cells in found]


def _listed(row: Row, column: str) -> list[str]:
    return [item for item in str(row.get(column) or "").split(",") if item]


def _text(database: sqlite3.Connection, text_id: object) -> str:
    query = "SELECT Loc FROM Localizations_enUS WHERE LocId = ?"
    found = database.execute(query, [text_id]).fetchone() if text_id else None
    return _MARKUP.sub("", str(found[0] or "")).strip() if found else ""


def _title(text: object) -> str:
    return _MARKUP.sub("", str(text)).strip().replace("///", "//")


def _symbols(text: str) -> str:
    """Arena writes `{2}{W/U}` as `o2o(W/U)`."""
    return _SYMBOL.sub(r"{\1}", text)


def _loyalty_cost(database: sqlite3.Connection, ability: int) -> str:
    """It is not part of the ability's text."""
    columns = database.execute("SELECT name FROM pragma_table_info('Abilities')").fetchall()
    query = "SELECT LoyaltyCost FROM Abilities WHERE Id = ?"
    found = database.execute(query, [ability]).fetchone() if ("LoyaltyCost",) in columns else None
    return f"{found[0]}: " if found and found[0] not in (None, "") else ""


def _face(database: sqlite3.Connection, row: Row) -> Face:
    name = _title(_text(database, row["titleid"]))
    types = (_text(database, row.get(column)) for column in ("typetextid", "subtypetextid"))
    type_line = " — ".join(filter(None, types))
    has_loyalty = "Planeswalker" in type_line
    text = "\n".join(
        (_loyalty_cost(database, int(ids[0])) if has_loyalty else "")
        + _text(database, int(ids[-1]))
        for ids in (ability.split(":") for ability in _listed(row, "abilityids"))
    )
    text = re.sub(r"\{(o[^{}]+)\}", lambda match: _symbols(match[1]), text)
    power, toughness = (
        "" if row.get(key) is None else str(row[key]) for key in ("power", "toughness")
    )
    cost = _symbols(str(row.get("oldschoolmanatext") or ""))
    # Loyalty and defense are kept as toughness.
    size = ("", "", toughness) if has_loyalty or "Battle" in type_line else (power, toughness, "")
    return Face(name, cost, type_line, *size, text.replace("CARDNAME", name))


def _layout(link_type: int, front: Face, others: list[Face]) -> str:
    """Arena numbers each new kind of card, so one that is not listed is told from its faces."""
    if link_type in _LAYOUTS:
        return _LAYOUTS[link_type]
    if " // " in front.name:
        return "split"
    if {"Adventure", "Omen"} & set(others[0].subtypes):
        return "adventure"
    if "prepared" in front.text:
        return "prepare"
    return "modal_dfc" if others[0].mana_cost else "transform"


def _card(database: sqlite3.Connection, row: Row) -> Card:
    front, link_type = _face(database, row), row.get("linkedfacetype") or 0
    links = [] if link_type in _LINKS_TO_NO_FACE else _listed(row, "linkedfacegrpids")
    others = [
        _face(database, linked)
        for link in links
        for linked in _rows(database, "GrpId = ?", [int(link)])
    ]
    layout = _layout(link_type, front, others) if others else "normal"
    # A split card has a row of its own, besides one for each half.
    faces = others if layout == "split" and " // " in front.name else [front, *others]
    if layout == "split" and faces[-1].text.startswith("Aftermath"):
        layout = "aftermath"
    identity = [
        color for at, color in enumerate(COLORS, 1) if str(at) in _listed(row, "coloridentity")
    ]
    # An Omenpaths card and its paper twin each name the other.
    twin = _title(_text(database, row.get("interchangeabletitleid")))
    return Card(
        front.name,
        tuple(faces),
        _RARITIES.get(row.get("rarity", 0), ""),
        layout,
        in_color_order(identity or "".join(face.cost.colors for face in faces)),
        aliases=(twin,) if twin not in ("", front.name) else (),
        arena_ids=(int(row["grpid"]),),
        in_boosters=bool(row.get("draftcontent", True)),
    )
