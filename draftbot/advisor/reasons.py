"""Why a card ranks where it does, in a drafter's words.

Synergy, curve and colour-pair reasons are given only where the network's own term for that cause
moved the card's score, and come in the order of how much.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from draftbot.cards.mana import COLOR_PAIRS, COLORS
from draftbot.core.arrays import Floats, Indices
from draftbot.models.picks.model import OUTPUTS, SetScorer

_MOST_REASONS = 3
_LEAST_TERM = 0.15
"""In log odds."""
_FEWEST_GAMES, _FEWEST_PAIR_GAMES, _FEWEST_SIGHTINGS = 200, 500, 30
_LEAST_PAIR_GAP, _TRAP_GAP = 0.015, 0.02
_LIKELY_PAIR = 0.4
_SMALLEST_POOL_WITH_COLORS = 4
_COLOR_NAMES = dict(zip(COLORS, ("white", "blue", "black", "red", "green"), strict=True))
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_ROLE_NOUNS = {
    "two_drop": "two-drop", "three_drop": "three-drop", "four_drop": "four-drop",
    "five_drop": "five-drop", "expensive": "expensive card", "creature": "creature",
    "removal": "removal spell", "trick": "trick", "land": "nonbasic land",
    "no_board_impact": "off-board card",
}  # fmt: skip
_THEME_WORDS = {
    "spell": "instant and sorcery", "life": "life gain", "counters": "+1/+1 counter",
    "tokens": "token", "draw": "card draw", "big": "big creature", "small": "small creature",
    "lands": "landfall", "colors": "multicolour", "tapped": "tapping", "face_down": "face-down",
    "cheap_spells": "double-spell", "entering": "enter-trigger", "ramp": "big mana",
}  # fmt: skip

Reason = tuple[float, str]
"""How much it counts, and its words."""


class Explainer:
    def __init__(self, scorer: SetScorer) -> None:
        self._scorer = scorer
        evidence, cards = scorer.evidence, scorer.inputs.cards
        games = np.nan_to_num(evidence["gih_games"], nan=_FEWEST_GAMES)
        believed = (games >= _FEWEST_GAMES) & ~cards.is_basic
        self._rates = np.where(believed, evidence["gih_win_rate"], np.nan)
        weights = games * np.isfinite(self._rates)
        self._mean_rate = np.nan_to_num(self._rates) @ weights / max(weights.sum(), 1)
        self._pair_rates = np.where(
            evidence["pair_gih_games"] >= _FEWEST_PAIR_GAMES, evidence["pair_gih_win_rate"], np.nan
        )
        self._on_its_own: dict[int, list[Reason]] = {}

    def reasons(self, places: Indices, outputs: Floats, pool: Floats) -> list[tuple[str, ...]]:
        """For each card of a pack. `outputs` has its row of `Scores.outputs`; `pool` is counts."""
        found = []
        deck = _LikelyDeck(self._scorer, outputs[0], pool)
        for at, row in zip(places.tolist(), outputs.tolist(), strict=True):
            if at not in self._on_its_own:
                self._on_its_own[at] = list(self._by_quality(at))
            terms = dict(zip(OUTPUTS, row, strict=False))
            in_pair = list(self._by_pair(at, terms, deck))
            # The pair's figure gives the overall one too.
            alone = [r for r in self._on_its_own[at] if not (in_pair and r[1].startswith("wins"))]
            reasons = [*alone, *in_pair, *deck.by_color(at), *deck.by_terms(at, terms)]
            reasons.sort(key=lambda reason: -reason[0])
            found.append(tuple(words for _, words in reasons[:_MOST_REASONS]))
        return found

    def _by_quality(self, at: int) -> Iterator[Reason]:
        scorer, card = self._scorer, self._scorer.catalog.cards[at]
        evidence, rate = scorer.evidence, self._rates[at]
        score = float(scorer.first_pick_logits[at])
        weight = 0.3 + abs(score) / 3
        if card.is_basic_land:
            yield 9, "a basic land, which you get for free"
        elif not card.features and not scorer.ids[at] and np.isnan(rate):
            yield 9, "nothing but its name is known"
        elif card.rarity in ("rare", "mythic") and score > 0 and rate < self._mean_rate - _TRAP_GAP:
            yield 9, f"people take it for its rarity; it wins {rate:.0%}"
        elif np.isfinite(rate):
            yield weight, f"wins {rate:.0%}, where the average card wins {self._mean_rate:.0%}"
            if np.isfinite(usual := evidence["average_pick"][at]):
                yield weight / 4, f"people take it around pick {usual:.0f}"
        elif scorer.ids[at] or np.isfinite(evidence["average_pick"][at]):
            yield weight, f"people take it {_by_score(score, 'early', 'in mid-pack', 'late')}"
        elif evidence["sightings"][at] >= _FEWEST_SIGHTINGS:
            where = "your drafts" if evidence.own_drafts else "the drafts on hand"
            yield weight, f"goes {_by_score(score, 'early', 'in mid-pack', 'late')} in {where}"
        elif np.isfinite(grade := evidence["grade"][at]):
            grades = evidence["grade"][np.isfinite(evidence["grade"])]
            yield weight, f"graded above {(grades < grade).mean():.0%} of the set"
        elif np.isfinite(forecast := evidence["forecast"][at]):
            yield weight, f"forecast to win {forecast:.0%}"
        else:
            yield (
                weight,
                f"looks {_by_score(score, 'strong', 'average', 'weak')} from its text alone",
            )

    def _by_pair(
        self, at: int, terms: Mapping[str, float], deck: "_LikelyDeck"
    ) -> Iterator[Reason]:
        if deck.pair is None or not deck.playable[at, deck.pair]:
            return
        term, colors = terms["pair"], _pair_name(deck.pair)
        in_pair, overall = self._pair_rates[at, deck.pair], self._rates[at]
        if abs(term) >= _LEAST_TERM and (in_pair - overall) * np.sign(term) >= _LEAST_PAIR_GAP:
            yield 1 + abs(term), f"wins {in_pair:.0%} in {colors}, {overall:.0%} overall"


class _LikelyDeck:
    """The pool as the network sees it: the cards of the colours that it believes the drafter is in."""

    def __init__(self, scorer: SetScorer, outputs: Floats, pool: Floats) -> None:
        self._scorer, self._themes = scorer, scorer.inputs.themes
        self.playable = scorer.inputs.cards.playable
        self._has_terms = len(outputs) == len(OUTPUTS) and pool.any()
        self.pair: int | None = None
        self._chances = None
        if self._has_terms and pool.sum() >= _SMALLEST_POOL_WITH_COLORS:
            self._chances = outputs[-len(COLOR_PAIRS) :]
            if self._chances.max() >= _LIKELY_PAIR:
                self.pair = int(self._chances.argmax())
                pool = pool * self.playable[:, self.pair]
        held, arrays = np.flatnonzero(pool), scorer.arrays
        self._size = pool.sum()
        self._supply, self._demand, self._roles = (
            pool[held] @ table[held] for table in (arrays.gives, arrays.wants, arrays.roles)
        )

    def by_color(self, at: int) -> Iterator[Reason]:
        card = self._scorer.catalog.cards[at]
        if self._chances is None or card.is_basic_land or self.playable[at].all():
            return
        chance = float(self.playable[at] @ self._chances)
        yours = "your colours" + ("" if self.pair is None else f" ({_pair_name(self.pair)})")
        if chance > 0.7:
            yield 0.9, f"in {yours}"
        elif chance < 0.15:
            yield 2.5, f"outside {yours}"

    def by_terms(self, at: int, terms: Mapping[str, float]) -> Iterator[Reason]:
        if not self._has_terms:
            return
        for name, words in (
            ("payoff", self._payoff),
            ("enabler", self._enabler),
            ("need", self._need),
        ):
            if abs(term := terms[name]) >= _LEAST_TERM and (reason := words(at, term > 0)):
                yield 1 + abs(term), reason

    def _leading_theme(self, has: Floats, counts: Floats, rates: Floats, gains: bool) -> int:
        excess = (np.sqrt(1 + counts) - np.sqrt(1 + self._size * rates)) * (1 if gains else -1)
        return int(np.where(has > 0, excess, -np.inf).argmax())

    def _theme_name(self, theme: int) -> str:
        name = self._themes.names[theme].removeprefix("mechanic:")
        is_type = self._themes.facts.get("creature_type")
        return (
            name.title() if is_type is not None and is_type[theme] else _THEME_WORDS.get(name, name)
        )

    def _payoff(self, at: int, gains: bool) -> str:
        wants, rates = self._scorer.arrays.wants[at], self._themes.rates[1]
        theme = self._leading_theme(wants, self._supply, rates, gains)
        name, supply = self._theme_name(theme), int(self._supply[theme])
        if self._themes.names[theme].startswith("mechanic:"):
            return f"you have {_counted(supply, f'other {name} card')}" if gains and supply else ""
        if not gains:
            return f"{_article(name)} {name} payoff, and you have {_counted(supply, 'card')} for it"
        place = int(self._demand[theme])
        which = f"your {_ORDINALS[place]}" if place < len(_ORDINALS) else "another"
        return f"{which} {name} payoff, with {_counted(supply, 'card')} for it" if supply else ""

    def _enabler(self, at: int, gains: bool) -> str:
        gives, rates = self._scorer.arrays.gives[at], self._themes.rates[0]
        theme = self._leading_theme(gives, self._demand, rates, gains)
        demand = int(self._demand[theme])
        if not gains or not demand or self._themes.names[theme].startswith("mechanic:"):
            return ""
        payoffs = _counted(demand, f"{self._theme_name(theme)} payoff").removeprefix("one ")
        return f"feeds your {payoffs}"

    def _need(self, at: int, gains: bool) -> str:
        names: Sequence[str] = self._scorer.model.manifest.inputs.roles
        usual = self._size * self._scorer.inputs.cards.usual_shares(names)
        lack = (usual - self._roles) / np.sqrt(usual + 1) * (1 if gains else -1)
        role = int(np.where(self._scorer.arrays.roles[at] > 0, lack, -np.inf).argmax())
        held = _counted(int(self._roles[role]), _ROLE_NOUNS[names[role]])
        return (
            "" if lack[role] <= 0 else f"you have {held}" if gains else f"you already have {held}"
        )


def _by_score(score: float, high: str, middling: str, low: str) -> str:
    return high if score > 1.2 else low if score < -1.2 else middling


def _pair_name(pair: int) -> str:
    return "-".join(_COLOR_NAMES[color] for color in COLOR_PAIRS[pair])


def _article(word: str) -> str:
    return "an" if word[0].lower() in "aeiou" else "a"


def _counted(count: int, noun: str) -> str:
    return (
        f"{_NUMBERS[count] if count < len(_NUMBERS) else count} {noun}{'' if count == 1 else 's'}"
    )
