"""Basic lands for a deck's costs."""

from collections import Counter
from collections.abc import Sequence

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS

_SPLASH_SOURCES = 4


def _demand(spells: Sequence[Card], pair: str) -> dict[str, float]:
    """Pips, the early and the double ones counting for more. Hybrids lean on the main colours."""
    demand = dict.fromkeys(COLORS, 0.0)
    for card in spells:
        faces = [face for face in card.castable_faces if face.cost.payable_with(pair)]
        for face in faces or card.castable_faces[:1]:
            for pip, count in Counter(face.cost.pips).items():
                colors = [color for color in pip if color in pair] or [pip[0]]
                for color in colors:
                    demand[color] += (
                        count**1.3 * (1.25 if face.cost.value <= 2 else 1) / len(colors) ** 2
                    )
    return demand


def basic_lands(cards: Sequence[Card], pair: str, count: int) -> list[str]:
    """The colours of `count` basics to go with these spells and drafted lands."""
    demand = _demand([card for card in cards if not card.is_land], pair)
    sources = dict.fromkeys(COLORS, 0.0)
    for card in cards:
        fixes_any = card.features.get("any_color") or card.features.get("land_search")
        for color in COLORS if fixes_any else card.color_identity if card.is_land else "":
            sources[color] += (0.8 if fixes_any else 1) if card.is_land else 0.4
    if not any(demand.values()):
        demand[pair[0]] = 1
    chosen: list[str] = []

    def gain(color: str) -> float:
        is_full_splash = (
            color not in pair
            and demand[color] < 4
            and sources[color] >= min(demand[color] + 2, _SPLASH_SOURCES)
        )
        has_none = demand[color] > 0 and color not in chosen and sources[color] < 2
        usefulness = 0.0 if is_full_splash else float(demand[color] ** 0.6 / (sources[color] + 0.5))
        return usefulness + 9 if has_none else usefulness

    for _ in range(count):
        chosen.append(color := max(COLORS, key=gain))
        sources[color] += 1
    return chosen
