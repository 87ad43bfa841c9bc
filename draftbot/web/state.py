"""What the routes share: the resolver, the live draft, and the queue for slow work."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool

from draftbot.arena.background import Background, Worker
from draftbot.arena.jobs import Job
from draftbot.arena.live import LiveDraft
from draftbot.arena.updates import SetUpdates
from draftbot.cards.lists import Entry, entries_of
from draftbot.core.errors import FormatError
from draftbot.scrapers.client import base_url, is_offline
from draftbot.study.practice_deals import Deals
from draftbot.web.guard import RefusalError
from draftbot.web.lifetime import AppLifetime
from draftbot.web.requests import in_turn

Result = TypeVar("Result")

MOST_CARDS = 300
MOST_WAITING = 4
_SCRYFALL = "https://api.scryfall.com"


def entries_in(cards: object, field: str, most: int = MOST_CARDS) -> list[Entry]:
    """Text is always a list, and never the name of a file. Raises FormatError."""
    entries = entries_of(cards, field)
    if (count := sum(max(entry.copies, 1) for entry in entries)) > most:
        raise FormatError(f"{field}: {count:,} cards, where the limit is {most}.")
    return entries


class ServerState:
    def __init__(self, live: LiveDraft, background: Background, pictures: bool = True) -> None:
        self.live, self.resolver, self.background = live, live.resolver, background
        self.pictures = None
        if pictures and not is_offline():
            self.pictures = base_url("DRAFTBOT_SCRYFALL_URL", _SCRYFALL)
        self._waiting = Counter[Worker]()
        self._queues = defaultdict[Worker, asyncio.Lock](asyncio.Lock)
        self.engine = Job()
        self.deals = Deals(is_stored=live.saved is not None)
        self.updates = SetUpdates(live, background.fetcher)
        self.app: AppLifetime | None = None
        """Set under `draftbot app`."""
        self.is_local = True
        """Only this computer can reach the server, so a request may name its files."""

    @property
    def picture_hosts(self) -> str:
        """Scryfall's API redirects to its host for pictures."""
        if self.pictures == _SCRYFALL:
            return f"{_SCRYFALL} https://cards.scryfall.io"
        return self.pictures or ""

    async def slowly(self, worker: Worker, job: Callable[[], Result]) -> Result:
        if self._waiting[worker] >= MOST_WAITING:
            raise RefusalError(429, f"{MOST_WAITING} slow requests are waiting. Try again shortly.")
        self._waiting[worker] += 1
        try:
            async with in_turn(self._queues[worker]):
                return await run_in_threadpool(worker.call, job)
        finally:
            self._waiting[worker] -= 1
