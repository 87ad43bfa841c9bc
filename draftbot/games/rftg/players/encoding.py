"""Positions as the networks' inputs, in the order of inputs.py.

Few inputs are +1, and those come in runs, so a sheet lists just the last +1 of each run.
"""

from typing import Annotated

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Record, Short
from draftbot.games.rftg.players.consumption import Market, expected_chips
from draftbot.games.rftg.players.inputs import PROMOS, PROMOS_WITH_GOODS, WORLDS_WITH_GOODS
from draftbot.games.rftg.rules.empire import (
    can_settle,
    count_of,
    development_cost,
    power,
    printed,
    score,
)
from draftbot.games.rftg.rules.state import Empire, Table
from draftbot.games.rftg.rules.vocabulary import CHIPS, DESIGNS, FULL_TABLEAU, UNSEEN, Action, Power

# Where the eval network's parts begin.
CLOCK_AT, HAND_AT, AFFORDABLE_AT, RIVAL_AT, BEHIND_AT = 1, 37, 138, 386, 624
MOST_AFFORDABLE = 5
_ACTION_CODES = (1, 2, 3, 5, 7, 8, 9)
_LAST_UNHURRIED_ROUND = 20


class Sheet(Record):
    at: Short
    """The next input to be written."""
    count: Short
    lit: Annotated[list[Short], 256]
    unseen: Short
    affordable: Annotated[list[Short], 2]
    """Developments and worlds in hand."""
    market: Market


class Totals(Record):
    """What the inputs that compare the players need to know of each."""

    score: Short
    placed: Short
    hand_size: Short
    goods: Short
    chips: Short


@rule
def start_sheet(sheet: Sheet, at: int) -> None:
    sheet.at, sheet.count = at, 0


@rule
def _light(sheet: Sheet, offset: int) -> None:
    sheet.lit[sheet.count] = sheet.at + offset
    sheet.count += 1


@rule
def write_run(sheet: Sheet, length: int, number: int) -> None:
    # Written whether or not it counts, since a branch here cannot be predicted.
    sheet.lit[sheet.count] = sheet.at + min(number, length) - 1
    sheet.count += 1 if number > 0 else 0
    sheet.at += length


@rule
def take_totals(totals: Totals, empire: Empire) -> None:
    totals.score, totals.placed, totals.chips = score(empire), empire.placed, empire.chips
    totals.hand_size, totals.goods = empire.hand_size, count_of(empire.goods)


@rule
def write_clock(sheet: Sheet, ours: Totals, rival: Totals, round_number: int) -> None:
    pool, largest = CHIPS - ours.chips - rival.chips, max(ours.placed, rival.placed)
    write_run(sheet, 12, (pool + 1) // 2)
    write_run(sheet, 12, largest)
    is_late = round_number > _LAST_UNHURRIED_ROUND
    write_run(sheet, 12, 0 if is_late else min(FULL_TABLEAU - largest, pool // 2))


@rule
def _write_gap(sheet: Sheet, length: int, lead: int) -> None:
    write_run(sheet, length, -lead)
    write_run(sheet, length, lead)


@rule
def write_behind(sheet: Sheet, ours: Totals, rival: Totals) -> None:
    _write_gap(sheet, 20, ours.score - rival.score)
    _write_gap(sheet, 5, ours.placed - rival.placed)
    _write_gap(sheet, 10, ours.hand_size - rival.hand_size)
    _write_gap(sheet, 5, ours.goods - rival.goods)


@rule
def write_hand(sheet: Sheet, empire: Empire, table: Table) -> None:
    """Its cards. Leaves the sheet with the counts for the two runs that follow."""
    developments = worlds = sheet.unseen = 0
    for at in range(empire.hand_size):
        card = empire.hand[at]
        if card == UNSEEN:
            sheet.unseen += 1
            continue
        design, is_first = table.cards[card], True
        if design.is_development:
            developments += 1 if development_cost(empire, design, False) < empire.hand_size else 0
            for earlier in range(at):
                is_first &= empire.hand[earlier] != card
        elif can_settle(empire, design, empire.hand_size - 1):
            worlds += 1
        if is_first:
            _light(sheet, PROMOS + card)
    sheet.at += PROMOS + DESIGNS
    sheet.affordable[0], sheet.affordable[1] = developments, worlds


@rule
def _write_tableau(sheet: Sheet, empire: Empire) -> None:
    for slot in range(empire.placed):
        _light(sheet, PROMOS + empire.tableau[slot])
    sheet.at += PROMOS + DESIGNS


@rule
def _write_holdings(sheet: Sheet, empire: Empire, table: Table, is_over: bool) -> None:
    goods = rest = 0 if is_over else empire.goods
    while rest:
        world = table.cards[empire.tableau[count_of((rest & -rest) - 1)]]
        _light(sheet, PROMOS_WITH_GOODS + world.good_number)
        rest &= rest - 1
    sheet.at += PROMOS_WITH_GOODS + WORLDS_WITH_GOODS
    write_run(sheet, 6, count_of(goods))
    for good in range(1, 5):
        write_run(sheet, 1, goods & empire.worlds_of[good])
    write_run(sheet, 12, 0 if is_over else empire.hand_size)
    write_run(sheet, 15, empire.drawn)


@rule
def _write_kinds(sheet: Sheet, empire: Empire, table: Table) -> None:
    developments = 0
    for slot in range(empire.placed):
        developments += table.cards[empire.tableau[slot]].is_development
    write_run(sheet, 10, developments)
    write_run(sheet, 10, empire.placed - developments)


@rule
def _write_prospects(sheet: Sheet, empire: Empire, table: Table, is_over: bool) -> None:
    write_run(sheet, 1, empire.skipped_develop)
    write_run(sheet, 1, empire.skipped_settle)
    sheet.at += 1
    write_run(sheet, 6, expected_chips(sheet.market, empire, table, True))
    write_run(sheet, 6, 0 if is_over else expected_chips(sheet.market, empire, table, False))


@rule
def write_empire(sheet: Sheet, empire: Empire, table: Table, is_over: bool, won: bool) -> None:
    """One player's block of the eval network."""
    _write_tableau(sheet, empire)
    _write_holdings(sheet, empire, table, is_over)
    _write_kinds(sheet, empire, table)
    sixes = weakest = strongest = 0
    for slot in range(empire.placed):
        card = table.cards[empire.tableau[slot]]
        sixes += card.is_development if card.cost == 6 else 0
        weakest = min(weakest, printed(card, Power.MILITARY))
        strongest = max(strongest, printed(card, Power.MILITARY))
    write_run(sheet, 5, sixes)
    write_run(sheet, 10, power(empire, Power.MILITARY))
    write_run(sheet, 1, -weakest * strongest)
    _write_prospects(sheet, empire, table, is_over)
    write_run(sheet, 1, 1 if won else 0)


@rule
def write_chooser(sheet: Sheet, empire: Empire, table: Table) -> None:
    """One player's block of the role network."""
    _write_tableau(sheet, empire)
    _write_kinds(sheet, empire, table)
    _write_holdings(sheet, empire, table, False)
    write_run(sheet, 10, power(empire, Power.MILITARY))
    _write_prospects(sheet, empire, table, False)
    if empire.action != Action.NONE:
        _light(sheet, _ACTION_CODES[empire.action])
    sheet.at += 10
