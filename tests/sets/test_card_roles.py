"""What a card rewards, supplies and needs comes from its compiled effects."""

import json
import pickle
import subprocess
import sys

import pytest

from draftbot import Advisor
from draftbot.advisor.theme_words import theme_words
from draftbot.cards.card import Card, Face
from draftbot.cards.catalog import Catalog
from draftbot.cards.store import CatalogStore
from draftbot.core.files.storage import BUNDLED, home
from draftbot.games.magic.effect_tables import effects_path, read_effects, write_effects
from draftbot.games.magic.parser import cards as parser
from draftbot.games.magic.synergy.cards import roles_of
from draftbot.models.card_roles import CardRoles, SetRoles, bundled_table, plain
from draftbot.sets.card_roles import roles_for
from tests.invented import scryfall_card, set_cards

GNOME = "Creature — Gnome"


def card(text, type_line=GNOME, name="Sample"):
    size = "2" if "Creature" in type_line else ""
    cost = "" if type_line == "Land" else "{2}{G}"
    return Card(name, (Face(name, cost, type_line, size, size, text=text),))


def roles(text, type_line=GNOME):
    found = roles_of(parser.compile_card(card(text, type_line)))
    assert found.is_complete
    return found


def among(*cards):
    return SetRoles(cards, {one.name: roles_of(parser.compile_card(one)) for one in cards})


@pytest.mark.parametrize(
    ("text", "themes"),
    [
        ("Other Newts you control get +2/+1.", {"Newt"}),
        ("Whenever you gain life, scry 3.", {"source of life gain"}),
        ("Whenever you cast an instant or sorcery spell, you gain 4 life.", {"instant", "sorcery"}),
        ("This spell costs {2} less to cast if you control an enchantment.", {"enchantment"}),
        ("This creature can't block unless you control an artifact.", {"artifact"}),
        ("{4}, Sacrifice a Food: Draw two cards.", {"Food"}),
        ("When this creature enters, exile target artifact or enchantment.", set()),
        ("Whenever a player casts a noncreature spell, that player loses 3 life.", set()),
        ("Whenever you cast an instant spell, you lose 3 life.", set()),
        ("Whenever an opponent gains life, scry 3.", set()),
        ("This creature gets +3/+0 as long as you control no artifacts.", set()),
        ("This creature enters with three +1/+1 counters on it if you attacked this turn.", set()),
        ("{5}: This creature becomes a Scout in addition to its other types.", set()),
        ("{4}, Sacrifice an artifact or creature: Draw two cards.", set()),
        ("When this creature enters, destroy target Newt.", set()),
    ],
)
def test_only_what_gets_better_with_your_own_cards_is_a_payoff(text, themes):
    assert set(map(plain, roles(text).rewards)) == themes


@pytest.mark.parametrize(
    ("text", "type_line", "jobs"),
    [
        ("Exile target creature. You lose 5 life.", "Sorcery", {"removal"}),
        ("Enchant creature\nEnchanted creature gets -5/-4.", "Enchantment — Aura", {"removal"}),
        ("Destroy target creature with flying. Scry 4.", "Instant", {"interaction"}),
        ("Return target creature to its owner's hand. Scry 4.", "Instant", {"interaction"}),
        ("Destroy target enchantment. Scry 4.", "Instant", set()),
        ("All creatures get -7/-7 until end of turn.", "Sorcery", {"sweeper"}),
        ("Target creature gets +5/+1 until end of turn.", "Instant", {"trick"}),
        ("Target creature gets +5/+1 until end of turn.", "Sorcery", set()),
        ("You gain 7 life. Draw two cards.", "Sorcery", {"card_draw"}),
        ("Draw four cards, then discard three cards.", "Sorcery", set()),
        ("{T}: Add {R} or {W}.", GNOME, {"ramp", "fixing"}),
        ("{T}: Add {R} or {W}.", "Land", {"fixing"}),
    ],
)
def test_plain_roles(text, type_line, jobs):
    assert roles(text, type_line).roles == jobs


def test_a_token_feeds_what_counts_permanents_but_not_what_counts_spells():
    counter = card("This creature gets +0/+3 for each artifact you control.", name="Counter")
    caster = card("Whenever you cast an artifact spell, scry 3.", name="Caster")
    maker = card("When this creature dies, create three Treasure tokens.", name="Maker")
    relic = card("{T}: Scry 3.", "Artifact", "Relic")
    assert among(counter, caster, maker, relic).feeds[:2, 2:].tolist() == [[1, 1], [0, 1]]


def test_a_card_with_nothing_to_help_is_idle():
    pond = card("{T}: Add {C}.\n{T}: Regenerate target Newt.", "Land", "Pond")
    lord = card("Other Newts you control get +2/+1.", name="Lord")
    newt, shifter = card("", "Creature — Newt", "Newt"), card("Changeling", name="Shifter")
    known = among(pond, lord, newt, shifter)
    assert known.idle([pond, lord]) == [pond]
    assert known.idle([pond, newt]) == known.idle([pond, shifter]) == []
    assert known.has_needs.tolist() == [True, False, False, False]
    assert known.enables[0].tolist() == [False, False, True, True]


def test_themes_are_worded_as_a_player_would():
    assert theme_words({"card:instant", "spell:sorcery"}) == "instants and sorceries"
    assert theme_words({"Elf", "Mouse", "Fox"}, "or") == "Elves, Foxes or Mice"
    assert (
        theme_words({"card that scries", "card that draws"}, "or")
        == "cards that draw or cards that scry"
    )
    assert theme_words({"Assassin", "Mercenary", "Pirate", "Rogue", "Warlock"}) == "outlaws"
    assert theme_words({"source of life gain"}) == "sources of life gain"


def test_nothing_is_claimed_of_a_card_without_effects():
    bare = Card.named("Nameless Thing")
    assert SetRoles([bare], roles_for(Catalog("ZZZ", [bare]))).of(bare) == CardRoles()


def test_a_growing_cube_compiles_each_card_once_and_borrows_bundled_ones(monkeypatch):
    compiled, compile_card = [], parser.compile_card
    monkeypatch.setattr(
        parser, "compile_card", lambda one, *rest: compiled.append(one) or compile_card(one, *rest)
    )
    first, second = card("Other Newts you control get +2/+1."), card("Flying", name="Other")
    guest = CatalogStore().catalog("KTK").cards[0]
    roles_for(Catalog("CUBE", [first]))
    found = roles_for(Catalog("CUBE", [first, second, guest]))
    assert compiled == [first, second]
    assert found["Sample"].rewards == {"Newt"}
    assert found[guest.name].supplies


def test_a_loaded_effect_table_serves_cards_without_text():
    lord = card("Other Newts you control get +2/+1.")
    write_effects(effects_path(home(), "ZZZ"), "ZZZ", parser.compile_cards([lord]))
    assert roles_for(Catalog("ZZZ", [Card.named("Sample")]))["Sample"].rewards == {"Newt"}


def test_a_context_has_the_roles_of_card_files_in_any_process(tmp_path):
    lord = scryfall_card("Lord", text="Other Dogs you control get +2/+1.")
    (path := tmp_path / "cards.json").write_text(json.dumps([*set_cards(), lord]))
    context = pickle.loads(pickle.dumps(Advisor.for_set("ZZZ", cards=path).context))
    lord, pup = context.places_of(map(context.catalog.find, ["Lord", "Mossy Pup"]))
    assert context.roles.feeds[lord, pup]


def test_the_bundled_roles_are_those_of_the_bundled_effects():
    assert {path.name for path in (BUNDLED / "roles").iterdir()} == {
        path.name for path in (BUNDLED / "effects").iterdir()
    }
    effects = read_effects(effects_path(BUNDLED, "SOS"))
    assert bundled_table("SOS") == {name: roles_of(one) for name, one in effects.items()}


def test_stored_roles_are_read_without_the_parser():
    program = (
        "import sys; from draftbot import Advisor; Advisor.for_set('KTK').context.roles.feeds; "
        "assert not [name for name in sys.modules if 'magic.parser' in name or name == 'numba']"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_set_that_rewards_choosing_modes_has_that_theme():
    fan = (
        "Whenever you weigh a riddle, scry 2."
        " (You weigh a riddle as you choose one or more modes for a spell or ability.)"
    )
    assert roles(fan).rewards == {"card with modes"}
    modes = "Choose one —\n• You gain 5 life.\n• Scry 4."
    assert "card with modes" in roles(modes, "Sorcery").supplies
    assert "card with modes" not in roles("You gain 5 life.", "Sorcery").supplies
