"""Ways to look at what a stored file gave, for every release."""

import json

PICK_COLUMNS = [
    "draft_id", "set", "event", "time", "rank", "user_games", "user_win_rate", "wins", "losses",
    "pack_number", "pick_number", "take", "pick", "pack", "pool", "maindeck_rate",
]  # fmt: skip


def only(record, *keys):
    return {key: record[key] for key in keys}


def by_card(rows, *keys):
    return {row["card"]: [row[key] for key in keys] for row in rows}


def rows_of(table):
    frame = (
        table.to_polars()
        .select(PICK_COLUMNS)
        .sort("draft_id", "pack_number", "pick_number", "take")
    )
    rows = json.loads(json.dumps(frame.to_dicts(), default=str))
    return [row | {"pack": sorted(row["pack"]), "pool": sorted(row["pool"])} for row in rows]


def table_with(home, column):
    import polars as pl

    tables = home.glob("tables/*.parquet")
    (path,) = (path for path in tables if column in pl.read_parquet_schema(path))
    return path
