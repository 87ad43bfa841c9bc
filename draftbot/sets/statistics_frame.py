"""A set's card statistics as a frame."""

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Any

import polars as pl

from draftbot.cards.statistics import (
    COUNTS,
    FIGURES,
    Statistics,
    by_card_name,
    merge,
    statistics_for,
)
from draftbot.cards.store import how_to_get_results
from draftbot.core.errors import DraftbotError
from draftbot.core.files.storage import set_code
from draftbot.core.messages import Action
from draftbot.datasets.frames import as_pandas
from draftbot.datasets.importing import import_logs, without_keeping
from draftbot.datasets.selection import Filters
from draftbot.models.picks.saved import installed_folder
from draftbot.sets.logs import Files, KnownCards, card_paths, log_paths
from draftbot.sets.ratings import counted_statistics

if TYPE_CHECKING:
    import pandas as pd

_FIGURES = {name: pl.Int64 if name in COUNTS else pl.Float64 for name in FIGURES}
_FACTS = {"colors": pl.String, "rarity": pl.String, "mana_value": pl.Float64, "type": pl.String}


@without_keeping()
def card_statistics(
    code: str,
    *logs: Any,
    by_colors: bool = False,
    cards: Files = (),
    since: date | str | None = None,
    min_win_rate: float | None = None,
    event: str | None = None,
) -> "pd.DataFrame":
    """A row for each card, or for each card and colour pair. Raises DraftbotError.

    They are the figures that the advice goes by, or those counted from `logs`.
    """
    code, filters, files = set_code(code), Filters(since, min_win_rate, event), card_paths(cards)
    statistics: Statistics = {}
    if logs:
        tables = [
            table for table in import_logs(log_paths(logs)).tables if {code, ""} & {*table.sets}
        ]
        for kind in dict.fromkeys(table.kind for table in tables):
            of_kind = [table for table in tables if table.kind == kind]
            statistics = merge(statistics, counted_statistics(code, of_kind, filters, files))
        if not statistics:
            raise DraftbotError(f"those logs hold nothing of {code}. Check the set.")
    elif filters != Filters():
        raise DraftbotError("stored figures cannot be filtered.", Action.NAME_LOG())
    elif not (statistics := statistics_for(code, model=installed_folder(code))):
        raise DraftbotError(f"no statistics for {code}.", *how_to_get_results(code))
    catalog = KnownCards(files).catalog(code, list(statistics))

    def rows() -> Iterator[tuple[object, ...]]:
        for name, row in sorted(by_card_name(statistics, catalog).items()):
            facts: tuple[object, ...] = (None,) * len(_FACTS)
            if card := catalog.get(name):
                facts = card.colors, card.rarity, card.mana_value, card.front.type_line
            for pair, figures in row.by_colors.items() if by_colors else [("", row)]:
                yield name, pair, *facts, *(getattr(figures, figure) for figure in FIGURES)

    columns = {"card": pl.String, "pair": pl.String} | _FACTS | _FIGURES
    frame = pl.DataFrame(list(rows()), columns, orient="row")
    if by_colors:
        figures = pl.exclude("average_pick", "times_picked", "sightings", "^.*_seen$")
        return as_pandas(frame.select(figures)).set_index(["card", "pair"])
    return as_pandas(frame.drop("pair")).set_index("card")
