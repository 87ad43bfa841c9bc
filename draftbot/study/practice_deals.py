"""What each practice draft on the page was dealt, since its seed alone cannot bring that back.

The bots pick otherwise once they have learned from a real draft, and a fetch changes the packs.
"""

import logging
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from draftbot.core.errors import FormatError, NewerFormatError, explained
from draftbot.core.files.locks import locked
from draftbot.core.files.storage import (
    expecting_shape,
    home,
    read_document,
    set_path,
    write_document,
)
from draftbot.core.messages import framed
from draftbot.datasets.logged import LARGEST_POOL, checked_names
from draftbot.drafting.practice import Deal

log = logging.getLogger(__name__)

KIND = "practice-deals"
VERSION = 1

_MOST_OF_A_SEED = 20
_MOST_IN_MEMORY = 100


def _read(path: Path) -> list[Deal]:
    with expecting_shape(path, KIND):
        deals = [
            Deal(tuple(checked_names(s, LARGEST_POOL) for s in deal["seats"]), int(deal["made"]))
            for deal in read_document(path, KIND, VERSION)["deals"]
        ]
        if any(len({*map(len, deal.seats)}) != 1 for deal in deals):
            raise ValueError("its seats differ in length")
        return deals


class Deals:
    """A seed has several if it was drafted in several ways, as after an undo."""

    def __init__(self, is_stored: bool) -> None:
        self._is_stored = is_stored
        self._unstored: dict[Path, list[Deal]] = {}
        self._changing = threading.Lock()

    def nearest(self, code: str, seed: int, picks: Sequence[str]) -> Deal | None:
        """The one that goes furthest with these picks; of several, the latest."""
        deals = self._of(_path(code, seed))
        return max(reversed(deals), key=lambda deal: deal.settled_for(picks), default=None)

    def keep(self, code: str, seed: int, deal: Deal) -> None:
        path = _path(code, seed)
        with self._changing:
            if self._has(path, deal):
                return
            try:
                with locked(path.parent) if self._is_stored else nullcontext():
                    self._add(path, deal)
            except OSError as error:
                problem = "This draft may not resume after a restart, since it cannot be stored: "
                log.warning(framed(problem, explained(error)))
                self._add(path, deal, may_store=False)

    def _has(self, path: Path, deal: Deal) -> bool:
        return any(old.picks[: deal.made] == deal.picks for old in self._of(path))

    def _add(self, path: Path, deal: Deal, may_store: bool = True) -> None:
        others = [old for old in self._of(path) if deal.picks[: old.made] != old.picks]
        deals = [*others, deal][-_MOST_OF_A_SEED:]
        self._unstored.pop(path, None)
        if self._is_stored and may_store:
            write_document(path, KIND, VERSION, {"deals": [deal._asdict() for deal in deals]})
        else:
            self._unstored = dict([*self._unstored.items(), (path, deals)][-_MOST_IN_MEMORY:])

    def _of(self, path: Path) -> list[Deal]:
        """Raises NewerFormatError, lest that file be written over."""
        if path in self._unstored or not path.is_file():
            return self._unstored.get(path, [])
        try:
            return _read(path)
        except NewerFormatError:
            raise
        except FormatError as error:
            log.warning(framed("", error.message, " The bots may pick otherwise than before."))
            return []


def _path(code: str, seed: int) -> Path:
    return set_path(home() / "practice", code, f"-{seed}.json.gz")
