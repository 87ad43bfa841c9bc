"""Which saved draft a game was played with.

Arena's game messages name only the event, which two drafts and two accounts may share. But they
list the deck and its sideboard, and those are one draft's pool.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from draftbot.advisor.resolver import Resolver
from draftbot.cards.mana import without_basics
from draftbot.core.errors import FormatError
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.datasets.formats.arena_events import kind_of
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.saved_file import NAME, read_saved
from draftbot.study.practice import BOTS_EVENT, EVENT
from draftbot.study.saved_drafts import saved_drafts

_FEWEST_CARDS = 10
_LEAST_SHARED = 0.9
"""A saved pool may hold a pick that Arena refused, or lack one that the log left out."""


class _Saved(NamedTuple):
    id: str
    event: str
    pool: Counter[str]


class DraftFinder:
    """It reads the drafts each time that it is made, so one that is saved later gains its games."""

    def __init__(self, resolver: Resolver) -> None:
        self._lookup = resolver.lookup
        self._of_set, self._of_cards = cache(self._read), cache(self._find)

    def id_of(self, code: str, game: LoggedGame, cards: Sequence[str]) -> str:
        """Empty if no draft's pool has these cards of the player's."""
        return self._of_cards(code, kind_of(game.event), tuple(sorted(cards)))

    def _find(self, code: str, event: str, cards: tuple[str, ...]) -> str:
        held = without_basics(cards)
        shared = {}
        for draft in self._of_set(code):
            both, fewer = (held & draft.pool).total(), min(held.total(), draft.pool.total())
            is_of_event = draft.event == event or not (event and draft.event)
            if is_of_event and both >= max(_LEAST_SHARED * fewer, _FEWEST_CARDS):
                shared[draft.id] = both
        return max(shared, key=shared.__getitem__, default="")

    def _read(self, code: str) -> list[_Saved]:
        found = []
        for path in reversed(saved_drafts()):
            if (named := NAME.fullmatch(path.stem)) and named["set"] != code:
                continue
            # Damage is for the history and that draft's own review to report.
            with suppress(FormatError):
                draft = read_saved(path).draft
                if draft.event not in (EVENT, BOTS_EVENT):
                    found.append(_Saved(path.stem, draft.event, self._pool(draft)))
        return found

    def _pool(self, draft: LoggedDraft) -> Counter[str]:
        named = self._lookup.printings(filter(str.isdecimal, draft.pool))
        return without_basics(named[c].card.name if c in named else c for c in draft.pool)
