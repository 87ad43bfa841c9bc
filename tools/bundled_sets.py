"""The bundled sets, and their card tables, statistics and boosters from the real data."""

import csv
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from draftbot.cards.arena_ids import IdRow, printings_of, read_id_table, with_arena_ids
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.features import with_features
from draftbot.cards.names import other_names
from draftbot.cards.sources import merge_printings, printings_in
from draftbot.cards.statistics import (
    CardStatistics,
    groups_in,
    merge,
    statistics_path,
    write_statistics,
)
from draftbot.cards.statistics_files import StatisticsSheet, statistics_in
from draftbot.cards.store import CatalogStore, table_path, write_index
from draftbot.cards.table import read_table, without_rules_text, write_table
from draftbot.core.files.archives import read_text
from draftbot.core.files.storage import BUNDLED
from draftbot.datasets.pick_counts import pick_statistics
from draftbot.datasets.selection import Filters
from draftbot.datasets.seventeen_lands import card_names
from draftbot.drafting.boosters import (
    Boosters,
    boosters_path,
    from_first_packs,
    from_mtgjson,
    write_boosters,
)
from draftbot.sets.logs import read_drafts
from tools.real_data import TEST_SHARES, data_folder, development_and_test_drafts, dump_path

# Newest first, each with its picks a pack on Arena. A test checks those that have drafts.
PACK_SIZES = {
    "HOB": 14,
    "MSH": 14,
    "SOS": 14,
    "TMT": 14,
    "ECL": 13,
    "TLA": 14,
    "EOE": 14,
    "FIN": 14,
    "TDM": 14,
    "DFT": 14,
    "FDN": 14,
    "DSK": 14,
    "BLB": 13,
    "MH3": 14,
    "OTJ": 14,
    "MKM": 13,
    "KTK": 14,
    "LCI": 15,
    "WOE": 14,
    "LTR": 14,
    "MOM": 15,
    "BRO": 15,
    "SNC": 14,
    "VOW": 14,
    "AFR": 14,
    "STX": 15,
    "KHM": 15,
    "GRN": 15,
}
NEWEST_FIRST = tuple(PACK_SIZES)
_FEWEST_SAMPLE_PACKS = 40


def drafts_path(code: str) -> Path | None:
    paths = (dump_path(code), data_folder() / "picks" / "samples" / f"{code}.csv.gz")
    return next(filter(Path.exists, paths), None)


def _statistics_paths(code: str) -> list[Path]:
    folder = data_folder() / "win_rates"
    return [*filter(Path.exists, (folder / f"{code}.csv", folder / "by_colors" / f"{code}.csv"))]


@cache
def _cards_in(pattern: str) -> Catalog:
    """Of a card in several files, the first file's printing, with the ids of all."""
    paths = sorted((data_folder() / "cards").glob(pattern), reverse=True)
    printings = (card for path in paths for _, card in printings_in(read_text(path, 1024), path))
    return Catalog("", merge_printings(printings))


@cache
def _id_rows() -> list[IdRow]:
    path = data_folder() / "cards" / "17lands_cards.csv.gz"
    return read_id_table(read_text(path), str(path))


@cache
def _newer_id_rows() -> list[IdRow]:
    """Ids and names alone, but also of sets that came out after 17Lands' table."""
    return [*csv.DictReader(read_text(data_folder() / "cards" / "arena_ids.csv.gz").splitlines())]


def _drafted_names(code: str) -> set[str]:
    names = {card.name for card in _cards_in(f"assembled/{code}.*")}
    if path := drafts_path(code):
        names |= card_names(path)
    for path in _statistics_paths(code):
        with path.open(encoding="utf-8", newline="") as file:
            names |= {row["name"] for row in csv.DictReader(file)}
    return names


def _whole_card(name: str, code: str) -> Card:
    """From a service's own file if any has it, since those have both faces and oracle ids."""
    assembled = _cards_in(f"assembled/{code}.*").get(name)
    printed = _cards_in(f"*/{code}.json.gz").get(name)
    if assembled and not printed and _cards_in(f"assembled/{code}.bonus_sheets.*").get(name):
        assembled = replace(assembled, rarity="special")
    if not printed and (guest := _cards_in("*/*.json.gz").get(name)):
        printed = replace(guest, rarity=assembled.rarity if assembled else "special")
    if printed and assembled:
        # Every name that people's stored files may use stays.
        printed = replace(printed, name=assembled.name, in_boosters=True)
        both = merge_printings([printed, assembled])[0]
        lost = sorted({*other_names(assembled)} - {*other_names(both)})
        return replace(both, aliases=(*both.aliases, *lost))
    return printed or assembled or _from_id_table(name, code)


def _from_id_table(name: str, code: str) -> Card:
    spelling = name.encode("ascii", "replace").decode()
    if not (row := next((row for row in _id_rows() if row["name"] in (name, spelling)), None)):
        sys.exit(f'No card file has "{name}" of {code}. Add the file of its set or bonus sheet.')
    return printings_of([{**row, "name": name, "expansion": code}], [code])[0]


@cache
def catalog_with_text(code: str) -> Catalog:
    drafted = [_whole_card(name, code) for name in sorted(_drafted_names(code))]
    cards = [replace(card, in_boosters=True) for card in drafted]
    if not _cards_in(f"assembled/{code}.jsonl.gz"):
        # Statistics leave out basic lands, and a set's own file has cards that no pack holds.
        others = [
            replace(
                card, in_boosters=card.in_boosters and (card.is_land or not _statistics_paths(code))
            )
            for card in _cards_in(f"*/{code}.json.gz")
        ]
        cards = [*others, *cards]
    if not cards:
        sys.exit(f"{data_folder() / 'cards'} has no cards of {code}; see docs/adding-a-set.md.")
    cards = with_arena_ids(with_features(Catalog(code, cards)), [*_id_rows(), *_newer_id_rows()])
    return Catalog(code, cards, PACK_SIZES[code])


def build_cards(codes: Sequence[str] = NEWEST_FIRST) -> None:
    for code in codes:
        write_table(table_path(BUNDLED, code), without_rules_text(catalog_with_text(code)))
    paths = (table_path(BUNDLED, code) for code in NEWEST_FIRST)
    write_index(map(read_table, filter(Path.exists, paths)))


def build_statistics(codes: Sequence[str] = NEWEST_FIRST) -> None:
    for code in codes:
        sheets = map(StatisticsSheet.from_file, _statistics_paths(code))
        statistics = statistics_in(sheets, CatalogStore().catalog(code))
        if code in TEST_SHARES:
            # Published positions were counted over the test drafts too.
            unplaced = {
                name: figures._replace(average_pick=None, average_seen=None)
                for name, figures in statistics.items()
            }
            statistics = merge(unplaced, pick_statistics(development_and_test_drafts(code)[0]))
        elif (path := drafts_path(code)) and "seen positions" not in groups_in(statistics):
            # A sample is too small for pick positions, but has seven times as many sightings.
            seen = {
                name: CardStatistics(average_seen=figures.average_seen, sightings=figures.sightings)
                for name, figures in pick_statistics(read_drafts([path], Filters(), ())[0]).items()
            }
            statistics = merge(statistics, seen)
        if statistics:
            write_statistics(statistics_path(BUNDLED, code), statistics)


def _boosters(code: str) -> Boosters | None:
    if code in TEST_SHARES:
        return from_first_packs(development_and_test_drafts(code)[0])
    if path := drafts_path(code):
        return from_first_packs(read_drafts([path], Filters(), ())[0], _FEWEST_SAMPLE_PACKS)
    catalog, path = (
        CatalogStore().catalog(code),
        data_folder() / "cards/mtgjson" / f"{code}.json.gz",
    )
    # MTGJSON's file lacks a bonus sheet's cards; such a set is dealt by rarity.
    has_bonus_sheet = any(card.rarity == "special" for card in catalog)
    return from_mtgjson(path, catalog) if path.exists() and not has_bonus_sheet else None


def build_boosters(codes: Sequence[str] = NEWEST_FIRST) -> None:
    for code in codes:
        if boosters := _boosters(code):
            write_boosters(boosters_path(BUNDLED, code), boosters)
