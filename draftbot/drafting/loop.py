"""Draft, build, play and retrain, over and over: games teach the evaluator, which guides the picks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from draftbot.datasets.drafts import Floats
from draftbot.drafting.league import League, card_values, games_between, with_an_experiment
from draftbot.drafting.playable_set import PlayableSet
from draftbot.drafting.pods import PodRules, Sway
from draftbot.drafting.trial import Trial
from draftbot.intervals import mean_interval
from draftbot.models.card_values import CardValues
from draftbot.models.evaluator import Evaluator
from draftbot.players.magic.lore import effect_features

_GAMES_A_POD = 400
_POD_RANGE = (2, 500)
# The pick model's log odds that one of the evaluator's is worth.
_GUIDANCE = 25.0
_TEST_GAMES_A_DECK = 10


def values_from(playable: PlayableSet, league: League) -> CardValues:
    names = [card.name for card in playable.catalog]
    values, played = (
        dict(zip(names, own.astype(float).round(4).tolist(), strict=True))
        for own in (card_values(playable, league)[0], league.counts.mean(axis=0))
    )
    effects = {name: effect_features(card.definition) for name, card in playable.effects.items()}
    return CardValues(len(league.scores), values, played, effects)


def _pods_for(trial: Trial) -> int:
    return int(np.clip(trial.games // _GAMES_A_POD, *_POD_RANGE))


def play_league(playable: PlayableSet, trial: Trial, sway: Sway | None = None) -> League:
    random = np.random.default_rng(trial.seed)
    decks = playable.drafted_decks(_pods_for(trial), trial.seed, sway)
    return League.played(playable, [with_an_experiment(deck, random) for deck in decks], trial)


def _guided_by(evaluator: Evaluator) -> Sway:
    """Every other seat. Were all guided, they would only take the same cards from each other."""

    def sway(packs: Floats, pools: Floats, logits: Floats) -> None:
        rows, cards = np.nonzero(packs[::2])
        logits[2 * rows, cards] += _GUIDANCE * evaluator.logits_after(pools[::2], rows, cards)

    return sway


@dataclass(frozen=True)
class Generation:
    values: CardValues
    win_rate: float
    """Of decks drafted under its evaluator, against the first generation's, in fresh pods and games."""
    interval: tuple[float, float]
    test_games: int


def generations(playable: PlayableSet, count: int, trial: Trial) -> Iterator[Generation]:
    """The first generation's decks are drafted by imitation. All games so far train each evaluator."""
    league, sway, playable = None, None, playable.unaided
    for number in range(count):
        own = replace(trial, seed=trial.seed + 2 * number)
        played = play_league(playable, own, sway)
        league = league.joined(played) if league else played
        values = values_from(playable, league)
        sway = _guided_by(playable.evaluator_with(values))
        yield Generation(
            values, *_against_imitation(playable, sway, replace(own, seed=own.seed + 1))
        )


def _against_imitation(
    playable: PlayableSet, sway: Sway, trial: Trial
) -> tuple[float, tuple[float, float], int]:
    """Guided seats play the others of their pod. Decks of one pod are alike, so pods are the unit."""
    pods, seats = max(_pods_for(trial) // 2, 2), PodRules().seats
    decks = playable.drafted_decks(pods, trial.seed, sway)
    guided = np.arange(0, len(decks), 2).repeat(_TEST_GAMES_A_DECK)
    others = guided // seats * seats + 1 + 2 * (np.arange(len(guided)) // 2 % (seats // 2))
    played = games_between(playable, decks, np.array([guided, others]), trial)
    by_pod = np.concatenate([own.scores for own in played]).reshape(pods, -1).mean(axis=1)
    rate = float(by_pod.mean())
    return rate, mean_interval(rate, float(by_pod.std(ddof=1)), pods), len(guided)
