"""Each story is told once as the rules have it, and again with a fault in what Arena shows."""

from dataclasses import replace

import pytest

from draftbot.datasets.arena_games.events import Scried
from draftbot.games.magic.description import Term
from draftbot.games.magic.vocabulary import Measure, Op, Subject
from draftbot.lab.referee.judging import verdicts
from draftbot.lab.referee.skipping import Skip
from tests.referee.arena import FLYING, IDS


@pytest.fixture
def told(arena, cards):
    """For each step: "agreed", why it was skipped, or Arena's side and the engine's."""

    def tell():
        found = verdicts(arena.game, cards)
        return ["agreed" if one.agrees else one.skip or (one.arena, one.ours) for one in found]

    return tell


def zap(arena, amount=3, victim="Ox", hits_another=False):
    target, other = arena.put(victim, seat=2), arena.put("Ox", seat=2)
    spell = arena.cast("Zap", target)
    arena.damage(spell, hit := other if hits_another else target, amount)
    if victim == "Pup":
        arena.move(hit, "Graveyard", "SBA_Damage")
    arena.resolve(spell)


def test_a_spell_that_does_as_in_arena_agrees(arena, told):
    zap(arena)
    assert told() == ["agreed"]


def test_a_wrong_amount_is_caught_even_when_either_would_kill(arena, told):
    zap(arena, 4, "Pup")
    assert told() == [("Pup: damage dealt to it 4", "Pup: damage dealt to it 3")]


def test_the_logged_target_is_kept_to_though_another_would_fit_the_result(arena, told):
    zap(arena, hits_another=True)
    assert "Ox: damage 3" in told()[0][0]


@pytest.mark.parametrize(
    "fault",
    [
        {"amount": (Term(Measure.CONSTANT, 2),)},
        {"op": Op.SKIP_UNLESS},
        {"subject": Subject.OPPONENT},
    ],
    ids=["amount", "missing", "object"],
)
def test_a_fault_planted_in_the_effect_table_is_caught(arena, cards, monkeypatch, fault):
    zap(arena)
    assert [one.agrees for one in verdicts(arena.game, cards)] == [True]
    (cast,) = (card := cards.definitions["Zap"]).abilities
    faulty = replace(cast, effects=(cast.effects[0], replace(cast.effects[1], **fault)))
    monkeypatch.setitem(cards.definitions, "Zap", replace(card, abilities=(faulty,)))
    (verdict,) = verdicts(arena.game, cards)
    assert (verdict.agrees, verdict.card, verdict.is_to_blame) == (False, "Zap", True)


@pytest.mark.parametrize(
    ("option", "amount", "agrees"),
    [({}, 1, True), ({"type": 3}, 4, True), ({}, 4, False), ({"type": 3}, 1, False)],
)
def test_the_kicker_is_the_logged_one(arena, told, option, amount, agrees):
    arena.damage(spell := arena.cast("Surge", 2, **option), 2, amount)
    arena.resolve(spell)
    assert (told() == ["agreed"]) == agrees


@pytest.mark.parametrize("gained", [5, 6])
def test_x_is_the_logged_one(arena, told, gained):
    spell = arena.cast("Flood", type=2, value=5)
    arena.gain(gained)
    arena.resolve(spell)
    assert told() == ["agreed" if gained == 5 else ("you: life 26", "you: life 25")]


@pytest.mark.parametrize("abilities", [(FLYING,), ()])
def test_a_mode_is_found_from_the_targets(arena, told, abilities):
    spell = arena.cast("Fork", pup := arena.put("Pup"))
    arena.change(pup, abilities=abilities)
    arena.resolve(spell)
    assert told() == ["agreed" if abilities else ("Pup: not flying", "Pup: flying")]


@pytest.mark.parametrize(
    ("lost", "agrees"), [([0], True), ([1], True), ([], False), ([0, 1], False)]
)
def test_a_choice_that_the_log_leaves_out_is_searched_for(arena, told, lost, agrees):
    theirs = [arena.put("Pup", seat=2), arena.put("Ox", seat=2)]
    spell = arena.cast("Tithe")
    for at in lost:
        arena.move(theirs[at], "Graveyard", "Sacrifice")
    arena.resolve(spell)
    assert (told() == ["agreed"]) == agrees


@pytest.mark.parametrize("discarded", range(3))
def test_chance_may_go_any_way(arena, told, discarded):
    hand = [arena.put(name, "Hand") for name in ("Pup", "Ox", "Ram")]
    spell = arena.cast("Fumble")
    arena.move(hand[discarded], "Graveyard", "Discard")
    arena.resolve(spell)
    assert told() == ["agreed"]


@pytest.mark.parametrize(("drawn", "agrees"), [("Ox", True), ("Zap", False)])
def test_an_opponents_draw_is_the_card_that_the_log_shows_later(arena, told, drawn, agrees):
    spell = arena.cast("Rummage", seat=2)
    card = arena.draw(2)
    arena.gain(2, seat=2)
    arena.resolve(spell)
    arena.begin("Ending", "Cleanup")
    arena.move(card, "Graveyard", "Discard", shown_as=drawn)
    arena.send()
    assert (told() == ["agreed"]) == agrees


@pytest.mark.parametrize("count", [2, 3])
def test_a_scry_is_counted_and_sends_the_same_cards_to_the_bottom(arena, told, count):
    spell, library = arena.cast("Peek"), arena.zones["Library", 1]
    library.append(sunk := library.pop(0))
    arena.events.append(Scried(spell, tuple(library[: count - 1]), (sunk,)))
    arena.resolve(spell)
    assert told() == ["agreed" if count == 2 else ("you: cards scried 3", "you: cards scried 2")]


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ([(FLYING,)] * 2, "agreed"),
        ([(FLYING,)], ("a new Bird: nowhere", "a new Bird: on the battlefield")),
        ([(FLYING,), ()], ("Bird token: not flying", "Bird token: flying")),
    ],
)
def test_tokens_are_matched_by_what_they_are(arena, told, tokens, expected):
    spell = arena.cast("Muster")
    for abilities in tokens:
        arena.token("Muster", abilities)
    arena.resolve(spell)
    assert told() == [expected]


def test_a_trigger_must_fire_and_then_do_its_work(arena, told):
    trigger = arena.trigger(arena.enter(arena.cast("Bard")), "Bard")
    arena.send()
    arena.gain(2)
    arena.resolve(trigger)
    assert told() == ["agreed", ("you: life 22", "you: life 23")]


def test_a_trigger_that_only_the_engine_has_is_caught(arena, told):
    arena.enter(arena.cast("Bard"))
    arena.send()
    assert told() == [("Bard: abilities triggered 0", "Bard: abilities triggered 1")]


@pytest.mark.parametrize("fires", [True, False])
def test_the_start_of_a_phase_counts_where_something_triggers(arena, told, fires):
    riser = arena.put("Riser")
    arena.send()
    for turn in (4, 5):
        arena.begin("Beginning", "Upkeep", turn)
        if fires and turn == 5:
            arena.trigger(riser, "Riser")
        arena.send()
    missing = "Riser: abilities triggered 0", "Riser: abilities triggered 1"
    assert told() == ["agreed" if fires else missing]


def test_an_attack_that_should_trigger_is_caught(arena, told):
    arena.attack(arena.put("Lookout"))
    assert told() == [("Lookout: abilities triggered 0", "Lookout: abilities triggered 1")]


def test_a_dead_creature_keeps_the_power_that_the_log_gave_it(arena, told):
    spell = arena.cast("Zap", mourner := arena.put("Mourner", power=7))
    arena.damage(spell, mourner, 3)
    arena.move(mourner, "Graveyard", "SBA_Damage")
    trigger = arena.trigger(mourner, "Mourner")
    arena.resolve(spell)
    arena.gain(7)
    arena.resolve(trigger)
    assert told() == ["agreed", "agreed"]


def test_a_delayed_trigger_is_remembered_and_is_one_for_all_its_tokens(arena, told):
    spell = arena.cast("Mirage")
    birds = [arena.token("Mirage") for _ in range(2)]
    arena.resolve(spell)
    arena.begin("Ending", "End")
    trigger = arena.trigger(spell, "Mirage", is_delayed=True)
    arena.send()
    for bird in birds:
        arena.move(bird, "Graveyard", "Sacrifice")
    arena.resolve(trigger)
    assert told() == ["agreed"] * 3


@pytest.mark.parametrize("returns", [True, False])
def test_what_is_exiled_until_a_permanent_leaves_is_remembered(arena, told, returns):
    ox = arena.put("Ox", seat=2)
    trigger = arena.trigger(cage := arena.enter(arena.cast("Cage")), "Cage", ox)
    arena.send()
    exiled = arena.move(ox, "Exile")
    arena.resolve(trigger)
    spell = arena.cast("Crush", cage, seat=2)
    arena.move(cage, "Graveyard", "Destroy")
    if returns:
        arena.move(exiled, "Battlefield", "Return")
    arena.resolve(spell)
    assert told()[2] == ("agreed" if returns else ("Ox: in exile", "Ox: on the battlefield"))


@pytest.mark.parametrize(
    ("shares", "agrees"),
    [
        ((2, 2, 1), True),
        ((5, 0, 0), True),
        ((1, 4, 0), True),
        ((1, 2, 2), False),
        ((2, 2, 2), False),
    ],
)
def test_combat_damage_may_be_assigned_in_any_legal_way(arena, told, shares, agrees):
    ram, pups = arena.put("Ram"), [arena.put("Pup", seat=2) for _ in range(2)]
    arena.attack(ram, *pups)
    for target, share in zip([*pups, 2], shares, strict=True):
        arena.damage(ram, target, share)
    for pup in pups:
        arena.damage(pup, ram, 2)
        if arena.objects[pup].damage >= 2:
            arena.move(pup, "Graveyard", "SBA_Damage")
    arena.send()
    assert (told() == ["agreed"]) == agrees


def test_an_inexact_card_costs_only_the_steps_in_which_it_acts(arena, told):
    riddle = arena.enter(arena.cast("Riddle"))
    arena.send()
    arena.damage(spell := arena.cast("Surge", riddle), riddle, 1)
    arena.resolve(spell)
    assert told() == [Skip.INEXACT, "agreed"]


def test_a_step_that_an_inexact_card_changes_is_skipped(arena, told):
    riddle = arena.put("Riddle")
    arena.change(pup := arena.enter(arena.cast("Pup")), power=9)
    arena.note("LayeredEffect", riddle, pup)
    arena.send()
    assert told() == [Skip.TOUCHED]


def test_a_copy_of_an_inexact_card_is_not_exact(arena, told):
    arena.note("CopiedObject", 0, lookout := arena.put("Lookout"), copyFromGrpid=IDS["Riddle"])
    arena.attack(lookout)
    assert told() == []


def test_a_card_that_is_not_on_hand_is_skipped(arena, told):
    zap(arena, victim="Stranger")
    assert told() == [Skip.NOT_ON_HAND]


def test_a_step_with_nothing_to_see_is_no_agreement(arena, told):
    arena.resolve(arena.cast("Veil", arena.put("Pup")))
    assert told() == [Skip.NO_CHANGE]


def test_a_turn_with_a_lost_message_is_skipped(arena, told):
    zap(arena, 4)
    arena.send(follows_gap=True)
    assert told() == [Skip.LOST]
