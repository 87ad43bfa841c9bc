"""From logged drafts to rows of the pick table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import polars as pl

from draftbot.datasets.logged import LARGEST_POOL, LoggedDraft
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.tables import PICKS, SCHEMAS

_ROWS_A_PART = 20_000
_LISTS = ("pack", "pool")
PICK_COLUMNS = pl.Schema(SCHEMAS[PICKS])


def pick_rows(draft: LoggedDraft, skipped: Skipped, place: str = "") -> Iterator[dict[str, Any]]:
    """A row for each card taken from a known pack; the second of a pick-two follows the first."""
    about = {"draft_id": draft.identity, "set": draft.set_code or None, "time": draft.time}
    about |= {"event": draft.event or None}
    results = {"wins": draft.wins, "losses": draft.losses}
    played, held = Counter(draft.deck), Counter(draft.pool if draft.deck else ())
    for turn, before in draft.with_pools():
        pack, pool = list(turn.pack), list(before)
        if len(pool) > LARGEST_POOL:
            skipped.add(f"{place}{turn.label} and later: a pool of over {LARGEST_POOL:,} cards")
            return
        if not turn.taken and turn is not draft.turns[-1]:
            skipped.add(f"{place}{turn.label}: the log shows no pick")
        for take, card in enumerate(turn.taken):
            if card in pack:
                yield {
                    **about,
                    **results,
                    "pack_number": turn.pack_number,
                    "pick_number": turn.pick_number,
                    "take": take,
                    "maindeck_rate": min(played[card] / held[card], 1) if held[card] else None,
                    "pick": card,
                    "pack": pack.copy(),
                    "pool": pool.copy(),
                }
                pack.remove(card)
            else:
                problem = f'"{card}" is not in the pack' if turn.pack else "the log shows no pack"
                skipped.add(f"{place}{turn.label}: {problem}")
            pool.append(card)


def in_parts(rows: Iterable[dict[str, Any]]) -> Iterator[pl.DataFrame]:
    rows = iter(rows)
    while part := list(islice(rows, _ROWS_A_PART)):
        # polars makes lists far faster by splitting text than from Python's lists.
        joined = [row | {name: "\0".join(row[name]) or None for name in _LISTS} for row in part]
        frame = pl.from_dicts(joined, dict(PICK_COLUMNS) | dict.fromkeys(_LISTS, pl.String))
        yield frame.with_columns(pl.col(_LISTS).str.split("\0").fill_null([]))
