"""What the learners are handed besides a game's rules."""

from dataclasses import dataclass
from typing import Protocol

from draftbot.core.arrays import Floats, Mask
from draftbot.engine_kit.interface import Game, Ints
from draftbot.engine_kit.records import Records


class Player(Protocol):
    def choose(self, games: Records, seeds: Ints) -> Ints:
        """An action for each game, none of which is over. All chance comes from that game's seed."""


class Script(Protocol):
    """A hand-written pilot, quick enough to play both seats inside a search."""

    def advise(self, games: Records) -> tuple[Ints, Mask]:
        """Its action, and [game, action] for those worth a search, its own among them."""

    def play_on(
        self, games: Records, turns: Ints | int | None, seeds: Ints, straying: float
    ) -> None:
        """As `Game.play_on`. The seat now to move takes a share of its decisions at random."""


@dataclass(frozen=True)
class Layout:
    """A row of features: some totals, then groups of slots, each slot holding one card."""

    totals: int
    groups: tuple[tuple[int, int], ...] = ()
    """Slots, and numbers in a slot. An empty slot is all zeros."""
    hidden: tuple[int, ...] = (96, 48)
    """The widths of the network's layers."""
    card_width: int = 32
    """Of the layer that reads each slot."""
    slots_are_actions: bool = False
    """A policy takes one slot of the only group, as in a draft, and scores them all alike."""
    kinds_apart: bool = False
    """A policy has a network of its own for each kind of decision."""

    @property
    def width(self) -> int:
        return self.totals + sum(slots * width for slots, width in self.groups)


@dataclass(frozen=True)
class Search:
    """How far and wide `Minimax` looks."""

    depth: int = 1
    """Turns, the one under way included. At 0 the network judges straight after the action."""
    width: int = 1
    """Ways to play each turn. With a script, the first is the script's own."""
    samples: int = 1
    """Deals of the hidden cards, for every option."""
    rechecks: int = 0
    """Further deals for an option that seems to beat the script's."""
    margin: float = 0.0
    """The win chance by which it must then still do so."""


class Environment(Protocol):
    """One game made ready to learn. It is pickled to reach other machines."""

    @property
    def name(self) -> str: ...

    @property
    def game(self) -> Game: ...

    @property
    def script(self) -> Script | None: ...

    @property
    def layout(self) -> Layout: ...

    @property
    def decision_kind_count(self) -> int: ...

    @property
    def search(self) -> Search:
        """What its `learned` player does with a value network."""

    def deal(self, seeds: Ints) -> Records:
        """New games, each with the decks that its seed chooses."""

    def encode(self, games: Records, seats: Ints) -> Floats:
        """[game, feature] by `layout`: only what that seat can see."""
