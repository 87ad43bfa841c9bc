"""The roles of any set's cards: bundled, or worked out from rules text once and kept."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from draftbot import games
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.core.files.recovery import cached, unless_damaged, warn_of_not_keeping
from draftbot.core.files.storage import home, set_path
from draftbot.games.magic.defined_mechanics import defined_for
from draftbot.models.card_roles import (
    CardRoles,
    RolesByName,
    bundled_roles,
    bundled_table,
    read_roles,
    write_roles,
)

if TYPE_CHECKING:
    from draftbot.games.magic.description import CompiledCard


def roles_for(catalog: Catalog) -> RolesByName:
    """From the set's bundled table, else a card's rules text, a loaded effect table or another set."""
    own = bundled_table(catalog.code)
    others = [card for card in catalog if card.name not in own and not card.is_basic_land]
    stored: RolesByName = {}
    if without_text := [card for card in others if not card.text]:
        stored = {**bundled_roles(Catalog(catalog.code, without_text)), **_from_loaded(catalog)}
    readable = [c for c in others if c.text or (c.name not in stored and _is_blank(c))]
    return {**stored, **_from_text(catalog, readable), **own}


def _is_blank(card: Card) -> bool:
    """Bundled tables drop the text, but their features still tell whether there was any."""
    return bool(card.features) and not card.features.get("text_length")


def _from_text(catalog: Catalog, cards: Sequence[Card]) -> RolesByName:
    """Kept card by card, because a cube that is known only from its packs grows at each pick."""
    if not cards:
        return {}
    defined = defined_for(catalog.code)
    keys = {card: _digest([repr((card.layout, card.faces, defined)).encode()]) for card in cards}

    def worked_out(wanted: Sequence[Card]) -> dict[str, CardRoles]:
        from draftbot.games.magic.parser.cards import compile_cards  # noqa: PLC0415 (start-up time)

        roles = _of_effects(compile_cards(wanted, catalog.cards, defined))
        return {keys[card]: roles[card.name] for card in wanted}

    path = _cache_path(catalog.code, _rules_key())
    kept = cached(path, partial(worked_out, cards), read_roles, write_roles)
    if new := [card for card in cards if keys[card] not in kept]:
        kept |= worked_out(new)
        try:
            write_roles(path, kept)
        except OSError as error:
            warn_of_not_keeping(path, error)
    return {card.name: kept[key] for card, key in keys.items()}


def _from_loaded(catalog: Catalog) -> RolesByName:
    if not (source := set_path(home() / "effects", catalog.code, ".json.gz")).exists():
        return {}

    def worked_out() -> RolesByName:
        from draftbot.games.magic import effect_tables  # noqa: PLC0415 (start-up time)

        return _of_effects(effect_tables.read_checked_effects(source, catalog))

    path = _cache_path(catalog.code, _digest([_rules_key().encode(), source.read_bytes()]))
    return unless_damaged(lambda: cached(path, worked_out, read_roles, write_roles)) or {}


def _of_effects(table: Mapping[str, "CompiledCard"]) -> RolesByName:
    from draftbot.games.magic.synergy.cards import roles_of  # noqa: PLC0415 (start-up time)

    return {name: roles_of(card) for name, card in table.items()}


def _cache_path(code: str, key: str) -> Path:
    return home() / "compiled" / f"{code}-roles-{key}.json.gz"


@cache
def _rules_key() -> str:
    magic = Path(games.__file__).parent / "magic"
    sources = sorted([*magic.glob("parser/**/*.py"), *magic.glob("synergy/*.py")])
    return _digest(path.read_bytes() for path in sources)


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]
