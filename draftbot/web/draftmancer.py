"""Draftmancer's protocol for external bots. It names cards by Scryfall's oracle ids."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from draftbot.advisor.ranking import Situation, rank
from draftbot.cards.card import Card
from draftbot.datasets.logged import LARGEST_PACK
from draftbot.models.context import SetContext
from draftbot.web.state import MOST_CARDS, ServerState

_TOP_SCORE = 10
_LEAST_KNOWN_SCORE = 1e-6

Pack = Annotated[list[str | None], Field(max_length=LARGEST_PACK)]


class _InCamelCase(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class SeenPack(_InCamelCase):
    pack_num: int
    pick_num: int
    pack: Pack


class DrafterState(_InCamelCase):
    cards_in_pack: Pack
    picked: list[str | None] = Field([], max_length=MOST_CARDS)
    seen: list[SeenPack] = Field([], max_length=MOST_CARDS)
    pack_num: int = 0
    pick_num: int = 0

    @property
    def earlier_packs(self) -> list[list[str | None]]:
        now = self.pack_num, self.pick_num
        return [seen.pack for seen in self.seen if (seen.pack_num, seen.pick_num) < now]


class BotRequest(_InCamelCase):
    drafter_state: DrafterState


class Scores(BaseModel):
    success: bool = True
    scores: list[float] = Field(description="Up to 10, in the pack's order; 0 for an unknown card.")


class Models(BaseModel):
    models: list[str]


def draftmancer_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(tags=["Draftmancer"])

    @routes.get("/version")
    def version() -> Models:
        """The sets that it can draft, in lower case as Draftmancer compares them."""
        server_state.live.refresh()
        sets = server_state.resolver.sets()
        return Models(models=[row.set.lower() for row in sets if row.has_oracle_ids])

    @routes.post("/draft")
    def draft(request: BotRequest, model_type: str = "") -> Scores:
        """Score a pack."""
        state = request.drafter_state
        # For a cube or a set that `/version` did not list, Draftmancer names its default model.
        ids = {*state.cards_in_pack, *state.picked}
        context = server_state.resolver.context_for_oracle_ids(model_type, ids)
        return Scores(scores=[_score(chance) for chance in _chances(context, state)])

    return routes


def _chances(context: SetContext, state: DrafterState) -> list[float | None]:
    """In the pack's order, with None for a card that the set lacks."""
    cards = {card.oracle_id: card for card in context.catalog if card.oracle_id}

    def known(ids: Sequence[str | None]) -> list[Card]:
        return [cards[oracle_id] for oracle_id in ids if oracle_id in cards]

    # Counted from the latest, each pack goes with a pick; an unknown pick takes its pack with it.
    paired = zip(reversed(state.earlier_packs), reversed(state.picked), strict=False)
    seen = [known(offered) for offered, taken in paired if taken in cards][::-1]
    situation = Situation(known(state.cards_in_pack), known(state.picked), seen)
    picks = rank(context, situation) if situation.pack else []
    chances = {context.catalog.find(pick.card).oracle_id: pick.probability for pick in picks}
    return [chances.get(oracle_id or "") for oracle_id in state.cards_in_pack]


def _score(chance: float | None) -> float:
    return 0 if chance is None else max(_TOP_SCORE * chance, _LEAST_KNOWN_SCORE)
