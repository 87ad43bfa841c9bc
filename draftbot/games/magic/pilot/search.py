"""The learned pilot. It tries each likely option on a copy of the game, lets the script finish the
turn, and has the value network score the result.

It sees no hidden card: the copies have those dealt afresh.
"""

import math
from typing import Annotated, NamedTuple

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Real, Record, Short
from draftbot.games.magic.engine.flow import advance
from draftbot.games.magic.engine.hidden import copy_game, resample
from draftbot.games.magic.engine.plays import is_land_play
from draftbot.games.magic.pilot.ability_value import is_misplay
from draftbot.games.magic.pilot.encoding import View, encode_view
from draftbot.games.magic.pilot.heuristic import decide
from draftbot.games.magic.pilot.network import Activations, Network, win_logit
from draftbot.games.magic.pilot.records import MISPLAY, CardValues, Role, Scratch
from draftbot.games.magic.pilot.sequencing import MOST_WORK, PASS
from draftbot.games.magic.state import MOST_OPTIONS, NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Ending, Kind, Step, Trait

_SEED_STEP = 0x9E3779B1
_LARGEST_LOGIT = 30.0


class Effort(NamedTuple):
    most_rivals: int = 3
    """Options tried besides the script's."""
    rechecks: int = 2
    """Further deals for one that seems to beat it."""
    turns: int = 1
    """Played out, the one under way included."""
    margin: float = 0.01
    """The win chance by which it must do so."""
    hopeless: float = -6.0
    """An option that the script scores below this is not tried."""


class Search(Record):
    most_rivals: Short
    rechecks: Short
    turns: Short
    margin: Real
    hopeless: Real
    rival_count: Short
    rivals: Annotated[list[Short], MOST_OPTIONS]
    position: View
    activations: Activations
    dealt: Game
    trial: Game


@rule
def _are_alike(game: Game, action: int, other: int) -> bool:
    one, two = game.options[action], game.options[other]
    if one.object_id < 2 or two.object_id < 2 or one.ability != two.ability or one.cost != two.cost:
        return action == other
    first, second = game.objects[one.object_id], game.objects[two.object_id]
    return (
        first.card == second.card
        and first.zone == second.zone
        and first.controller == second.controller
        and first.status == second.status
        and first.power == second.power
        and first.toughness - first.damage == second.toughness - second.damage
    )


@rule
def advise(game: Game, table: Table, values: CardValues, scratch: Scratch, search: Search) -> int:
    """The script's action. Others worth trying are left in `search.rivals`, the likeliest first."""
    scratch.is_thorough, scratch.combat.planned_for, search.rival_count = True, NOTHING, 0
    usual, decision, scores = decide(game, table, values, scratch), game.decision, scratch.scores
    scratch.is_thorough = False
    # A pilot that is lost in a loop passes, and a search must not lead it back in.
    if decision == Decision.MULLIGAN or decision == Decision.BOTTOM or game.work > MOST_WORK:
        return usual
    if decision == Decision.ATTACK or decision == Decision.BLOCK:
        for action in range(game.option_count):
            scores[action] = 0.0
    elif decision == Decision.PRIORITY and usual != PASS:
        option = game.options[usual]
        ability = table.abilities[option.ability]
        if is_land_play(game, table, option.object_id, ability):
            return usual
        # A creature that is not cast before combat is only cast after it.
        is_creature = (
            ability.kind == Kind.CAST
            and game.objects[option.object_id].traits & Trait.CREATURE != 0
        )
        develops = values.abilities[option.ability].role == Role.DEVELOPS
        scores[PASS] = MISPLAY if is_creature and develops and game.step == Step.FIRST_MAIN else 0.0
    floor = search.hopeless + (0.0 if decision == Decision.PRIORITY else min(scores[usual], 0.0))
    best = usual
    while True:
        taken, best = best, NOTHING
        for action in range(game.option_count):
            if _are_alike(game, action, taken):
                scores[action] = 2 * MISPLAY
            elif scores[action] > floor and not is_misplay(scores[action]):
                best = action if best == NOTHING or scores[action] > scores[best] else best
        if best == NOTHING or search.rival_count == search.most_rivals:
            return usual
        search.rivals[search.rival_count] = best
        search.rival_count += 1


@rule
def _deal(game: Game, table: Table, search: Search, sample: int) -> None:
    """The seed comes from what both seats know, so that a position has one answer."""
    seed = sample + game.turn * _SEED_STEP
    for seat in range(2):
        seed = seed * MOST_OPTIONS + game.players[seat].life % MOST_OPTIONS
    copy_game(search.dealt, game)
    resample(search.dealt, table, game.decider, seed)


@rule
def _win_chance(
    table: Table,
    values: CardValues,
    scratch: Scratch,
    search: Search,
    network: Network,
    action: int,
) -> float:
    """After this action in `search.dealt`, for the seat that takes it."""
    trial, seat = search.trial, search.dealt.decider
    copy_game(trial, search.dealt)
    scratch.combat.planned_for = NOTHING
    while True:
        advance(trial, table, action)
        if trial.ending != Ending.NOT_YET:
            return 0.5 if trial.winner == NOTHING else 1.0 * (trial.winner == seat)
        if trial.turn >= search.dealt.turn + search.turns:
            break
        action = decide(trial, table, values, scratch)
    encode_view(trial, table, values, seat, search.position)
    logit = win_logit(network, search.position, search.activations)
    return 1 / (1 + math.exp(-max(logit, -_LARGEST_LOGIT)))


@rule
def decide_by_search(
    game: Game, table: Table, values: CardValues, scratch: Scratch, search: Search, network: Network
) -> int:
    usual = best = advise(game, table, values, scratch, search)
    if not search.rival_count:
        return usual
    _deal(game, table, search, 0)
    chance = _win_chance(table, values, scratch, search, network, usual)
    needed = chance + search.margin
    for at in range(search.rival_count):
        if needed < 1:
            chance = _win_chance(table, values, scratch, search, network, search.rivals[at])
            if chance > needed:
                best, needed = search.rivals[at] + 0, chance
    # The deal that chose the rival flatters it, so others decide. It is dropped once it trails.
    lead = 0.0
    for sample in range(1, 1 + search.rechecks):
        if best != usual:
            _deal(game, table, search, sample)
            lead += _win_chance(table, values, scratch, search, network, best) - search.margin
            lead -= _win_chance(table, values, scratch, search, network, usual)
            best = best if lead > 0 else usual
    scratch.combat.planned_for = NOTHING
    return best
