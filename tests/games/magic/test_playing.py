"""Whole games between Magic's pilots."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.cards.store import CatalogStore, sets_under
from draftbot.core.files.storage import BUNDLED
from draftbot.games.magic.effect_tables import effects_for
from draftbot.games.magic.parser.without_text import compile_from_facts
from draftbot.games.magic.pilot.simulator import Simulator, fixtures_for
from draftbot.games.magic.replay import Replay
from draftbot.learning.workers import Workers
from tests.games.magic.menagerie import random_decks, simulator
from tests.games.magic.table import card, compiled


def fixtures(games, seed=0):
    return fixtures_for(random_decks(games, 1), random_decks(games, 2), seed)


@pytest.mark.parametrize("seed", [1, 2])
def test_recorded_game(seed):
    """After a change that is meant to alter play, run with DRAFTBOT_RECORD=1 and read the diff."""
    path = Path(__file__).parent / "recorded" / f"magic-{seed}.txt"
    played = "\n".join(Replay("", simulator().transcript(fixtures(1, seed))).lines) + "\n"
    if os.environ.get("DRAFTBOT_RECORD"):
        path.write_text(played)
        pytest.skip("recorded anew")
    assert played == path.read_text()


@pytest.mark.parametrize("pilot", ["heuristic", "learned"])
def test_a_transcript_tells_of_the_game_that_is_counted(pilot):
    for seed in range(6):
        results, lines = (
            simulator().play(fixtures(1, seed), [pilot] * 2),
            Replay("", simulator().transcript(fixtures(1, seed), [pilot] * 2)).lines,
        )
        assert lines[-1].startswith("Winner: You") == (results.scores[0] == 1)
        assert sum(line.startswith("Turn") for line in lines) == results.turns[0]


@pytest.mark.parametrize(("pilot", "games"), [("heuristic", 900), ("learned", 140)])
def test_one_worker_or_two_gives_the_same_games(pilot, games):
    one, two = (simulator().play(fixtures(games), (pilot, "heuristic"), Workers(n)) for n in (1, 2))
    assert (one.turns == two.turns).all()
    assert (one.own["drawn"] == two.own["drawn"]).all()
    assert one.own["drawn"].all()
    assert not one.abandoned


@pytest.mark.parametrize(
    ("pilot", "games", "least"),
    [
        ("heuristic", 400, 0.9),
        ("learned", 60, 0.9),
        ("minimax:2", 20, 0.8),
        ("montecarlo:8", 30, 0.65),
    ],
)
def test_each_pilot_beats_random_play(pilot, games, least):
    assert simulator().play(fixtures(games), (pilot, "random")).scores.mean() >= least


@pytest.mark.parametrize("code", sets_under(BUNDLED))
def test_every_bundled_card_can_be_played(code):
    effects = effects_for(CatalogStore().catalog(code))
    lands = {card.name: compile_from_facts(card) for card in map(Card.basic_land, COLORS)}
    engine, random = Simulator(effects | lands), np.random.default_rng(0)
    decks = engine.decks(
        [[*random.choice(list(effects), 20), *list(lands) * 4] for _ in range(600)]
    )
    for pilot in ("heuristic", "random"):
        results = engine.play(fixtures_for(decks[:300], decks[300:], 0), [pilot] * 2)
        assert results.abandoned <= 3
        assert 12 < results.turns.mean() < 45


def test_a_transcript_says_once_which_card_is_not_simulated_in_full():
    specs = ["Forest", "Elk | {G} | 2/2", "Imp | {G} | 2/2 | When this creature enters, it frobs."]
    sim = Simulator({card(spec).name: compiled(spec) for spec in specs})
    decks = sim.decks([["Forest"] * 16 + ["Elk", "Imp"] * 12])
    text = " ".join(step.text for step in sim.transcript(fixtures_for(decks, decks, 0)))
    assert text.count("cast Imp") + text.count("casts Imp") > 1
    assert re.findall(r"(\w+) is not simulated in full", text) == ["Imp"]
