"""What a step led to, in Arena and in the engine, in terms that can be compared."""

import re
from collections import Counter as Tally
from collections.abc import Callable, Iterator
from typing import NamedTuple

from draftbot.datasets.arena_games.events import Damaged, Moved, Scried, Shuffled
from draftbot.datasets.arena_games.states import GameState
from draftbot.datasets.arena_games.states import Zone as Place
from draftbot.games.magic.engine.basics import in_play
from draftbot.games.magic.logged.positions import cards_in, permanents_in
from draftbot.games.magic.logged.words import (
    SHOWN_COUNTERS,
    counters_in,
    restrictions_in,
    subtypes_of,
    traits_of,
)
from draftbot.games.magic.setting_up import COUNTER_NAMES, SHOWN_TRAITS, words_for
from draftbot.games.magic.state import LOG_LENGTH, NOTHING
from draftbot.games.magic.vocabulary import Counter, Event, Status, Trait, Zone
from draftbot.lab.referee.board import PLACES, Board
from draftbot.lab.referee.steps import SEATS, Index, LoggedStep

Aspects = dict[str, int | str]
"""An aspect that is left out is 0."""
Facts = dict[int, Aspects]
"""By root."""

TRIGGERS, MANA_PAID = "abilities triggered", "mana paid"
_ZONE, _TRAITS, _SUBTYPES, _CONTROLLER = "zone", "characteristics", "subtypes", "controller"
_HOST, _DEALT, _SUNK, _SHUFFLED = (
    "attached to",
    "damage dealt to it",
    "put on the bottom",
    "shuffled",
)
_RETURNED, _SCRY, _SURVEIL = "left and came back", "cards scried", "surveilled"
_ZONES: dict[int, str] = {int(zone): place.lower() for place, zone in PLACES.items()} | {
    Zone.BATTLEFIELD: "battlefield", Zone.LANDS: "battlefield", Zone.STACK: "stack",
}  # fmt: skip
_COUNTERS = {
    kind: f"{COUNTER_NAMES.get(kind, words_for(kind))} counters"
    for kind in SHOWN_COUNTERS
    if kind != Counter.SPEED
}
_COMPARED = SHOWN_TRAITS & ~Trait.DEFENDER
"""The engine takes defender from a creature that may attack as though it had none."""
_WHERE: dict[int | str, str] = {
    0: "nowhere", "battlefield": "on the battlefield", "stack": "on the stack", "exile": "in exile",
}  # fmt: skip
_SURVEILLING = 11
"""The category of Arena's multistep effect."""
_UNNAMED = 1 << 40
"""Plus its index, the key of an object that only the engine has."""


class Difference(NamedTuple):
    root: int
    aspect: str
    arena: int | str
    ours: int | str


def state_facts(state: GameState, index: Index) -> Facts:
    root, counters = index.root, counters_in(state)
    facts: Facts = {seat: {"life": state.players[seat].life} for seat in SEATS}
    for seat in SEATS:
        for place in PLACES:
            facts |= {root(id): {_ZONE: place.lower()} for id in cards_in(state, place, seat)}
    for id in state.ids_in(Place.STACK):
        if (it := state.objects.get(id)) and it.kind != "Ability":
            facts[root(id)] = {_ZONE: "stack"}
    hosts = {note.source: id for note in state.annotations("Attachment") for id in note.affected}
    restrictions = restrictions_in(state)
    for it in permanents_in(state):
        facts[root(it.id)] = {
            _ZONE: "battlefield",
            _CONTROLLER: it.controller,
            _TRAITS: (traits_of(it) | restrictions.get(it.id, 0)) & _COMPARED,
            "tapped": it.is_tapped,
            "face down": it.is_face_down,
            _HOST: root(hosts.get(it.id, 0)),
        }
        if it.is_creature:
            sizes = {"power": it.power or 0, "toughness": it.toughness or 0, "damage": it.damage}
            facts[root(it.id)] |= sizes
    for id, counts in counters.items():
        if id in SEATS or id in state.ids_in(Place.BATTLEFIELD):
            facts.get(root(id), {}).update(
                {_COUNTERS[kind]: n for kind, n in counts.items() if kind in _COUNTERS}
            )
    return facts


def arena_facts(step: LoggedStep, index: Index, before: Facts, after: Facts) -> Facts:
    """From those of its first and last states. Without triggers."""
    root, facts = index.root, {root: dict(aspects) for root, aspects in after.items()}
    # A copy that waits in exile to be cast, such as a prepared spell, is no object to the engine.
    moved, exiled = {root(move.id) for move in step.all(Moved)}, {_ZONE: "exile"}
    facts = {one: own for one, own in facts.items() if one in before or own != exiled}
    facts |= {
        one: {**exiled} for one in before.keys() - facts.keys() - moved if before[one] == exiled
    }
    for shuffle in step.all(Shuffled):
        facts |= {root(id): {_ZONE: "library"} for id in shuffle.old_ids}
        for id in shuffle.ids:
            if id not in shuffle.old_ids and facts.get(id) == {_ZONE: "library"}:
                del facts[id]
    was_in_play = {root(id): id for id in step.before.ids_in(Place.BATTLEFIELD)}
    for it in permanents_in(step.after):
        aspects = facts[root(it.id)]
        aspects[_RETURNED] = was_in_play.get(root(it.id), it.id) != it.id
        if root(it.id) not in was_in_play:
            aspects["attacking"] = it.attack_state == "Attacking"
        if root(it.id) not in before and not it.is_copy:
            aspects[_SUBTYPES] = _subtype_words(subtypes_of(it))
    for hit in step.all(Damaged):
        if root(hit.target) in before:
            aspects = facts.setdefault(root(hit.target), {})
            aspects[_DEALT] = int(aspects.get(_DEALT, 0)) + hit.amount
    shuffled = {id for shuffle in step.all(Shuffled) for id in shuffle.old_ids}
    scried = {id for scry in step.all(Scried) for id in (*scry.top, *scry.bottom)}
    for seat in SEATS:
        old, new = (state.ids_in(Place.LIBRARY, seat) for state in (step.before, step.after))
        bottom = next((id for id in reversed(old) if id in new or id in shuffled), 0)
        if bottom in shuffled:
            facts[seat][_SHUFFLED] = 1
        elif bottom:
            facts[seat][_SUNK] = len(new) - 1 - new.index(bottom)
        facts[seat][_SCRY] = len(scried.intersection(old))
        facts[seat][_SURVEIL] = any(
            note.number("SubCategory") == _SURVEILLING and seat in note.affected
            for note in step.notes("MultistepEffectStarted")
        )
    return facts


def _subtype_words(subtypes: tuple[str, ...]) -> str:
    """Arena writes them with no spaces or hyphens."""
    return "*" if "*" in subtypes else " ".join(sorted(re.sub(r"\W", "", one) for one in subtypes))


def our_facts(board: Board, start: Board, arena: Facts, looked_at: int) -> Facts:
    """Without triggers. The objects that the step made are named as Arena's that are most alike."""
    game = board.game
    new = {
        at: _aspects(board, at, start)
        for at in range(start.game.object_count, game.object_count)
        if game.objects[at].zone != Zone.NOWHERE and not board.is_delayed_trigger(at)
    }
    for root in [root for root in arena if root not in board.places]:
        if new:
            at = min(new, key=lambda at: len([*_differing(arena[root], new[at])]))
            board.name(at, root)
            del new[at]
    facts = {_UNNAMED + at: aspects for at, aspects in new.items()}
    for at, root in board.roots.items():
        if root > 0 and (aspects := _aspects(board, at, start)):
            facts[root] = aspects
            if _SUBTYPES not in arena.get(root, {}):
                aspects.pop(_SUBTYPES, None)
            if game.objects[at].traits & Trait.EXILED_ON_DEATH:
                # Arena keeps this as a counter, and the engine as a trait.
                other = _COUNTERS[Counter.OTHER]
                aspects[other] = arena.get(root, {}).get(other, 0)
    for at in range(start.game.log_size, game.log_size):
        entry = game.log[at % LOG_LENGTH]
        if entry.event == Event.IS_DAMAGED and entry.object_id in start.roots:
            aspects = facts.setdefault(start.roots[entry.object_id], {})
            aspects[_DEALT] = int(aspects.get(_DEALT, 0)) + entry.amount
        elif entry.event == Event.SCRIES and entry.object_id < len(SEATS):
            is_scry = entry.amount == Zone.BOTTOM
            facts[SEATS[entry.object_id]] |= {_SCRY: looked_at} if is_scry else {_SURVEIL: 1}
    for at, seat in enumerate(SEATS):
        facts[seat] |= _library(board, start, at)
    return facts


def _library(board: Board, start: Board, seat: int) -> Aspects:
    player, earlier = board.game.players[seat], start.game.players[seat]
    old, new = earlier.zones[Zone.LIBRARY], player.zones[Zone.LIBRARY]
    if player.dice.state != earlier.dice.state:
        return {_SHUFFLED: 1}
    members = new.members[: new.length]
    stayed = (at for at in old.members[: old.length] if at in members)
    return {_SUNK: next(map(members.index, stayed), 0)}


def _aspects(board: Board, at: int, start: Board) -> Aspects:
    obj = board.game.objects[at]
    if obj.zone == Zone.PLAYERS:
        aspects: Aspects = {"life": board.game.players[at].life}
    elif not in_play(obj):
        return {_ZONE: _ZONES[obj.zone]} if obj.zone in _ZONES else {}
    else:
        is_new = at >= start.game.object_count
        was_in_play = not is_new and in_play(start.game.objects[at])
        aspects = {
            _ZONE: "battlefield",
            _CONTROLLER: SEATS[obj.controller],
            _TRAITS: obj.traits & _COMPARED,
            "tapped": obj.status & Status.TAPPED != 0,
            "face down": obj.status & Status.FACE_DOWN != 0,
            _HOST: 0 if obj.host == NOTHING else board.roots.get(obj.host, _UNNAMED + obj.host),
            _RETURNED: was_in_play and obj.stamp != start.game.objects[at].stamp,
            "attacking": not was_in_play and obj.status & Status.ATTACKING != 0,
        }
        if is_new:
            aspects[_SUBTYPES] = _subtype_words(
                board.following.cards.definitions[obj.card].subtypes
            )
        if obj.traits & Trait.CREATURE:
            aspects |= {"power": obj.power, "toughness": obj.toughness, "damage": obj.damage}
    if any(obj.counters):
        aspects |= {name: obj.counters[kind] for kind, name in _COUNTERS.items()}
        aspects[_COUNTERS[Counter.OTHER]] = (
            obj.counters[Counter.OTHER] + obj.counters[Counter.SHIELD]
        )
    return aspects


def counted(facts: Facts, aspect: str, roots: list[int]) -> Facts:
    """With how often each root is listed."""
    return facts | {root: facts.get(root, {}) | {aspect: n} for root, n in Tally(roots).items()}


def unnamed(at: int) -> int:
    return _UNNAMED + at


def _differing(arena: Aspects, ours: Aspects) -> Iterator[str]:
    if arena == ours:
        return
    if arena.get(_ZONE) != ours.get(_ZONE):
        # All else about it follows from that.
        yield _ZONE
        arena, ours = (
            {name: one.get(name, 0) for name in (_DEALT, TRIGGERS)} for one in (arena, ours)
        )
    yield from (name for name in arena | ours if arena.get(name, 0) != ours.get(name, 0))


def differences(arena: Facts, ours: Facts) -> list[Difference]:
    none: Aspects = {}
    return [
        Difference(
            root, name, arena.get(root, none).get(name, 0), ours.get(root, none).get(name, 0)
        )
        for root in arena | ours
        for name in _differing(arena.get(root, none), ours.get(root, none))
    ]


def in_words(found: list[Difference], name: Callable[[int], str]) -> tuple[str, str]:
    """Arena's side, and ours."""
    sides: tuple[list[str], list[str]] = [], []
    for root, aspect, *values in found:
        for side, value, other in zip(sides, values, values[::-1], strict=True):
            side.append(f"{name(root)}: {_phrase(aspect, value, other, name)}")
    return "; ".join(sides[0]), "; ".join(sides[1])


def _phrase(aspect: str, value: int | str, other: int | str, name: Callable[[int], str]) -> str:
    if aspect == _ZONE:
        return _WHERE.get(value, f"in the {value}")
    if aspect == _TRAITS:
        differing = (trait for trait in Trait if trait & (int(value) ^ int(other)))
        return ", ".join(
            "not " * (not trait & int(value)) + words_for(trait) for trait in differing
        )
    if aspect in (_HOST, _CONTROLLER):
        return f"{aspect} {name(int(value)) if value else 'nothing'}"
    if isinstance(value, bool) or isinstance(other, bool) or aspect in (_SHUFFLED, _SURVEIL):
        return "not " * (not value) + aspect
    return f"{aspect} {value}"


def unnamed_name(board: Board, root: int) -> str:
    """Of an object that only the engine has."""
    if root < _UNNAMED:
        return ""
    return (
        f"a new {board.following.cards.definitions[board.game.objects[root - _UNNAMED].card].label}"
    )
