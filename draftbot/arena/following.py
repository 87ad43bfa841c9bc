"""Reading Arena's log as it grows and is replaced."""

from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Generic, Protocol, TypeVar

from draftbot.core.errors import FormatError
from draftbot.core.files.archives import members
from draftbot.datasets.formats import arena
from draftbot.datasets.streams import pieces

_PIECE_BYTES = 1 << 20
_REMEMBERED_BYTES = 4096
_COMPRESSED_OR_UTF16 = (b"\x1f\x8b", b"\xfd7zXZ", b"BZh", b"PK\x03\x04", b"\xff\xfe", b"\xfe\xff")


class FedLog(Protocol):
    def feed(self, piece: bytes, /) -> bool: ...

    def start_file(self) -> None: ...


Log = TypeVar("Log", bound=FedLog)


class Follower(Generic[Log]):
    """The file is open only while it is read: on Windows, Arena could not rename an open one."""

    def __init__(self, path: Path, log: Log) -> None:
        self.path, self.log = path, log
        self.looks_foreign = False
        """The file has content, and none of it so far is Arena's."""
        self._previous = arena.previous_log(path)
        self.stamp: tuple[int, int, int] | None = None
        """Of the file as it was last read."""
        self._offset, self._last_read = 0, b""

    @property
    def is_waiting(self) -> bool:
        """The file has not appeared yet."""
        return self.stamp is None and not self.path.exists()

    def poll(self) -> bool:
        """Read what is new, and say whether the log had news. Raises OSError or FormatError."""
        try:
            status = self.path.stat()
            stamp = (status.st_ino, status.st_size, status.st_mtime_ns)
            if stamp == self.stamp:
                return False
            with self.path.open("rb") as file:
                has_news = self._read(file, self.stamp is not None and stamp[0] == self.stamp[0])
        except FileNotFoundError:
            return False  # Arena has moved the old log away and not yet begun the new one.
        self.stamp = stamp
        return has_news

    def _read(self, file: BinaryIO, is_same_file: bool) -> bool:
        if file.read(8).startswith(_COMPRESSED_OR_UTF16):
            return self._read_copy()
        if is_same_file and self._continues(file):
            return self._read_rest(file)
        # What Arena wrote before it restarted is now in Player-prev.log.
        with suppress(FileNotFoundError), self._previous.open("rb") as previous:
            if self._continues(previous):
                self._read_rest(previous)
                self.log.feed(b"\n")
        self.log.start_file()
        self._offset, self._last_read, self.looks_foreign = file.seek(0), b"", False
        self._read_rest(file)
        return True

    def _continues(self, file: BinaryIO) -> bool:
        """Whether the file still holds the bytes last read. Leaves its position just after them."""
        file.seek(self._offset - len(self._last_read))
        return file.read(len(self._last_read)) == self._last_read

    def _read_rest(self, file: BinaryIO) -> bool:
        has_news = False
        while piece := file.read(_PIECE_BYTES):
            recent = self._last_read + piece
            if self.looks_foreign or not self._offset:
                was_foreign = self.looks_foreign
                self.looks_foreign = not arena.recognises(recent.decode(errors="replace"))
                has_news |= was_foreign != self.looks_foreign
            self._offset += len(piece)
            self._last_read = recent[-_REMEMBERED_BYTES:]
            has_news |= self.log.feed(piece if b"\n" in piece else piece.replace(b"\r", b"\n"))
        return has_news

    def _read_copy(self) -> bool:
        """A compressed or re-encoded log is not Arena's live one, so it is read whole."""
        for member in members(self.path):
            if isinstance(member, FormatError):
                raise member
            self.looks_foreign = not arena.recognises(member.opening)
            self.log.start_file()
            for piece in pieces(member):
                self.log.feed(piece)
            self.log.feed(b"\n")
        return True
