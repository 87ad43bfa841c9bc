"""From one state of a game to the next, keeping track of each card through its changing ids."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from draftbot.datasets.arena_games import messages
from draftbot.datasets.arena_games.events import Event, Moved, Renumbered, Shuffled
from draftbot.datasets.arena_games.game import Cards, Step
from draftbot.datasets.arena_games.messages import Fields
from draftbot.datasets.arena_games.states import (
    FACE_DOWN,
    Annotation,
    GameObject,
    GameState,
    Known,
    Place,
    Zone,
)

Key = TypeVar("Key")
Value = TypeVar("Value")

_SHARED = (Zone.PENDING, Zone.COMMAND, Zone.STACK, Zone.BATTLEFIELD, Zone.EXILE, Zone.LIMBO)
_OWNED = (Zone.HAND, Zone.LIBRARY, Zone.GRAVEYARD, Zone.SIDEBOARD)
_USUAL_PLACES: dict[int, Place] = {
    **{25 + at: (zone.value, 0) for at, zone in enumerate(_SHARED)},
    **{27 + 4 * seat + at: (zone.value, seat) for seat in (1, 2) for at, zone in enumerate(_OWNED)},
    **{17 + seat: (Zone.REVEALED.value, seat) for seat in (1, 2)},
}
"""By zone id, for a game whose first state is lost. What Arena lists takes their place."""
_FRONT_FACE_UP = (Zone.HAND, Zone.LIBRARY, Zone.GRAVEYARD)
_NOWHERE = ("", 0)


class Updater:
    def __init__(self, seat: int, deck: Cards) -> None:
        self._seat, self._deck = seat, frozenset(deck)
        self._places = dict(_USUAL_PLACES)
        self._first_ids: dict[int, int] = {}
        self._printed: dict[int, int] = {}
        """By first id, as is the next."""
        self._extra: set[int] = set()

    def step(self, before: GameState, fields: Fields, is_full: bool, follows_gap: bool) -> Step:
        """Raises one of `logged.MISSHAPEN`."""
        base = GameState() if is_full else before
        listed = {}
        for zone in fields.get("zones", ()):
            place = self._places[int(zone["zoneId"])] = messages.place(zone)
            if place[0] != Zone.LIMBO:
                listed[place] = messages.ids(zone.get("objectInstanceIds", ()))
        # A whole state repeats the annotations of the one that it restores.
        notes = [] if is_full else fields.get("annotations", [])
        events = self._events(note for _, note in messages.annotations(notes))
        objects = {it.id: it for it in map(self._object, fields.get("gameObjects", ()))}
        players = {it.seat: it for it in map(messages.player, fields.get("players", ()))}
        lasting = dict(messages.annotations(fields.get("persistentAnnotations", ())))
        is_lost = follows_gap and not is_full
        stale = frozenset(self._places.values()) if is_lost else base.stale
        after = GameState(
            int(fields.get("gameStateId", 0)),
            messages.turn_info(fields["turnInfo"]) if "turnInfo" in fields else base.turn,
            updated(base.players, players),
            updated(base.zones, listed),
            updated(base.objects, objects, fields.get("diffDeletedInstanceIds", ())),
            updated(base.lasting, lasting, fields.get("diffDeletedPersistentAnnotationIds", ())),
            before.known,
            base.is_reliable and not is_lost,
            stale and stale.difference(listed),
        )
        if events or objects or listed:
            if (known := self._known(before, after, events, objects.values())) != before.known:
                after = replace(after, known=known)
            events = [self._named(event, before, after) for event in events]
        return Step(before, after, tuple(events), follows_gap=follows_gap)

    def undo(self, steps: Iterable[Step]) -> None:
        """Arena uses the ids of these steps again."""
        for step in steps:
            for event in step.events:
                if isinstance(event, Renumbered):
                    self._first_ids.pop(event.id, None)

    def _events(self, notes: Iterable[Annotation]) -> list[Event]:
        events: list[Event] = []
        old_ids: dict[int, int] = {}
        for note in notes:
            if note.kinds[0] == "ZoneTransfer":
                events += (self._move(note, id, old_ids.pop(id, id)) for id in note.affected)
                continue
            for event in messages.events_of(note):
                if isinstance(event, Renumbered):
                    old_ids[event.id] = event.old_id
                    self._first_ids[event.id] = self._first_id(event.old_id)
                events.append(event)
        return events

    def _first_id(self, id: int) -> int:
        return self._first_ids.get(id, id)

    def _move(self, note: Annotation, id: int, old_id: int) -> Moved:
        origin, goal = (
            self._places.get(note.number(key), _NOWHERE) for key in ("zone_src", "zone_dest")
        )
        why, first_id = note.words.get("category", ""), self._first_id(id)
        if why == "Conjure" or origin[0] == Zone.SIDEBOARD:
            self._extra.add(first_id)
        return Moved(
            id, old_id, first_id, origin[0], goal[0], why, note.source, origin[1] or goal[1]
        )

    def _named(self, event: Event, before: GameState, after: GameState) -> Event:
        if not isinstance(event, Moved):
            return event
        it = after.objects.get(event.id) or before.objects.get(event.old_id)
        card = it.printed if it else self._printed.get(event.first_id, 0)
        return replace(event, owner=it.owner if it else event.owner, card=card)

    def _object(self, fields: Fields) -> GameObject:
        it = messages.game_object(fields, self._places.get(fields.get("zoneId", 0), _NOWHERE)[0])
        first_id, printed = self._first_id(it.id), it.card
        if it.kind == "Card":
            printed = self._printed[first_id] = self._printed_of(it, self._printed.get(first_id, 0))
            if it.zone in (Zone.SIDEBOARD, Zone.COMMAND) and printed not in self._deck:
                self._extra.add(first_id)
        if (first_id, printed) == (it.id, it.card) and first_id not in self._extra:
            return it
        return it._replace(first_id=first_id, printed=printed, is_extra=first_id in self._extra)

    def _printed_of(self, it: GameObject, earlier: int) -> int:
        """A card in play or on the stack may go by its back face or its adventure."""
        if it.owner == self._seat:
            for card in (earlier, it.card, it.other_face):
                if card in self._deck:
                    return card
        is_front = it.zone in _FRONT_FACE_UP or it.zone == Zone.EXILE
        return it.card if earlier <= FACE_DOWN or (is_front and it.card > FACE_DOWN) else earlier

    def _known(
        self, before: GameState, after: GameState, events: list[Event], seen: Iterable[GameObject]
    ) -> tuple[Known, ...]:
        """A card that the player has seen stays known while it keeps its id in the library."""
        library = after.ids_in(Zone.LIBRARY, self._seat)
        if library is before.ids_in(Zone.LIBRARY, self._seat) and not any(
            it.zone == Zone.LIBRARY for it in seen
        ):
            return before.known
        here = set(library)
        groups = [group for group in before.known if len(group.ids) > 1]
        for event in events:
            if isinstance(event, Shuffled) and 0 < len(event.ids) == len(event.old_ids):
                # Such as cards put on the bottom in a random order.
                cards = [self._printed.get(self._first_id(id), 0) for id in event.old_ids]
                groups.append(Known(event.ids, tuple(sorted(cards))))
        groups = [
            group
            for group in groups
            if here > set(group.ids)
            and min(group.cards) > FACE_DOWN
            and library[0] not in group.ids
        ]
        grouped = {id for group in groups for id in group.ids}
        return tuple(groups) + tuple(
            Known((id,), (card,))
            for id in library
            if (card := self._printed.get(self._first_id(id), 0)) > FACE_DOWN and id not in grouped
        )


def updated(
    old: Mapping[Key, Value], changes: Mapping[Key, Value], deleted: Iterable[Key] = ()
) -> Mapping[Key, Value]:
    """`old` itself if nothing is different, and with its own values where they are the same."""
    if changes:
        changes = {key: value for key, value in changes.items() if old.get(key) != value}
    if not (changes or deleted):
        return old
    new = {**old, **changes}
    for key in deleted:
        new.pop(key, None)
    return new
