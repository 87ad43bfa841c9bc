"""What the evaluator says of a deck, at once and without a game."""

from dataclasses import dataclass, field

import numpy as np

from draftbot.cards.lists import some_of
from draftbot.cards.mana import COLOR_NAMES, COLORS
from draftbot.core.arrays import Doubles, Indices
from draftbot.core.display import displayed
from draftbot.core.records import HIDDEN, INLINE, Row, key, shown
from draftbot.core.words import counted, percent, points, span
from draftbot.decks.deck import DECK_SIZE, Deck
from draftbot.decks.swaps import best_swaps
from draftbot.decks.words import deck_contents, deck_title
from draftbot.models.context import SetContext
from draftbot.models.evaluator.deck_scorer import PEOPLE_TERMS
from draftbot.models.evaluator.gaps import FIGURES
from draftbot.models.evaluator.mana import usual_turn
from draftbot.models.evaluator.model import Evaluator, win_rate_estimate

_FEWEST_LANDS = 10
_USUAL_LANDS = range(14, 20)
_BREAKDOWN = {
    "cards": ["cards", *PEOPLE_TERMS, *FIGURES, "fitted_cards"],
    "colors": ["pair", "fitted_pair"],
    "mana": ["colors", "fitted_mana"],
    "curve": ["curve", "land_balance", "lands", "fitted_curve", "fitted_synergy"],
}
_PART_NAMES = {
    "cards": "Cards",
    "colors": "Colour pair",
    "mana": "Mana",
    "curve": "Curve and synergy",
}


@dataclass(frozen=True, eq=False)
class DeckList(Row):
    colors: str
    deck: dict[str, int]
    sideboard: dict[str, int]
    curve: dict[int, int]
    arena: str
    """The list that Arena imports."""
    title: str
    contents: str

    @staticmethod
    def of(deck: Deck) -> "DeckList":
        lists = deck.colors, deck.cards, deck.sideboard, deck.curve, deck.to_arena()
        return DeckList(*lists, deck_title(deck), deck_contents(deck))


@dataclass(frozen=True, eq=False)
class Cut(Row):
    out: str | None
    """None in a deck of under 40 cards."""
    into: str | None = field(metadata=key("in"))
    """None in a deck of over 40."""
    gain: float
    interval: tuple[float, float]
    verdict: str

    @shown
    def change(self) -> str:
        if self.out and self.into:
            return f"Cut {self.out} for {self.into}"
        return f"Cut {self.out}" if self.out else f"Add {self.into}"


@dataclass(frozen=True, eq=False)
class Splashed(Row):
    card: str
    turn: int
    chance: float
    """That it has its colours on that turn, given that many lands."""


@displayed(
    "set predicted_win_rate predicted_interval rests_on", "cuts", "out into gain interval verdict"
)
@dataclass(frozen=True, repr=False, eq=False)
class Assessment(Row):
    """Rates run from 0 to 1. Intervals are 95%."""

    set: str
    model: str
    deck: Deck = field(metadata=HIDDEN)
    listed: DeckList = field(metadata=INLINE)
    is_built: bool
    """By draftbot, and not by the person."""
    predicted_win_rate: float
    """The expected win rate in real play, on which every verdict rests."""
    predicted_interval: tuple[float, float]
    evidence: list[str]
    rests_on: str
    breakdown: dict[str, float]
    """About what its cards, colours, mana and curve each add to a usual deck's win rate."""
    card_values: dict[str, float]
    """About what a copy of each spell of the pool adds to this deck's win rate, over a usual spell."""
    sources_by_color: dict[str, int]
    """For each colour of its spells, the lands that make or fetch it."""
    splashed: list[Splashed]
    cuts: list[Cut]
    """The swaps that would gain most, best first."""
    notices: list[str]

    @shown
    def likely(self) -> str:
        return f"likely {span(self.predicted_interval)}"

    @shown
    def headline(self) -> str:
        return f"Expected win rate: {percent(self.predicted_win_rate)} ({self.likely})."

    @shown
    def named_breakdown(self) -> dict[str, str]:
        return {_PART_NAMES[part]: points(gap) for part, gap in self.breakdown.items()}

    @shown
    def named_sources(self) -> dict[str, str]:
        sources = self.sources_by_color.items()
        return {color: f"{lands} {COLOR_NAMES[color].lower()}" for color, lands in sources}

    @shown
    def splash(self) -> str:
        """Empty if it has none."""
        chances = (
            f"{row.card} {percent(row.chance, 0)} on turn {row.turn}" for row in self.splashed
        )
        return f"Chance of having the splash's mana on time: {'; '.join(chances)}." * bool(
            self.splashed
        )

    @shown
    def cuts_title(self) -> str:
        if not (over := len(self.deck.main) - DECK_SIZE):
            return "Best swaps"
        return f"{'Cut' if over > 0 else 'Add'} {counted(abs(over), 'card')}"

    @shown
    def cuts_note(self) -> str:
        if not self.cuts:
            return "No swap is possible." if self.deck.spare else "There is no sideboard."
        if len(self.deck.main) == DECK_SIZE and self.cuts[0].gain <= 0:
            if not self.deck.spare:
                return "With no sideboard given, only basic lands were tried. This is the closest call."
            return "No single swap gains anything. This is the closest call."
        return "Points are what each change alone adds to the expected win rate."

    def __repr__(self) -> str:
        rate = percent(self.predicted_win_rate)
        return f"<{type(self).__name__}: {rate} ({span(self.predicted_interval)})>"


def assess(context: SetContext, deck: Deck) -> Assessment:
    evaluator = context.evaluator
    columns, counts = _columns(evaluator, deck)
    scorer = evaluator.deck_scorer.among(columns)
    (logit,), (errors,) = scorer.logits_and_errors(counts)
    estimate = win_rate_estimate(logit, errors)
    parts = scorer.parts(counts)
    # A quarter of the log odds is the win rate, for all but very good or very bad decks.
    values = scorer.card_values(counts)[0] / 4
    on_time = scorer.shape.mana.castable(counts)[0, 0]
    spells = [
        (evaluator.cards[at], value)
        for at, value in zip(columns, values.round(4).tolist(), strict=True)
    ]
    sources, pips = scorer.shape.mana.land_sources(counts)[0], counts[0] @ scorer.shape.mana.pips
    return Assessment(
        set=context.code,
        model=context.model.name,
        deck=deck,
        listed=DeckList.of(deck),
        is_built=deck.is_built,
        predicted_win_rate=estimate.value,
        predicted_interval=estimate.interval,
        evidence=evaluator.sources,
        rests_on=context.deck_basis,
        breakdown={
            label: round(float(sum(parts[name][0] for name in names if name in parts)) / 4, 4)
            for label, names in _BREAKDOWN.items()
        },
        card_values={
            card.name: value
            for card, value in sorted(spells, key=lambda row: -row[1])
            if not card.is_land
        },
        sources_by_color={
            color: round(sources[at])
            for at, color in enumerate(COLORS)
            if pips[at] and color in deck.colors.upper()
        },
        splashed=[
            Splashed(card.name, usual_turn(card), round(float(chance), 3))
            for (card, _), chance, copies in zip(spells, on_time, counts[0], strict=True)
            if copies and deck.splash and not (card.is_land or card.playable_in(deck.main_colors))
        ],
        cuts=[
            Cut(
                swap.out.name if swap.out else None,
                swap.into.name if swap.into else None,
                swap.gain.value,
                swap.gain.interval,
                swap.gain.verdict,
            )
            for swap in best_swaps(evaluator, deck)
        ],
        notices=notices_of(evaluator, deck),
    )


def _columns(evaluator: Evaluator, deck: Deck) -> tuple[Indices, Doubles]:
    """The places of its pool's cards, and the deck as a row of counts over those."""
    columns = np.unique(evaluator.places_of([*deck.main, *deck.spare]))
    return columns, evaluator.counted([deck.main])[:, columns]


def notices_of(evaluator: Evaluator, deck: Deck) -> list[str]:
    notices = []
    size, lands = len(deck.main), deck.lands
    if size < DECK_SIZE:
        limit = "" if deck.spare else " With no sideboard given, only basic lands can be added."
        notices.append(f"The deck has {counted(size, 'card')}, and needs {DECK_SIZE}.{limit}")
    elif size > DECK_SIZE:
        notices.append(
            f"The deck has {size} cards. With {DECK_SIZE} it draws its best ones more often."
        )
    if lands < _FEWEST_LANDS:
        advice = "If it is a pool, have it built first."
        return [*notices, f"Only {lands} of the deck's {size} cards are lands. {advice}"]
    if size >= DECK_SIZE and round(lands * DECK_SIZE / size) not in _USUAL_LANDS:
        notices.append(f"The deck has {lands} lands. Most decks of {DECK_SIZE} want 16 or 17.")
    return notices + _mana_notices(evaluator, deck)


def _mana_notices(evaluator: Evaluator, deck: Deck) -> list[str]:
    columns, counts = _columns(evaluator, deck)
    mana = evaluator.shape.mana.among(columns)
    sources = mana.need_lands(counts)[0]
    stranded: dict[tuple[str, int], list[str]] = {}
    for need in np.flatnonzero(mana.shortfall(counts)[0]):
        colors = " or ".join(
            COLOR_NAMES[COLORS[at]].lower() for at in np.flatnonzero(mana.need_colors[need])
        )
        names = [evaluator.cards[at].name for at in columns[mana.needs[:, need] * counts[0] > 0]]
        stranded.setdefault((colors, round(sources[need])), []).extend(names)
    return [
        f"Only {lands} of the lands can make {colors} mana, too few for: {some_of(names)}."
        if lands
        else f"No land makes {colors} mana, which these need: {some_of(names)}."
        for (colors, lands), names in stranded.items()
    ]
