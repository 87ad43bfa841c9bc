"""The cards that compile in full, but that the engine was seen to play otherwise than Arena."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from draftbot.core.files.storage import BUNDLED, read_document, write_document
from draftbot.games.magic.description import CompiledCard, Support

DISPUTED = "something that Arena was seen to play otherwise"
_PATH = BUNDLED / "disputed_cards.json"
_KIND = "disputed-cards"


@cache
def disputed_cards() -> frozenset[str]:
    return frozenset(read_document(_PATH, _KIND, 1)["cards"])


def write_disputed_cards(names: Iterable[str]) -> None:
    write_document(_PATH, _KIND, 1, {"cards": sorted(names)})
    disputed_cards.cache_clear()


def with_dispute(name: str, card: CompiledCard) -> CompiledCard:
    if card.support != Support.EXACT or name not in disputed_cards():
        return card
    return replace(card, support=Support.APPROXIMATE.value, ignored=(DISPUTED,))
