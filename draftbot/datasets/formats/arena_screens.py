"""Which of Arena's screens is showing, as far as its log tells."""

import re
from typing import Literal

Screen = Literal["unknown", "draft", "deck", "elsewhere"]

_MARKER = b'"fromSceneName"'
_CHANGE = re.compile(rb'"fromSceneName": ?"(\w*)", ?"toSceneName": ?"(\w+)"')
_TO_CONSTRUCTED_DECKS = (b"Home", b"DeckListViewer", b"ConstructedDeckSelect")


def last_screen(lines: bytes, start: int, end: int) -> Screen | None:
    """None if this part of the log changes no screen."""
    at = lines.rfind(_MARKER, start, end)
    if not (change := at >= 0 and _CHANGE.match(lines, at, end)):
        return None
    if change[2] == b"DeckBuilder" and change[1] not in _TO_CONSTRUCTED_DECKS:
        return "deck"
    return "draft" if change[2] == b"Draft" else "elsewhere"
