"""Where finished reviews are kept, and telling whether the advice has changed since."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from draftbot.cards.store import MIXED
from draftbot.core.files.storage import BUNDLED, home, set_path
from draftbot.version import __version__

_EVIDENCE = ("cards", "statistics", "forecasts", "grades", "values", "effects", "boosters")


def digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(errors="replace"), digest_size=10).hexdigest()


def cache_path(kind: str, key: str) -> Path:
    return home() / "reviews" / f"{kind}-{key}.json.gz"


def files_stamp(paths: Iterable[Path]) -> str:
    """It changes when any of these files does, or any file directly in one of these folders."""
    files = (
        file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])
    )
    found = ((file.name, file.stat()) for file in files if file.is_file())
    return digest([(name, status.st_size, status.st_mtime_ns) for name, status in found])


@cache
def _release_stamp() -> str:
    folders = [
        *sorted((BUNDLED / "models").iterdir()),
        BUNDLED / "statistics",
        BUNDLED / "forecasts",
    ]
    return digest(__version__, files_stamp(folders))


def advice_stamp(code: str, given: Iterable[Path] = ()) -> str:
    """Of all that the advice on a set rests on. `given` are a model's folder and card files.

    With no code, it changes whenever any set is added.
    """
    paths = [*given] if code else [*given, home() / "cards"]
    for part in filter(None, dict.fromkeys([code, *code.split(MIXED)])):
        paths.append(set_path(home() / "models", part, ""))
        paths += [
            set_path(home() / kind, part, end)
            for kind in _EVIDENCE
            for end in (".json", ".json.gz")
        ]
    return digest(_release_stamp(), files_stamp(paths))
