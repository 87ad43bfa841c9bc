import shutil
from contextlib import ExitStack, closing, contextmanager
from functools import cache

import pytest

from draftbot.advisor.resolver import Resolver
from draftbot.arena.background import Background
from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.live import LiveDraft
from draftbot.cards import store
from draftbot.drafting.limit import Limit
from draftbot.games.magic import effect_tables
from draftbot.models.picks import model
from draftbot.sets.cubes import fetch_cube
from draftbot.study.saved_drafts import SavedDrafts
from draftbot.web.state import ServerState
from tests.doors import worlds
from tests.table.conftest import serving

pytest.register_assert_rewrite("tests.doors.doors")

from tests.doors.doors import House  # noqa: E402


def _move_in(patch, folder):
    patch.setenv("DRAFTBOT_HOME", str(folder / "home"))
    patch.setattr("pathlib.Path.home", lambda: folder / "user")


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    """A computer with Arena installed and a cube fetched."""
    folder = tmp_path_factory.mktemp("doors")
    worlds.install_arena(folder / "user")
    (folder / "cube.txt").write_text("\n".join(worlds.FETCHED_CUBE.names), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        _move_in(patch, folder)
        fetch_cube(worlds.CUBE, folder / "cube.txt", [])
    return folder


@pytest.fixture(autouse=True)
def home(home, folder, monkeypatch):
    """One for all these tests, since the background processes keep the one they started in."""
    _move_in(monkeypatch, folder)
    yield folder / "home"
    for kept in ("drafts", "games", "reviews"):
        shutil.rmtree(folder / "home" / kept, ignore_errors=True)


@pytest.fixture(scope="package", autouse=True)
def _bundled_files_are_read_once():
    """Each run of the terminal would read them again, which is a quarter of the suite's time."""
    with pytest.MonkeyPatch.context() as patch:
        for module, reader in (
            (store, "read_table"),
            (effect_tables, "read_effects"),
            (model, "open_graph"),
        ):
            patch.setattr(module, reader, cache(getattr(module, reader)))
        yield


class _Lasting(Background):
    def close(self):
        """It outlives each server, since a process takes seconds to start."""


@pytest.fixture(scope="package")
def background():
    shared = _Lasting()
    yield shared
    Background.close(shared)


@contextmanager
def _site(log, background, card_files=(), games=0):
    resolver = Resolver(ArenaDatabase.find, card_files=card_files)
    with closing(LiveDraft(log, resolver, background, Limit(0, games), SavedDrafts())) as live:
        live.start()
        with serving(ServerState(live, background)) as site:
            yield site


@pytest.fixture(scope="package")
def _house(folder, card_file, background):
    (log := folder / "Player.log").touch()
    with ExitStack() as stack:

        @cache
        def site(has_files):
            return stack.enter_context(_site(log, background, [card_file] * has_files))

        yield House(folder, card_file, background, site)


@pytest.fixture
def house(home, _house):
    return _house


@pytest.fixture
def ask(house):
    return house.ask


@pytest.fixture
def follow(house):
    """Starts a server of its own on a log with this text, or on an earlier one's log."""
    with ExitStack() as stack:

        def start(log, games=0):
            log = house.write(log) if isinstance(log, str) else log
            return stack.enter_context(_site(log, house.background, games=games))

        yield start


@pytest.fixture(params=worlds.WORLDS)
def world(request):
    return worlds.WORLDS[request.param]
