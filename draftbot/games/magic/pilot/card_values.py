"""Laying out, for the compiled pilots, what each card and ability of a table is worth and is for."""

from typing import Any

import numpy as np

from draftbot.cards.mana import parse_cost
from draftbot.engine_kit.records import Records, new_records
from draftbot.games.magic.description import ONE, Ability, Definition, Effect, Term
from draftbot.games.magic.linking import LinkedCards
from draftbot.games.magic.pilot import roles, usual_value
from draftbot.games.magic.pilot.card_facts import facts_of
from draftbot.games.magic.pilot.position_value import body_value
from draftbot.games.magic.pilot.records import LIFE_SCALE, MOST_FOLLOWERS, CardValues, Role
from draftbot.games.magic.pilot.usual_value import is_own_trigger, lasting, ongoing, typical, usual
from draftbot.games.magic.pilot.weights import Weights
from draftbot.games.magic.vocabulary import (
    MANA,
    REAL_COUNTERS,
    TARGETS,
    Counter,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    Rule,
    Status,
    Subject,
    Trait,
    Zone,
)

_FACE_DOWN = body_value(2, 2, 0)
_SURPRISE, _LEAST_PERMANENT, _UNLOCKING, _SURVIVAL = 0.5, 0.8, 0.6, 1.2
_EVOKED_SHARE, _PASSING_SHARE, _GRAVEYARD_SHARE, _USUAL_POWER = -0.5, 0.35, 0.4, 2.5
_CREATURE_SPELLS, _OTHER_SPELLS = 0.7, 0.35
_DECIDES_A_FIGHT = 9
_COMBAT_EVENTS = (
    Event.ATTACKS,
    Event.DECLARES_ATTACK,
    Event.LOSES_LIFE,
    Event.GAINS_LIFE,
    Event.DIES,
)
_FEATURE_SCALES = {
    "ongoing": 4, "arrival": 4, "parting": 4, "attacking": 3, "hitting": 3, "whole": 10,
    "in_graveyard": 3,
}  # fmt: skip
_FAIR_VALUE, _FAIR_VALUE_A_MANA, _BARGAIN_SCALE = 1.5, 1.3, 3


def _unlocked(card: Definition, play: Ability) -> float:
    """What a Room's door or a Class's level adds: the abilities whose conditions read its counter."""
    gains = {
        effect.value
        for effect in play.effects
        if (effect.op, effect.subject) == (Op.COUNTERS, Subject.SELF)
    }.difference(REAL_COUNTERS)
    gated = sum(
        ongoing(ability)
        for ability in card.abilities
        if ability.kind != Kind.ACTIVATED
        and any(
            term.measure == Measure.COUNTERS and term.value in gains for term in ability.condition
        )
    )
    return _UNLOCKING + gated * (1 if Counter.LEVEL in gains else 2) if gains else 0.0


def _charging(card: Definition, play: Ability) -> float:
    """A usual creature's share of what stationing will unlock."""
    charge = Term(Measure.COUNTERS, Counter.OTHER)
    by_power = any(
        e.op == Op.COUNTERS and e.amount[0].measure == Measure.POWER for e in play.effects
    )
    if play.kind != Kind.ACTIVATED or play.condition[1:2] != (charge,) or not by_power:
        return 0.0
    unlocked = sum(
        ongoing(part) for part in card.abilities if part != play and charge in part.condition
    )
    share = min(_USUAL_POWER / max(play.condition[0].value + 1, 1), 1.0)
    return share * (body_value(card.power, card.toughness, Trait.FLYING) + 2 * unlocked)


def _left_behind(card: Definition, play: Ability) -> float:
    entering = next((effect for effect in play.effects if effect.op == Op.ENTER), None)
    face = play.face or card
    if play.rules & Rule.WHILE_FACE_DOWN:
        return lasting(card) - _FACE_DOWN
    if entering is None or "Room" in card.subtypes:
        return _charging(card, play) or _unlocked(card, play)
    if entering.how & EffectFlag.FACE_DOWN:
        return _FACE_DOWN + _SURPRISE
    if face.traits & Trait.AURA:
        return 0.0
    is_cheaper = play.status & Status.ALTERNATIVE and play.zone == Zone.HAND
    arrivals = [part.effects for part in card.abilities if is_own_trigger(part, Event.ENTERS)]
    if is_cheaper and (Effect(Op.SACRIFICE),) in arrivals:
        return _EVOKED_SHARE * lasting(face)
    stays = entering.how & EffectFlag.ATTACKING or len(play.effects) > 2 or play.condition != ONE
    return max(lasting(face), _LEAST_PERMANENT) * (
        _PASSING_SHARE if is_cheaper and not stays else 1
    )


def _looks_back_on_combat(ability: Ability) -> bool:
    """Raid, morbid and their like, on a spell or as a permanent enters."""
    amounts = (ability.condition, ability.discount, *(effect.amount for effect in ability.effects))
    is_on_arrival = ability.kind in (Kind.CAST, Kind.AS_ENTERS) or is_own_trigger(
        ability, Event.ENTERS
    )
    return is_on_arrival and any(
        term.measure == Measure.HAPPENED and term.value in _COMBAT_EVENTS
        for amount in amounts
        for term in amount
    )


def _trick_size(trick: Ability) -> dict[str, Any]:
    power = toughness = 0.0
    for effect in roles.after_costs(trick):
        if effect.op == Op.MODIFY and not effect.how & EffectFlag.SETS_BASE:
            kills = effect.traits & (Trait.DEATHTOUCH | Trait.DOUBLE_STRIKE)
            survives = effect.traits & (Trait.INDESTRUCTIBLE | Trait.FIRST_STRIKE | Trait.SHIELDED)
            power += usual(effect.amount) + (_USUAL_POWER if kills else 0)
            toughness += usual(effect.toughness) + (_DECIDES_A_FIGHT if survives else 0)
        elif (effect.op, effect.value) == (Op.COUNTERS, Counter.PLUS):
            power, toughness = power + usual(effect.amount), toughness + usual(effect.amount)
    return {"trick_power": max(int(power), 0), "trick_toughness": max(int(toughness), 0)}


def _counter_share(counter: Ability) -> float:
    wanted = [part for target in counter.targets[:1] for part in target.filters]
    if any((part.all_traits | part.any_traits) & Trait.CREATURE for part in wanted):
        return _CREATURE_SPELLS
    is_narrow = all(
        part.all_traits or part.any_traits or part.no_traits & Trait.CREATURE for part in wanted
    )
    return _OTHER_SPELLS if is_narrow else 1.0


def _card_row(card: Definition) -> dict[str, Any]:
    abilities = card.abilities
    as_enters = [e.op for part in abilities if part.kind == Kind.AS_ENTERS for e in part.effects]
    from_graveyard = [typical(ability) for ability in abilities if ability.zone == Zone.GRAVEYARD]
    has_survival = any(ability.event == Event.SECOND_MAIN for ability in abilities)
    row = {
        "ongoing": usual_value.card_ongoing(card),
        "arrival": usual_value.own_triggers(card, Event.ENTERS),
        "parting": usual_value.own_triggers(card, Event.DIES, Event.LEAVES, Event.IS_SACRIFICED),
        "attacking": usual_value.own_triggers(card, Event.ATTACKS)
        + (_SURVIVAL if has_survival else 0),
        "hitting": usual_value.own_triggers(card, Event.HITS_PLAYER),
        "whole": usual_value.whole(card),
        "in_graveyard": _GRAVEYARD_SHARE * max([0.0, *from_graveyard]),
        "is_slow_land": Op.TAP in as_enters or not card.traits & MANA,
        "follows_combat": any(map(_looks_back_on_combat, abilities)),
    }
    # The cheapest way of each role is written last.
    for play in sorted(usual_value.casts_of(card), key=lambda play: -parse_cost(play.mana).value):
        role, cost = roles.role_on(card, play), max(parse_cost(play.mana).value, 1)
        answer = roles.flash_trigger(card, play) or play
        if role == Role.REMOVES:
            row["removal_cost"] = cost
        elif role == Role.TRICK:
            row |= {"trick_cost": cost, **_trick_size(answer)}
        elif role == Role.COUNTERS:
            row |= {"counter_cost": cost, "counter_share": _counter_share(answer)}
    return row


def _ability_row(ability: Ability) -> dict[str, Any]:
    return {
        "typical": typical(ability),
        "role": roles.role_of(ability),
        "has_dealer": any(e.op == Op.DAMAGE and e.agent == TARGETS | 1 for e in ability.effects),
        "harmed_slots": roles.harmed_slots(ability),
        "is_means": roles.is_means(ability),
        "marks": roles.marks(ability),
    }


def _play_row(card: Definition, play: Ability, first_ability: int) -> dict[str, Any]:
    followers = [first_ability + at for at in roles.followers(card, play)] + [0] * MOST_FOLLOWERS
    return {
        "lasting": _left_behind(card, play),
        "role": roles.role_on(card, play),
        "harmed_slots": roles.harmed_slots(play, play.face or card),
        "fetches_land": roles.fetches_land(play) and play.kind == Kind.CAST,
        "awaits_target": roles.flash_trigger(card, play) is not None,
        "followers": followers[:MOST_FOLLOWERS],
    }


def effect_features(card: Definition) -> list[float]:
    """For the pick model: the value of each kind of ability, its roles, and its value for its cost."""
    row = _card_row(card)
    values = [np.tanh(row[name] / scale) for name, scale in _FEATURE_SCALES.items()]
    has_roles = [f"{role}_cost" in row for role in ("removal", "trick", "counter")]
    bargain = (row["whole"] - _FAIR_VALUE_A_MANA * card.mana_value - _FAIR_VALUE) / _BARGAIN_SCALE
    features = (*values, *has_roles, 0 if card.traits & Trait.LAND else np.tanh(bargain))
    return [round(float(feature), 2) for feature in features]


def set_weights(values: Records, weights: Weights) -> None:
    points = np.arange(LIFE_SCALE) + 0.5
    values["life"] = np.cumsum(weights.life_floor + weights.life_scarcity / points)
    values["weights"] = tuple(weights)


def card_values_for(linked: LinkedCards) -> Records:
    """A batch of one `CardValues`."""
    values, table = new_records(CardValues, 1), linked.table[0]
    set_weights(values, Weights())
    cards, abilities, effects = (
        np.asarray(values[part][0]) for part in ("cards", "abilities", "effects")
    )

    def write(records: Records, at: int, row: dict[str, Any]) -> None:
        for name, value in row.items():
            records[name][at] = value

    for at, ability in linked.abilities.items():
        write(abilities, at, _ability_row(ability))
        first = table["abilities"]["first_effect"][at]
        effects[first : first + len(ability.effects)] = usual_value.unit_values(ability)
    for at, card in enumerate(linked.definitions):
        write(cards, at, _card_row(card) | facts_of(card))
        first = table["cards"]["first_ability"][at]
        for offset, play in enumerate(card.abilities):
            if play.kind in (Kind.CAST, Kind.ACTIVATED):
                write(abilities, first + offset, _play_row(card, play, first))
    return values
