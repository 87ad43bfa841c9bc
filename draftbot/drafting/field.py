"""A set as its bots draft it: its boosters, their quick stand-in, and the field of opponents."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from draftbot.core.arrays import Indices
from draftbot.core.errors import DraftbotError
from draftbot.core.files.recovery import cached
from draftbot.core.files.storage import atomic_file, home, read_document, write_document
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import Deck
from draftbot.drafting.boosters import Boosters, boosters_for
from draftbot.drafting.lookahead import LookAhead
from draftbot.drafting.pods import LogitAdjustment, PodRules, draft_pods
from draftbot.drafting.quick_picker import QuickPicker
from draftbot.drafting.rollout import DraftRollout
from draftbot.models.context import SetContext, once_per_set
from draftbot.models.decks import model as deck_model
from draftbot.models.picks import saved
from draftbot.models.runtime import read_arrays, write_arrays
from draftbot.version import __version__

log = logging.getLogger(__name__)

FIELD_PODS = 40
SEALED_POOLS, SEALED_BOOSTERS = 160, 6
_FIELD_KIND = "field"
_CACHE_LAYOUT = 3
_FEWEST_SPELLS_IN_SET = 20


@once_per_set
def boosters_of(context: SetContext) -> Boosters:
    if sum(not card.is_land for card in context.catalog) < _FEWEST_SPELLS_IN_SET:
        raise DraftbotError(f"{context.code} has too few cards to be drafted.")
    return boosters_for(context.catalog, context.spec.card_files, context.model.folder)


def drafted_decks(
    context: SetContext, pods: int, seed: int, adjustment: LogitAdjustment | None = None
) -> list[Deck]:
    """Every seat's deck."""
    pools = draft_pods(context.scorer, boosters_of(context), pods, seed, adjustment=adjustment)
    return builder_of(context).build_all(list(pools.reshape(-1, pools.shape[2])))


def sealed_pools(context: SetContext, count: int, seed: int) -> Indices:
    """[pool, card]"""
    catalog, random = context.catalog, np.random.default_rng(seed)
    packs = boosters_of(context).deal(catalog, count, SEALED_BOOSTERS, catalog.pack_size, random)
    return packs.reshape(count, -1)


def look_ahead_of(context: SetContext, rules: PodRules) -> LookAhead:
    picker = quick_picker_of(context)
    rollout = DraftRollout(picker, boosters_of(context), context.catalog, rules)
    return LookAhead(rollout, picker, context.evaluator)


@once_per_set
def quick_picker_of(context: SetContext) -> QuickPicker:
    def distil() -> QuickPicker:
        log.info("Preparing to look ahead in %s, once only.", context.code)
        return QuickPicker.distilled(context.scorer, boosters_of(context))

    def write(path: Path, picker: QuickPicker) -> None:
        with atomic_file(path, sealed=True) as scratch:
            write_arrays(scratch, vars(picker))

    path = _cache_path(context, "safetensors")
    return cached(path, distil, lambda path: QuickPicker(**read_arrays(path)), write)


@once_per_set
def field_of(context: SetContext, is_sealed: bool = False) -> list[Deck]:
    """The same opponents for every evaluation."""
    cards = {card.name: card for card in context.deck_cards}

    def decks_of(lists: Iterable[Mapping[str, int]]) -> list[Deck]:
        return [Deck(tuple(cards[name] for name in Counter(deck).elements())) for deck in lists]

    def build() -> list[Deck]:
        log.info("Building a field of opponents for %s, once only.", context.code)
        if is_sealed:
            decks = builder_of(context).build_all(list(sealed_pools(context, SEALED_POOLS, seed=0)))
        else:
            decks = drafted_decks(context, FIELD_PODS, seed=0)
        return decks_of(deck.cards for deck in decks)

    def read(path: Path) -> list[Deck]:
        return decks_of(read_document(path, _FIELD_KIND, 1)["decks"])

    def write(path: Path, decks: list[Deck]) -> None:
        write_document(path, _FIELD_KIND, 1, {"decks": [deck.cards for deck in decks]})

    path = _cache_path(context, "sealed.json.gz" if is_sealed else "json.gz")
    return cached(path, build, read, write)


def _cache_path(context: SetContext, ending: str) -> Path:
    """Its name changes with the cards, the models and the release."""
    names, scorer = [card.name for card in context.deck_cards], context.scorer
    key = hashlib.sha256(repr((__version__, _CACHE_LAYOUT, names, boosters_of(context))).encode())
    key.update(scorer.arrays.features.tobytes() + scorer.estimate.tobytes())
    for graph in (scorer.model.folder / saved.GRAPH, deck_model.FOLDER / deck_model.GRAPH):
        key.update(graph.read_bytes())
    return home() / "fields" / f"{context.code}-{key.hexdigest()[:16]}.{ending}"
