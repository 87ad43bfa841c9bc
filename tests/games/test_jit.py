"""Compiling: the quick way and plain `njit` agree, and a stale cache is never used."""

import ast
import operator
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import draftbot
from draftbot.engine_kit import numba_internals
from draftbot.engine_kit.fingerprint import fingerprint
from draftbot.engine_kit.translation import rules

PLAY = """
import sys
if sys.argv[1] == "plain":
    sys.modules["draftbot.engine_kit.numba_internals"] = None
import numpy as np
from draftbot.engine_kit.jit import entry, never_indexes_from_the_end, rule
from draftbot.engine_kit.randomness import Dice, reseed, roll
from draftbot.engine_kit.records import new_records

@rule
def mean_roll(dice: Dice, sides: int, twice: bool) -> float:
    return (roll(dice, sides) + roll(dice, sides)) / 2 if twice else roll(dice, sides)

@entry
@never_indexes_from_the_end
def fill(dice, rolls):
    reseed(dice[0], 5, 1)
    for at in range(len(rolls)):
        rolls[at] = mean_roll(dice[0], 20, at % 2 == 0)

rolls = np.zeros(12)
fill(new_records(Dice, 1), rolls)
print(rolls.tolist())
print("The compiler was started." * ("numba.np.linalg" in sys.modules), file=sys.stderr)
"""


def test_without_numbas_private_parts_the_results_are_the_same_and_the_user_is_told(tmp_path):
    (tmp_path / "play.py").write_text(PLAY)
    quick, plain, cached = (
        subprocess.run(
            [sys.executable, tmp_path / "play.py", way],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "0"},
            capture_output=True,
            text=True,
            check=True,
        )
        for way in ("quick", "plain", "quick")
    )
    assert quick.stdout == plain.stdout == cached.stdout
    assert "compiler was started" in quick.stderr
    assert "compiler was started" not in cached.stderr
    assert len(set(quick.stdout.split())) > 6
    assert "quick way" in plain.stderr
    assert "quick way" not in quick.stderr


def test_an_untested_numba_is_tried_before_it_is_trusted(monkeypatch):
    monkeypatch.setattr(numba_internals, "TESTED_RELEASES", ())
    numba_internals.check()
    monkeypatch.setitem(rules._OPERATORS, ast.Pow, operator.add)
    with pytest.raises(RuntimeError):
        numba_internals.check()


def test_only_one_module_imports_numbas_private_parts():
    private = r"numba\.(core|cpython|np)\b"
    users = [
        path.name
        for path in Path(draftbot.__file__).parent.rglob("*.py")
        if re.search(private, path.read_text(encoding="utf-8"))
    ]
    assert users == ["numba_internals.py"]


def fingerprint_of(limit=3, step="+", doc="Words."):
    scope = {"__name__": "game"}
    exec(
        f"LIMIT = {limit}\n"
        f"def callee(x):\n    '{doc}'\n    return x {step} LIMIT\n"
        "def caller(x):\n    return callee(x)\n",
        scope,
    )
    return fingerprint(scope["caller"], [scope["callee"]])


def test_an_edit_to_a_callee_or_its_constant_compiles_again_but_a_docstring_does_not():
    assert len({fingerprint_of(), fingerprint_of(limit=4), fingerprint_of(step="-")}) == 3
    assert fingerprint_of() == fingerprint_of(doc="Other words.")
