"""A game as steps to look through, whether it was simulated or played in Arena."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_NAMES
from draftbot.core.display import displayed
from draftbot.core.records import HIDDEN
from draftbot.core.words import counted, named


class Who(StrEnum):
    YOU = "you"
    OPPONENT = "opponent"

    @property
    def label(self) -> str:
        return self.capitalize()

    @property
    def named(self) -> str:
        """Within a sentence."""
        return "you" if self is Who.YOU else "the opponent"

    def does(self, verb: str, rest: object = "") -> str:
        """A sentence, from a verb as it follows "you"."""
        verb += "s" if self is Who.OPPONENT else ""
        return f"{self.label} {verb} {rest}".rstrip() + "."

    def owning(self, name: str) -> str:
        return f"{'your' if self is Who.YOU else 'their'} {name}"


class Row(StrEnum):
    """Where a permanent lies on the table."""

    CREATURE = "creature"
    LAND = "land"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Permanent:
    id: int
    name: str
    row: Row
    colors: str = ""
    """Of a land, those that it makes."""
    stats: str = ""
    """Its power and toughness now, or its loyalty."""
    damage: int = 0
    is_tapped: bool = False
    is_token: bool = False
    is_attacking: bool = False
    blocks: int | None = None
    attached_to: int | None = None
    counters: str = ""


@dataclass(frozen=True, slots=True)
class Side:
    life: int
    library: int
    hand: tuple[str, ...]
    """The cards that are known."""
    hand_size: int
    battlefield: tuple[Permanent, ...]
    graveyard: tuple[str, ...]
    exile: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class StackItem:
    name: str
    controller: Who
    is_ability: bool
    targets: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Step:
    """What happened, and the table just afterwards."""

    text: str
    is_play: bool
    """A player did it, where other steps are what came of that."""
    turn: int
    """Of both players. It is 0 while hands are being kept."""
    active: Who
    phase: str
    you: Side
    opponent: Side
    stack: tuple[StackItem, ...]
    """The top comes last."""
    involved: tuple[int, ...] = ()
    """The permanents that the text speaks of."""


@displayed("title steps", "steps", "turn phase text")
@dataclass(frozen=True)
class Replay:
    title: str
    steps: list[Step]
    """The last one's text says how the game ended."""
    cards: tuple[Card, ...] = field(default=(), metadata=HIDDEN)
    """Those that it shows, as far as they are known."""

    @property
    def lines(self) -> list[str]:
        return list(_lines(self.steps))


def listed(names: Iterable[str]) -> str:
    """Never with commas, which names hold."""
    return named(Counter(names))


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def joined(sentences: Iterable[str]) -> str:
    """What happened to several alike is said once."""
    counts = Counter(sentences).items()
    return " ".join(text if times == 1 else f"{text[:-1]} (×{times})." for text, times in counts)


def life_change(who: Who, change: int) -> str:
    return who.does("gain" if change > 0 else "lose", f"{abs(change)} life")


def targeting(targets: Sequence[str]) -> str:
    return f" targeting {listed(targets)}" if targets else ""


def turn_begins(who: Who) -> str:
    return sentence(who.owning("turn begins"))


def add_step(steps: list[Step], step: Step) -> None:
    """A turn's bare beginning gives way to what follows it, which is nearly always the draw."""
    is_first = steps and (steps[-1].text, steps[-1].turn) == (turn_begins(step.active), step.turn)
    if is_first and not step.is_play:
        steps.pop()
    steps.append(step)


def counters_text(counters: Iterable[tuple[str, int]]) -> str:
    return "; ".join(counted(count, f"{kind} counter") for kind, count in counters if count)


def _lines(steps: list[Step]) -> Iterator[str]:
    turn = 0
    for step in steps[:-1]:
        is_new_turn, turn = step.turn != turn, step.turn
        if is_new_turn:
            yield from ("", f"Turn {turn}: {step.active.label}")
        yield step.text if step.is_play else f"  {step.text}"
        if is_new_turn:
            yield from (_summary(Who.YOU, step.you), _summary(Who.OPPONENT, step.opponent))
    for last in steps[-1:]:
        yield from ("", last.text)


def _summary(who: Who, side: Side) -> str:
    lands = (_land_name(one) for one in side.battlefield if one.row is Row.LAND)
    others = (f"{one.name} {one.stats}".strip() for one in side.battlefield if one.row != Row.LAND)
    unknown = side.hand_size - len(side.hand)
    hand = [listed(side.hand)] * bool(side.hand) + [counted(unknown, "unseen card")] * bool(unknown)
    return (
        f"  [{who.label}: {side.life} life | lands: {listed(lands)} | in play: {listed(others)} | "
        f"hand: {'; '.join(hand) or 'none'}]"
    )


def _land_name(land: Permanent) -> str:
    colors = "/".join(COLOR_NAMES[color].lower() for color in land.colors)
    colors = "any colour" if len(land.colors) == len(COLOR_NAMES) else colors
    return f"{land.name} ({colors})" if colors else land.name
