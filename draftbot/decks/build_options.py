"""What a player asks of a build, and why a request cannot be met."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import combinations

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_NAMES, COLORS, in_color_order
from draftbot.core.errors import DraftbotError
from draftbot.core.words import counted
from draftbot.decks.deck import DECK_SIZE, is_splashable

FEWEST_SPELLS = 20
LARGEST_POOL = 150
FEWEST_LANDS, MOST_LANDS = 12, 20
_MOST_PINNED_SPELLS, _MOST_PINNED_LANDS = 25, 8


@lru_cache(maxsize=1 << 14)
def is_castable(card: Card, main: str, splash: str = "") -> bool:
    if card.is_land:
        return False
    return card.playable_in(main) or (card.playable_in(main + splash) and is_splashable(card, main))


def can_build(pool: Sequence[Card]) -> bool:
    drafted = [card for card in pool if not card.is_basic_land]
    return (
        sum(not card.is_land for card in drafted) >= FEWEST_SPELLS and len(drafted) <= LARGEST_POOL
    )


@dataclass(frozen=True)
class BuildOptions:
    colors: str | None = None
    """Main colours in capitals, then any splashes: `WUb`."""
    lands: int | None = None
    pinned: tuple[Card, ...] = ()
    """A copy for each time that it is named."""
    banned: tuple[Card, ...] = ()
    """Every copy."""

    @property
    def main_and_splash(self) -> tuple[str, str]:
        letters = re.sub(r"[\s/,+-]", "", self.colors or "")
        if not set(letters.upper()) <= set(COLORS) or len(set(letters.upper())) < max(
            len(letters), 1
        ):
            raise DraftbotError(
                f'the colours "{(self.colors or "")[:20]}" are not understood. Give each of W, U, B, '
                "R and G at most once, with splashes in lower case: WU, WUb or WUB."
            )
        main = in_color_order(letters) or in_color_order(letters.upper())
        return main, in_color_order(set(letters.upper()) - set(main))

    def can_be_met(self, pool: Sequence[Card]) -> bool:
        try:
            return bool(self.allowed(pool))
        except DraftbotError:
            return False

    def allowed(self, pool: Sequence[Card]) -> list[Card]:
        """The pool without basic lands and banned cards. Raises DraftbotError if no deck will do."""
        drafted = [card for card in pool if not card.is_basic_land]
        if len(drafted) > LARGEST_POOL:
            raise DraftbotError(
                f"the pool has {len(drafted)} cards besides basic lands; {LARGEST_POOL} is the most. "
                "Give one draft or sealed pool."
            )
        if self.pinned or self.banned:
            self._check_cards(Counter(card.name for card in drafted))
        banned = {card.name for card in self.banned}
        allowed = [card for card in drafted if card.name not in banned]
        spells = [card for card in allowed if not card.is_land]
        if len(spells) < FEWEST_SPELLS:
            raise DraftbotError(
                f"the pool has {counted(len(spells), 'card')} besides lands"
                f"{' and banned ones' if banned else ''}, and a deck needs at least {FEWEST_SPELLS}. "
                + ("Ban fewer cards." if banned else "Give the whole pool, sideboard included.")
            )
        if self.colors is not None:
            spells = self._check_colors(spells)
        self._check_lands(len(spells))
        self._check_room()
        return allowed

    def _check_cards(self, held: Counter[str]) -> None:
        banned = {card.name for card in self.banned}
        for verb, cards in (("pinned", self.pinned), ("banned", self.banned)):
            for card in cards:
                if card.is_basic_land:
                    raise DraftbotError(
                        f"{card.name} cannot be {verb}: basic lands follow the spells. "
                        "Ask for colours or a number of lands."
                    )
                if not held[card.name]:
                    nearest = "".join(get_close_matches(card.name, held, 1, 0))
                    raise DraftbotError(
                        f"{card.name} is {verb}, but is not in the pool. "
                        f"The nearest name there is {nearest or 'none'}."
                    )
        for name, copies in Counter(card.name for card in self.pinned).items():
            if name in banned:
                raise DraftbotError(f"{name} is both pinned and banned. Choose one.")
            if copies > held[name]:
                raise DraftbotError(
                    f"{name} is pinned {copies} times, but the pool has {held[name]}."
                )

    def _check_colors(self, spells: Sequence[Card]) -> list[Card]:
        """The spells that those colours can play."""
        main, splash = self.main_and_splash
        label = main + splash.lower()
        for card in self.pinned:
            if not (card.is_land or card.playable_in(main + splash)):
                wider = label + in_color_order(set(card.colors) - set(main + splash)).lower()
                raise DraftbotError(
                    f"{card.name} is pinned, but {label} cannot cast it. "
                    f"The nearest that can is {wider}."
                )
        usable = [card for card in spells if is_castable(card, main, splash) or card in self.pinned]
        if len(usable) < FEWEST_SPELLS:
            nearest = _nearest_colors(spells, main + splash)
            raise DraftbotError(
                f"the pool has {len(usable)} spells for {label}, and a deck needs at least "
                f"{FEWEST_SPELLS}. The nearest colours with enough: {nearest}."
            )
        for color in splash:
            if all(card.playable_in((main + splash).replace(color, "")) for card in usable):
                raise DraftbotError(
                    f"the pool has no {COLOR_NAMES[color].lower()} spell to splash in {main}; double "
                    "pips and counterspells need more lands than a splash has. The nearest is "
                    f"{label.replace(color.lower(), '')}, or {in_color_order(main + color)}."
                )
        return usable

    def _check_lands(self, spells: int) -> None:
        if self.lands is None:
            return
        fewest = max(FEWEST_LANDS, DECK_SIZE - spells)
        nearest = min(max(self.lands, fewest), MOST_LANDS)
        if not FEWEST_LANDS <= self.lands <= MOST_LANDS:
            raise DraftbotError(
                f"a deck of {DECK_SIZE} cannot work with {self.lands} lands: it needs {FEWEST_LANDS} "
                f"to {MOST_LANDS}, and most play 16 or 17. The nearest possible is {nearest}."
            )
        if self.lands < fewest:
            raise DraftbotError(
                f"{self.lands} lands need {DECK_SIZE - self.lands} spells, and there are only "
                f"{spells} to play. The nearest possible is {nearest} lands."
            )

    def _check_room(self) -> None:
        lands = sum(card.is_land for card in self.pinned)
        spell_room = DECK_SIZE - self.lands if self.lands else _MOST_PINNED_SPELLS
        for kind, count, room in (
            ("spells", len(self.pinned) - lands, spell_room),
            ("lands", lands, _MOST_PINNED_LANDS),
        ):
            if count > room:
                raise DraftbotError(f"{count} {kind} are pinned, and there is room for {room}.")


def _nearest_colors(spells: Sequence[Card], asked: str) -> str:
    """The fewest colours that have enough spells, keeping most of those that were asked for."""
    for size in range(2, len(COLORS) + 1):
        counts = {
            colors: sum(card.playable_in(colors) for card in spells)
            for colors in map("".join, combinations(COLORS, size))
        }
        enough = [colors for colors, count in counts.items() if count >= FEWEST_SPELLS]
        enough.sort(key=lambda colors: (-len(set(colors) & set(asked)), -counts[colors]))
        if enough:
            break
    return ", ".join(f"{colors} ({counts[colors]} spells)" for colors in enough[:2])
