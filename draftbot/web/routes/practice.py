"""The routes for practising against bots."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool

from draftbot.advisor import jobs
from draftbot.advisor.advisor import Pick
from draftbot.advisor.practice import Practice, as_logged, without_hints
from draftbot.advisor.seats import Seat
from draftbot.advisor.views import TableView, seat_view
from draftbot.cards.lists import resolve
from draftbot.datasets.formats.draft_log import lines_of
from draftbot.drafting.pods import PodRules
from draftbot.web import schemas
from draftbot.web.requests import notices
from draftbot.web.routes.reviews import reviewed
from draftbot.web.state import ServerState, entries_in


def _practice_seat(server_state: ServerState, state: schemas.PracticeState) -> Seat:
    advisor = server_state.advisor(state.set)
    picks = resolve(entries_in(state.picks, "picks"), advisor.catalog)
    return Practice(server_state.spec(advisor), advisor, state.seed, PodRules()).seat(picks)


def practice_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api/practice", tags=["Practice"])

    @routes.post("")
    async def practise(request: schemas.PracticeRequest) -> TableView:
        """The table after these picks against seven bots. The server keeps nothing: send one pick
        more to go on, or one fewer to undo.
        """
        seat = await run_in_threadpool(_practice_seat, server_state, request)
        picks: Sequence[Pick] = ()
        if request.hint and request.think and seat.waiting and seat.can_look_ahead(seat.waiting):
            job = jobs.look_ahead, seat.spec, seat.lists(seat.waiting), request.think, 0, 1
            picks = await server_state.slowly(server_state.background.thinker, *job)
        view = seat_view(seat, picks)
        view = replace(view, notices=notices(view.notices))
        return view if request.hint else without_hints(view)

    @routes.get("/log", response_class=Response)
    def log(state: Annotated[schemas.PracticeState, Query()]) -> Response:
        """That draft as a log for `draftbot review` and `draftbot train`."""
        draft = as_logged(_practice_seat(server_state, state))
        name = f'attachment; filename="practice-{draft.set_code}-{state.seed}.jsonl"'
        return Response(
            "".join(lines_of([draft])), 200, {"content-disposition": name}, "application/jsonl"
        )

    @routes.get("/review", response_class=HTMLResponse)
    async def review_practice(state: Annotated[schemas.PracticeState, Query()]) -> HTMLResponse:
        """The review of that draft, as one page."""
        return await reviewed(
            server_state, await run_in_threadpool(_practice_seat, server_state, state)
        )

    return routes
