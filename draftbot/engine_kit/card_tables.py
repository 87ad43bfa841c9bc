"""Reading the card tables of the smaller games, which users may edit and pass as `--cards`."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from draftbot.cards.names import name_key
from draftbot.core.errors import FormatError, UnknownCardError
from draftbot.core.files.archives import read_text
from draftbot.core.files.storage import check_document
from draftbot.core.files.text import parse_json

VERSION = 1
Parsed = TypeVar("Parsed")


class Fields:
    """One JSON object. Each reading method raises FormatError, naming the place and the fix."""

    def __init__(self, given: object, place: str) -> None:
        if not isinstance(given, dict):
            raise FormatError(f"{place}: must be an object in braces.")
        self._given, self._unread, self.place = given, dict(given), place

    def refuse(self, key: str, wanted: str) -> FormatError:
        return FormatError(f'{self.place}: "{key}" must be {wanted}.')

    def _misfit(self, key: str, wanted: str) -> FormatError:
        if key not in self._given:
            return self.refuse(key, f"{wanted}, but is missing")
        return self.refuse(key, f"{wanted}, not {json.dumps(self._given[key])[:60]}")

    def number(self, key: str, least: int, most: int, usual: int | None = None) -> int:
        value = self._unread.pop(key, usual)
        if type(value) not in (int, float) or not least <= value <= most or value % 1:
            raise self._misfit(key, f"a whole number from {least} to {most}")
        return int(value)

    def flag(self, key: str) -> bool:
        if not isinstance(value := self._unread.pop(key, False), bool):
            raise self._misfit(key, "true or false")
        return value

    def text(self, key: str, usual: str | None = None) -> str:
        value = self._unread.pop(key, usual)
        if not isinstance(value, str) or not (value.strip() or usual is not None):
            raise self._misfit(key, "text in quotes")
        text = " ".join(value.split())
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
            raise self._misfit(key, "text without control characters")
        return text

    def words(self, key: str, known: Iterable[Any]) -> list[Any]:
        """Members of an enumeration, written in lower case with spaces between."""
        members = {member.name.lower(): member for member in known}
        words = self.text(key, "").lower().split()
        if not set(words) <= set(members):
            raise self._misfit(key, f"made of {', '.join(members)}")
        return [members[word] for word in words]

    def word(self, key: str, known: Iterable[Any], usual: int | None = None) -> Any:
        members, word = (
            {member.name.lower(): member for member in known},
            self.text(key, "").lower(),
        )
        if not word and usual is not None:
            return usual
        if word not in members:
            raise self._misfit(key, f"one of {', '.join(members)}")
        return members[word]

    def each(
        self, key: str, parse: Callable[["Fields"], Parsed], least: int, most: int
    ) -> list[Parsed]:
        rows = self._unread.pop(key, [])
        if not isinstance(rows, list) or not least <= len(rows) <= most:
            raise self.refuse(key, f"a list of {least} to {most} entries")
        parsed, names = [], set()
        for number, row in enumerate(rows, 1):
            name = row.get("name") if isinstance(row, dict) else None
            fields = Fields(row, f"{self.place}, {key} entry {number}" + f" ({name})" * bool(name))
            parsed.append(parse(fields))
            fields.finish()
            if name and name_key(name) in names:
                raise fields.refuse("name", "unlike every other")
            names.add(name_key(name or ""))
        return parsed

    def finish(self) -> None:
        for key in self._unread:
            raise FormatError(f'{self.place}: "{key}" means nothing here. Check its spelling.')


def read_json(path: Path) -> Any:
    try:
        return parse_json(read_text(path))
    except ValueError as error:
        raise FormatError(f"{path}: {error}.") from error


def read_table(game: str, path: Path | None) -> Fields:
    """The game's own table, unless a path is given."""
    path = path or Path(__file__).parents[1] / "games" / game / "rules" / "cards.json"
    document = read_json(path)
    table, kind = Fields(document, str(path)), f"{game}-cards"
    if table.text("format", "") != f"draftbot.{kind}":
        raise table._misfit("format", f'"draftbot.{kind}"')
    check_document(document | {"version": table.number("version", 1, 999)}, path, kind, VERSION)
    return table


def card_named(name: str, names: Sequence[str], place: str = "") -> int:
    """Its place among the names, whatever its case and punctuation. Raises UnknownCardError."""
    keys = [name_key(name) for name in names]
    if name_key(name) in keys:
        return keys.index(name_key(name))
    from rapidfuzz import process, utils  # noqa: PLC0415 (a LOCM referee times the start)

    nearest = process.extractOne(name[:200], names, processor=utils.default_process)
    hint = f' Did you mean "{nearest[0]}"?' if nearest else ""
    raise UnknownCardError(f'{place}{": " * bool(place)}no card "{name}".{hint}')
