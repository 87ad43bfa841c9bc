"""The compiled players and encodings, as Python calls them."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from draftbot.core.arrays import Floats
from draftbot.engine_kit.interface import OVER, Ints
from draftbot.engine_kit.jit import entry, rule
from draftbot.engine_kit.records import Records, new_records
from draftbot.games.rftg.players import encoding, planning
from draftbot.games.rftg.players.heuristic import by_rule_of_thumb
from draftbot.games.rftg.players.inputs import EVAL_INPUTS, ROLE_INPUTS, shapes
from draftbot.games.rftg.players.networks import Networks
from draftbot.games.rftg.players.outlook import Scratch, win_chance
from draftbot.games.rftg.players.quick_choices import likeliest_cost
from draftbot.games.rftg.rules.cards import card_table
from draftbot.games.rftg.rules.empire import standing
from draftbot.games.rftg.rules.state import Table
from draftbot.games.rftg.rules.vocabulary import ACTIONS, Decision, Step

FEATURES = EVAL_INPUTS + ROLE_INPUTS
SAMPLES = 10
_PLAN, _ADVISE, _FORECAST, _ENCODE, _STUDY = range(5)
_WIDTHS = {_PLAN: 1, _ADVISE: 1, _FORECAST: 1 + ACTIONS, _ENCODE: FEATURES, _STUDY: FEATURES}


@rule
def _write_eval(scratch: Scratch, table: Table, is_over: bool) -> None:
    sheet, ours, rival = scratch.sheet, scratch.own_now.totals, scratch.rival_now.totals
    lead = standing(scratch.own) - standing(scratch.rival)
    if is_over:
        ours.hand_size = ours.goods = rival.hand_size = rival.goods = 0
    encoding.start_sheet(sheet, 0)
    encoding.write_run(sheet, 1, 1 if is_over else 0)
    encoding.write_clock(sheet, ours, rival, scratch.round_number)
    if is_over:
        sheet.at = encoding.AFFORDABLE_AT
    else:
        encoding.write_hand(sheet, scratch.own, table)
    for kind in range(2):
        encoding.write_run(
            sheet, encoding.MOST_AFFORDABLE, 0 if is_over else sheet.affordable[kind]
        )
    encoding.write_empire(sheet, scratch.own, table, is_over, is_over and lead >= 0)
    encoding.write_empire(sheet, scratch.rival, table, is_over, is_over and lead <= 0)
    encoding.write_behind(sheet, ours, rival)


@entry
def _drive(
    games: Any, seats: Any, seeds: Any, tools: Any, task: int, samples: int, answers: Any
) -> None:
    """One entry point for all tasks, since each would compile its own copy of the planner."""
    tables, network_records, scratches, run_starts = tools
    table, networks, scratch = tables[0], network_records[0], scratches[0]
    for at in range(len(games)):
        game, answer, ours = games[at], answers[at], scratch.own
        planning.take_in(scratch, table, networks, game, seats[at], seeds[at])
        if task == _PLAN:
            answer[0] = planning.best_option(scratch, table, networks, game.options, samples)
            continue
        if task == _ADVISE:
            if ours.decision == Decision.LUCKY:
                answer[0] = likeliest_cost(table, scratch.hidden)
            elif game.mover != OVER:
                market = scratch.sheet.market
                answer[0] = by_rule_of_thumb(
                    ours, table, scratch.card_values, scratch.forks[0], market
                )
            continue
        if task == _FORECAST:
            answer[ACTIONS] = win_chance(scratch, networks, scratch.own_now, scratch.rival_now)
            planning.predict(scratch, table, networks)
            for action in range(ACTIONS):
                answer[action] = scratch.odds[action]
            continue
        # A round's number is raised as it starts, and the inputs count those that are finished.
        scratch.round_number -= 1 if ours.step <= Step.REVEAL else 0
        if task == _STUDY:
            planning.weigh_appeal(scratch, table, networks)
        for first in (EVAL_INPUTS, 0):
            if first:
                planning.write_role(scratch, table)
            else:
                _write_eval(scratch, table, game.mover == OVER)
            for number in range(scratch.sheet.count):
                last = first + scratch.sheet.lit[number]
                for lit in range(run_starts[last], last + 1):
                    answer[lit] = 1
        for action in range(ACTIONS):
            appeal = scratch.appeal[action] if task == _STUDY else 1 / ACTIONS
            answer[FEATURES - ACTIONS + action] = appeal


@cache
def _run_starts() -> Ints:
    judge, predictor = shapes()
    return np.concatenate([judge.run_starts, EVAL_INPUTS + predictor.run_starts])


@cache
def _blank_networks() -> Records:
    return new_records(Networks, 1)


def _run(
    task: int, games: Records, seats: Any, seeds: Any, networks: Records, samples: int = 1
) -> Floats:
    seats, seeds = (np.full(len(games), column, np.int64) for column in (seats, seeds))
    answers = np.full((len(games), _WIDTHS[task]), -1, np.float32)
    tools = card_table(), networks, new_records(Scratch, 1), _run_starts()
    _drive(games, seats, seeds, tools, task, samples, answers)
    return answers


def encode(games: Records, seats: Ints) -> Floats:
    """The eval inputs for that seat, then the role inputs about its rival with even appeals."""
    return _run(_ENCODE, games, seats, 1, _blank_networks())


def advise(games: Records) -> Ints:
    """The heuristic's actions."""
    seats = np.maximum(games["mover"], 0)
    return _run(_ADVISE, games, seats, 1, _blank_networks())[:, 0].astype(np.int64)


@dataclass(frozen=True, eq=False)
class Planner:
    """The player behind `learned` and `keldon:DIR`."""

    networks: Records = field(repr=False)
    samples: int = SAMPLES
    """Deals of the rival's hand and of what Explore would draw."""

    def __post_init__(self) -> None:
        if not 1 <= self.samples <= planning.MOST_SAMPLES:
            raise ValueError(f"a planner takes from 1 to {planning.MOST_SAMPLES} samples.")

    def choose(self, games: Records, seeds: Ints) -> Ints:
        answers = _run(_PLAN, games, games["mover"], seeds, self.networks, self.samples)
        return answers[:, 0].astype(np.int64)

    def forecast(
        self, games: Records, seats: Ints, seeds: Ints
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """At the start of a round: the seat's chance to win, and the odds of the rival's actions."""
        answers = _run(_FORECAST, games, seats, seeds, self.networks)
        return answers[:, ACTIONS], answers[:, :ACTIONS]

    def study(self, games: Records, seats: Ints, seeds: Ints) -> Floats:
        """As `encode`, with the appeals that it would use itself."""
        return _run(_STUDY, games, seats, seeds, self.networks)
