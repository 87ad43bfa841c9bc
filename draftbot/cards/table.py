"""The stored card table of one set."""

from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from draftbot.cards.card import Card, Face
from draftbot.cards.catalog import Catalog
from draftbot.core.files.storage import (
    check_document,
    expecting_shape,
    read_document,
    write_document,
)

KIND = "card-table"
VERSION = 3
_OMENPATHS = "OM1"
"""Before version 3, Arena's names for its cards were only aliases."""
_PACK_SIZES = range(1, 1000)
_TUPLE_FIELDS = ("keywords", "aliases", "arena_ids", "printings")


def write_table(path: Path, catalog: Catalog) -> None:
    cards = [asdict(card) for card in catalog]
    for card in cards:
        if not card["arena_name"]:
            del card["arena_name"]
        card["features"] = dict(sorted(card["features"].items()))
        if not card["picture"]:
            del card["picture"]
        card["faces"] = [
            {key: text for key, text in face.items() if text} for face in card["faces"]
        ]
    body = {"set": catalog.code, "pack_size": catalog.pack_size, "cards": cards}
    write_document(path, KIND, VERSION, body)


def read_table(path: Path) -> Catalog:
    return from_document(read_document(path, KIND, VERSION), path)


def read_users_table(path: Path) -> Catalog:
    """A version 1 table with rules text gains the features added since, and is stored so once."""
    document = read_document(path, KIND, VERSION)
    catalog = from_document(document, path)
    if document["version"] > 1 or not any(card.front.text for card in catalog):
        return catalog
    from draftbot.cards.features import with_features  # noqa: PLC0415 (start-up time)

    catalog = catalog.with_cards(
        replace(card, features={**fresh.features, **card.features})
        for card, fresh in zip(catalog, with_features(catalog), strict=True)
        if card.front.text
    )
    # In a folder that cannot be written, this is merely done again next time.
    with suppress(OSError):
        write_table(path, catalog)
    return catalog


def from_document(document: dict[str, Any], path: Path) -> Catalog:
    check_document(document, path, KIND, VERSION)
    with expecting_shape(path, KIND):
        cards = [*map(_card, document["cards"])]
        if not (cards and all(card.faces for card in cards)):
            raise ValueError("it has no cards, or a card has no face")
        if document["pack_size"] not in _PACK_SIZES:
            raise ValueError("its pack size is out of range")
        if document["version"] < 3 and document["set"] == _OMENPATHS:
            # A card with two faces has two aliases, and nothing tells which is the front's.
            cards = [
                replace(c, arena_name=c.aliases[0]) if len(c.aliases) == 1 else c for c in cards
            ]
        return Catalog(document["set"], cards, int(document["pack_size"]))


def _card(entry: dict[str, Any]) -> Card:
    entry.setdefault("printings", ())  # Version 1 has none.
    tuples = {field: tuple(entry[field]) for field in _TUPLE_FIELDS}
    return Card(**{**entry, **tuples, "faces": tuple(Face(**face) for face in entry["faces"])})


def without_rules_text(catalog: Catalog) -> Catalog:
    """Rules text belongs to Wizards of the Coast, so tables that are passed on leave it out.

    The addresses of pictures go too, since Scryfall changes them.
    """
    return catalog.with_cards(
        replace(card, picture="", faces=tuple(replace(face, text="") for face in card.faces))
        for card in catalog
    )
