"""Telling a title above a list from its first card."""

import re

_TITLE_WORD = re.compile(
    r"\b(?:(?:draft|deck|pool|pack|pick|list|decklist|cube|card|export|report)s?|sealed|my)\b|\d+|:",
    re.IGNORECASE,
)


def has_title_word(text: str) -> bool:
    return bool(_TITLE_WORD.search(text))


def has_only_title_words(text: str) -> bool:
    return not re.search(r"\w", _TITLE_WORD.sub("", text))
