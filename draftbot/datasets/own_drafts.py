"""What the player's saved drafts show of a set: each pack is what seven other people passed."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from draftbot.cards.catalog import Catalog
from draftbot.core.arrays import Floats
from draftbot.core.errors import FormatError
from draftbot.core.files.storage import home
from draftbot.core.messages import framed
from draftbot.core.notices import with_its_warnings
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.single import list_or_draft

log = logging.getLogger(__name__)

_MOST_DRAFTS = 60
_SET_IN_NAME = re.compile(r"\d{4}-\d\d-\d\d-(.+)-[0-9a-f]{8}(?:-new)*")
_AGAINST_BOTS = re.compile("quick|bot|practice", re.IGNORECASE)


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
        if not _AGAINST_BOTS.search(draft.event)
        and any(turn.pack_number >= 2 and len(turn.pack) <= 2 for turn in draft.turns)
    )
    return list(islice(found, _MOST_DRAFTS))


def saved_of(code: str) -> Iterator[LoggedDraft]:
    """Newest first."""
    for path in sorted((home() / "drafts").glob("[!.]*.jsonl"), reverse=True):
        if (named := _SET_IN_NAME.fullmatch(path.stem)) and named[1] != code:
            continue
        try:
            status = path.stat()
            if (draft := _kept(path, status.st_mtime_ns, status.st_size)()).set_code == code:
                yield draft
        except FormatError as error:
            log.warning(framed("", error.message, " The advice does without it."))
        except FileNotFoundError:
            continue


@lru_cache(maxsize=4 * _MOST_DRAFTS)
def _kept(path: Path, *version: int) -> Callable[[], LoggedDraft]:
    return with_its_warnings(lambda: _read(path))


def _read(path: Path) -> LoggedDraft:
    if not isinstance(draft := list_or_draft(str(path), None), LoggedDraft):
        raise FormatError(f"{path}: damaged, or not a draft log.")
    return draft
