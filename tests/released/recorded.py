"""What the releases answered and offered."""

import json
from functools import cache
from pathlib import Path

import pytest

from tests.released.removals import REMOVALS

V1, V2 = RELEASES = [Path(__file__).parent / name for name in ("v1", "v2")]


@cache
def _read(path):
    return json.loads(path.read_text("utf-8"))


def _roughly(value):
    if isinstance(value, dict):
        return {key: _roughly(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [*map(_roughly, value)]
    return pytest.approx(value, abs=1e-4) if isinstance(value, float) else value


def released(question, release=V1):
    """That release's answer, which equals any that differs only by rounding."""
    return _roughly(_read(release / "answers.json")[question])


def frozen(part):
    """All that any release had in this part of its surface."""
    surfaces = [_read(release / "surface.json") for release in RELEASES]
    return {entry for surface in surfaces for entry in surface.get(part, ())}


def lost(part, offered, removals=REMOVALS):
    """What a release had in this part and `offered` lacks, apart from deliberate removals."""
    offered = set(offered)
    removed = {entry for removal in removals if removal.part == part for entry in removal.entries}
    assert frozen(part), f"no release has a part called {part}"
    assert not removed & offered, f"listed as removed, but still there: {sorted(removed & offered)}"
    return sorted(frozen(part) - offered - removed)


def keys_in(value, place=""):
    """Paths such as `picks[].card`. Keys that are data, like a card's name, become `*`."""
    found = set()
    if isinstance(value, list):
        for item in value:
            found |= keys_in(item, f"{place}[]")
    elif isinstance(value, dict):
        for key, inner in value.items():
            is_field = key.isidentifier() and key.islower()
            path = f"{place}.{key if is_field else '*'}".lstrip(".")
            found |= keys_in(inner, path) | ({path} if is_field else set())
    return found
