"""What the routes share: the advisors, the live draft, and the queue for slow work."""

import asyncio
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool

from draftbot.advisor.advisor import Advisor
from draftbot.advisor.lookup import Advisors
from draftbot.advisor.seats import AdvisorSpec, DraftResolver
from draftbot.arena.background import Background, Worker
from draftbot.arena.card_text import CardTexts
from draftbot.arena.checks import Checklist
from draftbot.arena.live import LiveDraft
from draftbot.arena.tasks import Task
from draftbot.arena.updates import SetUpdates
from draftbot.cards.lists import Entry, entries_of, parse_list
from draftbot.cards.sources import read_cards
from draftbot.cards.store import CatalogStore
from draftbot.core.errors import FormatError, UnknownSetError
from draftbot.core.files.storage import set_code
from draftbot.scrapers.client import base_url, is_offline
from draftbot.sets.inventory import SetOnHand, sets_on_hand
from draftbot.sets.updating import stored_sets_stamp
from draftbot.web.guard import RefusalError
from draftbot.web.lifetime import AppLifetime
from draftbot.web.requests import in_turn

Result = TypeVar("Result")

MOST_CARDS = 300
MOST_WAITING = 4
_SCRYFALL = "https://api.scryfall.com"


def entries_in(cards: object, field: str, most: int = MOST_CARDS) -> list[Entry]:
    """Text is always a list, and never the name of a file. Raises FormatError."""
    entries = parse_list(cards, field) if isinstance(cards, str) else entries_of(cards, field)
    if (count := sum(max(entry.copies, 1) for entry in entries)) > most:
        raise FormatError(f"{field}: {count:,} cards, where the limit is {most}.")
    return entries


class ServerState:
    def __init__(
        self,
        live: LiveDraft,
        background: Background,
        code: str | None = None,
        model: Path | None = None,
        card_files: Sequence[Path] = (),
        pictures: bool = True,
        database: Path | None = None,
    ) -> None:
        self.live, self.background = live, background
        self.pictures = None
        if pictures and not is_offline():
            self.pictures = base_url("DRAFTBOT_SCRYFALL_URL", _SCRYFALL)
        self.base_spec = AdvisorSpec("", model, tuple(card_files))
        self._asked_for = code
        self._code = code or (read_cards(card_files).code if card_files else None)
        self._waiting = Counter[Worker]()
        self._queues = defaultdict[Worker, asyncio.Lock](asyncio.Lock)
        self._reloading = threading.Lock()
        self._load_sets()
        self.checklist = Checklist(live, database)
        self.engine = Task()
        self.updates = SetUpdates(background.fetcher, self.reload_if_changed)
        self.app: AppLifetime | None = None
        """Set under `draftbot app`."""
        self._had_database = bool(self.checklist.database())

    def _load_sets(self) -> None:
        model = self.base_spec.model
        self._stamp, self._drafts_learned = stored_sets_stamp(), self.live.drafts_learned
        self.texts = CardTexts(self.live.resolver.find_database)
        self._advisors = Advisors(model, self.base_spec.card_files)
        self._latest: Advisor | None = None
        on_hand = CatalogStore([model] if model else []).sets()
        self._codes = {*on_hand, set_code(self._code)} if self._code else {*on_hand}
        vars(self).pop("sets", None)

    def reload_if_changed(self) -> None:
        """Take up what any process has fetched or installed, or a database that has appeared."""
        with self._reloading:
            has_database = self._had_database or bool(self.checklist.database())
            if self._stamp == stored_sets_stamp() and has_database == self._had_database:
                return
            self._had_database = has_database
            self._load_sets()
            self.background.reload()
            sources = self._asked_for, self.base_spec.model, self.base_spec.card_files
            self.live.reload(DraftResolver(*sources, self.checklist.database))

    @property
    def picture_hosts(self) -> str:
        """Scryfall's API redirects to its host for pictures."""
        if self.pictures == _SCRYFALL:
            return f"{_SCRYFALL} https://cards.scryfall.io"
        return self.pictures or ""

    @cached_property
    def sets(self) -> list[SetOnHand]:
        """The one asked for comes first, and then those with a model of their own."""
        rows = sorted(sets_on_hand(), key=lambda row: row.model == "generalist")
        if self._code:
            advisor = self.advisor(self._code)
            has_ids = any(card.oracle_id for card in advisor.catalog)
            size, model = len(advisor.catalog), advisor.model_name
            on_hand = SetOnHand(advisor.set_code, size, "yours", model, False, False, has_ids)
            if not (self.base_spec.card_files or self.base_spec.model):
                on_hand = next((row for row in rows if row.set == on_hand.set), on_hand)
            rows = [on_hand, *(row for row in rows if row.set != on_hand.set)]
        return rows

    def advisor(self, code: str | None, *lists: Sequence[Entry]) -> Advisor:
        """Raises UnknownSetError. Only sets on hand pass, which bounds the advisors made."""
        if self._drafts_learned != self.live.drafts_learned:
            self._load_sets()
        names = [entry.name for entries in lists for entry in entries]
        code = code or (self._asked_for if names else self._code)
        code = code or self._advisors.set_printed_in([*chain(*lists)])
        if code and set_code(code) not in self._codes:
            self.reload_if_changed()
        if code and set_code(code) not in self._codes:
            raise UnknownSetError(
                f"no set {set_code(code)}. On hand: {', '.join(sorted(self._codes))}. "
                "`draftbot fetch SET` adds one."
            )
        if not (code or names):
            raise FormatError("there are no cards to tell the set from.")
        # Searching every set would take longer than the pick.
        advisor = self._latest
        if code or not (advisor and all(map(advisor.catalog.get, names))):
            advisor = self._latest = self._advisors.for_cards(names, code)
        return advisor

    def is_on_hand(self, code: str) -> bool:
        return code in self._codes

    def spec(self, advisor: Advisor) -> AdvisorSpec:
        return replace(self.base_spec, code=advisor.set_code)

    async def slowly(
        self, worker: Worker, job: Callable[..., Result], spec: AdvisorSpec, *arguments: Any
    ) -> Result:
        if self._waiting[worker] >= MOST_WAITING:
            raise RefusalError(429, f"{MOST_WAITING} slow requests are waiting. Try again shortly.")
        self._waiting[worker] += 1
        try:
            async with in_turn(self._queues[worker]):
                return await run_in_threadpool(partial(worker.run, job, spec, *arguments))
        finally:
            self._waiting[worker] -= 1
