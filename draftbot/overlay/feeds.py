"""Where the windows get their content: from a live draft of their own, or from the app's."""

import json
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import TYPE_CHECKING, Any, Protocol

from draftbot.cards.arena_names import json_as_in_arena
from draftbot.core.errors import DraftbotError
from draftbot.core.messages import Wording
from draftbot.core.records import from_json, to_json
from draftbot.overlay.content import Content, live_content

if TYPE_CHECKING:
    from draftbot.arena.live import LiveDraft

_SECONDS_BETWEEN_REFRESHES = 5
_PATIENCE_SECONDS = 120


class AppStoppedError(DraftbotError):
    pass


class Feed(Protocol):
    """Each method raises DraftbotError."""

    def after(self, version: int) -> tuple[int, Content]:
        """Wait a while for another version, and give the latest."""

    def type_pack(self, text: str) -> None: ...


class LiveFeed:
    def __init__(self, live: "LiveDraft", wording: Wording) -> None:
        self._live, self._wording = live, wording

    def after(self, version: int) -> tuple[int, Content]:
        latest, _ = self._live.after(version, _SECONDS_BETWEEN_REFRESHES)
        if self._live.is_closed:
            raise AppStoppedError("draftbot has stopped.")
        if latest == version:
            self._live.refresh()
        record = to_json(live_content(self._live), self._wording)
        return latest, from_json(Content, json_as_in_arena(record, is_for_a_player=True))

    def type_pack(self, text: str) -> None:
        self._live.type_pack(text)


class AppFeed:
    def __init__(self, port: int) -> None:
        self._port = port

    def after(self, version: int) -> tuple[int, Content]:
        latest, record = self._ask(f"/api/overlay/content?after={version}")
        return latest, from_json(Content, record)

    def type_pack(self, text: str) -> None:
        self._ask("/api/live/pack", json.dumps({"cards": text}))

    def _ask(self, path: str, body: str | None = None) -> tuple[int, Any]:
        try:
            with closing(HTTPConnection("127.0.0.1", self._port, _PATIENCE_SECONDS)) as connection:
                # Its remedies are on the page, so they come in the page's words.
                connection.request(
                    "POST" if body else "GET", path, body, {"x-draftbot-page": "none"}
                )
                answer = connection.getresponse()
                record = json.load(answer)
        except (OSError, HTTPException, ValueError) as error:
            raise AppStoppedError("draftbot has stopped.") from error
        if answer.status != 200:
            raise DraftbotError(record["error"])
        return int(answer.getheader("x-version", "0")), record
