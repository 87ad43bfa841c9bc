import json
import os
import secrets
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(find_spec("ray") is None, reason="Ray is not installed")

ROOT = Path(__file__).parents[2]
# The first of these keeps Ray from looking for this machine's outside address.
ON_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
ON_LOOPBACK |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
NIM_MATCH = """
import json, pathlib, sys
from draftbot.learning.matches import play_match
from draftbot.learning.search import MonteCarlo
from draftbot.learning.workers import Workers
from tests.learning.nim import Nim, NimEnvironment
players = MonteCarlo(Nim(), 3), MonteCarlo(Nim(), 2)
crashing = NimEnvironment(crash_marker=pathlib.Path(sys.argv[2]))
ways = (NimEnvironment(), Workers()), (crashing, Workers(ray=sys.argv[1]))
print(json.dumps([play_match(own, *players, 600, 3, workers).scores.tolist() for own, workers in ways]))
"""


def python(*arguments, **options):
    environment = os.environ | ON_LOOPBACK | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True, **options)


def answer_of(*arguments):
    with python(*arguments) as process:
        try:
            return json.loads(process.communicate(timeout=300)[0].splitlines()[-1])
        finally:
            process.kill()


@pytest.fixture(scope="module")
def address():
    with python("-m", "tests.learning.loopback_cluster", stdin=subprocess.PIPE) as cluster:
        found = cluster.stdout.readline().strip()
        assert found.startswith("127.0.0.1:")
        yield found


def test_a_cluster_that_loses_a_worker_plays_the_same_games(address, tmp_path):
    here, there = answer_of("-c", NIM_MATCH, address, tmp_path / "crashed")
    assert (tmp_path / "crashed").exists()
    assert here == there
    assert 0.4 < sum(here) / 600 < 0.8


def test_magic_gives_the_same_result_on_a_cluster(address, run):
    command = (
        "lab",
        "match",
        "magic",
        "learned",
        "heuristic",
        "--games",
        140,
        "--set",
        "SOS",
        "--json",
    )
    assert run(*command).record == answer_of("-m", "draftbot", *command, "--ray", address)


def test_a_dead_address_is_refused_at_once(run):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{ours.getsockname()[1]}", "nonsense"):
            command = (
                "lab",
                "match",
                "magic",
                "random",
                "random",
                "--set",
                "SOS",
                "--ray",
                address,
            )
            assert run(*command).refused("no Ray cluster")
