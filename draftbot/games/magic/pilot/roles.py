"""What an ability is for, read from its effects."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from draftbot.games.magic.description import Ability, Definition, Effect, Term
from draftbot.games.magic.pilot.records import Role
from draftbot.games.magic.pilot.usual_value import filters_of, is_own_trigger, on_one, usual
from draftbot.games.magic.vocabulary import (
    IN_PLAY,
    PERMANENT_TYPES,
    TARGETS,
    Duration,
    Event,
    Kind,
    Measure,
    Op,
    Rule,
    Side,
    Subject,
    Trait,
    Zone,
    union,
)

_HARMS = (Op.DAMAGE, Op.DESTROY, Op.GAIN_CONTROL, Op.MOVE)
_AIMED = (Subject.ALL, Subject.SELF, Subject.HOST)
_CLEAR_HARM = -0.6


def after_costs(ability: Ability) -> tuple[Effect, ...]:
    ops = [effect.op for effect in ability.effects]
    return ability.effects[ops.index(Op.COSTS_PAID) + 1 if Op.COSTS_PAID in ops else 0 :]


def _aimed(ability: Ability) -> list[Effect]:
    effects = after_costs(ability)
    return [effect for effect in effects if effect.subject & TARGETS or effect.subject in _AIMED]


def _blinks(ability: Ability) -> bool:
    exiled: list[int] = []
    for effect in after_costs(ability):
        is_return = (effect.op, effect.value) == (Op.MOVE, Zone.BATTLEFIELD)
        is_delay = effect.token and not effect.token.traits & PERMANENT_TYPES
        if (is_return and effect.subject in exiled) or (is_delay and effect.agent in exiled):
            return True
        if (effect.op, effect.value) == (Op.MOVE, Zone.EXILE) and effect in _aimed(ability):
            exiled.append(effect.subject)
    return False


def removes(effect: Effect, ability: Ability) -> bool:
    filters = filters_of(effect, ability)
    is_shrink = effect.op == Op.MODIFY and usual(effect.toughness) < 0
    may_be_theirs = bool(filters and filters[0].zones & IN_PLAY and filters[0].side != Side.YOURS)
    return may_be_theirs and (effect.op in _HARMS or is_shrink)


def _pumps(ability: Ability) -> bool:
    return any(
        (effect.op == Op.MODIFY and effect.duration != Duration.FOREVER)
        or (effect.op == Op.COUNTERS and ability.kind == Kind.CAST)
        for effect in _aimed(ability)
    )


@cache
def role_of(ability: Ability) -> Role:
    ops = {effect.op for effect in after_costs(ability)}
    if Op.COUNTER_SPELL in ops:
        return Role.COUNTERS
    if _blinks(ability):
        return Role.BLINKS
    if any(removes(effect, ability) for effect in _aimed(ability)):
        return Role.REMOVES
    if any(effect.op == Op.TAP for effect in _aimed(ability)):
        return Role.TAPS_DOWN
    if (
        ability.rules & (Rule.INSTANT_SPEED | Rule.WHILE_FACE_DOWN) != Rule.INSTANT_SPEED
        or not ops.isdisjoint((Op.ADD_MANA, Op.ALLOW_PLAY))
        or (Op.ENTER in ops and ability.targets)
        or any(term.measure == Measure.STEP for term in ability.condition)
    ):
        return Role.DEVELOPS
    return Role.TRICK if _pumps(ability) else Role.WAITS


def followers(card: Definition, play: Ability) -> Iterator[int]:
    """The places, among the card's abilities, of the triggers that this play sets off at once."""
    events: list[tuple[int, Term | None]] = [
        (effect.value, effect.amount[0]) for effect in play.effects if effect.op == Op.ANNOUNCE
    ]
    if any(effect.op == Op.ENTER and not effect.how for effect in play.effects):
        events.append((Event.ENTERS, None))
    if play.kind == Kind.CAST:
        events.append((Event.IS_CAST, None))
    if play.rules & Rule.WHILE_FACE_DOWN:
        events.append((Event.TURNS_UP, None))
    for at, ability in enumerate(() if play.face else card.abilities):
        terms = pairwise(ability.condition)
        wanted = next(
            (term for before, term in terms if before.measure == Measure.EVENT_AMOUNT), None
        )
        if any(
            is_own_trigger(ability, event) and amount in (None, wanted) for event, amount in events
        ):
            yield at


def flash_trigger(card: Definition, play: Ability) -> Ability | None:
    """The arrival that a permanent has flash for: a counter, removal or trick with a target."""
    if play.kind != Kind.CAST or role_of(play) != Role.WAITS:
        return None
    for trigger in (card.abilities[at] for at in followers(card, play)):
        is_answer = role_of(trigger) in (Role.COUNTERS, Role.REMOVES) or _pumps(trigger)
        if is_answer and trigger.targets:
            return trigger
    return None


def role_on(card: Definition, play: Ability) -> Role:
    if not (trigger := flash_trigger(card, play)):
        return role_of(play)
    return role_of(trigger) if role_of(trigger) in (Role.COUNTERS, Role.REMOVES) else Role.TRICK


def _is_harm(effect: Effect) -> bool:
    is_rescue = effect.op == Op.MOVE and effect.value in (Zone.HAND, Zone.BATTLEFIELD)
    is_pump = effect.op == Op.MODIFY and usual(effect.amount) > 0 and usual(effect.toughness) < 0
    return not (is_rescue or is_pump) and on_one(effect) < _CLEAR_HARM


def harmed_slots(ability: Ability, card: Definition | None = None) -> int:
    """Of the targets that may be either player's. `card` is what the ability casts."""
    effects = after_costs(ability)
    if role_of(ability) == Role.BLINKS or any(effect.op == Op.ALLOW_PLAY for effect in effects):
        return 0
    slots = union(*(e.subject for e in effects if e.subject // TARGETS == 1 and _is_harm(e)))
    if card and card.traits & Trait.AURA and ability.kind == Kind.CAST:
        lasting = [part for part in card.abilities if part.kind in (Kind.STATIC, Kind.TRIGGERED)]
        on_host = [e for part in lasting for e in part.effects if e.subject == Subject.HOST]
        slots |= sum(map(on_one, on_host)) < _CLEAR_HARM
    sides = [
        target.filters[0].side if target.filters else Side.EITHER for target in ability.targets
    ]
    return slots & union(*(1 << slot for slot, side in enumerate(sides) if side == Side.EITHER))


def is_means(ability: Ability) -> bool:
    def is_step(effect: Effect) -> bool:
        is_passing = effect.op == Op.MODIFY and effect.duration == Duration.THIS_TURN
        return effect.op in (Op.ADD_MANA, Op.MARK) or (
            is_passing and effect.subject == Subject.SELF
        )

    return bool(after_costs(ability)) and all(map(is_step, after_costs(ability)))


def marks(ability: Ability) -> int:
    effects = [effect for effect in after_costs(ability) if effect.op != Op.ANNOUNCE]
    only_marks = all((effect.op, effect.subject) == (Op.MARK, Subject.SELF) for effect in effects)
    return union(*(effect.value for effect in effects)) if only_marks else 0


def fetches_land(ability: Ability) -> bool:
    searches = [
        effect.filters[0]
        for effect in ability.effects
        if effect.op == Op.CHOOSE and effect.filters[0].zones == 1 << Zone.LIBRARY
    ]
    return not ability.targets and any(wanted.all_traits & Trait.LAND for wanted in searches)
