import json
from dataclasses import replace

import pytest

from draftbot.cards.catalog import Catalog
from draftbot.cards.table import without_rules_text
from draftbot.files.storage import BUNDLED
from draftbot.games.magic import effect_tables
from draftbot.games.magic.checking import check
from draftbot.games.magic.description import Ability, CompiledCard, Definition, Effect
from draftbot.games.magic.vocabulary import Kind, Op, Trait, Zone
from tests.games.magic.menagerie import SPELLS
from tests.games.magic.scenarios import spell
from tests.games.magic.table import Table, card, compiled

NONSENSE = "Whenever a wombat hums, befuddle the moon."
BEAR = "Bear | {1}{G} | 2/2"


@pytest.mark.parametrize("spec", SPELLS)
def test_what_the_engine_can_say_is_exact(spec):
    assert (compiled(spec).support, compiled(spec).ignored) == ("exact", ())


@pytest.mark.parametrize("spec", SPELLS)
def test_a_card_with_a_dropped_clause_is_never_exact(spec):
    assert compiled(f"{spec} | {NONSENSE}").support == "approximate"
    assert compiled(f"{spec} | {NONSENSE}").ignored


def test_a_spell_of_which_nothing_is_left_is_unsupported():
    assert compiled(spell("Befuddle the moon.")).support == "unsupported"


def test_without_its_text_a_card_keeps_its_stats_and_keywords_and_says_so(caplog):
    from draftbot.cards.features import with_features

    with_text = Catalog("ZZZ", with_features([card(SPELLS[3])]))
    table = effect_tables.effects_for(without_rules_text(with_text))
    assert table["Gull"].support == "approximate"
    assert table["Gull"].definition.traits & Trait.FLYING
    assert "stats and keywords alone" in caplog.text


def test_a_creature_without_text_is_exact_and_brings_no_warning(caplog):
    from draftbot.cards.features import with_features

    cards = with_features([replace(card(BEAR), oracle_id="bear")])
    assert effect_tables.effects_for(Catalog("ZZZ", cards))["Bear"].support == "exact"
    assert not caplog.text


def test_a_table_made_elsewhere_can_be_loaded(run, card_file, tmp_path):
    command = ("cards", "ZZZ", "--cards", card_file, "--json")
    made = run(*command, "--export", tmp_path / "table.json").record
    assert run(*command, "--load", tmp_path / "table.json").record["cards"] == made["cards"]
    newer = json.loads((tmp_path / "table.json").read_text()) | {"version": 99}
    (tmp_path / "table.json").write_text(json.dumps(newer))
    assert run(*command, "--load", tmp_path / "table.json").refused("newer")


def test_phyrexian_and_two_or_colour_symbols_can_be_paid_either_way():
    table = Table(["Forest"] * 2, hand=["Imp | {1}{B/P} | 1/1", "Elk | {2/G}{2/W} | 1/1"])
    assert (table.ways_to_cast("Imp"), table.ways_to_cast("Elk")) == ([1], [])
    assert table.cast("Imp").life == (18, 20)
    assert Table(["Forest"] * 3, hand=["Elk | {2/G}{2/W} | 1/1"]).ways_to_cast("Elk") == [3]


def test_a_spell_can_exile_itself():
    table = Table(hand=[spell("You gain 7 life. | Exile Spell.")]).cast("Spell")
    assert (table.life[0], table.names(Zone.EXILE)) == (27, ["Spell"])


def test_storm_counts_the_spells_before_it():
    table = Table(hand=["Drip | {0} | 1/1", "Drop | {0} | 1/1", spell("You gain 7 life. | Storm")])
    assert table.cast("Drip").cast("Drop").cast("Spell").life[0] == 41


def test_cards_looked_at_can_each_go_their_own_way():
    text = (
        "Look at the top four cards of your library. Put one of them into your hand, put one of "
        "them on the bottom of your library, and exile one of them."
    ).replace("four", "three")
    top = [f"{name} | {{9}} | 1/1" for name in "ABC"]
    table = Table(hand=[spell(text)], library=top).cast("Spell", "B", "A")
    assert (table.names(Zone.HAND), table.names(Zone.EXILE)) == (["B"], ["C"])


@pytest.mark.parametrize("code", ["SOS", "MH3", "WOE"])
def test_bundled_tables_pass_the_check_that_loaded_ones_must(code):
    table = effect_tables.read_effects(effect_tables.effects_path(BUNDLED, code))
    assert [check(card) for card in table.values()] == [None] * len(table)


@pytest.mark.parametrize(
    "effect",
    [
        Effect(Op.MOVE, value=Zone.PLAYERS),
        Effect(Op.MAY, value=-1),
        Effect(Op.DRAW, amount=()),
        Effect(Op.TOKEN),
        Effect(Op.MAY, value="1"),
    ],
)
def test_a_table_that_would_lead_the_engine_astray_is_refused(run, card_file, tmp_path, effect):
    ability = Ability(Kind.TRIGGERED, (effect,))
    damaged = {"Mossy Pup": CompiledCard(Definition("Pup", abilities=(ability,)), "exact")}
    effect_tables.write_effects(tmp_path / "table", "ZZZ", damaged)
    assert run("cards", "ZZZ", "--cards", card_file, "--load", tmp_path / "table").refused(
        "damaged"
    )
