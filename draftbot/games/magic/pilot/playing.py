"""The compiled pilots at work: whole games, or parts of them for a search."""

from enum import IntEnum
from typing import Annotated, Any

from draftbot.engine_kit.jit import entry, has_short_loops, never_indexes_from_the_end, rule
from draftbot.engine_kit.randomness import reseed, roll
from draftbot.engine_kit.records import Byte, Long, Record, Short
from draftbot.games.magic.engine import opening
from draftbot.games.magic.engine.flow import (
    ONE_THING,
    TO_A_DECISION,
    TO_THE_NEXT_TURN,
    advance,
    run_on,
)
from draftbot.games.magic.pilot.candidates import Candidates, list_candidates
from draftbot.games.magic.pilot.heuristic import decide
from draftbot.games.magic.pilot.policy import action_at, weigh
from draftbot.games.magic.pilot.position_value import colors_in_play, lands_in_play
from draftbot.games.magic.pilot.records import Scratch
from draftbot.games.magic.pilot.search import searched
from draftbot.games.magic.pilot.teaching import note_turn, taught
from draftbot.games.magic.state import LARGEST_DECK, MOST_OPTIONS, NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Ending, Trait, Zone

_CHECKED_AT_TURN = 10
_FEWEST_LANDS = 4
_FLOOD_SHARE = 0.6
_ALWAYS = 1000
_MOST_SHORTLISTED = 4
_FEWEST_SEEN_IN_FLOOD = 10


class Pilot(IntEnum):
    RANDOM = 0
    HEURISTIC = 1
    LEARNED = 2
    POLICY = 3
    PUPIL = 4
    """The policy, with the game noted for training."""
    CAREFUL = 5


class Task(IntEnum):
    PLAY = 0
    """Each fixture from start to end, all in `games[0]`."""
    START = 1
    ADVISE = 2
    PLAY_ON = 3
    NOTE = 4
    """Bring each fixture up to date with its game."""
    SEARCH = 5
    """The action of the pilot that the advice names."""
    WATCH = 6
    """Take the advised action, if a decision is due, or else do the game's next thing."""


class Trouble(IntEnum):
    MULLIGAN = 1
    FEW_LANDS = 2
    MISSING_COLOR = 4
    FLOOD = 8


class Seat(Record):
    drawn: Long
    """A bit for each place in the deck whose card was ever in hand."""
    played: Long
    """Likewise, for those cast, played or activated."""
    pilot: Short
    variant: Short
    """Which of the card values or networks it goes by."""
    trouble: Short
    kept: Short
    """If not 0, the deck lies in `order`, and this many from its top are kept after `mulligans`."""
    mulligans: Short
    deck: Annotated[list[Short], LARGEST_DECK]
    order: Annotated[list[Byte], LARGEST_DECK]
    """Places in the deck, from the top."""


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
    pilot: Short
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
        side, seen, lands = fixture.seats[seat], 0, 0
        for place in range(LARGEST_DECK):
            if side.deck[place]:
                if game.objects[index].was_drawn:
                    side.drawn |= 1 << place
                    seen += 1
                    lands += table.cards[side.deck[place]].traits & Trait.LAND != 0
                side.played |= (game.objects[index].was_played != 0) << place
                index += 1
        side.trouble |= Trouble.MULLIGAN * (game.players[seat].mulligans > 0)
        side.trouble |= Trouble.FLOOD * (
            seen >= _FEWEST_SEEN_IN_FLOOD and lands >= _FLOOD_SHARE * seen
        )


@rule
def _set_up(game: Game, table: Table, fixture: Fixture) -> None:
    opening.clear(game, table, fixture.seed, fixture.smooth_hands != 0)
    fixture.is_checked = False
    for seat in range(2):
        side = fixture.seats[seat]
        side.drawn = side.played = side.trouble = 0
        for place in range(LARGEST_DECK):
            if side.deck[place]:
                opening.add_to_library(game, table, seat, side.deck[place])
    for seat in range(2):
        side, library = fixture.seats[seat], game.players[seat].zones[Zone.LIBRARY]
        if side.kept:
            first = library.members[0] + 0
            for at in range(library.length):
                library.members[library.length - 1 - at] = first + side.order[at]
            opening.keep_top(game, table, seat, side.kept, side.mulligans)
        else:
            opening.deal_hand(game, table, seat)


@rule
def _note(game: Game, table: Table, fixture: Fixture) -> None:
    if game.turn > _CHECKED_AT_TURN and not fixture.is_checked:
        _note_early_trouble(game, table, fixture)
        fixture.is_checked = True


@rule
def _shortlist(scratch: Scratch, found: Candidates, advice: Advice) -> None:
    """The script's action, and the rivals that it scores highest."""
    advice.action = best = found.actions[0] + 0
    for _ in range(_MOST_SHORTLISTED):
        advice.shortlist[best], best = True, advice.action + 0
        for at in range(found.length):
            action = found.actions[at]
            is_better = best == advice.action or scratch.scores[action] > scratch.scores[best]
            best = action if is_better and not advice.shortlist[action] else best


@entry
@has_short_loops
@never_indexes_from_the_end
def drive(
    task: int, games: Any, fixtures: Any, advices: Any, tables: Any, values: Any, networks: Any,
    scratches: Any, searches: Any, notebooks: Any,
) -> None:  # fmt: skip
    """One entry point for every `Task`, since each would compile its own copy of the engine."""
    table, scratch, search = tables[0], scratches[0], searches[0]
    for at in range(len(fixtures) if task == Task.PLAY else len(games)):
        game = games[0 if task == Task.PLAY else at]
        scratch.combat.planned_for = NOTHING
        if task == Task.PLAY or task == Task.START:
            fixture = fixtures[at]
            _set_up(game, table, fixture)
            action = 0
            while True:
                pace = TO_THE_NEXT_TURN if len(notebooks) else TO_A_DECISION
                run_on(game, table, action, pace)
                if game.ending != Ending.NOT_YET or task == Task.START:
                    break
                _note(game, table, fixture)
                side = fixture.seats[game.decider]
                if game.decision == Decision.NONE:
                    for seat in range(2):
                        if fixture.seats[seat].pilot == Pilot.PUPIL:
                            note_turn(game, table, values[0], seat, notebooks[at].seats[seat])
                elif side.pilot == Pilot.HEURISTIC:
                    action = decide(game, table, values[side.variant], scratch)
                elif side.pilot == Pilot.RANDOM:
                    action = roll(game.dice, game.option_count)
                else:
                    network, own = networks[side.variant], values[0]
                    weigh(game, table, own, scratch, network, search.choice)
                    place = search.choice.best + 0
                    if side.pilot == Pilot.PUPIL:
                        place = taught(game, table, own, scratch, search, network, notebooks[at])
                    elif side.pilot != Pilot.POLICY:
                        effort = search.efforts[int(side.pilot == Pilot.CAREFUL)]
                        place = searched(game, table, own, scratch, search, network, effort)
                    action = action_at(scratch, search.choice, place)
        elif task == Task.PLAY_ON:
            order, strayer = advices[at], game.decider + 0
            last_turn = game.turn + order.turns
            if order.seed:
                reseed(game.dice, order.seed, 2)
            while game.ending == Ending.NOT_YET and game.turn < last_turn:
                if game.decider == strayer and roll(game.dice, _ALWAYS) < order.straying:
                    action, scratch.combat.planned_for = roll(game.dice, game.option_count), NOTHING
                else:
                    action = decide(game, table, values[0], scratch)
                advance(game, table, action)
        elif task == Task.WATCH:
            run_on(game, table, advices[at].action, ONE_THING)
        elif task == Task.SEARCH and game.option_count:
            weigh(game, table, values[0], scratch, networks[0], search.choice)
            place = search.choice.best + 0
            if advices[at].pilot != Pilot.POLICY:
                effort = search.efforts[int(advices[at].pilot == Pilot.CAREFUL)]
                place = searched(game, table, values[0], scratch, search, networks[0], effort)
            advices[at].action = search.choice.found.actions[place]
        elif task == Task.ADVISE and game.option_count:
            list_candidates(game, table, values[0], scratch, search.choice.found)
            _shortlist(scratch, search.choice.found, advices[at])
        if task == Task.PLAY or task == Task.NOTE:
            _note(game, table, fixtures[at])
            if game.ending != Ending.NOT_YET:
                _sum_up(game, table, fixtures[at])
