"""What the networks are told about each card of a set. Training and inference both build it here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from draftbot.cards.catalog import Catalog
from draftbot.core.arrays import Floats, Indices
from draftbot.models.picks.card_facts import ROLES, CardFacts
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.inputs import CHANNELS, POSITION
from draftbot.models.picks.prior import SetPrior, StrengthPrior, bundled_prior
from draftbot.models.picks.results import Results, centered, pair_results_of, rate_gap, results_of
from draftbot.models.picks.strength import Strength, seen_at, with_grades, with_positions
from draftbot.models.picks.synergy import THEME_FACTS, themes_in

# A saved model records the names that it reads. Adding one is therefore safe; changing the meaning
# of one is not, and needs a new name.
FEATURES = (
    "known", "rarity", "rarity_common", "rarity_uncommon", "rarity_rare", "rarity_mythic",
    "rarity_special", "type_creature", "type_instant", "type_sorcery", "type_artifact",
    "type_enchantment", "type_planeswalker", "type_land", "type_legendary", "type_basic", "type_aura",
    "type_equipment", "type_vehicle", "type_saga", "mana_value", "costs_1", "costs_2", "costs_3",
    "costs_4", "costs_5", "costs_6", "costs_7", "pips", "hybrid", "gold", "three_colors", "colorless",
    "dual_land", "cheap_creature", "removal", "pure_trick", "no_board_impact", "needs_support",
    "flying", "mana", "any_color", "land_search", "counterspell", "card_advantage", "sweeper",
    "token", "power", "toughness", "x_cost", "second_spell", "cycling",
)  # fmt: skip
"""Only those that tell a card's place in a deck. With all of them a network learns cards by heart;
the others reach it through the card's strength."""
STATISTICS = (
    "doubt", "strength_squared", "seen_later", "has_win_rate", "win_rate", "color_win_rate",
    "color_strength", "has_popularity", "popularity", "gain_when_drawn", "gain_in_opening_hand",
    "has_pairs",
)  # fmt: skip
CARD_PAIR_STATISTICS = ("affinity", "splash", "gain")
PAIR_STATISTICS = ("share", "win_rate", "gold_strength", "gold_popularity", "depth")
DOUBT_SCALE = 2


@dataclass(frozen=True)
class InputNames:
    features: Sequence[str] = FEATURES
    statistics: Sequence[str] = STATISTICS
    card_pair_statistics: Sequence[str] = CARD_PAIR_STATISTICS
    pair_statistics: Sequence[str] = PAIR_STATISTICS
    theme_facts: Sequence[str] = THEME_FACTS
    roles: Sequence[str] = ROLES
    channels: Sequence[str] = CHANNELS
    position: Sequence[str] = POSITION

    def unknown(self) -> set[str]:
        """Names from a later release. A feature or theme that no card has is simply absent."""
        known = vars(InputNames())
        kinds = known.keys() - {"features", "theme_facts"}
        return {name for kind in kinds for name in vars(self)[kind] if name not in known[kind]}


class FixedArrays(NamedTuple):
    """From the cards alone. The first axis is the card, up to `palette_rows`."""

    features: Floats
    colors: Floats
    roles: Floats
    wants: Floats
    gives: Floats
    palette_rows: Indices
    palette: Floats
    """The distinct rows of `colors`."""
    theme_facts: Floats
    theme_rates: Floats
    pair_support: Floats


class StatisticArrays(NamedTuple):
    """From the evidence. The first axis is the card, except for the last."""

    estimate: Floats
    statistics: Floats
    card_pair_statistics: Floats
    pair_statistics: Floats


BY_CARD = frozenset(("ids", *FixedArrays._fields[:-4], *StatisticArrays._fields[:-1]))


class CardInputs:
    def __init__(
        self, catalog: Catalog, names: InputNames, prior: StrengthPrior | None = None
    ) -> None:
        self.cards = CardFacts(catalog)
        self.themes = themes_in(self.cards)
        self.names, self._prior = names, prior

    @cached_property
    def fixed(self) -> FixedArrays:
        cards, themes, names = self.cards, self.themes, self.names
        palette, palette_rows = np.unique(cards.colors, axis=0, return_inverse=True)
        return FixedArrays(
            cards.features(names.features),
            cards.colors,
            cards.roles(names.roles),
            themes.wants.astype(np.float32),
            themes.gives.astype(np.float32),
            palette_rows.ravel().astype(np.int64),
            palette,
            themes.named_facts(names.theme_facts),
            themes.rates,
            cards.pair_support,
        )

    @cached_property
    def _set_prior(self) -> SetPrior:
        return (self._prior or bundled_prior()).for_cards(self.cards)

    # OpenBLAS sometimes flags sound products of narrow matrices as invalid.
    @np.errstate(invalid="ignore")
    def prior(self, evidence: Evidence, results: Results) -> Strength:
        """From the cards, the evidence's forecast and these results."""
        return Strength(*self._set_prior.estimate(evidence, results))

    @np.errstate(invalid="ignore")
    def strength(self, evidence: Evidence) -> Strength:
        prior = self.prior(evidence, results_of(self.cards, evidence))
        return with_positions(self.cards, evidence, with_grades(self.cards, evidence, prior))

    @np.errstate(invalid="ignore")
    def statistics(
        self, evidence: Evidence, strength: Strength | None = None, results: Results | None = None
    ) -> StatisticArrays:
        cards, names = self.cards, self.names
        mean, doubt = strength or self.strength(evidence)
        results, pairs = results or results_of(cards, evidence), pair_results_of(cards, evidence)
        spells = cards.frequency * ~cards.is_land
        above_mean = centered(mean, spells + 1e-9)
        in_color = cards.color_shares * spells[:, None]
        later = evidence["average_seen"] - seen_at(mean, cards.catalog.pack_size)[0]
        popularity = results.popularity * np.sqrt(results.reliability)
        by_card = {
            "doubt": DOUBT_SCALE * doubt,
            "strength_squared": np.minimum(mean**2 / 4, 2),
            "seen_later": np.clip(np.nan_to_num(later), -1, 1)
            * np.isfinite(evidence["average_pick"]),
            "has_win_rate": results.reliability,
            "win_rate": results.reliability * results.win_rate,
            "color_win_rate": 2 * results.color_win_rate,
            "color_strength": 2
            * cards.color_shares
            @ (above_mean @ in_color / (in_color.sum(0) + 1)),
            "has_popularity": results.has_popularity,
            "popularity": popularity,
            "gain_when_drawn": rate_gap(evidence, "gih_win_rate", "not_seen_win_rate"),
            "gain_in_opening_hand": rate_gap(evidence, "opening_hand_win_rate", "drawn_win_rate"),
            "has_pairs": pairs.known,
        }
        gold = cards.gold * spells[:, None]
        playable = cards.playable * spells[:, None]

        def lead(values: Floats, weights: Floats) -> Floats:
            """[pair]: the mean over these cards, against the mean pair's."""
            means = centered(values, weights.sum(axis=1)) @ weights / (weights.sum(axis=0) + 0.3)
            return np.asarray(means - means.mean())

        by_pair = {
            "share": pairs.share,
            "win_rate": 2 * pairs.win_rate,
            "gold_strength": lead(mean, gold),
            "gold_popularity": 2 * lead(popularity, gold),
            "depth": 4 * lead(mean, playable),
        }
        by_both = {
            "affinity": 2 * pairs.affinity,
            "splash": 2 * pairs.splash,
            "gain": 2 * pairs.gain,
        }
        return StatisticArrays(
            mean.astype(np.float32),
            _stacked(by_card, names.statistics),
            _stacked(by_both, names.card_pair_statistics),
            _stacked(by_pair, names.pair_statistics),
        )


def _stacked(columns: Mapping[str, Floats], names: Sequence[str]) -> Floats:
    return np.stack([columns[name] for name in names], axis=-1).astype(np.float32)
