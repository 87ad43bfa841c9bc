"""A logged game cut into steps: each resolution, combat damage, play, declaration and phase."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TypeVar

from draftbot.datasets.arena_games.events import (
    AbilityCreated,
    Event,
    ManaPaid,
    Moved,
    Renumbered,
    Resolved,
    Resolving,
    Tapped,
)
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.datasets.arena_games.game import Step as Update
from draftbot.datasets.arena_games.states import Annotation, GameObject, GameState, Zone
from draftbot.games.magic.logged.cards import HIDDEN, ArenaCards, Found
from draftbot.games.magic.logged.words import step_of
from draftbot.games.magic.vocabulary import Step

Wanted = TypeVar("Wanted", bound=Event)

SEATS = (1, 2)
"""Arena's. The engine's are one less."""
CARD_KINDS = ("Card", "Token")
_PAYING = (4, 12)
"""The types of Arena's actions that make mana, or stand in for it as convoke does."""


class StepKind(StrEnum):
    RESOLUTION = "resolution"
    DAMAGE = "combat damage"
    ATTACK = "attack"
    BLOCK = "block"
    PLAY = "play"
    PHASE = "phase"


@dataclass
class LoggedStep:
    """It lasts until the next begins, so it ends with its triggers on the stack."""

    kind: StepKind
    subject: int = 0
    """The id of what resolves or is played."""
    updates: list[Update] = field(default_factory=list)
    is_finished: bool = True
    is_alone: bool = True
    """False if Arena reported it in one update with another."""

    @property
    def before(self) -> GameState:
        return self.updates[0].before

    @property
    def after(self) -> GameState:
        return self.updates[-1].after

    @cached_property
    def events(self) -> list[Event]:
        return [event for update in self.updates for event in update.events]

    def all(self, kind: type[Wanted]) -> list[Wanted]:
        return [event for event in self.events if isinstance(event, kind)]

    def notes(self, kind: str) -> list[Annotation]:
        return [note for note in self.all(Annotation) if kind in note.kinds]


class Index:
    """What the whole log tells of each id. A *root* is an object's first id, or a seat."""

    def __init__(self, game: LoggedGame, cards: ArenaCards) -> None:
        self.cards, self.seat = cards, game.seat
        self.printed_abilities: dict[int, set[int]] = defaultdict(set)
        """By root, of all its faces."""
        self.objects: dict[int, GameObject] = {}
        """As first seen, by id."""
        self.actions: dict[int, Annotation] = {}
        self.payments: dict[int, list[ManaPaid]] = defaultdict(list)
        self.targets: dict[int, tuple[int, ...]] = {}
        self.notes: dict[int, list[Annotation]] = defaultdict(list)
        """The lasting annotations that each id was the source of."""
        self.copied: dict[int, set[int]] = defaultdict(set)
        """By root, the cards that it ever becomes a copy of."""
        self.turns_with_gaps = {u.after.turn.number for u in game.steps if u.follows_gap}
        self._activated: set[int] = set()
        self._roots: dict[int, int] = {}
        self._seen: dict[int, GameObject] = {}
        self._found: dict[int, Found] = {}
        for update in game.steps:
            self._read(update)

    def _read(self, update: Update) -> None:
        for event in update.events:
            if isinstance(event, Renumbered):
                self._roots[event.id] = self.root(event.old_id)
            elif isinstance(event, ManaPaid):
                self.payments[event.spell].append(event)
            elif isinstance(event, Annotation) and "UserActionTaken" in event.kinds:
                self.actions |= dict.fromkeys(event.affected, event)
        if _begins_activation(update):
            self._activated.update(
                one.id for one in update.events if isinstance(one, AbilityCreated)
            )
        for it in update.changed():
            self.objects.setdefault(it.id, it)
            is_copying = any(it.id in n.affected for n in update.after.annotations("CopiedObject"))
            if it.kind not in ("Ability", "TriggerHolder", "Emblem") and not is_copying:
                notes = update.after.annotations("AddAbility") if it.abilities else ()
                granted = (n.numbers.get("grpid", ()) for n in notes if it.id in n.affected)
                self.printed_abilities[self.source(it.id)] |= {*it.abilities}.difference(*granted)
            if it.kind in CARD_KINDS and (found := self.cards.of(it)) is not HIDDEN:
                self._found[self.root(it.id)] = found
                self._seen.setdefault(self.root(it.id), it)
        before, after = update.before, update.after
        for id, note in after.lasting.items() if after.lasting is not before.lasting else ():
            if before.lasting.get(id) is not note:
                self.notes[note.source].append(note)
                for copy in note.affected if "CopiedObject" in note.kinds else ():
                    self.copied[self.root(copy)].add(note.number("copyFromGrpid"))
                targets = after.targets(note.source) if "TargetSpec" in note.kinds else ()
                if len(targets) > len(self.targets.get(note.source, ())):
                    self.targets[note.source] = targets

    def root(self, id: int) -> int:
        return self._roots.get(id, id)

    def found(self, id: int) -> Found:
        """Even if the log shows it only later."""
        return self._found.get(self.root(id), HIDDEN)

    def first_seen(self, id: int) -> GameObject | None:
        return self._seen.get(self.root(id))

    @property
    def keys(self) -> set[str]:
        return {HIDDEN.key, *(found.key for found in self._found.values())}

    def source(self, id: int) -> int:
        """The root of the card or token that an ability, a half or a delayed trigger is from."""
        passed = set()
        while (it := self.objects.get(id)) and it.kind not in CARD_KINDS and id not in passed:
            passed.add(id)
            id = it.parent
        return self.root(id)

    def notes_of(self, id: int, kind: str) -> list[Annotation]:
        return [note for note in self.notes.get(id, ()) if kind in note.kinds]

    def is_payment(self, id: int) -> bool:
        return id in self.actions and self.actions[id].number("actionType") in _PAYING

    def triggers(self, step: LoggedStep) -> list[AbilityCreated]:
        made = (event for event in step.all(AbilityCreated) if event.id in self.objects)
        return [event for event in made if not self.is_activated(event.id)]

    def dropped(self, step: LoggedStep) -> list[int]:
        """The sources of abilities that never reach the stack, which may or may not have triggered."""
        made = (event for event in step.all(AbilityCreated) if event.id not in self.objects)
        return [self.source(event.source) for event in made if not self.is_activated(event.id)]

    def is_activated(self, id: int) -> bool:
        """Even if the player never finished paying."""
        return id in self.actions or id in self._activated

    def is_printed(self, ability: int) -> bool:
        """Whether its source had it with no effect granting it."""
        return self.objects[ability].card in self.printed_abilities[self.source(ability)]

    def mana_sources(self, step: LoggedStep) -> set[int]:
        """The roots of what was tapped or sacrificed to pay."""
        used = (event for event in step.events if isinstance(event, Tapped | Moved))
        return {self.root(event.id) for event in used if self.is_payment(event.source)}


def _begins_activation(update: Update) -> bool:
    """An ability with no cause. A trigger comes in one update with what triggered it."""
    new = (note for id, note in update.after.lasting.items() if id not in update.before.lasting)
    return (
        [type(event) for event in update.events] == [AbilityCreated]
        and update.after.turn[:4] == update.before.turn[:4]
        and not any(it.kind in CARD_KINDS for it in update.changed())
        and all({"TargetSpec", "TriggeringObject"}.isdisjoint(note.kinds) for note in new)
    )


def steps_of(game: LoggedGame, index: Index) -> list[LoggedStep]:
    steps: list[LoggedStep] = []
    for update in game.steps:
        last = steps[-1] if steps else None
        is_open = last and not last.is_finished and update.after.turn[:4] == update.before.turn[:4]
        if last and is_open and last.subject in update.before.ids_in(Zone.STACK):
            started = [step for step in _started(update, index) if step.kind is StepKind.RESOLUTION]
            started = [step for step in started if step.subject != last.subject]
        else:
            started = list(_started(update, index))
        steps += started
        for step in started or steps[-1:]:
            step.updates.append(update)
            step.is_alone &= len(started) < 2
            step.is_finished |= _finishes(update, step)
    return steps


def _finishes(update: Update, step: LoggedStep) -> bool:
    if step.kind is StepKind.RESOLUTION:
        return step.subject not in update.after.ids_in(Zone.STACK)
    return any(
        isinstance(note, Annotation)
        and "UserActionTaken" in note.kinds
        and step.subject in note.affected
        for note in update.events
    )


def _started(update: Update, index: Index) -> Iterator[LoggedStep]:
    before, after = update.before, update.after
    stack, step = before.ids_in(Zone.STACK), step_of(after)
    # Arena sometimes leaves out the start.
    marks = (event for event in update.events if isinstance(event, Resolving | Resolved))
    resolving = [*dict.fromkeys(event.id for event in marks if not index.is_payment(event.id))]
    if not resolving and stack and _fizzles(update, stack[0]):
        resolving = [stack[0]]
    for id in resolving:
        yield LoggedStep(StepKind.RESOLUTION, id, is_finished=False)
    if (step, after.turn.number) != (step_of(before), before.turn.number):
        is_damage = step in (Step.FIRST_STRIKE, Step.DAMAGE)
        yield LoggedStep(StepKind.DAMAGE if is_damage else StepKind.PHASE)
    elif resolving:
        return
    elif (played := _played(update, index)) is not None:
        yield LoggedStep(StepKind.PLAY, played, is_finished=not played)
    elif step == Step.ATTACKERS and _newly(update, "attack_state", ("Attacking",)):
        yield LoggedStep(StepKind.ATTACK)
    elif step == Step.BLOCKERS and _newly(update, "block_state", ("Blocked", "Unblocked")):
        yield LoggedStep(StepKind.BLOCK)


def _fizzles(update: Update, id: int) -> bool:
    """Arena removes what has no legal target left, with no word of its resolving."""
    return id not in update.after.ids_in(Zone.STACK) and bool(update.before.targets(id))


def _played(update: Update, index: Index) -> int | None:
    """0 if a player only makes mana."""
    ids: list[int] = []
    for event in update.events:
        is_cast = isinstance(event, Moved) and event.why in ("CastSpell", "PlayLand")
        is_activation = isinstance(event, AbilityCreated) and index.is_activated(event.id)
        if isinstance(event, Moved | AbilityCreated) and (is_cast or is_activation):
            ids.append(event.id)
        elif isinstance(event, Tapped) and index.is_payment(event.source):
            ids.append(event.source)
        elif isinstance(event, Annotation) and "UserActionTaken" in event.kinds:
            ids += event.affected
    return next((id for id in ids if not index.is_payment(id)), 0) if ids else None


def _newly(update: Update, state: str, values: tuple[str, ...]) -> bool:
    old = update.before.objects
    return any(
        getattr(it, state) in values and getattr(old.get(it.id, it), state) not in values
        for it in update.changed()
    )
