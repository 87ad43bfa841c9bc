"""Refusing a stored card that would lead the engine outside its tables, which it does not check."""

from dataclasses import fields
from typing import Any

from draftbot.games.magic.description import Ability, Amount, Definition, Effect, Filter, Term
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    TARGET_SLOTS,
    Counter,
    Event,
    Kind,
    Measure,
    Op,
    Zone,
)

_SHORT = range(-999, 1000)
_RANGES: dict[str, Any] = {
    **dict.fromkeys(("subject", "agent"), range(2 * CONTROLLER_OF)),
    **dict.fromkeys(("all_status", "no_status", "status", "how", "rules"), range(2**31)),
    **dict.fromkeys(
        ("traits", "lost_traits", "all_traits", "any_traits", "no_traits"), range(2**63)
    ),
    "zones": range(2 << max(Zone)),
    "measure": range(1, len(Measure)),
    "op": range(len(Op)),
    "kind": range(len(Kind)),
    "event": range(len(Event)),
    "zone": range(Zone.PLAYERS),
    "value": range(-999, 2**31),
}
_DESTINATIONS = (Zone.LIBRARY, Zone.HAND, Zone.GRAVEYARD, Zone.EXILE, Zone.BOTTOM)
_EFFECT_VALUES: dict[int, Any] = {
    Op.MOVE: (*_DESTINATIONS, Zone.BATTLEFIELD),
    Op.COUNTER_SPELL: _DESTINATIONS,
    Op.COUNTERS: range(len(Counter)),
    Op.ALLOW_PLAY: range(100),
    Op.ANNOUNCE: range(len(Event)),
    **dict.fromkeys((Op.SKIP_UNLESS, Op.MAY, Op.PAY), range(1000)),
}
_TERM_VALUES: dict[int, Any] = {
    Measure.COUNTERS: range(-1, len(Counter)),
    Measure.ZONE_SIZE: range(Zone.PLAYERS),
}
_DEEPEST_SUM = 16


def check(part: Any) -> None:
    """Raises ValueError or TypeError."""
    for field in fields(part):
        value = getattr(part, field.name)
        if field.type is int:
            _require(
                isinstance(value, int) and int(value) in _RANGES.get(field.name, _SHORT), field.name
            )
        elif field.type is str:
            _require(isinstance(value, str), field.name)
        elif field.type == Amount:
            _check_amount(value)
        for inner in value if isinstance(value, tuple) else (value,):
            if not (inner is None or isinstance(inner, int | str)):
                check(inner)
    if isinstance(part, Effect):
        _require(
            int(part.value) in _EFFECT_VALUES.get(part.op, _RANGES["value"]), "an effect's value"
        )
        _require(part.op != Op.TOKEN or isinstance(part.token, Definition), "a token")
    elif isinstance(part, Term):
        _require(part.value in _TERM_VALUES.get(part.measure, _SHORT), "an amount's value")
    elif isinstance(part, Filter):
        bounds = filter(None, (part.low_plus, part.high_plus))
        _require(all(bound.measure < Measure.MATCHES for bound in bounds), "a bound")
    elif isinstance(part, Ability):
        is_paid = part.kind > Kind.ACTIVATED or not part.effects
        is_paid |= any(effect.op == Op.COSTS_PAID for effect in part.effects)
        _require(len(part.targets) <= TARGET_SLOTS and is_paid, "an ability")
        _require(part.kind != Kind.LIMITED_MANA or len(part.effects) == 1, "limited mana")


def _check_amount(amount: Amount) -> None:
    depth = 0
    for term in amount:
        depth += 1 if term.measure < Measure.ADD else -1
        _require(1 <= depth <= _DEEPEST_SUM, "an amount")
    _require(depth == 1, "an amount")


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} is out of range")
