"""The figures beside a pack and those of a pool. Apart from `views`, so that `pick` loads little."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from draftbot.advisor.draft import label_of
from draftbot.advisor.ranking import Pick
from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.core.records import shown
from draftbot.core.words import counted, percent
from draftbot.decks.deck import curve_of
from draftbot.decks.words import curve_text

_MEANINGS = {
    "Pick": "the chance that a person takes it",
    "Deck": "the expected win rate of the deck you would end in",
    "±": "the 95% margin of its lead",
    "Back": "the chance that it comes back around",
    "GIH": "its real win rate when in hand",
}


def columns_of(picks: Sequence[Pick]) -> dict[str, list[str]]:
    """A cell for each pick, under the titles that have something to show."""
    can_return = any(pick.comes_back for pick in picks)
    columns = {
        "Pick": [percent(pick.probability, 0) for pick in picks],
        "Deck": [percent(pick.predicted_win_rate) for pick in picks],
        "±": [percent(pick.lead_margin) if pick.lead_margin else "" for pick in picks],
        "Back": [percent(pick.comes_back, 0) for pick in picks if can_return],
        "GIH": ["" if pick.gih_win_rate is None else percent(pick.gih_win_rate) for pick in picks],
    }
    return {title: cells for title, cells in columns.items() if any(cells)}


def legend_of(titles: Iterable[str]) -> str:
    return " ".join(f"{title}: {_MEANINGS[title]}." for title in titles)


@dataclass(frozen=True)
class PoolView:
    cards: dict[str, int] = field(default_factory=dict)
    """Unknown cards too, under their labels."""
    creatures: int = 0
    colors: dict[str, int] = field(default_factory=dict)
    curve: dict[int, int] = field(default_factory=dict)

    @shown
    def title(self) -> str:
        return f"{counted(sum(self.cards.values()), 'card')}, {counted(self.creatures, 'creature')}"

    @property
    def lines(self) -> dict[str, str]:
        colors = (f"{color} {held}" for color, held in Counter(self.colors).most_common() if held)
        lines = {"Pool": "  ".join([f"{self.title}.", *colors]), "Curve": curve_text(self.curve)}
        return lines if self.cards else {}


def color_counts(pool: Sequence[Card]) -> dict[str, int]:
    letters = "".join([card.colors for card in pool])
    return {color: letters.count(color) for color in COLORS}


def pool_view(pool: Sequence[Card], unknown: Iterable[str] = ()) -> PoolView:
    return PoolView(
        dict(Counter([*(card.name for card in pool), *map(label_of, unknown)])),
        sum(card.is_creature for card in pool),
        color_counts(pool),
        curve_of(pool),
    )
