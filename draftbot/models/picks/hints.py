"""What can stand in for picks on a set's first day: self-play, a reviewer's grades, real win rates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.statistics import CardStatistics, statistics_for
from draftbot.datasets.drafts import Floats
from draftbot.files.storage import home
from draftbot.models.evaluator.card_values import EFFECT_COUNT, CardValues, values_for

_EFFECT_SCALE, _VALUE_SCALE = 1.5, 0.6
# How highly people take a card of a given real win rate, fitted on SOS.
_BY_RATE, _BY_RARITY = 0.59, {"uncommon": 0.06, "rare": 0.55, "mythic": 1.06, "special": 0.17}
_OF_A_COMMON = -0.28
_FEWEST_GAMES, _FEWEST_CARDS = 1000, 20
_RATE_TRUST, _GRADE_TRUST = 0.9, 0.65
_USUAL_SPREAD = 0.9


@dataclass(frozen=True)
class Hints:
    values: CardValues | None = None
    grades: Mapping[str, float] = field(default_factory=dict)
    statistics: Mapping[str, CardStatistics] = field(default_factory=dict)

    @classmethod
    def for_set(cls, code: str) -> "Hints":
        grades: Mapping[str, float] = {}
        # Most players have no grades, and their reader would add to the time of every pick.
        if (home() / "grades").exists():
            from draftbot.cards.grades import grades_for

            grades = grades_for(code)
        return cls(values_for(code), grades, statistics_for(code))

    def self_play_features(self, cards: Sequence[Card]) -> Floats:
        """[card, feature]: its compiled effects, then its simulated value. NaN where not known."""
        known = self.values.effects if self.values else {}
        effects = np.array([known.get(card.name, [np.nan] * EFFECT_COUNT) for card in cards])
        values = _standard(cards, self.values.values if self.values else {})
        return np.column_stack([_EFFECT_SCALE * effects, _VALUE_SCALE * values]).astype(np.float32)

    def strengths_by_rate(self, cards: Sequence[Card]) -> Floats:
        """NaN where the real win rate is not well known."""
        rates = {
            name: own.gih_win_rate
            for name, own in self.statistics.items()
            if own.gih_win_rate and own.gih_games >= _FEWEST_GAMES
        }
        rarities = [_BY_RARITY.get(card.rarity, _OF_A_COMMON) for card in cards]
        return np.asarray(_BY_RATE * _standard(cards, rates) + rarities, np.float32)

    def applied(self, cards: Sequence[Card], estimates: Floats) -> tuple[Floats, list[str]]:
        """The estimates moved towards the grades and the win rates, and which of those there were."""
        used = []
        for name, trust, hinted in (
            ("grades", _GRADE_TRUST, _USUAL_SPREAD * _standard(cards, self.grades)),
            ("win rates", _RATE_TRUST, self.strengths_by_rate(cards)),
        ):
            if (known := np.isfinite(hinted)).any():
                # A list may cover only the best cards, or only the commons.
                level = estimates[known].mean() - hinted[known].mean()
                estimates = np.where(
                    known, estimates + trust * (hinted + level - estimates), estimates
                )
                used.append(name)
        return estimates.astype(np.float32), used


def _standard(cards: Sequence[Card], figures: Mapping[str, float]) -> Floats:
    found = np.array([np.nan if c.is_basic_land else figures.get(c.name, np.nan) for c in cards])
    known = found[np.isfinite(found)]
    if len(known) < min(_FEWEST_CARDS, max(len(cards) // 2, 1)) or not known.std():
        return np.full(len(cards), np.nan, np.float32)
    return np.asarray(np.clip((found - known.mean()) / known.std(), -3, 3), np.float32)
