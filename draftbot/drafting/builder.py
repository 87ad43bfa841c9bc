"""From a pool to 40 legal cards, as people build them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.mana import BASIC_LANDS, COLOR_PAIRS
from draftbot.datasets.drafts import Floats, Indices
from draftbot.drafting.deck import DECK_SIZE, Deck
from draftbot.drafting.mana_base import basic_lands
from draftbot.errors import DraftbotError
from draftbot.models.decks.model import bundled_deck_model
from draftbot.models.picks.model import SetScorer

FEWEST_SPELLS = 20
LARGEST_POOL = 150
_DRAFTED_POOL = 45
_SPELL_RANGE = (22, 25)
_USUAL_SPELLS = 23
_MOST_DRAFTED_LANDS = 12


class Builder:
    def __init__(self, scorer: SetScorer) -> None:
        catalog = scorer.catalog
        self._cards = catalog.cards
        self._index = {card.name: at for at, card in enumerate(catalog)}
        self._model = bundled_deck_model()
        self._encoder = self._model.encoder(catalog, scorer.first_pick_logits)
        self._basics = {
            color: catalog.get(name) or Card.basic_land(color)
            for color, name in BASIC_LANDS.items()
        }
        self._playable = np.array(
            [[card.playable_in(pair) for pair in COLOR_PAIRS] for card in catalog]
        )
        self._is_land = np.array([card.is_land for card in catalog])
        self._is_basic = np.array([card.is_basic_land for card in catalog])

    def build(self, pool: Sequence[Card]) -> Deck:
        """Raises DraftbotError if the pool is too small or too large."""
        return self.build_all([self._indices(pool)])[0]

    def build_all(self, pools: Sequence[Indices]) -> list[Deck]:
        pools = [np.sort(pool[~self._is_basic[pool]]) for pool in pools]
        shown = [
            self._narrowed(pool, self._pairs_by_depth(pool)[0])
            if len(pool) > _DRAFTED_POOL
            else pool
            for pool in pools
        ]
        chances = self._model.chances(self._encoder, shown)
        return [self._deck(*row) for row in zip(pools, shown, chances, strict=True)]

    def alternatives(self, pool: Sequence[Card], deck: Deck) -> dict[str, Deck]:
        """Other builds worth comparing, by what sets each apart."""
        cards = self._indices(pool)
        found: dict[str, Deck] = {}
        for pair in self._pairs_by_depth(cards)[:3]:
            shown = cards[self._playable[cards, pair]]
            if (~self._is_land[shown]).sum() >= FEWEST_SPELLS - 2:
                other = self._deck(cards, shown, self._model.chances(self._encoder, [shown])[0])
                if other.colors != deck.colors:
                    found.setdefault(other.colors, other)
        shown = (
            cards
            if len(cards) <= _DRAFTED_POOL
            else self._narrowed(cards, self._pairs_by_depth(cards)[0])
        )
        spells = sum(not card.is_land for card in deck.main)
        spells += 1 if spells <= _USUAL_SPELLS else -1
        other = self._deck(cards, shown, self._model.chances(self._encoder, [shown])[0], spells)
        found[f"{sum(card.is_land for card in other.main)} lands"] = other
        return {label: other for label, other in found.items() if other.cards != deck.cards}

    def _indices(self, pool: Sequence[Card]) -> Indices:
        spells = sum(not card.is_land for card in pool)
        if spells < FEWEST_SPELLS:
            raise DraftbotError(
                f"the pool has {spells} cards that are not lands, and a deck needs at least "
                f"{FEWEST_SPELLS}. Give the whole pool, sideboard included."
            )
        cards = [self._index[card.name] for card in pool if not card.is_basic_land]
        if len(cards) > LARGEST_POOL:
            raise DraftbotError(
                f"the pool has {len(cards)} cards besides basic lands; {LARGEST_POOL} is the most. "
                "Give one draft or sealed pool."
            )
        return np.sort(cards)

    def _pairs_by_depth(self, pool: Indices) -> Indices:
        spells = pool[~self._is_land[pool]]
        depth = (
            np.maximum(self._encoder.strengths[spells] + 2.5, 0.1)[:, None] * self._playable[spells]
        )
        return np.argsort(-np.sort(depth, axis=0)[-_USUAL_SPELLS:].sum(axis=0), kind="stable")

    def _narrowed(self, pool: Indices, pair: int) -> Indices:
        """A sealed pool cut to what a drafter of these colours would hold, as the model knows it."""
        order = np.argsort(
            -(self._encoder.strengths[pool] + 9 * self._playable[pool, pair]), kind="stable"
        )
        in_pair = int(self._playable[pool, pair].sum())
        return np.sort(pool[order[: min(in_pair + 4, _DRAFTED_POOL)]])

    def _deck(
        self, pool: Indices, shown: Indices, chances: Floats, spells: int | None = None
    ) -> Deck:
        is_spell = ~self._is_land[shown]
        pair = int(((chances * is_spell) @ self._playable[shown]).argmax())
        if spells is None:
            spells = int(np.clip(round(float(chances[is_spell].sum())), *_SPELL_RANGE))
        # A splash has to earn its place; a filler in the main colours does not.
        priority = chances - 0.3 * (~self._playable[shown, pair] & (chances < 0.5))
        order = np.argsort(-priority, kind="stable")
        chosen = shown[order[is_spell[order]]][:spells].tolist()
        unseen = np.array(list((Counter(pool.tolist()) - Counter(shown.tolist())).elements()), int)
        by_strength = unseen[np.argsort(-self._encoder.strengths[unseen], kind="stable")]
        chosen += by_strength[~self._is_land[by_strength]][
            : max(_SPELL_RANGE[0] - len(chosen), 0)
        ].tolist()
        colors = {color for at in chosen for color in self._cards[at].colors}
        lands = [
            at
            for at in shown[order[~is_spell[order] & (chances[order] > 0.5)]].tolist()
            if colors.intersection(identity := self._cards[at].color_identity) or not identity
        ]
        chosen += lands[:_MOST_DRAFTED_LANDS]
        main = [self._cards[at] for at in chosen]
        main += [
            self._basics[color]
            for color in basic_lands(main, COLOR_PAIRS[pair], DECK_SIZE - len(main))
        ]
        spare = (Counter(pool.tolist()) - Counter(chosen)).elements()
        return Deck(tuple(main), tuple(self._cards[at] for at in spare))
