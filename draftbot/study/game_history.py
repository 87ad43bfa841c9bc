"""A player's Limited games together: records by start and by opponent, and each card's use."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

from draftbot.advisor.resolver import Resolver
from draftbot.cards.mana import BASIC_LANDS
from draftbot.core.errors import FormatError
from draftbot.core.intervals import win_rate_interval
from draftbot.core.records import shown
from draftbot.core.words import counted, percent, span
from draftbot.datasets.arena_games.game import NO_START
from draftbot.datasets.formats.arena import previous_log
from draftbot.datasets.skipped import Skipped
from draftbot.study.games import GameSummary, facts_in, summaries_of
from draftbot.study.review_cache import advice_stamp, cache_path, digest, files_stamp, keep, kept
from draftbot.study.saved_games import saved_games

FEWEST_FOR_A_RATE = 10
_FEWEST_CARDS_OF_ONE_COLOR = 8
"""Until then an opponent's second colour may just not have shown."""
_STARTS = {True: "On the play", False: "On the draw"}
_MULLIGANS = ("No mulligan", "1 mulligan", "2 or more")


@dataclass(frozen=True)
class Record:
    name: str
    games: int
    wins: int
    losses: int
    win_rate: float | None
    interval: tuple[float, float] | None

    @shown
    def record(self) -> str:
        return f"{self.wins}-{self.losses}"

    @shown
    def rate(self) -> str:
        """With its 95% interval."""
        if not self.interval or self.games < FEWEST_FOR_A_RATE:
            return "too few games"
        return f"{self.win_rate:.0%} ({span(self.interval, partial(percent, decimals=0))})"


@dataclass(frozen=True)
class CardUse:
    """Each figure counts whole games, whatever the number of copies."""

    card: str
    set: str
    in_deck: int
    drawn: int
    """With opening hands."""
    cast: int
    """Or played, if it is a land."""
    left_in_hand: int
    when_drawn: Record


@dataclass(frozen=True)
class GameHistory:
    games: int
    """Those with a winner."""
    by_start: list[Record]
    by_mulligans: list[Record]
    by_opponent: list[Record]
    """By their main two colours."""
    by_card: list[CardUse]
    """Without basic lands. The most often left in hand come first."""
    summary: str

    @property
    def tables(self) -> dict[str, list[Record]]:
        return {"Start": self.by_start, "Hand": self.by_mulligans, "Opponent": self.by_opponent}


@dataclass(frozen=True)
class _Kept:
    games: list[GameSummary]
    stamp: str


def limited_games(resolver: Resolver, files: Sequence[Path] | None) -> list[GameSummary]:
    """Of these files, each of which is read once until it changes; or else the saved ones."""
    if files is None:
        limited = (each for each in saved_games() if each.game.is_limited)
        return summaries_of(resolver, limited, with_drafts=False)
    found = [game for path in files for game in _games_of(resolver, path)]
    found.sort(key=lambda game: (game.is_complete, game.won is not None, game.turns))
    return list({game.id: game for game in found}.values())


def _games_of(resolver: Resolver, path: Path) -> list[GameSummary]:
    """What is wrong with a file is reported as its drafts are read."""
    cache, logs = cache_path("games", digest(str(path.absolute()))), [path, previous_log(path)]
    old, stamp = kept(cache, _Kept), files_stamp(logs)
    if old and old.stamp == digest(stamp, _cards_stamp(resolver, old.games)):
        return old.games
    with suppress(FormatError):
        found = summaries_of(resolver, facts_in(resolver, [path], Skipped()), with_drafts=False)
        keep(cache, _Kept(found, digest(stamp, _cards_stamp(resolver, found))))
        return found
    return []


def _cards_stamp(resolver: Resolver, games: Sequence[GameSummary]) -> object:
    return games and (advice_stamp("", resolver.base), bool(resolver.lookup.database()))


def game_history(games: Sequence[GameSummary]) -> GameHistory:
    decided = [game for game in games if game.won is not None]
    begun = [game for game in decided if game.problem != NO_START and game.on_play is not None]
    by_start = _records(begun, lambda game: _STARTS[bool(game.on_play)])
    by_mulligans = _records(begun, lambda game: _MULLIGANS[min(game.mulligans, 2)])
    return GameHistory(
        len(decided),
        sorted(by_start, key=lambda row: row.name, reverse=True),
        sorted(by_mulligans, key=lambda row: _MULLIGANS.index(row.name)),
        sorted(_records(decided, _opponent), key=lambda r: (r.name == "unknown", -r.games, r.name)),
        _card_uses(game for game in decided if game.is_complete),
        _summary(len(decided), by_start, by_mulligans),
    )


def _opponent(game: GameSummary) -> str:
    main = game.opponent_colors.rstrip("wubrg")
    is_sure = len(main) > 1 or sum(game.opponent_cards.values()) >= _FEWEST_CARDS_OF_ONE_COLOR
    return main if main and is_sure else "unknown"


def _record(name: str, games: Sequence[GameSummary]) -> Record:
    count, wins = len(games), sum(bool(game.won) for game in games)
    if not count:
        return Record(name, 0, 0, 0, None, None)
    return Record(
        name, count, wins, count - wins, wins / count, win_rate_interval(wins / count, count)
    )


def _records(games: Iterable[GameSummary], key: Callable[[GameSummary], str]) -> list[Record]:
    groups = defaultdict[str, list[GameSummary]](list)
    for game in games:
        groups[key(game)].append(game)
    return [_record(name, group) for name, group in groups.items()]


def _card_uses(games: Iterable[GameSummary]) -> list[CardUse]:
    played = defaultdict[tuple[str, str], list[GameSummary]](list)
    for game in games:
        for card in game.deck.keys() - BASIC_LANDS.values():
            played[card, game.set].append(game)
    uses = []
    for (card, code), its in played.items():
        drawn = [game for game in its if card in game.drawn]
        cast, left = sum(card in g.cast for g in drawn), sum(card in g.left for g in drawn)
        uses.append(CardUse(card, code, len(its), len(drawn), cast, left, _record(card, drawn)))
    return sorted(uses, key=lambda use: (-use.left_in_hand, -use.drawn, use.card, use.set))


def _summary(games: int, *tables: Sequence[Record]) -> str:
    """It names no colours and no card: among so many, some always stand out by chance."""
    if not games:
        return ""
    gaps = [
        f"{better.name.lower()} ({better.record}) beats {worse.name.lower()} ({worse.record})"
        for rows in tables
        for better, worse in combinations(sorted(rows, key=lambda row: -(row.win_rate or 0)), 2)
        if better.interval
        and worse.interval
        and min(better.games, worse.games) >= FEWEST_FOR_A_RATE
        and better.interval[0] > worse.interval[1]
    ]
    found = f"By more than chance, {'; '.join(gaps)}." if gaps else ""
    return (
        f"{counted(games, 'game')} followed. "
        f"{found or 'So far, chance could explain any gap by start or by mulligans.'} "
        "Among so many colours and cards, some will always look lucky or unlucky."
    )
