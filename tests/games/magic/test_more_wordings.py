"""Rules that the engine has for a few cards of most sets."""

from draftbot.games.magic.vocabulary import Step, Zone
from tests.games.magic.scenarios import spell

PAL, FOE = "Pal | {0} | 2/2", "Foe | {0} | 2/2"
ZAP = "Zap | {0} | Instant | You gain 1 life."
GAIN = "you gain 7 life."


def test_a_granted_static_ability_keeps_counting(table):
    grant = spell(
        'Target creature gains "This creature gets +1/+1 for each Gnome you control" until end of turn.'
    )
    game = table([PAL], hand=[grant, FOE]).cast("Spell", "Pal")
    assert (game.board(), game.cast("Foe").board()) == (["Pal 3/3"], ["Foe 2/2", "Pal 4/4"])


def test_mana_in_the_pool_pays_only_for_what_it_may(table):
    rite = spell("Add {R}{R}. Spend this mana only to cast Dragon spells.")
    game = table(hand=[rite, "Wyrm | {1}{R} | Creature — Dragon 1/1", "Imp | {R} | 1/1"]).cast(
        "Spell"
    )
    assert game.options == [None, "Wyrm"]


def test_a_creature_that_cannot_attack_alone_needs_company(table):
    shy = "Shy | {0} | 3/3 | This creature can't attack alone."
    assert table([shy, PAL]).attack("Shy").life[1] == 20
    assert table([shy, PAL]).attack("Shy", "Pal").life[1] == 15


def test_a_lure_draws_every_blocker(table):
    lure = "Lure | {0} | 0/9 | All creatures able to block this creature do so."
    assert table([lure, PAL], [FOE]).attack("Lure", "Pal", blocks={"Foe": "Pal"}).life[1] == 18


def test_creature_types_are_counted_and_shared(table):
    elf = "Elf | {0} | Creature — Elf Gnome 1/1"
    count = spell("You gain 1 life for each creature type among creatures you control.")
    assert table([PAL, FOE, elf], hand=[count]).cast("Spell").life[0] == 22
    tribe = spell(
        "You gain X life, where X is the greatest number of creatures you control that have a creature type in common."
    )
    assert table([PAL, FOE, elf], hand=[tribe]).cast("Spell").life[0] == 23


def test_filters_know_printed_keywords_and_names(table):
    again = "Again | {9} | Instant | You gain 1 life. | Flashback {9}"
    game = table(
        hand=[spell("Return all cards with flashback from your graveyard to your hand.")],
        graveyard=[ZAP, again],
    )
    assert game.cast("Spell").names(Zone.HAND) == ["Again"]
    assert table([PAL, FOE], hand=[spell("Destroy each creature named Foe.")]).cast(
        "Spell"
    ).board() == ["Pal 2/2"]


def test_a_choice_stays_within_its_budget(table):
    rise = spell(
        "Return any number of creature cards with total mana value 3 or less from your graveyard to the battlefield."
    )
    game = table(hand=[rise], graveyard=["Two | {2} | 1/1", "Deux | {2} | 1/1", "One | {1} | 1/1"])
    assert game.play("Spell").take("Two").options == [None, "One"]


def test_a_trigger_that_a_death_causes_triggers_twice(table):
    echo = "Echo | {0} | Enchantment | If a creature dying causes a triggered ability of a permanent you control to trigger, that ability triggers an additional time."
    game = table(
        [echo, f"Widow | {{0}} | 1/1 | When this creature dies, {GAIN}"],
        hand=[spell("Destroy all creatures.")],
    )
    assert game.cast("Spell").life[0] == 34


def test_a_copy_of_a_paradigm_spell_is_offered_each_turn(table):
    game = table(hand=["Study | {0} | Sorcery | You gain 7 life. | Paradigm"]).cast("Study")
    assert game.until(Step.FIRST_MAIN, turn=5).cast("Study").life[0] == 34
    assert game.until(Step.FIRST_MAIN, turn=7).cast("Study").life[0] == 41


def test_a_permission_for_once_a_turn_is_used_up(table):
    crypt = "Crypt | {0} | Enchantment | Once during each of your turns, you may cast a creature spell from your graveyard."
    assert table([crypt], graveyard=[PAL, FOE]).cast("Pal").options == [None]


def test_a_discount_goes_by_where_the_spell_is_cast_from(table):
    sage = "Sage | {0} | 1/1 | Spells you cast from your graveyard cost {1} less to cast."
    again = "Again | {1} | Instant | You gain 1 life. | Flashback {1}"
    assert table([sage], hand=[again]).ways_to_cast("Again") == []
    assert table([sage], graveyard=[again]).ways_to_cast("Again") == [0]


def test_only_base_power_is_set(table):
    shrink = spell("Target creature has base power 0 until end of turn.")
    assert table(["Ox | {0} | 2/5"], hand=[shrink]).cast("Spell", "Ox").board() == ["Ox 0/5"]


def test_a_creature_remembers_what_damaged_it(table):
    wight = f"Wight | {{0}} | 3/3 | Whenever a creature dealt damage by this creature this turn dies, {GAIN}"
    assert table([wight], [FOE]).attack("Wight", blocks={"Foe": "Wight"}).life[0] == 27
    assert (
        table([wight], [FOE], hand=[spell("Destroy target creature.")]).cast("Spell", "Foe").life[0]
        == 20
    )


def test_a_reflexive_trigger_knows_the_earlier_target(table):
    text = "Put a +1/+1 counter on target creature you control. When you do, that creature fights target creature you don't control."
    game = table([PAL], [FOE], hand=[spell(text)]).cast("Spell")
    assert (game.board(), game.board(1)) == (["Pal 3/3"], [])


def test_what_goes_on_from_a_delayed_trigger_waits_for_it(table):
    text = "Tap target creature you control. At the beginning of the next end step, put a +1/+1 counter on that creature. Untap it."
    game = table([PAL], hand=[spell(text)]).cast("Spell")
    assert game.player(0).battlefield[0].tapped
    assert not game.until(Step.FIRST_MAIN, turn=4).player(0).battlefield[0].tapped


def test_any_counter_put_on_any_creature_counts(table):
    ace = f"Ace | {{0}} | Enchantment | At the beginning of each end step, if you put a counter on a creature this turn, {GAIN}"
    game = table([ace], [FOE], hand=[spell("Put a -1/-1 counter on target creature.")]).cast(
        "Spell"
    )
    assert game.until(Step.FIRST_MAIN, turn=5).life[0] == 27


def test_other_goes_for_every_noun(table):
    lord = "Lord | {0} | Creature — Zombie 1/1 | Other snow and Zombie creatures you control get +1/+1."
    assert table([lord]).board() == ["Lord 1/1"]


def test_equipment_is_attached_to_the_token_and_not_to_itself(table):
    axe = "Axe | {0} | Artifact — Equipment | When this Equipment enters, create a 1/1 red Elf creature token, then attach this Equipment to it. | Equipped creature gets +2/+2."
    assert "Elf 3/3" in table(hand=[axe]).cast("Axe").board()


def test_nobody_connives_without_a_target(table):
    game = table(hand=[spell("Up to one target creature you control connives."), ZAP])
    assert game.cast("Spell").names(Zone.HAND) == ["Zap"]


def test_a_trigger_may_choose_none_of_up_to_one_mode(table):
    sage = "Sage | {0} | 1/1 | When this creature enters, choose up to one — | • You lose 2 life. | • You lose 3 life."
    game = table(hand=[sage]).play("Sage")
    assert [game.copy().take(one).resolve().life[0] for one in game.legal_options] == [18, 17, 20]


def test_that_creature_is_not_a_land_that_was_sacrificed(table):
    altar = "Altar | {0} | Enchantment | Whenever a creature you control enters, sacrifice a Forest. That creature gets +2/+2 until end of turn."
    assert "Pal 4/4" in table([altar, "Forest"], hand=[PAL]).cast("Pal").board()
