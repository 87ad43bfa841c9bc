"""From a path that the player has pasted to Arena's log or card database."""

import os
from pathlib import Path

from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.paths import database_under
from draftbot.core.errors import FormatError, explained
from draftbot.datasets.formats.arena import recognises

_OPENING_BYTES = 1 << 20


def log_at(text: str) -> Path:
    """The file, or its folder. Raises FormatError."""
    path = _existing(text)
    if path.is_dir() and not (path := path / "Player.log").is_file():
        raise FormatError(f"{path.parent} has no Player.log in it.")
    if path.stem.lower().endswith("-prev"):
        raise FormatError(
            f"{path.name} is the log of Arena's last run. Choose Player.log beside it."
        )
    try:
        with path.open("rb") as file:
            opening = file.read(_OPENING_BYTES).decode(errors="replace")
    except OSError as error:
        raise FormatError(explained(error)) from error
    if opening.strip() and not recognises(opening):
        raise FormatError(f"{path} does not look like Arena's log.")
    return path


def database_at(text: str) -> Path:
    """The file, or Arena's folder or one on the way down from it. Raises FormatError."""
    path = _existing(text)
    # Arena's shortcut leads to MTGA.exe, so that is the file that players know.
    folder = path.parent if path.suffix.lower() == ".exe" else path
    if (found := database_under(folder) if folder.is_dir() else path) is None:
        raise FormatError(f"{folder} is not Arena's folder: it has no Raw_CardDatabase file.")
    ArenaDatabase(found).check()
    return found


def _existing(text: str) -> Path:
    """Explorer's "Copy as path" adds quotes, and guides write `%USERPROFILE%` or `~`."""
    path = Path(os.path.expandvars(os.path.expanduser(text.strip().strip("\"'“”"))))  # noqa: PTH111
    if not path.is_absolute():
        raise FormatError(f'"{text.strip()}" is not a whole path. Start at the drive, or at /.')
    # Unlike Path's, these raise nothing for a name that is too long or may not be read.
    if not (os.path.isfile(path) or os.path.isdir(path)):  # noqa: PTH112, PTH113
        raise FormatError(f"there is no file or folder {path}.")
    return path
