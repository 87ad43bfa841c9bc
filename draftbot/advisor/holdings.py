"""What a pool holds, counted as its drafter would count it. Reasons quote nothing else of it."""

from collections.abc import Sequence
from functools import cache

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.models.card_roles import CardRoles

_FEWEST_FOR_A_COLOR, _FEWEST_TO_SETTLE = 3, 4
# As shares of the second colour's cards.
_MAIN_SHARE, _OFF_SHARE = 0.75, 0.34


class Held:
    """A card, with what is asked of it again at every pick."""

    def __init__(self, card: Card, roles: CardRoles, kinds: tuple[str, ...]) -> None:
        """`kinds` are those that a deck can have too few or too many of."""
        self.card, self.roles, self.kinds, self.colors = card, roles, kinds, card.colors
        self.playable_in = cache(card.playable_in)


class Holdings:
    def __init__(self, pool: Sequence[Held]) -> None:
        self.pool, self.size = pool, len(pool)
        letters = "".join([held.colors for held in pool])
        counts = self.counts = {color: letters.count(color) for color in COLORS}
        second = sorted(counts.values())[-2]
        least = max(_FEWEST_FOR_A_COLOR, _MAIN_SHARE * second)
        main = "".join([color for color in COLORS if counts[color] >= least])
        self.main = main if len(main) <= 3 else ""
        """The colours that it is clearly in, if any."""
        most_if_off = _OFF_SHARE * second if second >= _FEWEST_TO_SETTLE else -1
        self._open = "".join([color for color in COLORS if counts[color] > most_if_off])
        self._others = [held for held in pool if not held.playable_in(self._open)]
        self._usable = [held for held in pool if held not in self._others]
        self.count = [kind for held in self._usable for kind in held.kinds].count
        """Of a kind, in the colours that may be played."""
        self._payoffs = [held for held in self._usable if held.roles.rewards]
        self.rewarded = frozenset[str]().union(*[held.roles.rewards for held in self._payoffs])

    def is_off(self, held: Held) -> bool:
        """It needs a colour that the pool is clearly not in."""
        return not held.playable_in(self._open)

    def is_main(self, held: Held) -> bool:
        """Of a spell: it has a colour, and the main colours pay for it."""
        return held.playable_in(self.main) and not {*self.main}.isdisjoint(held.colors)

    def paid_with(self, card: Card) -> str:
        """The colours that the pool would cast it with. Of a hybrid's, the one with more cards."""
        if "/" not in card.mana_cost:
            return card.colors
        most = self.counts.__getitem__
        ways = [{max(pip, key=most) for pip in face.cost.pips} for face in card.castable_faces]
        best = max(ways, key=lambda colors: min(map(most, colors), default=self.size))
        return "".join(color for color in COLORS if color in best)

    def where(self, kind: str) -> str:
        """Words to add to a count if cards of other colours were left out of it."""
        return " in your colours" * any(kind in held.kinds for held in self._others)

    def supplying(self, themes: frozenset[str]) -> tuple[list[Held], str]:
        """In the colours that may be played, and words to add if that left any out."""
        misses = themes.isdisjoint
        is_all = all(misses(held.roles.supplies) for held in self._others)
        found = [held for held in self._usable if not misses(held.roles.supplies)]
        return found, "" if is_all else " in your colours"

    def rewarding(self, themes: frozenset[str]) -> list[Held]:
        return [held for held in self._payoffs if not themes.isdisjoint(held.roles.rewards)]
