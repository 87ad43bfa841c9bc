"""The one reader of the games in Arena's log, whether it is live or old."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from draftbot.core.errors import FormatError
from draftbot.core.files.archives import CutOffError, Member, files_in, members
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.datasets.arena_games.matches import Matches
from draftbot.datasets.formats.arena import HOW_TO_ENABLE, LONGEST_LINE, previous_log, recognises
from draftbot.datasets.formats.arena_clock import Clock
from draftbot.datasets.logged import MISSHAPEN
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.streams import pieces

_SERVER, _ROOM = b'"greToClientEvent"', b'"matchGameRoomStateChangedEvent"'
_DECK, _SUMMARY, _LOGS_OFF = b'"submitDeckResp"', b"[Message summarized", b"DETAILED LOGS: DISABLED"
_ELSEWHERE = (b'"toSceneName"', b"PackCards", b"DraftPack", b"DETAILED LOGS: ENABLED")
"""A change of scene, a pack or a restart shows that the player has left the game."""
_MARKERS = (_SERVER, _ROOM, _DECK, _SUMMARY, _LOGS_OFF, *_ELSEWHERE)
_NEXT_ENTRY = re.compile(rb"\n[}\[]")
_LONGEST_ENTRY = 4 << 20
_UNREADABLE = (*MISSHAPEN, OverflowError, RecursionError)
_DECODER = json.JSONDecoder()


class GameLog:
    """Feed it a log's bytes, cut anywhere. A bad message marks its game, and never raises."""

    def __init__(self) -> None:
        self.has_detailed_logs = True
        self._clock = Clock()
        self._matches = Matches(self._now)
        self._unread = bytearray()
        self._so_far = b"", 0
        """The lines in hand and how far they are read. Only a game's start needs their time."""

    @property
    def current(self) -> LoggedGame | None:
        """The game that is being played. Feeding the log changes it."""
        return self._matches.game if self._matches.is_attended else None

    @property
    def earlier(self) -> list[LoggedGame]:
        """The games that came before that one in its match."""
        return self._matches.earlier

    @property
    def unfinished(self) -> LoggedGame | None:
        """The latest game if it has no ending yet, even though the player has left it."""
        game = self._matches.game
        return game if game and game.is_dealt and not game.is_over else None

    def take_finished(self) -> list[LoggedGame]:
        """The games that have ended or been given up since the last call. They are not kept here."""
        games, self._matches.finished = self._matches.finished, []
        return games

    def start_file(self) -> None:
        """Call when Arena has begun its log afresh. A game goes on if the player reconnects to it."""
        self.end_file()
        self._matches.is_attended = False

    def end_file(self) -> None:
        """Read a last line that has no line break."""
        self.feed(b"\n")
        self._unread.clear()

    def close(self) -> None:
        """Give up on a game that has no ending."""
        self.end_file()
        self._matches.leave()

    def feed(self, piece: bytes) -> bool:
        """Returns whether the lines that this piece completed said anything of a game."""
        self._unread += piece
        if b"\n" not in piece:
            if len(self._unread) > LONGEST_LINE:
                self._unread.clear()
            return False
        lines = bytes(self._unread[: self._unread.rfind(b"\n") + 1])
        has_news, done = False, 0
        for at, marker in _marks(lines):
            if at < done:
                continue
            if (end := _end_of_entry(lines, at, marker)) is None:
                lines = lines[:at]
                break
            self._so_far = lines, end
            has_news |= self._take(marker, lines[at + len(marker) : end])
            done = end
        self._clock.read(lines, 0, len(lines))
        self._so_far = b"", 0
        del self._unread[: len(lines)]
        return has_news

    def _now(self, event: str) -> datetime | None:
        lines, end = self._so_far
        self._clock.read(lines, 0, end)
        return self._clock.moment_of(self._clock.now, event)

    def _take(self, marker: bytes, rest: bytes) -> bool:
        matches = self._matches
        if marker in _ELSEWHERE:
            was_attended, matches.is_attended = matches.is_attended, False
            return was_attended
        if marker == _LOGS_OFF:
            self.has_detailed_logs = False
        elif marker == _SUMMARY:
            matches.lose("Arena left a large message out of its log")
        elif marker == _SERVER:
            self._try(self._take_messages, rest)
        else:
            take = matches.take_room if marker == _ROOM else matches.take_deck
            self._try(lambda text: take(_value(text)), rest)
        return True

    def _take_messages(self, rest: bytes) -> None:
        for message in _value(rest).get("greToClientMessages", ()):
            self._try(self._matches.take, message)

    def _try(self, take: Callable[[Any], None], message: object) -> None:
        try:
            take(message)
        except _UNREADABLE:
            self._matches.lose("a message could not be read")


def _marks(lines: bytes) -> list[tuple[int, bytes]]:
    found = []
    for marker in _MARKERS:
        at = -1
        while (at := lines.find(marker, at + 1)) >= 0:
            found.append((at, marker))
    return sorted(found)


def _end_of_entry(lines: bytes, at: int, marker: bytes) -> int | None:
    """None if more of it is to come. The client writes its messages over many lines."""
    end = lines.index(b"\n", at)
    if end - at > len(marker) + 8 or not lines[at:end].rstrip().endswith(b"{"):
        return end
    if following := _NEXT_ENTRY.search(lines, end, end + _LONGEST_ENTRY):
        return following.start()
    return end if len(lines) >= end + _LONGEST_ENTRY else None


def _value(after_key: bytes) -> Any:
    return _DECODER.raw_decode(after_key.decode(errors="replace").lstrip(": \t"))[0]


def read_games(path: Path, skipped: Skipped | None = None) -> Iterator[LoggedGame]:
    """Of a log, an archive or a folder, one at a time. `Player-prev.log` beside it is read first.

    Files inside that are no logs are counted in `skipped`. Raises FormatError if none is one.
    """
    failures = Skipped()
    log, has_log = GameLog(), False
    for member in _logs(path):
        if isinstance(member, FormatError):
            failures.add(member.message)
            continue
        has_log = True
        log.start_file()
        try:
            for piece in pieces(member, keep_crlf=True):
                log.feed(piece)
                yield from log.take_finished()
        except CutOffError as error:
            failures.add(error.message)
    log.close()
    yield from log.take_finished()
    if not has_log:
        raise FormatError(failures.reasons[0] if failures.count else f"{path}: holds no log.")
    if not log.has_detailed_logs:
        failures.add(f"{path}: detailed logs were off, which hides games. {HOW_TO_ENABLE}")
    if skipped is not None:
        skipped.extend(failures)


def _logs(path: Path) -> Iterator[Member | FormatError]:
    for file in _files(path):
        for member in members(file):
            if isinstance(member, FormatError) or _is_log(member):
                yield member
            else:
                yield FormatError(f"{member.name}: is not Arena's Player.log.")


def _files(path: Path) -> Iterable[Path]:
    if path.is_dir():
        return files_in(path)  # By name, Player-prev.log comes before Player.log.
    previous = previous_log(path)
    return [previous, path] if previous.is_file() and path.is_file() else [path]


def _is_log(member: Member) -> bool:
    """Arena's log is empty just after it starts."""
    opening = member.opening
    return recognises(opening) or _SERVER.decode() in opening or not opening.strip()
