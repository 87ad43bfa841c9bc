"""Saving games, since Arena overwrites its log. A game is one file, whoever reads it how often."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from draftbot.advisor.game_cards import GameCards
from draftbot.advisor.resolver import Resolver
from draftbot.core.errors import FormatError, NewerFormatError
from draftbot.core.files.locks import locked
from draftbot.core.files.storage import home
from draftbot.core.messages import framed
from draftbot.datasets.arena_games.facts import GameFacts, facts_of
from draftbot.datasets.arena_games.game import NO_START, LoggedGame, Step
from draftbot.datasets.arena_games.saved_file import SUFFIX, read_facts, read_game, write_game

log = logging.getLogger(__name__)

_ID = re.compile("[0-9a-f]{10}")


def games_folder() -> Path:
    return home() / "games"


def saved_game_path(game_id: str) -> Path | None:
    path = games_folder() / f"{game_id}{SUFFIX}"
    return path if _ID.fullmatch(game_id) and path.exists() else None


def saved_games() -> Iterator[GameFacts]:
    """One that cannot be read costs a warning."""
    for path in sorted(games_folder().glob(f"[!.]*{SUFFIX}")):
        try:
            yield read_facts(path)
        except FormatError as error:
            log.warning(framed("One game is left out. ", error.message))


def named_facts(resolver: Resolver, game: LoggedGame) -> GameFacts:
    cards = GameCards(resolver, game)
    return replace(facts_of(game), set_code=cards.set_code, names=cards.every_name())


def save_game(resolver: Resolver, game: LoggedGame) -> bool:
    """Unless as much of it is saved already. Says whether it is new.

    Raises OSError, or NewerFormatError if a later release has saved it.
    """
    path = games_folder() / f"{game.id}{SUFFIX}"
    with locked(games_folder()):
        is_new, old = not path.exists(), _unless_damaged(path)
        whole = fullest([old, game]) if old else game
        if whole is not old:
            write_game(path, named_facts(resolver, whole), whole.steps)
    return is_new


def _unless_damaged(path: Path) -> LoggedGame | None:
    """A damaged file is mended from the log."""
    try:
        return read_game(path)[1]
    except NewerFormatError:
        raise
    except FormatError:
        return None


def fullest(readings: Sequence[LoggedGame]) -> LoggedGame:
    """Of one game. The earliest, if they are alike."""
    wholes = (_joined(start, rest) for start, rest in permutations(readings, 2))
    return max([*readings, *filter(None, wholes)], key=lambda game: fullness(game, len(game.steps)))


def fullness(game: LoggedGame, steps: int) -> tuple[bool, bool, int, int]:
    """Undoing can leave a later reading with fewer steps, but only within one turn."""
    return game.is_complete, game.is_over, game.turns, steps


def _joined(start: LoggedGame, rest: LoggedGame) -> LoggedGame | None:
    """One log may have a game's start, and another what followed on reconnecting."""
    if start.is_over or not rest.steps or rest.problem != NO_START:
        return None
    resumed = rest.steps[0]
    if not start.steps or not start.steps[0].after.id < resumed.after.id:
        return None
    steps = [step for step in start.steps if step.after.id < resumed.after.id]
    steps += [Step(steps[-1].after, *resumed[1:]), *rest.steps[1:]]
    is_followed = all(step.after.is_reliable for step in rest.steps)
    return replace(
        start,
        deck=start.deck or rest.deck,
        mulligans=max(start.mulligans, rest.mulligans),
        turns=max(start.turns, rest.turns),
        is_over=rest.is_over,
        won=rest.won,
        reason=rest.reason,
        problem=start.problem or ("" if is_followed else "messages are missing"),
        steps=steps,
    )
