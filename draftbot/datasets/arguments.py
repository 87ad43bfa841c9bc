"""A POOL, DECK or pack on the command line: a list, a draft log, `-`, or names."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from draftbot.cards.lists import Entry, entries_of
from draftbot.core.errors import FormatError
from draftbot.core.files.storage import is_device_name
from draftbot.datasets.logged import LoggedDraft

_FILE_NAME = re.compile(
    r"[^;]*\.(txt|csv|tsv|dek|dck|dec|cod|mwdeck|jsonl?|log|gz|xz|bz2|zip|tar|tgz)", re.IGNORECASE
)
_MOST_WORDS = 10


def read_words(words: Sequence[str], knows: Callable[[str], bool]) -> list[Entry] | LoggedDraft:
    """A pack given as arguments: names, with or without quotes and commas, or one file."""
    if len(words) == 1 and _is_file(words[0]) and not knows(words[0]):
        return read_argument(words[0], "pack")
    if not any(" " in word for word in words):
        words = _joined(words, knows)
    names = []
    for word in words:
        parts = _joined(re.findall(r"[^,\s][^,]*", word), knows) if "," in word else []
        names += parts if len(parts) > 1 and all(map(knows, parts)) else [word]
    return [entry for name in names for entry in entries_of(name, "pack")]


def _joined(words: Sequence[str], knows: Callable[[str], bool]) -> list[str]:
    """Each longest run of words that spells a card's name becomes one."""
    names, start = [], 0
    while start < len(words):
        ends = range(min(start + _MOST_WORDS, len(words)), start + 1, -1)
        end = next((end for end in ends if knows(" ".join(words[start:end]))), start + 1)
        names.append(" ".join(words[start:end]))
        start = end
    return names


def _is_file(argument: str) -> bool:
    return argument == "-" or _exists(argument) or bool(_FILE_NAME.fullmatch(argument))


def read_entries(argument: str, option: str) -> list[Entry]:
    """For a game that has no draft logs."""
    if not isinstance(given := read_argument(argument, option), list):
        raise FormatError(f"{argument}: a draft log, and not a list of cards.")
    return given


def read_argument(argument: str, option: str) -> list[Entry] | LoggedDraft:
    """Of several drafts the last is taken, unless `FILE#N` asks for another. Raises FormatError."""
    if not _is_file(_numbered(argument)[0]):
        return entries_of(argument, option)
    return read_file(argument, option)


def _numbered(argument: str) -> tuple[str, int | None]:
    if not _exists(argument) and (numbered := re.fullmatch(r"(.+)#(\d{1,9})", argument)):
        return numbered[1], int(numbered[2])
    return argument, None


def read_file(file: str | Path, option: str) -> list[Entry] | LoggedDraft:
    # Imported here, so that a pick of typed names loads no reader.
    from draftbot.datasets.single import list_or_draft  # noqa: PLC0415 (start-up time)

    return list_or_draft(*_numbered(str(file)), may_be_empty=option == "pack")


def _exists(name: str) -> bool:
    try:
        return bool(name) and not (os.name == "nt" and is_device_name(name)) and Path(name).exists()
    except (OSError, ValueError):
        return False
