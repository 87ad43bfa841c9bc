"""Named mechanics, each on an invented card that must also count as exact."""

import numpy as np
import pytest

from draftbot.games.magic.engine import opening
from draftbot.games.magic.vocabulary import Ending, Step, Zone
from tests.games.magic.scenarios import ace, foe, spell
from tests.games.magic.table import compiled

PAL = "Pal | {0} | 3/3"
PRIZE = "You gain 7 life."


@pytest.mark.parametrize(
    ("text", "choices", "board"),
    [
        ("Amass Frogs 3. Amass Frogs 4.", [], ["Frog Army 7/7", "Pal 3/3"]),
        ("Blight 2.", [], ["Pal 1/1"]),
        ("Put a +1/+1 counter on each creature you control. Proliferate.", [], ["Pal 5/5"]),
        ("Create a 7/1 red Newt creature token. Populate.", [], ["Newt 7/1"] * 2 + ["Pal 3/3"]),
        (
            "Manifest the top two cards of your library.",
            [],
            ["Pal 3/3"] + ["face-down creature 2/2"] * 2,
        ),
    ],
)
def test_keyword_actions(table, text, choices, board):
    assert table([PAL], hand=[spell(text)]).cast("Spell", *choices).board() == board


def test_an_incubator_hatches_with_its_counters(table):
    game = table(["Forest"] * 2, hand=[spell("Incubate 7.")]).cast("Spell")
    assert game.cast("Incubator").board() == ["Phyrexian 7/7"]


@pytest.mark.parametrize("action", ["Adapt", "Monstrosity"])
def test_growing_happens_once(table, action):
    assert table([ace("1/1", f"{{0}}: {action} 6.")]).cast("Ace").cast("Ace").board() == ["Ace 7/7"]


@pytest.mark.parametrize(
    ("answer", "board"), [(None, ["Ace 8/8"]), ("Ace", ["Ace 1/1", "Spirit 7/7"])]
)
def test_enduring_gives_counters_or_a_spirit(table, answer, board):
    game = table(hand=[ace("1/1", "When this creature enters, it endures 7.")])
    assert game.cast("Ace", answer).board() == board


def test_an_earthbent_land_fights_and_comes_back_as_a_land(table):
    game = table(["Forest"], [foe("9/7")], hand=[spell("Earthbend 7.")]).cast("Spell")
    assert game.board() == ["Forest 7/7"]
    game.attack("Forest", blocks={"Foe": "Forest"})
    assert (game.board(0), game.board(1), game.names(Zone.LANDS)) == ([], [], ["Forest"])


def test_an_airbent_card_can_be_cast_again_for_two(table):
    game = table(["Forest"] * 2 + ["Hulk | {7}{R} | 7/7"], hand=[spell("Airbend target creature.")])
    assert game.cast("Spell").ways_to_cast("Hulk") == [2]
    assert game.cast("Hulk").board() == ["Hulk 7/7"]


def test_waterbending_taps_creatures_and_artifacts(table):
    bender = ace("1/1", f"Waterbend {{3}}: {PRIZE}")
    assert "Ace" not in table([bender, "Forest"]).options
    assert table([bender, "Forest", "Pot | {0} | Artifact"]).cast("Ace").life[0] == 27


def test_firebending_pays_for_a_trick_after_blocks(table):
    trick = f"Trick | {{1}}{{R}} | Instant | {PRIZE}"
    game = table([ace("1/1", "Firebending 2")], hand=[trick]).until(
        Step.BLOCKERS, attackers=["Ace"]
    )
    assert game.cast("Trick").life[0] == 27


def test_energy_is_gained_and_spent(table):
    game = table(
        hand=[
            ace("1/1", "When this creature enters, you get {E}{E}{E}.", f"Pay {{E}}{{E}}: {PRIZE}")
        ]
    )
    assert game.cast("Ace").cast("Ace").life[0] == 27
    assert "Ace" not in game.options


def test_the_ring_hides_its_bearer_from_bigger_blockers(table):
    game = table([ace("1/1")], [foe("2/2")], hand=[spell("The Ring tempts you.")]).cast("Spell")
    assert game.attack("Ace", blocks={"Foe": "Ace"}).life == (20, 19)


@pytest.mark.parametrize(
    ("blocks", "life", "theirs"), [({}, 16, ["Foe 0/9"]), ({"Foe": "Ace"}, 20, [])]
)
def test_the_ring_at_its_strongest(table, blocks, life, theirs):
    game = table([ace("1/1")], [foe("0/9")], hand=[spell("The Ring tempts you. " * 4)]).cast(
        "Spell"
    )
    game.attack("Ace", blocks=blocks)
    assert (game.life[1], game.board(1), len(game.names(Zone.GRAVEYARD))) == (life, theirs, 2)


def test_speed_rises_once_a_turn_to_its_maximum(table):
    racer = ace("1/1", "Haste", "Start your engines!", "Max speed — This creature gets +6/+6.")
    game = table(hand=[racer]).cast("Ace").until(Step.SECOND_MAIN, turn=5, attackers=["Ace"])
    assert "Ace 1/1" in game.board()
    assert "Ace 7/7" in game.until(Step.SECOND_MAIN, turn=7, attackers=["Ace"]).board()


def test_a_story_endures_once_earned(table):
    pot = "Pot | {0} | Artifact | Sacrifice this artifact: You gain 1 life."
    hero = ace("1/1", "Storied", "This creature gets +6/+6 as long as you have an enduring story.")
    game = table([hero, pot, pot], hand=["Jug | {0} | Artifact"])
    assert "Ace 1/1" in game.board()
    assert "Ace 7/7" in game.cast("Jug").cast("Pot").board()


def test_a_stationed_spacecraft_becomes_a_creature(table):
    ship = "Ship | {0} | Artifact — Spacecraft 7/7 | Station | 5+ // Flying"
    game = table([ship, PAL, "Mate | {0} | 2/2"]).play("Ship", "Pal").resolve()
    assert game.attack("Ship").life == (20, 20)
    assert game.cast("Ship").until(Step.SECOND_MAIN, turn=5, attackers=["Ship"]).life == (20, 13)


def test_a_pilot_crews_above_its_power(table):
    cart = "Cart | {0} | Artifact — Vehicle 7/7 | Crew 3"
    pilot = ace(
        "1/1", "This creature saddles Mounts and crews Vehicles as though its power were 2 greater."
    )
    assert "Cart" not in table([cart, ace("1/1")]).options
    assert table([cart, pilot]).cast("Cart").attack("Cart").life == (20, 13)


def test_ten_poison_counters_lose_the_game(table):
    assert not table([ace("1/1", "Toxic 9")]).attack("Ace").game.ending
    assert table([ace("1/1", "Toxic 10")]).attack("Ace").game.ending == Ending.EFFECT


@pytest.mark.parametrize(
    ("keyword", "size", "board"),
    [
        ("Mentor", "7/7", ["Ace 7/7", "Pal 4/4"]),
        ("Mentor", "3/3", ["Ace 3/3", "Pal 3/3"]),
        ("Training", "2/2", ["Ace 3/3", "Pal 3/3"]),
        ("Training", "3/3", ["Ace 3/3", "Pal 3/3"]),
        ("Renown 6", "1/1", ["Ace 7/7", "Pal 3/3"]),
    ],
)
def test_keywords_that_reward_attacking(table, keyword, size, board):
    assert table([ace(size, keyword), PAL]).attack("Ace", "Pal").board() == board


def test_persist_returns_a_creature_once(table):
    game = table([ace("3/3", "Persist")], hand=[spell("Destroy target creature.")] * 2)
    assert game.cast("Spell").board() == ["Ace 2/2"]
    assert game.cast("Spell").board() == []


@pytest.mark.parametrize(
    ("answer", "life", "board"), [(None, 17, ["Ace 3/3"]), ("Ace", 20, ["Ace 4/4"])]
)
def test_riot_is_haste_or_a_counter(table, answer, life, board):
    game = table(hand=[ace("3/3", "Riot")]).cast("Ace", answer).attack("Ace")
    assert (game.life[1], game.board()) == (life, board)


def test_a_creature_may_exploit_itself(table):
    glutton = ace("1/1", "Exploit", f"When this creature exploits a creature, {PRIZE.lower()}")
    game = table(hand=[glutton]).cast("Ace", "Ace")
    assert (game.life[0], game.board()) == (27, [])


@pytest.mark.parametrize(
    ("keyword", "life", "zone"),
    [("Dash", 13, Zone.HAND), ("Blitz", 13, Zone.GRAVEYARD), ("Evoke", 20, Zone.GRAVEYARD)],
)
def test_cheap_ways_to_cast_a_creature_that_does_not_stay(table, keyword, life, zone):
    game = table(hand=[f"Hulk | {{9}} | 7/7 | {keyword} {{0}}"]).cast("Hulk").attack("Hulk")
    game.until(Step.COMBAT, turn=4)
    assert (game.life[1], game.board(), "Hulk" in game.names(zone)) == (life, [], True)


@pytest.mark.parametrize("keyword", ["Sneak", "Ninjutsu"])
def test_an_unblocked_attacker_is_swapped(table, keyword):
    game = table([PAL], hand=[f"Shade | {{9}} | 7/7 | {keyword} {{0}}"])
    assert "Shade" not in game.options
    game.until(Step.BLOCKERS, attackers=["Pal"]).cast("Shade").until(Step.SECOND_MAIN)
    assert (game.life[1], game.names(Zone.HAND)) == (13, ["Pal"])


def test_web_slinging_returns_a_tapped_creature(table):
    game = table([PAL], hand=["Tick | {9} | 7/7 | Web-slinging {0}"])
    assert "Tick" not in game.options
    assert game.attack("Pal").cast("Tick").board() == ["Tick 7/7"]


def test_mayhem_needs_a_discard_this_turn(table):
    vandal = "Vandal | {9} | 7/7 | Mayhem {0}"
    assert "Vandal" not in table(graveyard=[vandal]).options
    game = table(hand=[vandal, spell("Discard a card.")]).cast("Spell", "Vandal")
    assert game.cast("Vandal").board() == ["Vandal 7/7"]


def test_jump_start_costs_a_card(table):
    game = table(hand=[PAL], graveyard=[spell(PRIZE, "Jump-start")]).play("Spell", "Pal").resolve()
    assert (game.life[0], game.names(Zone.GRAVEYARD), game.names(Zone.EXILE)) == (
        27,
        ["Pal"],
        ["Spell"],
    )


def test_disturb_casts_the_back_face(table):
    ghost = "Body | {9} | 1/1 | Disturb {0} //transform// Ghost | | 7/7"
    assert table(graveyard=[ghost]).cast("Body").board() == ["Ghost 7/7"]


def test_a_disguised_creature_has_ward(table):
    hand = ["Spy | {9} | 7/7 | Disguise {9}"]
    zap = "Zap | {0} | Instant | Destroy target creature."
    game = table(["Forest"] * 3, hand=hand, their_hand=[zap]).cast("Spy").until(Step.COMBAT)
    assert game.play("Zap").resolve().board() == ["face-down creature 2/2"]


def test_evidence_is_collected_by_mana_value(table):
    sleuth = ace("1/1", f"Collect evidence 7: {PRIZE}")
    assert "Ace" not in table([sleuth], graveyard=["Clod | {6} | 1/1"]).options
    game = (
        table([sleuth], graveyard=["Clod | {6} | 1/1", "Mote | {1} | 1/1"])
        .play("Ace", "Clod")
        .resolve()
    )
    assert (game.life[0], game.names(Zone.GRAVEYARD)) == (27, [])


def test_powering_up_is_cheaper_in_the_turn_of_arrival(table):
    hero = f"Hero | {{1}}{{R}} | 1/1 | Power-up — {{2}}{{R}}: {PRIZE}"
    assert "Hero" not in table(["Mountain", "Forest", hero]).options
    assert (
        table(["Mountain", "Forest", "Forest"], hand=[hero]).cast("Hero").cast("Hero").life[0] == 27
    )


def test_limited_mana_pays_only_for_what_it_names(table):
    limited = "{T}: Add {U} or {R}. Spend this mana only to cast a Gnome spell."
    den = f"Den | | Land | {{T}}: Add {{C}}. | {limited}"
    game = table(
        [den], hand=["Imp | {U} | 1/1", f"Hex | {{U}} | Sorcery | {PRIZE}", "Pot | {1} | Artifact"]
    )
    assert set(game.options) == {None, "Imp", "Pot"}
    assert game.cast("Imp").options == [None]


def test_that_creature_is_the_blocker(table):
    thorn = ace(
        "0/9",
        "Whenever this creature becomes blocked by a creature, it deals 7 damage to that creature.",
    )
    game = table([thorn], [foe("2/7"), foe("2/7", name="Other")]).attack(
        "Ace", blocks={"Foe": "Ace"}
    )
    assert (game.board(0), game.board(1)) == (["Ace 0/9"], ["Other 2/7"])


def test_modified_counts_your_own_auras_only(table):
    lord = ace("1/1", "Modified creatures you control get +6/+0.")
    aura = "Halo | {0} | Enchantment — Aura | Enchant creature | Enchanted creature gets +0/+6."
    assert table([lord], hand=[aura]).cast("Halo").board() == ["Ace 7/7", "Halo"]


@pytest.mark.parametrize(
    ("what", "life"),
    [
        ("the number of colors among permanents you control", 23),
        ("the number of basic land types among lands you control", 22),
        ("the number of differently named lands you control", 22),
    ],
)
def test_counting_what_differs(table, what, life):
    mine = ["Forest", "Forest", "Island", "Imp | {B}{R} | 1/1", "Elf | {R}{G} | 1/1"]
    assert (
        table(mine, hand=[spell(f"You gain life equal to {what}.")]).cast("Spell").life[0] == life
    )


@pytest.mark.parametrize(
    "text",
    ["Banding", "Whenever this creature attacks, tap target creature next to it."],
)
def test_what_the_parser_does_not_know_is_not_exact(text):
    assert compiled(ace("1/1", text)).support == "approximate"


def test_mobilized_tokens_come_only_with_their_leader_and_all_leave(table):
    leader = ace("1/1", "Mobilize 6")
    assert table([leader, PAL]).attack("Pal").life == (20, 17)
    game = table([leader]).attack("Ace").until(Step.COMBAT, turn=4)
    assert (game.life, game.board()) == ((20, 13), ["Ace 1/1"])


def test_a_card_is_taken_from_the_hand_that_was_looked_at(table):
    text = (
        "When this creature enters, look at target opponent's hand. "
        "You may exile a creature card from it until this creature leaves the battlefield."
    )
    game = table(hand=[ace("1/1", text)], their_hand=[PAL]).cast("Ace", "Pal")
    assert (game.board(), game.names(Zone.EXILE, 1)) == (["Ace 1/1"], ["Pal"])


def test_if_you_cast_it_is_about_the_creature_that_entered(table):
    host = ace(
        "1/1", f"Whenever another creature you control enters, if you cast it, {PRIZE.lower()}"
    )
    game = table([host], hand=[PAL, spell("Create a 7/1 red Frog creature token.")])
    assert game.cast("Pal").cast("Spell").life[0] == 27


def test_a_dungeon_is_completed_room_by_room(table):
    reward = ace("0/1", "Whenever you complete a dungeon, each opponent loses 7 life.")
    game = table([reward], hand=[spell("Venture into the dungeon.")] * 4)
    for _ in range(3):
        game.cast("Spell")
    assert (game.life[1], game.board()) == (20, ["Ace 1/2", "Goblin 1/1", "dungeon"])
    assert game.cast("Spell").life[1] == 13


def test_a_defeated_battle_is_cast_transformed(table):
    siege = "Raid | {0} | Battle — Siege 3 //transform// Victor | | 7/7"
    game = table([PAL], hand=[siege]).cast("Raid")
    while "Raid" not in game.options:
        game.choose(None)
    game.choose("Raid")
    while "Raid" not in game.options:
        game.choose(None)
    assert (game.cast("Raid").board(), game.life) == (["Pal 3/3", "Victor 7/7"], (20, 20))


def test_the_last_counter_of_a_plan_pays_once(table):
    plan = "When the third plan counter is put on this creature, you gain 7 life."
    game = table([ace("0/1", "{0}: Put two plan counters on this creature.", plan)])
    assert [game.cast("Ace").life[0] for _ in range(3)] == [20, 27, 27]


def test_a_card_in_the_opening_hand_can_start_in_play(table):
    line = (
        "If this card is in your opening hand, you may begin the game with it on the battlefield."
    )
    game = table(hand=[f"Omen | {{9}} | Enchantment | {line}", PAL])
    opening.start_in_play(game.game, game.cards.table.view(np.recarray)[0])
    assert (game.board(), game.names(Zone.HAND)) == (["Omen"], ["Pal"])
