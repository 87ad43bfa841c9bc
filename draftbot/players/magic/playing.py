"""Whole games between compiled pilots, without a return to Python in between."""

from enum import IntEnum
from typing import Annotated, Any

from draftbot.games.jit import entry, rule
from draftbot.games.magic.engine import opening
from draftbot.games.magic.engine.flow import advance
from draftbot.games.magic.state import LARGEST_DECK, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Ending, Trait, Zone
from draftbot.games.randomness import roll
from draftbot.games.records import Long, Record, Short
from draftbot.players.magic.heuristic import decide
from draftbot.players.magic.worth import colors_in_play, lands_in_play

_CHECKED_AT_TURN = 10
_FEWEST_LANDS = 4
_FLOOD_SHARE = 0.6


class Pilot(IntEnum):
    RANDOM = 0
    HEURISTIC = 1


class Trouble(IntEnum):
    MULLIGAN = 1
    FEW_LANDS = 2
    MISSING_COLOR = 4
    FLOOD = 8


class Seat(Record):
    drawn: Long
    """A bit for each place in the deck whose card was ever in hand."""
    pilot: Short
    trouble: Short
    deck: Annotated[list[Short], LARGEST_DECK]


class Fixture(Record):
    """A game to be played, and afterwards what came of it. Seat 0 is on the play."""

    seed: Long
    smooth_hands: Short
    winner: Short
    turns: Short
    ending: Short
    seats: Annotated[list[Seat], 2]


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
            card = table.cards[game.things[hand.members[at]].card]
            cost = table.abilities[card.first_ability]
            for need in range(cost.first_need, cost.end_need if card.mana_value <= lands else 0):
                trouble |= Trouble.MISSING_COLOR * (not table.needs[need].colors & colors)
        fixture.seats[seat].trouble |= trouble


@rule
def _sum_up(game: Game, table: Table, fixture: Fixture) -> None:
    fixture.winner, fixture.turns, fixture.ending = game.winner, game.turn, game.ending
    index = 2
    for seat in range(2):
        own, seen, lands = fixture.seats[seat], 0, 0
        for place in range(LARGEST_DECK):
            if own.deck[place]:
                if game.things[index].was_drawn:
                    own.drawn |= 1 << place
                    seen += 1
                    lands += table.cards[own.deck[place]].traits & Trait.LAND != 0
                index += 1
        own.trouble |= Trouble.MULLIGAN * (game.players[seat].mulligans > 0)
        own.trouble |= Trouble.FLOOD * (seen >= 10 and lands >= _FLOOD_SHARE * seen)


@rule
def _set_up(game: Game, table: Table, fixture: Fixture) -> None:
    opening.clear(game, table, fixture.seed, fixture.smooth_hands != 0)
    for seat in range(2):
        own = fixture.seats[seat]
        own.drawn = own.trouble = 0
        for place in range(LARGEST_DECK):
            if own.deck[place]:
                opening.add_to_library(game, table, seat, own.deck[place])
    for seat in range(2):
        opening.deal_hand(game, table, seat)


@entry
def play(fixtures: Any, games: Any, tables: Any, lores: Any, minds: Any, decisions: int) -> int:
    """Play the fixtures out in `games[0]`.

    With `decisions`, make only that many in a game that is under way, or begin it if it is not.
    Returns the last action.
    """
    game, table, lore, mind = games[0], tables[0], lores[0], minds[0]
    action = 0
    for fixture in fixtures:
        if not decisions or not game.first_token:
            mind.plan_key = -1
            _set_up(game, table, fixture)
        is_checked, made = False, 0
        while game.ending == Ending.NOT_YET and not (decisions and made == decisions):
            if fixture.seats[game.decider].pilot == Pilot.RANDOM or not game.option_count:
                action = roll(game.dice, game.option_count)
            else:
                action = decide(game, table, lore, mind)
            advance(game, table, action)
            made += 1
            if game.turn > _CHECKED_AT_TURN and not is_checked:
                _note_early_trouble(game, table, fixture)
                is_checked = True
        _sum_up(game, table, fixture)
    return action
