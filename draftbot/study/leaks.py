"""Habits that recur over a player's drafts and games, and cost them wins.

Each disagreement with the advice leans towards a habit, against it, or neither way. Chance leans
both ways alike, so a habit is named only when the drafts' net counts are large and consistent.
"""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from draftbot.advisor.remarks import Kind
from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_NAMES
from draftbot.core.records import shown
from draftbot.core.words import counted
from draftbot.study.pick_review import Placed

FEWEST_DRAFTS = 5
FEWEST_GAMES = 5
_LEAST_GAMES_SHOWING, _LEAST_SHARE_OF_GAMES = 3, 0.1
# A mean this many standard errors above zero, to allow for testing a dozen habits on few drafts.
_LEAST_T = 4.0
_LEAST_SHARE_OF_DRAFTS = 0.6
_LEAST_DECK_GAIN = 0.02
_EXAMPLES = 8
_SETTLED_FROM = 7
_OPEN_UNTIL = 14
_COLOR_NAMES = {color: name.lower() for color, name in COLOR_NAMES.items()}


class Habit(NamedTuple):
    title: str
    picks: str
    """Completes "You took ..."."""
    remedy: str
    least_net: float = 1.5
    """Picks a draft. Below this a habit is too slight to mention, or is what most people do."""


HABITS = {
    "rares": Habit(
        "Taking rares over better cards",
        "a rare or mythic over a better common or uncommon",
        "Look a rare's win rate up in the guide before you take it.",
        1.0,
    ),
    "late_colors": Habit(
        "Settling on colours late",
        "a card outside your two main colours over a good one in them",
        "From the middle of pack 1, leave your colours only for a clearly stronger card.",
        2.5,
    ),
    "early_colors": Habit(
        "Settling on colours too early",
        "a card of your first colours over a stronger one in pack 1",
        "Take the strongest card for six picks or so, and follow what comes late in pack 1.",
        1.0,
    ),
    "two_drops": Habit(
        "Too few two-drops",
        "a dearer card over a good one that costs two or less",
        "Break ties towards cheap cards until you have five or six.",
    ),
    "top_heavy": Habit(
        "Too many expensive cards",
        "a card that costs five or more over a better, cheaper one",
        "A deck wants about five of them, and they come late.",
    ),
    "creatures": Habit(
        "Too few creatures",
        "another card over a better creature",
        "Aim at 14 to 16 creatures, unless the pair is built on spells.",
    ),
    "removal": Habit(
        "Passing removal",
        "another card over a better removal spell",
        "Good removal rarely comes back around.",
    ),
    "lands": Habit(
        "Taking lands over playable cards",
        "a land over a better spell",
        "Take lands when the pack has nothing that would make your deck.",
    ),
    **{
        f"favors_{name}": Habit(
            f"Forcing {name}",
            f"a {name} card over a better one of another colour",
            f"Be {name} when it comes late, and not by habit.",
            2.0,
        )
        for name in _COLOR_NAMES.values()
    },
}

_GAME_HABITS = {
    Kind.MULLIGAN: (
        "Misjudging opening hands",
        "kept a clear mulligan or sent back a clear keep",
        "Practise on hands dealt from your own deck.",
    ),
    Kind.LAND_DROP: (
        "Missing land drops",
        "held back a land that you needed",
        "Check for a land before you end each turn.",
    ),
    Kind.UNCAST: (
        "Leaving mana unused",
        "ended a turn with a card that you could cast and no other use for the mana",
        "After combat, look at your hand once more.",
    ),
    Kind.LETHAL: (
        "Missing lethal attacks",
        "had an attack that would have won, and did not make it",
        "Each turn, count your damage against their best blocks.",
    ),
    Kind.BLOCK: (
        "Dying with a block at hand",
        "lost to an attack that other blocks survive",
        "Add up the unblocked damage before you confirm blocks.",
    ),
}
"""A title, what completes "You ...", and a remedy."""


@dataclass(frozen=True)
class Slip(Placed):
    """One disagreement with the advice."""

    taken: str
    advised: str
    cost: float
    verdict: str
    leans: dict[str, int]
    """For each habit that it bears on, 1 towards it or -1 against."""


@dataclass(frozen=True)
class Example(Placed):
    draft: str
    """Its `id` in the history."""
    taken: str
    advised: str
    cost: float


@dataclass(frozen=True)
class GameSlip:
    kind: str
    game: str
    """Its `id` in the list of games."""
    draft: str
    time: str | None
    step: int
    """In its replay."""
    text: str


@dataclass(frozen=True)
class Leak:
    leak: str
    title: str
    evidence: str
    remedy: str
    drafts: int
    """In which it shows."""
    cost: float
    """Win rate lost in an average draft. It is not estimated for a habit of play, which has 0."""
    picks: list[Example]
    """The costliest."""
    games: list[GameSlip] = field(default_factory=list)
    """The latest, for a habit of play."""

    @shown
    def heading(self) -> str:
        if self.games:
            return "A leak in your games"
        return f"A leak of about {100 * self.cost:.1f} points of win rate a draft"


def leans_of(taken: Card, advised: Card, pool_size: int, pair: str) -> dict[str, int]:
    """`pair` are the pool's main colours."""

    def marks(card: Card) -> dict[str, bool]:
        is_spell, fits = not card.is_land, card.playable_in(pair)
        return {
            "rares": card.rarity in ("rare", "mythic"),
            "late_colors": pool_size >= _SETTLED_FROM and is_spell and not fits,
            "two_drops": not (is_spell and card.mana_value <= 2),
            "top_heavy": card.mana_value >= 5,
            "creatures": not card.is_creature,
            "removal": not card.features.get("removal"),
            "lands": card.is_land,
            "early_colors": 2 <= pool_size < _OPEN_UNTIL and fits,
            **{f"favors_{name}": color in card.colors for color, name in _COLOR_NAMES.items()},
        }

    yours, ours = marks(taken), marks(advised)
    return {habit: yours[habit] - ours[habit] for habit in HABITS if yours[habit] != ours[habit]}


def _is_consistent(values: Sequence[float], least: float) -> bool:
    if len(values) < FEWEST_DRAFTS or (mean := statistics.fmean(values)) < least:
        return False
    error = statistics.stdev(values) / math.sqrt(len(values))
    share = sum(value > 0 for value in values) / len(values)
    return mean >= _LEAST_T * error and share >= _LEAST_SHARE_OF_DRAFTS


def pick_leaks(drafts: Mapping[str, Sequence[Slip]]) -> list[Leak]:
    """From each draft's disagreements. The plainest habit first.

    One habit drags others along: whoever takes every rare also strays from their colours. So the
    picks that a named habit explains are no evidence for the next.
    """
    leaks: list[Leak] = []
    while True:
        nets = {
            habit: [sum(slip.leans.get(habit, 0) for slip in slips) for slips in drafts.values()]
            for habit in HABITS
        }
        found = [
            _leak(habit, drafts, nets[habit])
            for habit in sorted(HABITS, key=lambda habit: -sum(nets[habit]))
            if _is_consistent(nets[habit], HABITS[habit].least_net)
        ]
        if (leak := next((leak for leak in found if leak.cost > 0), None)) is None:
            return leaks
        leaks.append(leak)
        drafts = {
            draft: [slip for slip in slips if leak.leak not in slip.leans]
            for draft, slips in drafts.items()
        }


def _leak(name: str, drafts: Mapping[str, Sequence[Slip]], nets: Sequence[int]) -> Leak:
    habit, showing = HABITS[name], sum(net > 0 for net in nets)
    examples = [
        Example(slip.pack_number, slip.pick_number, draft, slip.taken, slip.advised, slip.cost)
        for draft, slips in drafts.items()
        for slip in slips
        if slip.leans.get(name) == 1
    ]
    evidence = (
        f"You took {habit.picks} {len(examples)} times in {len(drafts)} drafts, and did the reverse "
        f"{counted(len(examples) - sum(nets), 'time')}. It shows in {showing} of them."
    )
    cost = round(sum(example.cost for example in examples) / len(drafts), 5)
    costliest = sorted(examples, key=lambda example: -example.cost)[:_EXAMPLES]
    return Leak(name, habit.title, evidence, habit.remedy, showing, cost, costliest)


def deck_leaks(gains: Sequence[float]) -> list[Leak]:
    """From what the suggested deck gains on each that the player built."""
    if not _is_consistent(gains, _LEAST_DECK_GAIN):
        return []
    showing, mean = sum(gain > 0 for gain in gains), statistics.fmean(gains)
    evidence = f"A better deck could be built from your pool in {showing} of {len(gains)} drafts."
    remedy = "Each review lists the cards to swap. Look at the suggested deck before you submit."
    return [
        Leak(
            "deck_building",
            "Leaving wins in the sideboard",
            evidence,
            remedy,
            showing,
            round(mean, 5),
            [],
        )
    ]


def game_leaks(slips: Sequence[GameSlip], games: int) -> list[Leak]:
    """Of so many games. Each slip is a fact, so a habit need only recur. The commonest first."""
    found = []
    for kind, (title, deed, remedy) in _GAME_HABITS.items():
        own = sorted((s for s in slips if s.kind == kind), key=lambda s: s.time or "", reverse=True)
        showing = len({slip.game for slip in own})
        if showing >= max(_LEAST_GAMES_SHOWING, _LEAST_SHARE_OF_GAMES * games):
            evidence, drafts = f"In {showing} of {games} games you {deed}.", {s.draft for s in own}
            leak = Leak(kind, title, evidence, remedy, len(drafts - {""}), 0.0, [], own[:_EXAMPLES])
            found.append((showing, leak))
    return [leak for _, leak in sorted(found, key=lambda pair: -pair[0])]
