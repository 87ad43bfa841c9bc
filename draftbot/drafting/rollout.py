"""The rest of a draft, imagined many times over from what one seat knows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.catalog import Catalog
from draftbot.core.arrays import Floats, Indices
from draftbot.drafting.boosters import Boosters
from draftbot.drafting.pods import DIRECTIONS, TEMPERATURE, PodRules
from draftbot.drafting.quick_picker import QuickPicker
from draftbot.models.picks.inputs import PACKS

_PACKS_IN_STOCK = 4000


@dataclass(frozen=True)
class Moment:
    """One seat's knowledge at a pick. Cards are places in the set's catalog."""

    pack: Indices
    pool: Indices
    passed: Mapping[int, Indices] = field(default_factory=dict)
    """By the number of picks made before, what was left of a pack when this seat passed it on."""


@dataclass(frozen=True)
class Futures:
    pools: Indices
    """[candidate, future, pick]"""
    comes_back: NDArray[np.bool_]
    """[candidate, future, place in the pack]: whether that card is there when the pack returns."""


class DraftRollout:
    """Arrays are [pod, seat, ...]; ours is seat 0. The pods are first drafted up to the moment, and
    then each is copied for every candidate, so that all candidates meet the same packs and noise.
    """

    def __init__(
        self, picker: QuickPicker, boosters: Boosters, catalog: Catalog, rules: PodRules
    ) -> None:
        self._picker, self._boosters, self._catalog, self._rules = picker, boosters, catalog, rules
        self._stock: Indices | None = None

    def futures(
        self, moment: Moment, candidates: Indices, count: int, random: np.random.Generator
    ) -> Futures:
        rules, picker, now = self._rules, self._picker, len(moment.pool)
        size = rules.pack_size or self._catalog.pack_size
        total, lap = max(PACKS * size, now + 1), rules.seats * rules.picks_a_turn
        leaning = np.tile(picker.first_leaning, (count, rules.seats, 1))
        comes_back = np.zeros((len(candidates) * count, len(moment.pack)), bool)
        dealt = self._dealt(count, size, random)
        picks: list[Indices] = []
        for made in range(total):
            if made % size == 0:
                opened = dealt[:, made // size % PACKS :: PACKS]
                packs = np.tile(opened, (len(leaning) // count, 1, 1))
            if made == now:
                packs = np.tile(packs, (len(candidates), 1, 1))
                leaning = np.tile(leaning, (len(candidates), 1, 1))
                leaning[:, 0] = picker.first_leaning + picker.leanings[moment.pool].sum(axis=0)
            elif (
                made == now + lap - now % size % rules.picks_a_turn and made // size == now // size
            ):
                comes_back = (packs[:, 0, None, :] == moment.pack[:, None]).any(axis=2)
            taken = self._pick(packs, leaning, made / total, count, random)
            packs = packs[:, :, 1:]
            if made == now:
                taken[:, 0] = candidates.repeat(count)
                for rows, card in zip(
                    np.split(packs[:, 0], len(candidates)), candidates, strict=True
                ):
                    self._put(rows, np.delete(moment.pack, np.argmax(moment.pack == card)))
            elif made in moment.passed:
                self._put(packs[:, 0], moment.passed[made])
            leaning += picker.leanings[taken]
            if made >= now:
                picks.append(taken[:, 0])
            if (made % size + 1) % rules.picks_a_turn == 0:
                packs = np.roll(packs, DIRECTIONS[made // size % PACKS], axis=1)
        pools = np.column_stack([np.tile(moment.pool, (len(leaning), 1)), *picks])
        shape = (len(candidates), count, -1)
        return Futures(pools.reshape(shape), comes_back.reshape(shape))

    def _dealt(self, count: int, size: int, random: np.random.Generator) -> Indices:
        """[pod, pack, card]. Opening fresh packs for every pod would take a third of the time."""
        packs = self._rules.seats * PACKS
        if self._boosters.is_cube:
            return self._boosters.deal(self._catalog, count, packs, size, random)
        if self._stock is None:
            self._stock = self._boosters.open(
                self._catalog, _PACKS_IN_STOCK, size, np.random.default_rng(0)
            )
        return self._stock[random.integers(_PACKS_IN_STOCK, size=(count, packs))]

    def _put(self, packs: Indices, cards: Indices) -> None:
        """A known pack replaces the imagined one. If it is given in part, imagined cards fill it."""
        known = min(len(cards), packs.shape[1])
        packs[:, :known] = cards[:known]

    def _pick(
        self,
        packs: Indices,
        leaning: Floats,
        progress: float,
        count: int,
        random: np.random.Generator,
    ) -> Indices:
        """Every seat's card. The first card of its pack moves to the place that this leaves."""
        flat = packs.reshape(-1, packs.shape[2]).copy()
        rows = np.arange(len(flat))
        logits = self._picker.logits(
            flat, leaning.reshape(len(flat), -1), np.full(len(flat), progress, np.float32)
        )
        # The noise goes with the seat and the card, wherever in the pack that card lies.
        gumbel_noise = random.gumbel(scale=TEMPERATURE, size=4096).astype(np.float32)
        offsets = np.resize(random.integers(4096, size=count * packs.shape[1]), len(flat))
        places = (logits + gumbel_noise[(flat + offsets[:, None]) & 4095]).argmax(axis=1)
        taken: Indices = flat[rows, places]
        flat[rows, places] = flat[:, 0]
        packs[:] = flat.reshape(packs.shape)
        return taken.reshape(packs.shape[:2])
