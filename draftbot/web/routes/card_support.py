"""The routes for how faithfully a set is simulated, and for defining its mechanics."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from draftbot.models.context import SetContext
from draftbot.sets.card_support import CardSupport, support_of
from draftbot.sets.mechanics_file import LONGEST_DEFINITION, MOST_DEFINITIONS, definitions_in
from draftbot.web import schemas
from draftbot.web.requests import answer
from draftbot.web.state import ServerState


class CardsRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    set: schemas.SetCode


class MechanicsRequest(CardsRequest):
    mechanics: str | None = Field(
        None,
        max_length=MOST_DEFINITIONS * LONGEST_DEFINITION,
        description="The text of a file of definitions.",
    )
    forget: list[str] = Field([], max_length=MOST_DEFINITIONS)


def _redefined(context: SetContext, defined: dict[str, str], forget: list[str]) -> CardSupport:
    from draftbot.sets.defining import redefined  # noqa: PLC0415 (start-up time)

    return redefined(context.catalog, defined, forget)


def card_support_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Sets"])

    @routes.get("/cards", response_model=CardSupport)
    def cards(request: Annotated[CardsRequest, Query()]) -> Response:
        """What `draftbot cards SET --json` prints."""
        return answer(support_of(server_state.resolver.whole_set(request.set).catalog))

    @routes.post("/mechanics", response_model=CardSupport)
    async def define(request: MechanicsRequest) -> Response:
        """Keep or forget definitions. A stored forecast is made again, which takes a minute or two."""
        context = await run_in_threadpool(server_state.resolver.whole_set, request.set)
        defined = (
            {} if request.mechanics is None else definitions_in(request.mechanics, "mechanics")
        )
        job = partial(_redefined, context, defined, request.forget)
        support = await server_state.slowly(server_state.background.player, job)
        await run_in_threadpool(server_state.live.refresh)
        return answer(support)

    return routes
