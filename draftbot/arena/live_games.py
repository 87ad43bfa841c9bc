"""Following the games in Arena's log: the tracker, and saving each game as it ends.

It reads the log for itself, in a thread of its own, so nothing in a game can hold up a pick.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from draftbot.advisor.game_cards import GameCards
from draftbot.advisor.game_view import GameView
from draftbot.advisor.resolver import Resolver
from draftbot.advisor.views import CardView
from draftbot.arena.following import Follower
from draftbot.arena.jobs import described
from draftbot.arena.tracker import Shown, track
from draftbot.cards.catalog import Catalog
from draftbot.core.messages import framed
from draftbot.core.notices import collect_notices
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.datasets.arena_games.reader import GameLog
from draftbot.study.saved_games import save_game, saved_game_path


@dataclass(frozen=True)
class GameNews:
    game: GameView | None = None
    cards: dict[str, CardView] = field(default_factory=dict)
    table: Catalog | None = None
    last_saved: str = ""
    """The id of the log's latest game that is saved."""
    notices: tuple[str, ...] = ()
    ended: LoggedGame | None = None
    """The log's latest game, if it is a Limited one and was played to its end."""


class _Named(NamedTuple):
    """What holds for a whole game, until more is known of cards."""

    game: LoggedGame
    generation: str
    cards: GameCards
    earlier: list[Shown]


class _EmptyingLog(GameLog):
    """A long log's games are handed on as it is read, and the latest once the tracker is shown."""

    def __init__(self, take: Callable[[LoggedGame], None]) -> None:
        super().__init__()
        self._hand_on = take

    def feed(self, piece: bytes) -> bool:
        self.empty()
        return super().feed(piece)

    def empty(self) -> None:
        for game in self.take_finished():
            self._hand_on(game)


class LiveGames:
    """`news` is replaced, and `tell` called from any thread, whenever it changes."""

    def __init__(self, resolver: Resolver, saves: bool, tell: Callable[[], None]) -> None:
        self.news = GameNews()
        self._resolver, self._saves, self._tell = resolver, saves, tell
        self._path: Path | None = None
        self._follower: Follower[_EmptyingLog] | None = None
        self._named: _Named | None = None
        self._last_saved, self._problems = "", dict[str, list[str]]()
        self._ended: LoggedGame | None = None
        self._is_due, self._is_closing = threading.Event(), False
        self._thread = threading.Thread(target=self._follow, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def look_at(self, path: Path | None) -> None:
        """Call whenever the log, or what is known of cards, may have changed. It returns at once."""
        self._path = path
        self._is_due.set()

    def close(self) -> None:
        self._is_closing = True
        self._is_due.set()
        if self._thread.is_alive():
            self._thread.join()
        self._save_unfinished()

    def _follow(self) -> None:
        while self._is_due.wait() and not self._is_closing:
            self._is_due.clear()
            self.read()

    def read(self, is_last: bool = False) -> None:
        """In the caller's thread, so only before `start`. The last reading takes an open line too."""
        if (path := self._path) != (self._follower and self._follower.path):
            self._save_unfinished()
            self._follower = Follower(path, _EmptyingLog(self._take)) if path else None
            self._last_saved, self._ended = "", None
        news = GameNews()
        with self._reporting("following the game"):
            if follower := self._follower:
                follower.poll()
                if is_last:
                    follower.log.end_file()
                news = self._tracked(follower.log.current, follower.log.earlier)
        was_playing = self.news.game is not None
        self._publish(news)
        if self._follower:
            self._follower.log.empty()
        if was_playing and news.game is None:
            self._save_unfinished()
        self._publish(news)

    def _tracked(self, game: LoggedGame | None, earlier: list[LoggedGame]) -> GameNews:
        if game is None or not game.steps:
            self._named = None
            return GameNews()
        self._ended = None
        generation = self._resolver.base.generation
        named = self._named
        if not (named and named.game is game and named.generation == generation):
            shown = [Shown.of(one, GameCards(self._resolver, one)) for one in earlier]
            named = self._named = _Named(game, generation, GameCards(self._resolver, game), shown)
        return GameNews(*track(game, named.cards, named.earlier), named.cards.table)

    def _save_unfinished(self) -> None:
        """Arena may never end it. If it does, the whole takes this part's place."""
        if self._follower and (game := self._follower.log.unfinished):
            self._save(game)

    def _take(self, game: LoggedGame) -> None:
        self._save(game)
        self._ended = game if game.is_limited and game.is_over else None

    def _save(self, game: LoggedGame) -> None:
        if self._saves and game.is_limited:
            with self._reporting("saving a game"):
                save_game(self._resolver, game)
            self._last_saved = game.id if saved_game_path(game.id) else self._last_saved

    @contextmanager
    def _reporting(self, step: str) -> Iterator[None]:
        """A step that fails is a notice until it next succeeds."""
        with collect_notices() as notices:
            try:
                yield
            except Exception as error:
                notices.append(framed(f"Trouble {step}: ", described(error)))
        self._problems[step] = notices

    def _publish(self, news: GameNews) -> None:
        notices = tuple(notice for each in self._problems.values() for notice in each)
        news = replace(news, last_saved=self._last_saved, notices=notices, ended=self._ended)
        if news != self.news:
            self.news = news
            self._tell()
