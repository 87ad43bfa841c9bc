"""How good each card is in each colour pair.

A card's rate is mostly that of the decks it is played in, so each edge is split into its pair's
edge and its own edge within that pair.
"""

from dataclasses import dataclass

import numpy as np

from draftbot.core.arrays import Doubles
from draftbot.models.ratings import CardRatings, Evidence

# How far a card's true effect lies from a win rate that is known exactly.
_RATE_ERROR = 0.008
# The games at which a pair's results count as much as the estimate made without them.
_GAMES_IN_PAIR, _GAMES_OF_PAIR = 1500, 20_000
_PAIR_RIDGE = 0.06
_PAIR_ERROR, _KNOWN_PAIR_ERROR = 0.015, 0.004
_LAND_WEIGHT = 0.6


@dataclass(frozen=True)
class Quality:
    playable: Doubles
    """[card, pair]: whether it is a spell that the pair can cast."""
    edges: Doubles
    """[card, pair], within that pair."""
    gaps: Doubles
    """See `gaps_of`."""
    errors: Doubles
    pair_edges: Doubles
    pair_errors: Doubles
    popularity: Doubles
    """Each pair's share of the decks."""
    pair_shares: Doubles
    """[card, pair]: where it is played. Rows sum to 1."""
    usual_decks: Doubles
    """[card, pair]: what each pair plays. Columns sum to 1."""

    @classmethod
    def of(
        cls, evidence: Evidence, playable: Doubles, ratings: CardRatings, gaps: Doubles
    ) -> "Quality":
        edges, errors = _overall_edges(evidence, ratings)
        is_spell = evidence.is_spell[:, None]
        rates, games = evidence.results[:, :, 1:] * playable
        pair_games = (games * is_spell).sum(axis=0)
        popularity = _popularity(evidence, playable, pair_games)
        shares = playable * popularity + 1e-6 + games / _GAMES_IN_PAIR
        shares /= shares.sum(axis=1, keepdims=True)
        played = evidence.play_shares[:, None] * shares
        usual_decks = played * playable + 1e-15

        ridge = _PAIR_RIDGE * np.diag(popularity + 0.02)
        pair_edges = np.linalg.solve(shares.T @ played + ridge, edges @ played)
        pair_rates = (rates * games * is_spell).sum(axis=0) / np.maximum(pair_games, 1)
        real_edges = pair_rates - pair_games @ pair_rates / max(pair_games.sum(), 1)
        pair_trust = pair_games / (pair_games + _GAMES_OF_PAIR)
        pair_edges += pair_trust * (real_edges - pair_edges)

        # Of a land nothing is known but its results.
        has_rate = evidence.is_spell + (1 - evidence.is_spell) * ratings.trust
        within = (edges - has_rate * (shares @ pair_edges))[:, None]
        within = within + games / (games + _GAMES_IN_PAIR) * (rates - pair_rates - within)
        within *= np.where(is_spell, 1, _LAND_WEIGHT)
        return cls(
            playable * is_spell,
            within,
            gaps,
            errors,
            pair_edges,
            _PAIR_ERROR + pair_trust * (_KNOWN_PAIR_ERROR - _PAIR_ERROR),
            popularity,
            shares,
            usual_decks / usual_decks.sum(axis=0),
        )


def _overall_edges(evidence: Evidence, ratings: CardRatings) -> tuple[Doubles, Doubles]:
    """Each card's edge over all decks, and the standard error of its effect."""
    usual = evidence.play_shares @ ratings.edges
    edges = ratings.edges - np.maximum(evidence.is_spell, ratings.trust) * usual
    errors = np.hypot(ratings.errors, _RATE_ERROR)
    is_drafted = np.array([not card.is_basic_land for card in evidence.cards])
    return edges, np.where(evidence.is_spell, errors, is_drafted * _RATE_ERROR)


def _popularity(evidence: Evidence, playable: Doubles, pair_games: Doubles) -> Doubles:
    """From the pairs' games, or else from how much each pair's gold cards are played."""
    gold = evidence.play_shares @ (playable * (playable.sum(axis=1, keepdims=True) == 1))
    gold = gold + 0.1 * gold.mean() + 1e-3
    games = pair_games + _GAMES_OF_PAIR * gold / gold.sum()
    return np.asarray(games / games.sum())
