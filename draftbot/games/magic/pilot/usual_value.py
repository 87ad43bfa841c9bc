"""What abilities and cards are usually worth, judged from what they do and outside any game."""

from functools import cache

from draftbot.cards.mana import parse_cost
from draftbot.games.magic.description import Ability, Amount, Definition, Effect, Filters
from draftbot.games.magic.pilot.position_value import LOYALTY_POINT, PARTING_SHARE, body_value
from draftbot.games.magic.vocabulary import (
    IN_PLAY,
    MANA,
    PERMANENT_TYPES,
    TARGETS,
    Counter,
    Duration,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    Relation,
    Rule,
    Side,
    Subject,
    Trait,
    Zone,
)

AT_ONCE = (Event.ENTERS, Event.UNLOCKS, Event.IS_CAST)
_CARD, _CREATURE, _CHOSEN_CARD, _REANIMATED, _BOUNCE = 2.8, 5.0, 3.2, 3.8, -2.0
_FACE_DAMAGE, _CREATURE_DAMAGE = -0.45, -1.4
_DISCOUNT, _LIMITED_MANA, _WARD, _HOLDS_A_CARD, _MANA_ROCK, _MOST_ONGOING = (
    0.7,
    0.6,
    0.4,
    4.0,
    1.2,
    14,
)
_FODDER_SHARE, _SHRINK_SHARE, _PUMP_SHARE, _VEHICLE_SHARE, _NARROW_SHARE = 0.4, 0.8, 0.25, 0.6, 0.5
_USUAL_AMOUNT, _LARGEST_AMOUNT, _USUAL_SIZE, _UNPRINTED_SIZE, _USUAL_TEAM = 2.0, 4, 3, (2, 2), 2.2
_LIKELY, _EVEN = 0.8, 0.5
# How often an ability is used in its card's life. Each mana makes an activated one rarer.
_TURNS_IN_PLAY, _LOYALTY_USES, _FREE_USES, _RARER_BY_MANA = 3.0, 2.5, 2.2, 0.6
_ONE_ACTIVATION, _ONE_TRIGGER, _SACRIFICE_CHANCE, _MANA_PRICE = 0.7, 0.9, 0.6, 0.15
# How often in a turn cycle an event happens: to any object, or to the ability's own source.
_FREQUENCY: dict[int, float] = {
    Event.UPKEEP: 1.0, Event.FIRST_MAIN: 1.0, Event.COMBAT: 1.0, Event.END_OF_COMBAT: 1.0,
    Event.SECOND_MAIN: 1.0, Event.END_STEP: 1.0,
    Event.ENTERS: 0.6, Event.ATTACKS: 0.7, Event.DECLARES_ATTACK: 0.6, Event.DRAWS: 1.1,
    Event.IS_CAST: 0.45, Event.SPENDS: 0.7, Event.DIES: 0.4, Event.HITS_PLAYER: 0.4,
    Event.GAINS_LIFE: 0.35, Event.FULLY_UNLOCKS: 0.05,
}  # fmt: skip
_OWN_FREQUENCY: dict[int, float] = {
    Event.ATTACKS: 0.55,
    Event.HITS_PLAYER: 0.3,
    Event.ADVANCES: 0.3,
}
_RARELY = 0.15
# Other ops and counters are worth only what the abilities that read them are.
_PER_UNIT: dict[int, float] = {
    Op.DRAW: _CARD, Op.GAIN_LIFE: 0.3, Op.LOSE_LIFE: _FACE_DAMAGE, Op.MILL: 0.08, Op.LOOK: 0.2,
    Op.DISCARD: -2.0, Op.TAP: -0.7, Op.UNTAP: 0.3, Op.COPY: 3.5, Op.COUNTER_SPELL: -4.0,
    Op.COPY_SPELL: 3.5, Op.ALLOW_PLAY: 1.8, Op.ADD_MANA: 0.3, Op.TRANSFORM: 2.0, Op.ATTACH: 1.0,
    Op.LOSE_GAME: -10.0, Op.PROLIFERATE: 0.7, Op.DESTROY: -_CREATURE,
    Op.SACRIFICE: -_FODDER_SHARE * _CREATURE, Op.BECOME_COPY: 2.0,
}  # fmt: skip
_PER_COUNTER: dict[int, float] = {
    Counter.PLUS: 1.4, Counter.MINUS: -1.5, Counter.STUN: -1.0, Counter.PREPARED: 2.2,
    Counter.LOYALTY: LOYALTY_POINT, Counter.ENERGY: 0.45, Counter.POISON: -0.5,
    Counter.SHIELD: 2.0, Counter.REGENERATION: 0.3, Counter.EXTRA_TURNS: 6.0,
    Counter.EXTRA_COMBATS: 1.5, Counter.TEMPTATIONS: 0.8, Counter.VENTURES: 1.0,
}  # fmt: skip


def usual(amount: Amount) -> float:
    is_constant = len(amount) == 1 and amount[0].measure == Measure.CONSTANT
    return amount[0].value if is_constant else _USUAL_AMOUNT


def _chance(condition: Amount) -> float:
    if len(condition) == 1 and condition[0].measure in (Measure.DID, Measure.YOUR_TURN):
        return _LIKELY
    is_constant = condition[0].measure == Measure.CONSTANT == condition[-1].measure
    return usual(condition) if is_constant else _EVEN


def filters_of(effect: Effect, ability: Ability) -> Filters:
    if effect.subject & TARGETS:
        slot = (effect.subject & -effect.subject).bit_length() - 1
        return ability.targets[slot].filters if slot < len(ability.targets) else ()
    return effect.filters


def _modification(effect: Effect) -> float:
    power, toughness = round(usual(effect.amount)), round(usual(effect.toughness))
    base = 0 if effect.how & EffectFlag.SETS_BASE else _USUAL_SIZE
    gain = body_value(base + power, base + toughness, effect.traits)
    if base or not effect.traits & ~effect.lost_traits & Trait.CREATURE:
        gain -= body_value(_USUAL_SIZE, _USUAL_SIZE, 0)
    if effect.ability:
        gain += ongoing(effect.ability)
    if effect.lost_traits & ~effect.traits & Trait.CREATURE:
        gain -= _CREATURE
    if effect.duration == Duration.FOREVER:
        return gain
    return gain * (_SHRINK_SHARE if toughness < 0 else _PUMP_SHARE)


def on_one(effect: Effect, zones: int = IN_PLAY) -> float:
    """The value of one unit of the effect to the controller of a typical subject in these zones."""
    op = effect.op
    if op == Op.DAMAGE:
        return _FACE_DAMAGE if zones == 1 << Zone.PLAYERS else _CREATURE_DAMAGE
    if op == Op.GAIN_CONTROL:
        return -_CREATURE * (2 if effect.duration == Duration.FOREVER else _FODDER_SHARE)
    if op == Op.MOVE and zones & IN_PLAY:
        return _BOUNCE if effect.value == Zone.HAND else -_CREATURE
    if op == Op.MOVE:
        gained = {Zone.HAND: _CHOSEN_CARD, Zone.BATTLEFIELD: _REANIMATED}.get(
            Zone(effect.value), 0.0
        )
        return gained - (_CARD if zones == 1 << Zone.HAND else 0.0)
    if op == Op.COUNTERS:
        return _PER_COUNTER.get(effect.value, 0.0)
    if op == Op.MODIFY:
        return _modification(effect)
    return whole(effect.token) if op == Op.TOKEN and effect.token else _PER_UNIT.get(op, 0.0)


def _units(effect: Effect) -> float:
    return 1 if effect.op == Op.MODIFY else usual(effect.amount)


def _on_chosen(effect: Effect, choice: Effect) -> float:
    value = on_one(effect, choice.filters[0].zones) * _units(effect)
    if (choice.subject != Subject.YOU) != (choice.filters[0].side == Side.THEIRS):
        return abs(value)
    return max(value, 0) if choice.how & EffectFlag.UP_TO else value


def _on_subjects(effect: Effect, ability: Ability) -> float:
    if effect.op == Op.REFLEX and effect.ability:
        return typical(effect.ability)
    filters, subject = filters_of(effect, ability), effect.subject
    if subject == Subject.SELF and ability.zone != Zone.BATTLEFIELD:
        zones = 1 << (Zone.STACK if ability.kind == Kind.CAST else ability.zone)
    elif subject in (Subject.YOU, Subject.OPPONENT):
        zones = 1 << Zone.PLAYERS
    elif filters:
        zones = filters[0].zones
    else:
        zones = 1 << Zone.LOOKED_AT if subject == Subject.LOOKED_AT else IN_PLAY
    is_return = effect.op == Op.MOVE and effect.value == Zone.BATTLEFIELD
    value = on_one(effect, 1 << Zone.GRAVEYARD if is_return else zones)
    side = filters[0].side if filters else Side.YOURS
    if subject == Subject.OPPONENT or side == Side.THEIRS:
        value = -value
    elif side == Side.EITHER or subject == Subject.HOST:
        value = abs(value)
    is_team = subject == Subject.ALL and zones != 1 << Zone.PLAYERS and side != Side.EITHER
    return value * (_USUAL_TEAM if is_team and filters and not filters[0].any_subtypes else 1.0)


@cache
def unit_values(ability: Ability) -> tuple[float, ...]:
    """For each effect. What is done to chosen objects is counted with the choosing."""
    values, choice = [0.0] * len(ability.effects), None
    for at, effect in enumerate(ability.effects):
        if effect.op in (Op.CHOOSE, Op.TOKEN, Op.COPY):
            choice = at if effect.op == Op.CHOOSE else None
        if choice is not None and choice != at and effect.subject == Subject.IT:
            values[choice] += _on_chosen(effect, ability.effects[choice])
        else:
            values[at] = _on_subjects(effect, ability)
    return tuple(values)


@cache
def typical(ability: Ability) -> float:
    """Of one use."""
    if ability.modes:
        return max(map(typical, ability.modes))
    total, chances = 0.0, [1.0] * len(ability.effects)
    for at, (effect, value) in enumerate(zip(ability.effects, unit_values(ability), strict=True)):
        if effect.op == Op.SKIP_UNLESS:
            for later in range(at + 1, min(at + 1 + effect.value, len(chances))):
                chances[later] *= _chance(effect.amount) or _EVEN
        total += chances[at] * value * min(_units(effect), _LARGEST_AMOUNT)
    is_optional = any(effect.op in (Op.MAY, Op.PAY) for effect in ability.effects)
    return max(total, 0) if is_optional else total


def is_own_trigger(ability: Ability, *events: int) -> bool:
    is_about_itself = bool(ability.filters) and ability.filters[0].relation == Relation.SELF
    return ability.kind == Kind.TRIGGERED and ability.event in events and is_about_itself


def _activations(ability: Ability) -> float:
    value, mana = typical(ability), parse_cost(ability.mana).value
    if any(
        (effect.op, effect.subject) == (Op.SACRIFICE, Subject.SELF) for effect in ability.effects
    ):
        return max(value - _PER_UNIT[Op.SACRIFICE] - _MANA_PRICE * mana, 0) * _SACRIFICE_CHANCE
    uses = (
        _LOYALTY_USES if ability.rules & Rule.LOYALTY else _FREE_USES / (1 + _RARER_BY_MANA * mana)
    )
    return max(value, 0) * (min(uses, _ONE_ACTIVATION) if ability.rules & Rule.ONCE else uses)


@cache
def ongoing(ability: Ability) -> float:
    """Over the time that its card stays on the battlefield."""
    if ability.zone != Zone.BATTLEFIELD or ability.rules & Rule.WHILE_FACE_DOWN:
        return 0.0
    if ability.kind in (Kind.DISCOUNT, Kind.SHARED_RULES, Kind.DAMAGE_CHANGE, Kind.ECHO):
        return _DISCOUNT
    if ability.kind == Kind.LIMITED_MANA:
        return 0.0 if ability.rules else _LIMITED_MANA
    if ability.kind == Kind.STATIC:
        shows_in_body = ability.effects and ability.effects[0].subject == Subject.SELF
        return 0.0 if shows_in_body else typical(ability) * _chance(ability.condition)
    if ability.rules & Rule.WARD:
        return _WARD
    if ability.kind == Kind.ACTIVATED:
        return _activations(ability)
    if ability.kind != Kind.TRIGGERED or is_own_trigger(
        ability, *AT_ONCE, Event.DIES, Event.LEAVES
    ):
        return 0.0
    frequencies = _OWN_FREQUENCY if is_own_trigger(ability, ability.event) else _FREQUENCY
    times = _TURNS_IN_PLAY * frequencies.get(ability.event, _RARELY) * _chance(ability.condition)
    if ability.filters and (ability.filters[0].any_subtypes or ability.filters[0].stat):
        times *= _NARROW_SHARE
    return typical(ability) * (min(times, _ONE_TRIGGER) if ability.rules & Rule.ONCE else times)


def card_ongoing(card: Definition) -> float:
    """Activated abilities compete for mana, so only the best counts."""
    activated = [ongoing(ability) for ability in card.abilities if ability.kind == Kind.ACTIVATED]
    others = [ongoing(ability) for ability in card.abilities if ability.kind != Kind.ACTIVATED]
    total = min(sum(others) + max(activated, default=0.0), _MOST_ONGOING)
    if any(
        effect.how & EffectFlag.HELD for ability in card.abilities for effect in ability.effects
    ):
        total += _HOLDS_A_CARD
    if card.traits & MANA and not card.traits & (Trait.CREATURE | Trait.LAND):
        total += _MANA_ROCK
    if not card.traits & Trait.CREATURE:
        total += _VEHICLE_SHARE * body_value(card.power, card.toughness, card.traits)
    return total


def own_triggers(card: Definition, *events: int) -> float:
    triggers = [ability for ability in card.abilities if is_own_trigger(ability, *events)]
    return sum(typical(trigger) * _chance(trigger.condition) for trigger in triggers)


def lasting(card: Definition) -> float:
    """As a permanent, once it has arrived."""
    # A body of no printed size gets one from counters or a static ability.
    is_printed = card.toughness or card.traits & Trait.TOKEN or not card.abilities
    size = (card.power, card.toughness) if is_printed else _UNPRINTED_SIZE
    body = body_value(*size, card.traits) if card.traits & Trait.CREATURE else 0.0
    counters = sum(typical(ability) for ability in card.abilities if ability.kind == Kind.AS_ENTERS)
    parting = PARTING_SHARE * own_triggers(card, Event.DIES, Event.LEAVES)
    return body + max(counters, 0) + card_ongoing(card) + parting


def casts_of(card: Definition) -> list[Ability]:
    return [way for way in card.abilities if way.kind == Kind.CAST and way.zone == Zone.HAND]


@cache
def whole(card: Definition) -> float:
    spells = list(map(typical, casts_of(card)))
    is_permanent = card.traits & PERMANENT_TYPES or not spells
    return max([lasting(card) + own_triggers(card, *AT_ONCE) if is_permanent else 0.0, *spells])
