"""Why a step cannot be checked. This is decided from the log, before the engine's result is known."""

from collections.abc import Iterator
from enum import StrEnum

from draftbot.datasets.arena_games.events import (
    AbilityCreated,
    CountersChanged,
    Damaged,
    LifeChanged,
    Moved,
    Shuffled,
    TokenCreated,
)
from draftbot.datasets.arena_games.states import GameObject, Zone
from draftbot.games.magic.description import Ability, Definition
from draftbot.games.magic.logged.cards import Knowledge
from draftbot.games.magic.logged.positions import is_exact, unshown_effects
from draftbot.games.magic.vocabulary import Op
from draftbot.games.magic.vocabulary import Zone as EngineZone
from draftbot.lab.referee.board import PLACES, Replay
from draftbot.lab.referee.facts import Facts
from draftbot.lab.referee.steps import SEATS, LoggedStep, StepKind

_ZONES = (*PLACES, Zone.BATTLEFIELD, Zone.STACK)
_AUTOMATIC = (Op.CHOOSE_TYPE, Op.CHOOSE_COLOR, Op.PROLIFERATE)
_HIDDEN_ZONES = 1 << EngineZone.LIBRARY | 1 << EngineZone.HAND | 1 << EngineZone.LOOKED_AT
_EFFECTS = frozenset(
    {"LayeredEffect", "Qualification", "ReplacementEffect", "DisplayCardUnderCard", "Attachment"}
)


class Skip(StrEnum):
    INEXACT = "its card is not exact"
    TOUCHED = "another card that is not exact acts in it"
    NOT_ON_HAND = "a card in it is not on hand"
    UNCHECKED = "it rests on an effect of a step that did not agree or was skipped"
    AUTOMATIC = "a player named a type or colour, or proliferated, which the engine decides itself"
    HIDDEN = "it depends on a card that the log never shows"
    OUTSIDE = "a card comes from, or goes to, a zone that the engine lacks"
    LOST = "the log has lost part of it"
    TOGETHER = "Arena reported it together with another step"
    NO_POSITION = "the position cannot be set up"
    NO_CHANGE = "nothing that the log shows has changed, in Arena or in the engine"


def why_not(step: LoggedStep, replay: Replay, before: Facts, after: Facts) -> Skip | None:
    return next(_reasons(step, replay, before, after), None)


def is_lost(step: LoggedStep) -> bool:
    states = step.before, step.after
    in_play = ((s, id) for s in states for zone in _ZONES[-2:] for id in s.ids_in(zone))
    return (
        not step.is_finished
        or any(update.follows_gap for update in step.updates)
        or any(set(SEATS) != state.players.keys() for state in states)
        or any(place[0] == Zone.BATTLEFIELD for place in step.before.stale)
        or any(id not in state.objects for state, id in in_play)
    )


def _reasons(step: LoggedStep, replay: Replay, before: Facts, after: Facts) -> Iterator[Skip]:
    index = replay.index
    if not step.is_alone:
        yield Skip.TOGETHER
    if step.subject:
        yield from _of_subject(step, replay)
    if step.kind is StepKind.PHASE:
        return
    moves = step.all(Moved)
    shuffled = {id for shuffle in step.all(Shuffled) for id in shuffle.ids}
    made = {index.root(token.id) for token in step.all(TokenCreated)}
    for move in moves:
        root = index.root(move.id)
        if root in shuffled and root not in before:
            yield Skip.HIDDEN
        is_known = root in before or root in made or move.why == "Copy"
        if not (is_known and move.from_zone in _ZONES and move.to_zone in _ZONES):
            yield Skip.OUTSIDE
    targets = {*map(index.root, index.targets.get(step.subject, ()))}
    dealers = {index.source(hit.source) for hit in step.all(Damaged)}
    changed = {root for root in before | after if before.get(root) != after.get(root)}
    mana = {index.root(e.source) for e in step.all(AbilityCreated) if index.is_payment(e.id)}
    involved = (targets | dealers | changed) - {*SEATS}
    entered = made | {index.root(move.id) for move in moves if move.to_zone == Zone.BATTLEFIELD}
    for root in entered:
        it = next(
            (
                step.after.objects[m.id]
                for m in moves
                if index.root(m.id) == root and m.id in step.after.objects
            ),
            None,
        )
        if not (it and it.is_face_down and is_exact(it, index.cards)):
            yield from unless_exact(root, replay, Skip.TOUCHED)
    for root in involved - mana if step.kind is StepKind.RESOLUTION else ():
        was_drawn = any(index.root(m.id) == root and m.why == "Draw" for m in moves)
        if index.found(root).knowledge is Knowledge.NOT_ON_HAND and not was_drawn:
            yield Skip.NOT_ON_HAND
    yield from _of_effects(step, replay, involved - mana)
    if any(
        change.source in index.actions and index.is_payment(change.source)
        for change in _side_effects(step)
    ):
        yield Skip.NO_POSITION


def _side_effects(step: LoggedStep) -> list[Damaged | LifeChanged | CountersChanged]:
    return [*step.all(Damaged), *step.all(LifeChanged), *step.all(CountersChanged)]


def _of_subject(step: LoggedStep, replay: Replay) -> Iterator[Skip]:
    index = replay.index
    it, source = index.objects.get(step.subject), index.source(step.subject)
    if it is None:
        yield Skip.LOST
        return
    is_face_down = it.is_face_down and is_exact(it, index.cards)
    yield from () if is_face_down else unless_exact(source, replay, Skip.INEXACT)
    if it.kind == "Ability" and it.id not in replay.memory.pending and not is_printed(it, replay):
        yield Skip.UNCHECKED
    looks_at = {move.id for move in step.all(Moved) if move.why != "Draw"}
    is_hidden = any(index.found(id).knowledge is Knowledge.HIDDEN for id in looks_at)
    if is_hidden and _asks_about_hidden_cards(replay.definitions[index.found(source).key]):
        yield Skip.HIDDEN


def is_printed(ability: GameObject, replay: Replay) -> bool:
    """Whether its source had it with no effect granting it."""
    return ability.card in replay.index.printed_abilities[replay.index.source(ability.id)]


def unless_exact(root: int, replay: Replay, reason: Skip) -> Iterator[Skip]:
    found = replay.index.found(root)
    if found.knowledge is Knowledge.EXACT:
        yield from [Skip.AUTOMATIC] if _is_automatic(found.key, replay) else []
    else:
        others = {Knowledge.NOT_ON_HAND: Skip.NOT_ON_HAND, Knowledge.HIDDEN: Skip.HIDDEN}
        yield others.get(found.knowledge, reason)


def is_followed(root: int, replay: Replay) -> bool:
    """Whether the engine should know all that this card does."""
    return not any(unless_exact(root, replay, Skip.INEXACT))


def _of_effects(step: LoggedStep, replay: Replay, involved: set[int]) -> Iterator[Skip]:
    """Of those that begin or end in the step, or that hold for an object in it."""
    index, before, after = replay.index, step.before.lasting, step.after.lasting
    for id, note in unshown_effects(step.before, index.cards):
        is_involved = any(index.root(each) in involved for each in note.affected)
        if is_involved and id not in replay.memory.explained:
            yield from unless_exact(index.source(note.source), replay, Skip.TOUCHED)
            yield Skip.UNCHECKED
    notes = {id: n for update in step.updates for id, n in update.after.lasting.items()} | {
        **before
    }
    for id, note in notes.items():
        if _EFFECTS.isdisjoint(note.kinds) or "Counter" in note.kinds:
            continue
        source = index.source(note.number("ReplacementSourceZcid") or note.source)
        if index.first_seen(source) is None:
            continue
        is_involved = any(index.root(each) in involved for each in note.affected)
        is_static = "sourceAbilityGRPID" not in note.numbers and note.source in step.before.ids_in(
            Zone.BATTLEFIELD
        )
        if id not in before or (is_static and (is_involved or note != after.get(id))):
            yield from unless_exact(source, replay, Skip.TOUCHED)
        elif (
            "DisplayCardUnderCard" in note.kinds
            and id not in after
            and id not in replay.memory.explained
        ):
            yield Skip.UNCHECKED


def _abilities_in(abilities: tuple[Ability, ...]) -> Iterator[Ability]:
    for ability in abilities:
        yield ability
        yield from _abilities_in(ability.modes)
        yield from _abilities_in(tuple(one.ability for one in ability.effects if one.ability))


def _is_automatic(key: str, replay: Replay) -> bool:
    abilities = _abilities_in(replay.definitions[key].abilities)
    return any(effect.op in _AUTOMATIC for ability in abilities for effect in ability.effects)


def _asks_about_hidden_cards(card: Definition) -> bool:
    effects = (effect for ability in _abilities_in(card.abilities) for effect in ability.effects)
    return any(
        wanted.zones & _HIDDEN_ZONES
        and (wanted.all_traits or wanted.any_traits or wanted.any_subtypes or wanted.stat)
        for effect in effects
        for wanted in effect.filters
    )
