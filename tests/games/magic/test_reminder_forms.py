"""The forms in which a reminder can define a mechanic. All are invented."""

import pytest

from draftbot.games.magic.parser.cards import compile_cards, faults_in_definitions
from draftbot.games.magic.parser.glosses import stem_of
from draftbot.games.magic.vocabulary import Step, Zone
from tests.games.magic.table import card
from tests.games.magic.test_own_mechanics import FOE, GAIN, PAL, SetTable, in_set

TRINKET = "Trinket | {0} | Artifact"


def test_permanents_help_to_pay_for_an_action():
    well = (
        "Well | {0} | Enchantment | Haul {2}: You gain 7 life. (While paying a haul cost, you can tap "
        "your creatures and artifacts to help. Each one pays for {1}.)"
    )
    rope = "Rope | {0} | Enchantment | Haul {1}: You gain 1 life."
    assert SetTable([well, rope, PAL]).options == [None, "Rope"]
    assert SetTable([well, PAL, TRINKET]).cast("Well").life[0] == 27


def test_a_state_is_entered_once_and_can_be_asked_about():
    muse = (
        "Muse | {0} | Instant | Target creature becomes inspired. "
        "(An inspired creature gets +1/+1. It stays inspired until it leaves the battlefield.)"
    )
    fan = (
        f"Fan | {{0}} | 0/1 | This creature enters inspired. | Whenever another creature becomes"
        f" inspired, {GAIN}"
    )
    cull = "Cull | {0} | Sorcery | Destroy each uninspired creature."
    game = SetTable([PAL], [FOE], [muse, muse, fan, cull]).cast("Fan").cast("Muse", "Pal")
    assert (game.cast("Muse", "Pal").board(), game.life[0]) == (["Fan 1/2", "Pal 3/3"], 27)
    assert (game.cast("Cull").board(), game.board(1)) == (["Fan 1/2", "Pal 3/3"], [])


def test_a_state_lets_a_second_face_be_cast_once():
    sage = (
        "Sage | {0} | 1/1 | This creature enters primed. (While it's primed, you may cast a copy of "
        "its spell. Doing so unprimes it.) //prime// Boon | {0} | Sorcery | You gain 7 life."
    )
    game = SetTable(hand=[sage]).cast("Sage").cast("Sage")
    assert (game.life[0], game.options) == (27, [None])


def test_a_counter_changes_its_permanent_once_or_for_each():
    jinx = (
        "Jinx | {0} | Instant | Hex target creature. "
        "(Put a hex counter on it. A creature with a hex counter on it gets -1/-1.)"
    )
    whet = (
        "Whet | {0} | Instant | Put two edge counters on target creature. "
        "(A creature gets +1/+0 for each edge counter on it.)"
    )
    reap = "Reap | {0} | Sorcery | Destroy each creature with a hex counter on it."
    shifter = "Shifter | {0} | 1/1 | Changeling"
    game = SetTable([PAL, shifter], [FOE], [jinx, jinx, whet, whet, reap])
    game.cast("Jinx", "Foe").cast("Jinx", "Foe").cast("Whet", "Pal").cast("Whet", "Pal")
    assert game.board(1) == ["Foe 1/1"]
    assert (game.cast("Reap").board(), game.board(1)) == (["Pal 6/2", "Shifter 1/1"], [])


def test_a_counter_whose_meaning_does_not_compile_is_not_a_plain_one():
    odd = (
        "Odd | {0} | Instant | Put a riddle counter on target creature. (Its controller must "
        "sing for each riddle counter on it.)"
    )
    assert in_set(odd)["Odd"].ignored == ("Put a riddle counter on target creature",)


def test_a_player_is_something_while_a_condition_holds():
    rat = (
        "Rat | {0} | 1/1 | As long as you're desperate, this creature gets +2/+2. "
        "(You're desperate as long as you have no cards in hand.)"
    )
    game = SetTable([rat], hand=[TRINKET])
    assert (game.board(), game.cast("Trinket").board()) == (["Rat 1/1"], ["Rat 3/3", "Trinket"])


def test_an_event_is_named_after_what_causes_it():
    monk = (
        f"Monk | {{0}} | 1/1 | Whenever you make an offering, {GAIN} "
        "(Sacrificing a permanent or discarding a card is an offering.)"
    )
    purge = (
        "Purge | {0} | Sorcery | Sacrifice an artifact. If you made an offering this turn, each"
        " opponent loses 1 life."
    )
    assert SetTable([monk, TRINKET], hand=[purge]).cast("Purge").life == (27, 19)


def test_a_player_keeps_a_number_that_has_a_highest():
    drum = (
        "Drum | {0} | 1/1 | Beat the drum! (If you have no fervor, it starts at 1. It increases"
        " whenever "
        "you gain life. Max fervor is 2.) | Max fervor — This creature gets +X/+0, where X is "
        "your fervor."
    )
    sip = "Sip | {0} | Instant | You gain 1 life."
    game = SetTable(hand=[drum, sip, sip]).cast("Drum")
    assert (game.board()[0], game.cast("Sip").cast("Sip").board()[0]) == ("Drum 1/1", "Drum 3/1")


def test_all_that_follows_another_cost_depends_on_paying_it():
    imp = (
        "Imp | {0} | 2/2 | Hasten {0} (You may cast this card for its hasten cost. If you do, it gains "
        "haste. At the beginning of the next end step, sacrifice it.)"
    )
    boards = [
        SetTable(hand=[imp]).cast("Imp", way=way).until(Step.UPKEEP, 4).board() for way in (0, 1)
    ]
    assert boards == [["Imp 2/2"], []]
    ode = (
        "Ode | {0} | Sorcery | Refrain {0} (You may cast this card for {0}. Then put it on the "
        "bottom of its owner's library.) | You gain 1 life."
    )
    buried = [SetTable(hand=[ode]).cast("Ode", way=way).names(Zone.GRAVEYARD) for way in (0, 1)]
    assert buried == [["Ode"], []]


def test_something_holds_until_the_last_counter_is_removed():
    egg = (
        "Egg | {9} | 4/4 | Slumber 1—{0} (If you cast this spell for its slumber cost, it "
        "enters with a dream "
        "counter and can't block until the last is removed. At the beginning of your end step, "
        "remove a dream "
        "counter from it. When the last is removed, you gain 7 life.)"
    )
    assert SetTable(hand=[egg]).cast("Egg").until(Step.UPKEEP, 6).life[0] == 27


def test_a_spell_comes_back_every_turn():
    hymn = (
        "Hymn | {0} | Sorcery | You gain 1 life. | Chorus (Then exile this spell. After you "
        "first resolve a spell "
        "with this name, you may cast a copy of it without paying its mana cost at the "
        "beginning of each of your upkeeps.)"
    )
    game = SetTable(hand=[hymn]).cast("Hymn").until(Step.UPKEEP, 5)
    assert game.cast("Hymn").until(Step.UPKEEP, 7).cast("Hymn").life[0] == 23


def test_a_keyword_gives_another_cost_and_size():
    golem = (
        "Golem | {9} | Artifact Creature 7/7 | Sketch {0} — 1/2 (You may cast this spell with "
        "different mana cost, color, and size.)"
    )
    assert SetTable(hand=[golem]).cast("Golem").board() == ["Golem 1/2"]


def test_one_reminder_holds_two_triggers():
    mole = (
        "Mole | {0} | 1/1 | Burrow (When this creature enters, you gain 1 life. When this "
        "creature dies, "
        "you gain 7 life.)"
    )
    kill = "Kill | {0} | Sorcery | Destroy target creature."
    assert SetTable([mole], hand=[kill]).cast("Kill", "Mole").life[0] == 27


def test_an_action_on_several_is_done_to_each():
    charm = (
        "Charm | {0} | Sorcery | Cheer target creature. (Put a +1/+1 counter on it. You gain 1 "
        "life.)"
    )
    both = "Both | {0} | Sorcery | Cheer two target creatures."
    game = SetTable([PAL], [FOE], [both], elsewhere=[charm])
    assert game.cast("Both", "Pal", "Foe").life[0] == 22


@pytest.mark.parametrize(
    "text",
    [
        (
            "Chill target creature. (Put a stun counter on it. If a permanent with a stun counter "
            "would become untapped, remove one from it instead.)"
        ),
        "Muse 2. (Scry 2, then draw a card. To scry 2, look at two cards and do as you like with them.)",
        "Target opponent faces a trial. (Choose one — discard a card; or lose 4 life.)",
        (
            "You may bury a card. (To bury a card, put a card from your hand on the bottom of your "
            "library.)"
        ),
        "Destroy target colossal creature. (A creature is colossal if its power is 5 or greater.)",
        "Create a Brook token. (It's an Island land. It enters tapped.)",
    ],
)
def test_other_forms_compile(text):
    assert in_set(f"Ode | {{0}} | Sorcery | {text}")["Ode"].ignored == ()


def test_a_keyword_that_compiles_on_no_card_is_reported_and_refused():
    odd = card("Odd | {0} | 1/1 | Warble (Sing to each opponent.)")
    assert compile_cards([odd])["Odd"].unread_mechanics == (("warble", "Sing to each opponent"),)
    assert faults_in_definitions([odd], {"Warble": "Hum a tune."}) == {"Warble": "Hum a tune"}


@pytest.mark.parametrize(
    ("past", "verb"),
    [("inspired", "inspire"), ("hexed", "hex"), ("tagged", "tag"), ("chilled", "chill")],
)
def test_a_participle_gives_its_verb(past, verb):
    assert stem_of(past, "") == verb


@pytest.mark.parametrize(("trinkets", "board"), [(1, ["Foe 1/1"]), (2, [])])
def test_permanents_help_to_pay_for_ward(trinkets, board):
    warded = "Foe | {0} | 1/1 | Ward—Waterbend {2}."
    zap = "Zap | {0} | Instant | Destroy target creature."
    assert SetTable([TRINKET] * trinkets, [warded], [zap]).cast("Zap", "Foe").board(1) == board


def test_a_spell_is_watched_for_its_other_cost():
    guest = (
        "Guest | {9} | 1/1 | Cameo {0} (You may cast this spell for its cameo cost. If you do, "
        "sacrifice it at the beginning of the next end step.)"
    )
    host = f"Host | {{0}} | Enchantment | Whenever you cast a spell for its cameo cost, {GAIN}"
    game = SetTable([host], hand=[PAL, guest])
    assert (game.cast("Pal").life[0], game.cast("Guest").life[0]) == (20, 27)
