"""The memory of `app` over many drafts, each followed, saved and reviewed. Linux only.

The packs are dealt at random, and reach the log seven picks at a time. A set without real picks,
such as HOB, is the harder case: its advice learns from each draft, and so is made afresh.
"""

import argparse
import http.client
import json
import random
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measuring import DRAFTBOT, fresh_home, report
from draftbot.cards.store import CatalogStore

PACK_SIZE = 14
PICKS_AT_ONCE = 7


def stretches(code: str, ids: list[int], number: int) -> Iterator[tuple[str, tuple[int, int]]]:
    """Of one draft's log, each with the numbers of the pack that then waits."""
    chance, event, pool = random.Random(number), f"PremierDraft_{code}_20260101", []
    lines = [{"EventName": event, "EntryCurrencyType": "Gem"}]
    for made in range(3 * PACK_SIZE):
        pack, pick = divmod(made, PACK_SIZE)
        place = {"DraftId": f"draft-{number}", "Pack": pack + 1, "Pick": pick + 1}
        cards = chance.sample(ids, PACK_SIZE - pick)
        lines.append(place | {"PackCards": cards})
        if made % PICKS_AT_ONCE == 1:
            yield "".join(f"{json.dumps(line)}\n" for line in lines), (pack + 1, pick + 1)
            lines = []
        lines.append(place | {"GrpIds": cards[:1]})
        pool.append(cards[0])
    lines.append({"CourseId": f"course-{number}", "InternalEventName": event, "CardPool": pool})
    yield "".join(f"{json.dumps(line)}\n" for line in lines), (0, 0)


def megabytes(pid: int | str) -> float:
    found = re.search(r"VmRSS:\s+(\d+)", Path("/proc", str(pid), "status").read_text())
    return int(found[1]) / 1e3 if found else 0


def with_children(pid: int) -> tuple[float, float]:
    """Resident megabytes: its own, and those of its background processes."""
    lists = Path("/proc", str(pid)).glob("task/*/children")
    return megabytes(pid), sum(megabytes(c) for path in lists for c in path.read_text().split())


def follow(ask: Callable[[str], Any], log: Path, code: str, ids: list[int], number: int) -> None:
    view, version = ask("/api/live")
    for text, place in stretches(code, ids, number):
        with log.open("a") as file:
            file.write(text)
        while (view["pack_number"], view["pick_number"]) != place or view["is_working"]:
            view, version = ask(f"/api/live?after={version}")
    assert view["deck"], view["notices"]
    ask(f"/api/reviews/{view['saved_id']}?quick=true")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="HOB")
    parser.add_argument("--drafts", type=int, default=100)
    parser.add_argument("--think", default="0")
    parser.add_argument("--games", default="0")
    given = parser.parse_args()
    with fresh_home() as home:
        cards = CatalogStore().catalog(given.set)
        ids = [max(card.arena_ids) for card in cards if card.arena_ids and card.in_boosters]
        (log := home / "Player.log").write_text("DETAILED LOGS: ENABLED\n")
        command = [*DRAFTBOT, "app", "--no-window", "--port", "0", "--log", log]
        command += ["--think", given.think, "--games", given.games]
        app = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        try:
            port = int(re.search(r":(\d+)/", app.stderr.readline())[1])

            def ask(path: str) -> tuple[Any, str]:
                with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
                    connection.request("GET", path)
                    answer = connection.getresponse()
                    assert answer.status == 200, answer.read()
                    return json.load(answer), answer.headers["x-version"]

            sizes = []
            for number in range(1, given.drafts + 1):
                follow(ask, log, given.set, ids, number)
                sizes.append(with_children(app.pid))
                if number == 1 or number % max(given.drafts // 10, 1) == 0:
                    figure = "{:.0f} MB, and {:.0f} in the background".format(*sizes[-1])
                    report(f"{given.set}, after draft {number}", figure)
        finally:
            app.terminate()
            app.wait()
    later = sizes[len(sizes) // 2 :]
    slopes = np.polyfit(np.arange(len(later)), later, 1)[0]
    report("a draft, over the second half", "{:+.2f} MB, and {:+.2f}".format(*slopes))


if __name__ == "__main__":
    main()
