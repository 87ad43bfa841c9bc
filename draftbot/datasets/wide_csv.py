"""Streaming CSV that has a few ordinary columns and hundreds of card counts, nearly all zero.

A general parser spends its time on those zeros. Here a row whose counts are all single digits is
compared with `,0,0,0...` as one array, and only the other rows are parsed cell by cell. On a
900 MB dump that takes a fraction of the CPU time of polars' streaming reader.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from types import TracebackType

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from draftbot.core.arrays import Indices
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import CutOffError, Member
from draftbot.core.files.spreadsheets import TITLE_LINES, cells_of, column_key, find_header
from draftbot.core.files.text import decode
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.streams import ahead, line_blocks

_LARGEST_COUNT = 250
_JOINT = "\x1f"
_MOST_LINES_A_BLOCK = 1 << 20
_WIDEST_LAST_CELLS = 32
_CACHED_BYTES = 512 << 10


@dataclass(frozen=True)
class Block:
    """Some rows of the file. The counts that are not zero are listed in row order."""

    fields: pl.DataFrame
    """The ordinary columns as text, and `line`."""
    rows: Indices
    columns: Indices
    """Positions in `WideCsv.count_columns`."""
    counts: Indices
    skipped: Skipped


class WideCsv:
    def __init__(
        self, member: Member, count_prefixes: Sequence[str], blank_prefixes: Sequence[str] = ()
    ) -> None:
        """Reads the header. Raises FormatError if no column starts with one of the prefixes.

        Under `blank_prefixes` an empty cell is no card, and elsewhere it spoils its row.
        """
        self.name = member.name
        self.skipped = Skipped()
        self._prefixes = tuple(count_prefixes)
        self._source = line_blocks(member)
        self._parsed = ahead(self._parse_all())
        self._lines_read = 0
        self._header, self._delimiter, self._first_lines = self._find_header()
        is_count = [name.startswith(self._prefixes) for name in self._header]
        self._count_at = [at for at, counted in enumerate(is_count) if counted]
        self._field_at = [at for at, counted in enumerate(is_count) if not counted]
        self._may_be_blank = {
            at for at in self._count_at if self._header[at].startswith(tuple(blank_prefixes))
        }
        self._span = 2 * len(self._count_at)
        self.count_columns = [self._split_name(self._header[at]) for at in self._count_at]
        """The prefix and the card name of each count column."""
        self.field_names = [column_key(self._header[at]) for at in self._field_at]

    def __enter__(self) -> "WideCsv":
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self._parsed.close()
        self._source.close()

    def require(self, names: Sequence[str], kind: str) -> None:
        if missing := [name for name in names if name not in self.field_names]:
            raise FormatError(
                f"{self.name} line {self._lines_read}: not a whole {kind}; "
                f"it has no column {', '.join(missing)}."
            )

    def skip(self, line: int, reason: str) -> None:
        self.skipped.add(f"line {line}: {reason}")

    def _respelled(self, column: str) -> str:
        """`Pack Card Ebb` is `pack_card_Ebb`."""
        column = column.strip()
        start = column[:20].lower().replace(" ", "_").replace("-", "_")
        prefix = next((prefix for prefix in self._prefixes if start.startswith(prefix)), "")
        return prefix + column[len(prefix) :]

    def _split_name(self, column: str) -> tuple[str, str]:
        prefix = next(prefix for prefix in self._prefixes if column.startswith(prefix))
        return prefix, column[len(prefix) :]

    def _blocks_of_lines(self) -> Iterator[bytes]:
        try:
            # Not `yield from`, which would close the source when the header has been found.
            for lines in self._source:  # noqa: UP028
                yield lines
        except CutOffError as error:
            raise self._cut_off(self._lines_read + 1, error.detail) from error

    def _cut_off(self, line: int, detail: str) -> FormatError:
        return FormatError(
            f"{self.name} line {line}: the file is cut off or damaged here ({detail}). "
            "Download it again."
        )

    def _has_counts(self, keys: list[str]) -> bool:
        # A title such as "Deck list" starts like a column, but stands alone on its line.
        return any(key.startswith(self._prefixes) for key in keys) and sum(map(bool, keys)) > 1

    def _find_header(self) -> tuple[list[str], str, bytes]:
        *lines, rest = next(self._blocks_of_lines()).split(b"\n", TITLE_LINES)
        lines.append(rest)
        if header := find_header(map(decode, lines), self._has_counts):
            self._lines_read = header.line
            below = b"\n".join(lines[header.line :])
            return [*map(self._respelled, header.titles)], header.delimiter, below
        try:
            next(self._blocks_of_lines(), None)
        finally:
            self._source.close()
        raise FormatError(
            f"{self.name} line 1: not a 17Lands CSV; "
            f"no column starts with {' or '.join(self._prefixes[:2])}."
        )

    def blocks(self) -> Iterator[Block]:
        """Bad rows are counted in `skipped`. Raises FormatError where the file is cut off."""
        for block in self._parsed:
            self.skipped.extend(block.skipped)
            yield block

    def _parse_all(self) -> Iterator[Block]:
        first, self._first_lines = self._first_lines, b""
        last_line = b""
        for lines in filter(None, chain([first], self._blocks_of_lines())):
            last_line = lines[lines.rfind(b"\n") + 1 :]
            yield self._parse(lines + b"\n" if last_line else lines)
        cells = len(cells_of(decode(last_line), self._delimiter))
        if 1 < cells < len(self._header):
            raise self._cut_off(self._lines_read, f"{cells} of {len(self._header)} columns")

    def _parse(self, lines: bytes) -> Block:
        mark = self._delimiter.encode()
        if (mark + b"0.0") * 3 in lines[: _CACHED_BYTES // 8]:
            lines = lines.replace(b".0" + mark, mark).replace(b".0\n", b"\n")
        ends = self._line_ends(lines)
        starts = np.concatenate([[0], ends[:-1] + 1])
        regular, counts_at = self._locate_counts(lines, starts, ends)
        fields = self._fields(lines, counts_at, len(ends), regular)
        rows, columns, counts = self._single_digits(lines, counts_at, regular)

        skipped = Skipped()
        is_irregular = fields.is_null().to_numpy().copy()
        is_irregular[rows[(counts < 0) | (counts > 9)]] = True
        if len(irregular := np.flatnonzero(is_irregular)):
            entries = [np.stack([rows, columns, counts], axis=1)[~is_irregular[rows]]]
            texts = []
            for row in irregular.tolist():
                line = lines[starts[row] : ends[row]]
                try:
                    text, card_counts = self._parse_slowly(line)
                except ValueError as error:
                    skipped.add(f"line {self._lines_read + row + 1}: {error}")
                    text, card_counts = None, []
                texts.append(text)
                if card_counts:
                    entries.append(np.array([(row, *entry) for entry in card_counts]))
            fields.scatter(irregular, pl.Series(texts, dtype=pl.String))
            joined = np.concatenate(entries)
            rows, columns, counts = joined[np.argsort(joined[:, 0], kind="stable")].T
            rows = (np.cumsum(fields.is_not_null().to_numpy()) - 1)[rows]

        cells = fields.drop_nulls().str.split_exact(_JOINT, len(self.field_names) - 1)
        table = cells.struct.unnest().select(
            pl.nth(at).str.strip_chars().replace("", None).alias(name)
            for name, at in {name: at for at, name in enumerate(self.field_names) if name}.items()
        )
        numbers = fields.is_not_null().arg_true().cast(pl.Int64) + self._lines_read + 1
        self._lines_read += len(ends)
        return Block(table.with_columns(line=numbers), rows, columns, counts, skipped)

    def _line_ends(self, lines: bytes) -> Indices:
        data, ends, found = np.frombuffer(lines, np.uint8), [], 0
        for start in range(0, len(data), _CACHED_BYTES):
            ends.append(start + np.flatnonzero(data[start : start + _CACHED_BYTES] == ord("\n")))
            if (found := found + len(ends[-1])) > _MOST_LINES_A_BLOCK:
                raise FormatError(f"{self.name}: has millions of all but empty lines; not a log.")
        return np.concatenate(ends)

    def _locate_counts(
        self, lines: bytes, starts: Indices, ends: Indices
    ) -> tuple[Indices, Indices]:
        """The lines that may be regular, and where their counts start if each is one digit."""
        first, last = self._count_at[0], self._count_at[-1]
        if first == 0 or last - first + 1 != len(self._count_at) or len(lines) < _WIDEST_LAST_CELLS:
            return starts[:0], starts[:0]
        windows = sliding_window_view(np.frombuffer(lines, np.uint8), _WIDEST_LAST_CELLS)
        rows = np.flatnonzero(ends - starts > self._span)
        ends = ends[rows]
        for _ in range(len(self._header) - last - 1):
            is_mark = windows[np.maximum(ends - _WIDEST_LAST_CELLS, 0), ::-1] == ord(
                self._delimiter
            )
            found = is_mark.any(axis=1) & (ends >= _WIDEST_LAST_CELLS)
            rows, ends = rows[found], (ends - 1 - is_mark.argmax(axis=1))[found]
        fits = ends - self._span > starts[rows]
        return rows[fits], ends[fits] - self._span

    def _fields(self, lines: bytes, counts_at: Indices, count: int, regular: Indices) -> pl.Series:
        """Each line's ordinary cells joined; null where the line is irregular."""
        gaps = zip([0, *(counts_at + self._span).tolist()], [*counts_at.tolist(), -1], strict=True)
        rest = b"".join([lines[start:end] for start, end in gaps]).decode(errors="replace")
        texts = pl.Series([rest]).str.split("\n").explode()
        fields = texts.str.replace_all(self._delimiter, _JOINT, literal=True)
        if len(quoted := texts.str.contains('"', literal=True).arg_true()):
            split = (cells_of(text, self._delimiter) for text in texts.gather(quoted))
            fields.scatter(quoted, [*map(_JOINT.join, split)])
        is_regular = np.zeros(count, bool)
        is_regular[regular] = True
        is_whole = fields.str.count_matches(_JOINT, literal=True) == len(self._field_at) - 1
        is_utf_8 = ~fields.str.contains("\ufffd", literal=True)
        return pl.select(
            pl.when(pl.Series(is_regular) & is_whole & is_utf_8).then(fields)
        ).to_series()

    def _single_digits(
        self, lines: bytes, counts_at: Indices, regular: Indices
    ) -> tuple[Indices, Indices, Indices]:
        """The row, column and count of each cell that is not `,0`. A count is -1 if it is no digit."""
        if not len(regular):
            return regular, regular, regular
        windows = sliding_window_view(np.frombuffer(lines, np.uint8), self._span)
        zero = np.frombuffer(f"{self._delimiter}0".encode(), "<u2")[0]
        width, step = len(self._count_at), _CACHED_BYTES // self._span + 1
        places, values = [], []
        for start in range(0, len(regular), step):
            cells = windows[counts_at[start : start + step]].view("<u2").ravel()
            found = np.flatnonzero(cells != zero)
            places.append(found + start * width)
            values.append(cells[found] - zero)
        place, value = np.concatenate(places), np.concatenate(values)
        row = place // width
        # The delimiter is the low byte, and the digit the high one.
        counts = np.where(value & 0xFF, -1, (value >> 8).astype(np.int16))
        return regular[row], place - row * width, counts

    def _parse_slowly(self, line: bytes) -> tuple[str | None, list[tuple[int, int]]]:
        """Raises ValueError for a bad row. An empty one has no text."""
        if not line.strip(b' \t",;|\x1a'):
            return None, []
        cells = cells_of(decode(line), self._delimiter)
        if len(cells) < len(self._header) or any(cells[len(self._header) :]):
            raise ValueError(f"{len(cells)} columns where the header has {len(self._header)}")
        counts = []
        for column, at in enumerate(self._count_at):
            if (cell := cells[at]) != "0" and (cell.strip() or at not in self._may_be_blank):
                whole, _, fraction = cell.strip().replace(",", ".").partition(".")
                readable = whole.isdecimal() and len(whole) < 9 and not fraction.strip("0")
                if not readable or int(whole) > _LARGEST_COUNT:
                    raise ValueError(f'"{cell[:20]}" under {self._header[at]} is not a count')
                counts += [(column, int(whole))] if int(whole) else []
        return _JOINT.join(cells[at].replace(_JOINT, " ") for at in self._field_at), counts
