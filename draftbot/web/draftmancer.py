"""Draftmancer's protocol for external bots. It names cards by Scryfall's oracle ids."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from draftbot.advisor.oracle_ids import advisor_for_ids, pick_probabilities
from draftbot.datasets.logged import LARGEST_PACK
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
        server_state.reload_if_changed()
        return Models(models=[code.lower() for code in _codes(server_state)])

    @routes.post("/draft")
    def draft(request: BotRequest, model_type: str = "") -> Scores:
        """Score a pack."""
        state = request.drafter_state
        pack, picked = state.cards_in_pack, state.picked
        # For a cube or a set that `/version` did not list, Draftmancer names its default model.
        advisor = advisor_for_ids(
            model_type, [*pack, *picked], _codes(server_state), server_state.advisor
        )
        chances = pick_probabilities(advisor, pack, picked, state.earlier_packs)
        return Scores(scores=[_score(chance) for chance in chances])

    return routes


def _codes(server_state: ServerState) -> list[str]:
    return [row.set for row in server_state.sets if row.has_oracle_ids]


def _score(chance: float | None) -> float:
    return 0 if chance is None else max(_TOP_SCORE * chance, _LEAST_KNOWN_SCORE)
