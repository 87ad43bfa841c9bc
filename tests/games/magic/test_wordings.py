"""Wordings whose parse tree is ambiguous or loses something, each on an invented card."""

from draftbot.games.magic.vocabulary import Status, Step, Zone
from tests.games.magic.scenarios import ace, foe, spell
from tests.games.magic.table import Table, compiled

PAL = "Pal | {0} | 3/3"
TRINKET = "Trinket | {0} | Artifact"


def test_affinity_counts_only_your_own():
    hand = ["Hulk | {7} | 7/7 | Affinity for artifacts"]
    assert Table(["Island"] * 7 + [TRINKET] * 2, [TRINKET], hand).ways_to_cast("Hulk") == [5]


def test_a_discount_for_a_bargain_needs_the_bargain():
    text = "Bargain | This spell costs {3} less to cast if it's bargained. | You gain 7 life."
    game = Table(["Island"] * 4 + [TRINKET], hand=[f"Deal | {{4}} | Sorcery | {text}"])
    assert game.ways_to_cast("Deal") == [4, 1]


def test_a_card_without_a_mana_cost_cannot_be_cast():
    assert Table(hand=["Wish | | Sorcery | You gain 7 life."]).ways_to_cast("Wish") == []


def test_a_warp_that_costs_the_same_is_still_a_warp():
    game = Table(["Island"], hand=["Comet | {1} | 7/1 | Warp {1}"]).cast("Comet", way=1)
    assert game.until(Step.FIRST_MAIN, turn=5).names(Zone.EXILE) == ["Comet"]


def test_it_after_a_cost_is_the_last_thing_named():
    line = "Sacrifice an artifact: This creature gains flying until end of turn. Tap it."
    game = Table([ace("1/1", line), TRINKET]).cast("Ace")
    (index,) = game.objects(0, Zone.BATTLEFIELD)
    assert game.game.objects[index].status & Status.TAPPED


def test_that_creature_instead_is_the_target():
    text = (
        "Spell deals 1 damage to target creature an opponent controls. "
        "If you control a Gnome, Spell deals 7 damage to that creature instead."
    )
    assert Table([PAL], [foe("7/7")], [spell(text)]).cast("Spell").board(1) == []


def test_any_other_target_is_another_one_and_may_be_a_player():
    text = "Spell deals 7 damage to any target and 3 damage to any other target."
    game = Table(["Island"], [foe("1/9")], [spell(text)]).play("Spell", "Foe")
    assert sorted(game.options) == ["opponent", "you"]


def test_two_chosen_creatures_fight_each_other():
    text = (
        "Choose target creature you control and target creature an opponent controls. "
        "Then those creatures fight each other."
    )
    game = Table([ace("1/2")], [foe("2/7")], [spell(text)]).cast("Spell")
    assert (game.board(), game.board(1)) == ([], ["Foe 2/7"])


def test_a_second_target_of_up_to_one_is_not_needed():
    text = (
        "Spell deals 7 damage to target creature and 1 damage to up to one target creature token."
    )
    assert Table([], [foe("7/7")], [spell(text)]).cast("Spell").board(1) == []


def test_cards_looked_at_and_not_mentioned_again_stay():
    text = "Look at the top seven cards of your library. Put one of them into your hand."
    game = Table(hand=[spell(text)], library=[PAL]).cast("Spell", "Pal")
    assert (game.names(Zone.HAND), game.names(Zone.GRAVEYARD)) == (["Pal"], ["Spell"])


def test_a_card_held_from_a_hand_goes_back_there():
    text = (
        "When this creature enters, target opponent reveals their hand. You choose a Gnome card "
        "from it. Exile that card until this creature leaves the battlefield."
    )
    hand = [ace("1/1", text), spell("Destroy all creatures.")]
    game = Table(hand=hand, their_hand=["Giant | {9} | 9/9"]).cast("Ace")
    assert game.names(Zone.EXILE, 1) == ["Giant"]
    assert game.cast("Spell").names(Zone.HAND, 1) == ["Giant"]


def test_an_opponent_decides_what_an_opponent_may_do():
    game = Table([], [foe("1/1")], [spell("Each opponent may sacrifice a creature.")]).play("Spell")
    while "Spell" not in game.options:
        game.choose(None)
    assert game.game.decider == 1


def test_a_keyword_in_a_sentence_is_not_the_cards_own():
    lord = ace("1/1", "Other Newts you control have reach, lifelink, and haste.")
    assert Table([lord]).attack("Ace").life == (20, 19)


def test_a_spell_can_choose_a_creature_type():
    text = "Choose a creature type. Creatures of the chosen type get +7/+0 until end of turn."
    game = Table(
        [PAL], [foe("Creature — Newt 1/1", "Gnomes you control have haste.")], [spell(text)]
    )
    assert game.cast("Spell").board() + game.board(1) == ["Pal 10/3", "Foe 1/1"]


def test_the_parts_of_one_ability_share_its_limit():
    text = (
        "Whenever you gain or lose life, put a +1/+1 counter on this creature. "
        "This ability triggers only once each turn."
    )
    game = Table([ace("1/1", text)], hand=[spell("You gain 7 life. You lose 3 life.")])
    assert game.cast("Spell").board() == ["Ace 2/2"]


def test_a_case_does_not_start_solved():
    lines = "To solve — You control seven or more Newts. | Solved — Gnomes you control get +7/+0."
    assert Table([PAL, f"Riddle | {{0}} | Enchantment — Case | {lines}"]).board()[0] == "Pal 3/3"


def test_a_win_whose_condition_is_lost_is_left_out():
    card = spell("You gain 7 life. If you cheered seven Newts this way, you win the game.")
    assert compiled(card).ignored
    assert not Table(hand=[card]).cast("Spell").game.ending
