"""The routes for the sets on hand and for ranking a pack."""

from functools import partial

from fastapi import APIRouter, Response

from draftbot.advisor.advice import advise
from draftbot.advisor.reading import read_pack
from draftbot.advisor.views import TableView, pack_view
from draftbot.datasets.logged import LARGEST_PACK
from draftbot.drafting.limit import Limit
from draftbot.version import __version__
from draftbot.web import schemas
from draftbot.web.requests import answer
from draftbot.web.state import ServerState, entries_in


def pick_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Advice"])
    resolver, thinker = server_state.resolver, server_state.background.thinker

    @routes.get("/about")
    def about() -> schemas.About:
        """The sets on hand, and the model that advises on each."""
        return schemas.About(
            version=__version__, sets=resolver.sets(), pictures=server_state.pictures
        )

    # A pick takes a millisecond or two, which is less than handing it to a thread would add.
    @routes.post("/pick", response_model=schemas.model_of(TableView))
    async def pick(request: schemas.PickRequest) -> Response:
        """Rank a pack. `picks` are as `draftbot pick --json` prints them."""
        given = entries_in(request.pack, "pack", LARGEST_PACK), entries_in(request.pool, "pool")
        seen = [entries_in(earlier, "seen", LARGEST_PACK) for earlier in request.seen]
        context, pack = read_pack(resolver, *given, seen, request.set, request.take)
        job = partial(advise, context, pack, Limit(request.think, seed=request.seed))
        advice = await server_state.slowly(thinker, job) if request.think else job()
        return answer(pack_view(context, pack, advice))

    return routes
