"""A card's abilities as a flat list, with what each effect is aimed at and whom it helps."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from draftbot.games.magic.description import Ability, Amount, Definition, Effect, Filter, Filters
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    IN_PLAY,
    TARGETS,
    Counter,
    EffectFlag,
    Kind,
    Measure,
    Op,
    Relation,
    Rule,
    Side,
    Subject,
    Trait,
    Zone,
    union,
)

DISABLING = union(Trait.CANT_ATTACK, Trait.DOESNT_UNTAP, Trait.SILENCED)
_HANDICAPS = union(DISABLING, Trait.CANT_BLOCK, Trait.MUST_ATTACK, Trait.CANT_ACTIVATE)
_PLUMBING = (
    Op.SKIP_UNLESS, Op.MAY, Op.PAY, Op.CHOOSE, Op.COSTS_PAID, Op.ENTER, Op.LOOK, Op.SHUFFLE,
    Op.ANNOUNCE, Op.SET_X, Op.CHOOSE_TYPE, Op.CHOOSE_COLOR,
)  # fmt: skip
_SELF = (Filter(side=Side.YOURS, relation=Relation.SELF),)
_YOU, _OPPONENT = ((Filter(1 << Zone.PLAYERS, side),) for side in (Side.YOURS, Side.THEIRS))
_OTHER_SIDE: dict[int, int] = {Side.YOURS: Side.THEIRS, Side.THEIRS: Side.YOURS}


class Action(NamedTuple):
    """An effect in its place."""

    effect: Effect
    aim: Filters
    """What it applies to, with sides as the card's controller sees them. Empty if not known."""
    is_cost: bool

    @property
    def is_plumbing(self) -> bool:
        return self.effect.op in _PLUMBING or self.effect.subject == Subject.LOOKED_AT

    @property
    def is_on_self(self) -> bool:
        return self.effect.subject == Subject.SELF

    @property
    def is_on_yours(self) -> bool:
        """Where either side's would do, a player helps their own and harms the other's."""
        sides = {side_of(option) for option in self.aim}
        if Side.EITHER in sides or len(sides) > 1:
            return is_kind(self.effect, self.aim)
        return sides == {Side.YOURS}

    @property
    def hurts_you(self) -> bool:
        is_own_loss = self.is_on_yours and is_harmful(self.effect, self.aim)
        return is_own_loss and not self.is_cost


class Use(NamedTuple):
    """One ability or mode."""

    ability: Ability
    actions: tuple[Action, ...]
    host: Filters
    """What an Aura or Equipment goes on."""
    is_direct: bool
    """It is on the card as it is cast: not on its back or a token, nor granted to another."""


def uses_of(card: Definition, is_direct: bool = True) -> Iterator[Use]:
    casts = [ability for ability in card.abilities if ability.kind == Kind.CAST]
    host: Filters = (Filter(side=Side.YOURS, all_traits=Trait.CREATURE),)
    if card.traits & Trait.AURA and casts and casts[0].targets:
        host = casts[0].targets[0].filters
    for ability in card.abilities:
        if not ability.rules & Rule.WHILE_FACE_DOWN:
            yield from _uses(ability, host, is_direct)
    if card.back:
        yield from uses_of(card.back, is_direct=False)


def _uses(ability: Ability, host: Filters, is_direct: bool) -> Iterator[Use]:
    actions = tuple(_actions(ability, host))
    yield Use(ability, actions, host, is_direct)
    for mode in ability.modes:
        whole = replace(ability, effects=mode.effects, targets=mode.targets, modes=())
        yield from _uses(whole, host, is_direct)
    if ability.face:
        yield from uses_of(ability.face, is_direct=False)
    for action in actions:
        effect = action.effect
        if effect.ability and effect.op == Op.REFLEX:
            then = replace(ability, effects=effect.ability.effects, targets=effect.ability.targets)
            yield from _uses(replace(then, modes=effect.ability.modes), host, is_direct)
        elif effect.ability and effect.op == Op.MODIFY and not _is_theirs(action.aim):
            yield from _uses(effect.ability, host, is_direct=False)
        elif effect.token and effect.subject == Subject.YOU and not _is_rule(effect.token):
            yield from uses_of(effect.token, is_direct=False)


def _is_theirs(aim: Filters) -> bool:
    return all(option.side == Side.THEIRS for option in aim)


def _is_rule(token: Definition) -> bool:
    """The Ring, a dungeon or speed is kept as a token that is no permanent and has stages."""
    stages = sum(len(ability.modes) or 1 for ability in token.abilities)
    return not token.traits and stages > 2


def _actions(ability: Ability, host: Filters) -> Iterator[Action]:
    ops = [effect.op for effect in ability.effects]
    paid = ops.index(Op.COSTS_PAID) if Op.COSTS_PAID in ops else -1
    it: Filters = ()
    for at, effect in enumerate(ability.effects):
        aim = aim_of(effect.subject, ability, host, it, effect.filters)
        if effect.op == Op.CHOOSE:
            # Its filter is worded from the side of whoever chooses.
            aim = it = effect.filters if effect.subject == Subject.YOU else _turned(effect.filters)
        elif effect.op in (Op.TOKEN, Op.COPY):
            it = _SELF
        elif effect.op == Op.MOVE and not effect.how & EffectFlag.ASIDE:
            it = aim
        yield Action(effect, aim, at < paid)


def _turned(filters: Filters) -> Filters:
    return tuple(replace(one, side=_OTHER_SIDE.get(one.side, Side.THEIRS)) for one in filters)


def aim_of(
    subject: int, ability: Ability, host: Filters, it: Filters = (), every: Filters = ()
) -> Filters:
    if subject & CONTROLLER_OF:
        return _OPPONENT
    if subject & TARGETS:
        targets = (target for at, target in enumerate(ability.targets) if subject >> at & 1)
        return tuple(option for target in targets for option in target.filters)
    by_subject: dict[int, Filters] = {
        Subject.SELF: _SELF,
        Subject.YOU: _YOU,
        Subject.OPPONENT: _OPPONENT,
        Subject.EVENT: ability.filters,
        Subject.HOST: host,
        Subject.ALL: every,
        Subject.IT: it,
        Subject.LOOKED_AT: (Filter(1 << Zone.LOOKED_AT),),
    }
    return by_subject.get(subject, ())


def side_of(option: Filter) -> int:
    is_yours = option.zones == 1 << Zone.LOOKED_AT or option.relation == Relation.SELF
    return option.side or (Side.YOURS if is_yours else Side.EITHER)


def is_in(aim: Filters, *zones: Zone) -> bool:
    """Whether some of it is looked for in these zones and no others."""
    mask = union(*(1 << zone for zone in zones))
    return any(not option.zones & ~mask for option in aim)


def is_in_play(aim: Filters) -> bool:
    return any(option.zones & IN_PLAY for option in aim)


def constant(amount: Amount) -> int | None:
    return amount[0].value if [term.measure for term in amount] == [Measure.CONSTANT] else None


def is_negative(amount: Amount) -> bool:
    if (value := constant(amount)) is not None:
        return value < 0
    return any(term.measure == Measure.CONSTANT and term.value < 0 for term in amount[-2:])


def makes_small(effect: Effect) -> bool:
    is_set = effect.op == Op.MODIFY and effect.how & EffectFlag.SETS_BASE
    return bool(is_set) and constant(effect.amount) in (0, 1)


def is_harmful(effect: Effect, aim: Filters) -> bool:
    """To what it is aimed at."""
    match effect.op:
        case Op.MOVE:
            return is_in_play(aim) and effect.value != Zone.BATTLEFIELD
        case Op.COUNTERS:
            is_bad = effect.value in (Counter.MINUS, Counter.STUN, Counter.POISON)
            return is_bad != is_negative(effect.amount)
        case Op.MODIFY:
            shrinks = is_negative(effect.amount) or is_negative(effect.toughness)
            grows = (constant(effect.amount) or 0) > 0 and not effect.how & EffectFlag.SETS_BASE
            return bool(effect.traits & _HANDICAPS or shrinks) and not grows
    return effect.op in (
        Op.DAMAGE, Op.DESTROY, Op.SACRIFICE, Op.DISCARD, Op.LOSE_LIFE, Op.TAP, Op.COUNTER_SPELL,
        Op.GAIN_CONTROL, Op.LOSE_GAME,
    )  # fmt: skip


def is_kind(effect: Effect, aim: Filters) -> bool:
    """Whether a player would want it for their own."""
    match effect.op:
        case Op.MOVE:
            return effect.value in (Zone.HAND, Zone.BATTLEFIELD) and not is_in_play(aim)
        case Op.MODIFY if effect.how & EffectFlag.SETS_BASE:
            return (constant(effect.amount) or 0) > 2
        case Op.MODIFY | Op.COUNTERS:
            return not is_harmful(effect, aim)
    return effect.op in (Op.UNTAP, Op.ATTACH, Op.DRAW, Op.GAIN_LIFE)
