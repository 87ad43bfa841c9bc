"""Reading the stored pick tables into arrays."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.datasets.drafts import CardLists, Drafts, Floats
from draftbot.datasets.selection import Selection
from draftbot.storage import is_set_code

log = logging.getLogger(__name__)

CatalogSource = Callable[[str, Sequence[str]], Catalog]
"""From a log's set code (maybe empty) and card names to the cards known for them."""

_BATCH_ROWS = 100_000
_CARD_COLUMNS = ("pick", "pack", "pool")
_SKILL_PRIOR_GAMES = 60
_WEIGHT_PER_WIN_RATE = 6.0
_WEIGHT_RANGE = (0.25, 2.5)
_TYPICAL_WIN_RATE = 0.55


def load_drafts(selection: Selection, catalog_for: CatalogSource) -> list[Drafts]:
    """The selected picks, a `Drafts` for each set. Cards without data are kept, by name alone."""
    collectors: dict[str, _Collector] = defaultdict(_Collector)
    for batch in selected_batches(selection, _CARD_COLUMNS):
        codes = pl.Series(batch["set"]).fill_null("")
        for code in codes.unique(maintain_order=True):
            own = batch.filter((codes == code).to_numpy())
            # A log that names no set must still join the other logs of its set.
            named = code if is_set_code(code) else catalog_for(code, _names(own["pick"])).code
            collectors[named].add(own)
    return [
        collector.finish(catalog_for(code, list(collector.index)))
        for code, collector in sorted(collectors.items())
    ]


def _names(column: pa.DictionaryArray) -> list[str]:
    return list(column.dictionary.to_pylist())


def selected_batches(selection: Selection, card_columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
    """The selected rows, with the names in `card_columns` dictionary-encoded."""
    encoded = [name if name == "pick" else f"{name}.list.element" for name in card_columns]
    for table, mask in zip(selection.tables, selection.masks, strict=True):
        with pq.ParquetFile(table.path, read_dictionary=encoded) as file:
            start = 0
            for group in range(file.num_row_groups):
                for batch in file.read_row_group(group).to_batches(_BATCH_ROWS):
                    yield batch.filter(mask[start : start + len(batch)])
                    start += len(batch)


class _Collector:
    def __init__(self) -> None:
        self.index: dict[str, int] = {}
        self.cards: dict[str, list[NDArray[np.int16]]] = {name: [] for name in _CARD_COLUMNS}
        self.facts: list[pl.DataFrame] = []

    def add(self, batch: pa.RecordBatch) -> None:
        for column, parts in self.cards.items():
            names = batch[column] if column == "pick" else batch[column].flatten()
            ours = [self.index.setdefault(n, len(self.index)) for n in _names(names)]
            parts.append(np.array(ours, np.int16)[names.indices.to_numpy()])
        self.facts.append(
            pl.DataFrame(batch.drop_columns(list(_CARD_COLUMNS))).select(
                pl.col("draft_id").cast(pl.Categorical),
                "pack_number",
                "pick_number",
                "take",
                "maindeck_rate",
                skill=_skill(),
                pack_length=pl.Series(batch["pack"].value_lengths()),
                pool_length=pl.Series(batch["pool"].value_lengths()),
            )
        )

    def finish(self, known: Catalog) -> Drafts:
        facts = pl.concat(self.facts)
        cards = [known.get(name) or Card.named(name) for name in self.index]
        if bare := sorted(card.name for card in cards if not card.features):
            log.warning(
                "%s: no card data for %d of %d cards (%s%s). They are learned from picks alone; "
                "`draftbot fetch` or --cards adds their data.",
                *(
                    known.code,
                    len(bare),
                    len(cards),
                    "; ".join(bare[:5]),
                    "; ..." * (len(bare) > 5),
                ),
            )
        catalog = Catalog(known.code, known.with_cards(cards), _pack_size(facts))
        position = {card.name: at for at, card in enumerate(catalog.cards)}
        renumbered = np.array([position[catalog.find(card.name).name] for card in cards], np.int16)

        def joined(column: str) -> NDArray[np.int16]:
            return np.concatenate([renumbered[part] for part in self.cards.pop(column)])

        def lists(column: str) -> CardLists:
            ends = np.cumsum(facts[f"{column}_length"].to_numpy(), dtype=np.int64)
            return CardLists(joined(column), np.concatenate([[0], ends]))

        order = (
            facts.with_row_index("row")
            .group_by("draft_id", maintain_order=True)
            .agg(pl.col("row").sort_by("pack_number", "pick_number", "take").cast(pl.Int64))
        )
        ends = order["row"].list.len().cum_sum().to_numpy()
        return Drafts(
            catalog=catalog,
            ids=order["draft_id"].cast(pl.String).to_list(),
            rows=np.split(order["row"].explode().to_numpy(), ends[:-1]),
            packs=lists("pack"),
            pools=lists("pool"),
            taken=joined("pick"),
            maindeck_rate=facts["maindeck_rate"].clip(0, 1).to_numpy(),
            weight=_weights(facts["skill"]),
        )


def _pack_size(facts: pl.DataFrame) -> int:
    """Cards in a fresh pack, judged from the cards gone and left at each pick."""
    a_turn = 1 + pl.col("take").max().over("draft_id")
    sizes = facts.select(pl.col("pick_number") * a_turn + pl.col("take") + pl.col("pack_length"))
    return int(sizes.to_series().mode().max())  # type: ignore[arg-type]


def _skill() -> pl.Expr:
    """A drafter's win rate, from their history or else this draft, shrunk when games are few."""

    def shrunk(rate: pl.Expr, games: pl.Expr) -> pl.Expr:
        return _TYPICAL_WIN_RATE + (rate - _TYPICAL_WIN_RATE) * games / (games + _SKILL_PRIOR_GAMES)

    played = pl.col("wins") + pl.col("losses")
    return pl.coalesce(
        shrunk(pl.col("user_win_rate"), pl.col("user_games").fill_null(_SKILL_PRIOR_GAMES)),
        shrunk(pl.col("wins") / played, played).fill_nan(None),
    ).cast(pl.Float32)


def _weights(skill: pl.Series) -> Floats:
    edge = skill.fill_null(_TYPICAL_WIN_RATE).to_numpy() - _TYPICAL_WIN_RATE
    weights: Floats = np.clip(np.exp(_WEIGHT_PER_WIN_RATE * edge), *_WEIGHT_RANGE)
    weights /= weights.mean()
    return weights
