"""Whole pods drafted by the pick model, many at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from draftbot.core.arrays import Floats, Indices
from draftbot.core.errors import DraftbotError
from draftbot.drafting.boosters import Boosters
from draftbot.models.picks.inputs import PACKS, SEATS, situations_of
from draftbot.models.picks.model import SetScorer

# Bots that sampled at full temperature would stray more than any one person does.
TEMPERATURE = 0.6
DIRECTIONS = (1, -1, 1)
_SEATS_AT_ONCE = 512

LogitAdjustment = Callable[[Floats, Floats, Floats], None]
"""Sees [seat, card] packs, pools and the pick model's logits, and may change the logits."""


@dataclass(frozen=True)
class PodRules:
    seats: int = SEATS
    pack_size: int | None = None
    """By default the set's."""
    picks_a_turn: int = 1

    @classmethod
    def for_picks_a_turn(cls, count: int) -> "PodRules":
        """Pick-two has four seats."""
        return cls(SEATS // 2 if count == 2 else SEATS, None, count)


def draft_pods(
    scorer: SetScorer,
    boosters: Boosters,
    pods: int,
    seed: int,
    rules: PodRules = PodRules(),
    adjustment: LogitAdjustment | None = None,
    opened: Indices | None = None,
) -> Indices:
    """[pod, seat, pick]: the cards taken, in order. One seed opens the same packs whatever is taken.

    `opened` is [seat, pack, card], for one pod whose packs are known already.
    """
    random = np.random.default_rng(seed)
    at_once = max(_SEATS_AT_ONCE // rules.seats, 1)
    if pods < 1:
        raise DraftbotError("draft at least one pod.")
    return np.concatenate(
        [
            _draft(scorer, boosters, min(at_once, pods - start), rules, random, adjustment, opened)
            for start in range(0, pods, at_once)
        ]
    )


def at_random(packs: Floats, pools: Floats, logits: Floats) -> None:
    logits[packs > 0] = 0


def _draft(
    scorer: SetScorer,
    boosters: Boosters,
    pods: int,
    rules: PodRules,
    random: np.random.Generator,
    adjustment: LogitAdjustment | None,
    known: Indices | None,
) -> Indices:
    catalog, seats = scorer.catalog, np.arange(pods * rules.seats)
    size = rules.pack_size or catalog.pack_size
    pools = np.zeros((len(seats), len(catalog)), np.float32)
    picks = []
    dealt = boosters.deal(catalog, pods, rules.seats * PACKS, size, random)
    dealt = dealt if known is None else known
    for opened, direction in zip(
        dealt.reshape(-1, PACKS, size).swapaxes(0, 1), DIRECTIONS, strict=True
    ):
        packs = np.zeros_like(pools)
        np.add.at(packs, (seats[:, None], opened), 1)
        for made in range(1, size + 1):
            logits = scorer.score(situations_of(packs, pools, size)).logits
            if adjustment and made < size:
                adjustment(packs, pools, logits)
            chance = np.maximum(random.random(packs.shape, np.float32), 1e-9)
            taken = (logits - TEMPERATURE * np.log(-np.log(chance))).argmax(axis=1)
            packs[seats, taken] -= 1
            pools[seats, taken] += 1
            picks.append(taken)
            if made % rules.picks_a_turn == 0:
                by_pod = packs.reshape(pods, rules.seats, -1)
                packs = np.roll(by_pod, direction, axis=1).reshape(packs.shape)
    return np.stack(picks, axis=1).reshape(pods, rules.seats, -1)
