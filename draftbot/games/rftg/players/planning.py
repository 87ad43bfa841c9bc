"""The planner: each option is played to the end of the round, and valued there."""

import math

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import reseed
from draftbot.games.rftg.players.encoding import (
    start_sheet,
    write_behind,
    write_chooser,
    write_clock,
)
from draftbot.games.rftg.players.inputs import ROLE_INPUTS
from draftbot.games.rftg.players.networks import Brain, add_sheet
from draftbot.games.rftg.players.outlook import (
    PHASES,
    Mind,
    Outlook,
    form_taste,
    look,
    survey_hidden,
    value,
)
from draftbot.games.rftg.players.quick_choices import by_habit, least_wanted, likeliest_cost
from draftbot.games.rftg.players.simd import add_times, copy_into, dot, tanh_into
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
def take_in(mind: Mind, table: Table, brain: Brain, game: Galaxy, seat: int, seed: int) -> None:
    """The one place where the planner reads the game."""
    ours, rival = mind.own, mind.rival
    copy_into(ours, game.empires[seat])
    copy_into(rival, game.empires[1 - seat])
    take_back_secret(rival)
    for at in range(rival.hand_size):
        rival.hand[at] = UNSEEN
    ours.rival_rares, rival.rival_rares = _expected_rares(rival), _expected_rares(ours)
    mind.round_number = game.round_number
    gather_hidden(game, table, seat, mind.hidden)
    reseed(mind.dice, seed, 3)
    shuffle(mind.hidden.pile, mind.dice)
    survey_hidden(mind, table, brain)
    look(mind, table, brain, ours, True, mind.own_now)
    look(mind, table, brain, rival, False, mind.rival_now)
    form_taste(mind, table, brain)


@rule
def _imagined(mind: Mind, number: int) -> int:
    return mind.hidden.pile.cards[number % mind.hidden.pile.count]


@rule
def _imagine_hand(mind: Mind, table: Table, rival: Empire) -> None:
    """A rival who called this phase is taken to hold a card for it."""
    first, step = mind.sample * 7 + 37, rival.step
    fits = rival.action != (Action.DEVELOP if step == Step.PICK_DEVELOPMENT else Action.SETTLE)
    for at in range(rival.hand_size):
        if rival.hand[at] == UNSEEN:
            rival.hand[at] = _imagined(mind, first + at + (19 if step == Step.PICK_WORLD else 0))
        fits = fits or can_place(rival, table, rival.hand[at], step)
    tries = 0
    while not fits and rival.hand_size and tries < 12:
        tries += 1
        rival.hand[0] = _imagined(mind, first - tries)
        fits = can_place(rival, table, rival.hand[0], step)


@rule
def _play_to_fork(mind: Mind, table: Table, empire: Empire, is_own: bool, fork: Options) -> bool:
    """Goes by habit until a choice worth a search, or else to the end of the round."""
    while empire.step != Step.END:
        if empire.decision == Decision.NONE:
            begin(empire, table)
            if is_own and empire.decision == Decision.EXPLORE:
                for at in range(empire.offered):
                    empire.hand[empire.hand_size - 1 - at] = _imagined(mind, mind.sample * 9 + at)
        elif empire.decision == Decision.PLACE:
            if not is_own:
                _imagine_hand(mind, table, empire)
            list_options(empire, table, fork)
            if fork.count > 1:
                return True
            take(empire, table, PASS)
        elif empire.decision == Decision.SPEND:
            fork.count = 0
            offer(fork, PASS)
            offer(fork, least_wanted(empire, table, mind.taste))
            return True
        else:
            take(empire, table, by_habit(empire, table, mind.taste, fork))
    return False


@rule
def _plan(
    mind: Mind, table: Table, brain: Brain, is_own: bool, other: Outlook, best: Outlook
) -> None:
    """The best end of the round for the empire in `mind.line[0]`, against the other's outlook."""
    depth, highest, leaf = 0, -1e9, mind.leaf
    while True:
        if not _play_to_fork(mind, table, mind.line[depth], is_own, mind.forks[depth]):
            look(mind, table, brain, mind.line[depth], is_own, leaf if depth else best)
            if not depth:
                return
            worth = value(mind, brain, leaf if is_own else other, other if is_own else leaf, is_own)
            if worth > highest:
                highest = worth
                copy_into(best, leaf)
            depth -= 1
            while not mind.forks[depth].count:
                if not depth:
                    return
                depth -= 1
        fork = mind.forks[depth]
        fork.count -= 1
        copy_into(mind.line[depth + 1], mind.line[depth])
        depth += 1
        take(mind.line[depth], table, fork.items[fork.count])


@rule
def _planned(
    mind: Mind, table: Table, brain: Brain, is_own: bool, action: int, reply: int, other: Outlook
) -> int:
    """Where the end of a round with these actions is kept, planning it if need be."""
    at = action * PHASES + count_of(phase_of(reply) - 1)
    if not mind.is_planned[2 * at + is_own]:
        mind.is_planned[2 * at + is_own] = 1
        empire = mind.line[0]
        copy_into(empire, mind.own if is_own else mind.rival)
        empire.step, empire.decision, empire.chosen = Step.REVEAL, Decision.NONE, action
        empire.phases = phase_of(action) | phase_of(reply)
        _plan(
            mind, table, brain, is_own, other, mind.own_ends[at] if is_own else mind.rival_ends[at]
        )
    return at


@rule
def _start_sample(mind: Mind, sample: int) -> None:
    """Forgets the plans that rest on imagined cards, or at the first sample all."""
    mind.sample = sample
    for at in range(ACTIONS * PHASES):
        phases = phase_of(at // PHASES) | 1 << at % PHASES
        if not sample or phases & _BUILDING:
            mind.is_planned[2 * at] = 0
        if not sample or phases & Phase.EXPLORE.value:
            mind.is_planned[2 * at + 1] = 0


@rule
def weigh_appeal(mind: Mind, table: Table, brain: Brain) -> None:
    """How much each action would do for the rival, were it the only one to act."""
    for action in range(ACTIONS):
        mind.appeal[action] = 0
    for sample in range(_APPEAL_SAMPLES):
        _start_sample(mind, sample)
        for action in range(ACTIONS):
            end = mind.rival_ends[_planned(mind, table, brain, False, action, action, mind.own_now)]
            mind.appeal[action] += value(mind, brain, mind.own_now, end, False) / _APPEAL_SAMPLES
    total = 0.0
    for action in range(ACTIONS):
        mind.appeal[action] = math.exp(_SHARPNESS * mind.appeal[action])
        total += mind.appeal[action]
    for action in range(ACTIONS):
        mind.appeal[action] /= total


@rule
def write_role(mind: Mind, table: Table) -> None:
    """The role network's inputs but the last seven, with the rival as the one who chooses."""
    start_sheet(mind.sheet, 0)
    write_chooser(mind.sheet, mind.rival, table)
    write_chooser(mind.sheet, mind.own, table)
    write_behind(mind.sheet, mind.rival_now.totals, mind.own_now.totals)
    write_clock(mind.sheet, mind.rival_now.totals, mind.own_now.totals, 0)


@rule
def predict(mind: Mind, table: Table, brain: Brain) -> None:
    """Sets `mind.odds`."""
    weigh_appeal(mind, table, brain)
    write_role(mind, table)
    layers, sums = brain.predictor, mind.sums
    copy_into(sums, layers.resting)
    add_sheet(sums, layers, mind.sheet)
    for action in range(ACTIONS):
        add_times(sums, layers.rows[ROLE_INPUTS - ACTIONS + action], (1 + mind.appeal[action]) / 2)
    tanh_into(sums, sums)
    highest, total = 0.0, 0.0
    for action in range(ACTIONS):
        mind.odds[action] = dot(sums, layers.outputs[action]) + layers.biases[action]
        highest = max(highest, mind.odds[action])
    for action in range(ACTIONS):
        mind.odds[action] = math.exp(mind.odds[action] - highest)
        total += mind.odds[action]
    for action in range(ACTIONS):
        mind.odds[action] /= total


@rule
def _best_action(mind: Mind, table: Table, brain: Brain, samples: int) -> int:
    predict(mind, table, brain)
    best, hopeful = 0, (1 << ACTIONS) - 1
    for action in range(ACTIONS):
        mind.values[action] = 0
    for sample in range(samples):
        _start_sample(mind, sample)
        for action in range(ACTIONS):
            for reply in range(ACTIONS):
                if hopeful >> action & 1 and mind.odds[reply] >= _UNLIKELY:
                    at = _planned(mind, table, brain, False, reply, action, mind.own_now)
                    theirs = mind.rival_ends[at]
                    ours = mind.own_ends[_planned(mind, table, brain, True, action, reply, theirs)]
                    mind.values[action] += mind.odds[reply] * value(mind, brain, ours, theirs, True)
        for action in range(ACTIONS):
            if hopeful >> action & 1 and mind.values[action] > mind.values[best]:
                best = action
        for action in range(ACTIONS):
            # The margin is on a sum, so on the mean it narrows as the samples come in.
            if mind.values[action] < mind.values[best] - _HOPELESS * math.sqrt(sample + 1):
                hopeful &= ~(1 << action)
        if hopeful == 1 << best:
            break
    return best


@rule
def best_option(mind: Mind, table: Table, brain: Brain, options: Options, samples: int) -> int:
    """Call `take_in` first."""
    if mind.own.decision == Decision.ACTION:
        return _best_action(mind, table, brain, samples)
    if mind.own.decision == Decision.LUCKY:
        return likeliest_cost(table, mind.hidden)
    if mind.rival.step > Step.PICK_WORLD or not mind.rival.phases & _BUILDING:
        samples = 1
    for sample in range(samples):
        mind.sample = sample
        copy_into(mind.line[0], mind.rival)
        _plan(mind, table, brain, False, mind.own_now, mind.rival_ends[sample])
    best, highest, ours = 0, -1e9, mind.own_ends[0]
    for at in range(options.count):
        copy_into(mind.line[0], mind.own)
        take(mind.line[0], table, options.items[at])
        _plan(mind, table, brain, True, mind.rival_ends[0], ours)
        worth = 0.0
        for sample in range(samples):
            worth += value(mind, brain, ours, mind.rival_ends[sample], True)
        if worth > highest:
            best, highest = options.items[at], worth
    return best
