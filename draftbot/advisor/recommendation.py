"""Which cards to take. `pick`, `watch`, the page, practice and `review` all ask here."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

from draftbot.advisor.ranking import Figures, Pick, Situation, figures_for, figures_of, rank
from draftbot.cards.mana import BASIC_LANDS
from draftbot.models.context import SetContext

if TYPE_CHECKING:
    from draftbot.drafting.lookahead import Outlook

_Z = 1.96
_WIN_RATE_A_LOGIT = 0.25
# Even between cards that seldom make a deck, no estimate is surer than this.
_LEAST_MARGIN = 0.004

Names = tuple[str, ...]


def is_basic(pick: Pick) -> bool:
    return pick.card in BASIC_LANDS.values()


class Options:
    """What each way of taking `take` cards from one pack adds to the final deck's win rate."""

    def __init__(
        self,
        context: SetContext,
        situation: Situation,
        take: int = 1,
        figures: Figures | None = None,
    ) -> None:
        self.context, self.situation = context, situation
        self._take = max(min(take, len(situation.pack)), 1)
        self._figures = {Names(): figures or figures_of(context, situation)}
        self._by_name: dict[Names, dict[str, float]] = {}
        self._outlook: Outlook | None = None

    def look_ahead(
        self, seconds: float, seed: int = 0, picks_a_turn: int = 1, also: Sequence[str] = ()
    ) -> None:
        from draftbot.advisor.thinking import think  # noqa: PLC0415 (start-up time)

        first = self._figures[()]
        self._outlook = think(
            self.context, self.situation, first, seconds, seed, picks_a_turn, also
        )
        # The level is known better without imagined drafts.
        base = first.base + float(first.gains.max() - self._outlook.gains.max())
        self._figures[()] = first._replace(base=base, gains=self._outlook.gains)
        self._by_name.clear()

    def chances(self) -> dict[str, tuple[float, float]]:
        """That a person takes each card, and that it then makes the deck. The likeliest first."""
        figures = self._figures[()]
        both = zip(figures.probabilities.tolist(), figures.played.round(4).tolist(), strict=True)
        return dict(sorted(zip(self._gains(()), both, strict=True), key=lambda row: -row[1][0]))

    def lead_margin(self, names: Sequence[str]) -> float:
        """95%, of the difference that taking some of these cards for the others makes."""
        figures, at = self._figures[()], [*map([*self._gains(())].index, names)]
        # Doubt about a card matters only as far as the card gets played.
        errors = self.context.evaluator.doubt[figures.places[at]] * figures.played[at]
        return max(round(_Z * _WIN_RATE_A_LOGIT * math.hypot(*errors), 4), _LEAST_MARGIN)

    def gain(self, cards: Sequence[str]) -> float:
        """Of taking these, in whichever order."""
        return self._gain_in_order(self._in_order(cards))

    def _in_order(self, cards: Iterable[str]) -> Names:
        gains = self._gains(())
        return tuple(sorted(cards, key=lambda name: (-gains[name], name)))

    @property
    def best(self) -> Names:
        if self._take == 1:
            return self._completed(())
        return max(self._turns(), key=self._gain_in_order)

    def _turns(self) -> list[Names]:
        """Every pair. Of larger turns there are too many, so only the best with each card."""
        names = [card.name for card in self.situation.pack]
        firsts = [(name,) for name in self._gains(()) if (name,) not in self._figures]
        after = figures_for(self.context, [*map(self._after, firsts)])
        self._figures |= zip(firsts, after, strict=True)
        turns = combinations(names, 2) if self._take == 2 else map(self._completed, zip(names))
        return [*dict.fromkeys(map(self._in_order, turns))]

    def rankings(self) -> list[list[Pick]]:
        """One for each card to take: that card, and then the others by how often people take them."""
        best = self.best
        rankings = [self._ranked(best[:made], best[made]) for made in range(self._take)]
        if self._take > 1:
            turns = {turn: self._gain_in_order(turn) for turn in self._turns()}
            # A card is worth the best turn that takes it.
            level = rankings[-1][0].predicted_win_rate - self._gain_in_order(best)
            gains = {
                name: max(turns[turn] for turn in turns if name in turn) for name in self._gains(())
            }
            rankings[0] = [
                replace(pick, predicted_win_rate=round(level + gains[pick.card], 6))
                for pick in rankings[0]
            ]
        if self._outlook:
            from draftbot.advisor.thinking import with_outlook  # noqa: PLC0415 (start-up time)

            rankings[0] = with_outlook(rankings[0], list(self._gains(())), self._outlook)
        return rankings

    def _after(self, taken: Names) -> Situation:
        return self._after(taken[:-1]).after_taking(taken[-1]) if taken else self.situation

    def _figures_after(self, taken: Names) -> Figures:
        if taken not in self._figures:
            self._figures[taken] = figures_of(self.context, self._after(taken))
        return self._figures[taken]

    def _gains(self, taken: Names) -> dict[str, float]:
        if taken not in self._by_name:
            self._by_name[taken] = self._named_gains(taken)
        return self._by_name[taken]

    def _named_gains(self, taken: Names) -> dict[str, float]:
        figures, cards = self._figures_after(taken), self.context.catalog.cards
        names, gains = [cards[at].name for at in figures.places.tolist()], figures.gains
        if taken:
            # Taking one card shifts worth among the others, but they stay on the pack's scale.
            gains = gains * sum(map(self._gains(()).__getitem__, names)) / gains.sum()
        return dict(zip(names, gains.tolist(), strict=True))

    def _gain_in_order(self, cards: Names) -> float:
        return sum(self._gains(cards[:made])[name] for made, name in enumerate(cards))

    def _completed(self, taken: Names) -> Names:
        while len(taken) < self._take:
            gains = self._gains(taken)
            taken = (*taken, max(gains, key=gains.__getitem__))
        return taken

    def _ranked(self, taken: Names, advised: str) -> list[Pick]:
        ranked = rank(self.context, self._after(taken), self._figures_after(taken))
        return sorted(ranked, key=lambda pick: pick.card != advised)


def recommend(context: SetContext, situation: Situation) -> list[Pick]:
    """For a single pick, without looking ahead."""
    return Options(context, situation).rankings()[0]
