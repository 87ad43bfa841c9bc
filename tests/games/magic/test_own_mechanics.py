"""A set's own mechanics, which only its reminder text or its user defines. All are invented."""

from dataclasses import replace

import pytest

from draftbot.games.magic.parser.cards import compile_cards
from draftbot.games.magic.position import Position
from draftbot.games.magic.setting_up import PlayerState
from draftbot.games.magic.vocabulary import Counter, Step, Zone
from tests.games.magic.table import FILLER, Table, card, compiled

PAL, FOE = "Pal | {0} | 2/2", "Foe | {0} | 2/2"
GAIN = "you gain 7 life."
FLOURISH = (
    "Bard | {0} | Sorcery | Flourish 2. (You gain two life, then each opponent loses 1 life.)"
)
SUMMON = (
    "Call | {0} | Sorcery | Exalt Quill 2. (Put two loyalty counters on a Quill token you control. If you "
    'don\'t control one, first create a blue Quill planeswalker token with "[−1]: You gain 1 life" and '
    '"[−3]: You gain 7 life.")'
)


class SetTable(Table):
    """Its cards are compiled together with those `elsewhere` in the set, and must be exact."""

    def __init__(self, mine=(), theirs=(), hand=(), graveyard=(), elsewhere=(), defined=None):
        played = (FILLER, *mine, *theirs, *hand, *graveyard)
        table = compile_cards([*map(card, dict.fromkeys((*played, *elsewhere)))], defined=defined)
        assert [table[card(spec).name].ignored for spec in played] == [()] * len(played)
        rest = [FILLER] * 9
        Position.__init__(
            self,
            {spec: table[card(spec).name].definition for spec in played},
            PlayerState(mine, hand, library=rest, graveyard=graveyard),
            PlayerState(theirs, library=rest),
            full_control=[0],
        )


def in_set(*specs):
    return compile_cards([*map(card, specs)])


@pytest.mark.parametrize(
    ("text", "life"),
    [
        ("Flourish 5.", (25, 19)),
        ("You gain 1 life and flourish 1, then flourish 3.", (25, 18)),
        ("Flourish X, where X is the number of cards in your library.", (29, 19)),
        ("Flourish 3 twice.", (26, 18)),
    ],
)
def test_an_action_takes_its_number_and_its_subject_on_a_card_with_no_reminder(text, life):
    game = SetTable(hand=[f"Ode | {{0}} | Sorcery | {text}"], elsewhere=[FLOURISH])
    assert game.cast("Ode").life == life


def test_another_player_does_an_action_for_themselves():
    rest = "Rest | {0} | Sorcery | Mend 2. (You gain 2 life for each creature you control.)"
    gift = "Gift | {0} | Sorcery | Target opponent mends 3."
    assert SetTable([], [FOE], [gift], elsewhere=[rest]).cast("Gift").life == (20, 23)


def test_a_number_that_other_cards_keep_is_not_the_argument():
    two = "Two | {0} | Sorcery | Brood 2. (Create two 2/2 green Gnome creature tokens.)"
    three = "Three | {0} | Sorcery | Brood 3. (Create three 2/2 green Gnome creature tokens.)"
    one = "One | {0} | Sorcery | Brood 1."
    assert SetTable(hand=[one], elsewhere=[two, three]).cast("One").board() == ["Gnome 2/2"]


def test_a_number_that_could_be_either_is_not_guessed():
    two = "Two | {0} | Sorcery | Brood 2. (Create two 2/2 green Gnome creature tokens.)"
    assert in_set(two, "Five | {0} | Sorcery | Brood 5.")["Five"].ignored == ("Brood 5",)


def test_an_action_is_done_by_or_to_an_object_and_leaves_a_state():
    hex_ = (
        "Hex | {0} | Sorcery | Wilt target creature. (Put a -1/-1 counter on it. It can't block.)"
    )
    reap = "Reap | {0} | Sorcery | Destroy each wilted creature."
    ace = "Ace | {0} | 1/1 | When this creature enters, it swells 2. (Put two +1/+1 counters on this creature.)"
    game = SetTable([PAL], [FOE], [hex_, reap, ace]).cast("Hex", "Foe").cast("Ace")
    assert (game.board(), game.board(1)) == (["Ace 3/3", "Pal 2/2"], ["Foe 1/1"])
    assert (game.cast("Reap").board(), game.board(1)) == (["Ace 3/3", "Pal 2/2"], [])


def test_an_action_makes_a_planeswalker_token_once_and_then_adds_to_it():
    more = "More | {0} | 1/1 | When this creature enters, exalt Quill 3."
    fan = "Fan | {0} | 1/1 | Whenever you activate a loyalty ability, each opponent loses 2 life."
    game = SetTable([fan], hand=[SUMMON, more]).cast("Call").cast("More")
    (quill,) = [
        index for index in game.objects(0, Zone.BATTLEFIELD) if game.name_of(index) == "Quill"
    ]
    assert game.game.objects[quill].counters[Counter.LOYALTY] == 5
    assert game.cast("Quill", way=1).life == (27, 18)
    assert "Quill" not in game.options


def test_a_planeswalker_may_speak_of_its_own_type():
    walker = "Quill, the Bright | {0} | Planeswalker 3 | +1: Exalt Quill 2. | −1: You gain 1 life for each Quill you control."
    legend = card(walker)
    legend = replace(
        legend, faces=(replace(legend.front, type_line="Legendary Planeswalker — Quill"),)
    )
    assert compile_cards([legend, card(SUMMON)])[legend.name].ignored == ()


def test_other_cards_wait_for_an_action_and_ask_whether_it_was_done():
    fan = f"Fan | {{0}} | 1/1 | Whenever you flourish, {GAIN}"
    late = "Late | {0} | Sorcery | If you've flourished this turn, each opponent loses 5 life."
    assert SetTable(hand=[late], elsewhere=[FLOURISH]).cast("Late").life == (20, 20)
    assert SetTable([fan], hand=[FLOURISH, late]).cast("Bard").cast("Late").life == (29, 14)


def test_an_event_is_defined_by_another():
    fan = f"Fan | {{0}} | 1/1 | Whenever you weigh a riddle, {GAIN} (You weigh a riddle as you choose one or more modes for a spell or ability.)"
    tally = "Tally | {0} | Sorcery | Each opponent loses 1 life for each riddle you've weighed this turn."
    fork = "Fork | {0} | Sorcery | Choose one — | • You gain 1 life. | • Draw a card."
    assert SetTable([fan], hand=[fork, tally]).cast("Fork").cast("Tally").life == (28, 19)


def test_a_keyword_of_common_words_is_a_way_to_cast_that_filters_know():
    ode = "Ode | {0} | Sorcery | You gain 1 life. | Call me back {1} (You may cast this card from your graveyard for {1} if you also sacrifice a creature. Then exile this spell.)"
    air = "Air | {0} | Sorcery | You gain 2 life. | Call me back {0}"
    fan = (
        "Fan | {0} | 1/1 | Whenever you cast a spell with call me back, each opponent loses 3 life."
    )
    game = (
        SetTable([fan, PAL], hand=[FOE], graveyard=[air], elsewhere=[ode])
        .cast("Foe")
        .cast("Air", "Pal")
    )
    assert (game.life, game.names(Zone.EXILE), game.names(Zone.GRAVEYARD)) == (
        (22, 17),
        ["Air"],
        ["Pal"],
    )


def test_what_follows_another_cost_happens_only_if_that_was_paid():
    ace = "Ace | {1} | 2/2 | Hurry {0} (You may cast this spell for its hurry cost. If you do, it gains haste. Sacrifice it at the beginning of the next end step.)"
    hurried = SetTable(["Forest"], hand=[ace]).cast("Ace", way=1).attack("Ace")
    assert (hurried.life[1], hurried.until(Step.FIRST_MAIN, turn=5).board()) == (18, [])
    assert SetTable(["Forest"], hand=[ace]).cast("Ace").until(Step.FIRST_MAIN, turn=5).board() == [
        "Ace 2/2"
    ]


def test_a_card_is_set_aside_for_a_later_turn():
    ace = "Ace | {9} | 2/2 | Brew {0} (During your turn, you may pay {0} and exile this card from your hand face down. Cast it on a later turn for its brew cost.)"
    game = SetTable(hand=[ace]).cast("Ace")
    assert "Ace" not in game.options
    assert game.until(Step.FIRST_MAIN, turn=5).cast("Ace").board() == ["Ace 2/2"]


def test_a_token_is_known_by_its_name_from_another_cards_reminder():
    first = 'First | {0} | Sorcery | Create a Honey Pot token. (It\'s an artifact with "Sacrifice this token: You gain 7 life.")'
    game = SetTable(hand=["Next | {0} | Sorcery | Create two Honey Pot tokens."], elsewhere=[first])
    assert game.cast("Next").cast("Honey Pot").life[0] == 27


def test_a_word_for_a_group_of_types():
    lord = "Lord | {0} | Creature — Elf 1/1 | Rustics you control get +1/+1. (Gnomes, Goats, and Peasants are rustics.)"
    assert SetTable([lord, PAL]).board() == ["Lord 1/1", "Pal 3/3"]


def test_a_label_limits_its_ability_on_every_card():
    first = "First | {0} | 1/1 | Splurge — {0}: You gain 1 life. (Activate each splurge ability only once.)"
    game = SetTable(["Next | {0} | 1/1 | Splurge — {0}: You gain 7 life."], elsewhere=[first]).cast(
        "Next"
    )
    assert (game.life[0], game.options) == (27, [None])


def test_a_counter_has_the_rules_of_its_reminder_or_is_not_exact():
    wing = "Wing | {0} | Sorcery | Put a cloud counter on target creature. (A creature with a cloud counter on it has flying.)"
    assert SetTable([PAL], [FOE], [wing]).cast("Wing", "Pal").attack("Pal", blocks={}).life[1] == 18
    odd = wing.replace("has flying", "hums to the moon")
    assert compiled(odd).ignored == ("Put a cloud counter on target creature",)


def test_a_new_card_type_is_not_exact_and_a_new_subtype_plays_by_its_reminder():
    assert (
        compiled(f"Idea | {{0}} | Notion | When this permanent enters, {GAIN}").support
        == "approximate"
    )
    shrine = f"Font | {{0}} | Enchantment — Spring | (When this enchantment enters, {GAIN})"
    assert SetTable(hand=[shrine]).cast("Font").life[0] == 27


@pytest.mark.parametrize("called", ["Major Vane", "Vane", "Ida", "Major Ida Q. Vane"])
def test_a_legend_goes_by_any_part_of_its_name(called):
    vane = f"Major Ida Q. Vane, Pilot | {{0}} | Legendary Creature — Elf 1/1 | When {called} enters, put a +1/+1 counter on {called}."
    assert SetTable(hand=[vane]).cast("Major Ida Q. Vane, Pilot").board() == [
        "Major Ida Q. Vane, Pilot 2/2"
    ]


def test_a_word_of_a_legends_name_that_is_a_type_stays_one():
    hoard = "Old Treasure | {0} | Legendary Artifact | When this artifact enters, create a Treasure token."
    assert SetTable(hand=[hoard]).cast("Old Treasure").board() == ["Old Treasure", "Treasure"]


def test_a_mechanic_that_fails_is_named_with_its_words_on_the_cards_that_need_it():
    maker = "Maker | {0} | Sorcery | Hatch 2. (Befuddle the moon. Create two 1/1 green Newt creature tokens.)"
    table = in_set(maker, "Lord | {0} | 1/1 | Newts you control get +1/+1.", PAL)
    assert [dict(one.unread_mechanics) for one in table.values()] == [
        {"hatch": "Befuddle the moon"}
    ] * 2 + [{}]
    assert [one.support for one in table.values()] == ["approximate", "exact", "exact"]


@pytest.mark.parametrize(
    ("text", "defined", "life"),
    [
        ("Sorcery | Flourish 3.", {"Flourish N": "You gain N life."}, 23),
        ("Sorcery | Flourish 3.", {"Flourish 2": "You gain two life"}, 23),
        ("Sorcery | Flourish 3.", {"flourish": "To flourish N, you gain N life."}, 23),
        ("1/1 | Chirrup 4", {"Chirrup X": "When this creature enters, you gain X life."}, 24),
        ("Sorcery | Investigate.", {"Investigate": "You gain 5 life."}, 25),
    ],
)
def test_a_users_definition_comes_before_any_other(text, defined, life):
    game = SetTable(hand=[f"Ode | {{0}} | {text}"], elsewhere=[FLOURISH], defined=defined)
    assert game.cast("Ode").life[0] == life


def test_a_keyword_can_head_the_thresholds_of_its_card():
    raft = (
        "Raft | {0} | Artifact 3/3 | Stoke (Tap another creature you control: Put charge counters equal to its "
        "power on this artifact. Stoke only as a sorcery. It's an artifact creature at 2+.) | Stoke 2+ | Flying"
    )
    assert in_set(raft)["Raft"].ignored == ()


def test_a_card_without_a_keyword_asks_whether_its_target_was_cast_with_it():
    rusher = "Rusher | {9} | 1/1 | Rush {0} (You may cast this spell for its rush cost.)"
    cheer = f"Cheer | {{0}} | Instant | Tap target creature. If that creature was cast for its rush cost, {GAIN}"
    game = SetTable(hand=[rusher, cheer]).cast("Rusher")
    assert game.cast("Cheer", "Rusher").life[0] == 27
