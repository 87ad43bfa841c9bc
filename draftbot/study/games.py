"""A player's games: the saved ones, or those of some logs."""

import logging
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING

from draftbot.advisor.draft import label_of
from draftbot.advisor.game_cards import GameCards
from draftbot.advisor.resolver import Resolver
from draftbot.cards.arena_names import note_arena_names
from draftbot.cards.set_names import draft_name
from draftbot.core.display import displayed
from draftbot.core.errors import FormatError
from draftbot.core.messages import Action, Message, framed
from draftbot.core.notices import collect_notices
from draftbot.core.records import HIDDEN, shown
from draftbot.core.words import counted, event_name
from draftbot.datasets.arena_games.facts import GameFacts
from draftbot.datasets.arena_games.game import NO_START, Cards, LoggedGame
from draftbot.datasets.arena_games.reader import read_games
from draftbot.datasets.arena_games.saved_file import SUFFIX, read_game
from draftbot.datasets.formats.arena_events import kind_of
from draftbot.datasets.skipped import Skipped
from draftbot.study.game_drafts import DraftFinder
from draftbot.study.review_cache import cache_path, keep, kept
from draftbot.study.saved_drafts import saved_draft
from draftbot.study.saved_games import (
    fullest,
    fullness,
    games_folder,
    named_facts,
    save_game,
    saved_game_path,
    saved_games,
)

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

_ENDINGS = {"Concede": "by concession", "Timeout": "on time"}
_MOST_REMEMBERED, _MOST_PARTS = 2000, 4


@dataclass(frozen=True)
class GameSummary:
    id: str
    set: str
    """Empty for Constructed."""
    event: str
    """Its kind, such as `PremierDraft`."""
    arena_event: str
    """In full, such as `PremierDraft_SOS_20260421`."""
    time: str | None
    match: str
    """The same for the games of one match."""
    game_number: int
    is_limited: bool
    is_best_of_one: bool
    won: bool | None
    """None for a draw, and for a game whose end is not in the log."""
    on_play: bool | None
    turns: int
    """Both players', as Arena counts."""
    mulligans: int
    opening_hand: list[str]
    """As it was kept, without `bottomed`."""
    bottomed: list[str]
    deck: dict[str, int]
    opponent_cards: dict[str, int]
    opponent_colors: str
    """The main two, and then any others in lower case."""
    is_complete: bool
    problem: str
    """Why it is not."""
    result: str
    draft: str
    """The id of its saved draft, if it has one."""
    drawn: dict[str, int] = field(metadata=HIDDEN)
    cast: dict[str, int] = field(metadata=HIDDEN)
    left: dict[str, int] = field(metadata=HIDDEN)

    @shown
    def event_title(self) -> str:
        if self.is_limited:
            return draft_name(self.set, self.event)
        return event_name(self.event) or "Constructed"

    @shown
    def title(self) -> str:
        return self.event_title + ("" if self.is_best_of_one else f", game {self.game_number}")

    @shown
    def start(self) -> str:
        order = {True: "on the play", False: "on the draw", None: ""}[self.on_play]
        mulligans = counted(self.mulligans, "mulligan") if self.mulligans else ""
        return ", ".join(filter(None, [order, mulligans]))


@displayed("summary games", "games", "id set event won on_play turns mulligans")
@dataclass(frozen=True)
class Games:
    games: list[GameSummary]
    """In the order in which they were played."""
    summary: str
    notices: list[str]

    @property
    def by_draft(self) -> list[list[GameSummary]]:
        """Newest first. Games without a saved draft go by their event and day."""
        groups: dict[object, list[GameSummary]] = {}
        for game in reversed(self.games):
            day = game.time and game.time[:10]
            groups.setdefault(game.draft or (game.event_title, day), []).append(game)
        return list(groups.values())

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each game."""
        import pandas as pd  # noqa: PLC0415 (start-up time)

        columns = [column.name for column in fields(GameSummary)]
        frame = pd.DataFrame([vars(game) for game in self.games], columns=columns)
        frame["time"] = pd.to_datetime(frame["time"], format="ISO8601")
        return frame.astype({"won": "boolean", "on_play": "boolean"})


@dataclass(frozen=True)
class OpenedGame:
    """One game with all its steps."""

    summary: GameSummary
    game: LoggedGame
    cards: GameCards


@dataclass(frozen=True)
class _Listed:
    logs: dict[str, list[str]]
    """By the ids of their games, so that an id from a list of a log's games is enough to open one."""


def games(
    resolver: Resolver,
    logs: Sequence[Path] = (),
    all_formats: bool = False,
    draft: str | None = None,
) -> Games:
    """`draft` keeps those of one saved draft, by its id. Raises FormatError."""
    draft = draft and saved_draft(draft).stem
    with collect_notices() as notices, _reporting() as skipped:
        found = facts_in(resolver, logs, skipped, all_formats) if logs else saved_games()
        every = summaries_of(resolver, (f for f in found if all_formats or f.game.is_limited))
    listed = [game for game in every if not draft or game.draft == draft]
    kind = "game of that draft" if draft else "game" if all_formats else "Limited game"
    return Games(listed, _summary(listed, kind, are_saved=not logs), notices)


def open_game(resolver: Resolver, game_id: str, logs: Sequence[Path] = ()) -> OpenedGame:
    """From these logs; or else the saved one, or from the log that listed it. Raises FormatError."""
    game_id = game_id.strip().lower()
    if not logs and (path := saved_game_path(game_id)):
        facts, game = read_game(path)
    else:
        listed = [path for path in map(Path, _listed().logs.get(game_id, ())) if path.exists()]
        with _reporting() as skipped:
            every = _games_in(resolver, logs or listed, skipped)
            parts = [game for _, game in every if game.id == game_id]
        if not parts:
            where = "no game in those logs" if logs else "no saved game"
            raise FormatError(
                f'{where} has the id "{game_id[:80]}". The list of games gives each id.'
            )
        facts = named_facts(resolver, game := fullest(parts))
    (summary,) = summaries_of(resolver, [facts])
    return OpenedGame(summary, game, GameCards(resolver, game, facts.names))


def open_games(
    resolver: Resolver, listed: Sequence[GameSummary], logs: Sequence[Path] = ()
) -> Iterator[OpenedGame]:
    """Those of a list, in any order, with one reading of its logs. Listing reported any damage."""
    waiting = {summary.id: summary for summary in listed}
    if not logs:
        for summary in listed:
            try:
                facts, game = read_game(games_folder() / f"{summary.id}{SUFFIX}")
            except FormatError as error:
                log.warning(framed("One game has no replay. ", error.message))
            else:
                yield OpenedGame(summary, game, GameCards(resolver, game, facts.names))
    elif waiting:
        parts = defaultdict[str, list[LoggedGame]](list)
        for _, game in _games_in(resolver, logs, Skipped()):
            if game.id in waiting and game.is_complete:
                yield OpenedGame(waiting.pop(game.id), game, GameCards(resolver, game))
            elif game.id in waiting:
                parts[game.id].append(game)
        for id in waiting.keys() & parts.keys():
            game = fullest(parts[id])
            yield OpenedGame(waiting[id], game, GameCards(resolver, game))


def opened(resolver: Resolver, game: LoggedGame) -> OpenedGame:
    (summary,) = summaries_of(resolver, [named_facts(resolver, game)])
    return OpenedGame(summary, game, GameCards(resolver, game))


def save_games_in(logs: Sequence[Path], resolver: Resolver, all_formats: bool = False) -> int:
    """Add them to the saved games, and return how many were new. Raises FormatError or OSError."""
    with _reporting() as skipped:
        found = (game for _, game in _games_in(resolver, logs, skipped))
        return sum(save_game(resolver, game) for game in found if all_formats or game.is_limited)


def facts_in(
    resolver: Resolver, logs: Sequence[Path], skipped: Skipped, all_formats: bool = False
) -> list[GameFacts]:
    """Each game once. Raises FormatError."""
    found: dict[str, GameFacts] = {}
    sources: dict[str, list[str]] = {}
    # A game's other part is in a neighbouring log, so only the latest few need their steps.
    parts = deque[LoggedGame](maxlen=_MOST_PARTS)
    for path, game in _games_in(resolver, logs, skipped):
        old = found.get(game.id)
        if not (all_formats or game.is_limited) or (old and old.game.is_complete):
            continue
        whole = fullest([*(part for part in parts if part.id == game.id), game])
        if not whole.is_over or whole.problem == NO_START:
            parts.append(whole)
        if not old or fullness(whole, len(whole.steps)) > fullness(old.game, old.steps):
            found[game.id] = named_facts(resolver, whole)
            sources.setdefault(game.id, []).append(str(path.absolute()))
    if (every := _listed().logs | sources) != _listed().logs:
        keep(_listed_path(), _Listed(dict([*every.items()][-_MOST_REMEMBERED:])))
    return list(found.values())


@contextmanager
def _reporting() -> Iterator[Skipped]:
    yield (skipped := Skipped())
    skipped.report("Files that were not read whole")


def _games_in(
    resolver: Resolver, logs: Sequence[Path], skipped: Skipped
) -> Iterator[tuple[Path, LoggedGame]]:
    for path in logs:
        if not path.exists():
            raise FormatError(f"{path}: no such file or folder.")
    resolver.log = resolver.log or next(filter(Path.is_file, logs), None)
    errors = []
    for path in logs:
        try:
            yield from ((path, game) for game in read_games(path, skipped))
        except FormatError as error:
            errors.append(error)
            skipped.add(error.message)
    if logs and len(errors) == len(logs):
        raise errors[0]


def _listed_path() -> Path:
    return cache_path("games", "listed")


def _listed() -> _Listed:
    return kept(_listed_path(), _Listed) or _Listed({})


def summaries_of(
    resolver: Resolver, found: Iterable[GameFacts], with_drafts: bool = True
) -> list[GameSummary]:
    """Oldest first. A card that had no name when its game was saved may have one now."""
    every = sorted(found, key=lambda facts: (str(facts.game.time or ""), facts.game.number))
    for code in {facts.set_code for facts in every if facts.set_code}:
        if resolver.is_on_hand(code):
            note_arena_names(resolver.store.get(code) or resolver.spec(code).catalog())
    drafts = DraftFinder(resolver) if with_drafts else None
    summaries = [_summary_of(resolver, facts, drafts) for facts in every]
    unknown = label_of("0").partition("0")[0]
    if any(unknown in name for game in summaries for name in (*game.deck, *game.opponent_cards)):
        problem = "Some cards are in no table on hand, and Arena's card database did not name them."
        log.warning(Message(problem, Action.FETCH_ANY()))
    return summaries


def _summary_of(resolver: Resolver, facts: GameFacts, drafts: DraftFinder | None) -> GameSummary:
    game = facts.game
    ids = {*game.deck, *game.sideboard, *game.opening_hand, *facts.opponent_cards, *facts.drawn}
    found = resolver.lookup.printings(str(id) for id in ids if id not in facts.names)
    names = {int(id): printing.card.name for id, printing in found.items()} | facts.names

    def listed(cards: Cards) -> list[str]:
        return [names.get(id) or label_of(str(id)) for id in cards]

    def counts(cards: Cards) -> dict[str, int]:
        return dict(Counter(listed(cards)))

    pool = [names.get(id, str(id)) for id in game.deck + game.sideboard or facts.drawn]
    return GameSummary(
        id=game.id,
        set=facts.set_code,
        event=kind_of(game.event),
        arena_event=game.event,
        time=game.time.isoformat(timespec="seconds") if game.time else None,
        match=game.match,
        game_number=game.number or 1,
        is_limited=game.is_limited,
        is_best_of_one=game.is_best_of_one,
        won=game.won,
        on_play=game.on_play,
        turns=game.turns,
        mulligans=game.mulligans,
        opening_hand=listed(game.opening_hand),
        bottomed=listed(game.bottomed),
        deck=counts(game.deck),
        opponent_cards=counts(facts.opponent_cards),
        opponent_colors=facts.opponent_colors,
        is_complete=game.is_complete,
        problem=game.problem or ("" if game.is_over else "its end is not in the log"),
        result=_result(game),
        draft=drafts.id_of(facts.set_code, game, pool) if drafts and game.is_limited else "",
        drawn=counts(facts.drawn),
        cast=counts(facts.cast),
        left=counts(facts.left),
    )


def _result(game: LoggedGame) -> str:
    if game.won is None:
        return "Drawn" if game.reason else "No result"
    return f"{'Won' if game.won else 'Lost'} {_ENDINGS.get(game.reason, '')}".strip()


def _summary(listed: Sequence[GameSummary], kind: str, are_saved: bool) -> str:
    if not listed:
        if are_saved:
            return f"No {kind} has been saved yet. Play in Arena with draftbot running."
        return f"Those logs hold no {kind}."
    results = Counter(game.won for game in listed)
    others = f", and {results[None]} with no winner" if results[None] else ""
    return f"{counted(len(listed), 'game')}: {results[True]} won and {results[False]} lost{others}."
