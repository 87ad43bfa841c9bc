"""One turn of a draft beside the advice, and what a disagreement cost."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from typing import Literal

from draftbot.advisor.advice import Pack, cards_to_take, figures_of_packs
from draftbot.advisor.draft import Choice, Draft, label_of
from draftbot.advisor.figures import color_counts
from draftbot.advisor.ranking import Figures, Situation
from draftbot.advisor.reasons import explainer_of, for_and_against
from draftbot.advisor.recommendation import Options
from draftbot.core.records import shown
from draftbot.core.words import points
from draftbot.datasets.logged import Turn
from draftbot.drafting.limit import Limit
from draftbot.models.context import SetContext

Verdict = Literal[
    "agreed", "costly", "probably costly", "too close to call", "no real cost",
    "yours looks better", "not judged",
]  # fmt: skip

LEAST_COST = 0.001
"""One game in a thousand."""
# A cost of this share of its 95% margin is real four times in five.
_PROBABLE = 0.43


@dataclass(frozen=True)
class Placed:
    pack_number: int
    pick_number: int

    @shown
    def place(self) -> str:
        return f"P{self.pack_number}p{self.pick_number}"


@dataclass(frozen=True)
class ReviewedPick(Placed):
    pack: list[str]
    """Best first, with a name for each copy; unknown cards come last."""
    taken: str
    advised: str | None
    taken_probability: float | None
    advised_probability: float | None
    verdict: Verdict
    cost: float | None
    """The final deck's predicted win rate with the advised card, less that with the one taken."""
    margin: float | None
    """95%, of `cost`."""
    colors: dict[str, int]
    """Of the pool after this pick."""
    explanation: str = ""
    is_recorded: bool = False
    """The advice is what the player was shown at the time."""

    @property
    def price(self) -> str:
        """The cost and its margin, in points."""
        return "" if self.cost is None else f"{points(self.cost)} ±{100 * (self.margin or 0):.1f}"


@dataclass(frozen=True)
class Disagreement:
    situation: Situation
    cards: list[str]
    """The card that was taken against the advice, and the one advised in its place."""
    play_chance: float
    """That this pick's card makes the deck or that the advised one does, whichever is higher."""


@dataclass(frozen=True)
class Outlook:
    """A turn's advice and cost after looking ahead."""

    advised: list[str]
    cost: float
    margin: float


Rows = list[tuple[ReviewedPick, Disagreement | None]]


def review_turns(
    draft: Draft,
    turns: Sequence[Sequence[Choice]],
    outlooks: Sequence[Outlook | None] | None = None,
) -> list[Rows]:
    """A row for each card taken from each pack. Their order is no choice, so they share one verdict."""
    packs = [draft.pack_at(choices[0]) for choices in turns]
    figures = figures_of_packs([(draft.context, pack) for pack in packs])
    return [*map(partial(_review_turn, draft), turns, packs, figures, outlooks or repeat(None))]


def _review_turn(
    draft: Draft,
    choices: Sequence[Choice],
    offered: Pack,
    figures: Figures | None,
    outlook: Outlook | None,
) -> Rows:
    context, first, turn = draft.context, choices[0], choices[0].turn
    unknown = draft.unknown(first.pack)
    taken, names = [c.taken or "" for c in choices], {label_of(name): name for name in first.pack}
    options, advised, chances = None, list[str](), dict[str, tuple[float, float]]()
    if offered.situation.pack and not offered.why_no_advice:
        options = Options(context, offered.situation, offered.take, figures)
        best, chances = options.best, options.chances()
        chances = {best[0]: chances[best[0]]} | chances
        at_once = [names[label] for label in cards_to_take(offered, best)]
        advised = outlook.advised if outlook else at_once
    if is_recorded := _is_recorded(turn):
        advised = list(turn.advised)
    order = sorted(chances, key=lambda name: [*advised, name].index(name))
    known = [name for name in order for _ in range(first.pack.count(name))]
    pack = [*(known or (card.name for card in offered.situation.pack)), *map(label_of, unknown)]
    matched = _matched(taken, advised)
    rows = [
        ReviewedPick(
            turn.pack_number + 1,
            turn.pick_number + 1,
            pack,
            label_of(name),
            other and label_of(other),
            chances[name][0] if name in chances else None,
            chances[other][0] if other in chances else None,
            "agreed" if name == other else "not judged",
            None,
            None,
            color_counts(draft.known([*choice.pool, name])),
            "" if name == other else _why_not_judged(offered),
            is_recorded,
        )
        for choice, name, other in zip(choices, taken, matched, strict=True)
    ]
    pairs = sorted((name, other or "") for name, other in zip(taken, matched, strict=True))
    differing = [name for pair in pairs if pair[0] != pair[1] for name in pair]
    if not (options and differing and set(differing) <= chances.keys()):
        return [(row, None) for row in rows]
    if outlook:
        cost, margin = outlook.cost, outlook.margin
    else:
        ours, theirs = ([name for name in side if name in chances] for side in (matched, taken))
        cost, margin = options.gain(ours) - options.gain(theirs), options.lead_margin(differing)
    return [
        (row, None)
        if name == other
        else (
            _priced(row, len(differing) // 2, cost, margin),
            Disagreement(
                offered.situation,
                [name, other or ""],
                max(chances[name][1], chances[other or ""][1]),
            ),
        )
        for row, name, other in zip(rows, taken, matched, strict=True)
    ]


def _is_recorded(turn: Turn) -> bool:
    return bool(turn.advised) and Counter(turn.advised) <= Counter(turn.pack)


def _why_not_judged(pack: Pack) -> str:
    why = pack.why_no_advice
    return f"No advice: {why}." if why else "One of the cards is not known."


def _matched(taken: Sequence[str], advised: Sequence[str]) -> list[str | None]:
    """For each card taken: itself if it was advised, or else an advised card that was passed."""
    shared = Counter(taken) & Counter(advised)
    passed = (Counter(advised) - shared).elements()
    matched: list[str | None] = [None] * len(taken)
    # By name, so that the order of the clicks does not matter.
    for name, at in sorted((name, at) for at, name in enumerate(taken)):
        matched[at] = name if shared[name] > 0 else next(passed, None)
        shared[name] -= 1
    return matched


def look_ahead(draft: Draft, choices: Sequence[Choice], limit: Limit) -> Outlook | None:
    """None if the turn cannot be played out."""
    context, turn, offered = draft.context, choices[0].turn, draft.pack_at(choices[0])
    taken, shown = [c.taken or "" for c in choices], list(turn.advised) * _is_recorded(turn)
    if not offered.can_look_ahead(context) or draft.unknown([*taken, *shown]):
        return None
    options = Options(context, offered.situation, len(taken))
    options.look_ahead(limit.think, limit.seed, draft.picks_a_turn, sorted([*taken, *shown]))
    advised = shown[: len(taken)] or list(options.best)
    differing = set(advised) ^ set(taken)
    margins = [p.lead_margin or 0 for p in options.rankings()[0] if p.card in differing]
    return Outlook(advised, options.gain(advised) - options.gain(taken), math.hypot(*margins))


def _priced(row: ReviewedPick, rows: int, cost: float, margin: float) -> ReviewedPick:
    """So many rows share the turn's cost."""
    verdict: Verdict
    cost, margin = cost / rows, margin / rows
    size = (
        f"{abs(100 * cost):.1f} points of win rate, or one game in {1 / max(abs(cost), 1e-9):,.0f}"
    )
    if abs(cost) * rows < LEAST_COST:
        verdict, words = "no real cost", "Your deck comes out the same either way."
    elif cost > margin:
        verdict, words = "costly", f"It cost about {size}."
    elif cost > _PROBABLE * margin:
        verdict, words = "probably costly", f"It probably cost about {size}."
    elif -cost > margin:
        verdict, words = "yours looks better", f"Yours gains about {size}."
    else:
        side = "the advised card" if cost > 0 else "yours"
        verdict, words = "too close to call", f"A slight edge for {side}, well within the doubt."
    if rows > 1:
        words = f"Both cards of this turn are judged together, and each bears half. {words}"
    cost, margin = round(cost, 5), round(margin, 5)
    return replace(row, verdict=verdict, cost=cost, margin=margin, explanation=words)


def explained(context: SetContext, row: ReviewedPick, disagreement: Disagreement) -> ReviewedPick:
    """With what speaks for and against each card."""
    explainer, parts = explainer_of(context), [row.explanation]
    fit = explainer.fit(disagreement.situation.pool)
    for name in disagreement.cards[::-1]:
        reasons, drawbacks = explainer.words(name, fit)
        words, real = for_and_against(reasons[:2], drawbacks), context.statistics.get(name)
        # A cost comes mostly from results, so those are always given.
        if real and real.gih_win_rate is not None and "wins" not in words:
            parts.append(f"{name} wins {real.gih_win_rate:.0%}{': ' * bool(words)}{words}.")
        elif words:
            parts.append(f"{name}: {words}.")
    return replace(row, explanation=" ".join([*parts, *_by_people(row)]))


def _by_people(row: ReviewedPick) -> list[str]:
    """Their choice is the first measure of a card's gain, and may outweigh its results."""
    ours, theirs = (
        f"{min(p or 0, 0.99):.0%}" for p in (row.advised_probability, row.taken_probability)
    )
    is_likelier = (row.advised_probability or 0) > (row.taken_probability or 0)
    if not (is_likelier and ours != theirs and (row.cost or 0) >= LEAST_COST):
        return []
    return [f"More drafters would take {row.advised} with your pool ({ours} to {theirs})."]
