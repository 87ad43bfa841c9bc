"""A simulated game as the steps of a replay."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from draftbot.cards.mana import COLORS
from draftbot.core.words import counted
from draftbot.games.magic import replay
from draftbot.games.magic.linking import LinkedCards
from draftbot.games.magic.replay import (
    Permanent,
    Row,
    Side,
    StackItem,
    Who,
    counters_text,
    listed,
    sentence,
)
from draftbot.games.magic.state import LOG_LENGTH, NOTHING
from draftbot.games.magic.vocabulary import (
    PERMANENT_TYPES,
    ZONES_IN_PLAY,
    Counter,
    Ending,
    Event,
    Kind,
    Stage,
    Status,
    Step,
    Trait,
    Zone,
)

ENDINGS = {
    Ending.LIFE: "on life",
    Ending.DECKED: "by decking",
    Ending.EFFECT: "by a card's effect",
    Ending.BOTH_LOSE: "both lost at once",
    Ending.TABLE_FULL: "more tokens were made than a simulated game has room for",
    Ending.ENDLESS: "the game would not end",
    Ending.NO_RULE: "the engine has no rule for part of a card",
}
_PHASES = {
    Step.MULLIGAN: "Opening hands",
    Step.UPKEEP: "Upkeep",
    Step.DRAW: "Draw",
    Step.FIRST_MAIN: "Main phase",
    Step.COMBAT: "Start of combat",
    Step.ATTACKERS: "Attack",
    Step.BLOCKERS: "Blocks",
    Step.FIRST_STRIKE: "First strike",
    Step.DAMAGE: "Combat damage",
    Step.END_OF_COMBAT: "End of combat",
    Step.SECOND_MAIN: "Second main phase",
    Step.END: "End step",
    Step.CLEANUP: "Cleanup",
}
_COUNTERS = {
    Counter.PLUS: "+1/+1",
    Counter.MINUS: "-1/-1",
    Counter.STUN: "stun",
    Counter.SHIELD: "shield",
    Counter.OTHER: "other",
}
_LEAVING = {
    Zone.GRAVEYARD: "goes to the graveyard",
    Zone.EXILE: "is exiled",
    Zone.HAND: "returns to hand",
}
_OF_A_CARD = {
    Event.IS_COUNTERED: "is countered",
    Event.TURNS_UP: "is turned face up",
    Event.TRANSFORMS: "transforms",
}
_PLAYS = (Event.MULLIGANS, Event.IS_CAST, Event.ACTIVATES, Event.ATTACKS, Event.BLOCKS)
_SHOWN_IN_USE = (Event.IS_CAST, Event.ACTIVATES, Event.TRIGGERS, Event.ENTERS)
_TARGETED = (Event.TARGETED_BY_OWN, Event.TARGETED_BY_FOE)
_SEATS = (Who.YOU, Who.OPPONENT)
_DELAYED = "delayed effect"


class _Entry(NamedTuple):
    event: int
    object_id: int
    card: int
    seat: int
    amount: int


class Transcript:
    """Call `follow` each time that a watched game pauses. Seat 0 is yours."""

    def __init__(self, cards: LinkedCards, inexact: Collection[str]) -> None:
        """`inexact` are the labels of cards that may do other than their text says."""
        self.steps: list[replay.Step] = []
        self._cards, self._unexplained = cards, set(inexact)
        self._permanents: dict[tuple[int, bytes], Permanent] = {}
        self._read = 0
        self._is_board_stale = False
        self._hands: list[list[int]] = [[], []]
        self._lands_played = [0, 0]
        self._kept = [False, False]
        self._resolving: tuple[int, str] | None = None
        """The top of the stack: its serial, and what to say if it resolves in silence."""

    def follow(self, game: Any) -> None:
        entries = [
            _Entry(*map(int, game["log"][at % LOG_LENGTH].item()))
            for at in range(max(self._read, game["log_size"] - LOG_LENGTH), game["log_size"])
        ]
        self._read = int(game["log_size"])
        if not self.steps:
            self._add(game, "Each player draws seven cards. You play first.")
        events = {entry.event for entry in entries}
        lands_played = [int(player["lands_played"]) for player in game["players"]]
        is_land_play = sum(lands_played) > sum(self._lands_played)
        told = [*self._keeping(game), *self._told(game, entries, is_land_play)]
        if told := told or self._resolved(game):
            is_play = is_land_play or not events.isdisjoint(_PLAYS)
            self._add(game, replay.joined(told), is_play, [entry.object_id for entry in entries])
        elif self._is_board_stale and not game["stale"]:
            # Sizes are worked out only after the event that changes them.
            self.steps[-1] = replace(self.steps[-1], **self._sides(game))
            self._is_board_stale = False
        self._note_the_top(game, bool(told))
        self._lands_played = lands_played
        self._hands = [_members(game, seat, Zone.HAND) for seat in range(2)]
        if game["ending"]:
            winner = f"Winner: {_SEATS[game['winner']].label}"
            outcome = "Draw" if game["winner"] == NOTHING else winner
            self._add(game, f"{outcome} ({ENDINGS[Ending(game['ending'])]}).", True)

    def _add(
        self, game: Any, text: str, is_play: bool = False, involved: Sequence[int] = ()
    ) -> None:
        step = replay.Step(
            text,
            is_play,
            int(game["turn"]),
            _SEATS[game["active"]],
            _PHASES[Step(game["step"])],
            **self._sides(game),
            stack=tuple(self._item(game, item) for item in game["stack"][: game["stack_size"]]),
            involved=tuple(index for index in dict.fromkeys(involved) if index >= len(_SEATS)),
        )
        replay.add_step(self.steps, step)
        self._is_board_stale = bool(game["stale"])

    def _keeping(self, game: Any) -> Iterator[str]:
        for seat, player in enumerate(game["players"]):
            if player["has_kept"] and not player["to_bottom"] and not self._kept[seat]:
                self._kept[seat] = True
                yield _SEATS[seat].does(
                    "keep", counted(len(_members(game, seat, Zone.HAND)), "card")
                )

    def _note_the_top(self, game: Any, was_told: bool) -> None:
        top = game["stack"][game["stack_size"] - 1] if game["stack_size"] else None
        if top is None or top["stage"] < Stage.WAITING:
            self._resolving = None
        elif top["stage"] == Stage.WAITING:
            item = self._item(game, top)
            what = f"the ability of {item.name}" if item.is_ability else item.name
            self._resolving = int(top["serial"]), sentence(f"{what} resolves")
        elif was_told:
            self._resolving = None

    def _resolved(self, game: Any) -> list[str]:
        waiting = game["stack"]["serial"][: game["stack_size"]]
        return [self._resolving[1]] if self._resolving and self._resolving[0] not in waiting else []

    def _told(self, game: Any, entries: list[_Entry], is_land_play: bool) -> Iterator[str]:
        def of(*events: int) -> list[_Entry]:
            return [entry for entry in entries if entry.event in events]

        for entry in entries:
            who, name = _SEATS[entry.seat], self._label(entry.card)
            alike = [one for one in of(entry.event) if one.seat == entry.seat]
            match entry.event:
                case Event.STARTS_TURN:
                    yield replay.turn_begins(who)
                case Event.MULLIGANS:
                    yield who.does("take", "a mulligan")
                case Event.DRAWS:
                    if entry is alike[0]:
                        yield who.does("draw", self._drawn(game, entry.seat, len(alike)))
                case Event.ENTERS if is_land_play:
                    yield who.does("play", name)
                case Event.IS_CAST:
                    yield who.does("cast", f"{name} for {entry.amount}{self._aimed(game)}")
                case Event.ACTIVATES:
                    yield who.does("activate", name)
                case Event.TRIGGERS:
                    yield sentence(f"{who.owning(name)} triggers{self._aimed(game)}")
                case event if event in _TARGETED and not of(Event.IS_CAST, Event.TRIGGERS):
                    yield f"It targets {who.owning(name)}."
                case Event.ATTACKS if entry is alike[0]:
                    names = (self._label(attacker.card) for attacker in alike)
                    yield who.does("attack", f"with {listed(names)}")
                case Event.BLOCKS:
                    attacker = self._label(game["objects"][entry.amount]["card"])
                    yield who.does("block", f"{attacker} with {name}")
                case Event.IS_DISCARDED:
                    yield who.does("discard", name)
                case Event.GAINS_LIFE | Event.LOSES_LIFE:
                    if entry is alike[0]:
                        way = 1 if entry.event == Event.GAINS_LIFE else -1
                        yield replay.life_change(who, way * sum(one.amount for one in alike))
                case Event.IS_TEMPTED:
                    yield f"The Ring tempts {who.named}."
                case _ if entry.card and name != _DELAYED and (what := self._befalls(entry)):
                    yield sentence(f"{who.owning(name)} {what}")
            if name in self._unexplained and entry.event in _SHOWN_IN_USE:
                self._unexplained.remove(name)
                yield f"{name} is not simulated in full."

    def _befalls(self, entry: _Entry) -> str:
        match entry.event:
            case Event.ENTERS:
                return "enters"
            case Event.IS_DAMAGED:
                return f"takes {entry.amount} damage"
            case Event.LEAVES:
                is_creature = self._cards.definitions[entry.card].traits & Trait.CREATURE
                if is_creature and entry.amount == Zone.GRAVEYARD:
                    return "dies"
                return _LEAVING.get(Zone(entry.amount), "goes into the library")
            case Event.GETS_COUNTERS:
                return f"gets {counted(entry.amount, '+1/+1 counter')}"
            case Event.GETS_MINUS_COUNTERS:
                return f"gets {counted(entry.amount, '-1/-1 counter')}"
        return _OF_A_CARD.get(Event(entry.event), "")

    def _drawn(self, game: Any, seat: int, count: int) -> str:
        new = [one for one in _members(game, seat, Zone.HAND) if one not in self._hands[seat]]
        return listed(self._names(game, new)) if len(new) == count else counted(count, "card")

    def _aimed(self, game: Any) -> str:
        """Of what has just been announced."""
        top = game["stack"][game["stack_size"] - 1]
        return replay.targeting(self._item(game, top).targets if game["stack_size"] else ())

    def _label(self, card: int) -> str:
        return self._cards.definitions[card].label

    def _names(self, game: Any, indices: Sequence[int]) -> tuple[str, ...]:
        cards = game["objects"]["card"]
        return tuple(self._label(cards[index]) for index in indices)

    def _item(self, game: Any, item: Any) -> StackItem:
        def target(index: int) -> str:
            obj = game["objects"][index]
            who = _SEATS[obj["controller"]]
            return who.named if index < len(_SEATS) else who.owning(self._label(obj["card"]))

        ability = self._cards.abilities.get(int(item["ability"]))
        return StackItem(
            self._label(game["objects"][item["source"]]["card"]),
            _SEATS[item["controller"]],
            ability is None or ability.kind != Kind.CAST,
            tuple(target(index) for index in item["targets"] if index != NOTHING),
        )

    def _sides(self, game: Any) -> dict[str, Any]:
        return {who.value: self._side(game, seat) for seat, who in enumerate(_SEATS)}

    def _side(self, game: Any, seat: int) -> Side:
        hand, graveyard, exile = (
            self._names(game, _members(game, seat, zone))
            for zone in (Zone.HAND, Zone.GRAVEYARD, Zone.EXILE)
        )
        in_play = (index for zone in ZONES_IN_PLAY for index in _members(game, seat, zone))
        permanents = (self._permanent(index, game["objects"][index]) for index in in_play)
        return Side(
            int(game["players"][seat]["life"]),
            len(_members(game, seat, Zone.LIBRARY)),
            hand,
            len(hand),
            tuple(one for one in permanents if one.name != _DELAYED),
            graveyard,
            exile,
        )

    def _permanent(self, index: int, obj: Any) -> Permanent:
        if (key := (index, obj.tobytes())) not in self._permanents:
            self._permanents[key] = self._as_shown(index, obj)
        return self._permanents[key]

    def _as_shown(self, index: int, obj: Any) -> Permanent:
        traits, status, counters = int(obj["traits"]), int(obj["status"]), obj["counters"]
        row, first_color, stats = Row.OTHER, Trait.WHITE, ""
        if traits & Trait.CREATURE:
            row, stats = Row.CREATURE, f"{obj['power']}/{obj['toughness']}"
        elif traits & Trait.LAND:
            row, first_color = Row.LAND, Trait.MAKES_WHITE
        elif traits & (Trait.PLANESWALKER | Trait.BATTLE):
            stats = str(counters[Counter.LOYALTY])
        return Permanent(
            index,
            self._label(obj["card"]),
            row,
            "".join(color for at, color in enumerate(COLORS) if traits & first_color << at),
            stats,
            int(obj["damage"]),
            bool(status & Status.TAPPED),
            bool(traits & Trait.TOKEN and traits & PERMANENT_TYPES),
            bool(status & Status.ATTACKING),
            int(obj["foe"]) if status & Status.BLOCKING else None,
            None if obj["host"] == NOTHING else int(obj["host"]),
            counters_text((name, int(counters[kind])) for kind, name in _COUNTERS.items()),
        )


def _members(game: Any, seat: int, zone: int) -> list[int]:
    group = game["players"][seat]["zones"][zone]
    return list(group["members"][: group["length"]].tolist())
