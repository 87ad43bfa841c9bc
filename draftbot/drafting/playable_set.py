"""One set made ready for play: its boosters, builder, simulator and field of opponents."""

import hashlib
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.catalog import with_basic_lands
from draftbot.cards.statistics import statistics_for
from draftbot.core.arrays import Floats, Indices
from draftbot.core.errors import DraftbotError
from draftbot.core.files.recovery import cached
from draftbot.core.files.storage import atomic_file, home, read_document, write_document
from draftbot.decks.builder import Builder
from draftbot.decks.deck import Deck
from draftbot.drafting.boosters import Boosters, boosters_for
from draftbot.drafting.lookahead import LookAhead, first_seats_take_the_best
from draftbot.drafting.pods import LogitAdjustment, PodRules, draft_pods
from draftbot.drafting.quick_picker import QuickPicker
from draftbot.drafting.rollout import DraftRollout
from draftbot.games.magic.effect_tables import EffectTable, effects_for
from draftbot.models.decks import model as deck_model
from draftbot.models.evaluator.card_values import CardValues
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.picks import saved
from draftbot.models.picks.model import SetScorer
from draftbot.models.runtime import read_arrays, write_arrays
from draftbot.version import __version__

if TYPE_CHECKING:
    from draftbot.games.magic.pilot.simulator import Decks, Simulator

log = logging.getLogger(__name__)

FIELD_PODS = 40
SEALED_POOLS, SEALED_BOOSTERS = 160, 6
_FIELD_KIND = "field"
_CACHE_LAYOUT = 3
_FEWEST_SPELLS_IN_SET = 20


class PlayableSet:
    def __init__(self, scorer: SetScorer, card_files: Sequence[Path] = ()) -> None:
        self.scorer = scorer
        self._card_files = card_files
        self.catalog = with_basic_lands(scorer.catalog)
        """Unlike the scorer's, it always has the basic lands."""
        self._places = {card.name: at for at, card in enumerate(self.catalog)}

    def drafted_by(self, scorer: SetScorer) -> "PlayableSet":
        return self if scorer is self.scorer else PlayableSet(scorer, self._card_files)

    @cached_property
    def unaided(self) -> "PlayableSet":
        """Its bots know no grade, real win rate or earlier simulation, so its games stand alone."""
        return self.drafted_by(self.scorer.unaided)

    @cached_property
    def boosters(self) -> Boosters:
        if sum(not card.is_land for card in self.catalog) < _FEWEST_SPELLS_IN_SET:
            raise DraftbotError(f"{self.catalog.code} has too few cards to be drafted.")
        return boosters_for(self.scorer.catalog, self._card_files)

    @cached_property
    def builder(self) -> Builder:
        return Builder(self.scorer, self.evaluator)

    @cached_property
    def effects(self) -> EffectTable:
        return effects_for(self.catalog)

    @cached_property
    def simulator(self) -> "Simulator":
        from draftbot.games.magic.pilot.simulator import Simulator

        return Simulator(self.effects, self.catalog.code)

    def laid_out(self, decks: Sequence[Deck]) -> "Decks":
        return self.simulator.decks([[card.name for card in deck.main] for deck in decks])

    def places_of(self, cards: Iterable[Card]) -> Indices:
        return np.array([self._places[card.name] for card in cards], np.int64)

    def counted(self, lists: Sequence[Iterable[Card]]) -> Floats:
        """[list, card]"""
        size = len(self.catalog)
        return np.array(
            [np.bincount(self.places_of(cards), minlength=size) for cards in lists], np.float32
        )

    def drafted_decks(
        self, pods: int, seed: int, adjustment: LogitAdjustment | None = None
    ) -> list[Deck]:
        """Every seat's deck."""
        pools = draft_pods(self.scorer, self.boosters, pods, seed, adjustment=adjustment)
        return self.builder.build_all(list(pools.reshape(-1, pools.shape[2])))

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator.for_scorer(self.scorer, statistics_for(self.catalog.code))

    def evaluator_with(self, values: CardValues | None) -> Evaluator:
        """One that knows these values and the pick model, and no result or forecast."""
        return Evaluator(self.scorer, {}, values)

    def predicted_win_rate(self, deck: Deck) -> float:
        return self.evaluator.estimate(deck.main).value

    def look_ahead(self, rules: PodRules) -> LookAhead:
        rollout = DraftRollout(self.quick_picker, self.boosters, self.scorer.catalog, rules)
        return LookAhead(rollout, self.quick_picker, self.evaluator)

    def first_seats(
        self, pods: int, seed: int, rules: PodRules, looks_ahead: bool = False
    ) -> list[tuple[list[Card], Deck]]:
        """For each pod, one seat's picks in order and its deck."""
        adjustment = first_seats_take_the_best(
            rules, self.look_ahead(rules) if looks_ahead else None
        )
        pools = draft_pods(self.scorer, self.boosters, pods, seed, rules, adjustment)[:, 0]
        cards = [[self.scorer.catalog.cards[at] for at in pool] for pool in pools]
        return [(pool, self.builder.build(pool)) for pool in cards]

    def _cache_path(self, ending: str) -> Path:
        """Its name changes with the cards, the models and the release."""
        names = [card.name for card in self.catalog]
        key = hashlib.sha256(repr((__version__, _CACHE_LAYOUT, names, self.boosters)).encode())
        key.update(self.scorer.arrays.features.tobytes() + self.scorer.estimate.tobytes())
        for graph in (self.scorer.model.folder / saved.GRAPH, deck_model.FOLDER / deck_model.GRAPH):
            key.update(graph.read_bytes())
        return home() / "fields" / f"{self.catalog.code}-{key.hexdigest()[:16]}.{ending}"

    @cached_property
    def quick_picker(self) -> QuickPicker:
        def distil() -> QuickPicker:
            log.info("Preparing to look ahead in %s, once only.", self.catalog.code)
            return QuickPicker.distilled(self.scorer, self.boosters)

        def write(path: Path, picker: QuickPicker) -> None:
            with atomic_file(path, sealed=True) as scratch:
                write_arrays(scratch, vars(picker))

        path = self._cache_path("safetensors")
        return cached(path, distil, lambda path: QuickPicker(**read_arrays(path)), write)

    def sealed_pools(self, count: int, seed: int) -> Indices:
        """[pool, card]"""
        catalog, random = self.scorer.catalog, np.random.default_rng(seed)
        packs = self.boosters.deal(catalog, count, SEALED_BOOSTERS, catalog.pack_size, random)
        return packs.reshape(count, -1)

    @cached_property
    def field(self) -> list[Deck]:
        """The same opponents for every evaluation."""
        return self._kept_decks("json.gz", lambda: self.drafted_decks(FIELD_PODS, seed=0))

    @cached_property
    def sealed_field(self) -> list[Deck]:
        return self._kept_decks(
            "sealed.json.gz",
            lambda: self.builder.build_all(list(self.sealed_pools(SEALED_POOLS, seed=0))),
        )

    def _kept_decks(self, ending: str, make: Callable[[], list[Deck]]) -> list[Deck]:
        cards = {card.name: card for card in self.catalog}

        def decks_of(lists: Iterable[Mapping[str, int]]) -> list[Deck]:
            return [Deck(tuple(cards[name] for name in Counter(deck).elements())) for deck in lists]

        def build() -> list[Deck]:
            log.info("Building a field of opponents for %s, once only.", self.catalog.code)
            return decks_of(deck.cards for deck in make())

        def read(path: Path) -> list[Deck]:
            return decks_of(read_document(path, _FIELD_KIND, 1)["decks"])

        def write(path: Path, decks: list[Deck]) -> None:
            write_document(path, _FIELD_KIND, 1, {"decks": [deck.cards for deck in decks]})

        return cached(self._cache_path(ending), build, read, write)
