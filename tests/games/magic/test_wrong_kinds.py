"""Kinds of card that were once called exact and played wrongly."""

import pytest

from draftbot.games.magic.vocabulary import Decision, Trait, Zone
from tests.games.magic.scenarios import spell
from tests.games.magic.table import THEM, compiled

PAL, FOE = "Pal | {0} | 2/2", "Foe | {0} | 2/2"
ZAP = "Zap | {0} | Instant | You gain 1 life."
CULL = "Cull | {0} | Instant | Destroy target creature."
GAIN = "you gain 7 life."


def test_another_spell_is_not_the_spell_itself(table):
    pump = spell(
        "Target creature gets +3/+0 until end of turn if you've cast another instant or sorcery spell this turn."
    )
    assert table([PAL], hand=[pump]).cast("Spell", "Pal").board() == ["Pal 2/2"]
    assert table([PAL], hand=[pump, ZAP]).cast("Zap").cast("Spell", "Pal").board() == ["Pal 5/2"]


def test_other_spells_are_not_the_one_that_set_a_trigger_off(table):
    ace = "Ace | {0} | 1/1 | Whenever you cast a spell, you gain 5 life for each other spell you've cast this turn."
    game = table([ace], hand=[PAL, FOE]).cast("Pal")
    assert game.life[0] == 20
    assert game.cast("Foe").life[0] == 25


def test_only_the_cards_picked_are_revealed_this_way(table):
    text = (
        "Look at the top four cards of your library. You may reveal up to two creature and/or land cards "
        "from among them, then put the rest on the bottom of your library in a random order. Put all land "
        "cards revealed this way onto the battlefield and put all creature cards revealed this way into your hand."
    )
    game = table(hand=[spell(text)], library=[PAL, FOE, "Forest", "Island"])
    game.play("Spell").resolve("Spell", "Pal", "Forest")
    assert (game.names(Zone.HAND), game.names(Zone.LANDS)) == (["Pal"], ["Forest"])


def test_all_other_creatures_spares_the_tokens_just_made(table):
    coup = spell("Create two 1/1 white Gnome creature tokens, then destroy all other creatures.")
    game = table([PAL], [FOE], hand=[coup]).cast("Spell")
    assert (game.board(), game.board(1)) == (["Gnome 1/1"] * 2, [])


def test_each_other_player_is_other_than_the_one_who_set_it_off(table):
    ace = "Ace | {0} | 1/1 | Whenever a player casts a spell, each other player loses 3 life."
    assert table(theirs=[ace], hand=[PAL]).cast("Pal").life == (20, 17)
    assert table([ace], hand=[PAL]).cast("Pal").life == (20, 17)


def test_each_other_player_in_an_attack_is_the_opponent(table):
    ace = "Ace | {0} | 0/1 | Whenever this creature attacks, each other player loses 3 life."
    assert table([ace]).attack("Ace").life == (20, 17)


def test_cards_exiled_with_a_permanent_come_back(table):
    for back in (
        "all cards exiled with it",
        "the exiled card",
        "the exiled cards",
        "each card exiled with this creature",
    ):
        jailer = (
            "Jailer | {0} | 1/1 | When this creature enters, exile target creature an opponent controls. | "
            f"When this creature dies, return {back} to the battlefield under its owner's control."
        )
        game = table(theirs=[FOE], hand=[jailer, CULL]).cast("Jailer")
        assert game.board(1) == []
        assert game.cast("Cull", "Jailer").board(1) == ["Foe 2/2"], back


def test_a_card_that_looks_for_what_it_never_ties_to_itself_is_not_exact():
    keeper = (
        "Keeper | {0} | 1/1 | If a creature an opponent controls would die, exile it instead. | "
        "When this creature dies, return all cards exiled with it to the battlefield."
    )
    assert "never tied" in compiled(keeper).ignored[0]


def test_the_if_of_a_death_trigger_must_hold_as_it_triggers(table):
    widow = f"Widow | {{0}} | 1/1 | When this creature dies, if you control a creature, {GAIN}"
    imp = "Imp | {0} | 1/1 | Flash"
    game = table([widow], hand=[CULL, imp]).play("Cull", "Widow").take(None)
    assert (game.game.stack_size, game.life[0]) == (0, 20)
    assert table([widow, PAL], hand=[CULL]).cast("Cull", "Widow").life[0] == 27


def test_the_if_of_a_trigger_must_still_hold_as_it_resolves(table):
    ace = "Ace | {0} | 1/1 | Evolve"
    pair = spell("Create two 2/2 green Gnome creature tokens.")
    assert "Ace 2/2" in table([ace], hand=[pair]).cast("Spell").board()


@pytest.mark.parametrize(("has_just_arrived", "life"), [(False, 17), (True, 19)])
def test_enlist_cannot_tap_a_creature_that_has_just_arrived(table, has_just_arrived, life):
    ace = "Ace | {0} | 1/1 | Enlist"
    game = table([ace], hand=[PAL]).cast("Pal") if has_just_arrived else table([ace, PAL])
    while game.game.decision != Decision.ATTACK or game.name_of(game.game.deciding_for) != "Ace":
        game.take(None)
    game.take(THEM)
    while game.game.decision == Decision.ATTACK:
        game.take(None)
    assert game.resolve("Ace").attack().life[1] == life


def test_a_spell_that_would_be_exiled_after_resolving_is_exiled_when_countered(table):
    again = "Again | {0} | Sorcery | You may cast target instant card from your graveyard this turn. If that spell would be put into your graveyard, exile it instead."
    no = "No | {0} | Instant | Counter target instant spell."
    game = table(hand=[again], their_hand=[no], graveyard=[ZAP]).cast("Again").play("Zap")
    game.play("No").resolve()
    assert (game.life[0], game.names(Zone.EXILE)) == (20, ["Zap"])


def test_an_adjective_or_a_subtype_are_two_kinds_of_spell(table):
    ace = f"Ace | {{0}} | 1/1 | Whenever you cast a noncreature or Dragon spell, {GAIN}"
    game = table([ace], hand=[ZAP, PAL, "Wyrm | {0} | Creature — Dragon 1/1"])
    assert [game.cast(name).life[0] for name in ("Pal", "Zap", "Wyrm")] == [20, 28, 35]


def test_a_spell_cast_from_a_graveyard_is_not_any_spell(table):
    ace = f"Ace | {{0}} | 1/1 | Whenever you cast a spell from your graveyard, {GAIN}"
    game = table([ace], hand=[f"{ZAP} | Flashback {{0}}"]).cast("Zap")
    assert game.life[0] == 21
    assert game.cast("Zap").life[0] == 29


def test_a_player_who_controls_no_creatures_may_be_either(table):
    assert (
        table([PAL], hand=[spell(f"If a player controls no creatures, {GAIN}")])
        .cast("Spell")
        .life[0]
        == 27
    )


def test_it_after_a_keyword_action_is_not_what_that_action_chose(table):
    ace = "Ace | {0} | 1/1 | When this creature enters, you may forage. If you do, put two +1/+1 counters on it."
    game = table(hand=[ace], graveyard=[PAL, FOE, ZAP]).cast("Ace", "Ace", "Pal", "Foe")
    assert game.board() == ["Ace 3/3"]


def test_what_enters_is_seen_with_its_counters(table):
    ace = f"Ace | {{0}} | 3/3 | Whenever a creature you control with power 2 or less enters, {GAIN}"
    mare = "Mare | {0} | 4/5 | This creature enters with three -1/-1 counters on it."
    assert table([ace], hand=[mare]).cast("Mare").life[0] == 27


def test_permanents_that_enter_together_see_each_other(table):
    host = f"Host | {{0}} | 1/1 | Whenever another creature enters, {GAIN}"
    rise = spell("Return all creature cards from your graveyard to the battlefield.")
    assert table(hand=[rise], graveyard=[PAL, host]).cast("Spell").life[0] == 27


def test_tapping_for_convoke_triggers(table):
    ace = f"Ace | {{0}} | 1/1 | Whenever this creature becomes tapped, {GAIN}"
    assert table([ace], hand=["Choir | {1} | 1/1 | Convoke"]).cast("Choir").life[0] == 27


def test_an_adventure_counts_as_the_spell_that_it_was(table):
    tale = "Hero | {9} | 1/1 //adventure// Tale | {0} | Instant — Adventure | You gain 1 life."
    count = spell("You gain 5 life for each instant spell you've cast this turn.").replace(
        "Instant", "Sorcery"
    )
    assert table(hand=[tale, count]).cast("Hero").cast("Spell").life[0] == 26


def test_a_land_has_neither_the_cost_nor_the_colour_of_its_adventure(table):
    town = "Town | {W} | Land //adventure// Tale | | Sorcery — Adventure | You gain 7 life."
    assert not compiled(town).definition.traits & Trait.WHITE
    assert table(["Plains"], hand=[town]).cast("Town", way=1).life[0] == 27
