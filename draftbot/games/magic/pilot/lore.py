"""Estimating, from what cards do, how much their abilities are usually worth."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from draftbot.cards.mana import parse_cost
from draftbot.engine_kit.records import Records, new_records
from draftbot.games.magic.description import ONE, Ability, Amount, Definition, Effect, Filters, Term
from draftbot.games.magic.linking import LinkedCards
from draftbot.games.magic.pilot.bodies import body_worth
from draftbot.games.magic.pilot.habits import HABITS
from draftbot.games.magic.pilot.mind import CARD_WORTH, LIFE_SCALE, MOST_FOLLOWERS, Lore, Role
from draftbot.games.magic.vocabulary import (
    FLOW_OPS,
    IN_PLAY,
    MANA,
    PERMANENT_TYPES,
    REAL_COUNTERS,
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
    Status,
    Subject,
    Trait,
    Zone,
)

_CREATURE_WORTH = 5.0
_TURNS_IN_PLAY = 3.0
# How often in a turn cycle an event that is about other things tends to happen.
_FREQUENCY = {
    Event.UPKEEP: 1.0, Event.FIRST_MAIN: 1.0, Event.COMBAT: 1.0, Event.END_OF_COMBAT: 1.0,
    Event.SECOND_MAIN: 1.0, Event.END_STEP: 1.0,
    Event.ENTERS: 0.6, Event.ATTACKS: 0.7, Event.DECLARES_ATTACK: 0.6, Event.DRAWS: 1.1,
    Event.IS_CAST: 0.45, Event.SPENDS: 0.7, Event.DIES: 0.4, Event.HITS_PLAYER: 0.4,
    Event.GAINS_LIFE: 0.35, Event.FULLY_UNLOCKS: 0.05,
}  # fmt: skip
_OWN_FREQUENCY = {Event.ATTACKS: 0.55, Event.HITS_PLAYER: 0.3, Event.ADVANCES: 0.3}
_AT_ONCE = (Event.ENTERS, Event.UNLOCKS, Event.IS_CAST)
_PER_UNIT = {
    Op.DRAW: CARD_WORTH,
    Op.GAIN_LIFE: 0.3,
    Op.LOSE_LIFE: -0.45,
    Op.MILL: 0.08,
    Op.LOOK: 0.2,
    Op.DISCARD: -2.0,
    Op.TAP: -0.7,
    Op.UNTAP: 0.3,
    Op.COPY: 3.5,
    Op.COUNTER_SPELL: -4.0,
    Op.COPY_SPELL: 3.5,
    Op.ALLOW_PLAY: 1.8,
    Op.ADD_MANA: 0.3,
    Op.TRANSFORM: 2.0,
    Op.ATTACH: 1.0,
    Op.LOSE_GAME: -10.0,
    Op.PROLIFERATE: 0.7,
    **dict.fromkeys(
        (*FLOW_OPS, Op.SHUFFLE, Op.ANNOUNCE, Op.REFLEX, Op.MARK, Op.CHOOSE_TYPE, Op.SET_X), 0.0
    ),
}
_PER_COUNTER = {
    Counter.PLUS: 1.4,
    Counter.MINUS: -1.5,
    Counter.STUN: -1.0,
    Counter.PREPARED: 2.2,
    Counter.LOYALTY: 0.7,
    Counter.ENERGY: 0.45,
    Counter.POISON: -0.5,
    Counter.TEMPTATIONS: 0.8,
    # These are worth what the abilities that read them are.
    **dict.fromkeys(
        (
            Counter.OTHER,
            Counter.LEVEL,
            Counter.SPEED,
            Counter.CITY_BLESSING,
            Counter.ENDURING_STORY,
            Counter.FIRST_DOOR,
            Counter.SECOND_DOOR,
        ),
        0.0,
    ),
}
_HARMS = (Op.DAMAGE, Op.DESTROY, Op.GAIN_CONTROL)


def _usual(amount: Amount) -> float:
    return amount[0].value if len(amount) == 1 and amount[0].measure == Measure.CONSTANT else 2.0


def _chance(condition: Amount) -> float:
    if len(condition) == 1 and condition[0].measure in (Measure.DID, Measure.YOUR_TURN):
        return 0.8
    return (
        _usual(condition)
        if condition[0].measure == Measure.CONSTANT == condition[-1].measure
        else 0.5
    )


def _filters_of(effect: Effect, ability: Ability) -> Filters:
    if effect.subject & TARGETS:
        slot = (effect.subject & -effect.subject).bit_length() - 1
        return ability.targets[slot].filters if slot < len(ability.targets) else ()
    return effect.filters


def _on_one(effect: Effect, zones: int) -> float:
    """The worth of one unit of the effect to the controller of a typical subject in these zones."""
    op = effect.op
    if op == Op.DAMAGE:
        return -0.45 if zones == 1 << Zone.PLAYERS else -1.4
    if op in (Op.DESTROY, Op.SACRIFICE, Op.GAIN_CONTROL):
        lasts = op == Op.GAIN_CONTROL and effect.duration == Duration.FOREVER
        return -_CREATURE_WORTH * (2 if lasts else 0.4 if op != Op.DESTROY else 1)
    if op == Op.MOVE:
        if zones & IN_PLAY:
            return -2.0 if effect.value == Zone.HAND else -_CREATURE_WORTH
        gained = {Zone.HAND: CARD_WORTH + 0.4, Zone.BATTLEFIELD: 3.8}.get(Zone(effect.value), 0.0)
        return gained - CARD_WORTH * (zones == 1 << Zone.HAND)
    if op == Op.COUNTERS:
        return _PER_COUNTER[Counter(effect.value)]
    if op == Op.MODIFY:
        power, toughness = (round(_usual(own)) for own in (effect.amount, effect.toughness))
        base = (0, 0) if effect.how & EffectFlag.SETS_BASE else (3, 3)
        gain = body_worth(base[0] + power, base[1] + toughness, effect.traits) - body_worth(3, 3, 0)
        gain += body_worth(3, 3, 0) * bool(
            base == (0, 0) and effect.traits & ~effect.lost_traits & Trait.CREATURE
        )
        gain += _ongoing(effect.ability) if effect.ability else 0
        gain -= _CREATURE_WORTH * bool(effect.lost_traits & ~effect.traits & Trait.CREATURE)
        return gain * (1 if effect.duration == Duration.FOREVER else 0.8 if toughness < 0 else 0.25)
    if op == Op.TOKEN and effect.token:
        return _whole(effect.token)
    return _PER_UNIT[Op(op)]


def _scales(effect: Effect) -> bool:
    return effect.op != Op.MODIFY


@cache
def _unit_worths(ability: Ability) -> tuple[float, ...]:
    """What is done to chosen things is counted with the choosing."""
    worths: list[float] = []
    choice: int | None = None
    for effect in ability.effects:
        filters = _filters_of(effect, ability)
        if effect.op == Op.CHOOSE or effect.op in (Op.TOKEN, Op.COPY):
            choice = len(worths) if effect.op == Op.CHOOSE else None
        if choice is not None and effect.subject == Subject.IT and effect.op != Op.CHOOSE:
            chooser = ability.effects[choice]
            worth = _on_one(effect, chooser.filters[0].zones) * (
                _usual(effect.amount) if _scales(effect) else 1
            )
            is_theirs = (chooser.subject != Subject.YOU) != (chooser.filters[0].side == Side.THEIRS)
            worths[choice] += (
                abs(worth)
                if is_theirs
                else max(worth, 0)
                if chooser.how & EffectFlag.UP_TO
                else worth
            )
            worths.append(0.0)
            continue
        zones = (
            filters[0].zones
            if filters
            else 1 << Zone.LOOKED_AT
            if effect.subject == Subject.LOOKED_AT
            else IN_PLAY
        )
        zones = 1 << Zone.PLAYERS if effect.subject in (Subject.YOU, Subject.OPPONENT) else zones
        if effect.subject == Subject.SELF and ability.zone != Zone.BATTLEFIELD:
            zones = 1 << (Zone.STACK if ability.kind == Kind.CAST else ability.zone)
        is_return = effect.op == Op.MOVE and effect.value == Zone.BATTLEFIELD
        worth = _on_one(effect, 1 << Zone.GRAVEYARD if is_return else zones)
        side = filters[0].side if filters else Side.YOURS
        if effect.op == Op.REFLEX and effect.ability:
            worth = _typical(effect.ability)
        elif effect.subject == Subject.OPPONENT or side == Side.THEIRS:
            worth = -worth
        elif side == Side.EITHER or effect.subject == Subject.HOST:
            worth = abs(worth)
        if effect.subject == Subject.ALL and zones != 1 << Zone.PLAYERS:
            worth *= 1.0 if filters[0].any_subtypes or side == Side.EITHER else 2.2
        worths.append(worth)
    return tuple(worths)


@cache
def _typical(ability: Ability) -> float:
    if ability.modes:
        return max(map(_typical, ability.modes))
    total, chances = 0.0, [1.0] * len(ability.effects)
    for at, (effect, worth) in enumerate(zip(ability.effects, _unit_worths(ability), strict=True)):
        if effect.op == Op.SKIP_UNLESS:
            for later in range(at + 1, min(at + 1 + effect.value, len(chances))):
                chances[later] *= _chance(effect.amount) or 0.5
        total += chances[at] * worth * (min(_usual(effect.amount), 4) if _scales(effect) else 1)
    return max(total, 0) if any(own.op in (Op.MAY, Op.PAY) for own in ability.effects) else total


def _is_own(ability: Ability, *events: int) -> bool:
    is_about_itself = bool(ability.filters) and ability.filters[0].relation == Relation.SELF
    return ability.kind == Kind.TRIGGERED and ability.event in events and is_about_itself


@cache
def _ongoing(ability: Ability) -> float:
    if ability.zone != Zone.BATTLEFIELD or ability.rules & Rule.WHILE_FACE_DOWN:
        return 0.0
    worth = _typical(ability)
    if ability.kind in (Kind.DISCOUNT, Kind.LIMITED_MANA):
        return 0.7 if ability.kind == Kind.DISCOUNT else 0.6 * (not ability.rules)
    if ability.kind == Kind.STATIC:
        return (
            0.0
            if ability.effects and ability.effects[0].subject == Subject.SELF
            else worth * _chance(ability.condition)
        )
    if ability.rules & Rule.WARD:
        return 0.4
    if ability.kind == Kind.ACTIVATED:
        mana = parse_cost(ability.mana).value
        if any(own.op == Op.SACRIFICE and own.subject == Subject.SELF for own in ability.effects):
            return max(worth + 0.4 * _CREATURE_WORTH - 0.15 * mana, 0) * 0.6
        uses = 2.5 if ability.rules & Rule.LOYALTY else 2.2 / (1 + 0.6 * mana)
        return max(worth, 0) * (min(uses, 0.7) if ability.rules & Rule.ONCE else uses)
    if ability.kind != Kind.TRIGGERED or _is_own(ability, *_AT_ONCE, Event.DIES, Event.LEAVES):
        return 0.0
    frequency = (_OWN_FREQUENCY if _is_own(ability, ability.event) else _FREQUENCY).get(
        Event(ability.event), 0.15
    )
    is_narrow = ability.filters and (ability.filters[0].any_subtypes or ability.filters[0].stat)
    times = _TURNS_IN_PLAY * frequency * _chance(ability.condition) * (0.5 if is_narrow else 1)
    return worth * (min(times, 0.9) if ability.rules & Rule.ONCE else times)


def _card_ongoing(card: Definition) -> float:
    worths = [_ongoing(own) for own in card.abilities if own.kind != Kind.ACTIVATED]
    total = sum(worths) + max(
        (_ongoing(own) for own in card.abilities if own.kind == Kind.ACTIVATED), default=0
    )
    holds = any(effect.how & EffectFlag.HELD for own in card.abilities for effect in own.effects)
    is_rock = card.traits & MANA and not card.traits & (Trait.CREATURE | Trait.LAND)
    is_vehicle = not card.traits & Trait.CREATURE and card.toughness
    body = 0.6 * body_worth(card.power, card.toughness, card.traits) if is_vehicle else 0
    return min(total, 14) + 4.0 * holds + 1.2 * bool(is_rock) + body


def _of_own(card: Definition, *events: int) -> float:
    return sum(
        _typical(own) * _chance(own.condition) for own in card.abilities if _is_own(own, *events)
    )


def _lasting(card: Definition) -> float:
    is_creature = card.traits & Trait.CREATURE
    # A body of no printed size gets one from counters or a static ability.
    size = (
        (card.power, card.toughness)
        if card.toughness or card.traits & Trait.TOKEN or not card.abilities
        else (2, 2)
    )
    body = body_worth(*size, card.traits) if is_creature else 0.0
    counters = sum(_typical(own) for own in card.abilities if own.kind == Kind.AS_ENTERS)
    return (
        body
        + max(counters, 0)
        + _card_ongoing(card)
        + 0.6 * _of_own(card, Event.DIES, Event.LEAVES)
    )


@cache
def _whole(card: Definition) -> float:
    spells = [
        _typical(own) for own in card.abilities if own.kind == Kind.CAST and own.zone == Zone.HAND
    ]
    is_permanent = card.traits & PERMANENT_TYPES or not spells
    permanent = _lasting(card) + _of_own(card, *_AT_ONCE) if is_permanent else 0.0
    return max([permanent, *spells])


def _role(ability: Ability) -> int:
    paid_at = next((at for at, own in enumerate(ability.effects) if own.op == Op.COSTS_PAID), -1)
    effects = ability.effects[paid_at + 1 :]
    ops = {effect.op for effect in effects}
    if Op.COUNTER_SPELL in ops:
        return Role.COUNTERS
    aimed = [
        own
        for own in effects
        if own.subject & TARGETS or own.subject in (Subject.ALL, Subject.SELF, Subject.HOST)
    ]
    for at, effect in enumerate(effects):
        returns = [
            own for own in effects[at + 1 :] if own.op == Op.MOVE and own.value == Zone.BATTLEFIELD
        ]
        delays = [
            own for own in effects[at + 1 :] if own.token and not own.token.traits & PERMANENT_TYPES
        ]
        comes_back = [own.subject for own in returns] + [own.agent for own in delays]
        is_exile = effect in aimed and effect.op == Op.MOVE and effect.value == Zone.EXILE
        if is_exile and effect.subject in comes_back:
            return Role.BLINKS
    for effect in aimed:
        filters = _filters_of(effect, ability)
        if filters and filters[0].zones & IN_PLAY and filters[0].side != Side.YOURS:
            is_shrink = effect.op == Op.MODIFY and _usual(effect.toughness) < 0
            if effect.op in _HARMS or effect.op == Op.MOVE or is_shrink:
                return Role.REMOVES
    if any(own.op == Op.TAP for own in aimed):
        return Role.TAPS_DOWN
    if not ability.rules & Rule.INSTANT_SPEED:
        return Role.DEVELOPS
    pumps = any(own.op == Op.MODIFY and own.duration != Duration.FOREVER for own in aimed)
    pumps |= ability.kind == Kind.CAST and any(own.op == Op.COUNTERS for own in aimed)
    if (
        ability.rules & Rule.WHILE_FACE_DOWN
        or not ops.isdisjoint((Op.ADD_MANA, Op.ALLOW_PLAY))
        or (Op.ENTER in ops and ability.targets)
        or any(term.measure == Measure.STEP for term in ability.condition)
    ):
        return Role.DEVELOPS
    return Role.TRICK if pumps else Role.WAITS


def _followers(card: Definition, ability: Ability) -> Iterator[int]:
    """Places among the card's abilities."""
    events: list[tuple[int, Term | None]] = []
    events += [(Event.ENTERS, None)] * any(e.op == Op.ENTER and not e.how for e in ability.effects)
    events += [(Event.IS_CAST, None)] * (ability.kind == Kind.CAST)
    events += [(Event.TURNS_UP, None)] * bool(ability.rules & Rule.WHILE_FACE_DOWN)
    events += [(e.value, e.amount[0]) for e in ability.effects if e.op == Op.ANNOUNCE]
    for at, own in enumerate(card.abilities):
        for event, amount in events:
            after_amount = [
                b
                for a, b in zip(own.condition, own.condition[1:], strict=False)
                if a.measure == Measure.EVENT_AMOUNT
            ]
            if _is_own(own, event) and (amount is None or amount in after_amount[:1]):
                yield at


def _unlocked_worth(card: Definition, ability: Ability) -> float:
    """What a Room's door or a Class's level adds: the abilities whose conditions read its counter."""
    gains = [
        e.value
        for e in ability.effects
        if e.op == Op.COUNTERS and e.value not in REAL_COUNTERS and e.subject == Subject.SELF
    ]

    def is_gated(own: Ability) -> bool:
        return any(
            term.measure == Measure.COUNTERS and term.value in gains for term in own.condition
        )

    gated = [own for own in card.abilities if own.kind != Kind.ACTIVATED and is_gated(own)]
    return 0.6 * bool(gains) + sum(2 * _ongoing(own) for own in gated) / (
        2 if Counter.LEVEL in gains else 1
    )


def _charging_worth(card: Definition, ability: Ability) -> float:
    """A usual creature's share of what stationing will unlock."""
    charge = Term(Measure.COUNTERS, Counter.OTHER)
    if (
        ability.kind != Kind.ACTIVATED
        or ability.condition[1:2] != (charge,)
        or not any(
            own.op == Op.COUNTERS and own.amount[0].measure == Measure.POWER
            for own in ability.effects
        )
    ):
        return 0.0
    unlocked = sum(
        _ongoing(own) for own in card.abilities if own != ability and charge in own.condition
    )
    body = body_worth(card.power, card.toughness, Trait.FLYING)
    return (body + 2 * unlocked) * min(2.5 / max(ability.condition[0].value + 1, 1), 1.0)


def _ability_lasting(card: Definition, ability: Ability) -> float:
    entering = next((effect for effect in ability.effects if effect.op == Op.ENTER), None)
    face = ability.face or card
    if ability.rules & Rule.WHILE_FACE_DOWN:
        return _lasting(card) - body_worth(2, 2, 0)
    if entering is None and (charging := _charging_worth(card, ability)):
        return charging
    if entering is None or "Room" in card.subtypes:
        return _unlocked_worth(card, ability)
    if entering.how & EffectFlag.FACE_DOWN:
        return body_worth(2, 2, 0) + 0.5
    if face.traits & Trait.AURA:
        return 0.0
    is_delayed = ability.status & Status.ALTERNATIVE and ability.zone == Zone.HAND
    if is_delayed and _is_given_up(card):
        return -0.5 * _lasting(face)
    stays = (
        entering.how & EffectFlag.ATTACKING or len(ability.effects) > 2 or ability.condition != ONE
    )
    return max(_lasting(face), 0.8) * (0.35 if is_delayed and not stays else 1)


def _is_given_up(card: Definition) -> bool:
    """As it enters, if it was evoked."""
    return any(
        _is_own(own, Event.ENTERS) and own.effects == (Effect(Op.SACRIFICE),)
        for own in card.abilities
    )


def _cheapest(abilities: Sequence[Ability], role: int) -> int:
    casts = [own for own in abilities if own.kind == Kind.CAST and own.zone == Zone.HAND]
    return min(
        (max(parse_cost(own.mana).value, 1) for own in casts if _role(own) == role), default=0
    )


def _looks_back_on_combat(ability: Ability) -> bool:
    """Raid, morbid and their like, on a spell or as a permanent enters."""
    if ability.kind not in (Kind.CAST, Kind.AS_ENTERS) and not _is_own(ability, Event.ENTERS):
        return False
    amounts = (ability.condition, ability.discount, *(effect.amount for effect in ability.effects))
    in_combat = (
        Event.ATTACKS,
        Event.DECLARES_ATTACK,
        Event.LOSES_LIFE,
        Event.GAINS_LIFE,
        Event.DIES,
    )
    return any(
        t.measure == Measure.HAPPENED and t.value in in_combat for own in amounts for t in own
    )


def _card_lore(card: Definition) -> tuple[float, ...]:
    from_graveyard = [_typical(own) for own in card.abilities if own.zone == Zone.GRAVEYARD]
    enters_tapped = any(
        own.kind == Kind.AS_ENTERS and any(effect.op == Op.TAP for effect in own.effects)
        for own in card.abilities
    )
    return (
        _card_ongoing(card),
        _of_own(card, Event.ENTERS),
        _of_own(card, Event.DIES, Event.LEAVES, Event.IS_SACRIFICED),
        _of_own(card, Event.ATTACKS)
        + 1.2 * any(own.event == Event.SECOND_MAIN for own in card.abilities),
        _of_own(card, Event.HITS_PLAYER),
        _whole(card),
        0.4 * max([0.0, *from_graveyard]),
        _cheapest(card.abilities, Role.REMOVES),
        _cheapest(card.abilities, Role.TRICK),
        _cheapest(card.abilities, Role.COUNTERS),
        enters_tapped or not card.traits & MANA,
        any(map(_looks_back_on_combat, card.abilities)),
    )


def effect_features(card: Definition) -> list[float]:
    """For the pick model: the worth of each kind of ability, its roles, and its worth for its cost."""
    lore = np.array(_card_lore(card), float)
    worths, roles, whole = lore[:7] / (4, 4, 4, 3, 3, 10, 3), lore[7:10] > 0, lore[5]
    bargain = 0 if card.traits & Trait.LAND else (whole - 1.3 * card.mana_value - 1.5) / 3
    return [round(float(own), 2) for own in (*np.tanh(worths), *roles, np.tanh(bargain))]


def set_habits(lore: Records, habits: Mapping[str, float]) -> None:
    points = np.arange(LIFE_SCALE) + 0.5
    lore["life"] = np.cumsum(habits["life_floor"] + habits["life_scarcity"] / points)
    for name, value in habits.items():
        lore["habits"][name] = value


def study(linked: LinkedCards) -> Records:
    """A batch of one `Lore` for these cards."""
    lore, table = new_records(Lore, 1), linked.table[0]
    set_habits(lore, HABITS)
    cards, abilities, effects = (
        np.asarray(lore[part][0]) for part in ("cards", "abilities", "effects")
    )
    first_effects = table["abilities"]["first_effect"].tolist()
    for at, ability in linked.abilities.items():
        has_dealer = any(
            own.op == Op.DAMAGE and own.agent == TARGETS | 1 for own in ability.effects
        )
        abilities[at] = (_typical(ability), 0, _role(ability), has_dealer, 0)
        effects[first_effects[at] : first_effects[at] + len(ability.effects)] = _unit_worths(
            ability
        )
    for at, (card, first) in enumerate(
        zip(linked.definitions, table["cards"]["first_ability"].tolist(), strict=False)
    ):
        cards[at] = _card_lore(card)
        for offset, ability in enumerate(card.abilities):
            if ability.kind in (Kind.CAST, Kind.ACTIVATED):
                followers = (
                    [] if ability.face else [first + own for own in _followers(card, ability)]
                )
                abilities["followers"][first + offset, : len(followers)] = followers[
                    :MOST_FOLLOWERS
                ]
                abilities["lasting"][first + offset] = _ability_lasting(card, ability)
    return lore
