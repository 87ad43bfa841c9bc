"""`pick` and `import` as whole processes, each against its peer in the same run."""

import compileall
import gzip
import statistics
import sys
from pathlib import Path

from benchmarks.measuring import DRAFTBOT, fresh_home, measure, report
from draftbot.cards.store import CatalogStore
from draftbot.files.storage import BUNDLED
from tools.real_data import dump_path

RUNS = 15


def time_pick(code: str) -> None:
    names = [card.name for card in CatalogStore().catalog(code)]
    pick = (*DRAFTBOT, "pick", *names[:80:10], "--pool", ";".join(names[100:120]))
    peer = (sys.executable, "-c", "import numpy, onnxruntime, typer")
    runs = [(measure(*pick).seconds, measure(*peer).seconds) for _ in range(RUNS)]
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    report(f"pick for {code}", f"{ours:.3f} s, {ours / theirs:.2f} times the bare imports")


def write_tenfold(source: Path, destination: Path) -> None:
    with gzip.open(destination, "wb", compresslevel=1) as tenfold:
        for copy in range(10):
            with gzip.open(source) as lines:
                header = next(lines)
                tenfold.write(b"" if copy else header)
                while block := lines.readlines(1 << 24):
                    tenfold.write(b"".join(block).replace(b",sos-", b",sos%d-" % copy))


def time_import(home: Path) -> None:
    dump = dump_path("SOS")
    ours = measure(*DRAFTBOT, "import", dump)
    peer = measure(sys.executable, "-c", "import pandas, sys; pandas.read_csv(sys.argv[1])", dump)
    report("import of SOS", f"{ours.seconds:.1f} s, {ours.megabytes:.0f} MB")
    report(
        "pandas.read_csv", f"{peer.seconds:.1f} s, {peer.seconds / ours.seconds:.1f} times as long"
    )
    write_tenfold(dump, home / "tenfold.csv.gz")
    large = measure(*DRAFTBOT, "import", home / "tenfold.csv.gz")
    report(
        f"import of {large.output.split('.')[0]}",
        f"{large.seconds:.0f} s, {large.megabytes:.0f} MB",
    )


def main() -> None:
    # As pip does on installing. An editable install may have no bytecode, while the peer has.
    compileall.compile_dir(BUNDLED.parent, quiet=1)
    with fresh_home() as home:
        for code in ("SOS", "TDM"):
            time_pick(code)
        time_import(home)


if __name__ == "__main__":
    main()
