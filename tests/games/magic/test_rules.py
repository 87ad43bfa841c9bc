import pytest

from draftbot.games.magic.vocabulary import Ending, Step, Zone
from tests.games.magic.scenarios import SCENARIOS, ace, foe, spell
from tests.games.magic.table import THEM, Table

BEAR = "Bear | {1}{G} | 2/2"
ZAP = "Zap | {0} | Instant | Zap deals 2 damage to target creature. You gain 7 life."
GROW = "Grow | {0} | Instant | Target creature gets +7/+7 until end of turn."


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(name):
    scenario = SCENARIOS[name]
    table = Table(scenario.mine, scenario.theirs, hand=[scenario.spell] if scenario.spell else [])
    if scenario.spell:
        table.play("Spell", *scenario.targets).resolve()
    if scenario.blocks is not None:
        table.attack("Ace", blocks=scenario.blocks)
    assert (table.life, (table.board(0), table.board(1))) == (scenario.life, scenario.boards)


@pytest.mark.parametrize(
    ("lands", "cost", "castable"),
    [
        (["Forest", "Island"], "{G}{U}", True),
        (["Forest", "Forest"], "{G}{U}", False),
        (["Forest", "Swamp"], "{G/U}{W/B}", True),
        (["Mere | | Land | {T}: Add {G} or {U}.", "Swamp"], "{G}{U}", False),
        (["Sprout | {G} | 0/1 | {T}: Add {U}.", "Forest"], "{G}{U}", True),
    ],
)
def test_colours_of_mana(lands, cost, castable):
    assert ("Thing" in Table(lands, hand=[f"Thing | {cost} | 1/1"]).options) == castable


def test_payment_spares_the_colour_that_the_hand_still_needs():
    table = Table(["Island", "Forest", "Forest"], hand=[BEAR, "Drip | {U} | 1/1"])
    assert table.cast("Bear").cast("Drip").board() == ["Bear 2/2", "Drip 1/1"]


def test_one_land_a_turn_and_a_tapped_land_makes_no_mana():
    slow = "Bog | | Land | This land enters tapped. | {T}: Add {G}."
    assert Table(["Forest"], hand=[slow, "Forest", BEAR]).play("Bog").options == [None]


def test_treasure_is_used_up():
    table = Table(hand=[spell("Create seven Treasure tokens."), BEAR]).cast("Spell").cast("Bear")
    assert table.board() == ["Bear 2/2", *["Treasure"] * 5]


@pytest.mark.parametrize(("text", "life"), [("Vigilance", 20), ("Haste", 17)])
def test_summoning_sickness(text, life):
    assert Table(hand=[ace("3/3", text)]).cast("Ace").attack("Ace").life == (20, life)


def test_a_response_resolves_first_and_its_effect_ends_with_the_turn():
    table = Table(theirs=[BEAR], hand=[ZAP], their_hand=[GROW]).play("Zap").play("Grow").resolve()
    assert table.board(1) == ["Bear 9/9"]
    assert table.until(Step.COMBAT, turn=4).board(1) == ["Bear 2/2"]


def test_a_spell_whose_target_is_gone_does_nothing():
    escape = "Slip | {0} | Instant | Return target Gnome you control to its owner's hand."
    table = Table(theirs=[BEAR], hand=[ZAP], their_hand=[escape]).play("Zap").play("Slip").resolve()
    assert (table.life, table.names(Zone.HAND, 1)) == ((20, 20), ["Bear"])


@pytest.mark.parametrize(("lands", "board"), [(6, []), (7, ["Ace 1/1"])])
def test_a_counterspell_that_can_be_paid_off(lands, board):
    no = "No | {0} | Instant | Counter target creature spell unless its controller pays {7}."
    table = Table(["Forest"] * lands, hand=[ace("1/1")], their_hand=[no])
    assert table.play("Ace").play("No").resolve("No").board() == board


@pytest.mark.parametrize(("lands", "board"), [(6, ["Foe 1/1"]), (7, [])])
def test_ward(lands, board):
    table = Table(["Forest"] * lands, [foe("1/1", "Ward {7}")], hand=[ZAP])
    assert table.cast("Zap", "Foe").board(1) == board


def test_hexproof_cannot_be_targeted():
    assert "Zap" not in Table(theirs=[foe("1/1", "Hexproof")], hand=[ZAP]).options


def test_a_trick_after_blocks():
    table = Table([BEAR], [foe("3/3")], hand=[GROW]).until(
        Step.BLOCKERS, attackers=["Bear"], blocks={"Foe": "Bear"}
    )
    table.cast("Grow", "Bear").attack()
    assert (table.board(), table.board(1)) == (["Bear 9/9"], [])


def test_an_aura_goes_with_its_host_and_equipment_stays():
    aura = "Halo | {0} | Enchantment — Aura | Enchant creature | Enchanted creature gets +7/+0."
    sword = "Pike | {0} | Artifact — Equipment | Equipped creature gets +1/-1. | Equip {0}"
    table = Table([BEAR, sword], hand=[aura, ZAP]).cast("Halo").cast("Pike")
    assert table.board() == ["Bear 10/1", "Halo", "Pike"]
    assert table.cast("Zap").board() == ["Pike"]


def test_what_is_exiled_until_a_permanent_leaves_comes_back():
    jailer = ace(
        "1/1",
        "When this creature enters, exile target Gnome an opponent controls until this creature leaves the battlefield.",
    )
    table = Table(theirs=[BEAR], hand=[jailer, ZAP]).cast("Ace")
    assert table.board(1) == []
    assert table.cast("Zap").board(1) == ["Bear 2/2"]


def test_loyalty_is_once_a_turn():
    walker = "Sage | {0} | Planeswalker 3 | [+1]: You gain 7 life. | [−4]: Draw seven cards."
    table = Table([walker])
    assert table.options.count("Sage") == 1
    assert "Sage" not in table.cast("Sage").options
    assert table.until(Step.FIRST_MAIN, turn=5).cast("Sage", way=1).names(Zone.GRAVEYARD) == [
        "Sage"
    ]


def test_modes_x_and_kicker():
    modal = spell("Choose one —", "• You gain 7 life.", "• Each opponent loses 7 life.")
    assert Table(hand=[modal]).cast("Spell", way=1).life == (20, 13)
    blast = "Blast | {X}{G} | Sorcery | Blast deals X damage to target opponent."
    assert Table(["Forest"] * 4, hand=[blast]).cast("Blast").life == (20, 17)
    kicked = spell(
        "Kicker {2}",
        "Spell deals 1 damage to any target. If this spell was kicked, it deals 7 damage instead.",
    )
    lives = [
        Table(["Forest"] * 2, hand=[kicked]).cast("Spell", THEM, way=way).life for way in (0, 1)
    ]
    assert lives == [(20, 19), (20, 13)]


def test_flashback_exiles_and_cycling_draws():
    table = (
        Table(["Forest"], hand=[spell("You gain 7 life.", "Flashback {G}")])
        .cast("Spell")
        .cast("Spell")
    )
    assert (table.life, table.names(Zone.EXILE)) == ((34, 20), ["Spell"])
    table = Table(["Forest"], hand=["Ox | {9} | 9/9 | Cycling {G}"], library=[BEAR]).cast("Ox")
    assert (table.names(Zone.HAND), table.names(Zone.GRAVEYARD)) == (["Bear"], ["Ox"])


def test_surveil_then_draw_and_reanimation():
    rise = "Rise | {0} | Sorcery | Return target Gnome card from your graveyard to the battlefield."
    table = Table(
        hand=[spell("Surveil 1, then draw a card. You gain 7 life."), rise], library=[BEAR, ZAP]
    )
    assert table.cast("Spell", "Bear").names(Zone.HAND) == ["Rise", "Zap"]
    assert table.cast("Rise").board() == ["Bear 2/2"]


def test_an_adventure_then_its_creature():
    table = Table(
        hand=[
            "Knave | {0} | 1/1 //adventure// Prank | {0} | Sorcery — Adventure | You gain 7 life."
        ]
    )
    assert table.cast("Knave", way=1).ways_to_cast("Knave") == [0]
    assert (table.cast("Knave").board(), table.life) == (["Knave 1/1"], (27, 20))


def test_a_prepared_creature_casts_its_spell_once():
    table = Table(
        hand=[
            "Tutor | {0} | 1/1 | This creature enters prepared. //prepare// Quiz | {0} | Sorcery | You gain 7 life."
        ]
    )
    assert table.cast("Tutor").cast("Tutor").life == (27, 20)
    assert (table.board(), table.options) == (["Tutor 1/1"], [None])


def test_a_room_works_door_by_door():
    room = (
        "Hall | {0} | Enchantment — Room | When you unlock this door, you gain 7 life. //split// "
        "Loft | {0} | Enchantment — Room | Creatures you control get +7/+0."
    )
    eerie = ace(
        "1/1",
        "Whenever an enchantment you control enters and whenever you fully unlock a Room, each opponent loses 3 life.",
    )
    table = Table([eerie], hand=[room]).cast("Hall")
    assert (table.life, table.board()) == ((27, 17), ["Ace 1/1", "Hall"])
    assert (table.cast("Hall").life, table.board()) == ((27, 14), ["Ace 8/1", "Hall"])


def test_manifest_dread_and_turning_face_up():
    table = Table(
        ["Forest"],
        hand=[spell("Manifest dread. You gain 7 life.")],
        library=["Ox | {G} | 9/9", ZAP],
    )
    assert table.cast("Spell", "Ox").board() == ["face-down creature 2/2"]
    assert (table.cast("face-down creature").board(), table.names(Zone.GRAVEYARD)) == (
        ["Ox 9/9"],
        ["Spell", "Zap"],
    )


def test_offspring_and_gift():
    assert Table(["Forest"], hand=[ace("7/7", "Offspring {1}")]).cast("Ace", way=1).board() == [
        "Ace 1/1",
        "Ace 7/7",
    ]
    table = Table(hand=[spell("Gift a card", "If the gift was promised, you gain 7 life.")]).cast(
        "Spell", way=-1
    )
    assert (table.life, table.names(Zone.HAND, 1)) == ((27, 20), ["Boulder"])


def test_threshold_and_raid_read_the_game():
    grown = ace(
        "1/1", "This creature gets +7/+0 as long as there are two or more cards in your graveyard."
    )
    assert Table([grown], hand=[spell("You gain 7 life.")], graveyard=[BEAR]).cast(
        "Spell"
    ).board() == ["Ace 8/1"]
    raider = foe("1/1", "When this creature enters, if you attacked this turn, you gain 7 life.")
    assert [
        Table([BEAR], hand=[raider]).attack(*who).cast("Foe").life[0] for who in ([], ["Bear"])
    ] == [20, 27]


def test_borrowed_creatures_go_home():
    table = Table(
        theirs=[BEAR], hand=[spell("Gain control of target Gnome until end of turn.")]
    ).cast("Spell")
    assert table.board() == ["Bear 2/2"]
    assert table.until(Step.COMBAT, turn=4).board(1) == ["Bear 2/2"]


@pytest.mark.parametrize(
    ("mine", "text", "ending", "result"),
    [
        ([], "Draw ten cards.", Ending.DECKED, 0),
        ([], "Each player loses 20 life.", Ending.BOTH_LOSE, 0.5),
        (
            [
                ace(
                    "1/1",
                    "Whenever another Gnome you control enters, create a 1/1 red Gnome creature token.",
                )
            ],
            "Create a 1/1 red Gnome creature token.",
            Ending.TABLE_FULL,
            0.5,
        ),
        (
            [ace("1/1", "Whenever you gain life, you gain 1 life.")],
            "You gain 7 life.",
            Ending.ENDLESS,
            0.5,
        ),
    ],
)
def test_unusual_endings(mine, text, ending, result):
    table = Table(mine, hand=[spell(text)]).cast("Spell")
    assert (table.game.ending, table.magic.results(table.games)[0]) == (ending, result)


@pytest.mark.parametrize("place", range(3))
def test_a_land_that_wakes_does_not_pay_for_itself(place):
    lands = ["Forest", "Forest"]
    lands.insert(
        place,
        "Knoll | | Land | {T}: Add {G}. | {2}: This land becomes a 3/3 Elk creature until end of turn. It's still a land.",
    )
    assert Table(lands).cast("Knoll").attack("Knoll").until("end").life[1] == 17
