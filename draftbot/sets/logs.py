"""From the logs and card files that a user names to drafts whose cards are known."""

import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.set_finder import SetFinder
from draftbot.cards.set_names import spellings
from draftbot.cards.sources import CardFiles
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import files_in
from draftbot.core.files.storage import dump_folder, is_set_code
from draftbot.core.messages import Action
from draftbot.datasets.drafts import Drafts
from draftbot.datasets.frames import table_of
from draftbot.datasets.importing import import_logs, tables_of_set, without_keeping
from draftbot.datasets.loading import load_drafts
from draftbot.datasets.logged import EXPORTED_EVENT
from draftbot.datasets.selection import Filters, Selection, select
from draftbot.datasets.tables import PICKS, StoredTable

logger = logging.getLogger(__name__)

PathName = str | PathLike[str]
Files = PathName | Iterable[PathName]


class KnownCards:
    """Card files come first, then the model's own tables, then those on hand."""

    def __init__(self, card_files: Sequence[Path] = (), model: Path | None = None) -> None:
        self._files = CardFiles(card_files) if card_files else None
        self._finder = SetFinder(model=model)
        self._store = self._finder.store

    def set_of(self, names: Collection[str], share: float) -> str | None:
        return self._finder.set_of(names, share=share)

    def table(self, code: str) -> Catalog:
        """The set's own cards alone."""
        catalog = self._stored(code)
        return catalog.overlaid_with(self._files.catalog(code)) if self._files else catalog

    def _stored(self, code: str) -> Catalog:
        return next(filter(None, map(self._store.get, spellings(code))), Catalog(code, ()))

    def catalog(self, code: str, names: Sequence[str]) -> Catalog:
        """A card that the set's own table lacks, as in a cube, is taken from any set on hand."""
        catalog = self._stored(code)
        if self._files:
            catalog = catalog.overlaid_with(filter(None, map(self._files.catalog(code).get, names)))
        catalog = _completed(catalog, names, self._store.card)
        return _completed(catalog, names, self._files.card) if self._files else catalog


def _completed(
    catalog: Catalog, names: Sequence[str], find: Callable[[str], Card | None]
) -> Catalog:
    lacking = [name for name in names if not ((card := catalog.get(name)) and card.features)]
    return catalog.overlaid_with(filter(None, map(find, lacking)))


def log_paths(logs: Sequence[Any]) -> list[Path]:
    """From what the Python API takes: paths, set codes, frames, tables, and lists of those."""
    if not logs:
        raise FormatError("give at least one log, set code or frame.")
    paths = []
    for given in logs:
        if isinstance(given, str | PathLike):
            paths.append(Path(given))
        else:
            paths += log_paths(given) if isinstance(given, list | tuple) else table_of(given).paths
    return paths


def card_paths(cards: Files) -> list[Path]:
    return [Path(name) for name in ([cards] if isinstance(cards, str | PathLike) else cards)]


@without_keeping()
def read_drafts(
    given: Sequence[Any],
    filters: Filters,
    card_files: Sequence[Path],
    model: Path | None = None,
    to_train_on: bool = False,
) -> list[Drafts]:
    return drafts_of(logs_named(given, PICKS), filters, KnownCards(card_files, model), to_train_on)


class Logs(NamedTuple):
    """A set's name stands for its fetched dumps or, as for a cube, for all its imported drafts."""

    tables: list[StoredTable]
    codes: dict[Path, str]
    """The names that have no dump."""

    def of_kind(self, kind: str) -> list[StoredTable]:
        return [table for table in self.tables if table.kind == kind]


def logs_named(given: Sequence[Any], kind: str | None = None) -> Logs:
    logs = log_paths(given)
    codes = {log: str(log).upper() for log in logs if _is_set_without_dump(log)}
    files = [log for log in logs if log not in codes]
    return Logs(import_logs(files, kind).tables if files else [], codes)


def drafts_of(logs: Logs, filters: Filters, cards: KnownCards, to_train_on: bool) -> list[Drafts]:
    tables, codes = logs.of_kind(PICKS), logs.codes
    wanted = {code for table in tables for code in table.sets} | set(codes.values())
    for code in (*codes.values(), "") if codes else ():
        tables += tables_of_set(code, PICKS)
    selection = select(list({table.path: table for table in tables}.values()), filters)
    selection = without_exports(selection) if to_train_on else selection
    only = wanted if codes and "" not in wanted else ()
    sets = load_drafts(selection, cards, only)
    for log, code in codes.items():
        if not any(drafts.catalog.code == code for drafts in sets):
            raise FormatError(
                f"{log}: no such file, and no drafts of such a set or cube.",
                Action.FETCH(str(log)),
                Action.IMPORT_LOGS(),
            )
    return sets


def without_exports(selection: Selection) -> Selection:
    is_public = pl.col("event").ne_missing(EXPORTED_EVENT)
    masks = [
        mask
        & pl.scan_parquet(table.path, glob=False).select(is_public).collect()["event"].to_numpy()
        for table, mask in zip(selection.tables, selection.masks, strict=True)
    ]
    public = replace(selection, masks=masks)
    rows = "picks" if all(table.kind == PICKS for table in selection.tables) else "games"
    why = "exported from 17Lands' website, which is for your own use and trains no model"
    if selection.rows and not public.rows:
        raise FormatError(f"these drafts were {why}.", Action.FETCH_PUBLIC_DATA())
    if public.rows < selection.rows:
        logger.warning("Left out %d %s that were %s.", selection.rows - public.rows, rows, why)
    return public


def _is_set_without_dump(log: Path) -> bool:
    return is_set_code(str(log).upper()) and not (log.exists() or files_in(dump_folder(str(log))))
