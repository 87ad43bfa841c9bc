"""The compiled pilots at work: whole games, or parts of them for a search."""

from enum import IntEnum
from typing import Annotated, Any

from draftbot.engine_kit.jit import entry, never_indexes_from_the_end, rule
from draftbot.engine_kit.randomness import reseed, roll
from draftbot.engine_kit.records import Byte, Long, Record, Short
from draftbot.games.magic.engine import opening
from draftbot.games.magic.engine.flow import advance
from draftbot.games.magic.engine.plays import is_land_play
from draftbot.games.magic.pilot.heuristic import decide
from draftbot.games.magic.pilot.mind import Lore, Mind
from draftbot.games.magic.pilot.sequencing import MOST_WORK
from draftbot.games.magic.pilot.worth import colors_in_play, lands_in_play
from draftbot.games.magic.state import LARGEST_DECK, MOST_OPTIONS, NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Ending, Step, Trait, Zone

_CHECKED_AT_TURN = 10
_FEWEST_LANDS = 4
_FLOOD_SHARE = 0.6
_ALWAYS = 1000
_BUSY_STEPS = 1 << Step.FIRST_MAIN | 1 << Step.BLOCKERS | 1 << Step.SECOND_MAIN | 1 << Step.END


class Pilot(IntEnum):
    RANDOM = 0
    HEURISTIC = 1


class Task(IntEnum):
    PLAY = 0
    """Each fixture from start to end, all in `games[0]`."""
    START = 1
    ADVISE = 2
    PLAY_ON = 3
    NOTE = 4
    """Bring each fixture up to date with its game."""


class Trouble(IntEnum):
    MULLIGAN = 1
    FEW_LANDS = 2
    MISSING_COLOR = 4
    FLOOD = 8


class Seat(Record):
    drawn: Long
    """A bit for each place in the deck whose card was ever in hand."""
    pilot: Short
    lore: Short
    trouble: Short
    deck: Annotated[list[Short], LARGEST_DECK]


class Fixture(Record):
    """A game to be played, and afterwards what came of it. Seat 0 is on the play."""

    seed: Long
    smooth_hands: Short
    winner: Short
    turns: Short
    ending: Short
    is_checked: Short
    seats: Annotated[list[Seat], 2]


class Advice(Record):
    """What `PLAY_ON` is asked for one game, and what `ADVISE` answers."""

    seed: Long
    turns: Short
    straying: Short
    action: Short
    shortlist: Annotated[list[Byte], MOST_OPTIONS]


@rule
def _note_early_trouble(game: Game, table: Table, fixture: Fixture) -> None:
    """Looked at once, after five turns each."""
    for seat in range(2):
        hand, colors, lands = (
            game.players[seat].zones[Zone.HAND],
            colors_in_play(game, seat),
            lands_in_play(game, seat),
        )
        trouble = Trouble.FEW_LANDS * (lands < _FEWEST_LANDS)
        for at in range(hand.length):
            card = table.cards[game.objects[hand.members[at]].card]
            cost = table.abilities[card.first_ability]
            for need in range(cost.first_need, cost.end_need if card.mana_value <= lands else 0):
                trouble |= Trouble.MISSING_COLOR * (not table.needs[need].colors & colors)
        fixture.seats[seat].trouble |= trouble


@rule
def _sum_up(game: Game, table: Table, fixture: Fixture) -> None:
    fixture.winner, fixture.turns, fixture.ending = game.winner, game.turn, game.ending
    index = 2
    for seat in range(2):
        seat_state, seen, lands = fixture.seats[seat], 0, 0
        for place in range(LARGEST_DECK):
            if seat_state.deck[place]:
                if game.objects[index].was_drawn:
                    seat_state.drawn |= 1 << place
                    seen += 1
                    lands += table.cards[seat_state.deck[place]].traits & Trait.LAND != 0
                index += 1
        seat_state.trouble |= Trouble.MULLIGAN * (game.players[seat].mulligans > 0)
        seat_state.trouble |= Trouble.FLOOD * (seen >= 10 and lands >= _FLOOD_SHARE * seen)


@rule
def _set_up(game: Game, table: Table, fixture: Fixture) -> None:
    opening.clear(game, table, fixture.seed, fixture.smooth_hands != 0)
    fixture.is_checked = False
    for seat in range(2):
        seat_state = fixture.seats[seat]
        seat_state.drawn = seat_state.trouble = 0
        for place in range(LARGEST_DECK):
            if seat_state.deck[place]:
                opening.add_to_library(game, table, seat, seat_state.deck[place])
    for seat in range(2):
        opening.deal_hand(game, table, seat)


@rule
def _note(game: Game, table: Table, fixture: Fixture) -> None:
    if game.turn > _CHECKED_AT_TURN and not fixture.is_checked:
        _note_early_trouble(game, table, fixture)
        fixture.is_checked = True


@rule
def _run(game: Game, table: Table, lore: Lore, mind: Mind, strayer: int, straying: int) -> None:
    """One decision by the heuristic pilot, or in `straying` cases of 1,000 by chance."""
    strays = game.decider == strayer and roll(game.dice, _ALWAYS) < straying
    is_random = strays or not game.option_count
    advance(
        game,
        table,
        roll(game.dice, game.option_count) if is_random else decide(game, table, lore, mind),
    )


@rule
def _shortlist(game: Game, table: Table, advice: Advice) -> None:
    """The options that a search has any use for. It trusts the pilot with lands and quiet steps."""
    usual = game.options[advice.action]
    is_searched = game.decision != Decision.MULLIGAN and game.decision != Decision.BOTTOM
    if game.decision == Decision.PRIORITY and usual.object_id == NOTHING:
        is_searched = _BUSY_STEPS >> game.step & 1 != 0 and not game.stack_size
    elif game.decision == Decision.PRIORITY:
        is_searched = not is_land_play(game, table, usual.object_id, table.abilities[usual.ability])
    for action in range(MOST_OPTIONS):
        advice.shortlist[action] = action == advice.action
    # A pilot that is lost in a loop passes, and a search must not lead it back in.
    for action in range(game.option_count if is_searched and game.work < MOST_WORK else 0):
        is_new = True
        for other in range(game.option_count):
            is_new &= not (advice.shortlist[other] and _are_alike(game, action, other))
        advice.shortlist[action] |= is_new


@rule
def _are_alike(game: Game, action: int, other: int) -> bool:
    one, two = game.options[action], game.options[other]
    if one.object_id == NOTHING or two.object_id == NOTHING or one.ability != two.ability:
        return action == other
    first, second = game.objects[one.object_id], game.objects[two.object_id]
    is_same_card = first.card == second.card and first.zone == second.zone
    return action == other or (is_same_card and first.zone != Zone.BATTLEFIELD and first.card != 0)


@entry
@never_indexes_from_the_end
def drive(
    task: int, games: Any, fixtures: Any, advices: Any, tables: Any, lores: Any, minds: Any
) -> None:
    """One entry point for every `Task`, since each would compile its own copy of the engine."""
    table, lore, mind = tables[0], lores[0], minds[0]
    for at in range(len(fixtures) if task == Task.PLAY else len(games)):
        game = games[0 if task == Task.PLAY else at]
        mind.plan_key = -1
        if task == Task.PLAY or task == Task.START:
            fixture = fixtures[at]
            _set_up(game, table, fixture)
            advance(game, table, 0)
            while game.ending == Ending.NOT_YET and task == Task.PLAY:
                seat_state = fixture.seats[game.decider]
                is_random = seat_state.pilot == Pilot.RANDOM
                _run(game, table, lores[seat_state.lore], mind, game.decider, _ALWAYS * is_random)
                _note(game, table, fixture)
        elif task == Task.PLAY_ON:
            order, strayer = advices[at], game.decider + 0
            last_turn = game.turn + order.turns
            if order.seed:
                reseed(game.dice, order.seed, 2)
            while game.ending == Ending.NOT_YET and game.turn < last_turn:
                _run(game, table, lore, mind, strayer, order.straying)
        elif task == Task.ADVISE and game.option_count:
            advices[at].action = decide(game, table, lore, mind)
            _shortlist(game, table, advices[at])
        if task == Task.PLAY or task == Task.NOTE:
            _note(game, table, fixtures[at])
            if game.ending != Ending.NOT_YET:
                _sum_up(game, table, fixtures[at])
