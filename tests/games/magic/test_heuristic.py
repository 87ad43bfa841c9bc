"""The heuristic pilot's judgement, one situation at a time."""

import numpy as np
import pytest

from draftbot.games.magic.pilot.card_values import card_values_for
from draftbot.games.magic.pilot.script import Heuristic
from draftbot.games.magic.vocabulary import Step, Zone
from tests.games.magic.table import Table

BEAR, OGRE, RAT = "Bear | {1}{G} | 2/2", "Ogre | {3}{G} | 5/5", "Rat | {G} | 1/1"
DOOM = "Doom | {1}{G} | Sorcery | Destroy target creature with power 1 or greater."
GROW = "Grow | {G} | Instant | Target creature gets +4/+4 until end of turn."


def after_our_turn(table):
    pilot = Heuristic(table.cards.table, card_values_for(table.cards))
    while table.game.turn == 3 and not table.game.ending:
        table.magic.step(table.games, pilot.advise(table.games)[0])
    return table


def test_it_spends_all_its_mana_on_the_best_it_can():
    table = Table(["Forest"] * 4, hand=["Forest", OGRE, RAT, BEAR])
    assert after_our_turn(table).board() == ["Ogre 5/5", "Rat 1/1"]


def test_it_plays_the_land_that_casts_its_spell():
    table = Table(["Swamp"], hand=["Swamp", "Forest", BEAR])
    assert after_our_turn(table).board() == ["Bear 2/2"]


@pytest.mark.parametrize(("theirs", "left"), [([RAT], ["Rat 1/1"]), ([RAT, OGRE], ["Rat 1/1"])])
def test_it_keeps_removal_for_a_real_threat(theirs, left):
    assert after_our_turn(Table(["Forest"] * 2, theirs, hand=[DOOM])).board(1) == left


def test_it_attacks_into_nothing_but_not_into_a_bigger_blocker():
    assert after_our_turn(Table([BEAR])).life[1] == 18
    table = after_our_turn(Table([BEAR], [OGRE]))
    assert (table.life[1], table.board()) == (20, ["Bear 2/2"])


def test_it_swings_with_everything_when_that_wins():
    assert after_our_turn(Table([BEAR] * 3, [OGRE], life=(20, 4))).game.winner == 0


def test_it_stays_home_when_the_swing_back_would_be_lethal():
    flier = "Gull | {1} | 2/2 | Flying"
    assert after_our_turn(Table([flier], [OGRE], life=(20, 20))).life[1] < 20
    assert after_our_turn(Table([flier], [OGRE], life=(4, 20))).life[1] == 20


def test_it_chump_blocks_only_when_it_must():
    assert after_our_turn(Table([OGRE], [RAT])).board(1) == ["Rat 1/1"]
    table = after_our_turn(Table([OGRE], [RAT], life=(20, 5)))
    assert (table.life[1], table.board(1)) == (5, [])


def test_it_wins_a_fight_with_a_trick():
    table = Table(["Forest", BEAR], [OGRE], hand=[GROW])
    table.until(Step.BLOCKERS, attackers=["Bear"], blocks={"Ogre": "Bear"})
    assert (after_our_turn(table).board(), table.board(1)) == (["Bear 2/2"], [])


def test_it_sinks_spare_mana():
    sink = "Ox | {G} | 2/2 | {2}: Put a +1/+1 counter on this creature. Activate only as a sorcery."
    assert after_our_turn(Table(["Forest"] * 4 + [sink], [OGRE])).board() == ["Ox 4/4"]


def test_it_mulligans_hands_of_too_few_or_too_many_lands():
    from draftbot.engine_kit.randomness import game_seeds
    from draftbot.games.magic.vocabulary import Trait
    from tests.games.magic.menagerie import random_decks, simulator

    environment = simulator().environment(random_decks(8))
    games = environment.deal(game_seeds(0, 600))
    hands = games["players"]["zones"]["members"][:, 0, Zone.HAND, :7]
    lands = (np.take_along_axis(games["objects"]["traits"], hands, 1) & Trait.LAND != 0).sum(axis=1)
    mulligans = environment.script.advise(games)[0] == 1
    assert mulligans[(lands < 2) | (lands > 5)].all()
    assert not mulligans[(lands >= 3) & (lands <= 5)].any()
