"""A text file of any size as UTF-8 pieces, lines or a JSON document, whatever its encoding."""

import codecs
import string
from collections.abc import Generator, Iterator
from typing import Any, TypeVar

from draftbot.cards.lists.formats import unfenced
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import CutOffError, Member
from draftbot.core.files.text import decode, parse_json

Item = TypeVar("Item")

BLOCK_BYTES = 16 << 20
LONGEST_LINE = 4 << 20
LARGEST_DOCUMENT_MB = 128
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


def line_blocks(member: Member) -> Generator[bytes, None, None]:
    """Blocks of whole lines, each with its newline; only the file's last line may lack one."""
    return ahead(_blocks(member))


def ahead(items: Iterator[Item]) -> Generator[Item, None, None]:
    """Makes the next item in a thread while this one is used. For work that releases the GIL."""
    from concurrent.futures import ThreadPoolExecutor  # noqa: PLC0415 (start-up time)

    with ThreadPoolExecutor(1) as worker:
        coming = worker.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = worker.submit(next, items, None)
            yield item


def _too_long(member: Member) -> FormatError:
    return FormatError(f"{member.name}: has a line over {LONGEST_LINE >> 20} MB; not a log.")


def _split(partial: bytes, more: bytes, member: Member) -> tuple[list[bytes], bytes]:
    whole = more.split(b"\n")
    whole[0] = partial + whole[0]
    if max(map(len, whole)) > LONGEST_LINE:
        raise _too_long(member)
    return whole, whole.pop()


def _blocks(member: Member) -> Iterator[bytes]:
    held: list[bytes] = []
    size = open_line = 0
    try:
        for piece in pieces(member):
            end = piece.rfind(b"\n") + 1
            if open_line + (piece.find(b"\n") if end else len(piece)) > LONGEST_LINE:
                raise _too_long(member)
            open_line = len(piece) - end if end else open_line + len(piece)
            size += len(piece)
            if end and size >= BLOCK_BYTES:
                yield b"".join([*held, piece[:end]])
                held, size = [piece[end:]], open_line
            else:
                held.append(piece)
    except CutOffError:
        yield b"".join(held)[: size - open_line]
        raise
    yield b"".join(held)


def numbered_lines(member: Member) -> Iterator[tuple[int, str]]:
    """The lines that hold anything but a chat's code fence, numbered from 1."""
    partial, before = b"", 0
    for piece in pieces(member):
        whole, partial = _split(partial, piece, member)
        for number, line in enumerate(decode(b"\n".join(whole)).split("\n"), before + 1):
            if line.strip(string.whitespace) and not line.startswith("```"):
                yield number, line
        before += len(whole)
    if partial.strip(b" \x1a`"):
        yield before + 1, decode(partial)


def json_document(member: Member) -> Any:
    try:
        text = decode(member.whole(LARGEST_DOCUMENT_MB))
        return parse_json(text if text.startswith(("{", "[")) else unfenced(text))
    except ValueError as error:
        raise FormatError(f"{member.name}: {error}.") from error
