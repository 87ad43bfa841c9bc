"""The learned pilot. Where a search is likely to pay, it plays the rivals out on copies of the game, and
has the value network score the turn that follows.

It sees no hidden card: the copies have those dealt afresh.
"""

import math
from typing import Annotated

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Real, Record, Short
from draftbot.games.magic.engine.flow import TO_THE_NEXT_TURN, run_on
from draftbot.games.magic.engine.hidden import copy_game, resample
from draftbot.games.magic.pilot.candidates import MOST_CANDIDATES
from draftbot.games.magic.pilot.encoding import View, encode_view
from draftbot.games.magic.pilot.heuristic import decide
from draftbot.games.magic.pilot.network import Network, ValueUnits, hope_of, win_logit
from draftbot.games.magic.pilot.policy import Choice
from draftbot.games.magic.pilot.position_value import lands_in_hand
from draftbot.games.magic.pilot.records import CardValues, Role, Scratch
from draftbot.games.magic.state import MOST_OPTIONS, NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Ending, Step

_SEED_STEP = 0x9E3779B1
_LARGEST_LOGIT = 30.0
_MOST_TURNS = 3
_LEAST_STAKE = 0.05
_NEAR_LETHAL = 0.7
_WON, _DECISIVE = 100.0, 10.0


class Effort(Record):
    """Hopes and leads are in points of win chance."""

    least_hope: Real
    """What searching a rival must be expected to gain."""
    most_rivals: Short
    deals: Short
    """The first ends with this turn. Later ones go through the reply, for rivals still in the race."""
    least_lead: Real
    """With less, a rival gets no further deal. After the first, any lead will do."""
    sure_lead: Real
    """One that leads by this needs no further deal."""
    trust: Real
    """In one deal, against the policy."""
    margin: Real
    """The lead that a rival needs to be taken. A smaller one is mostly the value network's error."""


EFFORTS = [(0.4, 4, 2, 1.5, 4.0, 0.8, 1.5), (0.02, 6, 8, -3.0, 15.0, 0.6, 0.3)]
"""Of the `learned` pilot, and of the `careful` one."""


class Search(Record):
    efforts: Annotated[list[Effort], len(EFFORTS)]
    hopes: Annotated[list[Real], MOST_CANDIDATES]
    leads: Annotated[list[Real], MOST_CANDIDATES]
    points: Annotated[list[Real], _MOST_TURNS]
    """The seat's chance of winning as each turn of the last playout began."""
    choice: Choice
    position: View
    units: ValueUnits
    dealt: Game
    trial: Game


@rule
def deal_again(game: Game, table: Table, search: Search, sample: int) -> None:
    """The seed comes from what both seats know, so that a position has one answer."""
    seed = sample + game.turn * _SEED_STEP
    for seat in range(2):
        seed = seed * MOST_OPTIONS + game.players[seat].life % MOST_OPTIONS
    copy_game(search.dealt, game)
    resample(search.dealt, table, game.decider, seed)


@rule
def play_out(
    table: Table,
    values: CardValues,
    scratch: Scratch,
    search: Search,
    network: Network,
    place: int,
    turns: int,
) -> float:
    """Takes that candidate in `search.dealt`, and has the script play both seats until `turns`
    have begun. Returns the mean of `search.points`.
    """
    trial, seat, total, done = search.trial, search.dealt.decider, 0.0, 0
    copy_game(trial, search.dealt)
    action, scratch.combat.planned_for = search.choice.found.actions[place] + 0, NOTHING
    while done < turns:
        run_on(trial, table, action, TO_THE_NEXT_TURN)
        if trial.decision != Decision.NONE:
            action = decide(trial, table, values, scratch)
            continue
        if trial.ending != Ending.NOT_YET:
            chance = 0.5 if trial.winner == NOTHING else 1.0 * (trial.winner == seat)
        else:
            encode_view(trial, table, values, seat, search.position)
            logit = win_logit(network.value, search.position, search.units)
            chance = 1 / (1 + math.exp(-max(logit, -_LARGEST_LOGIT)))
        search.points[done], total, done = 100 * chance, total + 100 * chance, done + 1
    scratch.combat.planned_for = NOTHING
    return total / turns


@rule
def fill_hopes(network: Network, search: Search) -> None:
    choice = search.choice
    for place in range(choice.found.length):
        rival, best = choice.opinions[place], choice.opinions[choice.best]
        is_rival = place != choice.best
        search.hopes[place] = (
            hope_of(network.policy, rival, best, choice.units) if is_rival else 0.0
        )


@rule
def _lead(points: float, own: float) -> float:
    """As in an even game, so that a game which is all but lost or won is still played with care."""
    chance = (points + own) / 200
    lead = (points - own) / max(4 * chance * (1 - chance), _LEAST_STAKE)
    # However sure the value network is, a game that ends is a different matter.
    is_decisive = own < points and (points == _WON or own == 0)
    return max(lead, _DECISIVE) if is_decisive else lead


@rule
def _believed_lead(search: Search, effort: Effort, place: int, weight: float) -> float:
    """Between the policy's opinion and what the deals have found, whose weights add up to this."""
    choice, trust = search.choice, weight * effort.trust
    expected = choice.opinions[place].gain - choice.opinions[choice.best].gain
    return expected + trust / (trust + 1 - effort.trust) * (search.leads[place] / weight - expected)


@rule
def _is_urgent(game: Game, values: CardValues, choice: Choice, place: int) -> bool:
    """It might win this turn, or find this turn's land. The policy knows too little of either."""
    side, offer = choice.position.totals.sides[0], choice.offers[place]
    if game.decider != game.active or game.step > Step.ATTACKERS:
        return False
    clears_the_way = game.decision == Decision.TARGET or offer.play.roles[Role.REMOVES] > 0
    if side.is_lethal or (side.clock >= _NEAR_LETHAL and clears_the_way):
        return True
    known = values.abilities[game.options[choice.found.actions[place]].ability]
    is_cycled = offer.play.is_activated > 0 and offer.source.is_in_hand > 0
    fetches = game.decision == Decision.PRIORITY and (known.fetches_land != 0 or is_cycled)
    return fetches and not (
        game.players[game.active].lands_played or lands_in_hand(game, game.active)
    )


@rule
def searched(
    game: Game,
    table: Table,
    values: CardValues,
    scratch: Scratch,
    search: Search,
    network: Network,
    effort: Effort,
) -> int:
    """The place of the best candidate, after `weigh` has filled `search.choice`."""
    choice, hopes, leads, rivals = search.choice, search.hopes, search.leads, 0
    # A new hand is too much a matter of luck for a few deals.
    if choice.found.length == 1 or game.decision == Decision.MULLIGAN:
        return choice.best
    # The networks know little of the next attack, so a block before a lethal one is searched past it.
    is_critical = game.decision == Decision.BLOCK and choice.position.totals.sides[1].clock >= 1
    fill_hopes(network, search)
    for place in range(choice.found.length):
        is_urgent = is_critical or _is_urgent(game, values, choice, place)
        hopes[place] += effort.least_hope * (is_urgent and place != choice.best)
        leads[place] = 0.0
    for _ in range(effort.most_rivals):
        rival = 0
        for place in range(choice.found.length):
            rival = place if hopes[place] > hopes[rival] else rival
        if hopes[rival] > effort.least_hope:
            rivals, hopes[rival] = rivals | 1 << rival, 0.0
    best, weight = choice.best + 0, 0.0
    for deal in range(effort.deals):
        if not rivals:
            break
        deal_again(game, table, search, deal)
        best, most, own = choice.best + 0, effort.margin + 0.0, 0.0
        turns = 3 if is_critical else 2 if deal else 1
        weight += turns
        for place in range(-1, choice.found.length):
            if place >= 0 and not rivals >> place & 1:
                continue
            tried = choice.best if place < 0 else place
            points = play_out(table, values, scratch, search, network, tried, turns)
            points = search.points[turns - 1] if is_critical else points
            if place < 0:
                own = points
                continue
            penalty = choice.penalties[place] - choice.penalties[choice.best]
            leads[place] += turns * (_lead(points, own) - penalty)
            lead = _believed_lead(search, effort, place, weight)
            least = min(effort.least_lead, 0.0) if deal else effort.least_lead
            rivals &= ~((lead <= least) << place)
            best, most = (place, lead) if lead > most else (best, most)
        rivals *= most < effort.sure_lead
    return best
