"""The shared scenarios in phase-python's own engine, which shares nothing with ours."""

import itertools
import json

import pytest

from draftbot.cards.text_patterns import KEYWORDS
from tests.games.magic.scenarios import SCENARIOS
from tests.games.magic.table import FILLER, card

phase = pytest.importorskip("phase")


def oracle_face(spec):
    face = card(spec).front
    listed = face.text.lower().replace("\n", ", ").split(", ")
    atomic = {
        "name": face.name,
        "manaCost": face.mana_cost,
        "manaValue": face.cost.value,
        "text": face.text,
    }
    atomic |= {
        "type": face.type_line,
        "types": face.types,
        "subtypes": face.subtypes,
        "supertypes": [],
    }
    atomic |= {"power": face.power or None, "toughness": face.toughness or None, "layout": "normal"}
    atomic |= {"keywords": [word.capitalize() for word in KEYWORDS if word in listed]}
    return phase.build_oracle_face(
        atomic | {"colors": [], "colorIdentity": [], "identifiers": {}, "legalities": {}}, None
    )


def deal(hands):
    """A game whose opening hands hold these cards."""
    faces = {card(spec).name.lower(): oracle_face(spec) for spec in (FILLER, *hands[0], *hands[1])}
    engine = phase.Engine.from_json(json.dumps(faces))
    names = [[card(spec).name for spec in hand] for hand in hands]
    for seed in itertools.count():
        game = engine.new_game(
            *(hand + ["Boulder"] * (8 - len(hand)) for hand in names), seed=seed, first_player=0
        )
        if all(
            {*hand} <= {held["name"] for held in game.hand(seat)} for seat, hand in enumerate(names)
        ):
            return game
    raise AssertionError


def next_action(game, scenario, targets):
    prompt, actions = game.waiting_for(), game.actions()
    kind = prompt["type"]
    ids = {obj["name"]: obj["id"] for obj in game.battlefield()}
    if kind == "Priority" and game.phase == "PreCombatMain" and not game.stack():
        for action in actions:
            if action.kind == "CastSpell" and (
                game.object(action.object_id)["name"] == "Spell"
            ) == (game.turn == 3):
                return action
    if kind == "TargetSelection":
        return {"type": "ChooseTarget", "data": {"target": {"Object": ids[targets.pop(0)]}}}
    if kind == "DeclareAttackers" and game.turn == 3 and scenario.blocks is not None:
        return actions[-1]
    if kind == "DeclareBlockers":
        blocks = [[ids[blocker], ids[attacker]] for blocker, attacker in scenario.blocks.items()]
        is_legal = len(blocks) > 1 or any(
            action.data["assignments"] == blocks for action in actions
        )
        return {"type": kind, "data": {"assignments": blocks * is_legal}}
    return actions[0]


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_referee_agrees(name):
    scenario = SCENARIOS[name]
    game = deal(([*scenario.mine, *filter(None, [scenario.spell])], scenario.theirs))
    targets = list(scenario.targets)
    for _ in range(300):
        if (game.turn, game.phase) == (3, "PostCombatMain"):
            break
        data = game.waiting_for()["data"]
        seat = data["pending"][0]["player"] if "pending" in data else data["player"]
        game.apply(seat, next_action(game, scenario, targets))
    boards = tuple(
        sorted(
            f"{t['name']} {t['power']}/{t['toughness']}"
            for t in game.battlefield()
            if t["controller"] == seat
        )
        for seat in range(2)
    )
    assert (game.turn, tuple(game.player(seat)["life"] for seat in range(2)), boards) == (
        3,
        scenario.life,
        scenario.boards,
    )
