"""Reading the stored pick tables into arrays."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import some_of
from draftbot.core.arrays import Floats
from draftbot.core.errors import FormatError
from draftbot.core.files.storage import is_set_code
from draftbot.core.messages import Action, Message
from draftbot.datasets.drafts import CardLists, Drafts
from draftbot.datasets.selection import Selection
from draftbot.datasets.tables import CARD_COLUMNS, PICKS, ROWS_A_GROUP

log = logging.getLogger(__name__)


class CardSource(Protocol):
    def set_of(self, names: Collection[str], share: float) -> str | None:
        """The set on hand that has more than this share of the cards, if there is one."""

    def catalog(self, code: str, names: Sequence[str]) -> Catalog:
        """What is known of a set, and of these cards that its logs name."""


UNNAMED_SET = "CUSTOM"
MOST_CARDS_IN_SET = 10_000
_ALL_OF_ONE_SET = 0.95
_MOST_JUDGED_SINGLY = 1000
_CARDS_NAMED = 10
_BATCH_ROWS = 2 * ROWS_A_GROUP
_CARD_COLUMNS = CARD_COLUMNS[PICKS]
_ABOUT = ("draft_id", "event", "time", "rank", "user_games", "user_win_rate", "wins", "losses")
_SKILL_PRIOR_GAMES = 60
_WEIGHT_PER_WIN_RATE = 6.0
_WEIGHT_RANGE = (0.25, 2.5)
_TYPICAL_WIN_RATE = 0.55


def load_drafts(
    selection: Selection, cards: CardSource, only: Collection[str] = ()
) -> list[Drafts]:
    """The selected picks, a `Drafts` for each set. Cards without data are kept, by name alone."""
    collectors: dict[str, _Collector] = defaultdict(_Collector)
    guessed: dict[str, str] = {}
    for batch in selected_batches(selection):
        codes = _set_codes(batch, cards, guessed)
        for code in codes.unique(maintain_order=True):
            if not only or code in only:
                collectors[code].add(batch.filter(codes == code))
    return [
        collector.finish(cards.catalog(code, list(collector.index)))
        for code, collector in sorted(collectors.items())
    ]


def _set_codes(batch: pl.DataFrame, cards: CardSource, guessed: dict[str, str]) -> pl.Series:
    """A draft that names no set joins the set or cube that its cards are from."""
    codes = batch["set"].fill_null("")
    is_named = codes.is_in([code for code in codes.unique() if is_set_code(code)])
    if is_named.all():
        return codes
    ids, unnamed = batch["draft_id"], (~is_named).to_numpy()

    def set_of(rows: NDArray[np.bool_], share: float) -> str | None:
        return cards.set_of(flattened(batch["pack"].filter(rows)).unique().to_list(), share)

    common = set_of(unnamed, _ALL_OF_ONE_SET)
    drafts = ids.filter(unnamed).unique()
    # Judging drafts one by one is slow, and a batch of very many is a dump of a single set.
    if not common and len(drafts) > _MOST_JUDGED_SINGLY:
        common = set_of(unnamed, 0.5) or UNNAMED_SET
    for draft in drafts:
        if draft not in guessed:
            guessed[draft] = common or set_of((ids == draft).to_numpy(), 0.5) or UNNAMED_SET
    return codes.zip_with(is_named, ids.replace_strict(guessed, default=UNNAMED_SET))


def flattened(cards: pl.Series) -> pl.Series:
    """The names in a column of names or of lists of them."""
    return cards.explode(empty_as_null=False) if isinstance(cards.dtype, pl.List) else cards


def numbered(names: pl.Series) -> tuple[NDArray[np.int64], list[str]]:
    """A number for each name, and the names that the numbers stand for, which may be more."""
    kind = names.dtype
    if not isinstance(kind, pl.Enum):
        kind = pl.Enum(names.unique(maintain_order=True))
    return names.cast(kind).to_physical().to_numpy(), kind.categories.to_list()


def selected_batches(selection: Selection) -> Iterator[pl.DataFrame]:
    for at, mask in enumerate(selection.masks):
        for start in range(0, len(mask), _BATCH_ROWS):
            yield selection.read(at, start, _BATCH_ROWS)


class _Collector:
    def __init__(self) -> None:
        self.index: dict[str, int] = {}
        self.cards: dict[str, list[NDArray[np.int16]]] = {name: [] for name in _CARD_COLUMNS}
        self.facts: list[pl.DataFrame] = []
        self.about: list[pl.DataFrame] = []

    def add(self, batch: pl.DataFrame) -> None:
        for column, parts in self.cards.items():
            numbers, names = numbered(flattened(batch[column]))
            ours = np.zeros(len(names), np.int16)
            for at in np.flatnonzero(np.bincount(numbers)):
                name = names[at]
                if len(self.index) == MOST_CARDS_IN_SET and name not in self.index:
                    raise FormatError(f"the logs of one set name over {MOST_CARDS_IN_SET:,} cards.")
                ours[at] = self.index.setdefault(name, len(self.index))
            parts.append(ours[numbers])
        self.about.append(batch.select(_ABOUT).unique("draft_id", keep="first"))
        self.facts.append(
            batch.select(
                pl.col("draft_id").cast(pl.Categorical),
                "pack_number",
                "pick_number",
                "take",
                "maindeck_rate",
                skill=_skill(),
                pack_length=pl.col("pack").list.len(),
                pool_length=pl.col("pool").list.len(),
            )
        )

    def finish(self, known: Catalog) -> Drafts:
        facts = pl.concat(self.facts)
        cards = [known.get(name) or Card.named(name) for name in self.index]
        if bare := sorted({card.name for card in cards if not card.features}):
            problem = (
                f"{known.code}: no card data for {len(bare)} of {len(cards)} cards "
                f"({some_of(bare, _CARDS_NAMED)}). They are known by name alone."
            )
            log.warning(Message(problem, Action.FETCH_ANY(), Action.GIVE_CARDS()))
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
            places=facts.select("pack_number", "pick_number", "take").to_numpy(),
            about=pl.concat(self.about).unique("draft_id", keep="first"),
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
