"""A deck as a player would describe it."""

from collections.abc import Mapping

from draftbot.cards.mana import COLOR_NAMES, colors_name
from draftbot.core.words import counted
from draftbot.decks.deck import CURVE_TOP, Deck


def deck_title(deck: Deck) -> str:
    splash = " and ".join(COLOR_NAMES[color].lower() for color in deck.splash)
    return f"{colors_name(deck.main_colors)} deck{splash and f', splashing {splash}'}"


def deck_contents(deck: Deck) -> str:
    creatures = sum(card.is_creature for card in deck.main)
    return f"{counted(creatures, 'creature')}, {counted(deck.lands, 'land')}"


def curve_text(curve: Mapping[int, int]) -> str:
    return "  ".join(f"{cost}{'+' * (cost == CURVE_TOP)}: {n}" for cost, n in curve.items())
