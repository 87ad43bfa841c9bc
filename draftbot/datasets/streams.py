"""A large text file as blocks of UTF-8 lines, whatever its compression and encoding."""

import codecs
import io
import tarfile
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

from draftbot.errors import FormatError
from draftbot.textfiles import DAMAGE, encoding_of, open_unpacked

BLOCK_BYTES = 16 << 20
LONGEST_LINE = 4 << 20
_PIECE_BYTES = 256 << 10


class CutOff(Exception):  # noqa: N818
    """The file ends early or is corrupt after the lines already given."""


def line_blocks(path: Path) -> Generator[list[bytes], None, None]:
    """Lines without their endings. The file's last line is `b""` if it ends with a newline."""
    with open_unpacked(path) as stream, ThreadPoolExecutor(1) as reader:
        blocks = _blocks(stream, path)
        # zlib releases the GIL, so the next block is unpacked while this one is parsed.
        coming = reader.submit(next, blocks, None)
        partial = b""
        while (block := coming.result()) is not None:
            coming = reader.submit(next, blocks, None)
            lines = block.split(b"\n")
            lines[0] = partial + lines[0]
            partial = lines.pop()
            if len(partial) > LONGEST_LINE:
                raise FormatError(f"{path}: has a line over {LONGEST_LINE >> 20} MB; not a log.")
            yield lines
        yield [partial]


def _blocks(stream: io.BufferedIOBase, path: Path) -> Iterator[bytes]:
    pieces: list[bytes] = []
    try:
        read = _first_member(stream, path).read if _is_tar(stream) else stream.read1
        piece = read(_PIECE_BYTES)
        to_utf8 = _transcoder(encoding_of(piece))
        size = 0
        while piece:
            pieces.append(to_utf8(piece))
            size += len(piece)
            if size >= BLOCK_BYTES:
                yield b"".join(pieces)
                pieces, size = [], 0
            piece = read(_PIECE_BYTES)
        # Reading to the very end makes gzip check its checksum, also behind a tar's padding.
        while stream.read(_PIECE_BYTES):
            pass
    except (*DAMAGE, tarfile.TarError) as error:
        yield b"".join(pieces)
        raise CutOff(str(error)) from error
    yield b"".join(pieces)


def _is_tar(stream: io.BufferedIOBase) -> bool:
    start = stream.read(262)
    stream.seek(0)
    return start[257:] == b"ustar"


def _first_member(stream: io.BufferedIOBase, path: Path) -> IO[bytes]:
    archive = tarfile.open(fileobj=stream, mode="r|")  # noqa: SIM115 - the caller closes the stream
    for member in archive:
        hidden = Path(member.name).name.startswith(".")
        if member.isfile() and not hidden and (content := archive.extractfile(member)):
            return content
    raise FormatError(f"{path}: the archive holds no file.")


def _transcoder(encoding: str) -> Callable[[bytes], bytes]:
    """Gives UTF-8 with plain newlines. Windows-1252 is left for `textfiles.decode`, line by line."""
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
    after_return = False

    def convert(piece: bytes) -> bytes:
        nonlocal after_return
        if encoding.startswith("utf-16"):
            piece = decoder.decode(piece).encode()
        if after_return:
            piece = piece.removeprefix(b"\n")
        after_return = piece.endswith(b"\r")
        return piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in piece else piece

    return convert
