"""Finding a set's cards by a name, part of one, a mistyped one, or their text."""

from collections.abc import Mapping
from dataclasses import dataclass

from draftbot.advisor.resolver import Resolver
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import find_card
from draftbot.cards.names import name_key
from draftbot.core.errors import UnknownCardError


@dataclass(frozen=True)
class Found:
    cards: list[str]
    note: str = ""
    """Why these, unless their names hold what was typed; or that there are none."""


def search(resolver: Resolver, code: str, text: str) -> Found:
    """By name; failing that by type and text; failing that by the nearest names."""
    catalog = resolver.whole_set(code).catalog
    cards, key = [card for card in catalog if not card.is_basic_land], name_key(text)
    names = {
        card: (card.name, *card.aliases, *(face.name for face in card.faces)) for card in cards
    }
    named = [card.name for card in cards if any(key in name_key(name) for name in names[card])]
    if key and named:
        return Found(named)
    texts, words = resolver.lookup.rules_texts(catalog), " ".join(text.lower().split())
    lacking = "" if texts else " Rules text is not on hand, so it was not searched."
    if holding := [card.name for card in cards if words in _all_text(card, texts)]:
        return Found(holding, f'These have "{text}" in their type or text.{lacking}')
    if near := catalog.near(text):
        return Found(near, f'No card has "{text}". The nearest by name:')
    return Found([], f'No card of {catalog.code} fits "{text}".{lacking}')


def _all_text(card: Card, texts: Mapping[str, str]) -> str:
    types = (face.type_line for face in card.faces)
    return "\n".join([*types, *card.keywords, texts.get(card.name, "")]).lower()


def one_card(catalog: Catalog, text: str) -> Card:
    """It is about to be shown under its own name, so a typo is forgiven. Raises DraftbotError."""
    try:
        return find_card(text, catalog)
    except UnknownCardError as error:
        is_of_another_set = bool(error.message.remedies)
        if is_of_another_set or len(near := catalog.near(text)) != 1:
            raise
        return catalog.find(near[0])
