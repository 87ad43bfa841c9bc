"""Arena's languages, and the alphabetical order of titles in each."""

import locale
import plistlib
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

ENGLISH = "enUS"
LANGUAGES = {
    ENGLISH: "English", "deDE": "Deutsch", "esES": "Español", "frFR": "Français",
    "itIT": "Italiano", "ptBR": "Português", "jaJP": "日本語", "koKR": "한국어",
}  # fmt: skip
"""By the ending of their table in Arena's database."""

_JOINERS = "-'’"
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o"})
_VOWELS = dict(zip("AIUEO", "アイウエオ", strict=True))
_PUNCTUATION, _ALPHABET, _KANJI = range(3)

Weight = tuple[int, float]


@cache
def system_language() -> str:
    """The one of Arena's that this computer is set to, or else English."""
    name = locale.getlocale()[0] or ""
    if sys.platform == "win32":
        import ctypes  # noqa: PLC0415 (Windows only)

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    elif sys.platform == "darwin":
        with suppress(OSError, ValueError, LookupError):
            stored = (Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
            name = plistlib.loads(stored)["AppleLanguages"][0]
    return next((code for code in LANGUAGES if code[:2] == name[:2]), ENGLISH)


def sort_key(title: str, language: str, joins_words: bool) -> tuple[list[Weight], str]:
    """Letters decide before accents and case, and a space comes before any letter.

    Windows passes over hyphens and apostrophes, which is `joins_words`; Unicode's order does not.
    """
    text = unicodedata.normalize("NFKC", title).casefold().translate(_LIGATURES)
    kept = "".join(letter for letter in text if not (joins_words and letter in _JOINERS))
    return list(_weights(kept, language)), unicodedata.normalize("NFD", text)


def _weights(text: str, language: str) -> Iterator[Weight]:
    last = ""
    for letter in text:
        name = unicodedata.name(letter, "")
        if letter == "ñ" and language == "esES":
            yield _ALPHABET, ord("n") + 0.5
        elif letter == "ー":
            # It repeats the vowel before it, with which a kana's name ends.
            yield _ALPHABET, ord(_VOWELS.get(last[-1:], letter))
        elif name.startswith("CJK"):
            # Japanese sorts kanji as its national character set lists them.
            yield _KANJI, int.from_bytes(letter.encode("euc_jp", "ignore")) or 1 << 24
        elif not letter.isalnum():
            yield _PUNCTUATION, ord(letter)
        else:
            parts = unicodedata.normalize("NFD", _plain_kana(name) or letter)
            yield from ((_ALPHABET, ord(p)) for p in parts if not unicodedata.combining(p))
        last = name


def _plain_kana(name: str) -> str:
    """Both syllabaries sort as one, and a small kana as a large one."""
    if not name.startswith(("HIRAGANA LETTER", "KATAKANA LETTER")):
        return ""
    with suppress(KeyError):
        return unicodedata.lookup(f"KATAKANA LETTER {name.rpartition(' ')[2]}")
    return ""
