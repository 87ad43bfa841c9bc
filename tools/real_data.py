"""The real data that the bundle and the benchmarks are made from, and its fixed split."""

import os
import sys
from pathlib import Path

from draftbot.advice.logs import read_drafts
from draftbot.datasets.drafts import Drafts
from draftbot.datasets.selection import Filters

TEST_SHARES = {"SOS": 0.05, "DSK": 0.1}


def data_folder() -> Path:
    folder = Path(os.environ.get("DRAFTBOT_DATA", ""))
    if not (folder / "picks").is_dir():
        sys.exit("Set DRAFTBOT_DATA to the folder of real data; see docs/development.md.")
    return folder


def dump_path(code: str) -> Path:
    return data_folder() / "picks" / f"draft_data.{code}.PremierDraft.csv.gz"


def development_and_test_drafts(code: str) -> tuple[Drafts, Drafts]:
    """No bundled model is trained, stopped or calibrated on the test drafts."""
    (drafts,) = read_drafts([dump_path(code)], Filters(), ())
    return drafts.split(1 - TEST_SHARES[code])
