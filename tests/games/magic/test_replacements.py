"""Changed damage, banned spells and other changes to the rules, each on an invented card."""

import pytest

from draftbot.games.magic.vocabulary import Step
from tests.games.magic.scenarios import ace, foe, spell

PAL = "Pal | {0} | 3/3"
ZAP = "Zap | {0} | Instant | Zap deals 2 damage to each opponent."


def rule(text):
    return f"Law | {{0}} | Enchantment | {text}"


@pytest.mark.parametrize(
    ("text", "by_spell", "in_combat"),
    [
        (
            "If a source you control would deal damage to an opponent, it deals triple that damage instead.",
            6,
            9,
        ),
        (
            "If a Gnome you control would deal damage to a permanent or player, it deals that much damage plus 4 instead.",
            2,
            7,
        ),
        (
            "If a source you control would deal noncombat damage to an opponent, it deals double that damage instead.",
            4,
            3,
        ),
        ("If a source would deal damage to an opponent, prevent 2 of that damage.", 0, 1),
    ],
)
def test_changed_damage(table, text, by_spell, in_combat):
    assert table([rule(text)], hand=[ZAP]).cast("Zap").life[1] == 20 - by_spell
    assert table([rule(text), PAL]).attack("Pal").life[1] == 20 - in_combat


def test_damage_that_cannot_be_prevented(table):
    shielded = [foe("1/1", "Prevent all damage that would be dealt to this creature.")]
    blast = "Spell deals 7 damage to target creature."
    assert table(theirs=shielded, hand=[spell(blast)]).cast("Spell").board(1) == ["Foe 1/1"]
    game = table(theirs=shielded, hand=[spell(f"Damage can't be prevented this turn. {blast}")])
    assert game.cast("Spell").board(1) == []


def test_excess_damage(table):
    text = "Spell deals 9 damage to target creature. You gain life equal to the excess damage dealt this way."
    assert table(theirs=[foe("1/2")], hand=[spell(text)]).cast("Spell").life[0] == 27


def test_a_ban_holds_for_whom_and_what_it_names(table):
    ban = rule("Your opponents can't cast creature spells.")
    assert table([ban], hand=[PAL]).ways_to_cast("Pal") == [0]
    game = table(theirs=[ban], hand=[PAL, ZAP])
    assert (game.ways_to_cast("Pal"), game.ways_to_cast("Zap")) == ([], [0])


def test_one_spell_a_turn(table):
    ban = rule("Each player can't cast more than one creature spell each turn.")
    assert table([ban], hand=[PAL, ace("1/1")]).cast("Pal").ways_to_cast("Ace") == []


def test_only_the_next_spell_is_cheaper(table):
    text = "The next creature spell you cast this turn costs {7} less to cast."
    game = table(hand=[spell(text), "Ox | {7} | 7/7", "Yak | {7} | 7/7"]).cast("Spell")
    assert game.cast("Ox").ways_to_cast("Yak") == []


def test_shared_convoke(table):
    game = table(
        [rule("Gnome spells you cast have convoke."), PAL],
        hand=["Ox | {1} | 7/7", "Rod | {1} | Artifact"],
    )
    assert (game.ways_to_cast("Ox"), game.ways_to_cast("Rod")) == ([1], [])


def test_kept_mana_lasts_the_turn(table):
    text = "Add {G}{G}{G}. Until end of turn, you don't lose this mana as steps and phases end."
    game = table(hand=[spell(text), "Ox | {3} | 7/7"]).cast("Spell").until(Step.SECOND_MAIN)
    assert game.ways_to_cast("Ox") == [3]
    assert game.until(Step.FIRST_MAIN, 5).ways_to_cast("Ox") == []


def test_what_cannot_untap_stays_tapped(table):
    game = table([ace("1/1", "This creature can't become untapped.")]).attack("Ace")
    assert game.until(Step.SECOND_MAIN, 5, attackers=["Ace"]).life == (20, 19)
