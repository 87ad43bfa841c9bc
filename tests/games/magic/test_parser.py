import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from draftbot.arena.card_database import ArenaDatabase
from draftbot.cards.catalog import Catalog
from draftbot.cards.table import without_rules_text
from draftbot.core.files.storage import BUNDLED
from draftbot.games.magic import effect_tables
from draftbot.games.magic.checking import check
from draftbot.games.magic.description import ZERO, Ability, CompiledCard, Definition, Effect
from draftbot.games.magic.parser.cards import compile_card, compile_cards
from draftbot.games.magic.parser.sanity import faults
from draftbot.games.magic.parser.stock import COSTS_PAID
from draftbot.games.magic.parser.terms import cards_in, creatures
from draftbot.games.magic.vocabulary import Kind, Op, Subject, Trait, Zone
from tests.games.magic.menagerie import SPELLS
from tests.games.magic.scenarios import spell
from tests.games.magic.table import Table, card, compiled
from tests.table.arena import write_database

NONSENSE = "Whenever a wombat hums, befuddle the moon."
ODDITIES = [
    '"',
    "(",
    ")",
    "—",
    ":",
    "•",
    "\n",
    "{",
    "{X}",
    "X",
    "~",
    "9" * 30,
    "-1/-1",
    "²",
    "\0",
    "I —",
]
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


def test_the_words_left_out_are_quoted_and_cost_the_card_nothing_else():
    odd = spell("You gain 7 life. Befuddle the moon. Each opponent loses 3 life.")
    assert compiled(odd).ignored == ("Befuddle the moon",)
    assert Table(hand=[odd]).cast("Spell").life == (27, 17)


def test_a_new_keyword_plays_by_its_reminder_on_any_card_of_the_set():
    explained = "Lark | {0} | 1/1 | Chirrup 2 (When this creature enters, you gain 2 life.)"
    table = compile_cards([card(explained), card("Wren | {0} | 1/1 | Chirrup 5")])
    spelled = compiled("Wren | {0} | 1/1 | When this creature enters, you gain 5 life.")
    assert table["Wren"] == spelled
    assert Table(hand=[explained]).cast("Lark").life == (22, 20)


@pytest.mark.parametrize(
    ("effects", "fault"),
    [
        ((Effect(Op.CHOOSE, Subject.YOU, filters=cards_in(Zone.LIBRARY)),), "no filter"),
        ((Effect(Op.DRAW, Subject.YOU, ZERO),), "change nothing"),
        ((Effect(Op.CHOOSE, Subject.YOU, filters=creatures()), COSTS_PAID), "can be skipped"),
    ],
)
def test_readings_that_no_card_would_mean_are_caught(effects, fault):
    (found,) = faults(Definition("it", abilities=(Ability(Kind.ACTIVATED, effects),)), "")
    assert fault in found


def test_cards_from_arenas_database_compile_like_printed_ones(tmp_path):
    rows = [
        (
            1,
            "ZZZ",
            "Sap Hound",
            "o1oG",
            "Creature — Dog",
            "{o2o(G/W)}, {oT}: CARDNAME deals <b>1</b> damage to any target.",
        ),
        (2, "ZZZ", "Ode", "o1", "Creature", "<i>Verse</i> — CARDNAME gets <nobr>+1/+0</nobr>."),
        (3, "ZZZ", "Quill", "o3", "Planeswalker — Quill", "You gain 7 life."),
    ]
    path = write_database(tmp_path / "cards.mtga", rows)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE Abilities(Id INT, LoyaltyCost TEXT)")
        database.execute("INSERT INTO Abilities VALUES(7, '-2')")
    table = compile_cards(ArenaDatabase(path).cards_of("ZZZ"))
    printed = [
        "Sap Hound | {1}{G} | Creature — Dog 2/3 | {2}{G/W}, {T}: Sap Hound deals 1 damage to any target.",
        "Ode | {1} | Creature 2/3 | Ode gets +1/+0.",
        "Quill | {3} | Planeswalker 3 | −2: You gain 7 life.",
    ]
    for spec in printed:
        found, expected = table[card(spec).name], compiled(spec)
        assert (found.support, found.definition.abilities) == (
            "exact",
            expected.definition.abilities,
        )


def mutated(text, random):
    words = text.split(" ")
    for _ in range(random.randint(1, 4)):
        at, other = random.randrange(len(words)), random.randrange(len(words))
        change = random.choice(["drop", "swap", "borrow", "repeat", "odd"])
        if change == "swap":
            words[at], words[other] = words[other], words[at]
        elif change == "borrow":
            words[at:at] = (
                random.choice(SPELLS).split(" | ")[-1].split(" ")[-random.randint(1, 8) :]
            )
        elif change == "repeat":
            words[at:at] = words[at : at + 4] * random.choice([2, 5, 60])
        else:
            words[at] = random.choice(ODDITIES) if change == "odd" else ""
    return " ".join(words)


@pytest.mark.parametrize("seed", range(4))
def test_any_text_gives_a_card_that_the_engine_accepts(seed):
    random = Random(seed)
    originals = [one for one in map(card, SPELLS) if one.front.text]
    for original in random.choices(originals, k=250):
        front = replace(original.front, text=mutated(original.front.text, random))
        found = compile_card(replace(original, faces=(front, *original.faces[1:])))
        check(found)
        assert bool(found.ignored) == (found.support != "exact"), front.text


@pytest.mark.parametrize(
    "text",
    [
        "Draw a card. " * 20_000,
        "If you control a Gnome, " * 100 + "draw a card.",
        'Creatures you control have "' * 500,
        "Choose one or more —" + "\n• Draw a card." * 200,
        "(" * 50_000,
        "Loop (Loop.)",
    ],
    ids=["long", "nested", "quoted", "modes", "brackets", "circular"],
)
def test_endless_or_circular_text_is_not_exact(text):
    assert compile_card(card(spell(text))).support != "exact"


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
