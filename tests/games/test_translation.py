"""A compiled rule does what its Python does, and one that cannot be compiled says where and why."""

import ast
import linecache
import math
from enum import IntEnum
from functools import partial
from typing import Annotated

import numba
import numpy as np
import pytest

from draftbot.engine_kit import jit, numba_internals
from draftbot.engine_kit.records import Byte, Long, Real, Record, Short, Single, dtype_of, widened
from draftbot.engine_kit.translation.source import definition_of


class Suit(IntEnum):
    LOW = 1
    HIGH = 5


class Pair(Record):
    small: Byte
    signed: Short


class Sheet(Record):
    whole: Long
    double: Real
    single: Single
    numbers: Annotated[list[Short], 5]
    pairs: Annotated[list[Pair], 3]
    spare: Pair


SUITS, MIXED, GRID = (Suit.LOW, Suit.HIGH), (3, 0.5), ((1, 2), (3, -4))
FLAGS = np.array([True, False, True])


def arithmetic(sheet: Sheet, a: int, b: int) -> float:
    sheet.whole = a // b + a % b * 7 + (a >> 1) + (a << 2 & ~b | a ^ b) - -a + abs(a) ** 2
    return a / b + 0.5**b + math.sqrt(abs(b)) + int(a / 4) + min(a, 0.5, b) + max(a, b)


def choices(sheet: Sheet, a: int, b: int) -> float:
    sheet.whole = (a and b) + 10 * (a or b) + 100 * (-2 < a <= b != 3) + 1000 * (a in SUITS)
    if not (a > 0 and (b > 0 or a == 2)) or b not in (1, a):
        sheet.double = a if b > 2 else 0.5
    elif a == 1:
        return -1
    return sheet.double


def counted(sheet: Sheet) -> bool:
    sheet.whole += 1
    return sheet.whole % 2 == 0


def short_circuits(sheet: Sheet, a: int, b: int) -> float:
    sheet.numbers[counted(sheet) + 0] += 3
    return (
        1 * (a > 0 and counted(sheet))
        + 2 * (b > 0 or counted(sheet))
        + 4 * (a < counted(sheet) < b)
    )


def loops(sheet: Sheet, a: int, b: int) -> float:
    total, last = 0, 0
    for at in range(a, -a, b):
        if at == 2:
            continue
        if at == -3:
            break
        for _ in range(at):
            total, last = last + 0.25, total + at
        at += 9  # noqa: PLW2901 (the next round must not see it)
    else:
        total += 1000
    while True:
        a, b = b, a + 1
        if a > 4:
            return total + 3 * last + b


def widening(sheet: Sheet, a: int, b: int) -> float:
    most = sheet.pairs[0].small
    while a > 0:
        most, a = most * 1000 - 7, a - 1
    return most


def sharing(sheet: Sheet, a: int, b: int) -> float:
    pair, numbers = sheet.pairs[a % 3] if b > 0 else sheet.spare, sheet.numbers
    before = sheet.pairs[1].signed + sheet.numbers[4]
    pair.signed, numbers[a % 5 - 5] = a, b
    sheet.pairs[b % 3] = pair
    return before + 10 * sheet.pairs[1].signed + 100 * sheet.numbers[-1] + len(numbers)


def tuples(sheet: Sheet, a: int, b: int) -> float:
    first, second = (a, 0.5) if a > b else (b, a)
    total, half = MIXED
    rounds = range(1, a)
    for suit in SUITS:
        total += suit.value * GRID[a % 2][b % 2] + (a, b, 7)[suit % 3]
    for pair in (sheet.spare, sheet.pairs[2]):
        for at in rounds:
            pair.small ^= at
    return first + 3 * second + total * half + 100 * ~FLAGS[a % 3]


CASES = (arithmetic, choices, short_circuits, loops, widening, sharing, tuples)


def compiled(rule):
    for one in (rule, counted):
        if one not in numba_internals._signatures:
            numba_internals.register_rule(one, partial(jit._signature, one))
    call = numba.njit(error_model="numpy", **numba_internals.ENTRY_OPTIONS)(
        lambda sheets, a, b: rule(sheets[0], a, b)
    )
    with numba_internals.compiling_rules(from_the_end=True, widening_loops=True):
        call(np.zeros(1, dtype_of(Sheet)), 1, 1)
    return call


@pytest.mark.parametrize("rule", CASES)
def test_a_compiled_rule_answers_and_changes_its_records_as_python_does(rule):
    call, ours = compiled(rule), np.zeros(1, dtype_of(Sheet))
    ours["pairs"]["small"], ours["numbers"] = 200, range(5)
    pythons = widened(ours)
    for a in range(-5, 6):
        for b in (-3, -1, 1, 2, 3, 5):
            assert call(ours, a, b) == pytest.approx(rule(pythons[0], a, b), rel=1e-15)
            assert widened(ours) == pythons


def narrow_floats(sheet: Sheet, a: int, b: int) -> float:
    sheet.single, sheet.spare.signed = 0.1, a
    total = sheet.single * sheet.spare.signed
    sheet.double = total
    for _ in range(b):
        total += sheet.single * a
    return total


def test_small_floats_are_rounded_just_as_numba_rounds_them():
    ours, numbas = np.zeros((2, 1), dtype_of(Sheet))
    plain = numba.njit(narrow_floats)
    assert compiled(narrow_floats)(ours, 7, 3) == plain(numbas[0], 7, 3)
    assert ours["double"] == numbas["double"] != np.float64(np.float32(0.1)) * 7


def sometimes_unset(sheet: Sheet, a: int, b: int) -> float:
    for at in range(a):
        last = at
    return last


def wrong_record(sheet: Sheet, a: int, b: int) -> float:
    return counted(sheet.spare)


def allocating(sheet: Sheet, a: int, b: int) -> float:
    return np.zeros(a)[0]


def listing(sheet: Sheet, a: int, b: int) -> float:
    return [a, b][0]


def misspelt(sheet: Sheet, a: int, b: int) -> float:
    return sheet.hole


def without_a_result(sheet: Sheet, a: int, b: int) -> float:  # noqa: RET503
    if a:
        return b


@pytest.mark.parametrize(
    ("rule", "line", "reason"),
    [
        (sometimes_unset, 3, "last is not set"),
        (wrong_record, 1, "a record of small, signed"),
        (allocating, 1, "zeros is no rule"),
        (listing, 1, "nothing like"),
        (misspelt, 1, "no field hole"),
        (without_a_result, 0, "without a result"),
    ],
)
def test_what_rules_may_not_do_is_refused_with_its_line(rule, line, reason):
    with pytest.raises(TypeError, match=f"py:{rule.__code__.co_firstlineno + line}: .*{reason}"):
        compiled(rule)


def test_a_file_edited_after_its_import_is_not_compiled_in_place_of_what_was_imported(tmp_path):
    (path := tmp_path / "game.py").write_text("def rule(x):\n    return x + 1\n")
    exec(compile(path.read_text(), path, "exec"), scope := {})
    jit.rule(scope["rule"])
    path.write_text("def rule(x):\n    return x + 20\n")
    linecache.checkcache(str(path))
    assert ast.unparse(definition_of(scope["rule"])).endswith("x + 1")


def test_a_rule_without_a_source_file_is_refused():
    exec("def rule(x):\n    return x", scope := {})
    with pytest.raises(TypeError, match="not in a source file"):
        definition_of(scope["rule"])
