"""Plays that no person would make, and that neither pilot does."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from draftbot.games.magic.pilot.card_values import card_values_for
from draftbot.games.magic.pilot.network import laid_out
from draftbot.games.magic.pilot.script import Heuristic, Learned
from draftbot.games.magic.vocabulary import Decision, Event, Step, Zone
from draftbot.learning.game_network import GameNetwork
from draftbot.learning.naming import bundled_folder
from draftbot.learning.players import ScriptedPlayer
from tests.games.magic.table import Table

BEAR, OGRE, RAT = "Bear | {1}{G} | 2/2", "Ogre | {3}{G} | 5/5", "Rat | {G} | 1/1"
DENY = "Deny | {1}{U} | Instant | Counter target spell."


@cache
def network():
    return laid_out(GameNetwork.load(bundled_folder("magic")).weights)


def played_by(name):
    """Has the pilot play both seats until the given turn begins."""

    def play(table, until_turn=4, steps=1000):
        script = Heuristic(table.cards.table, card_values_for(table.cards))
        pilot = ScriptedPlayer(script) if name == "heuristic" else Learned(script, network())
        while table.game.turn < until_turn and not table.game.ending and steps:
            table.magic.step(table.games, pilot.choose(table.games, np.zeros(1, np.int64)))
            steps -= 1
        return table

    return play


@pytest.fixture(params=["heuristic", "learned"])
def play(request):
    return played_by(request.param)


def facing_blocks(attackers, blockers, life):
    table = Table(attackers, blockers, life=(20, life))
    while table.game.decision != Decision.BLOCK and table.game.step < Step.DAMAGE:
        attacks = table.game.decision == Decision.ATTACK
        table.magic.step(table.games, np.array([int(attacks)]))
    return table


def times(table, event, name):
    entries = table.game.log[: table.game.log_size]
    return sum(entry.event == event and table.name_of(entry.object_id) == name for entry in entries)


def test_it_chumps_the_big_attacker_rather_than_eat_the_small_one_and_die(play):
    assert play(facing_blocks([OGRE, RAT], [BEAR], life=5)).life[1] == 4


def test_it_saves_its_only_flier_for_the_flier(play):
    attackers = [OGRE, "Drake | {4} | 4/4 | Flying"]
    blockers = ["Wall | {3} | 0/7 | Reach", RAT]
    assert play(facing_blocks(attackers, blockers, life=3)).life[1] == 3


def test_it_gangs_up_on_a_trampler_to_survive(play):
    attackers = ["Wurm | {6} | 8/8 | Trample", RAT]
    assert play(facing_blocks(attackers, [BEAR] * 3, life=4)).life[1] > 0


def can_survive(table):
    if table.game.decision != Decision.BLOCK:
        return not table.until(Step.SECOND_MAIN).game.ending
    before = table.games.copy()
    for action in range(table.game.option_count):
        table.games[:] = before
        table.magic.step(table.games, np.array([action]))
        if can_survive(table):
            return True
    return False


def test_whenever_some_block_survives_it_survives(play):
    random, keywords = (
        np.random.default_rng(0),
        ["Flying", "Trample", "Menace", "Reach", "Lifelink"],
    )
    bodies = [
        f"Body{number} | {{1}} | {size} | {keyword}"
        for number, (size, keyword) in enumerate(product(("1/1", "2/3", "5/4"), keywords))
    ]
    survivable = 0
    for _ in range(25):
        position = *(list(random.choice(bodies, size)) for size in (3, 2)), random.integers(2, 7)
        table = facing_blocks(*position)
        start = table.games.copy()
        if table.game.decision == Decision.BLOCK and can_survive(table):
            table.games[:] = start
            survivable += 1
            assert play(table).life[1] > 0, position
    assert survivable > 8


def test_it_keeps_home_all_the_blockers_that_it_needs(play):
    fliers = ["Gull | {1} | 2/2 | Flying"] * 4
    assert play(Table(fliers, [OGRE] * 3, life=(5, 20)), until_turn=5).life[0] >= 5


@pytest.mark.parametrize(
    "spell",
    [
        "Doom | {G} | Sorcery | Destroy target creature. Draw three cards.",
        "Doom | {G} | Enchantment — Aura | Enchant creature | Enchanted creature can't attack or block."
        " | When this Aura enters, draw three cards.",
    ],
)
def test_it_does_not_harm_its_own_creature_for_a_side_effect(play, spell):
    assert play(Table(["Forest", RAT], hand=[spell])).names(Zone.HAND) == ["Doom"]
    assert "Doom" not in play(Table(["Forest", RAT], [OGRE], hand=[spell])).names(Zone.HAND)


@pytest.mark.parametrize(("lands", "is_kept"), [(2, False), (4, True)])
def test_it_spends_a_fight_spell_only_on_a_land_that_it_needs(play, lands, is_kept):
    spell = (
        "Scuffle | {G} | Sorcery | Choose one — | • Target creature you control fights target creature"
        " an opponent controls. | • Search your library for a basic land card, put it into your hand,"
        " then shuffle."
    )
    table = play(Table(["Forest"] * lands, hand=[spell], library=["Forest"]))
    assert ("Scuffle" in table.names(Zone.HAND)) == is_kept


def test_after_a_mulligan_it_keeps_its_best_creature(play):
    dragon = "Dragon | {4}{G}{G} | 6/6 | Flying"
    table = Table(hand=["Forest", "Forest", dragon, BEAR, BEAR, BEAR])
    game = table.game
    game.step, game.step_is_set_up, game.decision, game.turn = (
        Step.MULLIGAN,
        False,
        Decision.NONE,
        0,
    )
    game.players[0].has_kept, game.players[0].to_bottom = True, 2
    table.magic._run(table.games, 1, 0)
    assert game.decision == Decision.BOTTOM
    assert "Dragon" in play(table, steps=2).names(Zone.HAND)


def test_it_keeps_mana_open_and_counters_a_small_creature(play):
    table = Table(["Island"] * 2, ["Forest"] * 2, [DENY], ["Imp | {1}{G} | 2/2"] * 3)
    assert play(table, until_turn=5).names(Zone.GRAVEYARD, 1) == ["Imp"]


def test_it_keeps_a_flash_creature_for_the_spell_that_it_can_counter(play):
    sprite = "Sprite | {1}{U} | 2/2 | Flash | When this creature enters, counter target spell."
    table = play(Table(["Island"] * 2, ["Forest"] * 4, [sprite], [OGRE]), until_turn=5)
    assert (table.board(), table.names(Zone.GRAVEYARD, 1)) == (["Sprite 2/2"], ["Ogre"])


def test_it_keeps_a_flash_creature_whose_arrival_would_hit_nothing(play):
    archer = (
        "Archer | {G} | 1/1 | Flash | When this creature enters, destroy target attacking creature."
    )
    assert play(Table(["Forest", BEAR], hand=[archer]), until_turn=5).board() == ["Bear 2/2"]


@pytest.mark.parametrize(("hand", "uses"), [([], 0), (["Eel | {1}{U} | 3/3"], 1)])
def test_it_filters_mana_only_to_cast_something(play, hand, uses):
    prism = "Prism | {2} | Artifact | {1}: Add one mana of any color. Activate only once each turn."
    table = play(Table(["Forest"] * 3 + [prism], hand=hand))
    assert (times(table, Event.ACTIVATES, "Prism"), times(table, Event.IS_CAST, "Eel")) == (
        uses,
        uses,
    )


def test_it_filters_no_mana_for_removal_that_it_would_keep(play):
    prism = "Prism | {2} | Artifact | {1}: Add one mana of any color. Activate only once each turn."
    doom = "Doom | {B} | Sorcery | Destroy target creature."
    assert not times(play(Table(["Forest", prism], [RAT], [doom])), Event.ACTIVATES, "Prism")


def test_it_pays_only_the_x_that_it_needs_and_has_mana_left(play):
    blast = "Blast | {X}{G} | Sorcery | Blast deals X damage to target creature."
    table = play(Table(["Forest"] * 6, ["Drake | {4} | 4/3 | Flying"], [blast, BEAR]))
    assert (table.board(), table.board(1)) == (["Bear 2/2"], [])


def test_it_casts_an_x_spell_once_its_lands_are_down(play):
    study = "Study | {X}{G}{G}{G}{G}{G} | Sorcery | Draw X cards."
    assert times(play(Table(["Forest"] * 7, hand=[study])), Event.IS_CAST, "Study") == 1


def test_it_saddles_a_mount_once(play):
    mount = "Pony | {2} | 3/3 | Whenever this creature attacks while saddled, draw two cards. | Saddle 1"
    table = play(Table([mount, *["Wall | {1} | 1/1 | Defender"] * 3]))
    assert times(table, Event.ACTIVATES, "Pony") == 1


def test_it_casts_what_a_cascade_offers(play):
    table = Table(["Forest"] * 5, hand=["Elder | {4}{G} | 4/4 | Cascade"], library=[BEAR])
    assert play(table).board() == ["Bear 2/2", "Elder 4/4"]
