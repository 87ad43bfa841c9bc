"""Draft, build, play and retrain, over and over: games teach the evaluator, which guides the picks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.core.intervals import mean_interval
from draftbot.drafting.field import drafted_decks, field_of
from draftbot.drafting.pods import LogitAdjustment, PodRules
from draftbot.drafting.simulation import SimulationConfig, effects_of, laid_out, simulator_of
from draftbot.games.magic.pilot.card_values import effect_features
from draftbot.games.magic.pilot.retraining import Retrained, can_retrain, retrained
from draftbot.lab.league import League, card_values, games_between, with_an_experiment
from draftbot.learning.game_network import GameNetwork
from draftbot.models.context import SetContext
from draftbot.models.evaluator.card_values import CardValues
from draftbot.models.evaluator.model import Evaluator

_GAMES_A_POD = 400
_POD_RANGE = (2, 500)
# The pick model's log odds that one of the evaluator's is worth.
_GUIDANCE = 25.0
_TEST_GAMES_A_DECK = 10


def values_from(context: SetContext, league: League) -> CardValues:
    names = [card.name for card in context.deck_cards]
    values, played = (
        dict(zip(names, column.astype(float).round(4).tolist(), strict=True))
        for column in (card_values(context, league)[0], league.counts.mean(axis=0))
    )
    effects = {name: effect_features(card.definition) for name, card in effects_of(context).items()}
    return CardValues(len(league.scores), values, played, effects)


def _pods_for(simulation: SimulationConfig) -> int:
    return int(np.clip(simulation.games // _GAMES_A_POD, *_POD_RANGE))


def play_league(
    context: SetContext, simulation: SimulationConfig, adjustment: LogitAdjustment | None = None
) -> League:
    random = np.random.default_rng(simulation.seed)
    decks = drafted_decks(context, _pods_for(simulation), simulation.seed, adjustment)
    return League.played(context, [with_an_experiment(deck, random) for deck in decks], simulation)


def _guided_by(evaluator: Evaluator) -> LogitAdjustment:
    """Every other seat. Were all guided, they would only take the same cards from each other."""

    def adjustment(packs: Floats, pools: Floats, logits: Floats) -> None:
        rows, cards = np.nonzero(packs[::2])
        logits[2 * rows, cards] += _GUIDANCE * evaluator.logits_after(pools[::2], rows, cards)

    return adjustment


@dataclass(frozen=True)
class Generation:
    values: CardValues
    win_rate: float
    """Of decks drafted under its evaluator, against the first generation's, in fresh pods and games."""
    interval: tuple[float, float]
    test_games: int
    pilot: Retrained | None = None
    """None without torch."""


def generations(
    context: SetContext, count: int, simulation: SimulationConfig
) -> Iterator[Generation]:
    """The first generation's decks are drafted by imitation. All games so far train each evaluator."""
    league, adjustment, context = None, None, context.unaided
    network = GameNetwork.load(simulator_of(context).network_folder) if can_retrain() else None
    for number in range(count):
        config = replace(simulation, seed=simulation.seed + 2 * number)
        played = play_league(context, config, adjustment)
        league = league.joined(played) if league else played
        values = values_from(context, league)
        adjustment = _guided_by(Evaluator(context.scorer, {}, values, roles=context.roles))
        test = _against_imitation(context, adjustment, replace(config, seed=config.seed + 1))
        pilot = None
        if network:
            decks = laid_out(context, field_of(context))
            pilot = retrained(
                simulator_of(context), decks, network, config.games, config.seed, config.workers
            )
            network = pilot.network if pilot.is_kept else network
        yield Generation(values, *test, pilot)


def _against_imitation(
    context: SetContext, adjustment: LogitAdjustment, simulation: SimulationConfig
) -> tuple[float, tuple[float, float], int]:
    """Guided seats play the others of their pod. Decks of one pod are alike, so pods are the unit."""
    pods, seats = max(_pods_for(simulation) // 2, 2), PodRules().seats
    decks = drafted_decks(context, pods, simulation.seed, adjustment)
    guided = np.arange(0, len(decks), 2).repeat(_TEST_GAMES_A_DECK)
    others = guided // seats * seats + 1 + 2 * (np.arange(len(guided)) // 2 % (seats // 2))
    played = games_between(context, decks, np.array([guided, others]), simulation)
    by_pod = np.concatenate([outcome.scores for outcome in played]).reshape(pods, -1).mean(axis=1)
    rate = float(by_pod.mean())
    return rate, mean_interval(rate, float(by_pod.std(ddof=1)), pods), len(guided)
