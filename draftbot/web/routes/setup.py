"""The routes for the first screen, for fetching sets, and for stopping `draftbot app`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.checks import Check, checks_of
from draftbot.arena.choosing import database_at, log_at
from draftbot.arena.jobs import JobStatus
from draftbot.arena.settings import Settings, change_settings, settings
from draftbot.arena.updates import Offer
from draftbot.cards.lists import Entry
from draftbot.cards.statistics import groups_in
from draftbot.cards.statistics_files import StatisticsSheet, statistics_in
from draftbot.core.errors import DraftbotError
from draftbot.core.files.storage import home, set_code
from draftbot.scrapers.client import is_offline
from draftbot.web.guard import RefusalError
from draftbot.web.requests import answer
from draftbot.web.schemas import model_of
from draftbot.web.state import ServerState

_LONGEST_ID = 64
_LONGEST_PATH = 4096


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class SetRequest(_Strict):
    set: str


class FetchRequest(SetRequest):
    cards_only: bool = Field(False, description="Leave out 17Lands' dumps.")


class StatisticsRequest(_Strict):
    table: str = Field(description="17Lands' card table, or another table of statistics.")
    set: str | None = Field(None, description="By default it is told from the cards.")


@dataclass(frozen=True)
class StoredStatistics:
    set: str
    cards: int
    statistics: list[str]
    """The groups of figures that the table has."""


class SettingsChange(_Strict):
    """A setting that is left out stays as it is."""

    keep_sets_up_to_date: bool | None = Field(None, description="Fetch sets without a click.")
    check_for_new_data: bool | None = Field(
        None, description="Ask 17Lands whenever the page shows a set."
    )


class FileChoice(_Strict):
    name: Literal["log", "database"]
    path: str = Field(max_length=_LONGEST_PATH, description="Empty, to have it searched for.")


class Window(_Strict):
    window: str = Field(max_length=_LONGEST_ID)


class Setup(BaseModel):
    checks: list[Check]
    engine: JobStatus = Field(description="Its compile, which the app starts.")
    is_app: bool
    folder: str = Field(description="Where drafts and sets are stored.")
    settings: Settings
    sets: list[str] = Field(description="Those that are kept up to date, if that is wanted.")
    is_offline: bool
    can_choose_files: bool


def setup_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Setup"])

    @routes.get("/setup")
    def setup(window: Annotated[str, Query(max_length=_LONGEST_ID)] = "") -> Setup:
        """What live advice needs, and how to mend what is missing. `window` names an open page."""
        if server_state.app and window:
            server_state.app.heard_from(window)
        server_state.live.refresh()
        return Setup(
            checks=checks_of(server_state.live, server_state.is_local),
            engine=server_state.engine.status,
            is_app=server_state.app is not None,
            folder=str(home()),
            settings=settings(),
            sets=server_state.updates.current_sets(),
            is_offline=is_offline(),
            can_choose_files=server_state.is_local,
        )

    @routes.post("/setup/file")
    def choose(choice: FileChoice) -> Setup:
        """Use this log or card database of Arena's from now on. Its folder will do."""
        if not server_state.is_local:
            raise RefusalError(403, "a server with a token takes no paths.")
        read = log_at if choice.name == "log" else database_at
        path = read(choice.path) if choice.path.strip() else None
        change_settings(**{choice.name: str(path or "")})
        if choice.name == "log":
            server_state.live.follow(path)
            server_state.resolver.forget()
        else:
            server_state.resolver.find_database_with(ArenaDatabase.find)
        return setup()

    @routes.get("/fetch", response_model=Offer)
    def offer(code: Annotated[str, Query(alias="set")]) -> Response:
        """Whether a set can be fetched or refreshed, and how that is going."""
        return answer(server_state.updates.offer(set_code(code)))

    @routes.post("/fetch", response_model=Offer)
    def fetch(request: FetchRequest) -> Response:
        """Start fetching a set. The advice takes up each part as it arrives."""
        server_state.updates.fetch(set_code(request.set), request.cards_only)
        return offer(request.set)

    @routes.post("/fetch/cancel", response_model=Offer)
    def cancel(request: SetRequest) -> Response:
        """Stop fetching a set. What has arrived is kept, and the next fetch goes on from there."""
        server_state.updates.cancel(set_code(request.set))
        return offer(request.set)

    @routes.post("/fetch/check", response_model=Offer)
    def check(request: SetRequest) -> Response:
        """Start asking 17Lands whether a set's dumps have appeared or changed."""
        server_state.updates.check(set_code(request.set))
        return offer(request.set)

    @routes.post("/statistics", response_model=model_of(StoredStatistics))
    def store_statistics(request: StatisticsRequest) -> Response:
        """Store a table of win rates. The advice takes it up at once."""
        from draftbot.sets.local_files import store_given  # noqa: PLC0415 (start-up time)

        resolver, sheet = server_state.resolver, StatisticsSheet(request.table, "the table")
        code = request.set or resolver.set_of([*map(Entry, sheet.names)])
        context = resolver.whole_set(code)
        statistics = statistics_in([sheet], context.catalog)
        store_given(context.code, statistics, sheet.is_export)
        server_state.live.refresh()
        return answer(StoredStatistics(context.code, len(statistics), groups_in(statistics)))

    @routes.post("/settings")
    def store(change: SettingsChange) -> Settings:
        """Kept between runs."""
        return change_settings(**change.model_dump(exclude_none=True))

    @routes.post("/app/closed")
    def closed(request: Window) -> dict[str, bool]:
        """A page's goodbye."""
        if server_state.app:
            server_state.app.closed(request.window)
        return {"success": True}

    @routes.post("/app/quit")
    def quit_app() -> dict[str, bool]:
        """Stop `draftbot app`."""
        if not server_state.app:
            raise DraftbotError("only the terminal that started this server can stop it.")
        server_state.app.quit()
        return {"success": True}

    return routes
