"""The route for a set's forecast."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from draftbot.sets.forecasting import ForecastView, forecast_of, forecast_view
from draftbot.web import schemas
from draftbot.web.requests import answer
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

    @routes.get("/forecast", response_model=ForecastView)
    async def forecast(request: Annotated[ForecastRequest, Query()]) -> Response:
        """What `draftbot ratings SET --source forecast --json` prints. A set without a stored
        forecast is played first, which takes a minute or two.
        """
        context = await run_in_threadpool(server_state.resolver.whole_set, request.set)
        job = partial(forecast_of, context, request.games, request.seed)
        made = await server_state.slowly(server_state.background.player, job)
        # A set's first is stored, and the advice goes by it from now on.
        await run_in_threadpool(server_state.live.refresh)
        return answer(forecast_view(context, made), {"notices": []})

    return routes
