"""Whole pods drafted by the pick model, many at once."""

from dataclasses import dataclass

import numpy as np

from draftbot.datasets.drafts import Indices
from draftbot.drafting.boosters import Boosters
from draftbot.errors import DraftbotError
from draftbot.models.inputs import PACKS, SEATS, situations_of
from draftbot.models.pick_model import SetScorer

# Bots that sampled at full temperature would stray more than any one person does.
_TEMPERATURE = 0.6
_SEATS_AT_ONCE = 512


@dataclass(frozen=True)
class PodRules:
    seats: int = SEATS
    pack_size: int | None = None
    """By default the set's."""
    picks_a_turn: int = 1


def draft_pods(
    scorer: SetScorer,
    boosters: Boosters,
    pods: int,
    seed: int,
    rules: PodRules = PodRules(),
    at_random: bool = False,
) -> Indices:
    """[pod, seat, pick]: the cards taken, in order. Packs go left, right, then left."""
    random = np.random.default_rng(seed)
    at_once = max(_SEATS_AT_ONCE // rules.seats, 1)
    if pods < 1:
        raise DraftbotError("draft at least one pod.")
    return np.concatenate(
        [
            _draft(scorer, boosters, min(at_once, pods - start), rules, random, at_random)
            for start in range(0, pods, at_once)
        ]
    )


def _draft(
    scorer: SetScorer,
    boosters: Boosters,
    pods: int,
    rules: PodRules,
    random: np.random.Generator,
    at_random: bool,
) -> Indices:
    catalog, seats = scorer.catalog, np.arange(pods * rules.seats)
    size = rules.pack_size or catalog.pack_size
    pools = np.zeros((len(seats), len(catalog)), np.float32)
    picks = []
    for direction in (1, -1, 1)[:PACKS]:
        packs = np.zeros_like(pools)
        np.add.at(packs, (seats[:, None], boosters.open(catalog, len(seats), size, random)), 1)
        for made in range(1, size + 1):
            rows, cards = np.nonzero(packs)
            liking = np.full(packs.shape, -np.inf, np.float32)
            liking[rows, cards] = _TEMPERATURE * random.gumbel(size=len(rows))
            if not at_random and made < size:
                liking += scorer.score(situations_of(packs, pools, size)).logits
            taken = liking.argmax(axis=1)
            packs[seats, taken] -= 1
            pools[seats, taken] += 1
            picks.append(taken)
            if made % rules.picks_a_turn == 0:
                packs = np.roll(packs.reshape(pods, rules.seats, -1), direction, axis=1).reshape(
                    packs.shape
                )
    return np.stack(picks, axis=1).reshape(pods, rules.seats, -1)
