"""The heuristic pilot: an answer for each kind of decision."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.mana import find_sources
from draftbot.games.magic.pilot.foresight import (
    EVERY_EFFECT,
    worth_at_best,
    worth_of_choice,
    worth_of_rest,
    worth_of_target,
)
from draftbot.games.magic.pilot.mind import WINNING, Lore, Mind
from draftbot.games.magic.pilot.sequencing import choose_play
from draftbot.games.magic.pilot.tactics import choose_foe
from draftbot.games.magic.pilot.worth import colors_in, hand_worth, lands_in
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Op, Rule, Trait, Zone

_MANA_PRICE = 0.3


@rule
def decide(game: Game, table: Table, lore: Lore, mind: Mind) -> int:
    decision = game.decision
    if decision == Decision.PRIORITY:
        return choose_play(game, table, lore, mind)
    if decision == Decision.ATTACK or decision == Decision.BLOCK:
        return choose_foe(game, table, lore, mind)
    if decision == Decision.MULLIGAN:
        return 0 if _keeps(game, table) else 1
    find_sources(game, table, game.decider, NOTHING, 0)
    spare_mana, best, most = game.sources.total + 0, 0, -WINNING * 99
    for action in range(game.option_count):
        worth = _worth_of_option(game, table, lore, mind, action, spare_mana)
        if worth > most:
            best, most = action, worth
    return best


@rule
def _worth_of_option(
    game: Game, table: Table, lore: Lore, mind: Mind, action: int, spare_mana: int
) -> float:
    option, seat, item = game.options[action], game.decider, mind.play
    if game.decision == Decision.BOTTOM or game.decision == Decision.DISCARD:
        return -hand_worth(game, table, lore, option.object_id, seat)
    mind.play = game.stack[game.stack_size - 1]
    if game.decision == Decision.TARGET:
        return worth_of_target(game, table, lore, mind, item, item.at, option.object_id, spare_mana)
    if game.decision == Decision.MODE:
        item.ability = option.ability
        return worth_at_best(game, table, lore, mind, spare_mana)
    if game.decision == Decision.CHOOSE:
        return (
            0.0
            if option.object_id == NOTHING
            else worth_of_choice(game, table, lore, mind, item, item.at, option.object_id, seat)
        )
    effect = table.effects[item.at]
    item.did = option.object_id != NOTHING
    if table.abilities[item.ability].rules & Rule.WARD:
        return item.did + 0.0
    item.cost = 0
    worth = worth_of_rest(
        game,
        table,
        lore,
        mind,
        item,
        item.at + 1 + effect.value * (not item.did),
        EVERY_EFFECT,
        seat,
    )
    price = table.abilities[effect.ability]
    paid = (
        _MANA_PRICE * (price.generic + price.pips)
        if effect.op == Op.PAY and option.object_id != NOTHING
        else 0.0
    )
    return (worth if item.controller == seat else -worth) - paid


@rule
def _keeps(game: Game, table: Table) -> bool:
    seat = game.decider
    hand, mulligans = game.players[seat].zones[Zone.HAND], game.players[seat].mulligans
    lands = lands_in(game, seat, Zone.HAND)
    if mulligans >= 2:
        return mulligans > 2 or 1 <= lands <= 6
    if lands != 2 or mulligans:
        return 2 <= lands <= 5
    # Two lands are enough if they come close to casting something.
    colors, is_near = colors_in(game, seat, Zone.HAND), False
    for at in range(hand.length):
        card = table.cards[game.objects[hand.members[at]].card]
        has_a_color = card.colors_needed & colors != 0 or not card.colors_needed
        is_near |= not card.traits & Trait.LAND and card.mana_value <= 3 and has_a_color
    return is_near
