"""The routes for practising against bots."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from draftbot.advisor.advice import advise
from draftbot.advisor.draft import Draft
from draftbot.advisor.views import TableView, draft_view, with_texts
from draftbot.cards.lists import resolve
from draftbot.core.errors import DraftbotError, explained
from draftbot.core.messages import framed
from draftbot.datasets.formats.draft_log import lines_of
from draftbot.drafting.limit import Limit
from draftbot.study.practice import as_logged, resumed, without_hints
from draftbot.study.saved_drafts import replace_draft
from draftbot.web import schemas
from draftbot.web.requests import answer
from draftbot.web.state import ServerState, entries_in


def practice_draft(server_state: ServerState, state: schemas.PracticeState) -> Draft:
    practice = resumed(server_state.resolver, state.set, state.seed, server_state.deals)
    picks = resolve(entries_in(state.picks, "picks"), practice.context.catalog)
    hints = [
        (card.name,) if card else () for card in map(practice.context.catalog.get, state.advised)
    ]
    return practice.after(picks, hints)


def practice_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api/practice", tags=["Practice"])

    @routes.post("", response_model=schemas.model_of(TableView))
    async def practise(request: schemas.PracticeRequest) -> Response:
        """The table after these picks against seven bots. Send one pick more to go on, or one
        fewer to undo. The server remembers what it dealt for each set and seed.
        """
        draft, advice = await run_in_threadpool(practice_draft, server_state, request), None
        if request.hint and request.think and draft.pack:
            job = partial(advise, draft.context, draft.pack, Limit(request.think))
            advice = await server_state.slowly(server_state.background.thinker, job)
        lookup, view = server_state.resolver.lookup, draft_view(draft, advice)
        texts = await run_in_threadpool(lookup.rules_texts, draft.context.catalog)
        view = replace(view, cards=with_texts(view.cards, texts), has_text=bool(texts))
        return answer(view if request.hint else without_hints(view))

    @routes.get("/log", response_class=Response)
    def log(state: Annotated[schemas.PracticeState, Query()]) -> Response:
        """That draft as a log for `draftbot review` and `draftbot train`."""
        draft = as_logged(practice_draft(server_state, state))
        name = f'attachment; filename="practice-{draft.set_code}-{state.seed}.jsonl"'
        return Response(
            "".join(lines_of([draft])), 200, {"content-disposition": name}, "application/jsonl"
        )

    @routes.post("/save")
    def save(state: schemas.PracticeState) -> schemas.SavedPractice:
        """Keep that draft among the saved ones, in place of any earlier state of it."""
        if server_state.live.saved is None:
            return schemas.SavedPractice(id=None)
        draft = as_logged(practice_draft(server_state, state))
        try:
            path = replace_draft(replace(draft, draft_id=f"practice:{draft.set_code}:{state.seed}"))
        except OSError as error:
            raise DraftbotError(
                framed("The draft could not be saved: ", explained(error))
            ) from error
        return schemas.SavedPractice(id=path.stem)

    return routes
