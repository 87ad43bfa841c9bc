"""A set's compiled cards: the stored table, and finding or making one."""

import hashlib
import logging
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.store import bundled_sets_with, how_to_get_cards
from draftbot.core.files.recovery import cached
from draftbot.core.files.storage import (
    BUNDLED,
    damaged,
    expecting_shape,
    home,
    read_document,
    set_path,
    write_document,
)
from draftbot.core.messages import Message
from draftbot.games.magic.checking import check
from draftbot.games.magic.defined_mechanics import defined_for
from draftbot.games.magic.description import CompiledCard
from draftbot.games.magic.disputes import with_dispute
from draftbot.games.magic.stored_format import from_json, to_json
from draftbot.games.magic.stored_format_v1 import migrate

log = logging.getLogger(__name__)

KIND = "effect-table"
VERSION = 3
EffectTable = dict[str, CompiledCard]
_UNREAD_BY_LABEL = {"approximate": 0.5, "unsupported": 1.0}


def effects_path(root: Path, code: str) -> Path:
    return set_path(root / "effects", code, ".json.gz")


def write_effects(path: Path, code: str, table: Mapping[str, CompiledCard]) -> None:
    cards = {name: to_json(card) for name, card in sorted(table.items())}
    write_document(path, KIND, VERSION, {"set": code, "cards": cards})


def read_effects(path: Path) -> EffectTable:
    with expecting_shape(path, KIND):
        document = read_document(path, KIND, VERSION)
        cards = document["cards"]
        for step in (migrate, _with_unread_share)[document["version"] - 1 :]:
            cards = {name: step(card) for name, card in cards.items()}
        return {name: from_json(card) for name, card in cards.items()}


def _with_unread_share(card: dict[str, Any]) -> dict[str, Any]:
    """Version 2 to 3. It did not say how much was left out, so its labels stand for that."""
    return {"unread": _UNREAD_BY_LABEL.get(card["support"], 0.0)} | card


def read_checked_effects(path: Path, catalog: Catalog) -> EffectTable:
    """For a table that is not bundled, which could lead the engine outside its arrays."""
    table = read_effects(path)
    with expecting_shape(path, KIND):
        for card in table.values():
            check(card)
    if sum(catalog.get(name) is not None for name in table) <= len(table) / 2:
        raise damaged(path, f"its cards are not those of {catalog.code}")
    return table


def effects_for(catalog: Catalog) -> EffectTable:
    """Each card from its rules text if that is on hand, else from a loaded or
    bundled table, else from its stats and keywords alone.
    """
    stored: EffectTable = {}
    if (path := effects_path(BUNDLED, catalog.code)).exists():
        stored |= read_effects(path)
    if (path := effects_path(home(), catalog.code)).exists():
        stored |= read_checked_effects(path, catalog)
    with_text = [card for card in catalog if any(face.text for face in card.faces)]
    table = stored | (_compiled(catalog.code, with_text) if with_text else {})
    # A cube or a mixed draft borrows cards from the bundled sets.
    homes = {card.name: bundled_sets_with(card.name) for card in catalog if card.name not in table}
    for code in sorted({codes[0] for codes in homes.values() if codes}):
        table = read_effects(effects_path(BUNDLED, code)) | table
    if missing := [card for card in catalog if card.name not in table]:
        from draftbot.games.magic.parser.without_text import compile_from_facts  # noqa: PLC0415 (start-up time)

        table |= {card.name: compile_from_facts(card) for card in missing}
        if rough := sum(bool(table[card.name].ignored) for card in missing):
            problem = (
                f"{rough} cards of {catalog.code} are simulated on their stats and keywords alone, "
                "for lack of rules text."
            )
            log.warning(Message(problem, how_to_get_cards(catalog.code)))
    return {card.name: with_dispute(card.name, table[card.name]) for card in catalog}


@cache
def _parser_key() -> bytes:
    sources = sorted(Path(__file__).parent.glob("parser/**/*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


def _compiled(code: str, cards: list[Card]) -> EffectTable:
    defined = defined_for(code)
    key = hashlib.sha256(_parser_key() + repr((cards, defined)).encode()).hexdigest()[:16]
    path = home() / "compiled" / f"{code}-{key}.json.gz"

    def compile_all() -> EffectTable:
        from draftbot.games.magic.parser.cards import compile_cards  # noqa: PLC0415 (start-up time)

        return compile_cards(cards, defined=defined)

    return cached(path, compile_all, read_effects, lambda to, table: write_effects(to, code, table))
