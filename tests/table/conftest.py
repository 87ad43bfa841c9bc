import http.client
import json
import threading
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

import pytest

from draftbot.advisor.resolver import Resolver
from draftbot.arena.background import Background
from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.live import LiveDraft
from draftbot.drafting.limit import Limit
from draftbot.study.saved_drafts import SavedDrafts
from draftbot.web import server
from draftbot.web.guard import Access
from draftbot.web.sockets import listening
from draftbot.web.state import ServerState
from tests import invented
from tests.table.browser import HOST, browser, page  # noqa: F401

MARKUP = "<img src=x onerror=alert(1)> & Co"


@pytest.fixture(autouse=True)
def _no_real_arena(tmp_path, monkeypatch):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path / "user")


@pytest.fixture(scope="session")
def card_file(tmp_path_factory):
    """The invented set with oracle ids, and a card whose name is markup."""
    cards = [*invented.set_cards(), invented.scryfall_card(MARKUP, "{1}{R}", arena_id=900_900)]
    path = tmp_path_factory.mktemp("cards") / "cards.json"
    path.write_text(json.dumps([card | {"oracle_id": f"o-{card['name']}"} for card in cards]))
    return path


@pytest.fixture(scope="session")
def background():
    with closing(Background()) as shared:
        yield shared


@pytest.fixture
def log(tmp_path):
    (tmp_path / "Player.log").touch()
    return tmp_path / "Player.log"


@pytest.fixture
def watch(log, card_file, background):
    with ExitStack() as stack:

        def start(text=None, think=0, games=0, resolver=None):
            if text is not None:
                log.write_text(text, newline="")
            resolver = resolver or Resolver(ArenaDatabase.find, card_files=[card_file])
            live = LiveDraft(log, resolver, background, Limit(think, games), SavedDrafts())
            stack.enter_context(closing(live)).start()
            return live

        yield start


class Answer(NamedTuple):
    status: int
    text: str
    headers: http.client.HTTPMessage

    @property
    def json(self):
        assert self.status == 200, self.text
        return json.loads(self.text)

    def refused(self, status, *words):
        return self.status == status and all(
            word in json.loads(self.text)["error"] for word in words
        )


class Site(NamedTuple):
    port: int
    server_state: ServerState

    @property
    def address(self):
        return f"http://{HOST}:{self.port}"

    def ask(self, path, body=None, **headers):
        content = json.dumps(body) if isinstance(body, dict) else body
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        with closing(http.client.HTTPConnection(HOST, self.port, timeout=240)) as connection:
            connection.request("GET" if body is None else "POST", path, content, named)
            answer = connection.getresponse()
            return Answer(answer.status, answer.read().decode(), answer.headers)


@contextmanager
def serving(server_state, token=None):
    running = server.Server(server_state, Access.checked(HOST, token))
    with listening(HOST, 0) as listener:
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        try:
            yield Site(listener.getsockname()[1], server_state)
        finally:
            running.should_exit = True
            thread.join()


@pytest.fixture
def serve(watch, background, monkeypatch):
    """Its background processes outlive it, since each takes seconds to start."""
    monkeypatch.setattr(background, "close", lambda: None)
    with ExitStack() as stack:

        def start(token=None, **limit):
            server_state = ServerState(watch(**limit), background)
            return stack.enter_context(serving(server_state, token))

        yield start


@pytest.fixture
def site(serve):
    return serve()
