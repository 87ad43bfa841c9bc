import json
import logging
import os
from pathlib import Path
from typing import NamedTuple

# The networks here are tiny, and torch's threads only wait for each other on a busy machine.
# It is set before NumPy loads, so that this process rounds just as the servers that it starts.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

from draftbot.cards.sources import read_cards
from draftbot.cli.app import main
from tests import invented
from tests.optional import (  # noqa: F401
    pytest_make_collect_report,
    pytest_runtest_makereport,
)

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


_SLOW_FOLDERS = {"doors", "forecast", "games", "learning", "released", "scrapers"}
_SLOW_MODULES = {
    "test_app", "test_background", "test_bundled", "test_damage", "test_decks", "test_installer",
    "test_lab", "test_local_files", "test_lookahead", "test_reported_cases", "test_review_and_practice",
    "test_server", "test_setup", "test_training", "test_watch", "test_choosing", "test_keeping_up",
    "test_set_fit",
}  # fmt: skip
_SLOW_FIXTURES = {"browser", "real_data", "site", "serve"}


def pytest_collection_modifyitems(items):
    for item in items:
        if (
            _SLOW_FOLDERS & set(item.path.relative_to(Path(__file__).parent).parts)
            or item.path.stem in _SLOW_MODULES
            or _SLOW_FIXTURES & set(item.fixturenames)
        ):
            item.add_marker("slow")


@pytest.fixture(autouse=True, scope="session")
def _apart_from_the_user(tmp_path_factory, pytestconfig):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRAFTBOT_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("DRAFTBOT_OFFLINE", "1")
        # Engines are compiled once for all tests, their subprocesses and later runs.
        compiled = os.environ.get("NUMBA_CACHE_DIR") or pytestconfig.cache.mkdir("compiled")
        patch.setenv("NUMBA_CACHE_DIR", str(compiled))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAFTBOT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(logging.getLogger("draftbot"), "propagate", True)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("DRAFTBOT_DATA"):
        pytest.skip("DRAFTBOT_DATA is not set")
    return Path(os.environ["DRAFTBOT_DATA"])


@pytest.fixture(scope="session")
def card_file(tmp_path_factory):
    return invented.write_cards(tmp_path_factory.mktemp("cards") / "cards.json")


@pytest.fixture(scope="session")
def catalog(card_file):
    return read_cards([card_file])


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def record(self):
        assert self.code == 0, self.err
        (record,) = self.records
        return record

    def refused(self, *words):
        return self.code == 2 and all(word in self.err for word in words)


@pytest.fixture
def run(capsys):
    def run_command(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit_info:
            main([str(argument) for argument in arguments])
        return Ran(exit_info.value.code or 0, *capsys.readouterr())

    return run_command
