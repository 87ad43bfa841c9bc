"""Where draftbot keeps its files, and how it writes them so that an interruption loses nothing."""

import gzip
import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from draftbot.errors import DraftbotError, FormatError

BUNDLED = Path(__file__).parents[1] / "bundled"
GZIP_MAGIC = b"\x1f\x8b"


def home() -> Path:
    """The folder for the cache and the user's models: `DRAFTBOT_HOME`, else the platform's own."""
    if chosen := os.environ.get("DRAFTBOT_HOME"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_data_path("draftbot", appauthor=False)


def is_set_code(text: str) -> bool:
    """Codes become file names, so only plain ones pass."""
    return bool(re.fullmatch(r"[A-Z0-9][A-Z0-9 _+-]{0,39}", text))


def set_code(text: str) -> str:
    """A set code in its usual spelling."""
    code = text.strip().upper()
    if not is_set_code(code):
        raise DraftbotError(f'"{text}" is not a set code. Use letters and digits, such as SOS.')
    return code


def dump_folder(code: str) -> Path:
    """Where `fetch` keeps a set's 17Lands files."""
    return home() / "dumps" / set_code(code)


def _scratch_beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes."""
    scratch = _scratch_beside(path)
    try:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _previous(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.previous")


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder that replaces `folder` only if the block finishes."""
    folder = folder.resolve()
    scratch = _scratch_beside(folder)
    scratch.mkdir()
    try:
        yield scratch
        # No platform swaps two folders in one step; `recover_folder` mends a kill in between.
        recover_folder(folder)
        shutil.rmtree(_previous(folder), ignore_errors=True)
        if folder.exists():
            folder.rename(_previous(folder))
        scratch.rename(folder)
        shutil.rmtree(_previous(folder), ignore_errors=True)
    finally:
        recover_folder(folder)
        shutil.rmtree(scratch, ignore_errors=True)


def recover_folder(folder: Path) -> None:
    """Put back a folder whose replacement was killed halfway."""
    if not folder.exists() and _previous(folder).is_dir():
        _previous(folder).rename(folder)


def write_document(path: Path, kind: str, version: int, body: Mapping[str, Any]) -> None:
    """Store versioned JSON, gzipped if the name ends `.gz`. Equal content gives equal bytes."""
    document = {"format": f"draftbot.{kind}", "version": version, **body}
    if path.suffix == ".gz":
        content = gzip.compress(json.dumps(document, separators=(",", ":")).encode(), mtime=0)
    else:
        content = json.dumps(document, indent=1).encode() + b"\n"
    with atomic_file(path) as scratch:
        scratch.write_bytes(content)


def read_document(path: Path, kind: str, newest_version: int) -> dict[str, Any]:
    """Read what `write_document` stored. Raises FormatError for anything else or anything newer."""
    try:
        content = path.read_bytes()
        document = json.loads(gzip.decompress(content) if content[:2] == GZIP_MAGIC else content)
    except (OSError, ValueError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise FormatError(f"{path}: cannot be read as a {kind} file ({reason}).") from error
    return check_document(document, path, kind, newest_version)


def check_document(document: object, path: Path, kind: str, newest_version: int) -> dict[str, Any]:
    if (
        not isinstance(document, dict)
        or document.get("format") != f"draftbot.{kind}"
        or not isinstance(document.get("version"), int)
    ):
        raise FormatError(f"{path}: not a draftbot {kind} file.")
    if document["version"] > newest_version:
        raise FormatError(
            f"{path}: this {kind} has format version {document['version']}, newer than the "
            f"{newest_version} that this draftbot reads. Upgrade draftbot to open it."
        )
    return document


@contextmanager
def expecting_shape(path: Path, kind: str) -> Iterator[None]:
    """Turn a missing or mistyped field, met while unpacking a document, into a FormatError."""
    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise FormatError(
            f"{path}: this {kind} is damaged ({type(error).__name__}: {error})."
        ) from error
