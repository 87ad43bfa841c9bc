"""What the tracker shows of a game in progress: facts, and no advice."""

from dataclasses import dataclass

from draftbot.cards.mana import COLOR_NAMES
from draftbot.cards.set_names import draft_name
from draftbot.core.records import shown
from draftbot.core.words import counted, event_name, percent, rarity_mark


@dataclass(frozen=True)
class Instant:
    """Or a card with flash."""

    card: str
    mana_cost: str
    """Of the face that is cast at instant speed."""
    mana_value: int
    rarity: str
    is_in_reach: bool
    """The opponent's untapped lands could pay for it."""

    @shown
    def rarity_mark(self) -> str:
        return rarity_mark(self.rarity)


@dataclass(frozen=True)
class GameView:
    id: str
    set: str
    """Empty for Constructed."""
    event: str
    turn: int
    """Counts both players'. It is 0 during mulligans."""
    library: dict[str, int]
    """Cheapest first, and lands last."""
    library_size: int
    """By Arena's own count."""
    chances: dict[str, float]
    """Of each being the next card drawn."""
    lands: int
    land_chance: float
    unknown_cards: int
    """Of the library, and which so may be lands too."""
    top: list[str]
    bottom: list[str]
    """The cards known to be there."""
    is_certain: bool
    doubt: str
    """Why it is not."""
    opponent_cards: dict[str, int]
    earlier_cards: dict[str, int]
    """Those of the match's earlier games that this one has not shown yet."""
    opponent_colors: str
    """In the whole match."""
    opponent_untapped_lands: int
    instants: list[Instant]
    """All the set's that those colours can cast, cheapest first."""

    @shown
    def heading(self) -> str:
        name = draft_name(self.set, self.event) if self.set else event_name(self.event) or "A game"
        return f"{name}: {f'turn {self.turn}' if self.turn else 'opening hand'}"

    @shown
    def title(self) -> str:
        if not self.library:
            return f"{counted(self.library_size, 'card')} in your library"
        hedge = "about " if not self.is_certain else "at least " if self.unknown_cards else ""
        return f"Land next: {hedge}{percent(self.land_chance, 0)}"

    @shown
    def summary(self) -> str:
        if not self.library:
            return ""
        cards = counted(sum(self.library.values()), "card")
        sentences = [f"{counted(self.lands, 'land')} in {cards}."]
        if self.unknown_cards:
            sentences.append(f"{self.unknown_cards} of them cannot be named, and may be lands.")
        for place, names in (("top", self.top), ("bottom", self.bottom)):
            sentences += [f"On the {place}: {'; '.join(names)}."] * bool(names)
        return " ".join(sentences)

    @shown
    def percents(self) -> dict[str, str]:
        return {name: percent(chance, 0) for name, chance in self.chances.items()}

    @shown
    def opponent_summary(self) -> str:
        colors = ", ".join(COLOR_NAMES[color].lower() for color in self.opponent_colors.upper())
        untapped = counted(self.opponent_untapped_lands, "untapped land")
        return f"{colors.capitalize() or 'No colour shown yet'}; {untapped}"
