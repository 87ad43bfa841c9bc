"""The routes for building, rating and comparing decks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool

from draftbot.advisor import building, comparison, evaluation
from draftbot.advisor.building import Build, BuildRequest
from draftbot.advisor.reading import CardList, Role, decks_of, read_lists
from draftbot.advisor.views import card_views, with_texts
from draftbot.cards.card import Card
from draftbot.cards.names import arena_name
from draftbot.core.errors import FormatError
from draftbot.decks.assessment import Assessment
from draftbot.drafting.limit import Limit
from draftbot.web import schemas
from draftbot.web.requests import answer
from draftbot.web.schemas import model_of
from draftbot.web.state import ServerState, entries_in


def deck_routes(server_state: ServerState) -> APIRouter:
    routes, resolver = APIRouter(prefix="/api", tags=["Decks"]), server_state.resolver
    player = server_state.background.player

    @routes.post("/build", response_model=model_of(Build, schemas.Faces))
    def build(request: schemas.BuildRequest) -> Response:
        """Build 40 cards from a draft or sealed pool."""
        lists = [CardList(entries_in(request.pool, "pool"))]
        context, (given,) = read_lists(resolver, lists, request.set)
        deck = building.build(context, given, _options(request, request.keep_deck))
        return _with_faces(building.described(context, deck, request.optimize))

    @routes.post("/assess", response_model=model_of(Build, schemas.Faces))
    def assess(request: schemas.AssessRequest) -> Response:
        """A deck's expected win rate, its best swaps and other builds, without playing a game."""
        context, read = read_lists(resolver, [_card_list(request, "deck")], request.set)
        wishes = entries_in(request.pin, "pin"), entries_in(request.ban, "ban")
        options = building.options_of(context, BuildRequest(None, None, *wishes))
        found = building.described(context, replace(decks_of(context, read)[0], options=options))
        # Only the editor shows text, and finding it may open Arena's database.
        return _with_faces(found, resolver.lookup.rules_texts(context.catalog))

    @routes.post("/evaluate", response_model=model_of(evaluation.Report, schemas.Faces))
    async def evaluate(request: schemas.EvaluateRequest) -> Response:
        """Assess a deck, and play it against decks from its set. The very first call also compiles
        the engine, which takes under a minute.
        """
        if (request.pool is None) == (request.deck is None):
            raise FormatError("give either pool or deck.")
        ours = _card_list(request, "pool" if request.deck is None else "deck")
        against = None if request.against is None else entries_in(request.against, "against")
        given = resolver, ours, against, request.set, _options(request), request.sealed
        context, asked = await run_in_threadpool(evaluation.read_evaluation, *given)
        limit = Limit(0, request.games, request.seed, smooth_hands=request.smooth_hands)
        job = partial(evaluation.evaluate, context, replace(asked, with_log=request.log), limit)
        report = await server_state.slowly(player, job)
        return _with_faces(report, others=report.replay.cards if report.replay else ())

    @routes.post("/compare", response_model=model_of(comparison.Comparison))
    async def compare(request: schemas.CompareRequest) -> Response:
        """Which of these decks is best, and what differs between them."""
        named = {f"deck {number}": deck for number, deck in enumerate(request.decks, 1)}
        lists = [CardList(entries_in(deck, at), Role.DECK, label=at) for at, deck in named.items()]
        context, read = await run_in_threadpool(read_lists, resolver, lists, request.set)
        decks = await run_in_threadpool(decks_of, context, read)
        limit = Limit(0, request.games, request.seed, smooth_hands=request.smooth_hands)
        job = partial(comparison.compare, context, decks, limit, request.sealed, request.names)
        if request.games:
            return answer(await server_state.slowly(player, job))
        return answer(await run_in_threadpool(job))

    return routes


def _card_list(request: schemas.AssessRequest | schemas.EvaluateRequest, field: str) -> CardList:
    role = Role.POOL if field == "pool" else Role.AS_BUILT
    sideboard = entries_in(request.sideboard, "sideboard")
    return CardList(entries_in(getattr(request, field), field), role, sideboard)


def _options(
    request: schemas.BuildRequest | schemas.EvaluateRequest, keep_deck: bool = False
) -> BuildRequest:
    pinned, banned = entries_in(request.pin, "pin"), entries_in(request.ban, "ban")
    return BuildRequest(request.colors, request.lands, pinned, banned, request.optimize, keep_deck)


def _with_faces(
    found: Assessment, texts: Mapping[str, str] | None = None, others: Sequence[Card] = ()
) -> Response:
    cards = dict.fromkeys([*found.deck.main, *found.deck.spare, *others])
    texts = texts or {card.name: card.text for card in cards if card.text}
    names = {card.name: name for card in cards if (name := arena_name(card)) != card.name}
    return answer(found, schemas.Faces(with_texts(card_views(cards), texts), bool(texts), names))
