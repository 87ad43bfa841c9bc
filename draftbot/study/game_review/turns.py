"""Lands that were not played and cards that were not cast, where no reason for it is in sight.

What could be played or paid for is Arena's own word. Any usual reason to wait means silence.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from draftbot.advisor.remarks import Kind, Remark
from draftbot.cards.card import Card
from draftbot.cards.mana import parse_cost
from draftbot.core.words import counted
from draftbot.datasets.arena_games.events import ManaPaid, Moved
from draftbot.datasets.arena_games.game import LoggedGame, Step
from draftbot.datasets.arena_games.states import Action, Annotation, GameObject, Zone
from draftbot.games.magic.replay import listed

_ENOUGH_LANDS = 4
_ENOUGH_CREATURES = 3
_ENOUGH_LIBRARY = 8
_LOW_LIFE = 5
_FINE_TO_HOLD = frozenset({
    # It may be waiting for a target, or for a better moment.
    "removal", "sweeper", "threaten", "bounce", "tap_down", "hoser", "graveyard_hate", "discard",
    "raise_dead", "reanimate", "trick", "team_pump", "protects", "blink", "copy", "counterspell",
    "type_aura", "scales", "conditional", "narrow_target", "modal", "impulse",
    # There is another way to use it, or more mana makes it better.
    "x_cost", "optional_cost", "cheaper_mode", "second_spell", "cycling", "convoke",
    # It costs more than mana.
    "additional_cost", "sacrifice_outlet", "symmetric",
})  # fmt: skip
_NEEDS_COMPANY = ("counters", "team_counters", "grants_evasion")


@dataclass(frozen=True)
class Turn:
    """One of the player's that the log shows whole, and that the game outlasted."""

    number: int
    start: int
    """Its first step's place in the game."""
    steps: Sequence[Step]
    later: Sequence[Step]
    """From its end until the player's next turn."""


def own_turns(game: LoggedGame) -> Iterator[Turn]:
    steps = game.steps
    # A player who was cut off has passed turns without seeing them.
    was_present = game.is_over and game.reason != "Timeout"
    acts = (at for at, step in enumerate(steps) if has_acted(step, game.seat))
    last_seen = len(steps) if was_present else max(acts, default=0)
    turns = [
        [*places] for _, places in groupby(range(len(steps)), lambda at: steps[at].after.turn[:2])
    ]
    for places, following in pairwise(turns):
        start, end, (number, active) = places[0], places[-1] + 1, steps[places[0]].after.turn[:2]
        is_whole = all(step.is_reliable for step in steps[start : following[-1] + 1])
        if number and active == game.seat and is_whole and end <= last_seen:
            is_theirs = steps[end].after.turn.active != game.seat
            yield Turn(number, start, steps[start:end], steps[end : following[-1] + 1] * is_theirs)


def has_acted(step: Step, *seats: int) -> bool:
    notes = (event for event in step.events if isinstance(event, Annotation))
    return any("UserActionTaken" in note.kinds and note.source in seats for note in notes)


def unused_cards(
    game: LoggedGame, cards: Mapping[int, Card], places: Sequence[int]
) -> Iterator[Remark]:
    """`places` are those of the game's steps in its replay."""
    for turn in own_turns(game):
        if (at := _last_chance(game.seat, turn)) is None:
            continue
        chance = _Chance(game, cards, turn, at)
        for kind, title, text in (
            (Kind.LAND_DROP, "A missed land drop", chance.missed_land()),
            (Kind.UNCAST, "Mana unused", chance.uncast()),
        ):
            if text:
                said, place = f"On turn {turn.number} {text}", places[turn.start + at]
                yield Remark(kind, title, said, True, turn.number, place)


def _last_chance(seat: int, turn: Turn) -> int | None:
    """Where the player last passed in a main phase with an empty stack, if that was by choice.

    After a play that leaves them nothing to do, Arena does not ask.
    """
    for at, step in reversed([*enumerate(turn.steps)]):
        if step.after.turn.phase.startswith("Main"):
            if step.offer.actions:
                return None if step.after.ids_in(Zone.STACK) else at
            if has_acted(step, seat):
                return None
    return None


class _Chance:
    def __init__(self, game: LoggedGame, cards: Mapping[int, Card], turn: Turn, at: int) -> None:
        self._game, self._cards, self._turn = game, cards, turn
        self._state, self._actions = turn.steps[at].after, turn.steps[at].offer.actions
        self._hand = {it.id: it for it in self._state.objects_in(Zone.HAND, game.seat)}
        self._in_play = self._state.objects_in(Zone.BATTLEFIELD, game.seat)
        self._lands = [it for it in self._in_play if it.is_land]
        self._since = [e for step in (*turn.steps[at + 1 :], *turn.later) for e in step.events]

    def _card(self, it: GameObject) -> Card:
        return self._cards.get(it.printed) or Card.named("")

    def _is_kept(self, it: GameObject) -> bool:
        """It was not held to be discarded, cycled or cast in the opponent's turn."""
        return not any(isinstance(e, Moved) and e.old_id == it.id for e in self._since)

    def missed_land(self) -> str:
        moves = (e for step in self._turn.steps for e in step.events if isinstance(e, Moved))
        if any(move.why == "PlayLand" for move in moves):
            return ""
        held = [self._hand[a.id] for a in self._actions if a.kind == "Play" and a.id in self._hand]
        if not held or not all(map(self._is_kept, held)):
            return ""
        # A land that does more than make mana may be worth more in hand.
        if not (held := [it for it in held if not _has_other_uses(self._card(it))]):
            return ""
        payable = {action.id for action in self._actions if action.can_pay}
        waiting = (self._card(it) for it in self._hand.values() if it.id not in payable)
        dear = [card for card in waiting if card.mana_value > len(self._lands)]
        if not dear and len(self._lands) >= _ENOUGH_LANDS:
            return ""
        names = listed(self._card(it).name for it in held)
        text = f"you played no land, with {len(self._lands)} in play and {names} in hand."
        if next_up := min(dear, key=lambda card: card.mana_value, default=None):
            text += f" You held {next_up.name}, which costs {next_up.mana_value}."
        return text

    def uncast(self) -> str:
        untapped = {it.id for it in self._lands if not it.is_tapped}
        own = {it.id for it in self._in_play}
        is_spent_later = any(isinstance(e, ManaPaid) and e.source in own for e in self._since)
        if is_spent_later or self._has_reason_to_wait(len(untapped)):
            return ""
        idle = {
            action.id: self._card(self._hand[action.id]).name
            for action in self._actions
            if self._is_plain_play(action, len(untapped))
        }
        if not idle:
            return ""
        which = "any one of " * (len(set(idle.values())) > 1) + "; ".join(
            dict.fromkeys(idle.values())
        )
        return (
            f"you left {counted(len(untapped), 'land')} untapped, with no instant or ability to "
            f"spend them on, and could have cast {which}."
        )

    def _has_reason_to_wait(self, mana: int) -> bool:
        """Mana may be held up, and creatures held back from a sweeper or to be shown or discarded."""
        for it in self._hand.values():
            card = self._card(it)
            if not (card.features or it.is_land):
                return True
            has_flash = card.features.get("flash")
            faces = [face for face in card.faces if has_flash or "Instant" in face.types]
            cheap = any(
                card.features.get(way) for way in ("convoke", "cost_reduction", "cheaper_mode")
            )
            if any(cheap or face.cost.value <= mana for face in faces):
                return True
            if card.features.get("sweeper") or card.features.get("additional_cost"):
                return True
        creatures = sum(it.is_creature for it in self._in_play)
        theirs = self._state.objects_in(Zone.BATTLEFIELD, self._game.opponent)
        is_ahead = creatures >= _ENOUGH_CREATURES and creatures > sum(
            it.is_creature for it in theirs
        )
        others = (a for a in self._actions if a.kind != "Cast" or a.id not in self._hand)
        return is_ahead or any(a.can_pay and a.kind != "Activate_Mana" for a in others)

    def _is_plain_play(self, action: Action, mana: int) -> bool:
        it = self._hand.get(action.id)
        if not (it and action.kind == "Cast" and action.can_pay and self._is_kept(it)):
            return False
        card = self._card(it)
        does = {name for name, value in card.features.items() if value}
        if does & _FINE_TO_HOLD or not 0 < parse_cost(action.cost).value <= mana:
            return False
        is_second = "Legendary" in it.supertypes and card in map(self._card, self._in_play)
        is_alone = not any(other.is_creature for other in self._in_play)
        is_short = len(self._state.ids_in(Zone.LIBRARY, self._game.seat)) < _ENOUGH_LIBRARY
        is_low = self._state.players[self._game.seat].life <= _LOW_LIFE
        return (
            bool(it.is_creature or does & {"token", "draw", "type_planeswalker"})
            and not is_second
            and not (is_alone and "enters" in does and does.intersection(_NEEDS_COMPANY))
            and not (is_short and does & {"draw", "self_mill", "dig"})
            and not (is_low and "costs_life" in does)
        )


def _has_other_uses(land: Card) -> bool:
    return any(land.features.get(use) for use in ("cycling", "second_spell", "enters"))
