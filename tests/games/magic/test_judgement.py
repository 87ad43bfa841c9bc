"""Kinds of position that the script gets wrong, and the learned pilot must get right."""

import numpy as np
import pytest

from draftbot.games.magic.pilot.card_values import card_values_for
from draftbot.games.magic.pilot.playing import Pilot
from draftbot.games.magic.pilot.script import Heuristic, Learned
from draftbot.games.magic.position import Position
from draftbot.games.magic.setting_up import Permanent, PlayerState
from draftbot.games.magic.vocabulary import Decision, Event, Step, Zone
from tests.games.magic.table import Table, compiled
from tests.games.magic.test_misplays import BEAR, OGRE, network, played_by, times

play = played_by("learned")
LIBRARY = ["Forest", BEAR, "Forest", "Elk | {2}{G} | 3/3", OGRE] * 5
DRAKE = "Drake | {4} | 3/3 | Flying"


def table_of(mine, theirs, hand=(), life=(20, 20), lands=5, their_hand=()):
    """In the middle of a game, with ordinary cards to come."""
    table, specs = Table.__new__(Table), (*LIBRARY, *mine, *theirs, *hand, *their_hand)
    names = [spec.card if isinstance(spec, Permanent) else spec for spec in specs]
    Position.__init__(
        table,
        {name: compiled(name).definition for name in names},
        PlayerState([*mine, *["Forest"] * lands], hand, library=LIBRARY, life=life[0]),
        PlayerState([*theirs, *["Forest"] * lands], their_hand, library=LIBRARY, life=life[1]),
        turn=2 * lands + 1,
    )
    return table


@pytest.mark.parametrize(("life", "power"), [(9, 9), (9, 10), (10, 10)])
def test_it_keeps_its_only_reach_creature_for_the_flier(life, power):
    """Trading on the ground costs the spider, and the flier that waits then kills."""
    raiders = ["Boar | {3} | 4/3", Permanent(f"Roc | {{7}} | {power}/3 | Flying", sick=True)]
    table = table_of(raiders, ["Spider | {3} | 3/4 | Reach"], life=(20, life))
    while table.game.decision != Decision.BLOCK:
        table.take(int(table.game.decision == Decision.ATTACK))
    assert play(table, table.game.turn + 1).board(1) == ["Spider 3/4"]


@pytest.mark.parametrize("damage", [1, 2, 3])
def test_it_spends_no_damage_on_a_creature_that_survives(damage):
    spell = f"Zap | {{G}} | Instant | Zap deals {damage} damage to target creature. Scry 1."
    table = table_of([], [OGRE], [spell])
    assert play(table, table.game.turn + 1).names(Zone.HAND) == ["Zap"]


def test_it_spends_no_removal_as_a_cantrip():
    spell = "Wither | {1}{G} | Instant | Target creature gets -3/-3 until end of turn. Draw a card."
    table = table_of([OGRE], [OGRE], [spell])
    play(table, table.game.turn + 1)
    assert table.names(Zone.HAND) == ["Wither"] or not table.board(1)


@pytest.mark.parametrize("victim", [DRAKE, "Elk | {2}{G} | 3/3"])
def test_it_kills_rather_than_take_a_counter(victim):
    spell = (
        "Charm | {1}{G} | Sorcery | Choose one — | • Put a +1/+1 counter on target creature."
        " | • Charm deals 3 damage to target creature."
    )
    table = table_of([BEAR], [victim], [spell])
    assert not play(table, table.game.turn + 1).board(1)


@pytest.mark.parametrize(
    "reward",
    [
        "put a +1/+1 counter on this creature",
        "create a 1/1 green Gnome creature token",
        "draw a card",
    ],
)
def test_it_casts_the_landfall_creature_before_the_land(reward):
    scout = f"Scout | {{2}}{{G}} | 2/2 | Whenever a land you control enters, {reward}."
    table = table_of([], [BEAR], ["Forest", scout], lands=4)
    assert play(table, steps=1, until_turn=99).board() == ["Scout 2/2"]


@pytest.mark.parametrize(
    "hand", [[BEAR], [BEAR, "Ploy | {G} | Instant | Target creature gets +2/+2 until end of turn."]]
)
def test_it_casts_before_combat_what_grows_an_attacker(hand):
    chief = (
        "Chief | {2} | 2/2 | Whenever another creature you control enters, this creature gets +2/+2"
        " until end of turn."
    )
    table = table_of([chief], [], hand, lands=2)
    assert play(table, table.game.turn + 1).life[1] == 16


@pytest.mark.parametrize("life", [12, 20])
def test_a_large_deathtouch_creature_attacks_a_tapped_board(life):
    tapped = [Permanent(BEAR, tapped=True)] * 2
    table = table_of(["Asp | {5} | 6/5 | Deathtouch"], tapped, life=(life, 14))
    assert times(play(table, table.game.turn + 1), Event.ATTACKS, "Asp") == 1


@pytest.mark.parametrize(
    "gift",
    [
        "Target player searches their library for a basic land card, puts it onto the battlefield"
        " tapped, then shuffles. Draw a card.",
        "Target player discards any number of cards, then draws that many cards. You gain 9 life.",
    ],
)
def test_it_aims_no_gift_at_the_opponent(gift):
    table = table_of([BEAR], [BEAR], [f"Boon | {{G}} | Sorcery | {gift}"], their_hand=[OGRE] * 3)
    table.play("Boon")
    assert table.game.decision == Decision.TARGET
    script = Heuristic(table.cards.table, card_values_for(table.cards))
    for pilot in (Pilot.POLICY, Pilot.LEARNED):
        (action,) = Learned(script, network(), pilot).choose(table.games, np.zeros(1, np.int64))
        assert table.game.options[action].object_id == 0


def test_it_weighs_no_ability_that_would_act_on_nothing():
    den = "Den | | Land | {G}, {T}: Put a +1/+1 counter on each Elf you control."
    for creature, count in ((BEAR, 1), ("Sage | {G} | Creature — Elf 1/1", 2)):
        table = table_of([den, creature], [])
        assert table.game.option_count == 2
        assert len(weighed(table)) == count


def weighed(table):
    """The names of the options that the learned pilot considers."""
    script = Heuristic(table.cards.table, card_values_for(table.cards))
    return [table.options[at] for at in np.flatnonzero(script.advise(table.games)[1][0])]


def test_the_colour_of_a_land_is_left_to_the_script_which_can_see_it():
    table = table_of([], [], ["Forest", "Island", "Naiad | {G}{U} | 2/2"], lands=1)
    assert weighed(table) == ["Island"]


def test_mana_that_was_made_for_a_spell_is_spent():
    ritual = "Surge | {G} | Sorcery | Add {G}{G}{G}."
    table = table_of([], [], [ritual, "Elk | {2}{G} | 3/3"], lands=1)
    assert weighed(table.cast("Surge")) == ["Elk"]


@pytest.mark.parametrize(("islands", "is_weighed"), [(1, False), (3, True)])
def test_it_weighs_a_tax_only_if_that_cannot_be_paid(islands, is_weighed):
    tax = "Toll | {X}{U} | Instant | Counter target spell unless its controller pays {X}."
    table = Table(["Forest"] * 3, ["Island"] * islands, hand=[BEAR], their_hand=[tax])
    table.play("Bear")
    assert table.decider == 1
    assert ("Toll" in weighed(table)) == is_weighed


def test_it_taps_no_attacker_for_mana_when_that_attacker_would_win():
    druid = "Druid | {5} | 7/7 | {T}: Add {G}."
    table = table_of([druid], [], [OGRE], life=(20, 3), lands=3)
    assert play(table, table.game.turn + 1).winner == 0


@pytest.mark.parametrize("life", [12, 14, 18])
def test_it_does_not_chump_with_life_to_spare(life):
    guards = [Permanent("Titan | {6} | 7/7", tapped=True), "Rat | {G} | 1/1"]
    table = table_of([BEAR, DRAKE], guards, life=(8, life))
    while table.game.decision != Decision.BLOCK:
        table.take(int(table.game.decision == Decision.ATTACK))
    assert "Rat 1/1" in play(table, table.game.turn + 1).board(1)


def test_it_takes_a_spell_that_it_may_cast_for_nothing():
    text = (
        "Draw a card. You may cast a spell with mana value 3 or less from your hand without paying"
        " its mana cost."
    )
    table = table_of([], [], [f"Gift | {{G}} | Sorcery | {text}", "Elk | {2}{G} | 3/3"], lands=1)
    assert "Elk 3/3" in play(table.play("Gift"), table.game.turn + 1).board()


@pytest.mark.parametrize("lands", [4, 5])
def test_it_discards_no_land_that_two_held_spells_need(lands):
    near, far = f"Ox | {{{lands + 1}}} | 5/5", f"Wurm | {{{lands + 3}}} | 7/7"
    toll = "Toll | {0} | Sorcery | Discard a card."
    table = table_of([], [], [toll, "Forest", near, far], lands=lands)
    kept = play(table.play("Toll"), steps=1, until_turn=99).names(Zone.HAND)
    assert kept in (["Forest", "Ox"], ["Forest", "Wurm"])


def test_after_combat_it_holds_back_a_permanent_only_for_an_instant():
    shrine = "Shrine | {2} | Enchantment | Whenever a creature you control dies, you gain 2 life."
    ploy = "Ploy | {G} | Instant | Target creature gets +2/+2 until end of turn."
    for hand, may_pass in (([shrine], False), ([shrine, ploy], True)):
        table = table_of([BEAR], [], hand, lands=2)
        while table.game.step != Step.SECOND_MAIN:
            table.take(0)
        assert (table.options[0] in weighed(table)) == may_pass


def test_it_aims_removal_to_clear_the_way_for_a_win():
    """The tapped flier is the better creature, and the rat the only blocker."""
    spell = "Blast | {G} | Sorcery | Blast deals 4 damage to target creature."
    monk = "Monk | {4} | 5/5 | Prowess"
    table = table_of([monk], [Permanent(DRAKE, tapped=True), "Rat | {G} | 1/1"], [spell], (20, 6))
    assert play(table.play("Blast"), table.game.turn + 1).winner == 0


def test_it_casts_removal_on_a_trifle_that_stands_in_the_way_of_a_win():
    blast = "Blast | {1}{G} | Instant | Blast deals 4 damage to target creature."
    table = table_of([OGRE, BEAR], ["Rat | {G} | 1/1"], [blast, "Titan | {5} | 7/7"], (20, 7))
    assert play(table, table.game.turn + 1).winner == 0


def test_it_cycles_for_the_land_that_it_would_miss():
    hand = ["Yak | {6} | 5/5 | Forestcycling {1}", "Elk | {2}{G} | 3/3", OGRE, OGRE]
    table = table_of([], [BEAR], hand, lands=3)
    play(table, table.game.turn + 1)
    assert (len(table.names(Zone.LANDS)), table.board()) == (4, ["Elk 3/3"])


@pytest.mark.parametrize("wall", ["Golem | {5} | 3/5", "Giant | {6} | 6/6"])
@pytest.mark.parametrize("raider", [BEAR, "Boar | {3} | 4/2"])
def test_it_sends_no_attacker_to_die_for_nothing(raider, wall):
    table = table_of([raider, raider], [wall, wall], life=(20, 12))
    assert len(play(table, table.game.turn + 1).board()) == 2
