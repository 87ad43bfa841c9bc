import pytest

from draftbot.games.magic.stored_format import from_json, to_json
from tests.games.magic.scenarios import spell
from tests.games.magic.table import compiled

ACE = "Ace | {3} | 2/2 | "
FAIR = "Ace | {2} | 2/2 | "
NEARLY = "that hums to the moon"


@pytest.mark.parametrize(
    ("spec", "stands_in"),
    [
        (
            spell(f"Destroy target creature {NEARLY}."),
            "destroy target creature an opponent controls",
        ),
        (
            f"{ACE}When this creature enters, create a 3/3 Newt {NEARLY}.",
            "create a 3/3 colorless creature token",
        ),
        (
            f"{ACE}When this creature enters, befuddle the moon.",
            "put a +1/+1 counter on this creature",
        ),
        (f"{ACE}Whenever this creature attacks, befuddle the moon.", "scry 1"),
        (f"{ACE}Whenever a wombat hums, draw a card.", "When this permanent enters, draw a card"),
        (f"{ACE}{{3}}, Hum: Draw a card.", "{3}: draw a card. Activate only once"),
        (spell("Draw a card. If the moon hums, draw three cards instead."), "scry 1"),
        (f"{FAIR}When this creature enters, befuddle the moon.", "scry 1"),
        (f"{FAIR}Whenever a wombat hums, draw a card.", "When this permanent enters, scry 1"),
        (f"{FAIR}When this creature enters, draw a card {NEARLY}.", "draw a card"),
        (f"Hum | {{2}} | Sorcery | Draw a card {NEARLY}.", "draw a card"),
        (f"Hum | {{5}} | Sorcery | Draw a card {NEARLY}.", "create a 5/5 colorless creature token"),
        ("Hum | {4}{U} | Sorcery | Destroy target creature. You gain 2 life. Hum.", "draw a card"),
    ],
)
def test_a_part_that_cannot_be_read_gets_one_of_its_usual_worth(spec, stands_in):
    card = compiled(spec)
    assert (card.support, card.stands_in) == ("approximate", (stands_in,))
    assert card.played != card.definition
    assert from_json(to_json(card)) == card


def test_a_stand_in_is_played_in_the_place_of_what_it_stands_for():
    odd = compiled(f"{ACE}When this creature dies, draw two cards {NEARLY}.")
    assert odd.played == compiled(f"{ACE}When this creature dies, draw two cards.").definition


@pytest.mark.parametrize(
    "text",
    [
        "This creature can't attack while the moon hums.",
        "At the beginning of your upkeep, sacrifice a wombat that hums.",
        "Whenever a wombat hums, you lose 2 life.",
    ],
)
def test_a_drawback_gets_none(text):
    card = compiled(ACE + text)
    assert (card.support, card.stand_in) == ("approximate", None)


def test_the_unread_share_grows_with_what_is_left_out():
    texts = ("Draw a card.", "Draw a card, then gain 3 life. Hum softly.", "Hum softly.")
    assert [compiled(spell(text)).unread for text in texts] == [0, 0.22, 1]


@pytest.mark.parametrize(
    "text",
    [
        "Whenever you scry, befuddle the moon.",
        "Whenever you scry, choose one — | • You gain 1 life. | • Befuddle the moon.",
        f"Whenever you draw a card, draw a card {NEARLY}.",
        f"Whenever another creature you control enters, create a 1/1 Newt {NEARLY}.",
    ],
)
def test_a_stand_in_does_not_set_off_its_own_trigger(text):
    assert compiled(FAIR + text).stands_in == ()
