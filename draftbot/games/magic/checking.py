"""Refusing a stored card that would lead the engine outside its tables, which it does not check."""

from dataclasses import fields
from functools import cache
from typing import Any

from draftbot.games.magic.description import (
    ONE,
    ZERO,
    Ability,
    Amount,
    Definition,
    Effect,
    Filter,
    Term,
)
from draftbot.games.magic.vocabulary import (
    CARD_ZONES,
    OPERATORS,
    TARGET_SLOTS,
    Kind,
    Measure,
    Op,
    Zone,
)

_SHORT = range(-999, 1000)
_NUMBERS: dict[str, Any] = {
    "measure": set(Measure) - {Measure.END},
    "zone": CARD_ZONES,
    "mana_amount": _SHORT,
    **dict.fromkeys(("low", "high", "mana_value", "power", "toughness"), _SHORT),
}
"""Other numbers were stored as words, which reading has checked."""
_DESTINATIONS = (Zone.LIBRARY, Zone.HAND, Zone.GRAVEYARD, Zone.EXILE, Zone.BOTTOM)
_EFFECT_VALUES: dict[int, Any] = {
    Op.MOVE: (*_DESTINATIONS, Zone.BATTLEFIELD),
    Op.COUNTER_SPELL: _DESTINATIONS,
    Op.ALLOW_PLAY: range(100),
    **dict.fromkeys((Op.SKIP_UNLESS, Op.MAY, Op.PAY), range(1000)),
}
_TERM_VALUES: dict[int, Any] = {
    Measure.ZONE_SIZE: CARD_ZONES,
}
_DEEPEST_SUM = 16
_TEXTS = tuple[str, ...]


def check(part: Any) -> None:
    """Raises ValueError or TypeError."""
    for name, kind in _fields_of(part.__class__):
        value = getattr(part, name)
        if kind is int:
            _require(isinstance(value, int) and value in _NUMBERS.get(name, (value,)), name)
        elif kind is float:
            _require(isinstance(value, int | float) and 0 <= value <= 1, name)
        elif kind is str:
            _require(isinstance(value, str), name)
        elif value is not ONE and value is not ZERO:
            _check_parts(name, kind, value)
    if isinstance(part, Effect):
        _require(part.value in _EFFECT_VALUES.get(part.op, (part.value,)), "an effect's value")
        _require(part.op != Op.TOKEN or isinstance(part.token, Definition), "a token")
    elif isinstance(part, Term):
        _require(part.value in _TERM_VALUES.get(part.measure, _SHORT), "an amount's value")
    elif isinstance(part, Filter):
        bounds = filter(None, (part.low_plus, part.high_plus))
        _require(
            not any(bound.filters or bound.measure in OPERATORS for bound in bounds), "a bound"
        )
    elif isinstance(part, Ability):
        is_paid = part.kind not in (Kind.CAST, Kind.ACTIVATED) or not part.effects
        is_paid |= any(effect.op == Op.COSTS_PAID for effect in part.effects)
        _require(len(part.targets) <= TARGET_SLOTS and is_paid, "an ability")
        needs_one = part.kind in (Kind.LIMITED_MANA, Kind.DAMAGE_CHANGE)
        _require(not needs_one or len(part.effects) == 1, "an ability's effects")


@cache
def _fields_of(part: type) -> list[tuple[str, Any]]:
    return [(field.name, field.type) for field in fields(part)]


def _check_parts(name: str, kind: Any, value: Any) -> None:
    if kind == _TEXTS:
        _require(all(isinstance(text, str) for text in value), name)
    elif kind == Amount:
        _check_amount(value)
    for inner in value if isinstance(value, tuple) else (value,):
        if not (inner is None or isinstance(inner, int | float | str | tuple)):
            check(inner)


def _check_amount(amount: Amount) -> None:
    depth = 0
    for term in amount:
        depth += -1 if term.measure in OPERATORS else 1
        _require(1 <= depth <= _DEEPEST_SUM, "an amount")
    _require(depth == 1, "an amount")


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} is out of range")
