"""Draftmancer's protocol for external bots. It names cards by Scryfall's oracle ids."""

from functools import cache
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from draftbot.advisor.advisor import Advisor
from draftbot.cards.card import Card
from draftbot.datasets.logged import LARGEST_PACK
from draftbot.errors import UnknownSetError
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


class BotRequest(_InCamelCase):
    drafter_state: DrafterState


class Scores(BaseModel):
    success: bool = True
    scores: list[float] = Field(description="Up to 10, in the pack's order; 0 for an unknown card.")


class Models(BaseModel):
    models: list[str]


def draftmancer_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(tags=["Draftmancer"])

    def codes() -> list[str]:
        return [row.set for row in server_state.sets if row.has_oracle_ids]

    @cache
    def cards_of(code: str) -> dict[str | None, Card]:
        return {
            card.oracle_id: card for card in server_state.advisor(code).catalog if card.oracle_id
        }

    def set_for(asked: str, ids: list[str | None]) -> str:
        """For a cube or a set that `/version` did not list, Draftmancer names its default model."""
        if asked.upper() in codes():
            return asked.upper()
        matches = {code: sum(map(cards_of(code).__contains__, ids)) for code in codes()}
        if not any(matches.values()):
            raise UnknownSetError(
                f'model_type "{asked[:40]}" is none of {", ".join(codes())}, and none of those has '
                "these cards. `draftbot fetch SET` brings a set's oracle ids."
            )
        return max(matches, key=matches.__getitem__)

    @routes.get("/version")
    def version() -> Models:
        """The sets that it can draft."""
        return Models(models=codes())

    @routes.post("/draft")
    def draft(request: BotRequest, model_type: str = "") -> Scores:
        """Score a pack."""
        state = request.drafter_state
        code = set_for(model_type, [*state.cards_in_pack, *state.picked])
        return Scores(scores=_scores(server_state.advisor(code), cards_of(code), state))

    return routes


def _scores(advisor: Advisor, cards: dict[str | None, Card], state: DrafterState) -> list[float]:
    def known(ids: list[str | None]) -> list[Card]:
        return [cards[oracle_id] for oracle_id in ids if oracle_id in cards]

    if not (pack := known(state.cards_in_pack)):
        return [0] * len(state.cards_in_pack)
    now = state.pack_num, state.pick_num
    earlier = [earlier.pack for earlier in state.seen if (earlier.pack_num, earlier.pick_num) < now]
    # Counted from the latest, each pack goes with a pick; an unknown pick takes its pack with it.
    paired = zip(reversed(earlier), reversed(state.picked), strict=False)
    seen = [known(offered) for offered, taken in paired if taken in cards][::-1]
    chances = {
        pick.card: pick.probability for pick in advisor.rank(pack, known(state.picked), seen)
    }
    return [
        max(_TOP_SCORE * chances[cards[oracle_id].name], _LEAST_KNOWN_SCORE)
        if oracle_id in cards
        else 0
        for oracle_id in state.cards_in_pack
    ]
