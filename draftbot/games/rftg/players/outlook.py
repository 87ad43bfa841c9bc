"""Valuing the end of a round.

The eval network's first layer is a sum, and nearly every input belongs to one player. So each
player's way through the round is worked out alone, and any two outlooks then pair up cheaply.
"""

import math
from typing import Annotated

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import Dice
from draftbot.engine_kit.records import Byte, Real, Record, Short
from draftbot.engine_kit.simd import copy_into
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
from draftbot.games.rftg.players.networks import Networks, add_sheet
from draftbot.games.rftg.players.quick_choices import CardValues
from draftbot.games.rftg.players.simd import (
    LANES,
    Row,
    add_into,
    add_times,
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


class Scratch(Record):
    """The planner's working memory. It never holds what its seat cannot see."""

    own: Empire
    rival: Empire
    round_number: Short
    hidden: Hidden
    dice: Dice
    sample: Short
    """Which of the hidden cards are imagined to be the rival's, and which on top of the deck."""
    card_values: CardValues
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
def survey_hidden(scratch: Scratch, table: Table, networks: Networks) -> None:
    """What a card that is yet to be drawn is like, on average."""
    share = 1 / scratch.hidden.pile.count
    copy_into(scratch.average_card, scratch.zeros)
    for at in range(2 * _RICH):
        scratch.affordable[at] = 0
    for card in range(DESIGNS):
        design, weight = table.cards[card], share * scratch.hidden.counts[card]
        add_times(scratch.average_card, networks.judge.rows[HAND_AT + PROMOS + card], weight)
        if design.is_development:
            scratch.affordable[development_cost(scratch.own, design, False)] += weight
        elif can_settle(scratch.own, design, 0):
            scratch.affordable[_RICH] += weight
        elif world_cost(scratch.own, design) < _RICH:
            scratch.affordable[_RICH + world_cost(scratch.own, design)] += weight
    for at in range(1, 2 * _RICH):
        scratch.affordable[at] += scratch.affordable[at - 1] if at != _RICH else 0


@rule
def _add_hand(
    scratch: Scratch, table: Table, networks: Networks, empire: Empire, sums: Row
) -> None:
    """An unseen card counts as the average one. Left out, it would make every draw look poor."""
    sheet, rows = scratch.sheet, networks.judge.rows
    write_hand(sheet, empire, table)
    add_times(sums, scratch.average_card, sheet.unseen)
    spare = max(min(empire.hand_size, _RICH) - 1, 0)
    for kind in range(2):
        count = sheet.affordable[kind] + sheet.unseen * scratch.affordable[kind * _RICH + spare]
        whole = min(int(count), MOST_AFFORDABLE - 1)
        part = min(count - whole, 1.0)
        add_times(sums, rows[sheet.at + whole], part)
        add_times(sums, rows[sheet.at + whole - 1], 1 - part if whole else 0.0)
        sheet.at += MOST_AFFORDABLE


@rule
def look(
    scratch: Scratch, table: Table, networks: Networks, empire: Empire, is_own: bool, into: Outlook
) -> None:
    start_sheet(scratch.sheet, HAND_AT if is_own else RIVAL_AT)
    copy_into(into.sums, networks.judge.resting if is_own else scratch.zeros)
    if is_own:
        _add_hand(scratch, table, networks, empire, into.sums)
    write_empire(scratch.sheet, empire, table, False, False)
    add_sheet(into.sums, networks.judge, scratch.sheet)
    take_totals(into.totals, empire)


@rule
def win_chance(scratch: Scratch, networks: Networks, ours: Outlook, rival: Outlook) -> float:
    """The eval network's. Leaves its hidden units in `scratch.sums`."""
    start_sheet(scratch.sheet, CLOCK_AT)
    write_clock(scratch.sheet, ours.totals, rival.totals, scratch.round_number)
    scratch.sheet.at = BEHIND_AT
    write_behind(scratch.sheet, ours.totals, rival.totals)
    copy_into(scratch.sums, ours.sums)
    add_into(scratch.sums, rival.sums)
    add_sheet(scratch.sums, networks.judge, scratch.sheet)
    tanh_into(scratch.sums, scratch.sums)
    return 1 / (
        1 + math.exp(-dot(scratch.sums, networks.judge.outputs[0]) - networks.judge.biases[0])
    )


@rule
def position_value(
    scratch: Scratch, networks: Networks, own: Outlook, rival: Outlook, for_own: bool
) -> float:
    """For either player. A finished game needs no network."""
    ours, theirs = own.totals, rival.totals
    if ends_game(max(ours.placed, theirs.placed), ours.chips + theirs.chips, scratch.round_number):
        lead = ours.score - theirs.score
        edge = lead or ours.hand_size + ours.goods - theirs.hand_size - theirs.goods
        sign = 1 if edge > 0 else -1 if edge < 0 else 0
        value = 1 / (1 + math.exp(-LOGIT_PER_POINT * (lead + sign))) + _FOR_WINNING * (1 + sign) / 2
    else:
        value = win_chance(scratch, networks, own, rival) + _FOR_WINNING / 2
    if for_own:
        return value + _PER_POINT * ours.score + _PER_CARD * ours.hand_size
    return 1 + _FOR_WINNING - value + _PER_POINT * theirs.score + _PER_CARD * theirs.hand_size


@rule
def estimate_card_values(scratch: Scratch, table: Table, networks: Networks) -> None:
    """Each card's value in hand is the network's slope towards it at the present position."""
    win_chance(scratch, networks, scratch.own_now, scratch.rival_now)
    slopes, rows, ours = scratch.sums, networks.judge.rows, scratch.own
    for unit in range(LANES):
        slopes.units[unit] = networks.judge.outputs[0].units[unit] * (1 - slopes.units[unit] ** 2)
    # The mean of the first two steps of each count of affordable cards.
    for_development = dot(slopes, rows[AFFORDABLE_AT + 1]) / 2
    for_world = dot(slopes, rows[AFFORDABLE_AT + 6]) / 2
    scratch.card_values.in_hand[UNSEEN] = 0
    for card in range(DESIGNS):
        design, value = table.cards[card], dot(slopes, rows[HAND_AT + PROMOS + card])
        if design.is_development and development_cost(ours, design, False) < ours.hand_size:
            value += for_development
        elif can_settle(ours, design, ours.hand_size - 1):
            value += for_world
        scratch.card_values.in_hand[card] = value
        scratch.card_values.in_hand[UNSEEN] += (
            value * scratch.hidden.counts[card] / scratch.hidden.pile.count
        )
