"""Checksums kept beside binary files, whose own formats do not notice a changed byte."""

import zlib
from contextlib import suppress
from pathlib import Path

SUFFIX = ".crc32"
_PIECE_BYTES = 1 << 20


def seal_path(path: Path) -> Path:
    return path.with_name(f".{path.name}{SUFFIX}")


def _checksum(path: Path) -> bytes:
    crc = 0
    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES):
            crc = zlib.crc32(piece, crc)
    return b"%08x" % crc


def seal(path: Path) -> None:
    """A seal that cannot be written only leaves the file unchecked."""
    with suppress(OSError):
        seal_path(path).write_bytes(_checksum(path))


def is_intact(path: Path) -> bool | None:
    """None if the file has no whole seal, as when an earlier release wrote it."""
    try:
        sealed = seal_path(path).read_bytes()
        return sealed == _checksum(path) if len(sealed) == 8 and sealed.isalnum() else None
    except OSError:
        return None
