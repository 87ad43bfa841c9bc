"""Who picks LOCM's cards. Free of Numba, which a bot has no time to load before its first pick."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from draftbot.core.arrays import Floats
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.files.storage import BUNDLED
from draftbot.core.messages import Action
from draftbot.engine_kit.card_tables import read_json
from draftbot.games.locm.rules.cards import OFFERED, PICKS, Cards, Keyword, Kind
from draftbot.learning.game_network import GameNetwork

log = logging.getLogger(__name__)

Numbers = NDArray[np.integer[Any]]

NETWORK_NAME = "locm-draft"
TRAINED_FOR = ("max-attack", "greedy", "heuristic")
_CURVE = 7
CARD_WIDTH = len(Kind) + 6 + len(Keyword) + _CURVE
TOTALS = 3 + 2 * CARD_WIDTH


class DraftView(NamedTuple):
    """What the seat to pick knows, with a row for each game."""

    offers: Numbers
    """[game, 3 * round + place]. Later rounds are never read."""
    picks: Numbers
    rounds: Numbers
    seats: Numbers
    lanes: Numbers

    @property
    def offered(self) -> Numbers:
        places = OFFERED * self.rounds[:, None] + np.arange(OFFERED)
        return np.take_along_axis(self.offers, places, axis=1)


Drafter = Callable[[DraftView], NDArray[np.floating[Any]]]
"""Gives [game, place]: how much it likes each card on offer. A tie goes to the earlier one."""


class DraftEncoder:
    """The averages of the cards picked and of those seen, and then each card on offer."""

    def __init__(self, cards: Cards) -> None:
        kind, cost, attack, defense, keywords, player_health, enemy, draws = np.array(
            cards.stats
        ).T[:, :, None]
        on_curve = (np.clip(cost, 1, _CURVE) == 1 + np.arange(_CURVE)) & (kind == Kind.CREATURE)
        sizes = [
            cost / 3 - 1,
            attack / 3,
            defense.clip(-12, 12) / 3,
            player_health / 2,
            enemy / 2,
            draws,
        ]
        rows = np.hstack([kind == list(Kind), *sizes, keywords & list(Keyword) > 0, on_curve])
        self._stats = np.vstack([np.zeros(CARD_WIDTH), rows]).astype(np.float32)

    def _average(self, numbers: Numbers, counts: Numbers) -> Floats:
        games, cards = len(numbers), len(self._stats)
        shown = numbers * (np.arange(numbers.shape[1]) < counts[:, None])
        tally = np.bincount(
            (shown + cards * np.arange(games)[:, None]).ravel(), None, games * cards
        )
        sums = tally.reshape(games, cards).astype(np.float32) @ self._stats
        return np.asarray(sums / np.maximum(counts, 1)[:, None], np.float32)

    def __call__(self, view: DraftView) -> Floats:
        parts = [
            np.stack([view.rounds / PICKS, view.seats, view.lanes == 1], axis=1),
            self._average(view.picks, view.rounds),
            self._average(view.offers, OFFERED * view.rounds),
            self._stats[view.offered].reshape(-1, OFFERED * CARD_WIDTH),
        ]
        return np.hstack(parts, dtype=np.float32)


@dataclass(frozen=True)
class _Learned:
    encode: DraftEncoder
    network: GameNetwork

    def __call__(self, view: DraftView) -> Floats:
        return self.network(self.encode(view))


@dataclass(frozen=True)
class _Ranking:
    pick_scores: Floats

    def __call__(self, view: DraftView) -> Floats:
        return self.pick_scores[view.offered]


def _ranking(path: Path, name: str, cards: Cards) -> _Ranking:
    """The file maps names to card numbers, best first. An inner list is a tie."""
    rankings = read_json(path)
    if not isinstance(rankings, dict) or not isinstance(rankings.get(name), list):
        known = ", ".join(rankings) if isinstance(rankings, dict) else ""
        raise FormatError(f'{path}: no ranking "{name}". It has {known or "none"}.')
    pick_scores = np.full(len(cards.names) + 1, -np.inf, np.float32)
    for place, tied in enumerate(rankings[name]):
        for number in tied if isinstance(tied, list) else [tied]:
            if type(number) is not int or not 0 < number < len(pick_scores):
                raise FormatError(
                    f'{path}: "{name}" ranks {number!r}, which is no card. '
                    f"Use numbers from 1 to {len(cards.names)}."
                )
            if np.isfinite(pick_scores[number]):
                raise FormatError(f'{path}: "{name}" ranks card {number} twice. Keep one.')
            pick_scores[number] = -place
    if missing := int(np.isinf(pick_scores[1:]).sum()):
        log.warning('%s: "%s" leaves out %d cards, which come last.', path, name, missing)
    return _Ranking(pick_scores)


def bundled_drafter(pilot: str) -> Path:
    """Other pilots share the heuristic's. A search is too slow to train a drafter with."""
    return BUNDLED / "players" / f"{NETWORK_NAME}-{pilot if pilot in TRAINED_FOR else 'heuristic'}"


def drafter_named(name: str, pilot: str, cards: Cards) -> Drafter | None:
    """None stands for picking at random."""
    kind, colon, detail = name.partition(":")
    path, _, ranking = detail.rpartition(":")
    if name == "random":
        return None
    if kind == "ranking" and path and ranking:
        return _ranking(Path(path).expanduser(), ranking, cards)
    if kind == "learned" and bool(colon) == bool(detail):
        folder = Path(detail).expanduser() if detail else bundled_drafter(pilot)
        network = GameNetwork.load(folder)
        if (network.game, network.inputs) != (NETWORK_NAME, TOTALS + OFFERED * CARD_WIDTH):
            raise FormatError(f"{folder}: no drafter.", Action.TRAIN_DRAFTER("locm"))
        return _Learned(DraftEncoder(cards), network)
    raise DraftbotError(
        f'no drafter "{name}". Use random, learned, learned:DIR or ranking:FILE:NAME.'
    )
