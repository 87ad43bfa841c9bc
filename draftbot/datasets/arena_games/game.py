"""One game as a player's log shows it."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from draftbot.cards.mana import BASIC_LANDS, COLORS, in_color_order
from draftbot.datasets.arena_games.events import Event, ManaPaid, Moved, Renumbered, Shuffled
from draftbot.datasets.arena_games.states import FACE_DOWN, GameObject, GameState, Offer, Zone

Cards = tuple[int, ...]
"""An Arena id for each copy."""

NO_START = "its start is not in the log"


class Step(NamedTuple):
    """One of Arena's updates."""

    before: GameState
    after: GameState
    events: tuple[Event, ...] = ()
    offer: Offer = Offer()
    """In `after`."""
    follows_gap: bool = False
    """Updates before it are missing, so its events do not account for all that has changed."""

    @property
    def is_reliable(self) -> bool:
        return self.before.is_reliable and self.after.is_reliable and not self.follows_gap

    def changed(self) -> list[GameObject]:
        """The objects that are new or different in `after`."""
        old, new = self.before.objects, self.after.objects
        return [] if new is old else [it for id, it in new.items() if old.get(id) is not it]

    def find(self, id: int) -> GameObject | None:
        """An object that an event names, even if it is gone by the end of the step."""
        return self.after.objects.get(id) or self.before.objects.get(id)


@dataclass
class LoggedGame:
    """It holds no player's name or account."""

    match: str = ""
    """A digest of Arena's id for the match."""
    number: int = 1
    """Within the match."""
    seat: int = 0
    """The player's."""
    event: str = ""
    """In full, such as `PremierDraft_SOS_20260421`."""
    time: datetime | None = None
    is_limited: bool = False
    is_best_of_one: bool = True
    deck: Cards = ()
    sideboard: Cards = ()
    on_play: bool | None = None
    hands: tuple[Cards, ...] = ()
    """Each seven that the player was offered. One that the log lost is empty."""
    bottomed: Cards = ()
    mulligans: int = 0
    turns: int = 0
    """Both players'."""
    is_over: bool = False
    won: bool | None = None
    """None for a draw, and if the log does not tell."""
    reason: str = ""
    """Why it ended: `Game`, `Concede`, `Timeout` or `Force`."""
    problem: str = ""
    """The first thing that could not be followed."""
    steps: list[Step] = field(default_factory=list, repr=False)
    """Without those that the player took back."""

    @property
    def id(self) -> str:
        return digest(f"{self.match}/{self.number or 1}/{self.seat}")

    @property
    def opponent(self) -> int:
        """Their seat."""
        return 3 - self.seat

    @property
    def is_dealt(self) -> bool:
        """A match that was called off at once is no game, and nor is one that has no id."""
        return bool(self.match and (self.hands or self.turns or self.won is not None))

    @property
    def is_complete(self) -> bool:
        return self.is_over and not self.problem

    @property
    def state(self) -> GameState:
        return self.steps[-1].after if self.steps else GameState()

    @property
    def opening_hand(self) -> Cards:
        """The hand that was kept, without the cards that went to the bottom. Empty if it is lost."""
        hand = list(self.hands[self.mulligans]) if self.mulligans < len(self.hands) else []
        for card in self.bottomed:
            if card in hand:
                hand.remove(card)
        return tuple(hand)

    def moves(self) -> Iterator[Moved]:
        return (event for step in self.steps for event in step.events if isinstance(event, Moved))

    def opponent_cards(self) -> Cards:
        """The copies that their deck must hold, in the order in which they were first seen."""
        seen: dict[int, int] = {}
        most: Counter[int] = Counter()
        first_ids: dict[int, int] = {}
        for step in self.steps:
            if step.follows_gap:
                seen.clear()  # Any of them may have been renumbered meanwhile.
            for event in step.events:
                if isinstance(event, Renumbered):
                    first_ids[event.id] = first_ids.get(event.old_id, event.old_id)
                elif isinstance(event, Shuffled):
                    # The next copy to appear may be this one again.
                    for id in event.old_ids:
                        seen.pop(first_ids.get(id, id), None)
            theirs = [it for it in step.changed() if it.owner == self.opponent]
            for it in theirs:
                if it.is_of_deck and it.printed > FACE_DOWN and it.zone != Zone.LIMBO:
                    if (other := seen.get(it.first_id, it.printed)) != it.printed:
                        most[other] -= 1  # It was first seen by another face.
                    seen[it.first_id] = it.printed
            if theirs:
                shown = step.after.objects_in(Zone.REVEALED, self.opponent)
                most |= Counter(seen.values())
                most |= Counter(it.printed for it in shown if it.kind == "RevealedCard")
            if theirs and not step.after.is_reliable:
                most |= Counter(self._listed_of_opponent(step.after))
        return tuple(most.elements())

    def _listed_of_opponent(self, state: GameState) -> Iterator[int]:
        """Cards that are listed at once are different cards, whatever ids were lost."""
        for place in state.zones.keys() - state.stale:
            for it in filter(None, map(state.objects.get, state.zones[place])):
                if it.owner == self.opponent and it.is_of_deck and it.printed > FACE_DOWN:
                    yield it.printed

    def opponent_colors(self) -> str:
        """By their basic lands and what they spent on spells. Beyond the main two, in lower case."""
        shown: dict[str, set[int]] = {color: set() for color in COLORS}
        for step in self.steps:
            for it in step.changed():
                if it.owner == self.opponent and it.is_of_deck and not it.shown_as:
                    for color in _sure_colors(it):
                        shown[color].add(it.first_id)
            for event in step.events:
                if isinstance(event, ManaPaid) and (spell := step.find(event.spell)):
                    is_theirs = spell.owner == spell.controller == self.opponent
                    if is_theirs and spell.is_of_deck and event.color in spell.colors:
                        shown[event.color].add(spell.first_id)
        ranked = sorted(filter(shown.get, COLORS), key=lambda color: -len(shown[color]))
        return in_color_order("".join(ranked[:2])) + in_color_order("".join(ranked[2:])).lower()


def _sure_colors(it: GameObject) -> list[str]:
    """A card of two colours may be a hybrid, and one in play may have had its colours changed."""
    if "Basic" in it.supertypes:
        return [color for color, name in BASIC_LANDS.items() if (name,) == it.subtypes]
    return [it.colors] if len(it.colors) == 1 and it.zone != Zone.BATTLEFIELD else []


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=5).hexdigest()
