"""Card data from Scryfall's API."""

import hashlib
import json
import time
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any
from urllib.parse import urlencode

from draftbot.core.errors import NetworkError
from draftbot.core.files.recovery import cached
from draftbot.core.files.storage import home, read_document, write_document
from draftbot.scrapers.client import Client, NotFoundError, RefusedError, base_url

Json = dict[str, Any]

_SEARCH_PAUSE = 0.5
_NAMES_A_REQUEST = 75
_KIND = "scryfall-reply"
_CACHE_SECONDS = 24 * 60 * 60
_MOST_PAGES = 100
_SHEET_TYPES = ("masterpiece", "expansion", "eternal")
_SAME_RELEASE_DAYS = 14
_SHARED_SHEET_DAYS = 3 * 365


class Scryfall:
    def __init__(self, client: Client, refresh: bool = False) -> None:
        self._client = client
        self._refresh = refresh
        self._base = base_url("DRAFTBOT_SCRYFALL_URL", "https://api.scryfall.com")
        self._refusal: RefusedError | None = None

    def set_cards(self, code: str) -> list[Json]:
        """Every printing in the set; none if there is no such set."""
        return list(self._search(f"e:{code.lower()}"))

    def bonus_sheets(self, code: str) -> list[list[Json]]:
        """The cards of each other set that may turn up in this one's packs."""
        try:
            sets = {row["code"]: row for row in self._list(f"{self._base}/sets")["data"]}
        except NotFoundError:
            return []
        code = code.lower()
        sheets = [
            self.set_cards(other)
            for other, row in sets.items()
            if row.get("parent_set_code") == code and row.get("set_type") in _SHEET_TYPES
        ]
        if day := sets.get(code, {}).get("released_at"):
            sheets.append(list(self._search(f"e:spg date={day}")))
            for other in _shared_sheets(sets, day):
                cards = self.set_cards(other)
                sheets.append([card for card in cards if _is_near(card.get("released_at"), day)])
        return sheets

    def named(self, names: Sequence[str]) -> list[Json]:
        """The cards that Scryfall finds of these."""
        cards = []
        for start in range(0, len(names), _NAMES_A_REQUEST):
            chunk = names[start : start + _NAMES_A_REQUEST]
            body = {"identifiers": [{"name": name.split(" // ")[0]} for name in chunk]}
            cards += self._list(f"{self._base}/cards/collection", body)["data"]
        return cards

    def _search(self, query: str) -> Iterator[Json]:
        url = f"{self._base}/cards/search?{urlencode({'q': query, 'unique': 'prints'})}"
        for number in range(_MOST_PAGES):
            try:
                page = self._list(url)
            except NotFoundError:
                if number:
                    raise
                return
            yield from page["data"]
            if not page.get("has_more"):
                return
            url = page["next_page"]
        raise NetworkError(
            f"Scryfall gave over {_MOST_PAGES} pages for {query}; no set has that many."
        )

    def _ask(self, url: str, body: object) -> Any:
        """Its 403 means that we are blocked, and asking again would only prolong that."""
        if self._refusal is None:
            try:
                return self._client.json(url, body=body, pause=_SEARCH_PAUSE)
            except NotFoundError as error:
                if error.status != 403:
                    raise
        self._refusal = RefusedError(
            "Scryfall is refusing requests from this computer (403). Try again later, or from "
            "another network or without a VPN."
        )
        raise self._refusal

    def _list(self, url: str, body: object = None) -> Json:
        """Scryfall asks that its answers be kept for a day."""
        name = hashlib.sha256(json.dumps([url, body]).encode()).hexdigest()[:24]
        path = home() / "replies" / f"{name}.json.gz"
        if self._refresh or (path.exists() and time.time() - path.stat().st_mtime > _CACHE_SECONDS):
            path.unlink(missing_ok=True)

        def ask() -> Json:
            reply = self._ask(url, body)
            if not isinstance(reply, dict) or not isinstance(reply.get("data"), list):
                raise NetworkError(f"{url} did not answer with a list. Try again later.")
            return reply

        return cached(
            path,
            ask,
            lambda path: read_document(path, _KIND, 1)["reply"],
            lambda path, reply: write_document(path, _KIND, 1, {"reply": reply}),
        )


def _shared_sheets(sets: dict[str, Json], day: str) -> Iterator[str]:
    """Sheets that serve several sets have no parent, or such a sheet as their parent."""

    def is_shared(row: Json) -> bool:
        return row.get("set_type") == "masterpiece" and not row.get("parent_set_code")

    for code, row in sets.items():
        parent = sets.get(row.get("parent_set_code", ""), {})
        if code != "spg" and row.get("set_type") in _SHEET_TYPES:
            age = _days_between(row.get("released_at") or day, day)
            if (
                is_shared(row) or is_shared(parent)
            ) and -_SAME_RELEASE_DAYS <= age <= _SHARED_SHEET_DAYS:
                yield code


def _is_near(released: str | None, day: str) -> bool:
    return abs(_days_between(released or day, day)) <= _SAME_RELEASE_DAYS


def _days_between(first: str, second: str) -> int:
    try:
        return (date.fromisoformat(second) - date.fromisoformat(first)).days
    except (TypeError, ValueError) as error:
        raise NetworkError(f"Scryfall gave a date that is none ({error}).") from error
