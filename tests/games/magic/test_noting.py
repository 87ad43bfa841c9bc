"""A card means things as they were before its own effects, or before they left the battlefield."""

import pytest

from draftbot.games.magic.vocabulary import Step, Zone
from tests.games.magic.scenarios import spell
from tests.games.magic.table import compiled

PAL, FOE = "Pal | {0} | 2/2", "Foe | {0} | 2/2"
GAIN = "you gain 7 life."
TAP = "Trip | {0} | Instant | Tap target creature."
KILL = "Kill | {0} | Instant | Destroy target creature."
GROW = "Grow | {0} | Instant | Target creature gets +3/+3 and gains flying until end of turn."


@pytest.mark.parametrize("removal", ["Destroy target creature", "Exile target creature"])
@pytest.mark.parametrize(
    ("question", "first"),
    [("was tapped", "Trip"), ("had flying", "Grow"), ("had power 4 or greater", "Grow")],
)
def test_what_a_spell_removed_is_asked_about_as_it_was(table, removal, question, first):
    hand = [spell(f"{removal}. If it {question}, {GAIN}"), TAP, GROW]
    assert table([], [FOE], hand=hand).cast("Spell", "Foe").life[0] == 20
    assert table([], [FOE], hand=hand).cast(first, "Foe").cast("Spell", "Foe").life[0] == 27


def test_x_is_worked_out_once(table):
    pump = spell(
        "Target creature gets +X/+X until end of turn, where X is its power. You gain X life."
    )
    assert table([PAL], hand=[pump]).cast("Spell", "Pal").life[0] == 22
    study = spell("Draw cards equal to the number of cards in your hand. You lose that much life.")
    assert table(hand=[study, PAL, FOE]).cast("Spell").life[0] == 18


def test_a_group_stays_the_same_when_it_no_longer_fits_its_description(table):
    shrink = spell("Tap all untapped creatures. Put a -1/-1 counter on each of them.")
    game = table([PAL], [FOE], hand=[TAP, shrink]).cast("Trip", "Pal").cast("Spell")
    assert (game.board(), game.board(1)) == (["Pal 2/2"], ["Foe 1/1"])


def test_a_card_is_not_exact_if_there_is_no_room_for_the_note():
    both = f"Both | {{X}} | Sorcery | Destroy target creature. Scry X. If it was tapped, {GAIN}"
    assert compiled(both.replace("If it", "If that creature")).ignored


@pytest.mark.parametrize(
    "text",
    [
        "Exile target creature card from your graveyard. You gain life equal to its power.",
        "Exile a creature card from your graveyard. You gain life equal to its power.",
    ],
)
def test_a_card_in_a_graveyard_has_its_printed_size(table, text):
    game = table([PAL], hand=[GROW, KILL, spell(text)]).cast("Grow", "Pal").cast("Kill", "Pal")
    assert game.cast("Spell", "Pal").life[0] == 22


def test_a_creature_that_has_died_still_deals_the_damage_of_a_trigger(table):
    pyre = (
        "Pyre | {0} | Enchantment | Whenever a creature you control dies, it deals damage equal to "
        "its power to each opponent."
    )
    game = table([PAL, pyre], hand=[GROW, KILL]).cast("Grow", "Pal").cast("Kill", "Pal")
    assert game.life[1] == 15


def test_a_creature_that_has_left_does_not_fight(table):
    text = "Sacrifice this creature. Then this creature fights target creature."
    game = table([f"Ram | {{0}} | 3/3 | {{0}}: {text}"], [FOE]).cast("Ram", "Foe")
    assert game.board(1) == ["Foe 2/2"]


def test_a_reflexive_trigger_knows_how_many_were_given_up(table):
    fling = spell(
        "Sacrifice any number of creatures. When you do, target opponent loses that much life."
    )
    assert table([PAL, FOE], hand=[fling]).cast("Spell", "Pal", "Foe").life[1] == 18


def test_that_much_may_be_the_mana_spent(table):
    sage = (
        "Sage | {0} | 1/1 | Whenever you cast a spell, you gain 1 life. If two or more mana was "
        "spent to cast that spell, each opponent loses that much life."
    )
    game = table([sage, *["Forest"] * 3], hand=["Ox | {3} | 1/1"])
    assert game.cast("Ox").life == (21, 17)


def test_other_creatures_are_other_than_the_target_when_a_spell_speaks_of_itself(table):
    rally = spell(
        "Put a +1/+1 counter on target creature. If this spell was cast from your hand, put a "
        "-1/-1 counter on each other creature."
    )
    game = table([PAL, FOE], hand=[rally]).cast("Spell", "Pal")
    assert game.board() == ["Foe 1/1", "Pal 3/3"]


def test_you_may_be_the_defending_player(table):
    toll = "Toll | {0} | Enchantment | Whenever a creature attacks, defending player gains 7 life."
    assert table([PAL, toll]).attack("Pal").life == (20, 25)
    assert table([PAL], [toll]).attack("Pal").life == (20, 25)


def test_a_player_who_attacks_is_that_player(table):
    toll = "Toll | {0} | Enchantment | Whenever a player attacks, that player gains 7 life."
    assert table([PAL, toll]).attack("Pal").life == (27, 18)
    assert table([PAL], [toll]).attack("Pal").life == (27, 18)


def test_what_cannot_attack_you_may_attack_for_you(table):
    moat = "Moat | {0} | Enchantment | Gnomes can't attack you."
    assert table([PAL, moat]).attack("Pal").life[1] == 18
    assert table([PAL], [moat]).attack("Pal").life[1] == 20


def test_a_lore_counter_from_an_effect_starts_a_chapter(table):
    saga = (
        "Tale | {0} | Enchantment — Saga | I — You gain 1 life. | II — You gain 7 life. "
        "| III — Scry 1."
    )
    haste = spell("Put a lore counter on target Saga.")
    assert table(hand=[saga, haste]).cast("Tale").cast("Spell", "Tale").life[0] == 28


def test_a_counter_is_not_moved_onto_its_own_holder(table):
    donor = (
        "Donor | {0} | 1/1 | This creature enters with a +1/+1 counter on it. | Whenever another "
        "creature enters, move a +1/+1 counter from this creature onto it."
    )
    assert table(hand=[donor, PAL]).cast("Donor").cast("Pal").board() == ["Donor 1/1", "Pal 3/3"]


def test_asking_about_combat_damage_does_not_give_flash(table):
    lurker = (
        "Lurker | {9} | 1/1 | You may cast this spell for {0} if you dealt combat damage to a "
        "player this turn with a Gnome."
    )
    game = table([PAL], hand=[lurker])
    assert game.options == [None]
    assert game.attack("Pal").options == [None, "Lurker"]
    assert game.until(Step.END).names(Zone.HAND) == ["Lurker"]
    assert "Lurker" not in game.options


@pytest.mark.parametrize(
    "text",
    [
        "Each player mills two cards. Put a creature card from among them into your hand.",
        "Each opponent gets +1/+1 until end of turn.",
        "Mill two cards. Scry 1. Return a creature card milled this way to your hand.",
        "Target opponent discards a card. If they can't, scry 1. If they do, you gain 2 life.",
    ],
)
def test_what_would_be_played_wrongly_is_not_exact(text):
    assert compiled(spell(text)).ignored


def test_they_are_the_attackers_and_not_the_player_attacked(table):
    drum = (
        "Drum | {0} | Enchantment | Whenever one or more creatures you control attack, they gain "
        "lifelink until end of turn."
    )
    assert table([PAL, drum]).attack("Pal").life == (22, 18)


def test_the_sacrificed_permanent_is_not_the_target_that_was_destroyed(table):
    trade = spell(
        "As an additional cost to cast this spell, sacrifice a creature.",
        "Destroy target creature. You gain life equal to the sacrificed creature's power.",
    )
    game = table([PAL], ["Ox | {0} | 5/5"], hand=[trade])
    assert game.cast("Spell", "Ox", "Pal").life[0] == 22


def test_a_sacrificed_creature_remembers_that_it_was_suspected(table):
    accuse = "Accuse | {0} | Instant | Suspect target creature."
    trade = spell(
        "As an additional cost to cast this spell, sacrifice a creature.",
        f"If the sacrificed creature was suspected, {GAIN}",
    )
    assert table([PAL], hand=[trade]).cast("Spell").life[0] == 20
    assert table([PAL], hand=[accuse, trade]).cast("Accuse", "Pal").cast("Spell").life[0] == 27


def test_that_much_is_still_the_damage_after_a_sacrifice(table):
    leech = (
        "Leech | {0} | 3/3 | Whenever this creature deals combat damage to a player, sacrifice it "
        "and you gain that much life."
    )
    assert table([leech]).attack("Leech").life == (23, 17)


def test_those_tokens_are_not_all_creatures(table):
    muster = spell(
        "Create two 1/1 Elf creature tokens. Put a +1/+1 counter on each creature you control. "
        "Those tokens get +2/+0 until end of turn."
    )
    assert table([PAL], hand=[muster]).cast("Spell").board() == ["Elf 4/2", "Elf 4/2", "Pal 3/3"]


def test_what_an_opponent_sacrifices_was_theirs(table):
    edict = spell("Target opponent sacrifices a creature. Its controller loses 2 life.")
    assert table([], [FOE], hand=[edict]).cast("Spell").life == (20, 18)


def test_nothing_is_destroyed_this_way_if_the_offer_is_declined(table):
    smash = spell(f"You may destroy target creature. If a creature is destroyed this way, {GAIN}")
    assert table([], [FOE], hand=[smash]).cast("Spell", "Spell").life[0] == 27
    assert table([], [FOE], hand=[smash]).cast("Spell", None).life[0] == 20


def test_nothing_is_true_of_a_target_that_was_not_chosen(table):
    trip = spell(f"Tap up to one target creature. If its power is 2 or less, {GAIN}")
    assert table([], [FOE], hand=[trip]).cast("Spell", "Foe").life[0] == 27
    assert table([], [FOE], hand=[trip]).cast("Spell", None).life[0] == 20


def test_a_trigger_that_asks_what_the_dead_have_forgotten_is_not_exact():
    text = f"Whenever another creature dies, scry 1. If it was attacking, {GAIN}"
    assert compiled(f"Crow | {{0}} | 1/1 | {text}").ignored
