"""With priority: which land, which spells for the mana, and what to keep for later."""

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.simd import copy_into
from draftbot.games.magic.engine.basics import bit_count
from draftbot.games.magic.engine.mana import colors_wanted, find_sources
from draftbot.games.magic.engine.plays import is_land_play
from draftbot.games.magic.pilot.play_value import (
    is_kept_for_a_target,
    is_timely,
    play_value,
    reserve,
)
from draftbot.games.magic.pilot.position_value import colors_in_play, lands_in_play
from draftbot.games.magic.pilot.records import MISPLAY, CardValues, Role, Scratch
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import ANY_COLOR, MANA, Kind, Step, Trait, Zone

PASS = 0
MOST_WORK = 400
"""In one turn, beyond which a pilot takes itself to be in a loop, and passes."""
_MOST_WEIGHED, _MOST_MANA, _FULL_HAND, _ENOUGH_LANDS = 6, 20, 3, 4
# For choosing a land.
_NEEDED_COLOR, _NEW_COLOR, _OUTSIDE_HAND, _ALSO_A_SPELL = 2.0, 0.5, 3.0, -9.0
_SLOW_LAND, _USES_ALL_MANA, _SCARCE_PIP, _MOST_SCARCITY = 2.5, 5.0, 0.1, 1.5
# For ordering the chosen plays.
_URGENT, _ENGINE, _ENGINE_FIRST, _FREE_FIRST = 10.0, 1.0, 9.0, 20.0


@rule
def choose_play(game: Game, table: Table, values: CardValues, scratch: Scratch) -> int:
    seat = game.decider
    is_main = seat == game.active and not game.stack_size and game.step != Step.BLOCKERS
    for action in range(game.option_count):
        scratch.scores[action] = MISPLAY
    if game.work > MOST_WORK:
        return PASS
    land = _choose_land(game, table, values, scratch) if is_main else PASS
    if land != PASS and not scratch.is_thorough:
        return land
    is_busy = not game.stack_size and (game.step == Step.BLOCKERS or game.step == Step.END)
    mana, scratch.play_count = NOTHING, 0
    for action in range(1, game.option_count):
        option = game.options[action]
        is_due = is_main or is_timely(game, table, values, option)
        is_land = is_land_play(game, table, option.object_id, table.abilities[option.ability])
        if is_land or not (is_due or (is_busy and scratch.is_thorough)):
            continue
        card = values.cards[game.objects[option.object_id].card]
        # Any other play is at least as good after the land.
        if land != PASS and not (card.landfall or card.draws):
            continue
        if mana == NOTHING:
            find_sources(game, table, seat, NOTHING, 0)
            mana = game.sources.total + 0
        scratch.spare_mana = mana - option.cost
        scratch.enabled.ability = 0
        value, cost = play_value(game, table, values, scratch, option), option.cost + 0
        item = scratch.valued
        last_slot = max(table.abilities[item.ability].target_count - 1, 0)
        scratch.worths[action], scratch.aims[action] = value, item.targets[last_slot]
        if scratch.enabled.ability and values.abilities[option.ability].is_means:
            # Mana is made only for a spell that would then be cast, and the two count as one play.
            spell, scratch.spare_mana = scratch.enabled, 0
            cost, role = max(cost, spell.cost), values.abilities[spell.ability].role
            is_wanted = play_value(game, table, values, scratch, spell) > reserve(
                game, table, values, spell
            )
            value = value if is_wanted and is_main and role != Role.COUNTERS else MISPLAY
        if is_kept_for_a_target(game, values, scratch, option):
            if is_main and value > 0 and values.abilities[option.ability].role != Role.COUNTERS:
                _add_play(game, scratch, PASS, value, option.cost)
            continue
        scratch.scores[action] = value - reserve(game, table, values, option)
        if is_due and scratch.scores[action] > 0:
            _add_play(game, scratch, action, value, min(cost, mana))
    if land != PASS or not scratch.play_count:
        return land
    if is_main:
        return _spend_mana(game, table, values, scratch, mana)
    best = 0
    for at in range(scratch.play_count):
        best = at if scratch.plays[at].value > scratch.plays[best].value else best
    return scratch.plays[best].action


@rule
def _add_play(game: Game, scratch: Scratch, action: int, value: float, cost: int) -> None:
    """`PASS` keeps mana open. Of one spell's values of X, the cheapest of the best is kept."""
    option = game.options[action]
    if scratch.play_count and action != PASS:
        last = scratch.plays[scratch.play_count - 1]
        before = game.options[last.action]
        if before.object_id == option.object_id and before.ability == option.ability:
            if value < last.value:
                return
            scratch.play_count -= 1
    play = scratch.plays[scratch.play_count]
    play.action, play.value, play.cost = action, value, cost
    scratch.play_count += 1


@rule
def _choose_land(game: Game, table: Table, values: CardValues, scratch: Scratch) -> int:
    seat, best, most = game.decider, PASS, MISPLAY
    lands = colors = needed = last_card = NOTHING
    for action in range(1, game.option_count):
        option = game.options[action]
        ability, obj = table.abilities[option.ability], game.objects[option.object_id]
        card = (ability.face if ability.face else obj.card) + 0
        is_repeat = card == last_card and obj.zone == Zone.HAND
        if is_repeat or not is_land_play(game, table, option.object_id, ability):
            continue
        if lands == NOTHING:
            lands, colors = lands_in_play(game, seat), colors_in_play(game, seat)
            needed = colors_wanted(game, table, seat)
        traits, last_card = table.cards[card].traits, card
        makes = traits & ANY_COLOR if traits & MANA else ANY_COLOR
        score = _NEEDED_COLOR * bit_count(makes & needed & ~colors)
        score += _NEW_COLOR if makes & ~colors else 0.0
        score += _OUTSIDE_HAND if obj.zone != Zone.HAND else 0.0
        score += _ALSO_A_SPELL if ability.face else 0.0
        if values.cards[card].is_slow_land:
            score += _SLOW_LAND
        else:
            score += _unlocked_by(game, table, makes, lands + 1, colors | makes)
        scratch.scores[action], scratch.worths[action], scratch.aims[action] = 0.0, score, NOTHING
        if score > most and not (ability.face and lands > _ENOUGH_LANDS):
            best, most = action, score
    return best


@rule
def _unlocked_by(game: Game, table: Table, makes: int, mana: int, colors: int) -> float:
    """How well the hand could use all of its mana this turn, with this land untapped."""
    hand, totals, scarcity = game.players[game.decider].zones[Zone.HAND], 1, 0.0
    for at in range(hand.length):
        card = table.cards[game.objects[hand.members[at]].card]
        if not (card.traits & Trait.LAND or card.colors_needed & ~colors):
            totals |= totals << min(card.mana_value, _MOST_MANA) & (1 << _MOST_MANA) - 1
            pips = table.abilities[card.first_ability].pips
            scarcity += _SCARCE_PIP * pips * pips if card.colors_needed & makes else 0.0
    return _USES_ALL_MANA * (totals >> min(mana, _MOST_MANA) & 1) + min(scarcity, _MOST_SCARCITY)


@rule
def _best_subset(game: Game, values: CardValues, scratch: Scratch, mana: int) -> int:
    plays, weights, best, most = scratch.plays, values.weights, 0, MISPLAY
    while scratch.play_count > _MOST_WEIGHED:
        worst = 0
        for at in range(scratch.play_count):
            worst = at if plays[at].value < plays[worst].value else worst
        scratch.play_count -= 1
        if worst != scratch.play_count:
            copy_into(plays[worst], plays[scratch.play_count])
    for subset in range(1, 1 << scratch.play_count):
        cost, value, objects = 0, 0.0, 0
        for at in range(scratch.play_count):
            play, chosen = plays[at], subset >> at & 1
            # Mana that goes unspent is lost, while a cheap card is easy to fit in later.
            thrift = weights.card_thrift if play.cost else 0.0
            value += chosen * (play.value + weights.mana_use * play.cost - thrift)
            # An object is played one way at a time. A seat's cards have 63 numbers or fewer.
            bit = chosen * (play.action != PASS) << game.options[play.action].object_id % 63
            cost += chosen * play.cost + (mana + 1) * (objects & bit != 0)
            objects |= bit
        if cost <= mana and value > most:
            best, most = subset, value
    return best


@rule
def _spend_mana(game: Game, table: Table, values: CardValues, scratch: Scratch, mana: int) -> int:
    """Find the best use of all the mana, and begin with the part that should not wait."""
    seat, trick_cost, counter_cost, counter_share = game.decider, 0, 0, 0.0
    hand = game.players[seat].zones[Zone.HAND]
    for at in range(hand.length):
        card = values.cards[game.objects[hand.members[at]].card]
        if card.trick_cost and game.step == Step.FIRST_MAIN:
            trick_cost = min(card.trick_cost, trick_cost) if trick_cost else card.trick_cost + 0
        if 0 < card.counter_cost <= mana and card.counter_share > counter_share:
            counter_cost, counter_share = card.counter_cost + 0, card.counter_share
    if counter_cost:
        threat = min(game.players[1 - seat].zones[Zone.HAND].length, _FULL_HAND) / _FULL_HAND
        if threat:
            value = values.weights.held_counter * counter_share * threat
            _add_play(game, scratch, PASS, value, counter_cost)
    subset = 1 if scratch.play_count == 1 else _best_subset(game, values, scratch, mana)
    best, most = PASS, MISPLAY
    for at in range(scratch.play_count):
        play = scratch.plays[at]
        if not subset >> at & 1 or play.action == PASS:
            continue
        option = game.options[play.action]
        role, obj = values.abilities[option.ability].role, game.objects[option.object_id]
        card, is_cast = values.cards[obj.card], table.abilities[option.ability].kind == Kind.CAST
        # An instant is cast at once if it might find a land.
        is_urgent = play.value > _URGENT or (is_cast and not game.players[seat].lands_played)
        hits_now = role == Role.REMOVES or role == Role.TRICK or obj.traits & Trait.HASTE != 0
        # Mana that has been made already is lost by waiting.
        if not game.players[seat].floating and (
            (role == Role.WAITS and not is_urgent and obj.playable_until != game.turn)
            or (game.step == Step.FIRST_MAIN and is_cast and card.follows_combat)
            or (trick_cost and not hits_now and mana - option.cost < trick_cost <= mana)
        ):
            continue
        order = play.value + (_ENGINE_FIRST if is_cast and card.ongoing > _ENGINE else 0.0)
        order += 0.0 if option.cost else _FREE_FIRST
        if order > most:
            best, most = play.action + 0, order
    return best
