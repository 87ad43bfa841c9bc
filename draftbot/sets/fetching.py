"""Bringing a set's cards and 17Lands dumps to this machine, and counting its statistics."""

import logging
import re
from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from draftbot.cards import sources
from draftbot.cards.arena_ids import read_id_table, with_arena_ids
from draftbot.cards.card import Card
from draftbot.cards.catalog import USUAL_PACK_SIZE, Catalog
from draftbot.cards.features import with_features
from draftbot.cards.lists import some_of
from draftbot.cards.set_names import is_arena_cube
from draftbot.cards.statistics import (
    by_card_name,
    groups_in,
    read_statistics,
    remember_statistics,
    statistics_for,
    statistics_path,
)
from draftbot.cards.store import CatalogStore, table_path
from draftbot.cards.table import write_table
from draftbot.core.errors import DraftbotError, NetworkError, UnknownSetError
from draftbot.core.files.archives import members, read_text
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.storage import dump_folder, expecting_shape, home, set_code
from draftbot.datasets.dump_counts import DumpCounts, count_dump
from draftbot.datasets.pick_counts import PickCounts
from draftbot.datasets.seventeen_lands import card_names
from draftbot.drafting.boosters import boosters_path, from_packs, write_boosters
from draftbot.scrapers import downloads, mtgjson
from draftbot.scrapers.client import Client, NotFoundError
from draftbot.scrapers.scryfall import Scryfall
from draftbot.scrapers.seventeen_lands import SeventeenLands, UnpublishedError

log = logging.getLogger(__name__)

_EVENTS = ("PremierDraft", "TradDraft", "QuickDraft", "PickTwoDraft", "PickTwoTradDraft", "Sealed",
           "TradSealed")  # fmt: skip
_LARGEST_BONUS_SHEET = 100
# A group of figures that only a count of this kind of dump gives.
_COUNTED_FROM = {"draft": "seen positions", "game": "play rates"}


@dataclass
class Fetched:
    code: str
    event: str = ""
    cards: int = 0
    files: dict[str, Path] = field(default_factory=dict)
    """By kind: `cards`, `draft`, `game`, `statistics`, `export`."""
    unpublished: list[str] = field(default_factory=list)
    rows: dict[str, int] = field(default_factory=dict)
    """For each dump that was read this time, the picks or games counted."""
    sampled: list[str] = field(default_factory=list)
    """The dumps of which the quick mode read only the start."""

    @property
    def statistics(self) -> list[str]:
        """The groups of figures that the set now has."""
        return groups_in(statistics_for(self.code))


def fetch_set(
    client: Client,
    code: str,
    event: str,
    kinds: Iterable[str],
    refresh: bool = False,
    quick: bool = False,
) -> Fetched:
    """Store the card table, then the statistics of each kind of dump that 17Lands has published.

    Whole dumps are kept for `train`. With `quick`, reading stops once the figures are good enough.
    """
    fetch = _Fetch(client, set_code(code), _event_name(event), refresh, quick)
    fetch.store_cards()
    for kind in kinds:
        fetch.dump(kind)
    if not fetch.fetched.cards:
        raise UnknownSetError(
            f"neither Scryfall nor MTGJSON knows a set {fetch.fetched.code}. Check the code."
        )
    return fetch.fetched


def changed_dumps(client: Client, code: str, event: str = "PremierDraft") -> list[str]:
    """The kinds of dump that have appeared or changed since `fetch`. Raises NetworkError."""
    code, event, lands = set_code(code), _event_name(event), SeventeenLands(client)

    def has_changed(kind: str) -> bool:
        path = _dump_path(code, event, kind)
        try:
            return lands.with_dump(
                code, event, kind, lambda url, date: downloads.has_changed(client, url, path, date)
            )
        except UnpublishedError:
            return False

    return [kind for kind in _COUNTED_FROM if has_changed(kind)]


def _dump_path(code: str, event: str, kind: str) -> Path:
    return dump_folder(code) / f"{kind}_data.{code}.{event}.csv.gz"


class _Fetch:
    def __init__(self, client: Client, code: str, event: str, refresh: bool, quick: bool) -> None:
        self.fetched = Fetched(code, event)
        self._client, self._code, self._refresh, self._quick = client, code, refresh, quick
        self._scryfall, self._lands = Scryfall(client, refresh), SeventeenLands(client)
        self._printings = [] if is_arena_cube(code) else _printings(client, self._scryfall, code)
        self._id_rows = id_table(client, self._lands)
        self._in_packs: set[str] = set()

    def store_cards(self, pack_size: int | None = None) -> Catalog:
        known = CatalogStore().get(self._code)
        if self._printings:
            size = pack_size or (known.pack_size if known else USUAL_PACK_SIZE)
            fresh = Catalog(self._code, sources.merge_printings(self._printings))
            # The guests that an earlier fetch learned of from a dump stay.
            earlier = [card for card in known or () if card.front.text and not fresh.get(card.name)]
            cards = with_features([*earlier, *fresh])
            catalog = Catalog(self._code, with_arena_ids(cards, self._id_rows), size)
            if drafted := {card.name for card in map(catalog.get, self._in_packs) if card}:
                catalog = catalog.with_cards(
                    replace(card, in_boosters=card.name in drafted) for card in catalog
                )
            self.fetched.files["cards"] = table_path(home(), self._code)
            write_table(self.fetched.files["cards"], catalog)
            known = CatalogStore().get(self._code)
        self.fetched.cards = len(known or ())
        return known or Catalog(self._code, ())

    def dump(self, kind: str) -> None:
        path, found = _dump_path(self._code, self.fetched.event, kind), None

        def count(download: downloads.Download) -> DumpCounts:
            file: Any = download
            with closing(members(file, str(download.partial))) as inside:
                counted = count_dump(inside, path.name, self._quick)
            self._store(kind, counted, is_update=counted.is_whole and path.exists())
            if counted.is_whole:
                download.keep()
            else:
                download.mark_as_sampled()
            return counted

        def stream(url: str, date: str) -> DumpCounts | None:
            return downloads.stream(self._client, url, path, count, "" if self._refresh else date)

        try:
            if not (found := self._lands.with_dump(self._code, self.fetched.event, kind, stream)):
                log.info("The %s dump has not changed.", kind)
        except UnpublishedError:
            self.fetched.unpublished.append(kind)
        if path.exists():
            self.fetched.files[kind] = path
            if not found:
                self._use_stored(kind, path)

    def _use_stored(self, kind: str, path: Path) -> None:
        """An earlier release kept the dump, but counted fewer figures."""
        stored = statistics_path(home(), self._code)
        if _COUNTED_FROM[kind] in groups_in(unless_damaged(lambda: read_statistics(stored)) or {}):
            self._add_cards(kind, card_names(path))
            self.fetched.files["statistics"] = stored
        else:
            with closing(members(path)) as inside:
                self._store(kind, count_dump(inside, str(path), self._quick), is_update=False)

    def _add_cards(self, kind: str, names: Collection[str], size: int | None = None) -> Catalog:
        """A dump's header is the last word on what is in the packs."""
        if kind == "draft" or not self._in_packs:
            self._in_packs = set(names)
        known = CatalogStore().get(self._code)
        if missing := sorted(name for name in names if not (known and known.get(name))):
            try:
                guests = cards_of(self._scryfall.named(missing))
                is_set = known and not is_arena_cube(self._code)
                self._printings += _as_bonus(guests) if is_set else guests
            except NetworkError as error:
                log.warning("No card data for %s: %s", some_of(missing), error)
        return self.store_cards(size)

    def _store(self, kind: str, counted: DumpCounts, is_update: bool) -> None:
        picks = counted.counts if isinstance(counted.counts, PickCounts) else None
        catalog = self._add_cards(kind, counted.names, picks.pack_size if picks else None)
        statistics = by_card_name(counted.counts.statistics(), catalog)
        remember_statistics(self._code, statistics, is_update=is_update)
        if picks:
            store_boosters(picks, catalog)
        self.fetched.files["statistics"] = statistics_path(home(), self._code)
        self.fetched.rows[kind] = counted.counts.rows
        if not counted.is_whole:
            self.fetched.sampled.append(kind)


def store_boosters(picks: PickCounts, catalog: Catalog) -> None:
    cards = [catalog.get(name) or Card.named(name) for name in picks.names]
    if boosters := from_packs(cards, picks.first_packs()):
        write_boosters(boosters_path(home(), catalog.code), boosters)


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


def _sheet(entries: list[dict[str, object]]) -> list[Card]:
    """A large companion set is mostly not in the packs; its dump will show which cards are."""
    cards = cards_of(entries)
    if len({card.name for card in cards}) <= _LARGEST_BONUS_SHEET:
        return _as_bonus(cards)
    return [replace(card, rarity="special") for card in cards]


def _printings(client: Client, scryfall: Scryfall, code: str) -> list[Card]:
    try:
        if printed := sources.merge_printings(cards_of(scryfall.set_cards(code))):
            names = {card.name for card in printed}
            bonus = [card for sheet in scryfall.bonus_sheets(code) for card in _sheet(sheet)]
            return printed + [card for card in bonus if card.name not in names]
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
        downloads.download(client, lands.id_table_url, path, read)
    except NetworkError as error:
        log.warning("17Lands' Arena ids are unavailable, so some ids may be missing: %s", error)
    return read(path) if path.exists() else []
