"""From the logs and card files that a user names to drafts whose cards are known."""

from collections.abc import Sequence
from pathlib import Path

from draftbot.cards.catalog import Catalog
from draftbot.cards.library import Library
from draftbot.cards.sources import read_cards
from draftbot.datasets.drafts import Drafts
from draftbot.datasets.importing import import_logs
from draftbot.datasets.loading import CatalogSource, load_drafts
from draftbot.datasets.selection import Filters, select
from draftbot.datasets.tables import PICKS
from draftbot.storage import is_set_code

UNNAMED_SET = "CUSTOM"


def catalog_source(card_files: Sequence[Path], model: Path | None = None) -> CatalogSource:
    """Card files come first, then the model's own tables, then those on hand."""
    library = Library([model] if model else [])

    def catalog_for(code: str, names: Sequence[str]) -> Catalog:
        if not is_set_code(code):
            code = _set_of(names, library)
        catalog = library.get(code) or Catalog(code, ())
        if card_files:
            given = read_cards(card_files, code)
            catalog = catalog.overlaid_with(filter(None, map(given.get, names)))
        return catalog

    return catalog_for


def _set_of(names: Sequence[str], library: Library) -> str:
    for code in library.likeliest_sets(names)[:1]:
        if sum(library.catalog(code).get(name) is not None for name in names) > len(names) / 2:
            return code
    return UNNAMED_SET


def read_drafts(
    logs: Sequence[Path], filters: Filters, card_files: Sequence[Path], model: Path | None = None
) -> list[Drafts]:
    tables, _ = import_logs(logs, PICKS)
    return load_drafts(select(tables, filters), catalog_source(card_files, model))
