"""Bringing a set's cards and 17Lands dumps to this machine."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from draftbot.cards import sources
from draftbot.cards.arena_ids import read_id_table, with_arena_ids
from draftbot.cards.card import Card
from draftbot.cards.catalog import USUAL_PACK_SIZE, Catalog
from draftbot.cards.features import with_features
from draftbot.cards.store import CatalogStore, table_path
from draftbot.cards.table import write_table
from draftbot.datasets import seventeen_lands as dumps
from draftbot.datasets.importing import import_file
from draftbot.errors import DraftbotError, NetworkError, UnknownSetError
from draftbot.files.archives import read_text
from draftbot.files.storage import dump_folder, expecting_shape, home, set_code
from draftbot.scrapers import mtgjson
from draftbot.scrapers.client import Client, NotFoundError
from draftbot.scrapers.scryfall import Scryfall
from draftbot.scrapers.seventeen_lands import SeventeenLands
from draftbot.sets.ratings import refresh_statistics

log = logging.getLogger(__name__)

_EVENTS = ("PremierDraft", "TradDraft", "QuickDraft", "PickTwoDraft", "PickTwoTradDraft", "Sealed",
           "TradSealed")  # fmt: skip


@dataclass
class Fetched:
    code: str
    event: str
    cards: int = 0
    files: dict[str, Path] = field(default_factory=dict)
    """By kind: `cards`, `draft`, `game`."""
    unpublished: list[str] = field(default_factory=list)


def fetch_set(
    client: Client, code: str, event: str, kinds: Iterable[str], refresh: bool = False
) -> Fetched:
    """Store the card table, then the dumps of these kinds that 17Lands has published."""
    code, event = set_code(code), _event_name(event)
    scryfall, lands = Scryfall(client, refresh), SeventeenLands(client)
    fetched = Fetched(code, event)
    printings = _printings(client, scryfall, code)
    id_rows = id_table(client, lands)
    catalog = _store(code, printings, id_rows) if printings else CatalogStore().get(code)

    names: set[str] = set()
    for kind in kinds:
        path = dump_folder(code) / f"{kind}_data.{code}.{event}.csv.gz"
        url, edition = lands.dump(code, event, kind)
        try:
            if not client.download(url, path, dumps.check_whole, edition):
                log.info("The %s dump has not changed.", kind)
        except NotFoundError:
            if edition:
                raise
            fetched.unpublished.append(kind)
        if path.exists():
            fetched.files[kind] = path
            names.update(dumps.card_names(path))

    # A dump's header is the last word on what is in the packs.
    if missing := sorted(name for name in names if not (catalog and catalog.get(name))):
        guests = cards_of(scryfall.named(missing))
        printings += _as_bonus(guests) if catalog else guests
    if printings:
        catalog = _store(code, printings, id_rows, names)
        fetched.files["cards"] = table_path(home(), code)
    if catalog is None:
        raise UnknownSetError(f"neither Scryfall nor MTGJSON knows a set {code}. Check the code.")
    fetched.cards = len(catalog)
    for kind in sorted(fetched.files.keys() - {"cards"}):
        for table in import_file(fetched.files[kind]).tables:
            refresh_statistics(table)
    return fetched


def _event_name(text: str) -> str:
    if not re.fullmatch(r"\w+", text, re.ASCII):
        raise DraftbotError(f'"{text}" is not a 17Lands format. Use one of {", ".join(_EVENTS)}.')
    spellings = (text.lower(), f"{text.lower()}draft")
    return next((event for event in _EVENTS if event.lower() in spellings), text)


def cards_of(entries: list[dict[str, object]]) -> list[Card]:
    with expecting_shape(Path("Scryfall"), "reply"):
        return [card for _, card in sources.cards_in(entries, Path("Scryfall"))]


def _as_bonus(cards: Iterable[Card]) -> list[Card]:
    return [replace(card, rarity="special", in_boosters=True) for card in cards]


def _printings(client: Client, scryfall: Scryfall, code: str) -> list[Card]:
    try:
        if printed := sources.merge_printings(cards_of(scryfall.set_cards(code))):
            names = {card.name for card in printed}
            bonus = cards_of(scryfall.bonus_sheet_cards(code))
            return printed + _as_bonus(card for card in bonus if card.name not in names)
        log.warning("Scryfall has no set %s; trying MTGJSON.", code)
    except NetworkError as error:
        log.warning("Scryfall failed (%s) Trying MTGJSON, which lacks bonus sheets.", error)
    try:
        return list(sources.read_cards([mtgjson.download_set(client, code)], code))
    except NotFoundError:
        log.warning("MTGJSON has no set %s either.", code)
        return []


def id_table(client: Client, lands: SeventeenLands) -> list[sources.Json]:
    def read(path: Path) -> list[sources.Json]:
        return read_id_table(read_text(path), str(path))

    path = home() / "arena_ids.csv"
    try:
        client.download(lands.id_table_url, path, read)
    except NetworkError as error:
        log.warning("17Lands' Arena ids are unavailable, so some ids may be missing: %s", error)
    return read(path) if path.exists() else []


def _store(
    code: str, printings: list[Card], id_rows: list[sources.Json], in_packs: Iterable[str] = ()
) -> Catalog:
    cards = with_arena_ids(with_features(sources.merge_printings(printings)), id_rows)
    known = CatalogStore().get(code)
    catalog = Catalog(code, cards, known.pack_size if known else USUAL_PACK_SIZE)
    if drafted := {card.name for card in map(catalog.get, in_packs) if card}:
        catalog = catalog.with_cards(replace(c, in_boosters=c.name in drafted) for c in catalog)
    write_table(table_path(home(), code), catalog)
    return catalog
