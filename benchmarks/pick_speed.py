"""`pick` as a whole process, against its imports in the same run."""

import compileall
import statistics
import sys

from benchmarks.measuring import DRAFTBOT, fresh_home, measure, report
from draftbot.cards.store import CatalogStore
from draftbot.core.files.storage import BUNDLED

RUNS = 15


def time_pick(code: str) -> None:
    names = [card.name for card in CatalogStore().catalog(code)]
    pick = (*DRAFTBOT, "pick", *names[:80:10], "--pool", ";".join(names[100:120]))
    peer = (sys.executable, "-c", "import numpy, onnxruntime, typer")
    runs = [(measure(*pick).seconds, measure(*peer).seconds) for _ in range(RUNS)]
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    report(f"pick for {code}", f"{ours:.3f} s, {ours / theirs:.2f} times the bare imports")


def main() -> None:
    # As pip does on installing. An editable install may have no bytecode, while the peer has.
    compileall.compile_dir(BUNDLED.parent, quiet=1)
    with fresh_home():
        for code in ("SOS", "TDM"):
            time_pick(code)


if __name__ == "__main__":
    main()
