"""Writing games in 17Lands' layout, and people's records as such games."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from isal import igzip
from numpy.typing import NDArray

from tools.real_data import data_folder, json_lines

Counts = NDArray[np.uint8]
Part = tuple[pl.DataFrame, Mapping[str, Counts]]
"""Games' ordinary columns, and their [game, card] counts by zone."""

_ZONES = ("opening_hand", "drawn", "tutored", "deck", "sideboard")


def write_dump(path: Path, names: Sequence[str], parts: Iterable[Part]) -> None:
    """The last two ordinary columns come after the cards, as 17Lands has them."""
    with igzip.open(path, "wb", compresslevel=1) as file:
        for number, (fields, counts) in enumerate(parts):
            first, last = fields.columns[:-2], fields.columns[-2:]
            if not number:
                titles = [*first, *(f"{z}_{name}" for name in names for z in _ZONES), *last]
                file.write(pl.DataFrame(schema=titles).write_csv().encode())
            cells = np.full((len(fields), len(names), len(_ZONES), 2), ord(","), np.uint8)
            for at, zone in enumerate(_ZONES):
                cells[:, :, at, 1] = ord("0") + np.minimum(counts.get(zone, 0), 9)
            starts, ends = (
                fields[columns].write_csv(include_header=False).encode().splitlines()
                for columns in (first, last)
            )
            rows = zip(starts, cells.reshape(len(fields), -1), ends, strict=True)
            # Counts of ten or more, which only basic lands reach, are put in afterwards.
            lines = [b"%s%s,%s\n" % (start, row.tobytes(), end) for start, row, end in rows]
            for game, card in np.argwhere(counts["deck"] > 9)[::-1]:
                at = len(starts[game]) + 2 * (card * len(_ZONES) + _ZONES.index("deck")) + 1
                line = lines[game]
                lines[game] = b"%s%d%s" % (line[:at], counts["deck"][game, card], line[at + 1 :])
            file.write(b"".join(lines))


def record_games(code: str, chosen: Iterable[int] | None = None) -> tuple[list[str], Part]:
    """A row for each game of these records, with no hands or skill."""
    lines = json_lines(data_folder() / "decks" / f"records.{code}.jsonl.gz")
    lines = [x for x in lines if x["wins"] + x["losses"] and sum(x["deck"].values()) <= 60]
    names = sorted({name for line in lines for name in line["deck"]})
    rows = [
        (at, lines[at].get("rank"), game + 1, game < lines[at]["wins"])
        for at in (range(len(lines)) if chosen is None else chosen)
        for game in range(lines[at]["wins"] + lines[at]["losses"])
    ]
    schema = {"draft": pl.Int64, "rank": pl.String, "match_number": pl.Int64, "won": pl.Boolean}
    games = pl.DataFrame(rows, schema, orient="row")
    decks = np.array([[line["deck"].get(name, 0) for name in names] for line in lines], np.uint8)
    fields = games.select(
        pl.lit(code).alias("expansion"),
        pl.format(f"{code}-{{}}", "draft").alias("draft_id"),
        "match_number", "rank", "won",
        user_n_games_bucket=None, user_game_win_rate_bucket=None,
    )  # fmt: skip
    return names, (fields, {"deck": decks[games["draft"].to_numpy()]})
