"""The files inside a file, through any compression and archive. Nothing is extracted to disk."""

import bz2
import io
import json
import lzma
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from draftbot.core.errors import FormatError
from draftbot.core.files.storage import GZIP_MAGIC
from draftbot.core.files.text import decode

HEAD_BYTES = 256 << 10
DEEPEST_PACKING = 4
MOST_MEMBERS = 100_000
MOST_EXPANSION = 500
MOST_UNPACKED_GB = 64
LARGEST_INNER_ZIP_MB = 128
_XZ_MAGIC = b"\xfd7zXZ"
_EXPANSION_ALLOWED_BYTES = 8 << 20
_PIECE_BYTES = 64 << 10
_PACKED_PIECE_BYTES = 16 << 10


class CutOffError(FormatError):
    """The file ends early or is corrupt after the bytes already given."""

    def __init__(self, name: str, detail: str) -> None:
        super().__init__(f"{name}: the file is cut off or damaged ({detail}). Get it again.")
        self.name, self.detail = name, detail


class TooLargeError(FormatError):
    """Past a limit that applies to the whole of the file that the user named."""


class _Meter:
    """Stops a file that unpacks to far more than any log does, while it is still small."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._unpacked: Counter[int] = Counter()
        self._members = 0
        self.packed_bytes = 0
        """How much of the file itself has been used."""

    def count_bytes(self, depth: int, size: int) -> None:
        self._unpacked[depth] += size
        if depth:
            self.check(self._unpacked[depth])

    def check(self, unpacked: int) -> None:
        if unpacked > MOST_UNPACKED_GB << 30:
            raise TooLargeError(f"{self._name}: unpacks to over {MOST_UNPACKED_GB} GB; not a log.")
        if unpacked > max(_EXPANSION_ALLOWED_BYTES, MOST_EXPANSION * self.packed_bytes):
            raise TooLargeError(
                f"{self._name}: unpacks to over {MOST_EXPANSION} times its size; not a log."
            )

    def count_member(self) -> None:
        self._members += 1
        if self._members > MOST_MEMBERS:
            raise TooLargeError(f"{self._name}: holds over {MOST_MEMBERS:,} files. Split it up.")


class Member:
    """A stream that is read once, and whose start can be looked at first."""

    def __init__(self, name: str, read: Callable[[int], bytes], meter: _Meter, depth: int) -> None:
        self.name = name
        """For messages: the file's path, then the path inside each archive."""
        self._read, self._meter, self._depth = read, meter, depth
        self._failure: CutOffError | None = None
        pieces, size = [], 0
        while size < HEAD_BYTES and (piece := self._next(_PIECE_BYTES)):
            pieces.append(piece)
            size += len(piece)
        self.head = b"".join(pieces)
        self._unread = io.BytesIO(self.head)

    @cached_property
    def encoding(self) -> str:
        """UTF-16 or UTF-8. Bytes that are Windows-1252 may come later, so lines are left to `decode`."""
        return json.detect_encoding(self.head)

    @cached_property
    def opening(self) -> str:
        """The start as text."""
        return self.head.decode(self.encoding, errors="replace")

    def _next(self, size: int) -> bytes:
        """Damage is raised only once the good bytes before it have been read."""
        if self._failure:
            return b""
        try:
            piece = self._read(size)
        except _damage() as error:
            self._failure = CutOffError(self.name, str(error))
            return b""
        except CutOffError as error:
            self._failure = error
            return b""
        self._meter.count_bytes(self._depth, len(piece))
        return piece

    def read(self, size: int, /) -> bytes:
        """`size` bytes, or fewer at the end or just before damage. Raises FormatError."""
        piece = self._unread.read(size)
        while len(piece) < size and (more := self._next(size - len(piece))):
            piece += more
        if not piece and size and self._failure:
            raise self._failure
        if not self._depth:
            self._meter.packed_bytes += len(piece)
        return piece

    def whole(self, most_megabytes: int) -> bytes:
        content = io.BytesIO()
        while piece := self.read(_PIECE_BYTES):
            content.write(piece)
            if content.tell() > most_megabytes << 20:
                raise FormatError(
                    f"{self.name}: larger than the {most_megabytes} MB that such a file may be."
                )
        return content.getvalue()

    def check_sound(self) -> None:
        """Raises FormatError if the start already showed damage."""
        if self._failure:
            raise self._failure

    def expect(self, own_size: int, unpacked_size: int) -> None:
        """For an archive that states its sizes, and is read by seeking rather than through `read`."""
        self._meter.packed_bytes = self._meter.packed_bytes if self._depth else own_size
        self._meter.check(unpacked_size)

    def inner(self, name: str, read: Callable[[int], bytes]) -> "Member":
        if self._depth >= DEEPEST_PACKING:
            raise FormatError(f"{self.name}: packed more than {DEEPEST_PACKING} layers deep.")
        self._meter.count_member()
        return Member(name, read, self._meter, self._depth + 1)


def _damage(*others: type[Exception]) -> tuple[type[Exception], ...]:
    from tarfile import TarError  # noqa: PLC0415 (start-up time)
    from zipfile import BadZipFile  # noqa: PLC0415 (start-up time)

    from isal import isal_zlib  # noqa: PLC0415 (start-up time)

    # Its stubs declare the class as an instance.
    isal_error = cast("type[Exception]", isal_zlib.error)
    return (
        EOFError,
        isal_error,
        zlib.error,
        lzma.LZMAError,
        OSError,
        TarError,
        BadZipFile,
        *others,
    )


def files_in(folder: Path) -> list[Path]:
    """At any depth, without hidden ones; none if there is no such folder."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not _is_hidden(path.relative_to(folder).as_posix())
    ]


def members(
    source: Path | bytes | IO[bytes], name: str = ""
) -> Generator[Member | FormatError, None, None]:
    """Each file inside, or the error that keeps it from being opened; a plain file gives itself.

    A member can be read only until the next is asked for. Raises FormatError.
    """
    name = name or str(source)
    try:
        file = source.open("rb") if isinstance(source, Path) else source
    except OSError as error:
        raise FormatError(f"{name}: cannot be opened ({error.strerror}).") from error
    file = io.BytesIO(file) if isinstance(file, bytes) else file
    with file:
        yield from _unpacked(
            Member(name, file.read, _Meter(name), 0), file if file.seekable() else None
        )


def read_text(path: Path, most_megabytes: int = 16) -> str:
    """A whole text file, packed or not. Raises FormatError if it is damaged or too large."""
    texts: list[str] = []
    for member in members(path):
        if isinstance(member, FormatError):
            raise member
        if texts:
            raise FormatError(f"{path}: holds several files. Unpack it and give one of them.")
        texts.append(decode(member.whole(most_megabytes)))
    return "".join(texts)


def _unpacked(outer: Member, seekable: IO[bytes] | None = None) -> Iterator[Member | FormatError]:
    try:
        if outer.head[:4] in (b"PK\3\4", b"PK\5\6"):
            yield from _zipped(outer, seekable or io.BytesIO(outer.whole(LARGEST_INNER_ZIP_MB)))
        elif outer.head[257:262] == b"ustar":
            yield from _tarred(outer)
        elif stream := _decompressor(outer):
            yield from _unpacked(outer.inner(outer.name, stream.read1))
        else:
            yield outer
    except TooLargeError:
        raise
    except FormatError as error:
        yield error
    except _damage(ValueError, NotImplementedError, OverflowError) as error:
        yield CutOffError(outer.name, str(error))


class _Trickle(io.RawIOBase):
    """Reads in small pieces, so that what a decompressor reads ahead does not count as used."""

    def __init__(self, member: Member) -> None:
        self._member = member

    def readinto(self, buffer: Any, /) -> int:
        piece = self._member.read(min(len(buffer), _PACKED_PIECE_BYTES))
        buffer[: len(piece)] = piece
        return len(piece)


def _decompressor(outer: Member) -> io.BufferedIOBase | None:
    packed: Any = _Trickle(outer)
    if outer.head.startswith(GZIP_MAGIC):
        # ISA-L unpacks a dump several times as fast as zlib, and alike in every Python version.
        from isal.igzip import IGzipFile  # noqa: PLC0415 (start-up time)

        return IGzipFile(fileobj=packed, mode="rb")  # type: ignore[no-untyped-call]
    if outer.head.startswith(_XZ_MAGIC):
        return lzma.LZMAFile(packed)
    if outer.head[:3] == b"BZh" and outer.head[4:10] == b"1AY&SY":
        return bz2.BZ2File(packed)
    return None


def _is_hidden(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return any(part == "__MACOSX" or (part[0] == "." and part != "..") for part in parts)


def _zipped(outer: Member, file: IO[bytes]) -> Iterator[Member | FormatError]:
    from zipfile import ZipFile  # noqa: PLC0415 (start-up time)

    with ZipFile(file) as archive:
        outer.expect(file.seek(0, io.SEEK_END), sum(info.file_size for info in archive.infolist()))
        for entry in archive.infolist():
            name = f"{outer.name}/{entry.filename}"
            if entry.filename.endswith("/") or _is_hidden(entry.filename):
                continue
            try:
                content: Any = archive.open(entry)
            except _damage(RuntimeError) as error:
                reason = "it has a password" if entry.flag_bits & 1 else error
                yield FormatError(f"{name}: cannot be opened ({reason}).")
                continue
            with content:
                yield from _unpacked(outer.inner(name, content.read))


def _tarred(outer: Member) -> Iterator[Member | FormatError]:
    import tarfile  # noqa: PLC0415 (start-up time)

    stream: Any = outer
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            name = f"{outer.name}/{entry.name.encode(errors='replace').decode()}"
            if entry.isdir() or _is_hidden(entry.name):
                continue
            if entry.isfile() and (content := archive.extractfile(entry)):
                yield from _unpacked(outer.inner(name, content.read))
            else:
                yield FormatError(f"{name}: is a link or a device, not a file.")
    # Reading to the very end makes gzip check its checksum, also behind the tar's padding.
    while outer.read(_PIECE_BYTES):
        pass
