"""What the release answered and offered."""

import json
from functools import cache
from pathlib import Path

import pytest

V1 = Path(__file__).parent / "v1"


@cache
def _read(name):
    return json.loads((V1 / name).read_text("utf-8"))


def _roughly(value):
    if isinstance(value, dict):
        return {key: _roughly(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [*map(_roughly, value)]
    return pytest.approx(value, abs=1e-4) if isinstance(value, float) else value


def released(question):
    """The release's answer, which equals any that differs only by rounding."""
    return _roughly(_read("answers.json")[question])


def lost(part, offered):
    """What the release had in this part of its surface and `offered` lacks."""
    return sorted(set(_read("surface.json")[part]) - set(offered))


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
