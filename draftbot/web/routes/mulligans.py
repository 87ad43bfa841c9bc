"""The routes for judging an opening hand, and for dealing hands to practise on."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from draftbot.advisor.hands import MOST_MULLIGANS, Hand, dealt_hand, read_hand
from draftbot.advisor.mulligan import FEWEST_GAMES, HAND_GAMES, MulliganAdvice, judge_hand
from draftbot.cards.lists.boards import Board
from draftbot.cards.smoothing import smooths_hands
from draftbot.core.errors import FormatError
from draftbot.decks.deck import Deck
from draftbot.drafting.limit import Limit
from draftbot.models.context import SetContext
from draftbot.study.practice_hands import DealtHand, read_deck, shown_hand
from draftbot.web import schemas
from draftbot.web.requests import answer
from draftbot.web.state import ServerState, entries_in


class DealRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    deck: schemas.Cards | None = Field(None, description="By default the latest saved draft's.")
    sideboard: schemas.Cards = []
    set: schemas.SetCode | None = None
    mulligans: Annotated[int, Field(ge=0, le=MOST_MULLIGANS, description="Already taken.")] = 0
    seed: schemas.Seed = 0


class MulliganRequest(DealRequest):
    hand: schemas.Cards = Field(description="All seven, before any go to the bottom.")
    on_draw: bool = False
    bottom: schemas.Cards = Field([], description="The player's own choice, to be judged too.")
    sealed: schemas.Sealed = None
    smooth_hands: schemas.SmoothHands = None
    games: int = Field(HAND_GAMES, ge=FEWEST_GAMES, le=schemas.MOST_GAMES, description="Each way.")


def mulligan_routes(server_state: ServerState) -> APIRouter:
    routes, resolver = APIRouter(prefix="/api/mulligan", tags=["Mulligans"]), server_state.resolver

    def deck_in(request: DealRequest) -> tuple[SetContext, Deck, str]:
        spare = [e._replace(board=Board.SIDE) for e in entries_in(request.sideboard, "sideboard")]
        if request.deck is None and spare:
            raise FormatError("a sideboard needs its deck.")
        given = None if request.deck is None else [*entries_in(request.deck, "deck"), *spare]
        return read_deck(resolver, given, request.set)

    def hand_in(request: MulliganRequest) -> tuple[SetContext, Hand, Limit]:
        context, deck, event = deck_in(request)
        seven, bottom = entries_in(request.hand, "hand"), entries_in(request.bottom, "bottom")
        hand = read_hand(resolver, context, deck, seven, request.on_draw, request.mulligans, bottom)
        limit = Limit(0, request.games, request.seed, smooth_hands=request.smooth_hands)
        return context, hand, limit.at(event)

    @routes.post("", response_model=schemas.model_of(MulliganAdvice, DealtHand))
    async def mulligan(request: MulliganRequest) -> Response:
        """Keep these seven or not, and what to put on the bottom. The very first call also
        compiles the engine, which takes under a minute.
        """
        context, hand, limit = await run_in_threadpool(hand_in, request)
        job = partial(judge_hand, context, hand, limit, request.sealed)
        advice = await server_state.slowly(server_state.background.player, job)
        texts = await run_in_threadpool(resolver.lookup.rules_texts, context.catalog)
        return answer(shown_hand(context, hand, limit.smooths_hands, texts), advice)

    @routes.post("/deal", response_model=schemas.model_of(DealtHand))
    def deal(request: DealRequest) -> Response:
        """A seven to practise on. The same seed with one more mulligan gives that game's next."""
        context, deck, event = deck_in(request)
        hand = dealt_hand(deck, request.seed, request.mulligans)
        texts = resolver.lookup.rules_texts(context.catalog)
        return answer(shown_hand(context, hand, smooths_hands(event), texts))

    return routes
