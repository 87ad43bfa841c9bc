"""What a card's win rate cannot show: the mana, the curve, and cards that need each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.core.arrays import Doubles
from draftbot.models.card_roles import CardRoles
from draftbot.models.evaluator.mana import USUAL_LANDS, Mana, counts_colors

USUAL_SPELLS = 23
_USUAL_COST, _USUAL_CREATURES = 3.0, 14
# The colours of the usual deck that plays such a card, and the lands that make a colour count in full.
_USUAL_COLOR_COUNT, _FULL_SOURCES = 3.5, 3
_ENOUGH_SUPPORT = 5.0
# One card is seen in about 40% of games.
_FOUND = 0.5
_LEAST_PIPS, _FEWEST_PAYOFFS = 0.5, 3
_LAND_ON_THE_BACK, _CHEAP_MANA = 0.7, 0.3


def _land_share(card: Card) -> float:
    if card.is_land:
        return 1.0
    if card.layout == "modal_dfc" and "Land" in card.faces[-1].types:
        return _LAND_ON_THE_BACK
    finds_mana = card.features.get("mana") or card.features.get("land_search")
    return _CHEAP_MANA if finds_mana and card.mana_value <= 3 else 0.0


def _themes(wanted: Sequence[frozenset[str]], roles: Sequence[CardRoles]) -> Doubles:
    """[wants or gives, card, theme]. A theme here is all that some card wants."""
    themes = sorted({*wanted} - {frozenset()}, key=sorted)
    wants = [[theme == own for theme in themes] for own in wanted]
    gives = [[not theme.isdisjoint(card.supplies) for theme in themes] for card in roles]
    return np.array([wants, gives], float).reshape(2, len(roles), len(themes))


def _support(givers: Doubles) -> Doubles:
    return 1 - np.exp(-givers / _ENOUGH_SUPPORT)


def _softly_squared(values: Doubles, scale: float) -> Doubles:
    """A square near 0 and a straight line beyond `scale`, so that absurd decks stay in range."""
    return np.asarray(2 * scale**2 * (np.hypot(1, values / scale) - 1))


@dataclass(frozen=True)
class Shape:
    """Each term is near 0 in a card's usual deck, whose effects its win rate already holds."""

    mana: Mana
    facts: Doubles
    """[card, fact]: its share of a land, and whether it is a spell, its cost, a creature, and
    whether it grows with the number of colours.
    """
    wants: Doubles
    gives: Doubles
    needs: Doubles
    """What it cannot work without."""
    enables: Doubles
    is_early: Doubles
    """A cheap creature, which is worth little unless it is cast on time."""
    usual_support: Doubles
    usually_castable: Doubles

    @classmethod
    def of(
        cls,
        cards: Sequence[Card],
        roles: Sequence[CardRoles],
        usual_decks: Doubles,
        pair_shares: Doubles,
    ) -> "Shape":
        """`usual_decks` has each card's share of each pair's spells; `pair_shares`, the reverse."""
        mana, (wants, gives) = Mana.of(cards), _themes([card.rewards for card in roles], roles)
        needs, enables = _themes([card.needs for card in roles], roles)
        is_early = np.array([card.is_creature and card.mana_value <= 2 for card in cards], float)
        facts = np.array(
            [
                (_land_share(c), 1, min(c.mana_value + 2 * c.front.cost.x_count, 7),
                 c.is_creature or bool(c.features.get("token")),
                 counts_colors(c))
                for c in cards
            ]
        )  # fmt: skip
        facts[:, 1:] *= 1 - mana.is_land[:, None]
        usual = pair_shares @ _support(USUAL_SPELLS * usual_decks.T @ gives)
        themes = wants, gives, needs, enables
        return cls(
            mana, facts, *themes, is_early, (wants * usual).sum(axis=1), mana.usually_castable()
        )

    def among(self, cards: NDArray[np.int64]) -> "Shape":
        themes, needed = self.wants[cards].any(axis=0), self.needs[cards].any(axis=0)
        return Shape(
            self.mana.among(cards),
            self.facts[cards],
            self.wants[cards][:, themes],
            self.gives[cards][:, themes],
            self.needs[cards][:, needed],
            self.enables[cards][:, needed],
            self.is_early[cards],
            self.usual_support[cards],
            self.usually_castable[:, :, cards],
        )

    def idle(self, decks: Doubles) -> Doubles:
        """[deck, card]: about the chance that it is drawn without anything that it needs."""
        wasted = self._wasted_lands(decks)
        if not self.needs.size:
            return wasted
        missing = np.exp(-_FOUND * (decks @ self.enables)) @ self.needs.T
        missing *= np.exp(_FOUND * (self.needs * self.enables).sum(axis=1))
        return np.maximum(np.minimum(missing, 1), wasted)

    @cached_property
    def _lands_of_several_colors(self) -> tuple[NDArray[np.int64], Doubles]:
        """Their places, and their colours."""
        mana = self.mana
        supplies = (np.maximum(mana.makes, mana.fetches) > 0) * mana.is_land[:, None]
        lands = np.flatnonzero(supplies.sum(axis=1) > 1)
        return lands, supplies[lands]

    def _wasted_lands(self, decks: Doubles) -> Doubles:
        """[deck, card]: lands of several colours that are no more than a basic land here."""
        mana, (lands, supplies) = self.mana, self._lands_of_several_colors
        wasted = np.zeros(decks.shape)
        if not lands.size:
            return wasted
        wants_any = decks @ self.facts[:, -1:] >= 1
        is_needed = (decks @ mana.pips >= _LEAST_PIPS) | wants_any
        is_rewarded = (decks @ self.wants >= _FEWEST_PAYOFFS) @ self.gives[lands].T > 0
        wasted[:, lands] = (is_needed @ supplies.T < 2) & ~is_rewarded
        return wasted

    def terms(self, decks: Doubles, castable: Doubles) -> dict[str, Doubles]:
        """For decks that are scaled to 40 cards."""
        lands, spells, costs, creatures, counting = (decks @ self.facts).T
        lands = lands - USUAL_LANDS
        cost = np.clip(costs / np.maximum(spells, 1) - _USUAL_COST, -1.5, 2)
        late, stuck = ((self.usually_castable - castable) * decks).sum(axis=2)
        support = (decks @ self.wants * _support(decks @ self.gives)).sum(axis=1)
        colors = np.minimum(self.mana.land_sources(decks) / _FULL_SOURCES, 1).sum(axis=1)
        return {
            "late_on_curve": late,
            "stuck_in_hand": stuck,
            "color_count": counting * (colors - _USUAL_COLOR_COUNT),
            "lands": lands,
            "lands_squared": _softly_squared(lands, 12),
            "lands_by_cost": np.clip(lands, -5, 5) * cost,
            "cost_squared": cost**2,
            "creatures_squared": _softly_squared(np.minimum(creatures - _USUAL_CREATURES, 0), 6),
            "support": support - decks @ self.usual_support,
        }
