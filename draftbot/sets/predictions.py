"""What some models made of each pick, as a frame."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from draftbot.datasets.drafts import Drafts
from draftbot.datasets.frames import frame_of
from draftbot.models.picks.scoring import Outcomes

SIGN = "pick_probability"
"""A column by which a file of predictions is known."""
_DRAFTS_A_PART = 1000


@dataclass(frozen=True)
class Measured:
    """One model on one set's drafts."""

    model: str
    drafts: Drafts
    outcomes: Outcomes
    trained_on: NDArray[np.bool_]
    """For each draft."""


def prediction_parts(
    first: Sequence[Measured], others: Mapping[str, Sequence[Measured]]
) -> Iterator[pl.DataFrame]:
    """A row for each pick. Each model has an entry for each set; the others' columns are named."""
    for at, measured in enumerate(first):
        cards = measured.drafts.catalog.cards
        names = pl.Series([card.name for card in cards])
        columns = _columns(measured, names)
        for name, other in others.items():
            columns = columns.hstack(
                _columns(other[at], names).select(pl.all().name.prefix(f"{name}:"))
            )
        facts = pl.DataFrame(
            [(card.name, card.rarity, card.colors) for card in cards],
            dict.fromkeys(("pick", "pick_rarity", "pick_colors"), pl.String),
            orient="row",
        )
        start = 0
        for chunk in measured.drafts.in_chunks(_DRAFTS_A_PART):
            picks = frame_of(chunk).with_columns(pl.col("pool").list.len())
            yield (
                picks.select("set", pl.exclude("set"))
                .rename({"pool": "pool_size"})
                .join(facts, "pick", "left", maintain_order="left")
                .with_columns(model=pl.lit(measured.model))
                .hstack(columns.slice(start, len(picks)))
            )
            start += len(picks)


def _columns(measured: Measured, names: pl.Series) -> pl.DataFrame:
    outcomes = measured.outcomes
    return pl.DataFrame(
        {
            "predicted": names.gather(outcomes.predicted),
            "confidence": outcomes.confidence.astype(float),
            "is_correct": outcomes.rank == 0,
            "pick_place": outcomes.rank + 1,
            SIGN: outcomes.chance.astype(float),
            "loss": outcomes.losses,
            "trained_on": np.repeat(measured.trained_on, outcomes.draft_sizes),
        }
    )
