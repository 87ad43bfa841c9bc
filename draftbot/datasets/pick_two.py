"""Putting back the second picks, which the pool columns of a pick-two dump leave out."""

import io
from collections.abc import Iterator

import polars as pl

_TURN = ("draft_id", "pack_number", "pick_number")


class SecondPicks:
    """Rows wait here, compressed, until the file ends, since a draft's may stand anywhere in it."""

    def __init__(self) -> None:
        self._turns: list[pl.DataFrame] = []
        self._waiting: list[bytes] = []
        self.partial_drafts = 0
        """How many lack a turn's row, and so its second pick. Known after `completed`."""

    def __bool__(self) -> bool:
        return bool(self._turns)

    def note(self, turns: pl.DataFrame) -> None:
        """With the `second` card of each, and how many are `held` by its pool columns."""
        numbers = pl.col(_TURN[1:]).cast(pl.Int16)
        self._turns.append(turns.select("draft_id", numbers, "second", "held"))

    def hold(self, rows: pl.DataFrame) -> None:
        rows.write_ipc(packed := io.BytesIO(), compression="zstd")
        self._waiting.append(packed.getvalue())

    def completed(self) -> Iterator[pl.DataFrame]:
        """The rows that were held, with whole pools."""
        is_known = pl.col("second").is_not_null().cast(pl.Int64)
        in_one_pack = pl.col("pack_number").diff() == 0
        growth = (pl.col("held").diff() / pl.col("pick_number").diff()).filter(in_one_pack)
        turns = pl.concat(self._turns).unique(_TURN, keep="first").sort(_TURN)
        turns = turns.with_columns(earlier=(is_known.cum_sum() - is_known).over("draft_id"))
        drafts = (
            turns.group_by("draft_id")
            .agg(
                seconds=pl.col("second").drop_nulls(),
                growth=growth.median(),
                is_partial=pl.col("held").last() > pl.col("earlier").last(),
            )
            # A pool that grows by two cards a turn has its second picks already.
            .filter(pl.col("growth").fill_null(1) < 1.5, pl.col("seconds").list.len() > 0)
        )
        self.partial_drafts = int(drafts["is_partial"].sum())
        for packed in self._waiting:
            rows = pl.read_ipc(io.BytesIO(packed))
            here = pl.col("draft_id").is_in(rows["draft_id"].unique().implode())
            known = turns.filter(here).join(drafts.filter(here), on="draft_id")
            missing = known.select(*_TURN, missing=pl.col("seconds").list.head("earlier"))
            yield (
                rows.join(missing, on=_TURN, how="left", maintain_order="left")
                .with_columns(pool=pl.coalesce(pl.col("missing").list.concat("pool"), "pool"))
                .drop("missing")
            )
