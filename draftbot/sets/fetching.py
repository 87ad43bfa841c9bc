"""Bringing a set's cards and 17Lands dumps to this machine, and counting its statistics."""

import logging
import re
import time
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from dateutil.parser import parse as parse_date

from draftbot.cards import sources
from draftbot.cards.arena_ids import read_id_table, with_arena_ids
from draftbot.cards.card import Card
from draftbot.cards.catalog import USUAL_PACK_SIZE, Catalog
from draftbot.cards.features import with_features
from draftbot.cards.lists import some_of
from draftbot.cards.set_names import is_arena_cube, spellings
from draftbot.cards.statistics import (
    Statistics,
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
from draftbot.core.progress import announce
from draftbot.datasets.dump_counts import DumpCounts, count_dump
from draftbot.datasets.games import GameLog
from draftbot.datasets.pick_counts import PickCounts
from draftbot.datasets.seventeen_lands import card_names
from draftbot.drafting.boosters import boosters_path, from_packs, write_boosters
from draftbot.models.evaluator.fitting.run import can_fit
from draftbot.models.evaluator.fitting.skill_bias import statistics_of
from draftbot.models.forecast.stored import forecast_for
from draftbot.scrapers import downloads, mtgjson
from draftbot.scrapers.client import Client, NotFoundError
from draftbot.scrapers.scryfall import Scryfall
from draftbot.scrapers.seventeen_lands import DRAFT_EVENTS, SeventeenLands, UnpublishedError
from draftbot.sets.fetch_records import DumpRecord, changing_record, record_of
from draftbot.sets.first_day import play_new_set
from draftbot.sets.logs import KnownCards
from draftbot.sets.results import EvaluatorFit, TooFewGamesError, adopt, check_set, fit_evaluator

log = logging.getLogger(__name__)

_EVENTS = (*DRAFT_EVENTS, "Sealed", "TradSealed")
_LARGEST_BONUS_SHEET = 100
# A group of figures that only a count of this kind of dump gives.
_COUNTED_FROM = {"draft": "seen positions", "game": "play rates"}


@dataclass
class Fetched:
    code: str
    event: str = ""
    """The format that was asked for, if any."""
    cards: int = 0
    files: dict[str, Path] = field(default_factory=dict)
    """By kind: `cards`, `draft`, `game`, `statistics`, `export`, `evaluator`."""
    events: dict[str, str] = field(default_factory=dict)
    """The format of each kind of dump that was found."""
    unpublished: list[str] = field(default_factory=list)
    rows: dict[str, int] = field(default_factory=dict)
    """For each dump that was read this time, the picks or games counted."""
    sampled: list[str] = field(default_factory=list)
    """The dumps of which the quick mode read only the start."""
    evaluator: EvaluatorFit | None = None
    """If it was fitted this time."""

    def fit(self, games: GameLog, source: str) -> None:
        """Fit the evaluator to games whose statistics are stored, and use it if it is better."""
        announce(f"Learning from the decks of {self.code}")
        if can_fit(games.games) and not forecast_for(self.code):
            # It is the prior of each card that has few games.
            play_new_set(self.code, simulate=False)
        try:
            catalog = CatalogStore().catalog(self.code)
            self.evaluator = fit_evaluator(catalog, games, source, is_fetch=True)
        except TooFewGamesError as error:
            log.info(error.message)
        else:
            if path := adopt(self.evaluator):
                self.files["evaluator"] = path

    @property
    def statistics(self) -> list[str]:
        """The groups of figures that the set now has."""
        return groups_in(statistics_for(self.code))


def fetch_set(
    client: Client,
    code: str,
    event: str | None,
    kinds: Iterable[str],
    refresh: bool = False,
    quick: bool = False,
) -> Fetched:
    """Store the card table, then the statistics of each kind of dump that 17Lands has published.

    Whole dumps are kept for `train`. With `quick`, reading stops once the figures are good enough.
    Without an `event`, each is of the published format that is most like Premier Draft.
    """
    fetch = Fetch(client, code, event, refresh)
    fetch.store_cards()
    for kind in kinds:
        fetch.dump(kind, quick)
    return fetch.finish()


def changed_dumps(client: Client, code: str) -> list[str]:
    """The kinds of dump of which 17Lands has more than is here. Raises NetworkError."""
    code, lands = set_code(code), SeventeenLands(client)

    def differs(path: Path, url: str, date: str) -> bool:
        return downloads.has_changed(client, url, path, date)

    def has_changed(kind: str) -> bool:
        for event in lands.events_of(code, kind):
            with suppress(UnpublishedError):
                path = _dump_path(code, event, kind)
                return lands.with_dump(code, event, kind, partial(differs, path))
        return False

    return [kind for kind in _COUNTED_FROM if has_changed(kind)]


def _dump_path(code: str, event: str, kind: str) -> Path:
    return dump_folder(code) / f"{kind}_data.{code}.{event}.csv.gz"


class Fetch:
    """Its steps each store what they bring."""

    def __init__(
        self, client: Client, code: str, event: str | None = None, refresh: bool = False
    ) -> None:
        self._client, self._code, self._refresh = client, set_code(code), refresh
        self.fetched = Fetched(self._code, _event_name(event) if event else "")
        self._scryfall, self._lands = Scryfall(client, refresh), SeventeenLands(client)
        self._printings: list[Card] = []
        self._refusal: NetworkError | None = None
        try:
            if not is_arena_cube(self._code):
                self._printings = _printings(client, self._scryfall, self._code)
        except _NoCardsError as error:
            # The dumps still serve a set that is on hand, or in Arena's database.
            self._refusal = error
        self._id_rows = id_table(client, self._lands)
        self._in_packs: set[str] = set()

    def finish(self) -> Fetched:
        """Raises NetworkError or UnknownSetError if the cards were not to be had."""
        fetched = self.fetched
        if self._refusal:
            raise self._refusal
        if not fetched.cards:
            raise UnknownSetError(
                f"neither Scryfall nor MTGJSON knows a set {self._code}. Check the code."
            )
        if asked := {*fetched.events, *fetched.unpublished}:
            with changing_record(self._code) as record:
                if fetched.sampled:
                    record.is_unfinished = not all(map(self.has_whole, fetched.sampled))
                if not fetched.event:
                    record.unpublished = sorted({*record.unpublished, *fetched.unpublished})
                    if asked == {*_COUNTED_FROM} and not fetched.sampled:
                        record.checked, record.is_unfinished = time.time(), False
        return fetched

    def has_whole(self, kind: str) -> bool:
        """Of any edition or draft format."""
        return any(_dump_path(self._code, event, kind).exists() for event in DRAFT_EVENTS)

    def store_cards(self, pack_size: int | None = None) -> Catalog:
        known = CatalogStore().get(self._code)
        if self._printings:
            size = pack_size or (known.pack_size if known else USUAL_PACK_SIZE)
            fresh = Catalog(self._code, sources.merge_printings(self._printings))
            # The guests that an earlier fetch learned of from a dump stay.
            earlier = [
                card for card in filter(_is_fetched, known or ()) if not fresh.get(card.name)
            ]
            cards = with_features([*earlier, *fresh])
            catalog = Catalog(self._code, with_arena_ids(cards, self._id_rows), size)
            in_packs = self._in_packs or self._settled(known)
            if drafted := {card.name for card in map(catalog.get, in_packs) if card}:
                catalog = catalog.with_cards(
                    replace(card, in_boosters=card.name in drafted) for card in catalog
                )
            self.fetched.files["cards"] = table_path(home(), self._code)
            write_table(self.fetched.files["cards"], catalog)
            known = CatalogStore().get(self._code)
        self.fetched.cards = len(known or ())
        return known or Catalog(self._code, ())

    def _settled(self, known: Catalog | None) -> set[str]:
        """What an earlier dump showed to be in the packs holds until the next is read."""
        has_dumps = record_of(self._code).dumps or any(map(self.has_whole, _COUNTED_FROM))
        return {card.name for card in known or () if has_dumps and card.in_boosters}

    def dump(self, kind: str, quick: bool = False) -> None:
        fetched = self.fetched
        events = [fetched.event] if fetched.event else self._lands.events_of(self._code, kind)
        for event in events:
            with suppress(UnpublishedError):
                is_new = self._download(kind, event, quick)
                fetched.events[kind] = event
                break
        else:
            is_new, event = False, events[0]
            fetched.unpublished.append(kind)
        if (path := _dump_path(self._code, event, kind)).exists():
            fetched.files[kind] = path
            if not is_new:
                self._use_stored(kind, event, path)

    def _download(self, kind: str, event: str, quick: bool) -> bool:
        """Whether it was new. Raises UnpublishedError."""
        path = _dump_path(self._code, event, kind)

        def count(date: str, download: downloads.Download) -> DumpCounts:
            file: Any = download
            with closing(members(file, str(download.partial))) as inside:
                counted = count_dump(inside, path.name, quick)
            names_another = bool(counted.sets) and counted.sets.isdisjoint(spellings(self._code))
            check_set(counted.names, self._code, KnownCards(), path.name, not names_another)
            self._store(kind, counted, is_update=counted.is_whole and path.exists())
            # The start of a new edition leaves the figures of a whole older one in use.
            if counted.is_whole or not path.exists():
                published = _moment(download.marks["modified"] or date)
                with changing_record(self._code) as record:
                    record.add(DumpRecord(kind, event, counted.is_whole, time.time(), published))
            if counted.is_whole:
                download.keep()
            return counted

        def stream(url: str, date: str) -> DumpCounts | None:
            edition = "" if self._refresh else date
            return downloads.stream(self._client, url, path, partial(count, date), edition)

        if not (found := self._lands.with_dump(self._code, event, kind, stream)):
            log.info("The %s dump has not changed.", kind)
        elif found.games:
            self._fit(found.games, event, path, found.is_whole)
        return found is not None

    def _fit(self, games: GameLog, event: str, path: Path, is_whole: bool) -> None:
        """After the dump is safe. If this is cut short, the next fetch does it from the file."""
        if self.fetched.cards:
            self.fetched.fit(games, path.name)
            with changing_record(self._code) as record:
                if (dump := record.dump("game", event)) and dump.is_whole == is_whole:
                    record.add(replace(dump, is_fitted=True))

    def _use_stored(self, kind: str, event: str, path: Path) -> None:
        """An earlier release kept the dump, but counted less, kept no record or fitted nothing."""
        stored, known = statistics_path(home(), self._code), record_of(self._code).dump(kind, event)
        groups, games = groups_in(unless_damaged(lambda: read_statistics(stored)) or {}), None
        is_to_fit = kind == "game" and (self._refresh or not (known and known.is_fitted))
        if _COUNTED_FROM[kind] in groups and not is_to_fit:
            self._add_cards(kind, card_names(path))
            self.fetched.files["statistics"] = stored
        else:
            with closing(members(path)) as inside:
                counted = count_dump(inside, str(path), quick=False)
            self._store(kind, counted, is_update=False)
            games = counted.games
        if not known:
            with changing_record(self._code) as record:
                record.add(DumpRecord(kind, event, True, path.stat().st_mtime))
        if games:
            self._fit(games, event, path, is_whole=True)

    def _add_cards(self, kind: str, names: Collection[str], size: int | None = None) -> Catalog:
        """A dump's header is the last word on what is in the packs."""
        if kind == "draft" or not (self._in_packs or self.has_whole("draft")):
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
        statistics = by_card_name(statistics_to_store(counted), catalog)
        remember_statistics(self._code, statistics, is_update=is_update)
        if picks:
            store_boosters(picks, catalog)
        self.fetched.files["statistics"] = statistics_path(home(), self._code)
        self.fetched.rows[kind] = counted.counts.rows
        others = [other for other in self.fetched.sampled if other != kind]
        self.fetched.sampled = others if counted.is_whole else [*others, kind]


def _is_fetched(card: Card) -> bool:
    """A bundled card has neither, and a fetched one may have no rules text."""
    return bool(card.front.text or card.picture)


def _moment(date: str) -> float | None:
    """The listing's dates are typed by hand, and one that cannot be read is only not shown."""
    with suppress(ValueError, OverflowError, OSError):
        return parse_date(date).timestamp()
    return None


def statistics_to_store(counted: DumpCounts) -> Statistics:
    return statistics_of(counted.games) if counted.games else counted.counts.statistics()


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


class _NoCardsError(NetworkError):
    """One source failed and the other has no such set, so nobody has said that there is none."""


def _printings(client: Client, scryfall: Scryfall, code: str) -> list[Card]:
    failure = ""
    try:
        if printed := sources.merge_printings(cards_of(scryfall.set_cards(code))):
            names = {card.name for card in printed}
            return printed + [card for card in _bonus(scryfall, code) if card.name not in names]
        log.warning("Scryfall has no set %s; trying MTGJSON.", code)
    except NetworkError as error:
        log.warning("Scryfall failed (%s) Trying MTGJSON, which lacks bonus sheets.", error)
        failure = f"the cards of {code} could not be fetched: {error}"
    try:
        return list(sources.read_cards([mtgjson.download_set(client, code)], code))
    except NotFoundError as error:
        if failure:
            raise _NoCardsError(failure) from error
        log.warning("MTGJSON has no set %s either.", code)
        return []
    except NetworkError as error:
        if failure:
            raise NetworkError(f"{failure} MTGJSON failed too: {error}") from error
        raise


def _bonus(scryfall: Scryfall, code: str) -> list[Card]:
    try:
        return [card for sheet in scryfall.bonus_sheets(code) for card in _sheet(sheet)]
    except NetworkError as error:
        log.warning("The bonus sheets of %s could not be fetched: %s", code, error)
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
