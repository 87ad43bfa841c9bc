"""Reviewing the game that has just ended, in a background process, where it holds up no pick."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from draftbot.advisor.remarks import LastGame
from draftbot.advisor.resolver import Resolver
from draftbot.arena.background import Worker
from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.jobs import described
from draftbot.cards.arena_names import as_in_arena
from draftbot.cards.mana import without_basics
from draftbot.core.words import named
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.models.context import SetSpec
from draftbot.study.game_review.review import begun_review, quick_review
from draftbot.study.games import opened


@dataclass(eq=False)
class _Work:
    game: LoggedGame
    shown: LastGame


class AfterGame:
    """`tell` is called from another thread whenever there is more to show."""

    def __init__(
        self,
        resolver: Resolver,
        worker: Worker,
        simulates: bool,
        saves: bool,
        tell: Callable[[], None],
    ) -> None:
        self._resolver, self._worker, self._tell = resolver, worker, tell
        self._simulates, self._saves = simulates, saves
        self._reviewing = ThreadPoolExecutor(1)
        self._work: _Work | None = None

    def of(self, game: LoggedGame) -> LastGame:
        """As much as is known yet. It returns at once."""
        if not (self._work and self._work.game.id == game.id):
            self._work = _Work(game, LastGame(game.id, "", [], "Going through the game.", True))
            self._reviewing.submit(self._review, self._work)
        return self._work.shown

    def close(self) -> None:
        self._work = None
        self._reviewing.shutdown(wait=False, cancel_futures=True)

    def _review(self, work: _Work) -> None:
        for is_quick in (True, False):
            if work is not self._work or not work.shown.is_working:
                return
            try:
                database = self._resolver.lookup.database()
                sources = self._resolver.base, database.path if database else None
                shown = self._worker.call(
                    partial(_reviewed, *sources, work.game, is_quick, self._saves)
                )
                work.shown = replace(shown, is_working=shown.is_working and self._simulates)
            except Exception as error:
                summary = f"The review could not be finished: {described(error)}"
                work.shown = replace(work.shown, summary=summary, is_working=False)
            if work is self._work:
                self._tell()


@lru_cache(maxsize=1)
def _resolver_for(base: SetSpec, database: Path | None) -> Resolver:
    return Resolver(partial(ArenaDatabase.find, given=database), None, base.model, base.card_files)


def _reviewed(
    base: SetSpec, database: Path | None, game: LoggedGame, is_quick: bool, saves: bool
) -> LastGame:
    resolver = _resolver_for(base, database)
    if is_quick:
        found = quick_review(resolver, opened(resolver, game))
    else:
        found, left = begun_review(resolver, opened(resolver, game), saves)
        found = found.with_hands(left.judge()) if left else found
    remarks = [replace(remark, text=as_in_arena(remark.text)) for remark in found.remarks]
    spells = without_basics(found.game.opponent_cards)
    theirs = as_in_arena(f"They showed: {named(spells)}.") if spells else ""
    return LastGame(game.id, found.about, remarks, found.summary, not found.is_whole, theirs)
