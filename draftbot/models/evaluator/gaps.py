"""How far a card's other win rates lie from its GIH rate, which long games and its players bias.

Where a set has only GIH rates, the gaps are those of like cards in the sets that have all.
"""

from collections.abc import Mapping

import numpy as np

from draftbot.core.arrays import Doubles
from draftbot.models.evaluator.calibration import Weights
from draftbot.models.ratings import CardRatings, Evidence

FIGURES = {"opening_hand": "opening_hand_win_rate", "not_seen": "not_seen_win_rate"}
_CARD_FEATURES = (
    "removal", "card_advantage", "counterspell", "pure_trick", "no_board_impact", "mana",
    "cheap_creature", "type_creature", "type_instant", "sweeper", "cycling", "gold",
)  # fmt: skip


def gap_features(evidence: Evidence, ratings: CardRatings) -> dict[str, Doubles]:
    cards = evidence.cards
    features = {
        "edge": ratings.edges,
        "pick_score": evidence.prior_features()["pick_score"],
        "cost": np.array([min(card.mana_value + 2 * card.front.cost.x_count, 7) for card in cards]),
        **{
            name: np.array([card.features.get(name, 0) for card in cards])
            for name in _CARD_FEATURES
        },
    }
    return {name: evidence.centred(1.0 * values) for name, values in features.items()}


def real_gaps(evidence: Evidence, figure: str) -> tuple[Doubles, Doubles]:
    """Each spell's gap, and the games behind it."""
    gaps, games = np.zeros((2, len(evidence.cards)))
    for at, card in enumerate(evidence.cards):
        real = evidence.statistics.get(card.name)
        if real and real.gih_win_rate is not None and real.sample(figure) and not card.is_land:
            gaps[at] = getattr(real, figure) - real.gih_win_rate
            games[at] = min(real.sample(figure), real.sample("gih_win_rate"))
    return gaps, games


def gaps_of(evidence: Evidence, ratings: CardRatings, priors: Mapping[str, Weights]) -> Doubles:
    """[card, figure], beyond what goes with its GIH rate."""
    features, found = gap_features(evidence, ratings), []
    for name, figure in FIGURES.items():
        prior, (gaps, games) = priors[name], real_gaps(evidence, figure)
        expected = np.sum([prior[key] * values for key, values in features.items()], axis=0)
        level = games @ (gaps - expected) / max(games.sum(), 1)
        trust = games / (games + 0.25 / prior["error"] ** 2)
        gaps = expected + trust * (gaps - level - expected)
        found.append(evidence.centred(gaps - prior["edge"] * features["edge"]))
    return np.column_stack(found)
