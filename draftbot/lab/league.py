"""Games among many drafted decks, and what they show of each card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.mana import COLORS
from draftbot.core.arrays import Floats, Indices
from draftbot.decks.deck import Deck
from draftbot.drafting.simulation import SimulationConfig, laid_out, simulator_of
from draftbot.games.magic.pilot.simulator import Results
from draftbot.models.context import SetContext

_EXPERIMENTING_SHARE = 0.5
_GAMES_AT_ONCE = 50_000
# One card seldom moves a deck's win rate by more than 3 points: twice the root of 0.25 over this.
_RIDGE = 1100.0
_LOG_ODDS_A_WIN = 4.0


def with_an_experiment(deck: Deck, random: np.random.Generator) -> Deck:
    """Some people play the cards that the builder never would, and those need a rating too."""
    colors = deck.colors.rstrip("wubrg")
    spare = [card for card in deck.spare if not card.is_land and card.playable_in(colors)]
    if not spare or random.random() > _EXPERIMENTING_SHARE:
        return deck
    return deck.with_last_spell(spare[random.integers(len(spare))])


def games_between(
    context: SetContext, decks: Sequence[Deck], pairs: Indices, simulation: SimulationConfig
) -> Iterator[Results]:
    """`pairs` is [side, game]."""
    ready, random = laid_out(context, decks), np.random.default_rng(simulation.seed)
    for start in range(0, pairs.shape[1], _GAMES_AT_ONCE):
        ours, theirs = ready[pairs[:, start : start + _GAMES_AT_ONCE]]
        yield replace(simulation, seed=int(random.integers(2**62))).play(
            simulator_of(context), ours, theirs
        )


@dataclass(frozen=True)
class League:
    """Decks as [deck, card] counts, who met whom, and the first side's scores."""

    counts: Floats
    pairs: Indices
    scores: NDArray[np.float64]

    @classmethod
    def played(
        cls, context: SetContext, decks: Sequence[Deck], simulation: SimulationConfig
    ) -> "League":
        pairs = np.random.default_rng([simulation.seed, 1]).integers(
            len(decks), size=(2, simulation.games)
        )
        scores = [outcome.scores for outcome in games_between(context, decks, pairs, simulation)]
        return cls(context.counted([deck.main for deck in decks]), pairs, np.concatenate(scores))

    def joined(self, other: "League") -> "League":
        return League(
            np.concatenate([self.counts, other.counts]),
            np.concatenate([self.pairs, other.pairs + len(self.counts)], axis=1),
            np.concatenate([self.scores, other.scores]),
        )


def card_values(context: SetContext, league: League) -> tuple[Floats, Floats]:
    """What a copy adds to a deck's log odds, by ridge regression: its own part, and its colours'."""
    cards = context.deck_cards.cards
    colors = np.array(
        [[(color in card.colors) / max(len(card.colors), 1) for color in COLORS] for card in cards]
    )
    decks = league.counts * [not card.is_basic_land for card in cards]
    decks = np.concatenate([decks, decks @ colors], axis=1, dtype=np.float32)
    products, gains = _RIDGE * np.eye(decks.shape[1]), np.zeros(decks.shape[1])
    for start in range(0, len(league.scores), 10_000):
        ours, theirs = decks[league.pairs[:, start : start + 10_000]]
        gaps = ours - theirs
        products += gaps.T @ gaps
        gains += (league.scores[start : start + 10_000] - 0.5) @ gaps
    by_card, by_color = np.split(_LOG_ODDS_A_WIN * np.linalg.solve(products, gains), [len(cards)])
    return by_card.astype(np.float32), (colors @ by_color).astype(np.float32)
