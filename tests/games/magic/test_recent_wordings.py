"""Wordings that recur in recent sets and in their reminders. All the cards are invented."""

import pytest

from draftbot.games.magic.vocabulary import Step, Zone
from tests.games.magic.scenarios import spell
from tests.games.magic.test_own_mechanics import SetTable, in_set

PAL, FOE = "Pal | {0} | 2/2", "Foe | {0} | 2/2"
OX, ELF = "Ox | {4} | 4/4", "Elf | {1} | Creature — Elf 1/1"
GAIN = "you gain 7 life."
KILL = "Kill | {0} | Instant | Destroy target creature."
LANDS = ["Forest"] * 3


@pytest.mark.parametrize(
    ("text", "board"),
    [
        (
            "Multikicker {1} | This creature enters with a +1/+1 counter on it for each time it "
            "was kicked.",
            ["Ace 4/4"],
        ),
        (
            "Troop {1} (As an additional cost to cast this spell, you may pay {1} any number of "
            "times. When this creature enters, create that many tokens that are copies of it.)",
            ["Ace 1/1"] * 4,
        ),
    ],
)
def test_a_cost_is_paid_several_times(text, board):
    game = SetTable(LANDS, hand=[f"Ace | {{0}} | 1/1 | {text}"])
    assert game.ways_to_cast("Ace") == [0, 1, 2, 3]
    assert game.cast("Ace", way=3).board() == board


def test_a_spell_is_copied_for_each_payment_and_keeps_its_mana_value():
    again = (
        "Multiply {1} (When you cast this spell, copy it for each time you paid its multiply cost.)"
    )
    sage = (
        "Sage | {0} | 1/1 | Whenever you cast a spell, each opponent loses life equal to "
        "its mana value."
    )
    game = SetTable([*LANDS, sage], hand=[spell("You gain 7 life.", again)])
    assert game.cast("Spell", way=2).life == (41, 20)


def test_a_keywords_number_may_be_a_boost():
    first = "Ace | {0} | 1/1 | Zeal 2 (Whenever this creature attacks, it gets +2/+2 until end of turn.)"
    assert SetTable(["Bob | {0} | 1/1 | Zeal 5"], elsewhere=[first]).attack("Bob").life[1] == 14


def test_a_number_that_could_be_either_of_two_is_not_guessed():
    first = (
        "Ace | {0} | 1/1 | Throng 2 (Whenever this creature attacks with two or more other "
        "creatures, it gets +2/+2 until end of turn.)"
    )
    table = in_set(first, "Bob | {0} | 1/1 | Throng 3")
    assert (table["Ace"].ignored, table["Bob"].ignored) == ((), ("Throng 3",))


def test_a_sets_own_second_cast_can_be_granted():
    echo = (
        "Echo | {9} | Sorcery | Scry 1. | Recall {9} (You may cast this card from your graveyard "
        "for its recall cost. Then exile it.)"
    )
    grant = spell(
        "Target instant card in your graveyard gains recall until end of turn. Its recall cost is "
        "equal to its mana cost."
    )
    boon = "Boon | {0} | Instant | You gain 7 life."
    game = SetTable(hand=[grant], graveyard=[boon], elsewhere=[echo]).cast("Spell", "Boon")
    assert (game.cast("Boon").life[0], game.names(Zone.EXILE)) == (27, ["Boon"])


def test_a_state_that_wears_off_can_be_given_again():
    daze = (
        "Daze | {0} | Instant | Target creature becomes dazed. (It gets -1/-0 until end of turn.)"
    )
    game = SetTable([OX], hand=[daze, daze]).cast("Daze", "Ox").cast("Daze", "Ox")
    assert game.board() == ["Ox 2/4"]


def test_rebound_casts_it_again_in_the_next_upkeep(table):
    game = table(hand=[spell("You gain 7 life.", "Rebound")]).cast("Spell")
    assert game.names(Zone.EXILE) == ["Spell"]
    while "Spell" not in game.options and game.turn < 6:
        game.take(0)
    assert (game.turn, game.cast("Spell").life[0]) == (5, 34)


def test_some_of_the_cards_just_moved_are_chosen(table):
    sweep = spell(
        "Destroy all creatures. Return a creature card put into your graveyard this way to the "
        "battlefield."
    )
    game = table([PAL, ELF], [FOE], hand=[sweep], graveyard=[OX]).play("Spell")
    assert sorted(game.options) == ["Elf", "Pal"]
    assert game.take("Elf").board() == ["Elf 1/1"]


def test_the_cards_just_moved_are_measured(table):
    purge = spell(
        "Discard two cards. You gain X life, where X is the greatest mana value among cards "
        "discarded this way."
    )
    big = "Big | {9} | 9/9"
    assert table(hand=[purge, OX, ELF], graveyard=[big]).cast("Spell", "Elf", "Ox").life[0] == 24


def test_the_owner_of_an_exiled_card_is_paid_for_it(table):
    jailer = (
        "Jailer | {0} | 1/1 | When this creature enters, exile target creature an opponent controls. "
        "| When this creature leaves the battlefield, the exiled card's owner gains X life, where X "
        "is the mana value of the exiled card."
    )
    game = table([], [OX], hand=[jailer, KILL]).cast("Jailer", "Ox").cast("Kill", "Jailer")
    assert game.life == (20, 24)


@pytest.mark.parametrize(
    "text", ["can't block Gnomes", "can block only Elves", "can't block or be blocked by Gnomes"]
)
def test_a_creature_may_block_only_some(table, text):
    wall = f"Wall | {{0}} | 0/9 | This creature {text}."
    assert table([PAL], [wall]).attack("Pal", blocks={"Wall": "Pal"}).life[1] == 18
    assert table([ELF], [wall]).attack("Elf", blocks={"Wall": "Elf"}).life[1] == 20


def test_cards_are_kept_out_of_a_graveyard(table):
    void = (
        "Void | {0} | Enchantment | If a card would be put into an opponent's graveyard from "
        "anywhere, exile it instead."
    )
    game = table([void], [f"{FOE} | When this creature dies, {GAIN}"], hand=[KILL])
    assert (game.cast("Kill", "Foe").life[1], game.names(Zone.EXILE, 1)) == (20, ["Foe"])
    assert game.names(Zone.GRAVEYARD) == ["Kill"]


def test_entering_from_a_graveyard_is_not_being_cast_from_there(table):
    seer = f"Seer | {{0}} | 1/1 | Whenever a creature enters from your graveyard, {GAIN}"
    ghost = (
        "Ghost | {0} | 1/1 | When this creature enters, if you cast it from a graveyard, "
        "you gain 1 life."
    )
    revive = spell("Return target creature card from your graveyard to the battlefield.")
    game = table([seer], hand=[revive, PAL], graveyard=[ghost]).cast("Pal")
    assert (game.life[0], game.cast("Spell", "Ghost").life[0]) == (20, 27)


def test_a_stolen_permanent_is_one_that_you_do_not_own(table):
    steal = spell(
        "Gain control of target creature. You gain 7 life for each permanent you control but don't own."
    )
    assert table([PAL], [FOE, OX], hand=[steal]).cast("Spell", "Foe").life[0] == 27


def test_cards_exiled_with_a_permanent_may_be_played(table):
    vault = (
        "Vault | {0} | Artifact | When this artifact enters, exile the top card of your library. "
        "| You may play cards exiled with this artifact."
    )
    assert table(hand=[vault], library=[PAL]).cast("Vault").cast("Pal").board() == [
        "Pal 2/2",
        "Vault",
    ]


def test_the_number_of_modes_may_take_counting(table):
    sage = (
        "Sage | {0} | 1/1 | When this creature enters, choose up to X, where X is the number of "
        "Elves you control — | • You gain 7 life. | • Each opponent loses 1 life."
    )
    counts = [len(table([ELF] * elves, hand=[sage]).play("Sage").options) for elves in (1, 2)]
    assert counts == [3, 4]


def test_the_same_is_true_for_other_keywords(table):
    mimic = (
        "Mimic | {0} | 3/3 | This creature has flying as long as you control an Elf with flying. "
        "The same is true for lifelink and trample."
    )
    assert table([mimic, ELF]).attack("Mimic").life[0] == 20
    assert table([mimic, f"{ELF} | Lifelink"]).attack("Mimic").life[0] == 23


@pytest.mark.parametrize(
    ("text", "life"),
    [
        ("Spell deals damage to each player equal to the number of Gnomes that player controls.",
         (19, 18)),
        ("Spell deals 2 damage to each player who controls an Elf.", (18, 20)),
        ("Spell deals 3 damage to you. You gain 7 life if you were dealt 3 or more damage this turn.",
         (24, 20)),
        ("You gain 1 life. Each opponent then loses 2 life.", (21, 18)),
        ("You get two glory counters. You gain 1 life for each glory counter you have.", (22, 20)),
    ],
)  # fmt: skip
def test_players_are_told_apart(table, text, life):
    assert table([PAL, ELF], [FOE, FOE], hand=[spell(text)]).cast("Spell").life == life


def test_a_cost_removes_any_number_of_counters(table):
    hive = (
        "Hive | {0} | 1/1 | This creature enters with two +1/+1 counters on it. | Remove any number "
        "of +1/+1 counters from this creature: You gain that much life."
    )
    game = table(hand=[hive]).cast("Hive").cast("Hive", way=1)
    assert (game.life[0], game.board()) == (22, ["Hive 1/1"])


def test_a_place_after_a_count_of_permanents_is_that_of_the_card(table):
    cheat = spell(
        "Put a creature card with mana value less than or equal to the number of lands you control "
        "from your hand onto the battlefield."
    )
    assert table(LANDS, hand=[cheat, OX, ELF]).cast("Spell").board() == ["Elf 1/1"]


def test_a_creature_is_removed_from_combat(table):
    shy = "Shy | {0} | 2/2 | Whenever this creature attacks, remove it from combat."
    assert table([shy]).attack("Shy").life[1] == 20


def test_a_land_that_was_played_is_remembered(table):
    farmer = (
        f"Farmer | {{0}} | 1/1 | At the beginning of your end step, if you played a land "
        f"this turn, {GAIN}"
    )
    assert table([farmer]).until(Step.END).life[0] == 20
    assert table([farmer], hand=["Forest"]).cast("Forest").until(Step.END).life[0] == 27


def test_levels_by_another_name_hold_back_their_abilities():
    craft = (
        "Craft | {0} | Enchantment | {0}: Rank 2 | Gnomes you control get +1/+0. | {0}: Rank 3 "
        "| Gnomes you control get +0/+5."
    )
    game = SetTable([PAL, craft])
    assert game.board() == ["Craft", "Pal 2/2"]
    assert game.cast("Craft").board() == ["Craft", "Pal 3/2"]
    assert game.cast("Craft").board() == ["Craft", "Pal 3/7"]
