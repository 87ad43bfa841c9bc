"""Kinds of wording that a reader gets wrong without noticing, each on an invented card."""

import pytest

from draftbot.games.magic.vocabulary import Status, Step, Zone
from tests.games.magic.scenarios import ace, foe, spell
from tests.games.magic.table import compiled

PAL = "Pal | {0} | 3/3"
TRINKET = "Trinket | {0} | Artifact"
PRIZE = "you gain 7 life."


def sized(size):
    return f"Ox{size} | {{{size}}} | {size}/{size}"


def test_a_search_that_replaces_another_keeps_its_filter(table):
    text = (
        "Kicker {0} | Search your library for a Swamp card, put it onto the battlefield, then shuffle. "
        "If this spell was kicked, instead search your library for three Swamp cards, put them onto the battlefield, then shuffle."
    )
    game = table(hand=[spell(text)], library=[PAL, "Swamp", "Swamp"]).play("Spell", way=1)
    while game.options[0] is None and "Swamp" not in game.options:
        game.choose(None)
    assert set(game.options) == {None, "Swamp"}


def test_a_counter_after_if_you_do_not_is_kept(table):
    line = "When this creature enters, draw a card if you control an artifact. If you don't draw a card this way, put three +1/+1 counters on this creature."
    assert table(hand=[ace("1/1", line)]).cast("Ace").board() == ["Ace 4/4"]
    assert table([TRINKET], hand=[ace("1/1", line)]).cast("Ace").board() == ["Ace 1/1", "Trinket"]


def test_what_returns_keeps_all_that_it_is_given(table):
    line = "Whenever another creature you control dies, return that card to the battlefield with two +1/+1 counters on it. It has haste and is a Newt in addition to its other types."
    game = table([ace("0/1", line), PAL], hand=[spell("Destroy target creature.")])
    assert game.cast("Spell", "Pal").attack("Pal").life == (20, 15)


def test_a_restriction_that_the_engine_lacks_is_not_passed_over():
    text = "Search your library for up to three creature cards with different powers, put them into your hand, then shuffle."
    assert compiled(spell(text)).ignored == (text.removesuffix("."),)


def test_the_zone_that_a_spell_was_cast_from_counts(table):
    line = f"At the beginning of your end step, if you haven't cast a spell from your hand this turn, {PRIZE}"
    again = spell("Flashback {0} | Each opponent loses 1 life.")
    assert (
        table([ace("0/1", line)], graveyard=[again]).cast("Spell").until(Step.UPKEEP, 4).life[0]
        == 27
    )
    assert table([ace("0/1", line)], hand=[again]).cast("Spell").until(Step.UPKEEP, 4).life[0] == 20


def test_mana_spent_on_that_spell_is_not_mana_spent_on_this_card(table):
    line = "Whenever you cast a sorcery spell, you gain 1 life for each color of mana spent to cast that spell."
    hand = ["Chant | {G}{U}{R} | Sorcery | Each opponent loses 1 life."]
    assert (
        table([ace("0/1", line), "Forest", "Island", "Mountain"], hand=hand).cast("Chant").life[0]
        == 23
    )


def test_its_controller_is_the_one_who_acts(table):
    game = table(
        theirs=[foe("1/1")],
        hand=[spell("Destroy target creature. Its controller manifests dread.")],
    )
    game.cast("Spell", "Boulder")
    assert (game.board(), game.board(1)) == ([], ["face-down creature 2/2"])


def test_an_additional_cost_cannot_be_dodged(table):
    hand = [
        ace(
            "7/7",
            "As an additional cost to cast this spell, tap three untapped artifacts and/or creatures you control.",
        )
    ]
    assert table([PAL, TRINKET], hand=hand).ways_to_cast("Ace") == []
    assert table([PAL, PAL, TRINKET], hand=hand).ways_to_cast("Ace") == [0]


def test_a_mode_can_be_chosen_as_often_as_the_card_says(table):
    text = "Choose up to four. You may choose the same mode more than once. | • You gain 7 life. | • Each opponent loses 3 life."
    lives = {table(hand=[spell(text)]).cast("Spell", way=way).life for way in range(14)}
    assert {(48, 20), (34, 14), (20, 8)} < lives


def test_two_modes_may_have_the_same_target(table):
    text = "Choose one or both — | • Spell deals 2 damage to target creature. | • Spell deals 3 damage to target creature."
    assert table(theirs=[foe("1/5")], hand=[spell(text)]).cast("Spell", way=2).board(1) == []


def test_x_paid_for_cycling_reaches_its_trigger(table):
    hand = ["Reed | {9} | 1/1 | Cycling {X}{G} | When you cycle this card, you gain X life."]
    assert table(["Forest"] * 6, hand=hand).cast("Reed").life[0] == 25


@pytest.mark.parametrize(
    ("event", "ability"),
    [
        ("you activate an exhaust ability", "Exhaust — {0}: Each opponent loses 1 life."),
        ("a creature you control explores", "{T}: This creature explores."),
        ("you forage", "{T}, Forage: Each opponent loses 1 life."),
        ("you collect evidence", "{T}, Collect evidence 6: Each opponent loses 1 life."),
    ],
)
def test_a_keyword_action_is_an_event_of_its_own(table, event, ability):
    others = "Pal | {0} | 1/1 | {T}: Each opponent loses 1 life."
    mine = [ace("1/1", ability), others, f"Owl | {{0}} | 0/1 | Whenever {event}, {PRIZE}"]
    game = table(mine, graveyard=list(map(sized, (1, 2, 3))))
    assert game.cast("Pal").life[0] == 20
    assert game.cast("Ace").life[0] == 27


def test_searching_by_cycling_is_cycling(table):
    game = table(
        [ace("0/1", f"Whenever you cycle a card, {PRIZE}")],
        hand=["Reed | {9} | 1/1 | Swampcycling {0}"],
    )
    assert game.cast("Reed").life[0] == 27


def test_unless_is_the_other_players_choice(table):
    text = "Each opponent loses 7 life unless they sacrifice a creature."
    game = table(theirs=[foe("1/1")], hand=[spell(text)]).play("Spell")
    while "Spell" not in game.options:
        game.choose(None)
    assert game.game.decider == 1
    assert (game.resolve("Spell").life, game.board(1)) == ((20, 20), [])


def test_a_gift_goes_to_the_opponent(table):
    game = table(hand=[spell("Gift a tapped Fish", "You gain 7 life.")]).cast("Spell", way=1)
    assert (game.board(), game.board(1)) == ([], ["Fish 1/1"])


def test_each_player_chooses_among_their_own(table):
    game = table([PAL], [foe("1/1")], hand=[spell("Each player sacrifices a creature.")]).cast(
        "Spell"
    )
    assert (game.board(), game.board(1)) == ([], [])


def test_what_was_moved_is_counted_before_a_token_is_made(table):
    text = (
        "Destroy all artifacts. Incubate X, where X is the number of artifacts destroyed this way."
    )
    game = table(["Forest"] * 2, [TRINKET] * 3, hand=[spell(text)]).cast("Spell").cast("Incubator")
    assert game.board() == ["Phyrexian 3/3"]


def test_a_search_remembers_what_was_sacrificed(table):
    text = "Sacrifice a creature. Search your library for a creature card with mana value equal to 2 plus the sacrificed creature's mana value, put it onto the battlefield, then shuffle."
    game = table([sized(3)], hand=[spell(text)], library=list(map(sized, (2, 5)))).cast(
        "Spell", "Ox5"
    )
    assert game.board() == ["Ox5 5/5"]


def test_that_much_outlasts_a_draw(table):
    line = "Whenever this creature deals combat damage to a player, draw a card, then you gain that much life."
    assert table([ace("7/7", line)]).attack("Ace").life == (27, 13)


def test_a_kind_of_counter_is_not_any_counter(table):
    hand = [
        spell("Put a +1/+1 counter on target creature."),
        "Snare | {0} | Sorcery | Destroy target creature with a stun counter on it.",
    ]
    assert table([PAL], hand=hand).cast("Spell").ways_to_cast("Snare") == []


def test_for_as_long_as_is_not_at_once(table):
    text = "Exile the top card of your library. For as long as it remains exiled, you may play it."
    game = table(hand=[spell(text)], library=[PAL]).cast("Spell").until(Step.FIRST_MAIN, 5)
    assert game.ways_to_cast("Pal") == [0]


def test_what_is_turned_face_up_was_face_down(table):
    line = f"Whenever a face-down creature you control is turned face up, {PRIZE}"
    game = table([ace("0/1", line), *["Forest"] * 3], hand=["Mole | {9} | 1/1 | Morph {0}"])
    assert game.cast("Mole").cast("face-down creature").life[0] == 27


def test_damage_to_it_is_never_damage_to_itself(table):
    line = "{T}: Tap target creature. You may have this artifact deal 7 damage to it."
    game = table([f"Rod | {{0}} | Artifact | {line}"], [foe("1/7")]).cast("Rod", "Rod")
    assert game.board(1) == []


def test_snow_mana_needs_a_snow_source(table):
    mine, drift = (
        [ace("1/1", f"{{S}}: {PRIZE.capitalize()}")],
        "Drift | | Snow Land | {T}: Add {C}.",
    )
    assert "Ace" not in table([*mine, "Forest"]).options
    assert "Ace" in table([*mine, drift]).options


@pytest.mark.parametrize(
    "spec",
    [
        spell("Exile up to six target cards from graveyards."),
        spell(
            "Whenever a creature you control attacks this turn, you may exile it. If you don't, draw a card."
        ),
    ],
)
def test_what_is_played_only_roughly_says_so(spec):
    assert compiled(spec).support == "approximate"


def test_and_exile_starts_a_new_instruction(table):
    text = "Target opponent reveals their hand. You choose a card from it and exile that card."
    assert table(hand=[spell(text)], their_hand=[sized(8)]).cast("Spell").names(Zone.EXILE, 1) == [
        "Ox8"
    ]


def test_an_equipment_can_be_the_cost_of_the_ability_that_it_lends(table):
    lent = 'Equipped creature has "{T}, Sacrifice Sling: This creature deals 7 damage to each opponent."'
    game = table(
        [ace("1/1", "Lifelink"), f"Sling | {{0}} | Artifact — Equipment | {lent} | Equip {{0}}"]
    )
    assert game.options.count("Sling") == 1
    assert game.cast("Sling").cast("Sling").life == (27, 13)
    (index,) = game.objects(0, Zone.BATTLEFIELD)
    assert game.game.objects[index].status & Status.TAPPED


@pytest.mark.parametrize(("victim", "hand"), [("Ox8", 1), ("Target the opponent", 0)])
def test_damage_to_a_creature_is_not_damage_to_a_player(table, victim, hand):
    text = "Spell deals 2 damage to any target. If a player is dealt damage this way, they discard a card."
    game = table([], [sized(8)], hand=[spell(text)], their_hand=[sized(9)])
    assert len(game.cast("Spell", victim).names(Zone.HAND, 1)) == hand
