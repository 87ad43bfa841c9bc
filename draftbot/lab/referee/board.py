"""A logged state in the engine, with what earlier steps left that no state shows."""

from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from draftbot.datasets.arena_games import events as logged
from draftbot.datasets.arena_games.states import GameState
from draftbot.datasets.arena_games.states import Zone as Place
from draftbot.engine_kit.plain import as_plain, new_plain
from draftbot.games.magic.engine import zones
from draftbot.games.magic.engine.basics import add, in_play, object_bit
from draftbot.games.magic.engine.events import record
from draftbot.games.magic.logged.positions import cards_in, players_of
from draftbot.games.magic.logged.words import SHOWN_COUNTERS, counter_of, counters_in, step_of
from draftbot.games.magic.setting_up import Layout, link
from draftbot.games.magic.state import NOTHING, Game, GameObject, Modifier
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    CAST_STATUS,
    PERMANENT_TYPES,
    Counter,
    Event,
    Rule,
    Status,
    Zone,
    union,
)
from draftbot.lab.referee.steps import SEATS, Index, LoggedStep

PLACES = {
    Place.LIBRARY: Zone.LIBRARY, Place.HAND: Zone.HAND, Place.GRAVEYARD: Zone.GRAVEYARD,
    Place.EXILE: Zone.EXILE,
}  # fmt: skip
_SHOWN_STATUS = union(
    Status.TAPPED, Status.ATTACKING, Status.BLOCKING, Status.BLOCKED, Status.DECIDED, Status.NEW,
    Status.SICK, Status.FACE_DOWN, Status.TRANSFORMED, Status.DEATHTOUCHED, Status.HAS_COUNTERS,
    Status.HAS_PLUS_COUNTERS, Status.HAS_MINUS_COUNTERS, Status.OFFERED,
)  # fmt: skip
_UNSHOWN_COUNTERS = [kind for kind in Counter if kind not in SHOWN_COUNTERS]
_OF_A_SPELL = ("x", "mana_spent", "colors_spent", "treasure_spent")
_UNSHOWN = (
    *_OF_A_SPELL, "link_stamp", "playable_from", "playable_until", "price", "used_this_turn",
    "used_ever", "copy_until",
)  # fmt: skip
_LAST_KNOWN = ("power", "toughness", "damage", "host_stamp")


class Kept(NamedTuple):
    """An object as the engine last had it. The other objects that it names are roots."""

    obj: GameObject
    id: int
    link: int
    host: int


class Pending(NamedTuple):
    """One way to read something on Arena's stack. Objects are roots, and 0 is none."""

    ability: int
    source: int
    event_object: int = 0
    event_amount: int = 0
    paid_with: int = 0
    x: int = 0
    along: tuple["Pending", ...] = ()
    """The engine's other triggers, that are this same one to Arena."""


@dataclass
class Memory:
    """It is taken only from steps in which the engine got Arena's result."""

    objects: dict[int, Kept] = field(default_factory=dict)
    modifiers: list[tuple[int, int, Modifier]] = field(default_factory=list)
    """Each with the roots of its object and of its source."""
    happened: list[tuple[int, int, int]] = field(default_factory=list)
    """This turn's events, with their roots and amounts."""
    hits: set[tuple[int, int]] = field(default_factory=set)
    """What has damaged what this turn."""
    spells: list[tuple[int, ...]] = field(default_factory=lambda: [(0, 0)])
    """How many each seat cast in each earlier turn."""
    pending: dict[int, list[Pending]] = field(default_factory=dict)
    makers: dict[int, int] = field(default_factory=dict)
    """A delayed trigger has a negative root. These are the roots of the cards that set them up."""
    batches: dict[int, int] = field(default_factory=dict)
    """And the ids of what set them up."""
    explained: set[int] = field(default_factory=set)
    """Arena's lasting annotations that the engine has its own record of."""
    causes: dict[int, LoggedStep] = field(default_factory=dict)
    """The step that put each id on the stack."""
    departures: dict[int, LoggedStep] = field(default_factory=dict)
    """The last step that took each root off the battlefield."""
    unfollowed: set[int] = field(default_factory=set)
    """The roots that a resolution which we did not follow was from, or had an effect on."""


class Following:
    """One logged game's cards and memory. Raises TableFullError."""

    def __init__(self, index: Index) -> None:
        self.index, self.memory = index, Memory()
        self.definitions = {key: index.cards.definitions[key] for key in sorted(index.keys)}
        self.cards = link(self.definitions)
        self.table: Table = as_plain(self.cards.table[0])
        self.last: Board | None = None
        """The latest that agreed."""


def engine_turn(state: GameState) -> int:
    return state.turn.number + (state.turn.number + state.turn.active) % 2


class Board:
    """Raises DraftbotError for a state that cannot be set up."""

    def __init__(self, following: Following, state: GameState) -> None:
        self.following, self.table, self.state = following, following.table, state
        index, memory = following.index, following.memory
        players = players_of(state, SEATS, index.cards, unseen=index.found)
        turn, active = max(state.turn.number, 1), state.turn.active - 1
        self.layout = Layout(following.definitions, players, turn, active, linked=following.cards)
        self.game = game = new_plain(Game)
        self.layout.put(game, self.table, 0)
        game.step, game.step_is_set_up = step_of(state), True
        self.roots: dict[int, int] = {}
        """By the engine's index, and `places` the other way."""
        self.places: dict[int, int] = {}
        self.ids: dict[int, int] = {}
        """Arena's present id for each root."""
        for at, id in self._laid_out():
            self.name(at, index.root(id))
            self.ids[index.root(id)] = id
        self._add_spells()
        self._mark_new()
        for root in [*self.places]:
            self._recall(root)
        for root in memory.makers:
            if in_play(memory.objects[root].obj):
                self.place(root)
        self._recall_modifiers()
        self._mark_used()
        self.layout.adjust()
        self._recall_turn()
        self.log_start, game.trigger_count, game.stale = game.log_size, 0, False

    def _recall_turn(self) -> None:
        game, memory = self.game, self.following.memory
        game.log_size = game.turn_start = 0
        for event, root, amount in memory.happened:
            if (at := self.place(root)) != NOTHING:
                record(game, event, at, amount)
                game.players[game.objects[at].controller].spells_cast += event == Event.IS_CAST
        for source, target in memory.hits:
            if source in self.places and target in self.places:
                game.objects[self.places[target]].hurt_by |= object_bit(self.places[source])
        for seat, counts in enumerate(zip(*memory.spells, strict=True)):
            game.players[seat].spells_last_turn = counts[-1]
            game.players[seat].spells_before = sum(counts)

    def _laid_out(self) -> list[tuple[int, int]]:
        pairs = [(at, int(label)) for at, label in self.layout.labels.items()]
        for at, seat in enumerate(SEATS):
            pairs.append((at, seat))
            for place, zone in PLACES.items():
                ids = cards_in(self.state, place, seat)
                members = self.game.players[at].zones[zone].members
                pairs += zip(members, ids[::-1] if zone == Zone.LIBRARY else ids, strict=False)
        return pairs

    def _add_spells(self) -> None:
        for id in reversed(self.state.ids_in(Place.STACK)):
            it, root = self.state.objects.get(id), self.following.index.root(id)
            if it and it.kind != "Ability" and (at := self._create(root, it.owner)) != NOTHING:
                obj = self.game.objects[at]
                obj.zone, obj.controller, self.ids[root] = Zone.STACK, it.controller - 1, id
                add(self.game.players[obj.controller].zones[Zone.STACK], at)

    def _mark_new(self) -> None:
        notes = self.state.annotations("EnteredZoneThisTurn")
        new = {id for note in notes for id in note.affected}
        for at, label in self.layout.labels.items():
            obj = self.game.objects[at]
            obj.status &= ~Status.NEW
            obj.status |= Status.NEW | Status.SICK if int(label) in new else 0

    def _mark_used(self) -> None:
        """A step that was not followed may have used up a trigger that fires once a turn."""
        for note in self.state.annotations("AbilityExhausted"):
            at = self.places.get(self.following.index.root(note.source), NOTHING)
            if at != NOTHING and not note.number("UsesRemaining"):
                card = self.table.cards[self.game.objects[at].card]
                own = (self.table.abilities[n] for n in range(card.first_ability, card.end_ability))
                if len(bits := {one.bit for one in own if one.rules & Rule.ONCE_A_TURN}) == 1:
                    self.game.objects[at].used_this_turn |= bits.pop()

    def name(self, at: int, root: int) -> None:
        self.roots[at], self.places[root] = root, at

    def fork(self, game: Game) -> Self:
        """With a game that was played on from this one."""
        other = copy(self)
        other.game, other.roots, other.places = game, dict(self.roots), dict(self.places)
        return other

    def _create(self, root: int, seat: int) -> int:
        index, game = self.following.index, self.game
        card, seen = self.following.cards.index[index.found(root).key], index.first_seen(root)
        if (at := zones.new_token(game, self.table, card, seat - 1)) != NOTHING:
            if seen and seen.kind == "Card" and not seen.is_copy:
                zones.create(game, self.table, at, card, seat - 1, 0)
            self.name(at, root)
        return at

    def place(self, root: int) -> int:
        """Its index. What is in no zone, such as a dead token, is made again to be referred to."""
        if not root or root in self.places:
            return self.places.get(root, NOTHING)
        game, kept = self.game, self.following.memory.objects.get(root)
        if root < 0 and kept:
            if (at := zones.new_token(game, self.table, kept.obj.card, 0)) != NOTHING:
                game.objects[at] = kept.obj
                self.name(at, root)
                game.objects[at].link = self.place(kept.link)
                if in_play(kept.obj):
                    add(game.players[kept.obj.controller].zones[kept.obj.zone], at)
            return at
        seen = self.following.index.first_seen(root)
        if not seen or (at := self._create(root, seen.owner)) == NOTHING:
            return NOTHING
        self._recall(root)
        return at

    def _recall(self, root: int) -> None:
        obj, kept = self.game.objects[self.places[root]], self.following.memory.objects.get(root)
        is_same = kept is not None and kept.id == self.ids.get(root, 0)
        if not in_play(obj) and root in self.following.memory.departures:
            self._recall_leaving(obj, root)
        if not kept:
            return
        old = kept.obj
        if is_same and old.zone == Zone.STACK and in_play(obj):
            obj.status |= old.status & CAST_STATUS
            vars(obj).update({name: getattr(old, name) for name in _OF_A_SPELL})
        if (
            not is_same
            or in_play(old) != in_play(obj)
            or (not in_play(obj) and old.zone != obj.zone)
        ):
            obj.stamp = old.stamp + 1
            return
        obj.stamp, obj.link = old.stamp, self.place(kept.link)
        vars(obj).update({name: getattr(old, name) for name in _UNSHOWN})
        self.game.has_held |= old.status & Status.HELD != 0 and obj.link != NOTHING
        if in_play(obj) or obj.zone == Zone.PLAYERS:
            obj.status |= old.status & ~_SHOWN_STATUS & ~(Status.HELD * (obj.link == NOTHING))
            faces = obj.printed, self.table.cards[obj.printed].back
            if old.card not in faces and not (old.status | obj.status) & Status.FACE_DOWN:
                zones.single_out(self.game, self.places[root])
                zones.become(self.game, self.table, obj, old.card)
            for kind in _UNSHOWN_COUNTERS:
                obj.counters[kind] = old.counters[kind]
            # Arena's id for a shield counter is not known, so it was laid out as one of no kind.
            obj.counters[Counter.SHIELD] = min(
                old.counters[Counter.SHIELD], obj.counters[Counter.OTHER]
            )
            obj.counters[Counter.OTHER] -= obj.counters[Counter.SHIELD]
        else:
            obj.status, obj.counters, obj.host = old.status, [*old.counters], self.place(kept.host)
            vars(obj).update({name: getattr(old, name) for name in _LAST_KNOWN})
            if obj.zone == Zone.STACK:
                zones.become(self.game, self.table, obj, old.card)

    def _recall_leaving(self, obj: GameObject, root: int) -> None:
        """What it was as it left the battlefield, by the log."""
        step, index = self.following.memory.departures[root], self.following.index
        moves = (move for move in step.all(logged.Moved) if index.root(move.id) == root)
        was = next((it for move in moves if (it := step.before.objects.get(move.old_id))), None)
        if was is None or self.ids.get(root, 0) not in (0, *(m.id for m in step.all(logged.Moved))):
            return
        obj.power, obj.toughness = was.power or 0, was.toughness or 0
        obj.status |= Status.WAS_CREATURE * was.is_creature
        obj.host = self.places.get(index.root(step.before.attached_to(was.id)), NOTHING)
        for kind, count in counters_in(step.before).get(was.id, {}).items():
            zones.change_counters(self.game, obj, kind, count)
        for change in step.all(logged.CountersChanged):
            if change.target == was.id:
                zones.change_counters(self.game, obj, counter_of(change.kind), change.change)

    def _recall_modifiers(self) -> None:
        game, memory = self.game, self.following.memory
        for at in self.layout.labels:
            if (obj := game.objects[at]).host != NOTHING:
                obj.host_stamp = game.objects[obj.host].stamp
        for root, source, modifier in memory.modifiers:
            at = self.places.get(root, NOTHING)
            is_same = at != NOTHING and game.objects[at].stamp == memory.objects[root].obj.stamp
            if is_same and modifier.last_turn >= game.turn:
                zones.single_out(game, at)
                game.modifiers[game.modifier_count] = modifier
                game.modifiers[game.modifier_count].object_id = at
                game.modifiers[game.modifier_count].source = self.place(source)
                game.modifier_count += 1

    def is_delayed_trigger(self, at: int) -> bool:
        obj = self.game.objects[at]
        return at >= len(SEATS) and in_play(obj) and not obj.traits & PERMANENT_TYPES
