"""Valuing the end of a round.

The eval network's first layer is a sum, and nearly every input belongs to one player. So each
player's way through the round is worked out alone, and any two outlooks then pair up cheaply.
"""

import math
from typing import Annotated

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import Dice
from draftbot.engine_kit.records import Byte, Real, Record, Short
from draftbot.games.rftg.players.encoding import (
    AFFORDABLE_AT,
    BEHIND_AT,
    CLOCK_AT,
    HAND_AT,
    MOST_AFFORDABLE,
    RIVAL_AT,
    Sheet,
    Totals,
    start_sheet,
    take_totals,
    write_behind,
    write_clock,
    write_empire,
    write_hand,
)
from draftbot.games.rftg.players.inputs import PROMOS
from draftbot.games.rftg.players.networks import Brain, add_sheet
from draftbot.games.rftg.players.quick_choices import Taste
from draftbot.games.rftg.players.simd import (
    LANES,
    Row,
    add_into,
    add_times,
    copy_into,
    dot,
    tanh_into,
)
from draftbot.games.rftg.rules.empire import can_settle, development_cost, ends_game, world_cost
from draftbot.games.rftg.rules.state import Empire, Hidden, Options, Table
from draftbot.games.rftg.rules.vocabulary import ACTIONS, DESIGNS, UNSEEN

LOGIT_PER_POINT = 0.3
"""A finished game counts as the logistic of this times the lead, the winner getting a point more."""
_FOR_WINNING = 0.2
_PER_POINT, _PER_CARD = 0.001, 0.0002
PHASES = 5
_RICH = 8
"""A hand that pays for anything."""
_DEEPEST = 8
"""A development, a world, four cards to spend, and both ends."""


class Outlook(Record):
    """One player's side of a position."""

    sums: Row
    totals: Totals


class Mind(Record):
    """The planner's working memory. It never holds what its seat cannot see."""

    own: Empire
    rival: Empire
    round_number: Short
    hidden: Hidden
    dice: Dice
    sample: Short
    """Which of the hidden cards are imagined to be the rival's, and which on top of the deck."""
    taste: Taste
    average_card: Row
    affordable: Annotated[list[Real], 2 * _RICH]
    """The share of hidden cards that are developments, then worlds, within so many cards' reach."""
    line: Annotated[list[Empire], _DEEPEST]
    forks: Annotated[list[Options], _DEEPEST]
    sheet: Sheet
    sums: Row
    zeros: Row
    leaf: Outlook
    own_now: Outlook
    rival_now: Outlook
    own_ends: Annotated[list[Outlook], ACTIONS * PHASES]
    """By one's action, and the phase that the other calls."""
    rival_ends: Annotated[list[Outlook], ACTIONS * PHASES]
    is_planned: Annotated[list[Byte], 2 * ACTIONS * PHASES]
    appeal: Annotated[list[Real], ACTIONS]
    odds: Annotated[list[Real], ACTIONS]
    """Of each of the rival's actions."""
    values: Annotated[list[Real], ACTIONS]


@rule
def survey_hidden(mind: Mind, table: Table, brain: Brain) -> None:
    """What a card that is yet to be drawn is like, on average."""
    share = 1 / mind.hidden.pile.count
    copy_into(mind.average_card, mind.zeros)
    for at in range(2 * _RICH):
        mind.affordable[at] = 0
    for card in range(DESIGNS):
        design, weight = table.cards[card], share * mind.hidden.counts[card]
        add_times(mind.average_card, brain.judge.rows[HAND_AT + PROMOS + card], weight)
        if design.is_development:
            mind.affordable[development_cost(mind.own, design, False)] += weight
        elif can_settle(mind.own, design, 0):
            mind.affordable[_RICH] += weight
        elif world_cost(mind.own, design) < _RICH:
            mind.affordable[_RICH + world_cost(mind.own, design)] += weight
    for at in range(1, 2 * _RICH):
        mind.affordable[at] += mind.affordable[at - 1] if at != _RICH else 0


@rule
def _add_hand(mind: Mind, table: Table, brain: Brain, empire: Empire, sums: Row) -> None:
    """An unseen card counts as the average one. Left out, it would make every draw look poor."""
    sheet, rows = mind.sheet, brain.judge.rows
    write_hand(sheet, empire, table)
    add_times(sums, mind.average_card, sheet.unseen)
    spare = max(min(empire.hand_size, _RICH) - 1, 0)
    for kind in range(2):
        count = sheet.affordable[kind] + sheet.unseen * mind.affordable[kind * _RICH + spare]
        whole = min(int(count), MOST_AFFORDABLE - 1)
        part = min(count - whole, 1.0)
        add_times(sums, rows[sheet.at + whole], part)
        add_times(sums, rows[sheet.at + whole - 1], 1 - part if whole else 0.0)
        sheet.at += MOST_AFFORDABLE


@rule
def look(
    mind: Mind, table: Table, brain: Brain, empire: Empire, is_own: bool, into: Outlook
) -> None:
    start_sheet(mind.sheet, HAND_AT if is_own else RIVAL_AT)
    copy_into(into.sums, brain.judge.resting if is_own else mind.zeros)
    if is_own:
        _add_hand(mind, table, brain, empire, into.sums)
    write_empire(mind.sheet, empire, table, False, False)
    add_sheet(into.sums, brain.judge, mind.sheet)
    take_totals(into.totals, empire)


@rule
def win_chance(mind: Mind, brain: Brain, ours: Outlook, rival: Outlook) -> float:
    """The eval network's. Leaves its hidden units in `mind.sums`."""
    start_sheet(mind.sheet, CLOCK_AT)
    write_clock(mind.sheet, ours.totals, rival.totals, mind.round_number)
    mind.sheet.at = BEHIND_AT
    write_behind(mind.sheet, ours.totals, rival.totals)
    copy_into(mind.sums, ours.sums)
    add_into(mind.sums, rival.sums)
    add_sheet(mind.sums, brain.judge, mind.sheet)
    tanh_into(mind.sums, mind.sums)
    return 1 / (1 + math.exp(-dot(mind.sums, brain.judge.outputs[0]) - brain.judge.biases[0]))


@rule
def value(mind: Mind, brain: Brain, own: Outlook, rival: Outlook, for_own: bool) -> float:
    """For either player. A finished game needs no network."""
    ours, theirs = own.totals, rival.totals
    if ends_game(max(ours.placed, theirs.placed), ours.chips + theirs.chips, mind.round_number):
        lead = ours.score - theirs.score
        edge = lead or ours.hand_size + ours.goods - theirs.hand_size - theirs.goods
        sign = 1 if edge > 0 else -1 if edge < 0 else 0
        worth = 1 / (1 + math.exp(-LOGIT_PER_POINT * (lead + sign))) + _FOR_WINNING * (1 + sign) / 2
    else:
        worth = win_chance(mind, brain, own, rival) + _FOR_WINNING / 2
    if for_own:
        return worth + _PER_POINT * ours.score + _PER_CARD * ours.hand_size
    return 1 + _FOR_WINNING - worth + _PER_POINT * theirs.score + _PER_CARD * theirs.hand_size


@rule
def form_taste(mind: Mind, table: Table, brain: Brain) -> None:
    """Each card's worth in hand is the network's slope towards it at the present position."""
    win_chance(mind, brain, mind.own_now, mind.rival_now)
    slopes, rows, ours = mind.sums, brain.judge.rows, mind.own
    for unit in range(LANES):
        slopes.units[unit] = brain.judge.outputs[0].units[unit] * (1 - slopes.units[unit] ** 2)
    # The mean of the first two steps of each count of affordable cards.
    for_development = dot(slopes, rows[AFFORDABLE_AT + 1]) / 2
    for_world = dot(slopes, rows[AFFORDABLE_AT + 6]) / 2
    mind.taste.worth[UNSEEN] = 0
    for card in range(DESIGNS):
        design, worth = table.cards[card], dot(slopes, rows[HAND_AT + PROMOS + card])
        if design.is_development and development_cost(ours, design, False) < ours.hand_size:
            worth += for_development
        elif can_settle(ours, design, ours.hand_size - 1):
            worth += for_world
        mind.taste.worth[card] = worth
        mind.taste.worth[UNSEEN] += worth * mind.hidden.counts[card] / mind.hidden.pile.count
