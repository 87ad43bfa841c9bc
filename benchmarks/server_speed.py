"""Picks over loopback, alone and during an evaluation. Linux only, for its CPU times.

Requests fall due at a steady rate and are timed from then, so a backlog counts against the server.
"""

import http.client
import json
import re
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from benchmarks.measuring import DRAFTBOT, cpu_seconds, fresh_home, latencies, report
from draftbot import Advisor
from draftbot.core.files.storage import home
from draftbot.drafting.pods import PodRules
from draftbot.study.practice import bots_drafts

RATE = 300
SECONDS = 10
CONNECTIONS = 4


def post(connection: http.client.HTTPConnection, path: str, body: bytes) -> None:
    connection.request("POST", path, body)
    answer = connection.getresponse()
    content = answer.read()
    assert answer.status == 200, content


def load(port: int, bodies: list[bytes], gap: float) -> tuple[list[float], float]:
    """Each request's delay, and the requests answered a second."""
    start = time.perf_counter()

    def send(first: int) -> list[float]:
        delays = []
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            for at in range(first, RATE * SECONDS, CONNECTIONS):
                due = start + at * gap
                time.sleep(max(due - time.perf_counter(), 0))
                post(connection, "/api/pick", bodies[at % len(bodies)])
                delays.append(time.perf_counter() - due)
        return delays

    with ThreadPoolExecutor(CONNECTIONS) as senders:
        delays = [delay for delays in senders.map(send, range(CONNECTIONS)) for delay in delays]
    return delays, len(delays) / (time.perf_counter() - start)


def measure(port: int, pid: int) -> None:
    drafts = [
        draft for draft, _ in bots_drafts(Advisor.for_set("SOS").context, 5, 0, PodRules(), False)
    ]
    bodies = [
        json.dumps({"pack": turn.pack, "pool": pool}).encode()
        for draft in drafts
        for turn, pool in draft.with_pools()
    ]

    def ask(path: str, **body: object) -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            post(connection, path, json.dumps(body).encode())

    ask("/api/evaluate", pool=drafts[0].pool, games=10)
    before = cpu_seconds(pid)
    delays, rate = load(port, bodies, 0)
    cost = (cpu_seconds(pid) - before) / len(delays)
    report("as fast as it goes", f"{rate:.0f} a second, {1000 * cost:.2f} ms of CPU each")
    report(f"{RATE} picks a second", latencies(load(port, bodies, 1 / RATE)[0]))
    with ThreadPoolExecutor() as others:
        picking = others.submit(load, port, bodies, 1 / RATE)
        while not picking.done():
            ask("/api/evaluate", pool=drafts[0].pool, games=20_000)
    report("the same during evaluations", latencies(picking.result()[0]))


@contextmanager
def serving() -> Iterator[tuple[int, int]]:
    """A server's port and process id."""
    (log := home() / "Player.log").touch()
    command = [*DRAFTBOT, "serve", "--port", "0", "--log", log]
    server = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        yield int(re.search(r":(\d+)/", server.stderr.readline())[1]), server.pid
    finally:
        server.terminate()
        server.wait()


def main() -> None:
    with fresh_home(), serving() as (port, pid):
        measure(port, pid)


if __name__ == "__main__":
    main()
