"""Forge's `.dck` files: sections in brackets, and cards such as `2 Name|SET|1`."""

import re

from draftbot.cards.lists.boards import Board, board_named
from draftbot.cards.lists.entries import Entry
from draftbot.cards.lists.formats.text import lines_of, read_lines

_SECTION = re.compile(r"\[([^\[\]]*)\]")
_SIGN = re.compile(
    r'^[ \t"]*\[(?:metadata|avatar|conspiracy|dungeon)\]', re.IGNORECASE | re.MULTILINE
)
_SETTINGS = ("metadata", "general", "quest", "shop", "duel")
_DRAFTMANCER_ONLY = re.compile(r"^\[(?:Settings|CustomCards|\w+\(\d+\))\]", re.MULTILINE)


def recognises(text: str) -> bool:
    return bool(_SIGN.search(text.replace("\r", "\n"))) and not _DRAFTMANCER_ONLY.search(text)


def read(text: str, source: str) -> list[Entry]:
    lines, boards, section = lines_of(text, source), {}, ""
    for number, line in enumerate(lines, 1):
        if heading := _SECTION.fullmatch(line):
            section, lines[number - 1] = heading[1].strip().lower(), "Deck"
        elif section in _SETTINGS:
            lines[number - 1] = ""
        elif section:
            # Avatars, planes, schemes and conspiracies start outside the library.
            boards[number] = board_named(section) or Board.OUTSIDE
    return read_lines([line or "#" for line in lines], source, boards)
