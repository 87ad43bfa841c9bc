"""An archetype's cards: those that belong in it, the best of them, and a deck."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.cards.mana_sources import supplied_colors
from draftbot.core.errors import DraftbotError
from draftbot.core.records import shown
from draftbot.decks.build_options import BuildOptions
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import Deck
from draftbot.models.context import SetContext, once_per_set
from draftbot.models.evaluator.mana import counts_colors
from draftbot.study.guide.ratings import Rating

_KEY_CARDS = {"common": 5, "uncommon": 4}
_MOST_SIGNPOSTS = _MOST_MOVERS = 4
_LEAST_MOVE = 0.01
# The games at which a card's results in a pair count as much as its results overall.
_GAMES_IN_PAIR = 1500
_SELDOM_SEEN = 0.3
# What a good draft yields: the copies of its best cards, by rarity and by whether they are creatures.
_DRAFTED = {
    ("common", True): (2, 2, 2, 2, 1, 1, 1, 1, 1),
    ("common", False): (2, 2, 1, 1, 1, 1),
    ("uncommon", True): (1, 1, 1),
    ("uncommon", False): (1, 1),
}
_DRAFTED_SPELLS = 28
_DRAFTED_LANDS = {2: 1, 3: 5}


@dataclass(frozen=True)
class Mover:
    card: str
    win_rate: float
    """When in hand, in this pair."""
    overall: float
    difference: float
    """Beyond what the pair does for its usual card."""

    @shown
    def note(self) -> str:
        return f"{self.win_rate:.0%} here, {self.overall:.0%} overall"


def belongs(card: Card, colors: str) -> bool:
    """Whether these colours get a spell's worth, which is more than being able to cast it."""
    if card.is_land or not card.playable_in(colors):
        return False
    if len(colors) < 3 and counts_colors(card) and card.colors != colors:
        return False
    if card.layout == "split" and not all(f.cost.payable_with(colors) for f in card.faces):
        return False
    if any(face.cost.pips for face in card.castable_faces):
        # One of its other colours will do for an ability. Hybrid mana asks for none.
        more = set(card.color_identity) - set(card.colors)
        return not more or not more.isdisjoint(colors)
    wanted = set(card.colors + card.color_identity)
    return wanted <= set(colors) or len(wanted) == len(COLORS)


def games_in(rating: Rating, colors: str) -> int:
    real = rating.real.by_colors.get(colors)
    return real.sample("gih_win_rate") if real else 0


class ArchetypeCards:
    def __init__(self, colors: str, ratings: Sequence[Rating], plays: Sequence[float]) -> None:
        """`plays` is how often this archetype plays each card."""
        self.colors = colors
        rates, movers = _within(ratings, colors)
        regular = _regular(ratings, plays)
        self.best = sorted(regular, key=lambda card: (-rates[card], card.name))
        """Best first."""
        self.plays = {rating.card: count for rating, count in zip(ratings, plays, strict=True)}
        names = {card.name for card in regular}
        movers = [mover for mover in movers if mover.card in names]
        self.better = [mover for mover in movers if mover.difference > 0][:_MOST_MOVERS]
        keys = {card.name for card in self.key_cards}
        worse = [mover for mover in movers if mover.difference < 0 and mover.card not in keys]
        self.worse = worse[::-1][:_MOST_MOVERS]

    @cached_property
    def signposts(self) -> list[Card]:
        gold = [card for card in self.best if card.colors == self.colors]
        return [card for card in gold if card.rarity in _KEY_CARDS][:_MOST_SIGNPOSTS]

    @cached_property
    def key_cards(self) -> list[Card]:
        """A card that any deck can play says nothing of this one."""
        own = [card for card in self.best if card.colors or 0 < len(card.color_identity) < 4]
        by_rarity = (
            [card for card in own if card.rarity == rarity][:count]
            for rarity, count in _KEY_CARDS.items()
        )
        return [card for cards in by_rarity for card in cards] or own[: sum(_KEY_CARDS.values())]

    def sample_deck(self, context: SetContext) -> Deck:
        """What the builder makes of a good draft without rares. Empty if there are too few cards."""
        # Only its gold cards make a third colour worth having. A pair can do without weak ones.
        worthy = self.best if len(self.colors) > 2 else self.best[: len(self.best) // 2]
        pinned = [card for card in self.signposts if card in set(worthy)][: len(self.colors)]
        others = [*filterfalse(set(pinned).__contains__, self.best)]
        pool = [*pinned]
        for kind, copies in _DRAFTED.items():
            cards = [card for card in others if (card.rarity, card.is_creature) == kind]
            pool += [card for card, count in zip(cards, copies, strict=False) for _ in range(count)]
        drafted = set(pool)
        # The pool has its share of other spells already, and a draft's filler is creatures.
        spare = [card for card in others if card not in drafted]
        spare.sort(key=lambda card: (card.rarity != "common", not card.is_creature))
        pool += spare[: max(_DRAFTED_SPELLS - len(pool), 0)]
        pool += self._lands(context)
        return _built(context, tuple(pool), BuildOptions(colors=self.colors, pinned=tuple(pinned)))

    def _lands(self, context: SetContext) -> list[Card]:
        """Those that make several of its colours and no other, the widest first."""
        found = {}
        for card in context.catalog:
            if card.is_land and card.rarity in _KEY_CARDS and card.in_boosters:
                made = {
                    c
                    for c, share in zip(COLORS, supplied_colors(card)[0], strict=True)
                    if share == 1
                }
                if len(made) > 1 and made <= set(self.colors):
                    found[card] = len(made)
        lands = sorted(found, key=lambda card: -found[card])
        return (lands + lands[::-1])[: _DRAFTED_LANDS[len(self.colors)]]


@once_per_set
def _built(context: SetContext, pool: tuple[Card, ...], options: BuildOptions) -> Deck:
    try:
        return Deck(builder_of(context).build_alone(pool, options).main)
    except DraftbotError:
        return Deck(())


def _regular(ratings: Sequence[Rating], plays: Sequence[float]) -> set[Card]:
    """Without bonus cards, and those that the archetype could play but hardly does."""
    by_rarity = defaultdict[str, dict[Card, float]](dict)
    for rating, count in zip(ratings, plays, strict=True):
        by_rarity[rating.card.rarity][rating.card] = count
    least = {r: _SELDOM_SEEN * statistics.median(by_rarity[r].values()) for r in by_rarity}
    return {card for r in by_rarity for card, count in by_rarity[r].items() if count >= least[r]}


def _within(ratings: Sequence[Rating], colors: str) -> tuple[dict[Card, float], list[Mover]]:
    """The cards' win rates in these colours, and the cards that clearly do better or worse there."""
    games = [games_in(rating, colors) for rating in ratings]
    gaps = [
        rating.win_rate_in(colors) - rating.win_rate if count else 0
        for rating, count in zip(ratings, games, strict=True)
    ]
    usual_gap = statistics.fmean(gaps, games) if any(games) else 0
    rates, movers = {}, []
    for rating, count, gap in zip(ratings, games, gaps, strict=True):
        move = gap - usual_gap
        rates[rating.card] = rating.win_rate + move * count / (count + _GAMES_IN_PAIR)
        # A card that is played in this pair alone has nothing to be compared with.
        if 0 < count < 0.6 * rating.games and abs(move) > max(_LEAST_MOVE, 1.25 / math.sqrt(count)):
            here = round(rating.win_rate + gap, 4)
            if gap * math.copysign(1, move) > _LEAST_MOVE:
                movers.append(Mover(rating.card.name, here, rating.win_rate, round(move, 4)))
    return rates, sorted(movers, key=lambda mover: -mover.difference)
