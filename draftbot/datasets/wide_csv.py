"""Streaming CSV that has a few ordinary columns and hundreds of card counts, nearly all zero.

A general parser spends its time on those zeros. Here a row whose counts are all single digits is
compared with `,0,0,0...` as one array, and only the other rows are parsed cell by cell. On a
900 MB dump that takes under half the CPU time of polars' streaming reader.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from types import TracebackType

import numpy as np
import polars as pl
from numpy.typing import NDArray

from draftbot.datasets.skipped import Skipped
from draftbot.datasets.streams import line_blocks
from draftbot.errors import FormatError
from draftbot.files.archives import CutOffError, Member
from draftbot.files.spreadsheets import cells_of, column_key, find_header
from draftbot.files.text import decode

Indices = NDArray[np.int64]

_LARGEST_COUNT = 250
_JOINT = "\x1f"


@dataclass(frozen=True)
class Block:
    """Some rows of the file. The counts that are not zero are listed in row order."""

    fields: pl.DataFrame
    """The ordinary columns as text, and `line`."""
    rows: Indices
    columns: Indices
    """Positions in `WideCsv.count_columns`."""
    counts: Indices


class WideCsv:
    def __init__(self, member: Member, count_prefixes: Sequence[str]) -> None:
        """Reads the header. Raises FormatError if no column starts with one of the prefixes."""
        self.name = member.name
        self.skipped = Skipped()
        self._prefixes = tuple(count_prefixes)
        self._source = line_blocks(member)
        self._lines_read = 0
        self._header, self._delimiter, self._first_lines = self._find_header()
        is_count = [name.startswith(self._prefixes) for name in self._header]
        self._count_at = [at for at, counted in enumerate(is_count) if counted]
        self._field_at = [at for at, counted in enumerate(is_count) if not counted]
        self.count_columns = [self._split_name(self._header[at]) for at in self._count_at]
        """The prefix and the card name of each count column."""
        self.field_names = [column_key(self._header[at]) for at in self._field_at]

    def __enter__(self) -> "WideCsv":
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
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

    def _blocks_of_lines(self) -> Iterator[list[bytes]]:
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

    def _find_header(self) -> tuple[list[str], str, list[bytes]]:
        lines = next(self._blocks_of_lines())
        if header := find_header(map(decode, lines), self._has_counts):
            self._lines_read = header.line
            return [*map(self._respelled, header.titles)], header.delimiter, lines[header.line :]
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
        first, self._first_lines = self._first_lines, []
        last_line = b""
        for lines in chain([first], self._blocks_of_lines()):
            if lines:
                last_line = lines[-1]
                yield self._parse(lines)
                self._lines_read += len(lines)
        cells = len(cells_of(decode(last_line), self._delimiter))
        if 1 < cells < len(self._header):
            raise self._cut_off(self._lines_read, f"{cells} of {len(self._header)} columns")

    def _parse(self, lines: list[bytes]) -> Block:
        fields, count_bytes = self._split_lines(lines)
        regular = np.flatnonzero([row is not None for row in fields])
        width = len(self._count_at)
        zero = np.frombuffer(f"{self._delimiter}0".encode(), "<u2")[0]
        cells = np.frombuffer(count_bytes, "<u2")
        found = np.flatnonzero(cells != zero)
        counts, stray = np.divmod(cells[found].astype(np.int64) - zero, 256)
        rows, columns = regular[found // width], found % width
        misread = np.unique(rows[(stray != 0) | (counts < 0) | (counts > 9)])
        sound = ~np.isin(rows, misread)
        entries = np.stack([rows[sound], columns[sound], counts[sound]], axis=1)

        others: list[tuple[int, int, int]] = []
        irregular = [at for at, row in enumerate(fields) if row is None]
        for row in sorted([*misread.tolist(), *irregular]):
            fields[row], card_counts = self._parse_slowly(lines[row], self._lines_read + row + 1)
            others += [(row, column, count) for column, count in card_counts]
        if others:
            entries = np.concatenate([entries, others])
            entries = entries[np.argsort(entries[:, 0], kind="stable")]

        kept = np.array([row is not None for row in fields])
        texts = pl.Series([row for row in fields if row is not None], dtype=pl.String).str
        table = texts.split_exact(_JOINT, len(self.field_names) - 1).struct.unnest()
        table = table.select(
            pl.nth(at).str.strip_chars().replace("", None).alias(name)
            for name, at in {name: at for at, name in enumerate(self.field_names) if name}.items()
        )
        table = table.with_columns(line=pl.Series(np.flatnonzero(kept) + self._lines_read + 1))
        return Block(table, (np.cumsum(kept) - 1)[entries[:, 0]], entries[:, 1], entries[:, 2])

    def _split_lines(self, lines: list[bytes]) -> tuple[list[str | None], bytes]:
        """Each line's ordinary cells joined (None if it is irregular), and all their counts."""
        first, last = self._count_at[0], self._count_at[-1]
        if first == 0 or last - first + 1 != len(self._count_at):
            return [None] * len(lines), b""
        delimiter, mark = self._delimiter, self._delimiter.encode()
        trailing, span = len(self._header) - last - 1, 2 * len(self._count_at)
        if (mark + b"0.0") * 3 in lines[len(lines) // 2]:
            lines = [(line + mark).replace(b".0" + mark, mark)[:-1] for line in lines]
        joints = len(self._field_at) - 1
        fields: list[str | None] = []
        counts = []
        for line in lines:
            end = len(line)
            for _ in range(trailing):
                end = line.rfind(mark, 0, end)
            try:
                text = (line[: end - span] + line[end:]).decode() if end > span else ""
            except UnicodeDecodeError:
                text = ""
            if '"' in text:
                text = _JOINT.join(cells_of(text, delimiter))
            else:
                text = text.replace(delimiter, _JOINT)
            if text and text.count(_JOINT) == joints:
                fields.append(text)
                counts.append(line[end - span : end])
            else:
                fields.append(None)
        return fields, b"".join(counts)

    def _parse_slowly(self, line: bytes, number: int) -> tuple[str | None, list[tuple[int, int]]]:
        cells = cells_of(decode(line), self._delimiter)
        if not line.strip(b' \t",;|\x1a'):
            return None, []
        if len(cells) < len(self._header) or any(cells[len(self._header) :]):
            self.skip(number, f"{len(cells)} columns where the header has {len(self._header)}")
            return None, []
        counts = []
        for column, at in enumerate(self._count_at):
            if (cell := cells[at]) != "0":
                whole, _, fraction = cell.strip().replace(",", ".").partition(".")
                readable = whole.isdecimal() and len(whole) < 9 and not fraction.strip("0")
                if not readable or int(whole) > _LARGEST_COUNT:
                    self.skip(number, f'"{cell[:20]}" under {self._header[at]} is not a count')
                    return None, []
                counts += [(column, int(whole))] if int(whole) else []
        return _JOINT.join(cells[at].replace(_JOINT, " ") for at in self._field_at), counts
