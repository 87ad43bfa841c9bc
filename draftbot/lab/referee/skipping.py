"""Why a step cannot be checked. This is decided from the log, before the engine's result is known."""

from collections.abc import Iterator
from enum import StrEnum

from draftbot.datasets.arena_games.events import (
    CountersChanged,
    Damaged,
    LifeChanged,
    Moved,
    Shuffled,
    TokenCreated,
)
from draftbot.datasets.arena_games.states import Annotation, Zone
from draftbot.games.magic import vocabulary
from draftbot.games.magic.description import Ability, Effect
from draftbot.games.magic.logged.cards import Knowledge
from draftbot.games.magic.logged.positions import is_exact, permanents_in, unshown_effects
from draftbot.games.magic.logged.words import traits_of
from draftbot.games.magic.vocabulary import Kind, Op, Rule
from draftbot.lab.referee.board import PLACES, Following
from draftbot.lab.referee.facts import Facts
from draftbot.lab.referee.steps import SEATS, LoggedStep, StepKind

_ZONES = (*PLACES, Zone.BATTLEFIELD, Zone.STACK)
_HIDDEN_ZONES = sum(1 << vocabulary.Zone[name] for name in ("LIBRARY", "HAND", "LOOKED_AT"))
_EFFECTS = frozenset(
    {"LayeredEffect", "Qualification", "ReplacementEffect", "DisplayCardUnderCard", "Attachment"}
)
_TO_A_GRAVEYARD = ("Discard", "Destroy", "Sacrifice", "Mill", "Surveil", "Countered", "SBA_")


class Skip(StrEnum):
    INEXACT = "its card is not exact"
    TOUCHED = "another card that is not exact acts in it"
    NOT_ON_HAND = "a card in it is not on hand"
    UNCHECKED = "it rests on an earlier step that was skipped or disagreed"
    AUTOMATIC = "a player made a choice that the engine makes by itself"
    MANA = "a mana ability did more than tap or sacrifice"
    HIDDEN = "it depends on a card that the log never shows"
    OUTSIDE = "a card came from, or went to, a zone that the engine lacks"
    LOST = "the log lacks part of it, or of its turn"
    TOGETHER = "Arena reported it together with another step"
    NO_POSITION = "the position cannot be set up"
    NO_CHANGE = "nothing that the log shows has changed, in Arena or in the engine"


def is_lost(step: LoggedStep, following: Following) -> bool:
    before, after = step.before, step.after
    shown = ((state, state.ids_in(zone)) for state in (before, after) for zone in _ZONES[-2:])
    return (
        not step.is_finished
        or after.turn.number in following.index.turns_with_gaps
        or before.stale != after.stale
        or (step.kind is StepKind.RESOLUTION and step.subject not in before.ids_in(Zone.STACK))
        or any(set(SEATS) != state.players.keys() for state in (before, after))
        or any(id not in state.objects for state, ids in shown for id in ids)
    )


def why_not(step: LoggedStep, following: Following, before: Facts, after: Facts) -> Skip | None:
    """For a step that is not lost."""
    return next(_reasons(step, following, before, after), None)


def why_unfollowed(root: int, following: Following, if_inexact: Skip) -> Skip | None:
    """None if the engine should know all that this card does."""
    index = following.index
    knowledge = index.found(root).knowledge
    originals = map(index.cards.by_id, index.copied.get(index.root(root), ()))
    if not all(found and found.knowledge is Knowledge.EXACT for found in originals):
        return Skip.TOUCHED
    if knowledge is Knowledge.EXACT:
        names = (one.op in (Op.CHOOSE_TYPE, Op.CHOOSE_COLOR) for one in _effects(root, following))
        return Skip.AUTOMATIC if any(names) else None
    others = {Knowledge.NOT_ON_HAND: Skip.NOT_ON_HAND, Knowledge.HIDDEN: Skip.HIDDEN}
    return others.get(knowledge, if_inexact)


def is_followed(root: int, following: Following) -> bool:
    return why_unfollowed(root, following, Skip.INEXACT) is None


def has_bystander(step: LoggedStep, following: Following) -> bool:
    """Whether a permanent is there that could have done what the log does not put down to it."""
    return not all(is_followed(it.id, following) for it in permanents_in(step.before))


def _acting(root: int, following: Following) -> list[Skip]:
    return [reason] if (reason := why_unfollowed(root, following, Skip.TOUCHED)) else []


def _reasons(step: LoggedStep, following: Following, before: Facts, after: Facts) -> Iterator[Skip]:
    index = following.index
    if not step.is_alone:
        yield Skip.TOGETHER
    if step.subject:
        yield from _of_subject(step, following)
    if step.kind is StepKind.PHASE:
        return
    yield from _of_moves(step, following, before)
    mana = index.mana_sources(step)
    changes = (e for e in step.events if isinstance(e, Damaged | LifeChanged | CountersChanged))
    if any(index.is_payment(one.source) or index.root(one.source) in mana for one in changes):
        yield Skip.MANA
    targets = {*map(index.root, index.targets.get(step.subject, ()))}
    dealers = {index.source(hit.source) for hit in step.all(Damaged)}
    changed = {root for root in before | after if before.get(root) != after.get(root)}
    drawn = {index.root(move.id) for move in step.all(Moved) if move.why == "Draw"}
    involved = (targets | dealers | changed) - {*SEATS} - mana - drawn
    is_unknown = (index.found(root).knowledge is Knowledge.NOT_ON_HAND for root in involved)
    if step.kind is StepKind.RESOLUTION and any(is_unknown):
        yield Skip.NOT_ON_HAND
    yield from _of_effects(step, following, involved)
    yield from _of_own_changes(step, following, targets)


def _of_subject(step: LoggedStep, following: Following) -> Iterator[Skip]:
    index = following.index
    it, source = index.objects.get(step.subject), index.source(step.subject)
    if it is None:
        yield Skip.LOST
        return
    is_face_down = it.is_face_down and is_exact(it, index.cards)
    if not is_face_down and (reason := why_unfollowed(source, following, Skip.INEXACT)):
        yield reason
    if it.kind == "Ability" and not (it.id in following.memory.pending or index.is_printed(it.id)):
        yield Skip.UNCHECKED
    casts = (move for move in step.all(Moved) if move.id == it.id and move.from_zone == Zone.EXILE)
    card = following.definitions[index.found(source).key]
    if any(casts) and any(one.rules & Rule.AS_COPY for one in card.abilities):
        yield Skip.OUTSIDE
    kind = Kind.ACTIVATED if it.id in index.actions else Kind.TRIGGERED
    effects = [*_effects(source, following, kind if it.kind == "Ability" else Kind.CAST)]
    if step.kind is StepKind.RESOLUTION and any(one.op == Op.PROLIFERATE for one in effects):
        yield Skip.AUTOMATIC
    picked = (index.found(move.id) for move in step.all(Moved) if move.why != "Draw")
    if any(found.knowledge is Knowledge.HIDDEN for found in picked) and any(
        wanted.zones & _HIDDEN_ZONES
        and (wanted.all_traits or wanted.any_traits or wanted.any_subtypes or wanted.stat)
        for effect in effects
        for wanted in effect.filters
    ):
        yield Skip.HIDDEN


def _of_moves(step: LoggedStep, following: Following, before: Facts) -> Iterator[Skip]:
    index = following.index
    shuffled = {id for shuffle in step.all(Shuffled) for id in shuffle.ids}
    made = {index.root(token.id) for token in step.all(TokenCreated)}
    for root in made:
        yield from _acting(root, following)
    for move in step.all(Moved):
        root, it = index.root(move.id), step.after.objects.get(move.id)
        is_new = root not in before and root not in shuffled
        waits = move.to_zone == Zone.EXILE or (
            move.from_zone == Zone.EXILE and move.to_zone not in _ZONES
        )
        if move.why == "Copy" or (is_new and waits):
            continue
        if root not in before and root not in made:
            yield Skip.HIDDEN if root in shuffled else Skip.OUTSIDE
        if move.from_zone not in _ZONES or move.to_zone not in _ZONES:
            yield Skip.OUTSIDE
        if move.why == "SBA_LegendRule":
            yield Skip.AUTOMATIC
        is_face_down = it and it.is_face_down and is_exact(it, index.cards)
        if move.to_zone == Zone.BATTLEFIELD and not is_face_down:
            yield from _acting(root, following)
        is_replaced = move.to_zone == Zone.EXILE and move.why.startswith(_TO_A_GRAVEYARD)
        if is_replaced and has_bystander(step, following):
            yield Skip.TOUCHED


def _of_effects(step: LoggedStep, following: Following, involved: set[int]) -> Iterator[Skip]:
    """Of the lasting effects that begin or end in the step, or that hold for an object in it."""
    index, explained = following.index, following.memory.explained
    before, after = step.before.lasting, step.after.lasting

    def is_involved(note: Annotation) -> bool:
        return any(index.root(id) in involved for id in note.affected)

    for id, note in unshown_effects(step.before, index.cards):
        if is_involved(note) and id not in explained:
            is_a_card = index.first_seen(source := index.source(note.source))
            yield from (_acting(source, following) if is_a_card else []) or [Skip.UNCHECKED]
    for note in step.notes("ReplacementEffectApplied"):
        if index.first_seen(source := index.source(note.source)):
            yield from _acting(source, following)
    notes = {id: note for update in step.updates for id, note in update.after.lasting.items()}
    for id, note in (notes | dict(before)).items():
        source = index.source(note.number("ReplacementSourceZcid") or note.source)
        if _EFFECTS.isdisjoint(note.kinds) or not index.first_seen(source):
            continue
        is_in_play = note.source in step.before.ids_in(Zone.BATTLEFIELD)
        is_static = is_in_play and "sourceAbilityGRPID" not in note.numbers
        if id not in before or (is_static and (is_involved(note) or note != after.get(id))):
            yield from _acting(source, following)
        if "DisplayCardUnderCard" in note.kinds and id not in after and id not in explained:
            yield Skip.UNCHECKED


def _of_own_changes(step: LoggedStep, following: Following, targets: set[int]) -> Iterator[Skip]:
    """A permanent whose size or keywords change, with nothing done to it, has changed itself."""
    acted_on = {change.target for change in step.all(CountersChanged)}
    acted_on |= {id for note in step.notes("PowerToughnessModCreated") for id in note.affected}
    for id, note in step.after.lasting.items():
        if "LayeredEffect" in note.kinds and id not in step.before.lasting:
            acted_on |= {*note.affected} - {note.source}
    for it in permanents_in(step.after):
        old = step.before.objects.get(it.id, it)
        is_same = (old.power, old.toughness, traits_of(old)) == (
            it.power,
            it.toughness,
            traits_of(it),
        )
        if not (is_same or it.id in acted_on or following.index.root(it.id) in targets):
            yield from _acting(it.id, following)


def _effects(root: int, following: Following, kind: Kind | None = None) -> Iterator[Effect]:
    card = following.definitions[following.index.found(root).key]
    abilities = (*card.abilities, *(card.back.abilities if card.back else ()))
    return _effects_in([one for one in abilities if kind in (None, one.kind)])


def _effects_in(abilities: list[Ability]) -> Iterator[Effect]:
    for ability in abilities:
        yield from ability.effects
        granted = (effect.ability for effect in ability.effects if effect.ability)
        yield from _effects_in([*ability.modes, *granted])
