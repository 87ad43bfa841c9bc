"""A recorded game of every bundled set, which names cards and gives none of their text.

After a change that is meant to alter play or cards, run with DRAFTBOT_RECORD=1 and read the diff.
"""

import os
import zlib
from pathlib import Path

import numpy as np
import pytest

from draftbot.cards.card import Card
from draftbot.cards.mana import BASIC_LANDS, COLOR_PAIRS, COLORS
from draftbot.cards.store import CatalogStore, sets_under
from draftbot.core.files.storage import BUNDLED
from draftbot.games.magic.effect_tables import effects_for
from draftbot.games.magic.pilot.simulator import Simulator, fixtures_for

GAMES = 200


def deck_of(catalog, number):
    """23 spells of one pair of colours, in an order that no library's random numbers decide."""
    pair = COLOR_PAIRS[number % len(COLOR_PAIRS)]
    spells = [card.name for card in catalog if not card.is_land and set(card.colors) <= set(pair)]
    spells.sort(key=lambda name: zlib.crc32(name.encode()) * (2 * number + 1) % 1009)
    return [*spells[:23], *(BASIC_LANDS[pair[at % 2]] for at in range(17))]


@pytest.mark.parametrize("code", sets_under(BUNDLED))
def test_recorded_playthrough(code):
    catalog = CatalogStore().catalog(code)
    basics = [card for card in map(Card.basic_land, COLORS) if not catalog.get(card.name)]
    simulator = Simulator(effects_for(catalog.with_cards(basics)))
    first = zlib.crc32(code.encode()) % len(COLOR_PAIRS)
    decks = simulator.decks([deck_of(catalog, first + number) for number in range(41)])
    rows = np.arange(GAMES)
    fixtures = fixtures_for(decks[rows % 40], decks[(3 + 7 * rows) % 41], 0)
    results = simulator.play(fixtures)
    moves = [f"{step.turn}. {step.text}" for step in simulator.transcript(fixtures) if step.is_play]
    totals = f"{GAMES} such games: {results.scores.sum()} won, in {results.turns.sum()} turns."
    played = "\n".join([*moves, totals, ""])
    path = Path(__file__).parent / "recorded" / f"{code}.txt"
    if os.environ.get("DRAFTBOT_RECORD"):
        path.write_text(played, encoding="utf-8")
        pytest.skip("recorded anew")
    assert played == path.read_text(encoding="utf-8")
    assert not results.abandoned
