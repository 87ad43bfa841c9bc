"""Whether to keep an opening hand, and what to put on the bottom."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from draftbot.advisor.comparison import OPPONENTS
from draftbot.advisor.hands import HAND_SIZE, Hand
from draftbot.cards.card import Card
from draftbot.cards.lists import some_of
from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError
from draftbot.core.records import Row, shown
from draftbot.core.words import counted, percent, points, points_span
from draftbot.decks.assessment import notices_of
from draftbot.drafting.limit import Limit
from draftbot.games.magic.description import Support
from draftbot.models.context import SetContext

HAND_GAMES = 1000
"""For keeping, and again for the mulligan."""
FEWEST_GAMES, MOST_GAMES = 10, 100_000
KEEP, MULLIGAN, TOO_CLOSE = "keep", "mulligan", "too close to call"
_ENOUGH_LANDS = 3
_WORTH_A_LEAN = 0.02


@dataclass(frozen=True, eq=False)
class OwnBottom(Row):
    """The cards that the player chose, against the advised ones on the same shuffles."""

    cards: list[str]
    difference: float
    interval: tuple[float, float]


@displayed("verdict keep_win_rate mulligan_win_rate interval bottom")
@dataclass(frozen=True, repr=False, eq=False)
class MulliganAdvice(Row):
    """Rates are on the scale of the deck's expected win rate. Intervals are 95%, of chance alone."""

    set: str
    hand: list[str]
    on_draw: bool
    mulligans: int
    verdict: str
    keep_win_rate: float
    mulligan_win_rate: float
    difference: float
    """What keeping gains."""
    interval: tuple[float, float]
    bottom: list[str]
    """If it is kept."""
    own_bottom: OwnBottom | None
    predicted_win_rate: float
    """The deck's, over all its hands."""
    lands: int
    third_land_chance: float
    """Of having three lands by one's third turn, if it is kept."""
    games: int
    field: str
    smooth_hands: bool
    notices: list[str]

    @shown
    def headline(self) -> str:
        bottom = f"put {' and '.join(self.bottom)} on the bottom."
        if self.verdict == MULLIGAN:
            return f"Mulligan to {HAND_SIZE - self.mulligans - 1}."
        if self.verdict == KEEP:
            return f"Keep, and {bottom}" if self.bottom else "Keep."
        lean = f", leaning to {'keep' if self.difference > 0 else 'a mulligan'}"
        lean *= abs(self.difference) >= _WORTH_A_LEAN
        return f"Too close to call{lean}.{f' If you keep, {bottom}' * bool(self.bottom)}"

    @shown
    def summary(self) -> str:
        return (
            f"On the {'draw' if self.on_draw else 'play'}, keeping wins "
            f"{percent(self.keep_win_rate, 0)} and a mulligan to {HAND_SIZE - self.mulligans - 1} wins "
            f"{percent(self.mulligan_win_rate, 0)}: {points(self.difference)} points for keeping "
            f"(likely {points_span(self.interval)})."
        )

    @shown
    def details(self) -> list[str]:
        lines = []
        if own := self.own_bottom:
            is_close = own.interval[0] <= 0 <= own.interval[1]
            verdict = "about as good" if is_close else "better" if own.difference > 0 else "worse"
            lines.append(
                f"Your choice for the bottom, {' and '.join(own.cards)}, is {verdict}: "
                f"{points(own.difference)} points (likely {points_span(own.interval)})."
            )
        if self.third_land_chance < 1:
            chance = percent(self.third_land_chance, 0)
            lines.append(f"If you keep, you have three lands on turn 3 in {chance} of games.")
        return [
            *lines,
            f"Over all its hands the deck wins {percent(self.predicted_win_rate)}. A bot played "
            f"{counted(self.games, 'game')} each way against {OPPONENTS[self.field]}.",
        ]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.verdict}, {points(self.difference)}>"


def judge_hand(
    context: SetContext, hand: Hand, limit: Limit, sealed: bool | None = None
) -> MulliganAdvice:
    """By default the size of the deck's pool tells whether it meets sealed decks."""
    from draftbot.drafting.openings import openings_of  # noqa: PLC0415 (Numba)
    from draftbot.drafting.simulation import effects_of  # noqa: PLC0415 (Numba)

    if not FEWEST_GAMES <= limit.games <= MOST_GAMES:
        raise DraftbotError(f"play from {FEWEST_GAMES} to {MOST_GAMES:,} games.")
    deck, size = hand.deck.in_order(), HAND_SIZE - hand.mulligans
    is_sealed = hand.deck.is_sealed if sealed is None else sealed
    openings = openings_of(context, deck, limit, is_sealed)
    seven = np.array(_places(hand.cards, deck.main))
    order = openings.best_bottom(seven, hand.mulligans, hand.on_draw)
    keeping = openings.kept(order, hand.mulligans, hand.on_draw)
    throwing = openings.mulligan_to(size - 1, hand.on_draw)
    difference, (low, high) = openings.lead(keeping, throwing)
    kept, bottom = ([deck.main[at] for at in part] for part in (order[:size], order[size:]))

    own_bottom = None
    if hand.bottom and _names(hand.bottom) != _names(bottom):
        last = _places(hand.bottom, [deck.main[at] for at in seven])
        own = np.concatenate([np.delete(seven, last), seven[last]])
        theirs = openings.kept(own, hand.mulligans, hand.on_draw)
        own_bottom = OwnBottom(_names(hand.bottom), *openings.lead(theirs, keeping))

    notices, effects = notices_of(context.evaluator, deck), effects_of(context)
    if idle := sorted({c.name for c in kept if effects[c.name].support == Support.UNSUPPORTED}):
        notices.append(f"The bot cannot play {some_of(idle)}, which makes this answer less sure.")
    return MulliganAdvice(
        set=context.code,
        hand=[deck.main[at].name for at in seven],
        on_draw=hand.on_draw,
        mulligans=hand.mulligans,
        verdict=KEEP if low > 0 else MULLIGAN if high < 0 else TOO_CLOSE,
        keep_win_rate=keeping.win_rate,
        mulligan_win_rate=throwing.win_rate,
        difference=difference,
        interval=(low, high),
        bottom=_names(bottom),
        own_bottom=own_bottom,
        predicted_win_rate=openings.expected,
        lands=sum(card.is_land for card in hand.cards),
        third_land_chance=_third_land_chance(hand, kept),
        games=limit.games,
        field="sealed" if is_sealed else "draft",
        smooth_hands=limit.smooths_hands,
        notices=notices,
    )


def _names(cards: Sequence[Card]) -> list[str]:
    return sorted(card.name for card in cards)


def _places(cards: Sequence[Card], among: Sequence[Card]) -> list[int]:
    """The first copies, so that the order in which they were typed changes nothing."""
    return [at for at, card in enumerate(among) if among[:at].count(card) < cards.count(card)]


def _third_land_chance(hand: Hand, kept: Sequence[Card]) -> float:
    wanted = _ENOUGH_LANDS - sum(card.is_land for card in kept)
    unseen, draws = len(hand.deck.main) - HAND_SIZE, _ENOUGH_LANDS - (not hand.on_draw)
    lands = hand.deck.lands - sum(card.is_land for card in hand.cards)
    ways = (
        comb(lands, n) * comb(unseen - lands, draws - n) for n in range(max(wanted, 0), draws + 1)
    )
    return round(sum(ways) / comb(unseen, draws), 6)
