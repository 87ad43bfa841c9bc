"""A set's cards rated by games between drafted decks, and matches between pilots."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from draftbot.advice.evaluation import Trial
from draftbot.drafting.deck import Deck
from draftbot.drafting.playable_set import PlayableSet
from draftbot.errors import DraftbotError
from draftbot.games.magic.state import LARGEST_DECK
from draftbot.intervals import win_rate_interval
from draftbot.players.magic.simulator import Results, pilot_named

_GAMES_A_POD = 250
_POD_RANGE = (4, 800)
_EXPERIMENTING_SHARE = 0.5
_GAMES_AT_ONCE = 50_000
_PRIOR_GAMES = 50
_OWN_JUDGEMENT, _LESSON_WEIGHT = 0.75, 0.4
_DRAFTERS = ("imitation", "random")


def _with_an_experiment(deck: Deck, random: np.random.Generator) -> Deck:
    """Some people play the cards that the builder never would, and those need a rating too."""
    spare = [
        card
        for card in deck.spare
        if not card.is_land and card.playable_in(deck.colors.rstrip("wubrg"))
    ]
    if not spare or random.random() > _EXPERIMENTING_SHARE:
        return deck
    # The builder lists its spells best first.
    last = sum(not card.is_land for card in deck.main) - 1
    return Deck((*deck.main[:last], spare[random.integers(len(spare))], *deck.main[last + 1 :]))


def simulated_ratings(playable: PlayableSet, trial: Trial) -> dict[str, Any]:
    """People learn a format, and contest its strong cards and colours. Bots that have seen no picks
    of this set do so too, from a first round of games that is not counted.
    """
    if playable.scorer.knows_set:
        return _ratings(playable, playable, trial)
    first = _ratings(
        playable, playable, replace(trial, games=trial.games // 2 + 1, seed=trial.seed + 1)
    )
    rows = {row["card"]: row for row in first["cards"]}
    edges = np.zeros(len(playable.scorer.catalog), np.float32)
    for at, card in enumerate(playable.scorer.catalog):
        if (row := rows.get(card.name)) and not card.is_land:
            edges[at] = (
                (row["gih_win_rate"] - 0.5) * row["gih_games"] / (row["gih_games"] + _PRIOR_GAMES)
            )
    lessons = np.clip((edges - edges.mean()) / (edges.std() + 1e-6), -2.5, 2.5)
    scorer = copy.copy(playable.scorer)
    scorer.estimate = (_OWN_JUDGEMENT * scorer.estimate + _LESSON_WEIGHT * lessons).astype(
        np.float32
    )
    wiser = PlayableSet(scorer)
    wiser.boosters = playable.boosters
    return _ratings(playable, wiser, trial)


def _ratings(playable: PlayableSet, drafters: PlayableSet, trial: Trial) -> dict[str, Any]:
    random = np.random.default_rng(trial.seed)
    drafted = drafters.drafted_decks(
        int(np.clip(trial.games // _GAMES_A_POD, *_POD_RANGE)), trial.seed
    )
    decks = playable.laid_out([_with_an_experiment(deck, random) for deck in drafted])
    entries = len(playable.simulator.cards.definitions)
    games, wins = np.zeros((2, entries))
    turns = on_play = abandoned = 0.0
    for start in range(0, trial.games, _GAMES_AT_ONCE):
        pairs = random.integers(len(decks), size=(2, min(_GAMES_AT_ONCE, trial.games - start)))
        results = replace(trial, seed=int(random.integers(2**62))).player(playable)(*decks[pairs])
        for side, scores in ((results.own, results.scores), (results.other, 1 - results.scores)):
            in_hand = np.sort(
                side["deck"] * (side["drawn"][:, None] >> np.arange(LARGEST_DECK) & 1), axis=1
            )
            rows, places = np.nonzero(np.diff(in_hand, axis=1, prepend=0))
            games += np.bincount(in_hand[rows, places], minlength=entries)
            wins += np.bincount(in_hand[rows, places], scores[rows], entries)
        turns += results.turns.sum()
        on_play += np.where(results.on_play, results.scores, 1 - results.scores).sum()
        abandoned += results.abandoned
    cards = []
    for name, at in playable.simulator.cards.index.items():
        if games[at] and not playable.catalog.find(name).is_basic_land:
            rate, count = float(wins[at] / games[at]), int(games[at])
            cards.append({"card": name, "gih_win_rate": rate, "gih_games": count,
                          "interval": win_rate_interval(rate, count),
                          "support": playable.effects[name].support})  # fmt: skip
    return {
        "games": trial.games,
        "mean_turns": float(turns / trial.games),
        "on_play_win_rate": float(on_play / trial.games),
        "abandoned_games": int(abandoned),
        "boosters": playable.boosters.source,
        "cards": sorted(cards, key=lambda row: -row["gih_win_rate"]),
    }


def match(
    playable: PlayableSet, pilots: Sequence[str], drafters: Sequence[str], trial: Trial
) -> Results:
    """With the same drafter on both sides, each pair of decks is also played the other way round."""
    if len(drafters) != 2 or not set(drafters) <= set(_DRAFTERS):
        raise DraftbotError(
            f"--drafters takes two of {' and '.join(_DRAFTERS)}, such as imitation,random."
        )
    seated = [pilot_named(name) for name in pilots]
    fields = {
        name: playable.laid_out(
            playable.field
            if name == "imitation"
            else playable.drafted_decks(40, trial.seed, at_random=True)
        )
        for name in set(drafters)
    }
    games = np.arange(trial.games)
    chosen = np.random.default_rng(trial.seed).integers(
        min(map(len, fields.values())), size=(trial.games // 4 + 1, 2)
    )
    ours, theirs = (
        fields[name][chosen[games // 4, (games // 2 + side) % 2]]
        for side, name in enumerate(drafters)
    )
    return playable.simulator.play(
        ours, theirs, trial.seed, seated, trial.smooth_hands, trial.workers
    )
