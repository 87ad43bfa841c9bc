"""Draftsim's CSV: a line a draft, with every seat's picks in order and the person's seat first."""

import re
from collections.abc import Iterator

from draftbot.cards.mana import BASIC_LANDS
from draftbot.core.files.archives import Member
from draftbot.core.files.spreadsheets import TITLE_LINES
from draftbot.datasets.logged import (
    LARGEST_PACK,
    LoggedDraft,
    Names,
    Turn,
    checked_label,
    checked_names,
    joint_set_code,
)
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.streams import numbered_lines

NAME = "Draftsim CSV"

_SEATS, _PACKS = 8, 3
_FEWEST_CARDS = 2 * _SEATS * _PACKS
# Where a name has kept its comma, an underscore follows it.
_BETWEEN_CELLS = re.compile(r",(?!_)|[;\t|]")
_BASIC_LAND = re.compile(rf"({'|'.join(BASIC_LANDS.values())})_\d")


def recognises(opening: str) -> bool:
    for line in opening.splitlines()[:TITLE_LINES]:
        cells = _cells(line)
        names = sum(cell[:1].isalpha() for cell in cells[2:])
        if names >= _FEWEST_CARDS and re.fullmatch(r"[\w.,+-]+ \w{2,12}", " ".join(cells[:2])):
            return any(map(str.isdecimal, cells[0])) or " " not in "".join(cells)
    return False


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in _BETWEEN_CELLS.split(line.replace('"', "").rstrip(",;\t| "))]


def read(member: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    has_begun = False
    for number, line in numbered_lines(member):
        cells = _cells(line)
        is_title = not has_begun and number <= TITLE_LINES and len(cells) < _SEATS
        if is_title or not any(cells):
            continue
        has_begun = True
        try:
            yield _draft(cells)
        except ValueError as error:
            skipped.add(f"line {number}: {error}")


def _draft(cells: list[str]) -> LoggedDraft:
    names = tuple(map(_name, checked_names(cells[2:], _SEATS * _PACKS * LARGEST_PACK)))
    size, left_over = divmod(len(names), _SEATS * _PACKS)
    if left_over or not size:
        raise ValueError(f"{len(names)} cards do not make {_PACKS} packs for {_SEATS} seats")
    turns = [_turn(names, size, pack, pick) for pack in range(_PACKS) for pick in range(size)]
    draft = LoggedDraft(turns, joint_set_code(cells[1:2]), "Draftsim")
    # The ids start again in each of Draftsim's files.
    draft.draft_id = f"{draft.identity}:{checked_label(cells[0])}"
    return draft


def _name(cell: str) -> str:
    basic = _BASIC_LAND.fullmatch(cell)
    return basic[1] if basic else cell.replace("_", " ").strip() or cell


def _turn(names: Names, size: int, pack_number: int, pick_number: int) -> Turn:
    """A pack held what the person took, what the next seat took a pick later, and so on."""
    direction = -1 if pack_number == 1 else 1
    pack = [
        names[(direction * later % _SEATS * _PACKS + pack_number) * size + pick_number + later]
        for later in range(size - pick_number)
    ]
    # Sorted, since in this order the first card is always the pick.
    return Turn(pack_number, pick_number, tuple(sorted(pack)), (pack[0],))
