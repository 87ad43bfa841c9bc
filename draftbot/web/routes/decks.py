"""The routes for building, judging and comparing decks."""

from typing import Any

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool

from draftbot.advisor import jobs
from draftbot.advisor.deck_requests import (
    BuildRequest,
    Built,
    CardList,
    about,
    build_list,
    deck_to_play,
)
from draftbot.advisor.views import card_views
from draftbot.core.errors import FormatError
from draftbot.decks.deck import Deck
from draftbot.web import schemas
from draftbot.web.requests import notices
from draftbot.web.state import ServerState, entries_in


def deck_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Decks"])

    @routes.post("/build")
    def build(request: schemas.BuildRequest) -> schemas.Built:
        """Build 40 cards from a draft or sealed pool."""
        pool = CardList(entries_in(request.pool, "pool"))
        advisor = server_state.advisor(request.set, pool.entries)
        built = build_list(advisor, pool, _options(request, request.keep_deck))
        return schemas.Built(**_described(built, built.record()))

    @routes.post("/assess")
    def assess(request: schemas.AssessRequest) -> schemas.Built:
        """A deck's expected win rate, its best swaps and other builds, without playing a game."""
        cards = _card_list(request.deck, "deck", request.sideboard)
        advisor = server_state.advisor(request.set, cards.entries)
        built = Built(advisor, cards.deck_in_progress(advisor))
        return schemas.Built(**_described(built, built.record()))

    @routes.post("/evaluate")
    async def evaluate(request: schemas.EvaluateRequest) -> schemas.Evaluated:
        """Assess a deck, and play it against decks from its set. The very first call also compiles
        the engine, which takes a minute or two.
        """
        built, rival = await run_in_threadpool(_contestants, server_state, request)
        effort, spec = jobs.Effort(0, request.games, request.seed), server_state.spec(built.advisor)
        found = await server_state.slowly(
            server_state.background.player,
            jobs.simulate,
            spec,
            built.deck,
            effort,
            (),
            rival,
            request.sealed,
        )
        return schemas.Evaluated(**_described(built, found))

    @routes.post("/compare")
    async def compare(request: schemas.CompareRequest) -> schemas.Compared:
        """Which of these decks is best, and what differs between them."""
        lists = [_card_list(deck, f"deck {number}") for number, deck in enumerate(request.decks, 1)]
        advisor = await run_in_threadpool(
            server_state.advisor, request.set, *(cards.entries for cards in lists)
        )
        job = lists, jobs.Effort(0, request.games, request.seed), request.sealed
        if request.games:
            player, spec = server_state.background.player, server_state.spec(advisor)
            found = await server_state.slowly(player, jobs.compare, spec, *job)
        else:
            found = await run_in_threadpool(jobs.compare, advisor, *job)
        found["notices"] = notices(found["notices"])
        return schemas.Compared.model_validate(about(advisor) | found)

    return routes


def _card_list(cards: object, field: str, sideboard: object = ()) -> CardList:
    given = CardList(entries_in(cards, field), is_deck=field != "pool")
    return given.with_sideboard(entries_in(sideboard, "sideboard"))


def _options(
    request: schemas.BuildRequest | schemas.EvaluateRequest, keep_deck: bool = False
) -> BuildRequest:
    pinned, banned = entries_in(request.pin, "pin"), entries_in(request.ban, "ban")
    return BuildRequest(request.colors, request.lands, pinned, banned, request.optimize, keep_deck)


def _contestants(
    server_state: ServerState, request: schemas.EvaluateRequest
) -> tuple[Built, Deck | None]:
    if (request.pool is None) == (request.deck is None):
        raise FormatError("give either pool or deck.")
    field = "pool" if request.deck is None else "deck"
    cards = _card_list(getattr(request, field), field, request.sideboard)
    advisor = server_state.advisor(request.set, cards.entries)
    rival = (
        None if request.against is None else _card_list(request.against, "against").deck(advisor)
    )
    return deck_to_play(advisor, cards, _options(request)), rival


def _described(built: Built, found: dict[str, Any]) -> dict[str, Any]:
    faces = card_views([*built.deck.main, *built.deck.spare])
    return (
        about(built.advisor)
        | found
        | {"faces": faces, "notices": notices([*built.notices, *found["notices"]])}
    )
