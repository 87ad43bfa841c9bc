"""The scripted pilot: an answer for each kind of decision."""

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.simd import copy_into
from draftbot.games.magic.engine.mana import find_sources
from draftbot.games.magic.pilot import ability_value
from draftbot.games.magic.pilot.attacking import choose_foe
from draftbot.games.magic.pilot.position_value import colors_in, hand_value, lands_in_hand
from draftbot.games.magic.pilot.records import MISPLAY, CardValues, Scratch
from draftbot.games.magic.pilot.sequencing import choose_play
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Op, Rule, Trait, Zone

KEEP, MULLIGAN = 0, 1
_MANA_PRICE, _BEST_CREATURE = 0.3, 2.0
_FEWEST_LANDS, _MOST_LANDS, _CHEAP_SPELL, _LAST_MULLIGAN = 2, 5, 3, 2


@rule
def decide(game: Game, table: Table, values: CardValues, scratch: Scratch) -> int:
    """For all but combat and mulligans, it leaves a score for each option in the scratch."""
    decision, scratch.viewer = game.decision, game.decider
    if decision == Decision.PRIORITY:
        return choose_play(game, table, values, scratch)
    if decision == Decision.ATTACK or decision == Decision.BLOCK:
        return choose_foe(game, table, values, scratch.combat)
    if decision == Decision.MULLIGAN:
        return KEEP if _keeps(game, table) else MULLIGAN
    find_sources(game, table, game.decider, NOTHING, 0)
    scratch.spare_mana, best = game.sources.total, 0
    for action in range(game.option_count):
        scratch.scores[action] = _option_value(game, table, values, scratch, action)
        best = action if scratch.scores[action] > scratch.scores[best] else best
    return best


@rule
def _option_value(
    game: Game, table: Table, values: CardValues, scratch: Scratch, action: int
) -> float:
    index, seat, item = game.options[action].object_id, game.decider, scratch.valued
    if game.decision == Decision.BOTTOM or game.decision == Decision.DISCARD:
        kept = _BEST_CREATURE if _is_best_creature(game, values, index) else 0.0
        return -hand_value(game, table, values, index, seat) - kept
    copy_into(item, game.stack[game.stack_size - 1])
    if game.decision == Decision.TARGET:
        return ability_value.target_value(game, table, values, scratch, item.at, index)
    if game.decision == Decision.MODE:
        item.ability = game.options[action].ability
        return ability_value.value_at_best(game, table, values, scratch)
    if game.decision == Decision.CHOOSE:
        if index == NOTHING:
            return 0.0
        return ability_value.choice_value(game, table, values, scratch, item.at, index)
    effect, accepts = table.effects[item.at], index != NOTHING
    if table.abilities[item.ability].rules & Rule.WARD:
        return 0.0 if accepts else MISPLAY
    item.did, item.cost = accepts, 0
    rest = item.at + 1 + (0 if accepts else effect.value)
    value = ability_value.value_from(game, table, values, scratch, rest, ability_value.EVERY_EFFECT)
    price = table.abilities[effect.ability]
    paid = _MANA_PRICE * (price.generic + price.pips) if accepts and effect.op == Op.PAY else 0.0
    return (value if item.controller == seat else -value) - paid


@rule
def _is_best_creature(game: Game, values: CardValues, index: int) -> bool:
    hand, best, most = game.players[game.decider].zones[Zone.HAND], NOTHING, 0.0
    for at in range(hand.length):
        obj = game.objects[hand.members[at]]
        if obj.traits & Trait.CREATURE and values.cards[obj.card].whole > most:
            best, most = hand.members[at] + 0, values.cards[obj.card].whole
    return best == index


@rule
def _keeps(game: Game, table: Table) -> bool:
    seat = game.decider
    hand, mulligans = game.players[seat].zones[Zone.HAND], game.players[seat].mulligans
    lands = lands_in_hand(game, seat)
    if mulligans >= _LAST_MULLIGAN:
        return mulligans > _LAST_MULLIGAN or 0 < lands < hand.length
    if lands != _FEWEST_LANDS or mulligans:
        return _FEWEST_LANDS <= lands <= _MOST_LANDS
    # Two lands are enough if they come close to casting something.
    colors, is_near = colors_in(game, seat, Zone.HAND), False
    for at in range(hand.length):
        card = table.cards[game.objects[hand.members[at]].card]
        has_a_color = card.colors_needed & colors != 0 or not card.colors_needed
        is_near |= not card.traits & Trait.LAND and card.mana_value <= _CHEAP_SPELL and has_a_color
    return is_near
