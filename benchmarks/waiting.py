"""What a user waits for, as whole processes, beside a checkout of the last release.

`python -m benchmarks.waiting FOLDER [batch] [history] [evaluate]`
"""

import csv
import gzip
import json
import os
import sys
from collections.abc import Callable
from contextlib import chdir
from datetime import datetime, timedelta
from itertools import groupby, islice
from pathlib import Path

from benchmarks.measuring import DRAFTBOT, Usage, fresh_home, measure, report
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.logged import LoggedDraft, Turn
from tools.real_data import data_folder

SET, DRAFTS = "DSK", 100
HERE = Path(__file__).parents[1]


def real_drafts() -> list[LoggedDraft]:
    path = data_folder() / f"picks/draft_data.{SET}.PremierDraft.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8") as file:
        drafts = islice(groupby(csv.DictReader(file), lambda row: row["draft_id"]), DRAFTS)
        start = datetime(2026, 1, 1)
        return [
            LoggedDraft([*map(turn_of, rows)], SET, "PremierDraft", start + timedelta(at), name)
            for at, (name, rows) in enumerate(drafts)
        ]


def turn_of(row: dict[str, str]) -> Turn:
    counts = {key.removeprefix("pack_card_"): n for key, n in row.items() if "pack_card_" in key}
    pack = tuple(name for name, count in counts.items() for _ in range(int(count)))
    return Turn(int(row["pack_number"]), int(row["pick_number"]), pack, (row["pick"],))


def in_turn(release: Path, what: str, *arguments: object) -> None:
    """Each starts with nothing kept or compiled."""

    def run(folder: Path) -> Usage:
        with fresh_home(), chdir(folder):
            os.environ["PYTHONPATH"] = str(folder)
            os.environ.pop("NUMBA_CACHE_DIR", None)
            return measure(*DRAFTBOT, *arguments)

    ours, theirs = run(HERE), run(release)
    for clock in ("seconds", "cpu_seconds"):
        new, old = getattr(ours, clock), getattr(theirs, clock)
        report(f"{what}, {clock}", f"{new:.1f} against {old:.1f}; {old / new:.1f} times as fast")


def batch(release: Path, drafts: list[LoggedDraft], folder: Path) -> None:
    every = [
        {"pack": turn.pack, "pool": pool} for draft in drafts for turn, pool in draft.with_pools()
    ]
    with_a_choice = [line for line in every if len(line["pack"]) > 1]
    for what, lines in (("picks", every), ("picks with a choice", with_a_choice)):
        (path := folder / "batch.jsonl").write_text("\n".join(map(json.dumps, lines)))
        in_turn(release, f"pick --batch, {len(lines):,} {what}", "pick", "--batch", path)


def history(release: Path, drafts: list[LoggedDraft], folder: Path) -> None:
    paths = [folder / f"{at}.jsonl" for at in range(len(drafts))]
    for path, draft in zip(paths, drafts, strict=True):
        write_log(path, [draft])
    in_turn(release, f"A first history of {len(drafts)} drafts", "history", *paths, "--json")


def evaluate(release: Path, drafts: list[LoggedDraft], folder: Path) -> None:
    (path := folder / "pool.txt").write_text("\n".join(drafts[0].pool), "utf-8")
    in_turn(release, "A first evaluate --log", "evaluate", path, "--log")


PARTS: dict[str, Callable[[Path, list[LoggedDraft], Path], None]] = {
    part.__name__: part for part in (batch, history, evaluate)
}


def main(release: str, *parts: str) -> None:
    drafts = real_drafts()
    with fresh_home() as folder:
        for name in parts or PARTS:
            PARTS[name](Path(release).resolve(), drafts, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
