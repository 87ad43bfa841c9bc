"""A decision and each of its candidates, as the policy reads them beside the seat's view.

Much of it is the script's own reckoning, which the policy learns when to overrule. Saved networks
depend on the order and scale of these fields.
"""

from typing import Annotated

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Record, Single
from draftbot.engine_kit.simd import clear
from draftbot.games.magic.engine.basics import in_play
from draftbot.games.magic.engine.mana import find_sources
from draftbot.games.magic.engine.plays import is_land_play
from draftbot.games.magic.pilot import blocking
from draftbot.games.magic.pilot.attacking import attack_value
from draftbot.games.magic.pilot.candidates import Candidates
from draftbot.games.magic.pilot.encoding import Permanent, describe
from draftbot.games.magic.pilot.play_value import triggers_set_off
from draftbot.games.magic.pilot.position_value import lands_in_hand, life_value
from draftbot.games.magic.pilot.records import CardValues, Combat, Fighter, Role, Scratch
from draftbot.games.magic.pilot.sequencing import PASS
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Event, Kind, Rule, Status, Step, Trait, Zone

_DECISIONS, _STEPS, _ROLES, _HAND_LANDS = 11, 13, 7, 7
assert (len(Decision), len(Step), len(Role)) == (_DECISIONS, _STEPS, _ROLES)


class Moment(Record):
    kinds: Annotated[list[Single], _DECISIONS]
    steps: Annotated[list[Single], _STEPS]
    opening_lands: Annotated[list[Single], _HAND_LANDS]
    mulligans: Single
    is_on_the_play: Single
    mana: Single
    is_response: Single
    answered_value: Single


class Subject(Record):
    """What an option is done by, or to."""

    card: Permanent
    is_own: Single
    is_player: Single
    is_land: Single
    is_in_play: Single
    is_in_hand: Single
    is_sick: Single
    is_attacking: Single
    is_in_a_fight: Single
    whole: Single


class Play(Record):
    roles: Annotated[list[Single], _ROLES]
    is_land: Single
    is_activated: Single
    is_instant: Single
    taps: Single
    cost: Single
    mana_left: Single
    worth: Single
    typical: Single
    lasting: Single
    rest_value: Single
    """Of the other plays that would still fit the mana."""
    mana_unspent: Single
    triggers: Single
    landfall: Single
    draws: Single
    kills: Single
    """It is large enough for what it would be aimed at."""


class Fight(Record):
    """The combat as the script expects it, if the rest of its plan stands."""

    value: Single
    material: Single
    damage: Single
    damage_share: Single
    life_left: Single
    is_lethal: Single
    swing_back: Single
    dies_next_turn: Single
    dies: Single
    kills: Single
    through: Single
    blockers: Single
    fighters: Single
    undecided: Single


class Offer(Record):
    is_usual: Single
    is_nothing: Single
    score: Single
    lead: Single
    """Over the script's own option."""
    play: Play
    fight: Fight
    source: Subject
    target: Subject


@rule
def _squashed(value: float, scale: float) -> float:
    return 2 * value / (abs(value) + scale)


@rule
def encode_moment(game: Game, table: Table, values: CardValues, moment: Moment) -> None:
    clear(moment)
    seat = game.decider
    moment.kinds[game.decision], moment.steps[game.step] = 1.0, 1.0
    if game.step == Step.MULLIGAN:
        moment.opening_lands[min(lands_in_hand(game, seat), _HAND_LANDS - 1)] = 1.0
        moment.mulligans = game.players[seat].mulligans
    moment.is_on_the_play = seat == 0
    if game.decision == Decision.PRIORITY:
        find_sources(game, table, seat, NOTHING, 0)
        moment.mana = min(game.sources.total, 12) / 4
        if game.stack_size:
            top = game.stack[game.stack_size - 1]
            known = values.abilities[top.ability]
            moment.is_response, moment.answered_value = 1.0, _squashed(known.typical, 6.0)


@rule
def _subject(game: Game, table: Table, values: CardValues, index: int, slot: Subject) -> None:
    obj = game.objects[index]
    slot.is_own = obj.controller == game.decider
    if index < 2:
        slot.is_player = 1.0
        return
    describe(game, table, values, obj, slot.card)
    slot.is_land, slot.is_in_play = obj.traits & Trait.LAND != 0, in_play(obj)
    slot.is_in_hand, slot.is_sick = obj.zone == Zone.HAND, obj.status & Status.SICK != 0
    slot.is_attacking = obj.status & Status.ATTACKING != 0
    slot.is_in_a_fight = obj.status & (Status.BLOCKED | Status.BLOCKING) != 0
    slot.whole = min(values.cards[obj.card].whole, 18.0) / 6


@rule
def _rest_of_the_turn(
    game: Game, scratch: Scratch, found: Candidates, action: int, mana: int, play: Play
) -> None:
    """The best of the other plays, for as long as one fits."""
    used, value = 0, 0.0
    while True:
        best = NOTHING
        for at in range(found.length):
            other = found.actions[at]
            is_other = game.options[other].object_id != game.options[action].object_id
            fits = is_other and not used >> at & 1 and 0 < game.options[other].cost <= mana
            if fits and scratch.scores[other] > 0:
                is_best = (
                    best == NOTHING or scratch.worths[other] > scratch.worths[found.actions[best]]
                )
                best = at if is_best else best
        if best == NOTHING:
            break
        used, value = used | 1 << best, value + scratch.worths[found.actions[best]]
        mana -= game.options[found.actions[best]].cost
    play.rest_value, play.mana_unspent = _squashed(value, 8.0), min(mana, 8) / 4


@rule
def _play(
    game: Game, table: Table, values: CardValues, scratch: Scratch, action: int, offer: Offer
) -> None:
    option, play, aim = game.options[action], offer.play, scratch.aims[action]
    ability, known = table.abilities[option.ability], values.abilities[option.ability]
    card = values.cards[game.objects[option.object_id].card]
    play.is_land = is_land_play(game, table, option.object_id, ability)
    play.roles[known.role], play.is_activated = 1.0, ability.kind == Kind.ACTIVATED
    play.is_instant = ability.rules & Rule.INSTANT_SPEED != 0
    play.taps, play.cost = ability.rules & Rule.TAPS != 0, min(option.cost, 12) / 4
    play.worth = _squashed(scratch.worths[action], 8.0)
    play.typical, play.lasting = _squashed(known.typical, 6.0), _squashed(known.lasting, 6.0)
    if ability.kind == Kind.CAST:
        heard = triggers_set_off(game, table, values, option.object_id, Event.IS_CAST)
        heard += triggers_set_off(game, table, values, option.object_id, Event.ENTERS)
        play.triggers, play.draws = _squashed(heard, 2.0), min(card.draws, 4.0) / 2
        has_landfall = card.landfall > 0 and not game.players[game.decider].lands_played
        play.landfall = has_landfall and lands_in_hand(game, game.decider) > 0
    _subject(game, table, values, option.object_id, offer.source)
    if aim != NOTHING:
        _subject(game, table, values, aim, offer.target)
        left = game.objects[aim].toughness - game.objects[aim].damage
        play.kills = aim > 1 and card.removal_size >= max(left, 1)


@rule
def _totals(values: CardValues, combat: Combat, attacker: Fighter, fight: Fight) -> None:
    life = combat.defenders.life
    fight.material, fight.damage = _squashed(combat.material, 6.0), _squashed(combat.damage, 8.0)
    fight.damage_share = min(max(combat.damage / max(life, 1), 0.0), 1.5)
    fight.life_left = life_value(values, max(life - combat.damage, 1)) / 15
    fight.is_lethal, fight.through = combat.damage >= life, min(attacker.through, 12) / 4


@rule
def _attack(game: Game, values: CardValues, combat: Combat, attacks: bool, fight: Fight) -> None:
    army, mask, place = combat.attackers, 0, NOTHING
    for at in range(army.length):
        index = army.fighters[at].object_id
        place = at if index == game.deciding_for else place
        is_in = attacks if index == game.deciding_for else army.fighters[at].foe != NOTHING
        mask |= is_in << at
        fight.fighters += is_in / 4
        is_out = game.objects[index].status & (Status.DECIDED | Status.TAPPED | Status.SICK)
        fight.undecided += 0.0 if is_out else 0.25
    if place == NOTHING:
        return
    fight.value = _squashed(attack_value(game, values, combat, mask), 8.0)
    attacker = army.fighters[place]
    _totals(values, combat, attacker, fight)
    fight.swing_back, fight.dies_next_turn = (
        _squashed(combat.swing_back, 6.0),
        combat.swing_back < -40,
    )
    fight.dies, fight.kills = attacker.dies, attacker.victims != 0
    for at in range(combat.defenders.length):
        fight.blockers += ((attacker.blockable_by & combat.able_to_block) >> at & 1) / 3


@rule
def _block(game: Game, values: CardValues, combat: Combat, foe: int, fight: Fight) -> None:
    army, place, blocked = combat.defenders, NOTHING, NOTHING
    for at in range(army.length):
        place = at if army.fighters[at].object_id == game.deciding_for else place
        is_out = game.objects[army.fighters[at].object_id].status & (Status.DECIDED | Status.TAPPED)
        fight.undecided += 0.0 if is_out else 0.25
    for at in range(combat.attackers.length):
        blocked = at if combat.attackers.fighters[at].object_id == foe else blocked
        fight.fighters += (combat.attacking >> at & 1) / 4
    if place == NOTHING:
        return
    planned = army.fighters[place].blocks + 0
    blocking.set_block(combat, place, blocked)
    attacker = combat.attackers.fighters[max(blocked, 0)]
    _totals(values, combat, attacker, fight)
    saved = life_value(values, army.life - combat.damage) - life_value(values, army.life)
    fight.value = _squashed(combat.material + values.weights.block_saving * saved, 8.0)
    fight.through *= blocked != NOTHING
    if blocked != NOTHING:
        fight.dies, fight.kills = attacker.victims >> place & 1, attacker.dies
        fight.blockers = attacker.blockers & ~(1 << place) != 0
    blocking.set_block(combat, place, planned)


@rule
def encode_offer(
    game: Game,
    table: Table,
    values: CardValues,
    scratch: Scratch,
    found: Candidates,
    at: int,
    mana: int,
    offer: Offer,
) -> None:
    """Just after `list_candidates`."""
    clear(offer)
    action, decision = found.actions[at], game.decision
    option, score = game.options[action], scratch.scores[action]
    offer.is_usual, offer.is_nothing = at == 0, option.object_id == NOTHING
    offer.score = _squashed(score, 6.0)
    offer.lead = _squashed(score - scratch.scores[found.actions[0]], 3.0)
    if decision == Decision.PRIORITY:
        offer.play.mana_left = min(max(mana - option.cost, 0), 8) / 4
        _rest_of_the_turn(game, scratch, found, action, max(mana - option.cost, 0), offer.play)
        if action != PASS:
            _play(game, table, values, scratch, action, offer)
        return
    if option.object_id != NOTHING and decision != Decision.MODE and decision != Decision.MAY:
        _subject(game, table, values, option.object_id, offer.target)
    if decision == Decision.ATTACK or decision == Decision.BLOCK:
        _subject(game, table, values, game.deciding_for, offer.source)
        if decision == Decision.ATTACK:
            _attack(game, values, scratch.combat, option.object_id != NOTHING, offer.fight)
        else:
            _block(game, values, scratch.combat, option.object_id, offer.fight)
    elif game.stack_size:
        item = game.stack[game.stack_size - 1]
        known = values.abilities[option.ability if decision == Decision.MODE else item.ability]
        offer.play.roles[known.role], offer.play.typical = 1.0, _squashed(known.typical, 6.0)
        source = game.objects[item.source]
        if in_play(source) or source.zone == Zone.STACK:
            _subject(game, table, values, item.source, offer.source)
            if decision == Decision.TARGET and option.object_id > 1:
                aim = game.objects[option.object_id]
                left = max(aim.toughness - aim.damage, 1)
                offer.play.kills = values.cards[source.card].removal_size >= left
