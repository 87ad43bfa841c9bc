"""`train` on SOS with defaults: time, memory, accuracy, and accuracy on DSK, which it never saw.

Further arguments go to `train`, such as `--arch mlp`.
"""

import gzip
import sys
from pathlib import Path

from benchmarks.measuring import DRAFTBOT, fresh_home, measure, report
from benchmarks.pick_accuracy import report_accuracy
from draftbot.models.picks.model import PickModel
from tools.real_data import development_and_test_drafts, dump_path


def write_without(source: Path, draft_ids: set[bytes], destination: Path) -> None:
    with gzip.open(source) as lines, gzip.open(destination, "wb", compresslevel=1) as kept:
        header = next(lines)
        column = header.split(b",").index(b"draft_id")
        kept.write(header)
        for line in lines:
            if line.split(b",", column + 1)[column] not in draft_ids:
                kept.write(line)


def main() -> None:
    with fresh_home() as home:
        sos, dsk = (development_and_test_drafts(code)[1] for code in ("SOS", "DSK"))
        write_without(dump_path("SOS"), {name.encode() for name in sos.ids}, home / "sos.csv.gz")
        usage = measure(*DRAFTBOT, "train", home / "sos.csv.gz", "--out", home / "m", *sys.argv[1:])
        report("train on SOS", f"{usage.seconds:.0f} s, {usage.megabytes:.0f} MB")
        report_accuracy("that model on SOS", PickModel(home / "m"), sos)
        report_accuracy("that model on DSK", PickModel(home / "m"), dsk)


if __name__ == "__main__":
    main()
