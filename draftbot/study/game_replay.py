"""A game from Arena's log as the steps of a replay."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from draftbot.advisor.game_cards import GameCards
from draftbot.cards.card import Card
from draftbot.cards.mana import BASIC_LANDS, COLORS
from draftbot.cards.mana_sources import supplied_colors
from draftbot.core.words import counted
from draftbot.datasets.arena_games import events
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.datasets.arena_games.game import Step as Update
from draftbot.datasets.arena_games.states import (
    FACE_DOWN,
    LOYALTY,
    MINUS_ONE,
    PLUS_ONE,
    Annotation,
    GameObject,
    GameState,
    Zone,
)
from draftbot.games.magic import replay
from draftbot.games.magic.replay import Permanent, Row, Side, StackItem, Step, Who, listed, sentence

_PHASES = {
    "": "Opening hands", "Main1": "Main phase", "BeginCombat": "Start of combat",
    "DeclareAttack": "Attack", "DeclareBlock": "Blocks", "FirstStrikeDamage": "First strike",
    "CombatDamage": "Combat damage", "EndCombat": "End of combat", "Main2": "Second main phase",
    "End": "End step",
}  # fmt: skip
_COUNTERS = {PLUS_ONE: "+1/+1", MINUS_ONE: "-1/-1", LOYALTY: "loyalty", 3: "poison", 172: "stun"}
_ARRIVALS: dict[str, str] = {
    Zone.BATTLEFIELD: "enters",
    Zone.GRAVEYARD: "goes to the graveyard",
    Zone.EXILE: "is exiled",
    Zone.HAND: "goes to hand",
    Zone.LIBRARY: "goes into the library",
}
_ORIGINS: dict[str, str] = {
    Zone.LIBRARY: " from the library",
    Zone.GRAVEYARD: " from the graveyard",
    Zone.EXILE: " from exile",
    Zone.HAND: " from hand",
}
"""A card that moves is otherwise taken to have been in play."""
_DEEDS = {
    "Draw": "draw", "PlayLand": "play", "Discard": "discard", "Sacrifice": "sacrifice", "Mill": "mill",
}  # fmt: skip
_ENDINGS = {"Concede": " (by concession)", "Timeout": " (on time)"}
_ACTIVATION = 2
"""Arena's number for that kind of action."""
_DYING = (Zone.BATTLEFIELD, Zone.GRAVEYARD)
_HAND_SIZE = 7
_UNSEEN = "unseen card"
_GAP = "Arena's log leaves out a part of the game here."


class ObjectNames:
    """What to call each object of a game."""

    def __init__(self, game: LoggedGame, cards: GameCards) -> None:
        self.objects = {it.id: it for step in game.steps for it in step.changed()}
        """Each as it was last seen."""
        ids = (it.printed for it in self.objects.values() if it.kind in ("Card", "RevealedCard"))
        moved = (move.card for move in game.moves() if move.why == "Draw")
        dealt = (card for hand in game.hands for card in hand)
        every = dict.fromkeys([*game.deck, *dealt, *moved, *ids])
        self.cards = cards.cards(id for id in every if id > FACE_DOWN)
        self._any_card = cards.get

    def card(self, it: GameObject) -> Card | None:
        """A token has one if it is a copy."""
        return self.cards.get(it.printed) or self.cards.get(it.shown_as)

    def of(self, it: GameObject) -> str:
        if it.kind == "Ability":
            source = self.objects.get(it.parent)
            if source and source.kind not in ("Ability", "TriggerHolder"):
                return self.of(source)
            return card.name if (card := self._any_card(it.source_card)) else "delayed effect"
        if it.is_face_down and it.zone in (Zone.BATTLEFIELD, Zone.STACK):
            return "face-down creature"
        if card := self.cards.get(it.shown_as) or self.card(it):
            is_turned = it.card != it.printed and not it.shown_as and " // " not in card.name
            return card.faces[-1].name if is_turned else card.name
        if it.kind == "Token":
            kinds = ("Shapeshifter" if len(it.subtypes) > 3 else " ".join(it.subtypes)) or "token"
            return kinds.removesuffix(" AllCreatureTypes")
        return "emblem" if it.kind == "Emblem" else _UNSEEN


class ReplayMaker:
    """`steps` are the replay's. They begin with one for each seven that the player was dealt."""

    def __init__(self, game: LoggedGame, names: ObjectNames) -> None:
        self.steps: list[Step] = []
        self.places: list[int] = []
        """For each of the game's updates, the step that shows it."""
        self._game, self._names = game, names
        self._targets: dict[int, tuple[int, ...]] = {}
        self._stacked: set[int] = set()
        self._activated: set[int] = set()
        self._is_resolving_unsaid = False
        self._look_ahead()
        self._deal()
        for update in game.steps:
            if update.after.turn.number and len(update.after.players) == 2:
                self._follow(update)
            self.places.append(max(len(self.steps) - 1, 0))
        self.steps.append(self._step(game.state, self._ending(), True))

    def _look_ahead(self) -> None:
        """Arena tells of a play before its targets are chosen, and before it is paid for."""
        for update in self._game.steps:
            for id in (stack := update.after.ids_in(Zone.STACK)):
                self._targets[id] = update.after.targets(id) or self._targets.get(id, ())
            self._stacked.update(stack)
            for event in update.events:
                if isinstance(event, Annotation) and event.number("actionType") == _ACTIVATION:
                    self._activated.update(event.affected)

    def _deal(self) -> None:
        game = self._game
        states = (update.after for update in game.steps if len(update.after.players) == 2)
        if (first := next(states, None)) is None or first.turn.number:
            return
        for mulligans, seven in enumerate(game.hands):
            order = {True: " You play first.", False: " Opponent plays first.", None: ""}
            hand = tuple(self._names.cards[id].name for id in seven if id in self._names.cards)
            drawn = f"You draw seven cards{f': {listed(hand)}' * bool(hand)}."
            text = f"You take a mulligan. {drawn}" if mulligans else drawn + order[game.on_play]
            step = self._step(first, text, bool(mulligans))
            you, opponent = (
                replace(
                    side, hand_size=_HAND_SIZE, library=side.library + side.hand_size - _HAND_SIZE
                )
                for side in (step.you, step.opponent)
            )
            self.steps.append(replace(step, you=replace(you, hand=hand), opponent=opponent))

    def _follow(self, update: Update) -> None:
        before, after = update.before, update.after
        if self._game.hands and self.steps and not self.steps[-1].turn:
            self.steps.append(
                replace(self._step(after, self._keeping(after)), turn=0, phase=_PHASES[""])
            )
        if update.follows_gap:
            if self.steps and self.steps[-1].text == _GAP:
                self.steps.pop()
            self.steps.append(self._step(after, _GAP))
        elif after.turn.number != before.turn.number:
            self.steps.append(self._step(after, replay.turn_begins(self._who(after.turn.active))))
        plays, outcomes = [*self._combat(update)], list[str]()
        involved: list[int] = []
        for text, is_play, ids in self._told(update):
            (plays if is_play and not outcomes else outcomes).append(text)
            involved += ids
        if plays or outcomes:
            text = replay.joined([*plays, *outcomes])
            replay.add_step(self.steps, self._step(after, text, bool(plays), involved))
        elif self.steps and self._is_same_moment(before, after):
            last = self.steps[-1]
            self.steps[-1] = self._step(after, last.text, last.is_play, last.involved)

    def _is_same_moment(self, before: GameState, after: GameState) -> bool:
        """As while a spell is being paid for."""
        last, stack = self.steps[-1], after.ids_in(Zone.STACK)
        is_same_step = (last.turn, last.phase) == (after.turn.number, _phase(after))
        return (
            is_same_step and before.objects is not after.objects and len(stack) >= len(last.stack)
        )

    def _keeping(self, state: GameState) -> str:
        bottomed = listed(
            self._names.cards[id].name for id in self._game.bottomed if id > FACE_DOWN
        )
        kept = [
            self._who(seat).does(
                "keep", counted(_HAND_SIZE - state.players[seat].mulligans, "card")
            )
            for seat in (self._game.seat, self._game.opponent)
        ]
        if self._game.bottomed:
            kept.insert(1, f"You put {bottomed} on the bottom.")
        return " ".join(kept)

    def _ending(self) -> str:
        game = self._game
        if game.won is None:
            return "Draw." if game.reason else "Arena's log has no more of this game."
        return f"Winner: {(Who.YOU if game.won else Who.OPPONENT).label}{_ENDINGS.get(game.reason, '')}."

    def _combat(self, update: Update) -> Iterator[str]:
        def newly(state: str) -> list[GameObject]:
            def has(it: GameObject | None) -> bool:
                return bool(it and state in (it.attack_state, it.block_state))

            in_play = update.after.ids_in(Zone.BATTLEFIELD)
            changed = (it for it in update.changed() if it.id in in_play)
            return [it for it in changed if has(it) and not has(update.before.objects.get(it.id))]

        if attackers := newly("Attacking"):
            names = listed(map(self._names.of, attackers))
            yield self._who(attackers[0].controller).does("attack", f"with {names}")
        for it in newly("Blocking"):
            blocked = listed(self._name(update, id) for id in it.blocking)
            yield self._who(it.controller).does("block", f"{blocked} with {self._names.of(it)}")

    def _told(self, update: Update) -> Iterator[tuple[str, bool, list[int]]]:
        """Sentences, each with whether it is of a play, and the objects that it speaks of."""
        for at, event in enumerate(update.events):
            if isinstance(event, events.Resolving):
                self._is_resolving_unsaid = True
            text, is_play, ids = self._of_event(update, event, at)
            if text:
                self._is_resolving_unsaid = False
                yield text, is_play, ids

    def _of_event(
        self, update: Update, event: events.Event, at: int
    ) -> tuple[str, bool, list[int]]:
        match event:
            case events.Moved():
                return (
                    self._moved(update, event, at),
                    event.why in ("PlayLand", "CastSpell"),
                    [event.id],
                )
            case events.AbilityCreated(source, id) if id in self._stacked:
                it, aim = self._find(update, id), self._aimed(update, id)
                who, name = self._who(it.controller), self._names.of(it)
                if id in self._activated:
                    return who.does("activate", name + aim), True, [source]
                return sentence(f"{who.owning(name)} triggers{aim}"), False, [source]
            case events.Resolved(id) if self._is_resolving_unsaid:
                it = self._find(update, id)
                if it.kind == "Ability" or {"Instant", "Sorcery"} & {*it.types}:
                    what = "the ability of " * (it.kind == "Ability") + self._names.of(it)
                    return sentence(f"{what} resolves"), False, [*self._targets.get(id, ())]
            case events.Damaged(_, id, amount) if id not in update.after.players and amount:
                return sentence(f"{self._owned(update, id)} takes {amount} damage"), False, [id]
            case events.LifeChanged(_, seat, change) if change:
                alike = [
                    (place, other.change)
                    for place, other in enumerate(update.events)
                    if isinstance(other, events.LifeChanged)
                    and (other.seat, other.change > 0) == (seat, change > 0)
                ]
                if alike[0][0] == at:
                    total = sum(change for _, change in alike)
                    return replay.life_change(self._who(seat), total), False, []
            case events.TokenCreated(_, id):
                return sentence(f"{self._owned(update, id)} enters"), False, [id]
            case events.CountersChanged(_, id, kind, change) if change and kind in _COUNTERS:
                counters = counted(abs(change), f"{_COUNTERS[kind]} counter")
                verb = "get" if change > 0 else "lose"
                if id in update.after.players:
                    return self._who(id).does(verb, counters), False, []
                return sentence(f"{self._owned(update, id)} {verb}s {counters}"), False, [id]
            case events.Attached(id, host) if host not in update.after.players:
                where = f"is attached to {self._owned(update, host)}"
                return sentence(f"{self._owned(update, id)} {where}"), False, [id, host]
        return "", False, []

    def _moved(self, update: Update, move: events.Moved, at: int) -> str:
        it, who = self._moving(update, move), self._who(move.owner)
        name = self._moved_name(update, move)
        if not update.before.turn.number and move.to_zone == Zone.LIBRARY:
            return ""  # It went to the bottom after a mulligan.
        if move.why in _DEEDS:
            alike = [
                (place, self._moved_name(update, other))
                for place, other in enumerate(update.events)
                if isinstance(other, events.Moved)
                and (other.why, other.owner) == (move.why, move.owner)
            ]
            names = Counter(name for _, name in alike)
            unseen = names.pop(_UNSEEN, 0)
            cards = [listed(names.elements())] * bool(names) + [counted(unseen, "card")] * bool(
                unseen
            )
            doer = self._who(it.controller) if it and move.why in ("PlayLand", "Sacrifice") else who
            return doer.does(_DEEDS[move.why], "; ".join(cards)) if alike[0][0] == at else ""
        who = self._who(it.controller) if it and it.controller else who
        if move.why == "CastSpell":
            origin = "" if move.from_zone == Zone.HAND else f" from {move.from_zone.lower()}"
            return who.does("cast", name + origin + self._aimed(update, move.id))
        what = _ARRIVALS.get(move.to_zone, "")
        if move.why in ("Countered", "Copy"):
            what = "is countered" if move.why == "Countered" else "is copied"
        elif move.from_zone == move.to_zone or (move.from_zone == Zone.STACK and what != "enters"):
            what = what if move.why == "Exile" else ""
        elif it and it.is_creature and (move.from_zone, move.to_zone) == _DYING:
            what = "dies"
        elif what:
            what += _ORIGINS.get(move.from_zone, "")
        return what and sentence(f"{who.owning(name)} {what}")

    def _moving(self, update: Update, move: events.Moved) -> GameObject | None:
        """As it was on the battlefield, if it has left that."""
        old = update.before.objects.get(move.old_id) if move.from_zone == Zone.BATTLEFIELD else None
        return old or update.find(move.id) or update.find(move.old_id)

    def _moved_name(self, update: Update, move: events.Moved) -> str:
        if it := self._moving(update, move):
            return self._names.of(it)
        return card.name if (card := self._names.cards.get(move.card)) else _UNSEEN

    def _who(self, seat: int) -> Who:
        return Who.YOU if seat == self._game.seat else Who.OPPONENT

    def _find(self, update: Update, id: int) -> GameObject:
        """An object may come and go within one update, and then only its next self is shown."""
        later = (e.id for e in update.events if isinstance(e, events.Renumbered) and e.old_id == id)
        found = update.before.objects.get(id) or update.find(id) or self._names.objects.get(id)
        return found or update.find(next(later, 0)) or GameObject(id)

    def _name(self, update: Update, id: int) -> str:
        return self._names.of(self._find(update, id))

    def _owned(self, update: Update, id: int) -> str:
        if id in update.after.players:
            return self._who(id).named
        it = self._find(update, id)
        return self._who(it.controller).owning(self._names.of(it))

    def _aimed(self, update: Update, id: int) -> str:
        return replay.targeting([self._owned(update, one) for one in self._targets.get(id, ())])

    def _step(
        self, state: GameState, text: str, is_play: bool = False, involved: Iterable[int] = ()
    ) -> Step:
        now = Update(state, state)
        stack = tuple(
            StackItem(
                self._names.of(it),
                self._who(it.controller),
                it.kind == "Ability",
                tuple(self._owned(now, id) for id in self._targets.get(it.id, ())),
            )
            for it in reversed(state.objects_in(Zone.STACK))
        )
        sides = (self._side(state, seat) for seat in (self._game.seat, self._game.opponent))
        turn, active = state.turn.number, self._who(state.turn.active)
        return Step(
            text,
            is_play,
            turn,
            active,
            _phase(state),
            next(sides),
            next(sides),
            stack,
            (*involved,),
        )

    def _side(self, state: GameState, seat: int) -> Side:
        def names(objects: Iterable[GameObject]) -> tuple[str, ...]:
            return tuple(map(self._names.of, objects))

        in_play = sorted(state.objects_in(Zone.BATTLEFIELD, seat))
        exiled = (it for it in state.objects_in(Zone.EXILE) if it.owner == seat and not it.is_copy)
        return Side(
            player.life if (player := state.players.get(seat)) else 0,
            len(state.ids_in(Zone.LIBRARY, seat)),
            names(sorted(state.objects_in(Zone.HAND, seat))),
            len(state.ids_in(Zone.HAND, seat)),
            tuple(self._permanent(state, it) for it in in_play),
            names(reversed(state.objects_in(Zone.GRAVEYARD, seat))),
            names(exiled),
        )

    def _permanent(self, state: GameState, it: GameObject) -> Permanent:
        counters, row, colors, stats = state.counters(it.id), Row.OTHER, it.colors, ""
        if it.is_creature:
            row, stats = Row.CREATURE, f"{it.power or 0}/{it.toughness or 0}"
        elif it.is_land:
            row, colors = Row.LAND, _colors_made(it, self._names.card(it))
        elif LOYALTY in counters:
            stats = str(counters.pop(LOYALTY))
        return Permanent(
            it.id,
            self._names.of(it),
            row,
            colors,
            stats,
            it.damage,
            it.is_tapped,
            it.kind == "Token",
            it.attack_state == "Attacking",
            it.blocking[0] if it.blocking and it.block_state == "Blocking" else None,
            state.attached_to(it.id) or None,
            replay.counters_text((_COUNTERS.get(kind, "other"), n) for kind, n in counters.items()),
        )


def _phase(state: GameState) -> str:
    word = state.turn.step or state.turn.phase
    return _PHASES.get(word, word)


def _colors_made(land: GameObject, card: Card | None) -> str:
    makes = supplied_colors(card)[0] if card else [0.0] * len(COLORS)
    return "".join(
        color
        for color, share in zip(COLORS, makes, strict=True)
        if share >= 1 or BASIC_LANDS[color] in land.subtypes
    )
