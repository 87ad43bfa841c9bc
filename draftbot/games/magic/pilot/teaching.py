"""What a game leaves for the networks to learn from: its turns, and a wider search of some decisions."""

from typing import Annotated

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import Dice, roll
from draftbot.engine_kit.records import Real, Record, Short, Single
from draftbot.engine_kit.simd import copy_into
from draftbot.games.magic.pilot.encoding import View, encode_view
from draftbot.games.magic.pilot.network import Network
from draftbot.games.magic.pilot.option_encoding import Moment, Offer
from draftbot.games.magic.pilot.records import CardValues, Scratch
from draftbot.games.magic.pilot.search import Search, deal_again, fill_hopes, play_out
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table

MOST_TRIED = 4
_TURNS_SEARCHED = 2
_MOST_TURNS, _MOST_LESSONS = 40, 40
_SIDES = 1_000_000
# A decision with this hope is searched twice as often as one with none, and none over four times.
_USUAL_HOPE, _MOST_BOOST = 0.3, 4.0
_CLEAR_LEAD = 0.5


class Lesson(Record):
    """Nothing but single-precision numbers. The policy's own candidate comes first."""

    position: View
    moment: Moment
    offers: Annotated[list[Offer], MOST_TRIED]
    is_tried: Annotated[list[Single], MOST_TRIED]
    leads: Annotated[list[Single], MOST_TRIED]
    """Over the first, in points. For the time, one deal each of more decisions teaches most."""
    gaps: Annotated[list[Single], MOST_TRIED]
    """By which the policy has it trail the first."""
    finds: Annotated[list[Single], MOST_TRIED]
    """If it led as the turn ended, its lead in a second deal, where the first's luck does not count."""


class Turns(Record):
    length: Short
    views: Annotated[list[View], _MOST_TURNS]


class Notebook(Record):
    dice: Dice
    lesson_share: Real
    straying: Real
    """The share of decisions taken at random, so that the value network sees what mistakes cost."""
    lesson_count: Short
    places: Annotated[list[Short], MOST_TRIED]
    """Of the candidates that the last lesson tried."""
    seats: Annotated[list[Turns], 2]
    lessons: Annotated[list[Lesson], _MOST_LESSONS]


@rule
def note_turn(game: Game, table: Table, values: CardValues, seat: int, turns: Turns) -> None:
    if turns.length < _MOST_TURNS:
        encode_view(game, table, values, seat, turns.views[turns.length])
        turns.length += 1


@rule
def _next_tried(search: Search, dice: Dice, tried: int, count: int) -> int:
    """The policy's own, the rivals with most hope, and last any other, lest it never be seen."""
    choice, best, most = search.choice, NOTHING, -1.0
    for place in range(choice.found.length):
        if not tried >> place & 1:
            hope = 1.0 * roll(dice, _SIDES) if count == MOST_TRIED - 1 else search.hopes[place]
            best, most = (place, hope) if hope > most else (best, most)
    return best if count else choice.best


@rule
def _study(
    game: Game,
    table: Table,
    values: CardValues,
    scratch: Scratch,
    search: Search,
    network: Network,
    notebook: Notebook,
) -> None:
    lesson, dice, places = notebook.lessons[notebook.lesson_count], notebook.dice, notebook.places
    choice, tried, own, own_first, is_dealt = search.choice, 0, 0.0, 0.0, False
    count = min(choice.found.length, MOST_TRIED)
    copy_into(lesson.position, choice.position)
    copy_into(lesson.moment, choice.moment)
    deal_again(game, table, search, roll(dice, _SIDES))
    for at in range(count):
        places[at] = place = _next_tried(search, dice, tried, at)
        points = play_out(table, values, scratch, search, network, place, _TURNS_SEARCHED)
        if not at:
            own, own_first = points, search.points[0]
        tried |= 1 << place
        copy_into(lesson.offers[at], choice.offers[place])
        lesson.is_tried[at], lesson.leads[at] = 1.0, points - own
        lesson.gaps[at] = choice.opinions[choice.best].gain - choice.opinions[place].gain
        lesson.finds[at] = search.points[0] - own_first > _CLEAR_LEAD
    for at in range(count):
        if lesson.finds[at]:
            if not is_dealt:
                deal_again(game, table, search, roll(dice, _SIDES))
                own, is_dealt = (
                    play_out(table, values, scratch, search, network, choice.best, 1),
                    True,
                )
            points = play_out(table, values, scratch, search, network, places[at], 1)
            lesson.finds[at] = points - own


@rule
def taught(
    game: Game,
    table: Table,
    values: CardValues,
    scratch: Scratch,
    search: Search,
    network: Network,
    notebook: Notebook,
) -> int:
    """The place of the candidate to take, after `weigh` has filled `search.choice`."""
    choice, dice, hope = search.choice, notebook.dice, 0.0
    if choice.found.length == 1:
        return 0
    if notebook.lesson_share:
        fill_hopes(network, search)
        for place in range(choice.found.length):
            hope = max(hope, search.hopes[place])
    chance = notebook.lesson_share * min(1 + hope / _USUAL_HOPE, _MOST_BOOST)
    if roll(dice, _SIDES) < _SIDES * chance and notebook.lesson_count < _MOST_LESSONS:
        _study(game, table, values, scratch, search, network, notebook)
        notebook.lesson_count += 1
    is_stray = roll(dice, _SIDES) < _SIDES * notebook.straying
    return roll(dice, choice.found.length) if is_stray else choice.best + 0
