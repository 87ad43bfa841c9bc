"""The planner: each option is played to the end of the round, and valued there."""

import math

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import reseed
from draftbot.engine_kit.simd import copy_into
from draftbot.games.rftg.players.encoding import (
    start_sheet,
    write_behind,
    write_chooser,
    write_clock,
)
from draftbot.games.rftg.players.inputs import ROLE_INPUTS
from draftbot.games.rftg.players.networks import Networks, add_sheet
from draftbot.games.rftg.players.outlook import (
    PHASES,
    Outlook,
    Scratch,
    estimate_card_values,
    look,
    position_value,
    survey_hidden,
)
from draftbot.games.rftg.players.quick_choices import least_wanted, likeliest_cost, quick_choice
from draftbot.games.rftg.players.simd import add_times, dot, tanh_into
from draftbot.games.rftg.rules.empire import count_of, worlds_of
from draftbot.games.rftg.rules.flow import gather_hidden, shuffle, take_back_secret
from draftbot.games.rftg.rules.options import can_place, list_options, offer
from draftbot.games.rftg.rules.phases import begin, idle_producers, phase_of, rares_produced, take
from draftbot.games.rftg.rules.state import Empire, Galaxy, Options, Table
from draftbot.games.rftg.rules.vocabulary import (
    ACTIONS,
    PASS,
    UNSEEN,
    Action,
    Decision,
    Good,
    Phase,
    Step,
)

MOST_SAMPLES = ACTIONS * PHASES
_BUILDING = Phase.DEVELOP | Phase.SETTLE
_SHARPNESS = 20
_APPEAL_SAMPLES = 2
_UNLIKELY = 0.03
"""A rival's action with lower odds is left out."""
_HOPELESS = 0.06
"""An action this far behind the best gets no more samples."""


@rule
def _expected_rares(empire: Empire) -> int:
    idle = idle_producers(empire) & worlds_of(empire, Good.RARE)
    return rares_produced(empire) if empire.step > Step.PRODUCE else count_of(idle)


@rule
def take_in(
    scratch: Scratch, table: Table, networks: Networks, game: Galaxy, seat: int, seed: int
) -> None:
    """The one place where the planner reads the game."""
    ours, rival = scratch.own, scratch.rival
    copy_into(ours, game.empires[seat])
    copy_into(rival, game.empires[1 - seat])
    take_back_secret(rival)
    for at in range(rival.hand_size):
        rival.hand[at] = UNSEEN
    ours.rival_rares, rival.rival_rares = _expected_rares(rival), _expected_rares(ours)
    scratch.round_number = game.round_number
    gather_hidden(game, table, seat, scratch.hidden)
    reseed(scratch.dice, seed, 3)
    shuffle(scratch.hidden.pile, scratch.dice)
    survey_hidden(scratch, table, networks)
    look(scratch, table, networks, ours, True, scratch.own_now)
    look(scratch, table, networks, rival, False, scratch.rival_now)
    estimate_card_values(scratch, table, networks)


@rule
def _imagined(scratch: Scratch, number: int) -> int:
    return scratch.hidden.pile.cards[number % scratch.hidden.pile.count]


@rule
def _imagine_hand(scratch: Scratch, table: Table, rival: Empire) -> None:
    """A rival who called this phase is taken to hold a card for it."""
    first, step = scratch.sample * 7 + 37, rival.step
    fits = rival.action != (Action.DEVELOP if step == Step.PICK_DEVELOPMENT else Action.SETTLE)
    for at in range(rival.hand_size):
        if rival.hand[at] == UNSEEN:
            rival.hand[at] = _imagined(scratch, first + at + (19 if step == Step.PICK_WORLD else 0))
        fits = fits or can_place(rival, table, rival.hand[at], step)
    tries = 0
    while not fits and rival.hand_size and tries < 12:
        tries += 1
        rival.hand[0] = _imagined(scratch, first - tries)
        fits = can_place(rival, table, rival.hand[0], step)


@rule
def _play_to_fork(
    scratch: Scratch, table: Table, empire: Empire, is_own: bool, fork: Options
) -> bool:
    """Takes quick choices until a choice worth a search, or else to the end of the round."""
    while empire.step != Step.END:
        if empire.decision == Decision.NONE:
            begin(empire, table)
            if is_own and empire.decision == Decision.EXPLORE:
                for at in range(empire.offered):
                    empire.hand[empire.hand_size - 1 - at] = _imagined(
                        scratch, scratch.sample * 9 + at
                    )
        elif empire.decision == Decision.PLACE:
            if not is_own:
                _imagine_hand(scratch, table, empire)
            list_options(empire, table, fork)
            if fork.count > 1:
                return True
            take(empire, table, PASS)
        elif empire.decision == Decision.SPEND:
            fork.count = 0
            offer(fork, PASS)
            offer(fork, least_wanted(empire, table, scratch.card_values))
            return True
        else:
            take(empire, table, quick_choice(empire, table, scratch.card_values, fork))
    return False


@rule
def _plan(
    scratch: Scratch, table: Table, networks: Networks, is_own: bool, other: Outlook, best: Outlook
) -> None:
    """The best end of the round for the empire in `scratch.line[0]`, against the other's outlook."""
    depth, highest, leaf = 0, -1e9, scratch.leaf
    while True:
        if not _play_to_fork(scratch, table, scratch.line[depth], is_own, scratch.forks[depth]):
            look(scratch, table, networks, scratch.line[depth], is_own, leaf if depth else best)
            if not depth:
                return
            value = position_value(
                scratch, networks, leaf if is_own else other, other if is_own else leaf, is_own
            )
            if value > highest:
                highest = value
                copy_into(best, leaf)
            depth -= 1
            while not scratch.forks[depth].count:
                if not depth:
                    return
                depth -= 1
        fork = scratch.forks[depth]
        fork.count -= 1
        copy_into(scratch.line[depth + 1], scratch.line[depth])
        depth += 1
        take(scratch.line[depth], table, fork.items[fork.count])


@rule
def _planned(
    scratch: Scratch,
    table: Table,
    networks: Networks,
    is_own: bool,
    action: int,
    reply: int,
    other: Outlook,
) -> int:
    """Where the end of a round with these actions is kept, planning it if need be."""
    at = action * PHASES + count_of(phase_of(reply) - 1)
    if not scratch.is_planned[2 * at + is_own]:
        scratch.is_planned[2 * at + is_own] = 1
        empire = scratch.line[0]
        copy_into(empire, scratch.own if is_own else scratch.rival)
        empire.step, empire.decision, empire.chosen = Step.REVEAL, Decision.NONE, action
        empire.phases = phase_of(action) | phase_of(reply)
        _plan(
            scratch,
            table,
            networks,
            is_own,
            other,
            scratch.own_ends[at] if is_own else scratch.rival_ends[at],
        )
    return at


@rule
def _start_sample(scratch: Scratch, sample: int) -> None:
    """Forgets the plans that rest on imagined cards, or at the first sample all."""
    scratch.sample = sample
    for at in range(ACTIONS * PHASES):
        phases = phase_of(at // PHASES) | 1 << at % PHASES
        if not sample or phases & _BUILDING:
            scratch.is_planned[2 * at] = 0
        if not sample or phases & Phase.EXPLORE.value:
            scratch.is_planned[2 * at + 1] = 0


@rule
def weigh_appeal(scratch: Scratch, table: Table, networks: Networks) -> None:
    """How much each action would do for the rival, were it the only one to act."""
    for action in range(ACTIONS):
        scratch.appeal[action] = 0
    for sample in range(_APPEAL_SAMPLES):
        _start_sample(scratch, sample)
        for action in range(ACTIONS):
            end = scratch.rival_ends[
                _planned(scratch, table, networks, False, action, action, scratch.own_now)
            ]
            scratch.appeal[action] += (
                position_value(scratch, networks, scratch.own_now, end, False) / _APPEAL_SAMPLES
            )
    total = 0.0
    for action in range(ACTIONS):
        scratch.appeal[action] = math.exp(_SHARPNESS * scratch.appeal[action])
        total += scratch.appeal[action]
    for action in range(ACTIONS):
        scratch.appeal[action] /= total


@rule
def write_role(scratch: Scratch, table: Table) -> None:
    """The role network's inputs but the last seven, with the rival as the one who chooses."""
    start_sheet(scratch.sheet, 0)
    write_chooser(scratch.sheet, scratch.rival, table)
    write_chooser(scratch.sheet, scratch.own, table)
    write_behind(scratch.sheet, scratch.rival_now.totals, scratch.own_now.totals)
    write_clock(scratch.sheet, scratch.rival_now.totals, scratch.own_now.totals, 0)


@rule
def predict(scratch: Scratch, table: Table, networks: Networks) -> None:
    """Sets `scratch.odds`."""
    weigh_appeal(scratch, table, networks)
    write_role(scratch, table)
    layers, sums = networks.predictor, scratch.sums
    copy_into(sums, layers.resting)
    add_sheet(sums, layers, scratch.sheet)
    for action in range(ACTIONS):
        add_times(
            sums, layers.rows[ROLE_INPUTS - ACTIONS + action], (1 + scratch.appeal[action]) / 2
        )
    tanh_into(sums, sums)
    highest, total = 0.0, 0.0
    for action in range(ACTIONS):
        scratch.odds[action] = dot(sums, layers.outputs[action]) + layers.biases[action]
        highest = max(highest, scratch.odds[action])
    for action in range(ACTIONS):
        scratch.odds[action] = math.exp(scratch.odds[action] - highest)
        total += scratch.odds[action]
    for action in range(ACTIONS):
        scratch.odds[action] /= total


@rule
def _best_action(scratch: Scratch, table: Table, networks: Networks, samples: int) -> int:
    predict(scratch, table, networks)
    best, hopeful = 0, (1 << ACTIONS) - 1
    for action in range(ACTIONS):
        scratch.values[action] = 0
    for sample in range(samples):
        _start_sample(scratch, sample)
        for action in range(ACTIONS):
            for reply in range(ACTIONS):
                if hopeful >> action & 1 and scratch.odds[reply] >= _UNLIKELY:
                    at = _planned(scratch, table, networks, False, reply, action, scratch.own_now)
                    theirs = scratch.rival_ends[at]
                    ours = scratch.own_ends[
                        _planned(scratch, table, networks, True, action, reply, theirs)
                    ]
                    scratch.values[action] += scratch.odds[reply] * position_value(
                        scratch, networks, ours, theirs, True
                    )
        for action in range(ACTIONS):
            if hopeful >> action & 1 and scratch.values[action] > scratch.values[best]:
                best = action
        for action in range(ACTIONS):
            # The margin is on a sum, so on the mean it narrows as the samples come in.
            if scratch.values[action] < scratch.values[best] - _HOPELESS * math.sqrt(sample + 1):
                hopeful &= ~(1 << action)
        if hopeful == 1 << best:
            break
    return best


@rule
def best_option(
    scratch: Scratch, table: Table, networks: Networks, options: Options, samples: int
) -> int:
    """Call `take_in` first."""
    if scratch.own.decision == Decision.ACTION:
        return _best_action(scratch, table, networks, samples)
    if scratch.own.decision == Decision.LUCKY:
        return likeliest_cost(table, scratch.hidden)
    if scratch.rival.step > Step.PICK_WORLD or not scratch.rival.phases & _BUILDING:
        samples = 1
    for sample in range(samples):
        scratch.sample = sample
        copy_into(scratch.line[0], scratch.rival)
        _plan(scratch, table, networks, False, scratch.own_now, scratch.rival_ends[sample])
    best, highest, ours = 0, -1e9, scratch.own_ends[0]
    for at in range(options.count):
        copy_into(scratch.line[0], scratch.own)
        take(scratch.line[0], table, options.items[at])
        _plan(scratch, table, networks, True, scratch.rival_ends[0], ours)
        value = 0.0
        for sample in range(samples):
            value += position_value(scratch, networks, ours, scratch.rival_ends[sample], True)
        if value > highest:
            best, highest = options.items[at], value
    return best
