"""Rules text for cards whose table has none, from Arena's own database."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from draftbot.advisor.views import TableView
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lookup import CardDatabase
from draftbot.core.errors import FormatError
from draftbot.study.guide.set_guide import Guide

log = logging.getLogger(__name__)

Shown = TypeVar("Shown", TableView, Guide)


class CardTexts:
    """The database is read once for each set."""

    def __init__(self, find_database: Callable[[], CardDatabase | None]) -> None:
        self._find_database = find_database
        self._texts: dict[str, dict[str, str]] = {}

    def added_to(self, shown: Shown, catalog: Catalog) -> Shown:
        """`catalog` may be newer than the one that `shown` was made from."""
        if has_own := _has_own_text(catalog):
            texts = _texts_of({name: card for name in shown.cards if (card := catalog.get(name))})
        else:
            texts = self._from_database(catalog)
        cards = {
            name: replace(card, text=texts.get(name, card.text))
            for name, card in shown.cards.items()
        }
        return replace(shown, cards=cards, has_text=has_own or bool(texts))

    def _from_database(self, catalog: Catalog) -> dict[str, str]:
        if catalog.code not in self._texts:
            self._texts[catalog.code] = {}
            try:
                self._texts[catalog.code] = self._read(catalog)
            except FormatError as error:
                log.warning("No card text: %s", error)
        return self._texts[catalog.code]

    def _read(self, catalog: Catalog) -> dict[str, str]:
        """By name among the set's cards, and by id for bonus sheets and cubes."""
        if (database := self._find_database()) is None:
            return {}
        found = {
            ours.name: card
            for card in database.cards_of(catalog.code)
            if (ours := catalog.get(card.name))
        }
        ids = {
            str(number): card.name
            for card in catalog
            if card.name not in found
            for number in card.arena_ids
        }
        found |= {
            ids[number]: printing.card for number, printing in database.printings([*ids]).items()
        }
        return _texts_of(found)


def _texts_of(cards: Mapping[str, Card]) -> dict[str, str]:
    texts = {
        name: "\n".join(face.text for face in card.faces if face.text)
        for name, card in cards.items()
    }
    return {name: text for name, text in texts.items() if text}


def _has_own_text(catalog: Catalog) -> bool:
    return any(face.text for card in catalog if not card.is_land for face in card.faces)
