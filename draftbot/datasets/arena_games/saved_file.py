"""A saved game: gzipped JSON lines, of which the first has its facts and each other one a step.

A step holds only what it changed. Records are stored by the names of their fields, without the
values that are defaults, so a field may be added. To rename one, raise the version.
"""

import gzip
import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from datetime import datetime
from pathlib import Path
from typing import IO, Any, get_args

from draftbot.core.files.storage import atomic_file, check_document, damaged, expecting_shape
from draftbot.datasets.arena_games.events import Event
from draftbot.datasets.arena_games.facts import GameFacts
from draftbot.datasets.arena_games.game import LoggedGame, Step
from draftbot.datasets.arena_games.states import (
    Action,
    Blocker,
    GameObject,
    GameState,
    Known,
    Mana,
    Offer,
    Player,
    TurnInfo,
)
from draftbot.datasets.arena_games.updates import updated

KIND, VERSION = "game", 1
SUFFIX = ".jsonl.gz"

_PARTS = (Action, Blocker, GameObject, Known, Mana, Offer, Player, TurnInfo, *get_args(Event))
_RECORDS: dict[str, Any] = {kind.__name__: kind for kind in _PARTS}
_RECORD_KEY = "@"
_MAPPINGS = ("players", "zones", "objects", "lasting")
_VALUES = ("id", "turn", "known", "is_reliable")
_REQUIRED = object()


def write_game(path: Path, facts: GameFacts, steps: list[Step]) -> None:
    """Raises OSError."""
    game = vars(facts.game) | {"time": facts.game.time and facts.game.time.isoformat()}
    del game["steps"]
    head = {"format": f"draftbot.{KIND}", "version": VERSION, **vars(facts), "game": game}
    text = "".join(
        f"{json.dumps(line, separators=(',', ':'))}\n" for line in (head, *map(_line, steps))
    )
    with atomic_file(path) as scratch:
        scratch.write_bytes(gzip.compress(text.encode(), 6, mtime=0))


def read_facts(path: Path) -> GameFacts:
    """Raises FormatError."""
    with _opened(path) as file:
        return _facts(path, file)


def read_game(path: Path) -> tuple[GameFacts, LoggedGame]:
    """Raises FormatError."""
    with _opened(path) as file:
        facts, steps = _facts(path, file), list[Step]()
        for line in file:
            steps.append(_step(steps[-1].after if steps else GameState(), json.loads(line)))
        if len(steps) != facts.steps:
            raise ValueError("steps are missing")
    return facts, replace(facts.game, steps=steps)


@contextmanager
def _opened(path: Path) -> Iterator[IO[str]]:
    try:
        with gzip.open(path, "rt", encoding="utf-8") as file, expecting_shape(path, "saved game"):
            yield file
    except (OSError, EOFError, zlib.error, RecursionError) as error:
        reason = getattr(error, "strerror", None) or error
        raise damaged(path, f"cannot be read as a saved game ({reason})") from error


def _facts(path: Path, file: IO[str]) -> GameFacts:
    head = check_document(json.loads(file.readline()), path, KIND, VERSION)
    game = LoggedGame(**{name: _restored(value) for name, value in head["game"].items()})
    game.time = datetime.fromisoformat(head["game"]["time"]) if game.time else None
    values = {field.name: _restored(head[field.name]) for field in fields(GameFacts)}
    names = {int(id): str(name) for id, name in head["names"].items()}
    return replace(GameFacts(**values), game=game, names=names)


def _line(step: Step) -> dict[str, Any]:
    before, after = step.before, step.after
    line = {
        name: _stored(value)
        for name in _VALUES
        if (value := getattr(after, name)) != getattr(before, name)
    }
    for name in _MAPPINGS:
        if (new := getattr(after, name)) is not (old := getattr(before, name)):
            changed = [(key, _stored(value)) for key, value in new.items() if old.get(key) != value]
            line[name] = changed, [key for key in old if key not in new]
    if after.stale != before.stale:
        line["stale"] = sorted(after.stale)
    for name, default in Step._field_defaults.items():
        if (value := getattr(step, name)) != default:
            line[name] = _stored(value)
    return line


def _step(before: GameState, line: dict[str, Any]) -> Step:
    changes = {name: _restored(line[name]) for name in _VALUES if name in line}
    for name in filter(line.__contains__, _MAPPINGS):
        changed, gone = _restored(line[name])
        changes[name] = updated(getattr(before, name), dict(changed), gone)
    if "stale" in line:
        changes["stale"] = frozenset(_restored(line["stale"]))
    rest = {name: _restored(line[name]) for name in Step._field_defaults if name in line}
    return Step(before, replace(before, **changes), **rest)


def _stored(value: Any) -> Any:
    kind = type(value)
    if kind is tuple:
        return value if value and type(value[0]) is int else [*map(_stored, value)]
    if kind.__name__ not in _RECORDS:
        return value
    defaults: Mapping[str, Any] = getattr(kind, "_field_defaults", {})
    return {_RECORD_KEY: kind.__name__} | {
        name: _stored(part)
        for name in kind.__match_args__
        if (part := getattr(value, name)) != defaults.get(name, _REQUIRED)
    }


def _restored(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_restored, value))
    if not isinstance(value, dict):
        return value
    parts = {name: _restored(part) for name, part in value.items()}
    return _RECORDS[parts.pop(_RECORD_KEY)](**parts) if _RECORD_KEY in parts else parts
