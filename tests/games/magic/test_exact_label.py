"""Cards that were labelled exact and played wrongly. Each is now right, or no longer so labelled."""

from dataclasses import replace

import pytest

from draftbot.games.magic.parser.cards import compile_card
from draftbot.games.magic.vocabulary import ANY_COLOR, MANA, Trait, Zone
from tests.games.magic.scenarios import spell
from tests.games.magic.table import card, compiled

CUB, OX = "Cub | {1} | 2/2", "Ox | {4} | 3/3"
TUMBLER = "Tumbler | {3} | 3/3 | Cascade"


@pytest.mark.parametrize("kind", ["+1/+1", "-1/-1"])
def test_counters_that_a_creature_enters_with_are_put_on_it(table, kind):
    watcher = (
        f"Watcher | {{0}} | Enchantment | Whenever one or more {kind} counters are put on a "
        "creature you control, you gain that much life."
    )
    sprout = f"Sprout | {{0}} | 3/3 | This creature enters with two {kind} counters on it."
    assert table([watcher], hand=[sprout]).cast("Sprout").life[0] == 22


def test_cascade_casts_its_card(table):
    game = table(["Forest"] * 3, hand=[TUMBLER], library=[OX, CUB]).play("Tumbler").cast("Cub")
    assert game.board() == ["Cub 2/2", "Tumbler 3/3"]


def test_a_declined_cascade_goes_to_the_bottom(table):
    game = table(["Forest"] * 3, hand=[TUMBLER], library=[CUB]).cast("Tumbler")
    assert game.names(Zone.EXILE) == []
    assert game.player(0).library[-1] == "Cub"


def test_shuffling_a_target_in_leaves_the_other_library_alone(table):
    whisk = spell("The owner of target creature shuffles it into their library.")
    top = [f"Cub{letter} | {{1}} | 2/2" for letter in "abcdef"]
    game = table([], [OX], hand=[whisk], library=top)
    before = game.player(0).library
    game.cast("Spell")
    assert game.player(0).library == before
    assert "Ox" in game.player(1).library[1:]


@pytest.mark.parametrize(
    "spec",
    [
        "Mask | {1} | Enchantment — Aura | Enchant creature | When this Aura enters, tap target "
        "creature. Enchanted creature becomes a copy of that creature.",
        "Mimic | {1} | 1/1 | {1}: Target creature becomes a copy of this creature until this "
        "creature leaves the battlefield.",
        "Parrot | {1} | 2/4 | {T}: Copy target sorcery spell you control.",
    ],
)
def test_what_the_engine_cannot_play_is_not_exact(spec):
    assert compiled(spec).support != "exact"


def test_a_card_whose_text_is_missing_is_not_exact():
    stick = replace(card("Stick | {2} | Artifact — Equipment"), arena_ids=(7,))
    assert compile_card(stick).support == "unsupported"


@pytest.mark.parametrize(
    ("words", "makes"),
    [
        ("one mana of any type that a wobble could make", ANY_COLOR),
        ("{G} for each wobble", Trait.MAKES_GREEN),
    ],
)
def test_an_unread_mana_ability_still_makes_mana(words, makes):
    pond = compiled(f"Pond | | Land | {{T}}: Add {words}.")
    assert pond.support == "approximate"
    assert pond.played.traits & MANA == makes
