"""Keeping the slow parts of reviews, and telling whether the advice has changed since."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TypeVar

from draftbot.advisor.draft import Draft
from draftbot.cards.statistics import EXPORT_SUFFIX
from draftbot.cards.store import MIXED
from draftbot.core.errors import FormatError
from draftbot.core.files.recovery import warn_of_not_keeping, warn_of_rebuilding
from draftbot.core.files.storage import (
    BUNDLED,
    expecting_shape,
    home,
    read_document,
    set_path,
    write_document,
)
from draftbot.core.records import from_json, to_json
from draftbot.models.context import SetSpec
from draftbot.models.evaluator.set_fit import INSTALLED_SUFFIX, fit_path
from draftbot.version import __version__

Result = TypeVar("Result")

_KIND, _VERSION = "review-part", 1
_EVIDENCE = (
    "cards",
    "statistics",
    "forecasts",
    "grades",
    "values",
    "effects",
    "boosters",
    "evaluators",
)


def digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(errors="replace"), digest_size=10).hexdigest()


def cache_path(kind: str, key: str) -> Path:
    return home() / "reviews" / f"{kind}-{key}.json.gz"


def path_for(draft: Draft, kind: str, *settings: object) -> Path:
    """Its name changes with the draft, the settings, and whatever the advice rests on."""
    spec = draft.context.spec
    added = [*(card.name for card in spec.added), *(draft.context.own_drafts or ())]
    return cache_path(kind, digest(draft.log, settings, advice_stamp(spec.code, spec), added))


def kept(path: Path, kind: type[Result]) -> Result | None:
    if not path.exists():
        return None
    try:
        with expecting_shape(path, _KIND):
            stored = read_document(path, _KIND, _VERSION)
            return from_json(kind, stored["result"])
    except FormatError:
        warn_of_rebuilding(path)
        return None


def keep(path: Path, result: object) -> bool:
    """Says whether it could."""
    try:
        write_document(path, _KIND, _VERSION, {"result": to_json(result, None)})
    except OSError as error:
        warn_of_not_keeping(path.parent, error)
        return False
    return True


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
        BUNDLED / "evaluators",
    ]
    return digest(__version__, files_stamp(folders))


def advice_stamp(code: str, spec: SetSpec) -> str:
    """Of all that the advice on a set rests on. `spec` has any model and card files.

    With no code, it changes whenever any set is added.
    """
    paths = [*filter(None, [spec.model, *spec.card_files, None if code else home() / "cards"])]
    for part in filter(None, dict.fromkeys([code, *code.split(MIXED)])):
        paths.append(set_path(home() / "models", part, ""))
        paths += [fit_path(spec.model, part)] if spec.model else []
        paths += [
            set_path(home() / kind, part, end)
            for kind in _EVIDENCE
            for end in (".json", ".json.gz", EXPORT_SUFFIX, INSTALLED_SUFFIX)
        ]
    return digest(_release_stamp(), files_stamp(paths))
