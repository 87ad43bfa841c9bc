"""`import` of a 100 MB Player.log as a whole process: a real log, repeated as separate drafts."""

import gzip
import shutil
import statistics
from pathlib import Path

from benchmarks.measuring import DRAFTBOT, fresh_home, measure, report
from tools.real_data import data_folder

RUNS = 5
SMALLEST_BYTES = 100_000_000


def write_long_log(path: Path) -> None:
    real = gzip.decompress((data_folder() / "formats/arena/premier.ECL.Player.log.gz").read_bytes())
    ids = [real.partition(key)[2][:8] for key in (b'"draftId":"', b'{"Course":{"CourseId":"')]
    with path.open("wb") as log:
        while log.tell() < SMALLEST_BYTES:
            copy = real
            for arena_id in ids:
                copy = copy.replace(arena_id, b"%s%04d" % (arena_id[:4], log.tell() // len(real)))
            log.write(copy)


def main() -> None:
    with fresh_home() as home:
        write_long_log(log := home / "Player.log")
        runs = []
        for _ in range(RUNS):
            runs.append(measure(*DRAFTBOT, "import", log))
            shutil.rmtree(home / "imports")
        seconds = statistics.median(run.seconds for run in runs)
        report(
            f"{log.stat().st_size / 1e6:.0f} MB, {runs[0].output.split('.')[0]}",
            f"{seconds:.2f} s, {max(run.megabytes for run in runs):.0f} MB",
        )


if __name__ == "__main__":
    main()
