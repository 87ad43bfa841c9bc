"""Setting up a set from card and statistics files, with no network."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from draftbot.cards.card import Card
from draftbot.cards.catalog import USUAL_PACK_SIZE, Catalog
from draftbot.cards.features import with_features
from draftbot.cards.sources import CardFiles
from draftbot.cards.statistics import (
    Statistics,
    by_card_name,
    export_path,
    merge,
    remember_export,
    remember_statistics,
    statistics_path,
)
from draftbot.cards.statistics_files import StatisticsSheet, is_statistics_header, statistics_in
from draftbot.cards.store import CatalogStore, table_path
from draftbot.cards.table import write_table
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import members
from draftbot.core.files.spreadsheets import find_header
from draftbot.core.files.storage import home, set_code
from draftbot.datasets.detection import is_seventeen_lands
from draftbot.datasets.dump_counts import count_dump
from draftbot.datasets.games import GameLog
from draftbot.datasets.pick_counts import PickCounts
from draftbot.drafting.boosters import boosters_path, from_mtgjson, write_boosters
from draftbot.sets.fetching import Fetched, statistics_to_store, store_boosters

log = logging.getLogger(__name__)

_WHOLE_SET_SHARE = 0.7


def set_up_from_files(
    code: str,
    card_files: Sequence[Path],
    statistics_files: Sequence[Path] = (),
    *,
    other_files: Sequence[Path] = (),
    pack_size: int | None = None,
    quick: bool = False,
) -> Fetched:
    """A statistics file may be a 17Lands dump, and `other_files` of either kind.

    Nothing is stored unless every file can be read. Raises DraftbotError.
    """
    code = set_code(code)
    kinds = {path: _kind_of(path) for path in (*statistics_files, *other_files)}
    card_files = [*card_files, *(path for path in other_files if kinds[path] == "cards")]
    given = [*statistics_files, *(path for path in other_files if kinds[path] != "cards")]
    known = CatalogStore().get(code) if card_files else CatalogStore().catalog(code)
    cards = _cards_in(card_files, code) if card_files else []
    catalog = (known or Catalog(code, ())).overlaid_with(cards)

    sheets = [StatisticsSheet.from_file(path) for path in given if kinds[path] != "dump"]
    tables = statistics_in((sheet for sheet in sheets if not sheet.is_export), catalog)
    exported = statistics_in((sheet for sheet in sheets if sheet.is_export), catalog)
    statistics: Statistics = {}
    picks, games = None, dict[str, GameLog]()
    for path in (path for path in given if kinds[path] == "dump"):
        with closing(members(path)) as inside:
            counted = count_dump(inside, str(path), quick)
        counts = counted.counts
        games |= {str(path): counted.games} if counted.games else {}
        statistics = merge(statistics, _of_this_set(statistics_to_store(counted), catalog, path))
        picks = counts if isinstance(counts, PickCounts) else picks
    statistics = merge(statistics, tables)

    size = pack_size or (picks and picks.pack_size) or (known.pack_size if known else None)
    fetched = Fetched(code, cards=len(catalog))
    if cards or (size and known and size != known.pack_size):
        catalog = Catalog(
            code, _marked(cards, statistics | exported) or catalog, size or USUAL_PACK_SIZE
        )
        fetched.files["cards"] = table_path(home(), code)
        write_table(fetched.files["cards"], catalog)
    if picks:
        store_boosters(picks, CatalogStore().catalog(code))
    elif not known and not any(card.rarity == "special" for card in cards):
        _store_sheets(card_files, catalog)
    if statistics:
        fetched.files["statistics"] = store_given(code, statistics, is_export=False)
    if exported:
        fetched.files["export"] = store_given(code, exported, is_export=True)
    if games:
        # As with their statistics, the largest counts.
        largest = max(games, key=lambda name: games[name].counts.rows)
        fetched.fit(games[largest], largest)
    return fetched


def store_given(code: str, statistics: Statistics, is_export: bool) -> Path:
    """Figures that the user gave, in a file or on the page."""
    remember = remember_export if is_export else partial(remember_statistics, is_given=True)
    if kept := remember(code, statistics):
        groups = ", ".join(kept[:-1]) + " and " * (len(kept) > 1) + kept[-1]
        log.warning("The %s on hand rest on far more data, and stay.", groups)
    return export_path(code) if is_export else statistics_path(home(), code)


def _kind_of(path: Path) -> str:
    with closing(members(path)) as inside:
        member = next(inside, None)
        if isinstance(member, FormatError):
            raise member
        if member is None or member.opening.lstrip().startswith(("[", "{")):
            return "cards"
        if find_header(member.opening.splitlines(), is_statistics_header):
            return "statistics"
        return "dump" if is_seventeen_lands(member) else "cards"


def _cards_in(paths: Sequence[Path], code: str) -> list[Card]:
    """The models know a bonus sheet's cards by the rarity `special`, as `fetch` stores them."""
    files = CardFiles(paths)
    if not (cards := list(files.catalog(code))):
        raise FormatError(f"the card files hold no cards of {code}. Check the set's code.")
    if guests := files.guests(code):
        return with_features(
            replace(card, rarity="special", in_boosters=True) if card.name in guests else card
            for card in cards
        )
    return cards


def _marked(cards: list[Card], statistics: Statistics) -> list[Card]:
    """Statistics of the whole set tell which cards are in its packs, but for the basic lands."""
    regular = [card.name for card in cards if card.rarity != "special" and card.in_boosters]
    if sum(name in statistics for name in regular) <= _WHOLE_SET_SHARE * len(regular):
        return cards
    return [
        replace(
            card,
            in_boosters=card.name in statistics or (card.in_boosters and card.rarity != "special"),
        )
        for card in cards
    ]


def _of_this_set(statistics: Statistics, catalog: Catalog, path: Path) -> Statistics:
    unknown = [name for name in statistics if not catalog.get(name)]
    if 2 * len(unknown) > len(statistics):
        raise FormatError(f"{path}: most of its cards are not in {catalog.code}. Check the set.")
    if unknown:
        log.warning(
            "%s: %d of its cards have no card data, such as %s.", path, len(unknown), unknown[0]
        )
    return by_card_name(statistics, catalog)


def _store_sheets(card_files: Sequence[Path], catalog: Catalog) -> None:
    for path in card_files:
        if boosters := from_mtgjson(path, catalog):
            write_boosters(boosters_path(home(), catalog.code), boosters)
