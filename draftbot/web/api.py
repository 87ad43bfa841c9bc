"""The routes for picks, decks, the live draft and practice."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse
from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool

from draftbot.advisor import jobs
from draftbot.advisor.advisor import Advisor, Pick
from draftbot.advisor.deck_requests import CardList
from draftbot.advisor.practice import Practice, as_logged, without_hints
from draftbot.advisor.review import review
from draftbot.advisor.seats import Seat
from draftbot.advisor.shorthand import typed_cards
from draftbot.advisor.views import TableView, card_views, pack_view, seat_view
from draftbot.cards.lists import resolve
from draftbot.datasets.formats.draft_log import lines_of
from draftbot.datasets.logged import LARGEST_PACK
from draftbot.drafting.deck import Deck
from draftbot.drafting.pods import PodRules
from draftbot.errors import DraftbotError, FormatError
from draftbot.version import __version__
from draftbot.web import schemas
from draftbot.web.report import POLICY, review_page
from draftbot.web.state import ServerState, entries_in

LONGEST_WAIT = 25
_VIEWS = TypeAdapter(TableView)
_REVIEW = jobs.Effort(think=0.3, games=5000)


def advice_routes(server_state: ServerState) -> APIRouter:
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
            picks = await server_state.slowly(thinker, jobs.look_ahead, spec, lists, *effort)
        else:
            picks = advisor.rank(*lists)
        view = pack_view(advisor, lists, picks, request.take)
        return Response(_VIEWS.dump_json(view), media_type="application/json")

    @routes.post("/build")
    def build(request: schemas.BuildRequest) -> schemas.Built:
        """Build 40 cards from a draft or sealed pool."""
        entries = entries_in(request.pool, "pool")
        advisor = server_state.advisor(request.set, entries)
        return schemas.Built(**_described(advisor, CardList(entries).deck(advisor)))

    @routes.post("/evaluate")
    async def evaluate(request: schemas.EvaluateRequest) -> schemas.Evaluated:
        """Play a deck against decks drafted from its set. The very first call also compiles the
        engine, which takes up to a minute.
        """
        advisor, deck, rival = await run_in_threadpool(_contestants, server_state, request)
        effort, player = jobs.Effort(0, request.games, request.seed), server_state.background.player
        found = await server_state.slowly(
            player, jobs.simulate, server_state.spec(advisor), deck, effort, (), rival
        )
        return schemas.Evaluated(**found | _described(advisor, deck))

    return routes


def _contestants(
    server_state: ServerState, request: schemas.EvaluateRequest
) -> tuple[Advisor, Deck, Deck | None]:
    if (request.pool is None) == (request.deck is None):
        raise FormatError("give either pool or deck.")
    field = "pool" if request.deck is None else "deck"
    entries = entries_in(getattr(request, field), field)
    advisor = server_state.advisor(request.set, entries)

    rival = None
    if request.against is not None:
        rival = CardList(entries_in(request.against, "against"), is_deck=True).deck(advisor)
    return advisor, CardList(entries, is_deck=field == "deck").deck(advisor), rival


def _described(advisor: Advisor, deck: Deck) -> dict[str, Any]:
    return {
        "set": advisor.set_code,
        "model": advisor.model_name,
        "colors": deck.colors,
        "deck": deck.cards,
        "sideboard": deck.sideboard,
        "curve": deck.curve,
        "arena": deck.to_arena(),
        "faces": card_views([*deck.main, *deck.spare]),
    }


async def _reviewed(server_state: ServerState, seat: Seat) -> HTMLResponse:
    job = review, seat.spec, seat.spec, as_logged(seat), _REVIEW
    found = await server_state.slowly(server_state.background.player, *job)
    return HTMLResponse(review_page(found), headers={"content-security-policy": POLICY})


def live_routes(server_state: ServerState) -> APIRouter:
    routes, live = APIRouter(prefix="/api/live", tags=["The live draft"]), server_state.live

    @routes.get("")
    async def latest(response: Response, after: int | None = None) -> TableView:
        """What Arena's log shows. Pass the last answer's `X-Version` as `after` to wait, for up to
        25 seconds, until it changes.
        """
        changed, loop = asyncio.Event(), asyncio.get_running_loop()

        def wake() -> None:
            loop.call_soon_threadsafe(changed.set)

        live.listeners.add(wake)
        try:
            if live.version == after and not live.is_closed:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), LONGEST_WAIT)
        finally:
            live.listeners.remove(wake)
        response.headers["x-version"] = str(live.version)
        return live.view

    @routes.post("/pack")
    def type_pack(request: schemas.TypedPack) -> TableView:
        """Give a pack that the log left out."""
        live.type_pack(request.cards)
        return live.view

    @routes.get("/review", response_class=HTMLResponse)
    async def review_live() -> HTMLResponse:
        """The review of that draft, as one page."""
        if live.seat is None:
            raise DraftbotError("Arena's log shows no draft to review.")
        return await _reviewed(server_state, live.seat)

    return routes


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
        return await _reviewed(
            server_state, await run_in_threadpool(_practice_seat, server_state, state)
        )

    return routes
