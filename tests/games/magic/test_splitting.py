import numpy as np
import pytest

from draftbot.games.magic.pilot.simulator import Simulator, fixtures_for
from draftbot.games.magic.pilot.splitting import simulator_for
from tests.games.magic.table import compiled

LETTERS = "bcdfghjklm"
TRIBES = [f"Z{a}o{b}ling" for a in LETTERS for b in LETTERS]
LORDS = [
    f"{tribe} Boss | {{1}}{{G}} | {2 + at % 2}/2 | Other {tribe} creatures you control get +1/+1."
    for at, tribe in enumerate(TRIBES)
]


@pytest.fixture(scope="module")
def effects():
    return {spec: compiled(spec) for spec in (*LORDS, "Forest")}


def deck(number):
    return [*(LORDS[(5 * number + at) % 100] for at in range(6))] * 4 + ["Forest"] * 16


def fixtures_of(simulator, games):
    theirs = simulator.decks([deck(game % 20) for game in range(games)])
    return fixtures_for(simulator.decks([deck(0)]), theirs, seed=1)


@pytest.mark.parametrize("pilots", [("heuristic", "heuristic"), ("heuristic", "random")])
def test_cards_that_fit_no_one_table_play_the_same_games(effects, pilots):
    split = simulator_for(effects)
    assert split.is_split
    results = split.play(fixtures_of(split, 41), pilots)
    prepared = split.prepared_for(split.decks([deck(0), deck(7)]))
    assert (prepared.play(fixtures_of(split, 41), pilots).turns == results.turns).all()
    for game in (0, 13, 19, 38, 40):
        alone = Simulator({name: effects[name] for name in (*deck(0), *deck(game % 20))})
        theirs = alone.decks([deck(game % 20)] * 41)
        expected = alone.play(fixtures_for(alone.decks([deck(0)]), theirs, seed=1), pilots)
        assert results.turns[game] == expected.turns[game]
        assert results.scores[game] == expected.scores[game]
        assert results.own["drawn"][game] == expected.own["drawn"][game]


def test_they_can_be_watched_and_learned_from(effects, caplog):
    split = simulator_for(effects)
    assert any("Boss" in step.text for step in split.transcript(fixtures_of(split, 3)))
    field = split.environment(split.decks([*map(deck, range(20))])).field
    assert f"{len(field)} of the 20 decks" in caplog.text
    assert np.count_nonzero(field) == 40 * len(field) > 0
