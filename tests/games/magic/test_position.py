import pytest

from draftbot.core.errors import DraftbotError
from draftbot.games.magic.position import Position
from draftbot.games.magic.setting_up import Permanent, PlayerState, Token
from tests.games.magic.table import compiled

SPECS = (
    "Forest",
    "Bear | {1}{G} | 2/2",
    "Ogre | {3}{G} | 4/4",
    "Zap | {G} | Instant | Zap deals 2 damage to any target.",
    "Vines | {G} | Enchantment — Aura | Enchant creature | Enchanted creature gets +2/+2.",
    "Cook | {G} | 1/1 | When this creature enters, create a Food token and you gain 7 life.",
)
CARDS = {compiled(spec).definition.label: compiled(spec).definition for spec in SPECS}
NOBODY = PlayerState()


def position(you=NOBODY, opponent=NOBODY, **moment):
    return Position(CARDS, you, opponent, **{"full_control": [0, 1]} | moment)


def texts(game):
    return [option.text for option in game.legal_options]


def test_what_is_set_up_is_read_back_and_sets_up_the_same_again():
    bear = Permanent("Bear", tapped=True, damage=1, counters={"+1/+1": 1}, power=8)
    board = [Token("Bird", 1, 1, ["flying"]), bear, Permanent("Vines", attached_to="Bear"), "Food"]
    you = PlayerState(board, ["Zap"], library=["Ogre", "Bear"], graveyard=["Cook"], life=7)
    read = position(you).player(0)
    assert [(p.card, p.power, p.toughness, p.token) for p in read.battlefield] == [
        ("Bird", 1, 1, True), ("Bear", 8, 5, False), ("Vines", None, None, False),
        ("Food", None, None, True),
    ]  # fmt: skip
    assert (read.library, read.graveyard, read.life) == (["Ogre", "Bear"], ["Cook"], 7)
    again = position(PlayerState(read.battlefield[1:])).player(0)
    assert again.battlefield == read.battlefield[1:]


def test_a_size_that_nothing_explains_ends_with_the_turn():
    game = position(PlayerState([Permanent("Bear", power=5)])).until("first main", 5)
    assert game.player(0).battlefield[0].power == 2


def test_setting_up_triggers_nothing():
    game = position(PlayerState(["Cook"]))
    assert (game.life, game.stack, len(game.player(0).battlefield)) == ((20, 20), [], 1)


def test_options_are_listed_in_words_and_taken_by_them():
    game = position(PlayerState(["Forest", "Bear"], ["Zap", "Forest"]), PlayerState(["Bear"]))
    assert texts(game) == ["Pass", "Cast Zap for 1", "Play Forest"]
    before = game.copy()
    assert "Target the opponent's Bear" in texts(game.take("Zap"))
    assert game.take("Target the opponent's Bear").resolve().player(1).graveyard == ["Bear"]
    assert before.player(1).graveyard == []
    with pytest.raises(DraftbotError, match=r"not an option\. These are: Pass; Play Forest"):
        game.take("Zap")


@pytest.mark.parametrize("turn", [1, 2, 7, 8])
@pytest.mark.parametrize("active", [0, 1])
def test_either_player_may_have_any_turn(turn, active):
    game = position(turn=turn, active=active, step="upkeep").until("first main")
    assert (game.turn, game.active, len(game.player(active).hand)) == (turn, active, turn > 1)
    assert game.until("first main", turn + 1).active == 1 - active


def test_sick_and_tapped_creatures_do_not_attack():
    board = [Permanent("Ogre", sick=True), Permanent("Ogre", tapped=True), "Bear"]
    assert position(PlayerState(board)).attack("Ogre", "Bear").life == (20, 18)


def test_an_attack_under_way_asks_for_blocks_unless_they_are_given():
    theirs = PlayerState([Permanent("Ogre", attacking=True, label=name) for name in "ab"])
    game = position(PlayerState(["Bear"]), theirs, active=1, step="blockers")
    assert texts(game)[:2] == ["Do not block with Bear", "Block Ogre with Bear"]
    assert game.take("b").until("end").life == (16, 20)
    blocking = PlayerState([Permanent("Bear", blocking="a")])
    assert position(blocking, theirs, active=1, step="blockers").until("end").life == (16, 20)


@pytest.mark.parametrize("active", [0, 1])
def test_analysis_finds_the_only_block_that_lives(active):
    players = [
        PlayerState([Permanent("Ogre", attacking=True)], life=1),
        PlayerState(["Bear", Permanent("Bear", tapped=True)], life=4),
    ]
    game = position(*players[:: -1 if active else 1], active=active, step="blockers")
    best, worst = game.analyse(20)
    assert (best.option.text, best.win_rate, worst.win_rate) == ("Block Ogre with Bear", 1, 0)
    assert (worst.difference, game.decision) == (-1, "block")


def test_analysis_does_not_know_the_order_of_a_library():
    def rates(*library):
        you = PlayerState(["Forest"], ["Forest"], library=library)
        return [line.win_rate for line in position(you, PlayerState(life=2)).analyse(60)]

    assert rates("Zap", "Forest", "Forest") == rates("Forest", "Forest", "Zap")


@pytest.mark.parametrize(
    ("board", "moment", "words"),
    [
        (["Yeti"], {}, 'no card or token "Yeti"'),
        (["Zap"], {}, "not a permanent"),
        (["Vines"], {}, "attached to"),
        (["Bear", "Bear", Permanent("Vines", attached_to="Bear")], {}, "Give one a label"),
        ([Permanent("Bear", attacking=True)], {}, "attack only in"),
        ([Permanent("Bear", damage=10**6)], {}, "whole number"),
        ([Token("Bird", 1, 1, ["soaring"])], {}, "no keyword"),
        (["Forest"] * 61, {}, "limit is 80"),
        ([], {"step": "untap"}, "first main"),
        ([], {"turn": 0}, "turn"),
    ],
)
def test_what_cannot_be_set_up_is_refused_with_the_cause(board, moment, words):
    with pytest.raises(DraftbotError, match=words):
        position(PlayerState(board), **moment)
