"""XMage's `.dck` files: cards such as `SB: 2 [SET:12] Name`, among lines about the deck."""

import re

from draftbot.cards.lists.entries import Entry
from draftbot.cards.lists.formats.text import lines_of, read_lines

_SIGN = re.compile(r"\d\s\[\w{2,6}:[^\]\n]{0,12}\]\s|LAYOUT (?:MAIN|SIDEBOARD):")
_ABOUT_THE_DECK = re.compile(r"(?:NAME|AUTHOR|LAYOUT \w+):", re.IGNORECASE)


def recognises(text: str) -> bool:
    return bool(_SIGN.search(text))


def read(text: str, source: str) -> list[Entry]:
    lines = lines_of(text, source)
    # Only `SB:` marks its sideboard, so an empty line must not.
    return read_lines(
        ["#" if not line or _ABOUT_THE_DECK.match(line) else line for line in lines], source
    )
