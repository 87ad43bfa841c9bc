"""The real data that the bundle and the benchmarks are made from, and its fixed split."""

import gzip
import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from draftbot import Advisor
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import entries_of, resolve
from draftbot.datasets.drafts import Drafts
from draftbot.datasets.importing import import_logs
from draftbot.datasets.selection import Filters
from draftbot.sets.logs import read_drafts

TEST_SHARES = {"SOS": 0.05, "DSK": 0.1}
SAMPLE_SETS = ("BLB", "BRO", "FDN", "KTK", "LCI", "LTR", "MH3", "MKM", "MOM", "OTJ", "SNC", "WOE")
RATED_SETS = ("FDN", "BLB", "SOS")
RECORDED_SETS = ("BLB", "SOS")


def data_folder() -> Path:
    folder = Path(os.environ.get("DRAFTBOT_DATA", ""))
    if not (folder / "picks").is_dir():
        sys.exit("Set DRAFTBOT_DATA to the folder of real data; see docs/development.md.")
    return folder


def dump_path(code: str) -> Path:
    return data_folder() / "picks" / f"draft_data.{code}.PremierDraft.csv.gz"


def people_decks(catalog: Catalog, drafts: Drafts) -> list[tuple[list[Card], Counter[str]]]:
    """Each draft's pool, and the deck that its drafter registered."""
    wanted = set(drafts.ids)
    return [
        (resolve(entries_of(line["pool"]), catalog), Counter(line["deck"]))
        for line in json_lines(data_folder() / "decks" / f"built.{catalog.code}.jsonl.gz")
        if line["draft_id"] in wanted
    ]


def deck_records(code: str) -> tuple[list[list[Card]], np.ndarray, np.ndarray]:
    """People's decks, their wins and their games."""
    lines = json_lines(data_folder() / "decks" / f"records.{code}.jsonl.gz")
    lines = [
        line for line in lines if line["wins"] + line["losses"] and sum(line["deck"].values()) <= 60
    ]
    catalog = Advisor.for_set(code).context.deck_cards
    wins, losses = (np.array([line[key] for line in lines]) for key in ("wins", "losses"))
    return [resolve(entries_of(line["deck"]), catalog) for line in lines], wins, wins + losses


def json_lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def sample_drafts(code: str) -> Drafts:
    return read_drafts([data_folder() / "picks" / "samples" / f"{code}.csv.gz"], Filters(), ())[0]


def development_and_test_drafts(code: str) -> tuple[Drafts, Drafts]:
    """No bundled model is trained, stopped or calibrated on the test drafts."""
    import_logs([dump_path(code)])  # So that it is converted only once.
    (drafts,) = read_drafts([dump_path(code)], Filters(), ())
    return drafts.split(1 - TEST_SHARES[code])
