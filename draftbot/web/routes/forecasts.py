"""The route for a set's forecast."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from draftbot.advisor import jobs
from draftbot.web import schemas
from draftbot.web.requests import notices
from draftbot.web.state import ServerState


class ForecastRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    set: schemas.SetCode
    games: int | None = Field(
        None,
        ge=0,
        le=schemas.MOST_GAMES,
        description="New games to play; by default the stored ones.",
    )
    seed: schemas.Seed = 0


def forecast_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Sets"])

    @routes.get("/forecast")
    async def forecast(request: Annotated[ForecastRequest, Query()]) -> dict[str, Any]:
        """What `draftbot ratings SET --source forecast --json` prints. A set without a stored
        forecast is played first, which takes a minute or two.
        """
        advisor = await run_in_threadpool(server_state.advisor, request.set)
        job = jobs.forecast, server_state.spec(advisor), request.games, request.seed
        record: dict[str, Any] = await server_state.slowly(server_state.background.player, *job)
        return record | {"notices": notices()}

    return routes
