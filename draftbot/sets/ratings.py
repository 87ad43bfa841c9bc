"""A set's real card statistics, from the user's dumps or else the bundled figures."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from draftbot.cards.statistics import Statistics, statistics_for
from draftbot.cards.store import how_to_get_results
from draftbot.core.errors import DraftbotError
from draftbot.core.messages import Action
from draftbot.datasets.game_counts import game_statistics
from draftbot.datasets.importing import import_logs, tables_of_set, without_keeping
from draftbot.datasets.loading import load_drafts
from draftbot.datasets.pick_counts import pick_statistics
from draftbot.datasets.selection import Filters, select
from draftbot.datasets.tables import GAMES, PICKS, StoredTable
from draftbot.sets.logs import KnownCards

STORED_FIGURES = "the stored figures"


@without_keeping()
def real_statistics(
    code: str, kind: str, logs: Sequence[Path], filters: Filters, card_files: Sequence[Path]
) -> tuple[Statistics, str]:
    """The figures counted from tables of this kind, and in words where they are from."""
    tables = import_logs(logs, kind).tables if logs else tables_of_set(code, kind)
    if kind == PICKS and not logs:
        tables = list({table.path: table for table in (*tables, *tables_of_set("", kind))}.values())
    if counted := counted_statistics(code, tables, filters, card_files):
        named = ", ".join(path.name for path in logs[:3]) + ", ..." * (len(logs) > 3)
        return _with_figures(counted, kind), named or "all that was fetched or imported"
    if logs:
        raise DraftbotError(f"those logs hold nothing of {code}. Check the set.")
    stored = _with_figures(statistics_for(code), kind)
    if not stored or filters != Filters():
        raise DraftbotError(
            f"no {'game' if kind == GAMES else 'draft'} dump for {code}"
            f"{' to filter' if stored else ''}.",
            *how_to_get_results(code),
            Action.IMPORT_LOGS(),
        )
    return stored, STORED_FIGURES


def _with_figures(statistics: Statistics, kind: str) -> Statistics:
    shown = ("gih_win_rate",) if kind == GAMES else ("average_pick", "average_last_seen")
    return {name: row for name, row in statistics.items() if any(map(row.sample, shown))}


def counted_statistics(
    code: str, tables: Sequence[StoredTable], filters: Filters, card_files: Sequence[Path]
) -> Statistics:
    if not tables:
        return {}
    cards = KnownCards(card_files)
    if tables[0].kind == GAMES:
        selection = select(tables, replace(filters, set_code=code))
        return game_statistics(selection, cards.catalog(code, ()))
    found = load_drafts(select(tables, filters), cards, only=[code])
    return pick_statistics(found[0]) if found else {}
