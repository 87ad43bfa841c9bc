"""One set made ready for play: its boosters, builder, simulator and field of opponents."""

import hashlib
import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.drafting.boosters import Boosters, boosters_for
from draftbot.drafting.builder import Builder
from draftbot.drafting.deck import Deck
from draftbot.drafting.mana_base import basic_land
from draftbot.drafting.pods import PodRules, draft_pods
from draftbot.errors import DraftbotError
from draftbot.games.magic.effect_tables import EffectTable, effects_for
from draftbot.models import deck_model, saved
from draftbot.models.pick_model import SetScorer
from draftbot.storage import expecting_shape, home, read_document, write_document

if TYPE_CHECKING:
    from draftbot.players.magic.simulator import Decks, Simulator

log = logging.getLogger(__name__)

FIELD_PODS = 40
_FIELD_KIND = "field"
_FEWEST_SPELLS_IN_SET = 20


class PlayableSet:
    def __init__(self, scorer: SetScorer, card_files: Sequence[Path] = ()) -> None:
        self.scorer = scorer
        self._card_files = card_files
        basics = [card for card in map(basic_land, COLORS) if not scorer.catalog.get(card.name)]
        self.catalog = scorer.catalog.with_cards(basics)
        """Unlike the scorer's, it always has the basic lands."""

    @cached_property
    def boosters(self) -> Boosters:
        if sum(not card.is_land for card in self.catalog) < _FEWEST_SPELLS_IN_SET:
            raise DraftbotError(f"{self.catalog.code} has too few cards to be drafted.")
        return boosters_for(self.scorer.catalog, self._card_files)

    @cached_property
    def builder(self) -> Builder:
        return Builder(self.scorer)

    @cached_property
    def effects(self) -> EffectTable:
        return effects_for(self.catalog)

    @cached_property
    def simulator(self) -> "Simulator":
        from draftbot.players.magic.simulator import Simulator

        return Simulator(self.effects)

    def laid_out(self, decks: Sequence[Deck]) -> "Decks":
        return self.simulator.decks([[card.name for card in deck.main] for deck in decks])

    def drafted_decks(self, pods: int, seed: int, at_random: bool = False) -> list[Deck]:
        """Every seat's deck."""
        pools = draft_pods(self.scorer, self.boosters, pods, seed, at_random=at_random)
        return self.builder.build_all(list(pools.reshape(-1, pools.shape[2])))

    def first_seats(self, pods: int, seed: int, rules: PodRules) -> list[tuple[list[Card], Deck]]:
        """For each pod, one seat's picks in order and its deck."""
        pools = draft_pods(self.scorer, self.boosters, pods, seed, rules)[:, 0]
        cards = [[self.scorer.catalog.cards[at] for at in pool] for pool in pools]
        return [(pool, self.builder.build(pool)) for pool in cards]

    @cached_property
    def field(self) -> list[Deck]:
        """The same opponents for every evaluation, kept until the cards or a model change."""
        key = hashlib.sha256(repr(([card.name for card in self.catalog], self.boosters)).encode())
        key.update(self.scorer.arrays.features.tobytes())
        for graph in (self.scorer.model.folder / saved.GRAPH, deck_model.FOLDER / deck_model.GRAPH):
            key.update(graph.read_bytes())
        path = home() / "fields" / f"{self.catalog.code}-{key.hexdigest()[:16]}.json.gz"
        if not path.exists():
            log.info("Drafting a field of opponents for %s, once only.", self.catalog.code)
            decks = [deck.cards for deck in self.drafted_decks(FIELD_PODS, seed=0)]
            write_document(path, _FIELD_KIND, 1, {"decks": decks})
        cards = {card.name: card for card in self.catalog}
        with expecting_shape(path, _FIELD_KIND):
            return [
                Deck(tuple(cards[name] for name, count in deck.items() for _ in range(count)))
                for deck in read_document(path, _FIELD_KIND, 1)["decks"]
            ]
