"""A text file of any size as UTF-8 pieces, lines or a JSON document, whatever its encoding."""

import codecs
import string
from collections.abc import Generator, Iterator
from typing import Any

from draftbot.errors import FormatError
from draftbot.files.archives import CutOffError, Member
from draftbot.files.text import decode, parse_json

BLOCK_BYTES = 16 << 20
LONGEST_LINE = 4 << 20
LARGEST_DOCUMENT_MB = 128
_MOST_LINES_A_BLOCK = 1 << 20
_PIECE_BYTES = 256 << 10


def pieces(member: Member, keep_crlf: bool = False) -> Iterator[bytes]:
    """UTF-8 with plain newlines. Windows-1252 is left for `decode`."""
    decoder = codecs.getincrementaldecoder(member.encoding)(errors="replace")
    after_return = False
    keep_crlf &= "\r\n" in member.opening
    while piece := member.read(_PIECE_BYTES):
        if not member.encoding.startswith("utf-8"):
            piece = decoder.decode(piece).encode()
        if keep_crlf:
            yield piece
            continue
        if after_return:
            piece = piece.removeprefix(b"\n")
        after_return = piece.endswith(b"\r")
        yield piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in piece else piece


def line_blocks(member: Member) -> Generator[list[bytes], None, None]:
    """Lines without their endings. The file's last line is `b""` if it ends with a newline."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as reader:
        blocks = _blocks(member)
        # zlib releases the GIL, so the next block is unpacked while this one is parsed.
        coming = reader.submit(next, blocks, None)
        partial = b""
        while (block := coming.result()) is not None:
            coming = reader.submit(next, blocks, None)
            whole, partial = _split(partial, block, member)
            if len(whole) > _MOST_LINES_A_BLOCK:
                raise FormatError(f"{member.name}: has millions of all but empty lines; not a log.")
            yield whole
        yield [partial]


def _split(partial: bytes, more: bytes, member: Member) -> tuple[list[bytes], bytes]:
    whole = more.split(b"\n")
    whole[0] = partial + whole[0]
    if max(map(len, whole)) > LONGEST_LINE:
        raise FormatError(f"{member.name}: has a line over {LONGEST_LINE >> 20} MB; not a log.")
    return whole, whole.pop()


def _blocks(member: Member) -> Iterator[bytes]:
    held: list[bytes] = []
    size = 0
    try:
        for piece in pieces(member):
            held.append(piece)
            size += len(piece)
            if size >= BLOCK_BYTES:
                yield b"".join(held)
                held, size = [], 0
    except CutOffError:
        yield b"".join(held)
        raise
    yield b"".join(held)


def numbered_lines(member: Member) -> Iterator[tuple[int, str]]:
    """The lines that hold anything, numbered from 1."""
    partial, before = b"", 0
    for piece in pieces(member):
        whole, partial = _split(partial, piece, member)
        for number, line in enumerate(decode(b"\n".join(whole)).split("\n"), before + 1):
            if line.strip(string.whitespace):
                yield number, line
        before += len(whole)
    if partial.strip(b" \x1a"):
        yield before + 1, decode(partial)


def json_document(member: Member) -> Any:
    try:
        return parse_json(decode(member.whole(LARGEST_DOCUMENT_MB)))
    except ValueError as error:
        raise FormatError(f"{member.name}: {error}.") from error
