"""All that is known of one set. Every question is asked in such a context."""

import gc
import logging
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from draftbot.cards.arena_names import note_arena_names
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog, with_basic_lands
from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore
from draftbot.core.arrays import Floats, Indices
from draftbot.core.notices import with_its_warnings
from draftbot.models.card_roles import RolesByName, SetRoles, bundled_roles
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.evaluator.set_fit import SetFit, fit_for, fitted_sets
from draftbot.models.picks import saved
from draftbot.models.picks.basis import Basis, basis_of, basis_of_decks
from draftbot.models.picks.gathering import evidence_for, own_drafts_stamp
from draftbot.models.picks.model import PickModel, SetScorer

log = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")

_CONTEXTS_KEPT = 16


@dataclass(frozen=True)
class SetSpec:
    """How to make a context, in any process."""

    code: str
    model: Path | None = None
    card_files: tuple[Path, ...] = ()
    added: tuple[Card, ...] = ()
    """Cards that the set's table lacks."""
    pack_size: int | None = None
    """Where it is not the table's."""
    is_whole_set: bool = True
    """False if all that is known of the set are the cards seen."""
    generation: str = ""
    """A new one has the stored files read again."""
    find_roles: Callable[[Catalog], RolesByName] = field(default=bundled_roles, repr=False)
    """The resolver gives one that also compiles rules text, which this layer cannot."""

    def catalog(self, *folders: Path) -> Catalog:
        """A model's folder may hold card tables. Raises UnknownSetError or FormatError."""
        store = CatalogStore(folders)
        if not (self.card_files or self.added):
            table = store.catalog(self.code)
        else:
            table = store.get(self.code) or Catalog(self.code, ())
        if self.card_files:
            from draftbot.cards.sources import read_cards  # noqa: PLC0415 (start-up time)

            table = table.overlaid_with(read_cards(self.card_files, self.code))
        if not (self.added or self.pack_size):
            return table
        return Catalog(self.code, [*table, *self.added], self.pack_size or table.pack_size)


class SetContext:
    def __init__(self, spec: SetSpec, scorer: SetScorer) -> None:
        self.spec, self.scorer = spec, scorer
        self.code, self.catalog, self.model = spec.code, scorer.catalog, scorer.model
        self.statistics = statistics_for(spec.code, model=self.model.folder)
        self.own_drafts = own_drafts_stamp(spec.code, scorer.evidence)
        self.made: dict[Hashable, Any] = {}
        """See `once_per_set`."""

    def __reduce__(self) -> tuple[Callable[[SetSpec], "SetContext"], tuple[SetSpec]]:
        """Another process makes its own, once."""
        return context_of, (self.spec,)

    @cached_property
    def deck_cards(self) -> Catalog:
        """Unlike a pack, a deck may hold basic lands that the set's table lacks."""
        return with_basic_lands(self.catalog)

    @cached_property
    def roles(self) -> SetRoles:
        """Its arrays are over `deck_cards`."""
        return SetRoles(self.deck_cards.cards, self.spec.find_roles(self.catalog))

    @cached_property
    def fit(self) -> SetFit | None:
        return fit_for(self.code, self.spec.model)

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator.for_scorer(self.scorer, self.statistics, self.roles, self.fit)

    @property
    def deck_basis(self) -> str:
        games = self.fit.games if self.fit else 0
        return basis_of_decks(self.statistics, games, self.scorer.evidence.own_drafts)

    @cached_property
    def basis(self) -> Basis:
        known = self.catalog, self.scorer.evidence, self.statistics
        return basis_of(self.model.manifest, *known, self.fit.games if self.fit else 0)

    @property
    def trained_on_set(self) -> bool:
        return self.scorer.knows_set or self.code in self.model.manifest.training.get("drafts", ())

    @cached_property
    def unaided(self) -> "SetContext":
        """Its bots know no grade, real win rate or earlier simulation, so its games stand alone."""
        scorer = self.scorer.unaided
        return self if scorer is self.scorer else SetContext(self.spec, scorer)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {card.name: at for at, card in enumerate(self.deck_cards)}

    def places_of(self, cards: Iterable[Card]) -> Indices:
        """Among `deck_cards`."""
        return np.array([self._places[card.name] for card in cards], np.int64)

    def counted(self, lists: Sequence[Iterable[Card]]) -> Floats:
        """[list, place]"""
        size = len(self.deck_cards)
        return np.array(
            [np.bincount(self.places_of(cards), minlength=size) for cards in lists], np.float32
        )


def context_of(spec: SetSpec) -> SetContext:
    """Raises UnknownSetError or FormatError."""
    context = _kept_context(spec)()
    note_arena_names(context.catalog)
    # It learns from the saved drafts, and a running server must answer as a new process would.
    if context.own_drafts == own_drafts_stamp(spec.code, context.scorer.evidence):
        return context
    _kept_context.cache_clear()
    _release_dropped_contexts()
    return _kept_context(spec)()


@lru_cache(maxsize=_CONTEXTS_KEPT)
def _kept_context(spec: SetSpec) -> Callable[[], SetContext]:
    # A collection can take a second, so it waits until a cache's worth has been dropped.
    if _kept_context.cache_info().misses % _CONTEXTS_KEPT == 0:
        _release_dropped_contexts()
    return with_its_warnings(lambda: _new_context(spec))


def _release_dropped_contexts() -> None:
    """Each holds megabytes of arrays in reference cycles, and the collector counts only objects."""
    gc.collect()


def _has_fits_alone(folder: Path) -> bool:
    return bool(fitted_sets(folder)) and not (folder / saved.MANIFEST).exists()


def pick_model_in(folder: Path | None) -> PickModel | None:
    """None for a folder that was trained on games alone. Raises FormatError."""
    return PickModel(folder) if folder and not _has_fits_alone(folder) else None


def sets_trained_in(folder: Path) -> list[str]:
    """Raises FormatError."""
    if _has_fits_alone(folder):
        return fitted_sets(folder)
    return list(saved.read_manifest(folder).vocabulary)


def _new_context(spec: SetSpec) -> SetContext:
    if spec.model and _has_fits_alone(spec.model):
        fitted = fitted_sets(spec.model)
        if spec.code not in fitted:
            problem = "%s learned only games of %s, so it changes nothing in %s."
            log.warning(problem, spec.model, ", ".join(fitted), spec.code)
    model = pick_model_in(spec.model) or PickModel.for_set(spec.code)
    catalog = spec.catalog(model.folder)
    return SetContext(spec, SetScorer(model, catalog, evidence_for(catalog, model=model.folder)))


def once_per_set(
    make: Callable[Concatenate[SetContext, Arguments], Made],
) -> Callable[Concatenate[SetContext, Arguments], Made]:
    """What a higher layer makes from a context, such as its builder, lasts as long as that does."""

    @wraps(make)
    def kept(context: SetContext, /, *given: Arguments.args, **named: Arguments.kwargs) -> Made:
        if (key := (make, *given, *named.items())) not in context.made:
            context.made[key] = with_its_warnings(lambda: make(context, *given, **named))
        made: Made = context.made[key]()
        return made

    return kept
