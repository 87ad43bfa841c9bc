"""The engine has a rule for every member of its vocabulary, and room for more."""

import re
from pathlib import Path

import numpy as np
import pytest

from draftbot.engine_kit.records import new_records
from draftbot.games.magic import engine
from draftbot.games.magic import vocabulary as words
from draftbot.games.magic.description import Ability, Definition, Effect, Filter, Term
from draftbot.games.magic.engine import basics, continuous, opening, stack, zones
from draftbot.games.magic.linking import LinkedCards
from draftbot.games.magic.state import Game
from draftbot.games.magic.vocabulary import (
    Counter,
    Duration,
    Ending,
    Kind,
    Measure,
    Op,
    RareBit,
    RareTrait,
    Relation,
    Subject,
    Trait,
    Zone,
)

CREATURES = (Filter(all_traits=Trait.CREATURE),)
TWO = Term(Measure.CONSTANT, 2)

# These are only carried, for filters, triggers and the pilots to ask about.
MARKERS = {
    "Trait": {
        "MAKES_WHITE", "MAKES_BLUE", "MAKES_BLACK", "MAKES_RED", "MAKES_GREEN", "MAKES_COLORLESS",
        "BLUE", "BLACK", "RED", "GREEN", "ENCHANTMENT", "INSTANT", "SORCERY", "BASIC",
        "MULTICOLORED", "X_COST", "FLASH",
    },
    "Status": {"SECOND_DOOR", "SUSPECTED", "MONSTROUS", "FIRST_OF_SET", "SECOND_OF_SET", "WAS_PREPARED"},
    "RareTrait": {"HAS_ADVENTURE", "DAYBOUND", "NIGHTBOUND"},
}  # fmt: skip


def after(*effects):
    """The game after a creature's ability with these effects has resolved, in plain Python."""
    ability = Ability(Kind.ACTIVATED, effects)
    cards = LinkedCards({"it": Definition("it", Trait.CREATURE, toughness=9, abilities=(ability,))})
    game, table = new_records(Game, 1).view(np.recarray)[0], cards.table.view(np.recarray)[0]
    opening.clear(game, table, 1, False)
    opening.add_to_library(game, table, 0, cards.index["it"])
    zones.enter(game, table, 2, 0, 0)
    basics.set_up_item(game.probe, table.cards[cards.index["it"]].first_ability, 2, 0)
    game.probe.at = table.abilities[game.probe.ability].first_effect
    stack.push(game, game.probe)
    stack.begin_resolving(game, table)
    stack.continue_top(game, table)
    continuous.refresh(game, table)
    return game


def using_op(op):
    token = Definition("token", Trait.CREATURE)
    value = Zone.EXILE if op == Op.MOVE else 0
    return Effect(op, value=value, token=token, ability=Ability(Kind.TRIGGERED))


def using_measure(measure):
    if measure in words.OPERATORS:
        return Effect(Op.GAIN_LIFE, amount=(TWO, TWO, Term(measure)))
    value = Measure.POWER if measure in words.FILTERED_MEASURES else 0
    return Effect(Op.GAIN_LIFE, amount=(Term(measure, value, filters=CREATURES),))


USES = {
    Op: using_op,
    Measure: using_measure,
    Subject: lambda subject: Effect(Op.DAMAGE, agent=subject),
    Relation: lambda relation: Effect(Op.TAP, filters=(Filter(relation=relation),)),
    Duration: lambda duration: Effect(Op.MODIFY, duration=duration),
}


@pytest.mark.parametrize("kind", USES)
def test_the_engine_has_a_rule_for_each_member(kind):
    unhandled = [member for member in kind if after(USES[kind](member)).ending == Ending.NO_RULE]
    assert not unhandled


@pytest.mark.parametrize("kind", [Subject, Relation, Duration])
def test_a_member_without_a_rule_ends_the_game_and_says_why(kind):
    assert after(USES[kind](max(kind) + 1)).ending == Ending.NO_RULE


def test_an_op_that_reaches_the_wrong_rules_is_not_taken_for_another(monkeypatch):
    monkeypatch.setattr(engine.effects, "_AFFECTS_PLAYER", np.zeros(len(Op), bool))
    assert after(Effect(Op.DRAW)).ending == Ending.NO_RULE


def test_a_measure_that_reaches_the_wrong_rules_is_not_taken_for_another(monkeypatch):
    monkeypatch.setattr(engine.queries, "_IS_OPERATOR", np.zeros(len(Measure), bool))
    assert after(using_measure(Measure.MIN)).ending == Ending.NO_RULE


@pytest.mark.parametrize(
    "name", ["Trait", "RareTrait", "Status", "EffectFlag", "Rule", "Kind", "Step", "Decision"]
)
def test_the_engine_reads_each_member_that_is_more_than_a_marker(name):
    source = "".join(path.read_text() for path in Path(engine.__file__).parent.glob("*.py"))
    read = set(re.findall(rf"\b{name.replace('RareTrait', 'RareBit')}\.(\w+)", source))
    assert set(getattr(words, name).__members__) - read <= MARKERS.get(name, set())


def test_each_counter_is_of_exactly_one_sort():
    levels = (
        Counter.LEVEL, Counter.SPEED, Counter.TEMPTATIONS, Counter.REGENERATION, Counter.EXTRA_TURNS,
        Counter.EXTRA_COMBATS, Counter.VENTURES, Counter.ROOM, Counter.DUNGEONS,
    )  # fmt: skip
    assert sorted([*words.REAL_COUNTERS, *levels, *words.DESIGNATIONS]) == list(Counter)


@pytest.mark.parametrize("kind", Counter)
def test_only_designations_stop_at_one(kind):
    game = after(Effect(Op.COUNTERS, amount=(TWO,), value=kind))
    assert game.objects[2].counters[kind] == (1 if kind in words.DESIGNATIONS else 2)


@pytest.mark.parametrize("bits", [Trait, RareBit, words.Status, words.EffectFlag, words.Rule])
def test_every_bit_fits_its_word(bits):
    assert max(bits).bit_length() <= words.WORD_BITS


def test_the_last_rare_trait_is_granted_and_filtered_like_any_other():
    last = 1 << 2 * words.WORD_BITS - 1
    tap_if = [Effect(Op.TAP, filters=(Filter(all_traits=last | Trait.FLYING),))]
    granted = Effect(Op.MODIFY, traits=last | Trait.FLYING)
    other = Effect(Op.MODIFY, traits=RareTrait.UNCOUNTERABLE | Trait.FLYING)
    assert after(granted, *tap_if).objects[2].status & words.Status.TAPPED
    assert not after(other, *tap_if).objects[2].status & words.Status.TAPPED
