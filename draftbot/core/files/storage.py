"""Where draftbot keeps its files, and how it writes them so that an interruption loses nothing."""

import errno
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

from draftbot.core.errors import DraftbotError, FormatError, NewerFormatError
from draftbot.core.files import seals
from draftbot.core.files.scratch import scratch_beside
from draftbot.core.messages import Action, Remedy

BUNDLED = Path(__file__).parents[2] / "bundled"
GZIP_MAGIC = b"\x1f\x8b"

_DEVICE = re.compile(r"(?:CON|PRN|AUX|NUL|(?:COM|LPT)\d) *(?:\..*)?", re.IGNORECASE)
_ESCAPE = "~"
_SEALED_PARTS = (".onnx", ".safetensors")
_OUT_OF_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
_WINDOWS_DISK_FULL = 112


def home() -> Path:
    """The folder for the cache and the user's models: `DRAFTBOT_HOME`, else the platform's own."""
    if chosen := os.environ.get("DRAFTBOT_HOME"):
        return Path(chosen).expanduser()
    import platformdirs  # noqa: PLC0415 (start-up time)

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


def is_device_name(name: str) -> bool:
    """Windows reads and writes a device, not a file, under a name such as `CON` or `nul.txt`."""
    return bool(_DEVICE.fullmatch(name))


def set_path(folder: Path, code: str, suffix: str = "") -> Path:
    """A set's file or folder. Conflux's code is CON, so a device's name is escaped."""
    path = folder / f"{code}{suffix}"
    if is_device_name(code) and (os.name == "nt" or not path.exists()):
        return folder / f"{code}{_ESCAPE}{suffix}"
    return path


def code_in(name: str) -> str:
    """The code for which `set_path` gave this file name."""
    return name.partition(".")[0].removesuffix(_ESCAPE)


def dump_folder(code: str) -> Path:
    """Where `fetch` keeps a set's 17Lands files."""
    return set_path(home() / "dumps", set_code(code))


@contextmanager
def scratch_for(path: Path, is_folder: bool = False) -> Iterator[Path]:
    """A failure to write is reported under the name that the user knows."""
    try:
        with scratch_beside(path, is_folder, path.is_relative_to(home())) as scratch:
            yield scratch
    except shutil.Error as error:
        reason = re.sub(r"^\[.*?\] |: ['\"].*", "", str(error.args[0][0][-1]))
        raise OSError(None, reason, str(path)) from error
    except Exception as error:
        number = _error_number(error)
        named = str(getattr(error, "filename", None) or "")
        if (number in _OUT_OF_ROOM and not named) or (number and f".{path.name}." in named):
            raise OSError(number, os.strerror(number), str(path)) from error
        raise


def _error_number(error: Exception) -> int:
    """polars gives the system's number only in its text, and under several types of error."""
    if found := re.search(r"\(os error (\d+)\)", str(error)):
        is_full = os.name == "nt" and int(found[1]) == _WINDOWS_DISK_FULL
        return errno.ENOSPC if is_full else int(found[1])
    return (error.errno or 0) if isinstance(error, OSError) else 0


@contextmanager
def atomic_file(path: Path, sealed: bool = False) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes.

    `sealed` keeps a checksum for `check_seal`. Gzip has one of its own.
    """
    with scratch_for(path) as scratch:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        seals.seal_path(path).unlink(missing_ok=True)
        scratch.replace(path)
    if sealed:
        seals.seal(path)


def _previous(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.previous")


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder that replaces `folder` only if the block finishes. Weights are sealed."""
    folder = folder.resolve()
    with scratch_for(folder, is_folder=True) as scratch:
        try:
            yield scratch
            for part in () if folder.is_relative_to(BUNDLED) else list(scratch.iterdir()):
                if part.suffix in _SEALED_PARTS:
                    seals.seal(part)
            # No platform swaps two folders in one step; `recover_folder` mends a kill in between.
            recover_folder(folder)
            shutil.rmtree(_previous(folder), ignore_errors=True)
            if folder.exists():
                folder.rename(_previous(folder))
            scratch.rename(folder)
            shutil.rmtree(_previous(folder), ignore_errors=True)
        finally:
            recover_folder(folder)


def recover_folder(folder: Path) -> None:
    """Put back a folder whose replacement was killed halfway."""
    if not folder.exists() and _previous(folder).is_dir():
        _previous(folder).rename(folder)


def _remedies(folder: str, code: str) -> list[Remedy]:
    """For a damaged file of this set, in this folder of the home."""
    fetch, delete = Action.FETCH_AGAIN(code), Action.DELETE("it")
    delete_folder = Action.DELETE("its folder")
    return {
        "cards": [fetch, Action.FETCH_CUBE()],
        "boosters": [fetch, Action.FETCH_CUBE()],
        "statistics": [fetch],
        "dumps": [fetch],
        "mtgjson": [fetch],
        "effects": [delete, Action.LOAD_EFFECTS(code)],
        "mechanics": [delete],
        "grades": [delete, Action.STORE_GRADES(code)],
        "values": [delete, Action.RUN_LOOP(code)],
        "evaluators": [Action.UNINSTALL_MODEL(code), delete],
        "forecasts": [Action.FORECAST(code), delete],
        "pilots": [delete_folder, Action.RUN_LOOP(code)],
        "models": [Action.UNINSTALL_MODEL(code), Action.INSTALL_MODEL(), delete_folder],
        "installs": [delete_folder],
        "tables": [Action.IMPORT_LOGS(), delete],
    }.get(folder, [])


def damaged(path: Path, problem: str, remedy: str = "") -> FormatError:
    """The error for a stored file. `remedy` is for one that is neither in the home nor bundled."""
    if path.is_relative_to(BUNDLED):
        remedy = "Install draftbot again."
    elif path.is_relative_to(home()) and (parts := path.relative_to(home()).parts)[1:]:
        if remedies := _remedies(parts[0], code_in(parts[1])):
            return FormatError(f"{path}: {problem}.", *remedies)
        remedy = "Delete it, or put back a copy."
    return FormatError(f"{path}: {problem}. {remedy}".rstrip())


def check_seal(path: Path, remedy: str = "") -> None:
    """Raises FormatError if the file has changed since it was sealed."""
    if seals.is_intact(path) is False:
        raise damaged(path, "damaged (its checksum does not match)", remedy)


def write_document(path: Path, kind: str, version: int, body: Mapping[str, Any]) -> None:
    """Store versioned JSON, gzipped if the name ends `.gz`. Equal content gives equal bytes."""
    document = {"format": f"draftbot.{kind}", "version": version, **body}
    if path.suffix == ".gz":
        content = gzip.compress(json.dumps(document, separators=(",", ":")).encode(), mtime=0)
        # Reviews and a running app go by a set's files' dates, and would do their work again.
        if path.is_file() and path.read_bytes() == content:
            return
    else:
        content = json.dumps(document, indent=1).encode() + b"\n"
    with atomic_file(path) as scratch:
        scratch.write_bytes(content)


def read_document(path: Path, kind: str, newest_version: int) -> dict[str, Any]:
    """Read what `write_document` stored. Raises FormatError for anything else or anything newer."""
    try:
        content = path.read_bytes()
        document = json.loads(gzip.decompress(content) if content[:2] == GZIP_MAGIC else content)
    except (OSError, ValueError, EOFError, RecursionError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise damaged(path, f"cannot be read as a {kind} file ({reason})") from error
    return check_document(document, path, kind, newest_version)


def check_document(document: object, path: Path, kind: str, newest_version: int) -> dict[str, Any]:
    if (
        not isinstance(document, dict)
        or document.get("format") != f"draftbot.{kind}"
        or not isinstance(document.get("version"), int)
    ):
        raise damaged(path, f"not a draftbot {kind} file")
    if document["version"] > newest_version:
        raise NewerFormatError(
            f"{path}: this {kind} has format version {document['version']}, newer than the "
            f"{newest_version} that this draftbot reads. Upgrade draftbot to open it."
        )
    return document


@contextmanager
def expecting_shape(path: Path, kind: str) -> Iterator[None]:
    """Turn a missing or mistyped field, met while unpacking a document, into a FormatError."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise damaged(path, f"this {kind} is damaged ({type(error).__name__}: {error})") from error
