"""What the player's saved drafts show of a set: each pack is what seven other people passed."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from draftbot.cards.catalog import Catalog
from draftbot.core.arrays import Floats
from draftbot.core.errors import FormatError
from draftbot.core.files.locks import FileStamp, stamp_of
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.saved_file import NAME, drafts_folder, read_saved

_MOST_DRAFTS = 60


def sightings_in_saved_drafts(catalog: Catalog) -> tuple[int, Floats, Floats]:
    """How many drafts count; then for each card its sightings, and the sum of their pick numbers."""
    places = {card.name: at for at, card in enumerate(catalog)}
    sightings, totals = np.zeros((2, len(catalog)), np.float32)
    drafts = drafts_with_people(catalog.code)
    for draft in drafts:
        for turn in (turn for turn in draft.turns if not turn.is_typed):
            for card in filter(None, map(catalog.get, turn.pack)):
                sightings[places[card.name]] += 1
                totals[places[card.name]] += max(catalog.pack_size + 1 - len(turn.pack), 1)
    return len(drafts), sightings, totals


def drafts_with_people(code: str) -> list[LoggedDraft]:
    """The latest. One still in its first packs is left out, so that advice holds steady."""
    found = (
        draft
        for draft in saved_of(code)
        if not draft.is_against_bots
        and any(turn.pack_number >= 2 and len(turn.pack) <= 2 for turn in draft.turns)
    )
    return list(islice(found, _MOST_DRAFTS))


def saved_of(code: str) -> Iterator[LoggedDraft]:
    """Newest first."""
    for path in sorted(drafts_folder().glob("[!.]*.jsonl"), reverse=True):
        if (named := NAME.fullmatch(path.stem)) and named["set"] != code:
            continue
        if (draft := _kept(path, stamp_of(path))) and draft.set_code == code:
            yield draft


@lru_cache(maxsize=4 * _MOST_DRAFTS)
def _kept(path: Path, stamp: FileStamp) -> LoggedDraft | None:
    """Damage is for the history and that draft's own review to report."""
    try:
        return read_saved(path).draft
    except FormatError:
        return None
