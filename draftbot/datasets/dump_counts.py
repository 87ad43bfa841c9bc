"""Counting a 17Lands dump's statistics in one pass, and gathering its games, with no stored table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from draftbot.core.errors import FormatError
from draftbot.core.files.archives import Member
from draftbot.datasets.game_counts import GameCounts
from draftbot.datasets.games import GameLog, check_results
from draftbot.datasets.loading import flattened
from draftbot.datasets.pick_counts import PickCounts
from draftbot.datasets.seventeen_lands import Dump, open_dump

# For the quick mode: the sample that three cards in four must have, and the most rows to read.
_ENOUGH = {PickCounts: (250, 500_000), GameCounts: (1000, 200_000)}
_LONGEST_DRAFT = 200


@dataclass(frozen=True)
class DumpCounts:
    counts: PickCounts | GameCounts
    names: list[str]
    """Every card of the header."""
    is_whole: bool
    sets: set[str]
    """Those that its rows name."""
    games: GameLog | None


def count_dump(inside: Iterable[Member | FormatError], name: str, quick: bool) -> DumpCounts:
    """With `quick`, stops once the figures are good enough. Raises FormatError."""
    found = None
    # Reading on past the file makes an archive check its checksum.
    for member in inside:
        if isinstance(member, FormatError):
            raise member
        if found is None:
            with open_dump(member) as dump:
                found = _count(dump, quick)
                dump.file.skipped.report(f"Rows skipped in {name}")
            if not found.is_whole:
                break
    if found is None or not found.counts.rows:
        raise FormatError(f"{name}: has no usable rows.")
    if found.games:
        check_results(found.games.wins, found.counts.rows, name)
    return found


def _count(dump: Dump, quick: bool) -> DumpCounts:
    names = dump.names.categories.to_list()
    games, sets = None if dump.has_picks else GameLog(), set[str]()
    counts = games.counts if games else PickCounts(names)
    sample, most_rows = _ENOUGH[type(counts)]
    for rows in dump.games() if games else _whole_drafts(dump.picks(pools=False)):
        sets.update(rows["set"].drop_nulls().unique())
        if isinstance(counts, PickCounts):
            _add_picks(counts, rows)
        elif games:
            games.add_rows(rows)
        if (
            quick
            and counts.rows
            and (counts.rows >= most_rows or np.quantile(counts.samples, 0.25) >= sample)
        ):
            return DumpCounts(counts, names, False, sets, games)
    return DumpCounts(counts, names, True, sets, games)


def _whole_drafts(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """A batch's last draft waits for the next, so that its wheels are seen."""
    waiting: list[pl.DataFrame] = []
    for batch in filter(len, batches):
        rows = pl.concat([*waiting, batch])
        goes_on = rows["draft_id"] == rows["draft_id"].last()
        waiting = [rows.filter(goes_on)] if goes_on.sum() <= _LONGEST_DRAFT else []
        if len(ready := rows.filter(~goes_on) if waiting else rows):
            yield ready
    yield from waiting


def _add_picks(counts: PickCounts, picks: pl.DataFrame) -> None:
    a_turn = 1 + pl.col("take").max().over("draft_id")
    rounds, places, lengths = picks.select(
        pl.struct("draft_id", "pack_number").hash().rank("dense"),
        place=pl.col("pick_number") * a_turn + pl.col("take") + 1,
        length=pl.col("pack").list.len(),
    ).cast(pl.Int64)
    taken, packs = (flattened(picks[name]).to_physical().to_numpy() for name in ("pick", "pack"))
    counts.add(rounds.to_numpy(), places.to_numpy(), taken, packs, lengths.to_numpy())
