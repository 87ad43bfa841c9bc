"""Draftmancer's cube lists: sheets of cards, the layouts of packs, settings and custom cards."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from draftbot.cards.lists.boards import Board, board_named
from draftbot.cards.lists.entries import Entry, line_entry, read_each
from draftbot.core.errors import FormatError

Layout = tuple[float, dict[str, int]]
"""A kind of pack: its weight, and how many cards it takes from each sheet."""

_HEADER = re.compile(r'\[ *(?P<name>[^\[\]{}"]+?) *(?:\((?P<count>\d{1,3})\))? *(?:\{.*\})? *\]')
_OWN_SECTIONS = ("Settings", "CustomCards", "Layouts")
_MOST_LAYOUTS = 2000
_LARGEST_PACK = 100


@dataclass
class CubeFile:
    sheets: dict[str, list[Entry]] = field(default_factory=dict)
    layouts: list[Layout] = field(default_factory=list)
    """Empty if any card can be anywhere in a pack."""
    custom_cards: list[Any] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)


def recognises(text: str) -> bool:
    lines = [line for line in _lines(text) if line]
    if not (lines and _HEADER.fullmatch(lines[0])) or re.match(r"\[[\d, ]*\]", lines[0]):
        return False
    names = [header["name"] for header in map(_HEADER.fullmatch, lines) if header]
    is_deck = any(board_named(name) not in (None, Board.MAIN) for name in names)
    return bool(set(names) & set(_OWN_SECTIONS)) or not is_deck


def read(text: str, source: str) -> list[Entry]:
    return [entry for sheet in read_cube_file(text, source).sheets.values() for entry in sheet]


def _lines(text: str) -> list[str]:
    lines = (line.strip(" \t\x1a\xa0\ufeff") for line in text.splitlines())
    return ["" if line.startswith(("#", "//")) else line for line in lines]


def read_cube_file(text: str, source: str) -> CubeFile:
    cube, usual_layout = CubeFile(), {}
    sections = list(_sections(_lines(text)))
    try:
        for header, number, lines in sections:
            if header["name"] == "Settings":
                cube.settings = dict(_json_in(lines, number, source))
            elif header["name"] == "CustomCards":
                cube.custom_cards = list(_json_in(lines, number, source))
            elif header["name"] == "Layouts":
                cube.layouts = _listed_layouts(lines)
            else:
                cards = [(at, line) for at, line in enumerate(lines, number + 1) if line]
                cube.sheets.setdefault(header["name"], []).extend(
                    read_each(cards, lambda card: [line_entry(card[1], f"{source} line {card[0]}")])
                )
                if header["count"]:
                    usual_layout[header["name"]] = int(header["count"])
        for layout in cube.settings.get("layouts", {}).values():
            cube.layouts += _expanded(float(layout.get("weight", 1)), layout["slots"])
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise FormatError(
            f"{source}: its settings or layouts are not as Draftmancer has them ({error!r})."
        ) from error
    if usual_layout and not cube.layouts:
        cube.layouts = [(1, usual_layout)]
    return cube


def _sections(lines: list[str]) -> Iterator[tuple[re.Match[str], int, list[str]]]:
    """Each header, its line number, and the lines below it."""
    headers = [(at, found) for at, found in enumerate(map(_HEADER.fullmatch, lines)) if found]
    ends = [*(at for at, _ in headers[1:]), len(lines)]
    for (at, header), end in zip(headers, ends, strict=True):
        yield header, at + 1, lines[at + 1 : end]


def _json_in(lines: list[str], header_line: int, source: str) -> Any:
    try:
        return json.loads("\n".join(lines))
    except json.JSONDecodeError as error:
        place = f"{source} line {header_line + error.lineno}"
        raise FormatError(f"{place}: cut off or not JSON ({error.msg}).") from error
    except RecursionError as error:
        raise FormatError(f"{source} line {header_line}: JSON nested too deeply.") from error


def _listed_layouts(lines: list[str]) -> list[Layout]:
    """The older section: `- Name (weight)`, and below it lines such as `10 Common`."""
    layouts: list[Layout] = []
    for line in filter(None, lines):
        if line.startswith("-"):
            layouts.append((float(line.rpartition("(")[2].rstrip(")")), {}))
        else:
            count, sheet = line.split(maxsplit=1)
            layouts[-1][1][sheet] = int(count)
    return layouts


def _expanded(weight: float, slots: Any) -> list[Layout]:
    """A slot may choose among sheets by weight, which makes several layouts of one."""
    if isinstance(slots, dict):
        slots = [{"name": sheet, "count": count} for sheet, count in slots.items()]
    packs: dict[tuple[str, ...], float] = {(): weight}
    for slot in slots:
        sheets = slot.get("sheets") or [{"name": slot["name"]}]
        total = sum(sheet.get("weight", 1) for sheet in sheets)
        if not (total > 0 and 0 <= slot["count"] <= _LARGEST_PACK):
            raise ValueError(f"slot {slot['name']} has no weight, or an impossible count")
        for _ in range(slot["count"]):
            grown: Counter[Any] = Counter()
            for pack, chance in packs.items():
                for sheet in sheets:
                    grown[tuple(sorted((*pack, sheet["name"])))] += (
                        chance * sheet.get("weight", 1) / total
                    )
            packs = dict(grown.most_common(_MOST_LAYOUTS))
    return [(chance, dict(Counter(pack))) for pack, chance in packs.items() if chance > 0]
