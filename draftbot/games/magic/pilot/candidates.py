"""The options of a decision that are worth weighing: all but repeats and plain misplays."""

from typing import Annotated

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Record, Short
from draftbot.games.magic.engine.plays import is_land_play
from draftbot.games.magic.pilot.heuristic import decide
from draftbot.games.magic.pilot.records import MISPLAY, CardValues, Scratch
from draftbot.games.magic.pilot.sequencing import PASS
from draftbot.games.magic.state import Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import PERMANENT_TYPES, Decision, Kind, Step, Trait, Zone

MOST_CANDIDATES = 10
_HOPELESS = -6.0
# A turn this long may be a loop, which the script knows how to leave.
_MOST_WORK = 200


class Candidates(Record):
    """The script's own comes first."""

    length: Short
    actions: Annotated[list[Short], MOST_CANDIDATES]


@rule
def _are_alike(game: Game, values: CardValues, action: int, other: int) -> bool:
    """So are the values of a spell's X, and lands of different colours: the script finds the best."""
    one, two = game.options[action], game.options[other]
    if one.object_id < 2 or two.object_id < 2:
        return False
    first, second = game.objects[one.object_id], game.objects[two.object_id]
    is_fetched_or_played = first.zone == Zone.LIBRARY or (
        first.zone == Zone.HAND
        and game.decision == Decision.PRIORITY
        and not (one.cost or two.cost)
    )
    if (
        is_fetched_or_played
        and first.zone == second.zone
        and first.traits & second.traits & Trait.LAND
    ):
        known, rival = values.cards[first.card], values.cards[second.card]
        return known.is_slow_land == rival.is_slow_land and known.whole == rival.whole
    return (
        game.decision != Decision.BLOCK
        and one.ability == two.ability
        and first.card == second.card
        and first.zone == second.zone
        and first.controller == second.controller
        and first.status == second.status
        and first.foe == second.foe
        and first.power == second.power
        and first.toughness - first.damage == second.toughness - second.damage
    )


@rule
def _is_last_chance(game: Game, table: Table, action: int) -> bool:
    """To cast a permanent that needs no target, with mana that has no later use."""
    if action == PASS or game.step != Step.SECOND_MAIN or game.stack_size:
        return False
    obj, hand = (
        game.objects[game.options[action].object_id],
        game.players[game.decider].zones[Zone.HAND],
    )
    for at in range(hand.length):
        if game.objects[hand.members[at]].traits & (Trait.INSTANT | Trait.FLASH):
            return False
    card = table.cards[obj.card]
    for which in range(card.first_ability, card.end_ability):
        if table.abilities[which].target_count and table.abilities[which].kind != Kind.ACTIVATED:
            return False
    return obj.zone == Zone.HAND and obj.traits & PERMANENT_TYPES != 0


@rule
def list_candidates(
    game: Game, table: Table, values: CardValues, scratch: Scratch, found: Candidates
) -> None:
    """It leaves the script's score of each in the scratch."""
    scratch.is_thorough = True
    usual, decision, scores = decide(game, table, values, scratch), game.decision, scratch.scores
    scratch.is_thorough = False
    found.length, found.actions[0] = 1, usual
    if game.work > _MOST_WORK:
        return
    floor = _HOPELESS
    if decision == Decision.PRIORITY:
        option = game.options[usual]
        ability = table.abilities[option.ability]
        is_land = usual != PASS and is_land_play(game, table, option.object_id, ability)
        loses_mana = usual != PASS and game.players[game.decider].floating > 0
        is_due = (is_land and not ability.face) or loses_mana or _is_last_chance(game, table, usual)
        scores[PASS] = MISPLAY if is_due else 0.0
    elif decision == Decision.ATTACK or decision == Decision.BLOCK or decision == Decision.MULLIGAN:
        for action in range(game.option_count):
            scores[action] = 0.0
    else:
        floor += max(min(scores[usual], 0.0), MISPLAY / 4)
    for action in range(game.option_count):
        if action == usual or scores[action] <= floor:
            continue
        place, weakest = found.length + 0, 1
        for at in range(found.length):
            place = at if _are_alike(game, values, action, found.actions[at]) else place
            if at and scores[found.actions[at]] < scores[found.actions[weakest]]:
                weakest = at
        if place == found.length < MOST_CANDIDATES:
            found.actions[place] = action
            found.length += 1
        elif place:
            place = weakest if place == MOST_CANDIDATES else place
            if scores[action] >= scores[found.actions[place]]:
                found.actions[place] = action
