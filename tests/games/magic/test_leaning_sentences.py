"""Sentences that lean on others, costs with an X, and what must not pass for exact."""

import pytest

from draftbot.games.magic.vocabulary import Step, Zone
from tests.games.magic.scenarios import ace, spell
from tests.games.magic.table import compiled

PAL, FOE = "Pal | {0} | 2/2", "Foe | {0} | 2/2"
TRINKET = "Trinket | {0} | Artifact"
GAIN = "you gain 7 life."


def test_leave_to_cast_a_card_does_not_let_a_land_be_played(table):
    offered = [
        table(
            hand=[spell(f"Exile the top card of your library. You may {verb} it this turn.")],
            library=["Swamp"],
        )
        .cast("Spell")
        .options
        for verb in ("play", "cast")
    ]
    assert offered == [[None, "Swamp"], [None]]


def test_its_in_a_filter_is_the_object_that_is_tested(table):
    line = f"Whenever another creature with toughness greater than its power enters, {GAIN}"
    game = table([ace("0/1", line)], hand=[PAL, "Wall | {0} | 1/2"])
    assert (game.cast("Pal").life[0], game.cast("Wall").life[0]) == (20, 27)


def test_its_after_a_death_is_the_card_that_was_turned_up(table):
    line = (
        "When this creature dies, exile the top card of your library. You gain life equal to "
        "its mana value."
    )
    game = table([ace("1/1", line)], hand=[spell("Destroy target creature.")])
    assert game.cast("Spell", "Ace").life[0] == 29


def test_if_you_did_after_each_player_is_about_you(table):
    text = f"Each player sacrifices a creature. If you sacrificed a creature this way, {GAIN}"
    assert table([], [FOE], hand=[spell(text)]).cast("Spell").life[0] == 20
    assert table([PAL], hand=[spell(text)]).cast("Spell").life[0] == 27


def test_each_player_speaks_for_themselves(table):
    text = "Each player chooses a creature they control, then sacrifices the rest."
    game = table([PAL, PAL], [FOE, FOE], hand=[spell(text)]).cast("Spell")
    assert (game.board(), game.board(1)) == (["Pal 2/2"], ["Foe 2/2"])


def test_when_you_do_follows_a_role(table):
    text = f"Create a Monster Role token attached to target creature. When you do, {GAIN}"
    assert table([PAL], hand=[spell(text)]).cast("Spell", "Pal").life[0] == 27


def test_what_held_as_it_was_cast_leaves_no_choice(table):
    text = "You gain 1 life. You gain 7 life if you controlled a Gnome as you cast this spell."
    for mine, life in (([], 21), ([PAL], 28)):
        game = table(mine, hand=[spell(text)])
        assert (len(game.ways_to_cast("Spell")), game.cast("Spell").life[0]) == (1, life)


def test_a_question_about_a_cost_outlasts_a_token(table):
    text = (
        "As an additional cost to cast this spell, sacrifice an artifact. | Create a Food token. "
        f"If the sacrificed artifact was legendary, {GAIN}"
    )
    relics = (TRINKET, "Crown | {0} | Legendary Artifact")
    assert [table([one], hand=[spell(text)]).cast("Spell").life[0] for one in relics] == [20, 27]


def test_a_found_card_goes_elsewhere_instead(table):
    text = (
        "Search your library for a Swamp card and put it into your hand. "
        "If you control a Gnome, put that card into your graveyard instead."
    )
    game = table([PAL], hand=[spell(text)], library=["Swamp"]).cast("Spell", "Swamp")
    assert game.names(Zone.GRAVEYARD) == ["Spell", "Swamp"]


def test_a_process_is_repeated(table):
    text = "You gain 1 life. Each opponent loses 2 life. Repeat this process two more times."
    assert table(hand=[spell(text)]).cast("Spell").life == (23, 14)


def test_a_delayed_trigger_sets_up_another(table):
    text = (
        "Whenever you attack this turn, create two 1/1 red Imp creature tokens. "
        "Sacrifice them at the beginning of the next end step."
    )
    game = table([PAL], hand=[spell(text)]).cast("Spell").attack("Pal")
    assert (game.board().count("Imp 1/1"), game.until(Step.UPKEEP, 4).board()) == (2, ["Pal 2/2"])


def test_a_token_is_not_counted_for_its_own_size(table):
    text = "Create an X/X red Imp creature token, where X is the number of creatures you control."
    assert table([PAL], hand=[spell(text)]).cast("Spell").board() == ["Imp 1/1", "Pal 2/2"]


def test_what_entered_under_your_control_counts_after_it_has_left(table):
    text = (
        "Destroy all creatures. You gain 1 life for each creature that entered the battlefield "
        "under your control this turn."
    )
    assert table(hand=[PAL, spell(text)]).cast("Pal").cast("Spell").life[0] == 21


def test_a_spell_that_is_to_enter_with_a_counter_does(table):
    line = "Whenever you cast a creature spell, that creature enters with a +1/+1 counter on it."
    assert table([ace("0/1", line)], hand=[PAL]).cast("Pal").board() == ["Ace 0/1", "Pal 3/3"]


def test_a_keyword_counter_outlasts_the_condition_that_gave_it(table):
    line = "If you control an artifact, this creature enters with a haste counter on it."
    game = table([TRINKET], hand=[ace("2/2", line), spell("Destroy target artifact.")])
    assert game.cast("Ace").cast("Spell", "Trinket").attack("Ace").life[1] == 18


def test_an_x_outside_mana_takes_each_value_that_can_be_paid(table):
    text = "As an additional cost to cast this spell, pay X life. | Each opponent loses X life."
    game = table(hand=[spell(text)], life=(3, 20))
    assert (len(game.ways_to_cast("Spell")), game.cast("Spell", way=1).life) == (3, (1, 18))
    walker = "Quill | {0} | Planeswalker 2 | −X: You gain X life."
    assert table(hand=[walker]).cast("Quill").cast("Quill", way=1).life[0] == 22


def test_counters_are_removed_from_among_several(table):
    line = "Remove two +1/+1 counters from among creatures you control: You gain 7 life."
    one, each = (
        spell(f"Put a +1/+1 counter on {whom}.") for whom in ("target creature", "each creature")
    )
    assert table([ace("1/1", line), PAL], hand=[one]).cast("Spell", "Pal").options == [None]
    game = table([ace("1/1", line), PAL], hand=[each]).cast("Spell").cast("Ace")
    assert (game.board(), game.life[0]) == (["Ace 1/1", "Pal 2/2"], 27)


def test_one_of_two_abilities_is_chosen_for_good(table):
    banner = (
        "Banner | {0} | Enchantment | As this enchantment enters, choose Sun or Moon. | "
        "• Sun — Creatures you control get +1/+0. | • Moon — Creatures you control get +0/+1."
    )
    assert table([PAL], hand=[banner]).cast("Banner").board() == ["Banner", "Pal 3/2"]


def test_odd_or_even_is_chosen(table):
    text = "Choose odd or even. Destroy each creature with mana value of the chosen quality."
    boards = [
        table([PAL, "Cub | {1} | 1/1"], hand=[spell(text)]).cast("Spell", way=way).board()
        for way in (0, 1)
    ]
    assert boards == [["Pal 2/2"], ["Cub 1/1"]]


def test_a_condition_on_the_source_is_asked_again_as_it_resolves(table):
    line = "Whenever you cast a spell, if this creature is untapped, target opponent loses 7 life."
    prod = "Prod | {0} | Instant | Tap target creature."
    assert table([ace("1/1", line)], hand=[TRINKET]).cast("Trinket").life[1] == 13
    game = table([ace("1/1", line)], hand=[TRINKET], their_hand=[prod]).play("Trinket")
    assert game.cast("Prod", "Ace").life[1] == 20


@pytest.mark.parametrize(
    "spec",
    [
        spell(
            "Exile all creatures. Discard a card. Put all cards exiled this way into their owners' "
            "hands."
        ),
        spell("Each player discards a card. You gain 1 life for each card discarded this way."),
        spell(
            "Draw a card. You may cast a spell from your hand without paying its mana cost. If you "
            "don't, scry 1."
        ),
        spell(
            "Sacrifice an artifact. You may tap any number of creatures. Scry 1 for each creature "
            "tapped this way."
        ),
        spell("Exile target creature. Put a +1/+1 counter on that card."),
        spell("Each player chooses a land they control. Destroy all other lands."),
        ace("1/1", "Whenever you cast a creature spell, put a +1/+1 counter on that spell."),
        "Void | | Sorcery | Draw a card.",
        "Vent | | Land | {T}: Add {W}. | {T}, Pay 1 life: Add {R}.",
    ],
)
def test_what_would_be_played_wrongly_is_not_exact(spec):
    assert compiled(spec).ignored
