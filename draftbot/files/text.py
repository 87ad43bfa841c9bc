"""Reading files that people save or type, in whatever encoding their editor chose."""

import codecs
import gzip
import io
import json
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any

from draftbot.errors import FormatError
from draftbot.files.storage import GZIP_MAGIC

XZ_MAGIC = b"\xfd7zXZ"
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile)
"""What the decompressors raise for a cut-off or corrupt file."""
DEEPEST_JSON = 64

_JSON_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def encoding_of(start: bytes) -> str:
    """The encoding of a text that begins with these bytes."""
    if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    if start[1:2] == start[3:4] == b"\0":
        return "utf-16-le"
    if start[0:1] == start[2:3] == b"\0":
        return "utf-16-be"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"


def decode(content: bytes) -> str:
    return content.decode(encoding_of(content + b"\n"), errors="replace")


@contextmanager
def open_unpacked(path: Path) -> Iterator[io.BufferedIOBase]:
    """Open a file for reading bytes, through gzip or xz if its content calls for that."""
    try:
        raw = path.open("rb")
    except OSError as error:
        raise FormatError(f"{path}: cannot be opened ({error.strerror}).") from error
    with raw:
        start = raw.peek(len(XZ_MAGIC))
        if start.startswith(GZIP_MAGIC):
            yield gzip.GzipFile(fileobj=raw)
        elif start.startswith(XZ_MAGIC):
            with lzma.LZMAFile(raw) as unpacked:
                yield unpacked
        else:
            yield raw


def read_text(path: Path, most_megabytes: int = 16) -> str:
    """A whole text file, compressed or not. Raises FormatError if it is damaged or too large."""
    with open_unpacked(path) as stream:
        try:
            content = stream.read((most_megabytes << 20) + 1)
        except DAMAGE as error:
            raise FormatError(f"{path}: cut off or damaged ({error}). Get it again.") from error
    if len(content) > most_megabytes << 20:
        raise FormatError(f"{path}: larger than the {most_megabytes} MB that such a file may be.")
    return decode(content)


def parse_json(text: str) -> Any:
    """Raises ValueError, with a reason fit for a message, for bad or too deeply nested JSON."""
    if text.count("[") + text.count("{") > DEEPEST_JSON:
        brackets = _JSON_STRING.sub("", text).encode(errors="ignore").translate(None, _NOT_BRACKETS)
        depths = accumulate(1 if bracket in b"[{" else -1 for bracket in brackets)
        if any(depth > DEEPEST_JSON for depth in depths):
            raise ValueError(f"JSON nested more than {DEEPEST_JSON} deep")
    try:
        return json.loads(text.rstrip("\x1a"))
    except json.JSONDecodeError as error:
        where = f" at line {error.lineno}" * ("\n" in text.strip())
        raise ValueError(f"cut off or not JSON{where}: {error.msg}") from error
