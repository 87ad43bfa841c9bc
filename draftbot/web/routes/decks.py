"""The routes for building and evaluating decks."""

from typing import Any

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool

from draftbot.advisor import jobs
from draftbot.advisor.advisor import Advisor
from draftbot.advisor.deck_requests import CardList
from draftbot.advisor.views import card_views
from draftbot.drafting.deck import Deck
from draftbot.errors import FormatError
from draftbot.web import schemas
from draftbot.web.requests import notices
from draftbot.web.state import ServerState, entries_in


def deck_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Decks"])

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
        "notices": notices(),
    }
