"""The routes for practising against bots."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from draftbot.advisor.advisor import Advisor, Pick
from draftbot.advisor.recommendation import recommend
from draftbot.advisor.seats import Seat
from draftbot.advisor.views import TableView, seat_view
from draftbot.cards.lists import resolve
from draftbot.core.errors import DraftbotError, explained
from draftbot.datasets.formats.draft_log import lines_of
from draftbot.drafting.pods import PodRules
from draftbot.study.practice import Practice, as_logged, without_hints
from draftbot.study.saved_drafts import replace_draft
from draftbot.web import schemas
from draftbot.web.requests import notices
from draftbot.web.state import ServerState, entries_in

_DRAFTS_KEPT = 32


@lru_cache(maxsize=_DRAFTS_KEPT)
def _advisor_of(server_state: ServerState, code: str, seed: int) -> Advisor:
    return server_state.advisor(code)


def practice_seat(server_state: ServerState, state: schemas.PracticeState) -> Seat:
    # A fetch changes how the bots pick, so a draft stays with the advisor that it began with.
    advisor = _advisor_of(server_state, state.set, state.seed)
    picks = resolve(entries_in(state.picks, "picks"), advisor.catalog)
    return Practice(server_state.spec(advisor), advisor, state.seed, PodRules()).seat(
        picks, [(name,) if name else () for name in state.advised]
    )


def practice_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api/practice", tags=["Practice"])

    @routes.post("")
    async def practise(request: schemas.PracticeRequest) -> TableView:
        """The table after these picks against seven bots. The server keeps nothing: send one pick
        more to go on, or one fewer to undo.
        """
        seat = await run_in_threadpool(practice_seat, server_state, request)
        picks: Sequence[Pick] = ()
        if request.hint and request.think and seat.waiting and seat.can_look_ahead(seat.waiting):
            job = recommend, seat.spec, seat.lists(seat.waiting), request.think, 0, 1
            picks = await server_state.slowly(server_state.background.thinker, *job)
        view = await run_in_threadpool(
            server_state.texts.added_to,
            seat_view(seat, picks),
            server_state.advisor(request.set).catalog,
        )
        view = replace(view, notices=notices(view.notices))
        return view if request.hint else without_hints(view)

    @routes.get("/log", response_class=Response)
    def log(state: Annotated[schemas.PracticeState, Query()]) -> Response:
        """That draft as a log for `draftbot review` and `draftbot train`."""
        draft = as_logged(practice_seat(server_state, state))
        name = f'attachment; filename="practice-{draft.set_code}-{state.seed}.jsonl"'
        return Response(
            "".join(lines_of([draft])), 200, {"content-disposition": name}, "application/jsonl"
        )

    @routes.post("/save")
    def save(state: schemas.PracticeState) -> schemas.SavedPractice:
        """Keep that draft among the saved ones, in place of any earlier state of it."""
        if server_state.live.saved is None:
            return schemas.SavedPractice(id=None)
        draft = as_logged(practice_seat(server_state, state))
        try:
            path = replace_draft(replace(draft, draft_id=f"practice:{draft.set_code}:{state.seed}"))
        except OSError as error:
            raise DraftbotError(f"The draft could not be saved: {explained(error)}") from error
        return schemas.SavedPractice(id=path.stem)

    return routes
