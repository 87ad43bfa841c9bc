import pytest

from draftbot import DraftbotError
from draftbot.games.magic.logged.positions import position_of
from tests.referee.arena import FLYING

pytestmark = pytest.mark.slow


def test_a_position_plays_by_the_sizes_and_keywords_in_the_log(arena, cards):
    pup = arena.put("Pup", seat=2, power=6, abilities=(FLYING,))
    arena.put("Ox")
    arena.life[1] = 6
    arena.begin("Main1", turn=4)
    arena.send()
    position, inexact = position_of(arena.last, 2, cards, full_control=[0])
    assert (position.active, position.life, inexact) == (0, (20, 6), {})
    assert position.attack(str(pup), blocks={"Ox": "Pup"}).winner == 0


def test_it_says_which_cards_may_play_otherwise(arena, cards):
    riddle, stranger, pup, _ = map(arena.put, ("Riddle", "Stranger", "Pup", "Ox"))
    arena.note("ReplacementEffect", riddle, pup)
    arena.send()
    inexact = position_of(arena.last, 1, cards, full_control=[0]).inexact
    assert inexact == {riddle: "Riddle", stranger: "card 999999", pup: "Pup"}


def test_a_borrowed_creature_dies_into_its_owners_graveyard(arena, cards):
    arena.put("Pup", seat=2, controller=1)
    arena.put("Zap", "Hand")
    arena.put("Stranger", types=("Land",), subtypes=("Island",), supertypes=("Basic",), printed=77)
    arena.send()
    position = position_of(arena.last, 1, cards, full_control=[0]).position.cast("Zap", "Pup")
    assert position.player(1).graveyard == ["Pup"]


def test_a_state_with_a_spell_on_the_stack_is_refused(arena, cards):
    arena.cast("Peek")
    with pytest.raises(DraftbotError, match="stack"):
        position_of(arena.last, 1, cards)
