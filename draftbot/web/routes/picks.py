"""The routes for the sets on hand and for ranking a pack."""

from dataclasses import replace

from fastapi import APIRouter, Response
from pydantic import TypeAdapter

from draftbot.advisor.recommendation import recommend
from draftbot.advisor.shorthand import typed_cards
from draftbot.advisor.views import TableView, pack_view
from draftbot.core.errors import FormatError
from draftbot.datasets.logged import LARGEST_PACK
from draftbot.version import __version__
from draftbot.web import schemas
from draftbot.web.requests import notices
from draftbot.web.state import ServerState, entries_in

_VIEWS = TypeAdapter(TableView)


def pick_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Advice"])

    @routes.get("/about")
    def about() -> schemas.About:
        """The sets on hand, and the model that advises on each."""
        return schemas.About(
            version=__version__, sets=server_state.sets, pictures=server_state.pictures
        )

    # A pick takes a millisecond or two, which is less than handing it to a thread would add.
    @routes.post("/pick", response_model=TableView)
    async def pick(request: schemas.PickRequest) -> Response:
        """Rank a pack. `picks` are as `draftbot pick --json` prints them."""
        given = [entries_in(request.pack, "pack", LARGEST_PACK), entries_in(request.pool, "pool")]
        given += [entries_in(earlier, "seen", LARGEST_PACK) for earlier in request.seen]
        if not any(entry.copies for entry in given[0]):
            raise FormatError("pack: it is empty. Name at least one card.")
        advisor = server_state.advisor(request.set, *given[:2])
        pack, pool, *seen = (typed_cards(entries, advisor.catalog) for entries in given)
        lists = pack, pool, seen
        if request.think:
            effort = request.think, request.seed, request.take
            thinker, spec = server_state.background.thinker, server_state.spec(advisor)
            picks = await server_state.slowly(thinker, recommend, spec, lists, *effort)
        else:
            picks = recommend(advisor, lists)
        view = pack_view(advisor, lists, picks, request.take)
        return Response(
            _VIEWS.dump_json(replace(view, notices=notices(view.notices))),
            media_type="application/json",
        )

    return routes
