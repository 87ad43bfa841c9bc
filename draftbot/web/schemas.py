"""What the API takes, and the shapes of its answers."""

import operator
from dataclasses import dataclass
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, StrictInt, WrapValidator, create_model

from draftbot.advisor.comparison import MOST_COMPARED
from draftbot.advisor.views import CardView
from draftbot.core.records import keys_of, type_at
from draftbot.drafting.limit import USUAL_GAMES
from draftbot.sets.inventory import SetOnHand

MOST_GAMES = 50_000
MOST_SECONDS = 10
MOST_PACKS_SEEN = 90


def _one_complaint(value: Any, validate: Any) -> Any:
    try:
        return validate(value)
    except ValueError as error:
        raise ValueError("give a list of card names, {name: count}, or a list as text") from error


Cards = Annotated[
    list[str | StrictInt] | dict[str, StrictInt] | str,
    WrapValidator(_one_complaint),
    Field(description="Names or Arena ids, {name: count}, or the text of a deck list."),
]
Seed = Annotated[int, Field(ge=0, lt=2**63)]
SetCode = Annotated[str, Field(max_length=40)]
Think = Annotated[
    float, Field(ge=0, le=MOST_SECONDS, allow_inf_nan=False, description="Seconds of look-ahead.")
]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PickRequest(_Request):
    pack: Cards = Field(examples=[["Stock Up", "Tome Blast", "Eager Glyphmage"]])
    pool: Cards = []
    seen: list[Cards] = Field([], max_length=MOST_PACKS_SEEN, description="Oldest first.")
    set: SetCode | None = None
    take: int = Field(1, ge=1, le=4, description="2 for pick-two.")
    think: Think = 0
    seed: Seed = 0


Sealed = Annotated[
    bool | None,
    Field(description="Whether it meets sealed decks. By default the pool's size tells."),
]
SmoothHands = Annotated[
    bool | None,
    Field(
        description="False for best-of-three. By default first hands are smoothed, as Arena does."
    ),
]


class _BuildOptions(_Request):
    set: SetCode | None = None
    colors: str | None = Field(None, max_length=20, description="Splashes in lower case: WUb.")
    lands: int | None = None
    pin: Cards = []
    ban: Cards = []
    optimize: bool = False


class BuildRequest(_BuildOptions):
    pool: Cards
    keep_deck: bool = Field(False, description="Leave a list that is already a deck as it is.")


class AssessRequest(_Request):
    deck: Cards = Field(description="Of any size, so that an editor can ask after each change.")
    sideboard: Cards = []
    pin: Cards = Field([], description="Swaps and other builds keep these in.")
    ban: Cards = Field([], description="And these out.")
    set: SetCode | None = None


class EvaluateRequest(_BuildOptions):
    pool: Cards | None = Field(None, description="Its best deck is built and played.")
    deck: Cards | None = Field(None, description="In place of pool; played unchanged.")
    sideboard: Cards = []
    against: Cards | None = Field(None, description="One deck, in place of the set's field.")
    sealed: Sealed = None
    smooth_hands: SmoothHands = None
    games: int = Field(USUAL_GAMES, ge=1, le=MOST_GAMES)
    seed: Seed = 0
    log: bool = Field(False, description="Also give the first game, as steps and in words.")


class CompareRequest(_Request):
    decks: list[Cards] = Field(min_length=2, description=f"With games, {MOST_COMPARED} at most.")
    names: list[Annotated[str, Field(max_length=80)]] = Field(
        [], description="What the summary calls the decks."
    )
    set: SetCode | None = None
    sealed: Sealed = None
    smooth_hands: SmoothHands = None
    games: int = Field(
        USUAL_GAMES, ge=0, le=MOST_GAMES, description="0 gives the same verdict at once."
    )
    seed: Seed = 0


class TypedPack(_Request):
    cards: str = Field(
        max_length=5000, description="Names, or parts of them, separated by semicolons."
    )


class PracticeState(_Request):
    set: SetCode
    seed: Seed = 0
    picks: list[Annotated[str, Field(max_length=200)]] = Field([], max_length=MOST_PACKS_SEEN)
    advised: list[Annotated[str, Field(max_length=200)]] = Field(
        [], max_length=MOST_PACKS_SEEN, description="For each pick, the hint shown, or nothing."
    )


class PracticeRequest(PracticeState):
    hint: bool = False
    think: Think = 0


@dataclass(frozen=True)
class Faces:
    faces: dict[str, CardView]
    has_text: bool
    """False if their rules text is nowhere on hand."""
    arena_names: dict[str, str]
    """Of those that Arena imports under another name."""


@cache
def model_of(*results: type) -> type[BaseModel]:
    """For `/openapi.json`: the keys that these results have together."""
    keys: dict[str, Any] = {
        name: (_described(reduce(type_at, path, result)), ...)
        for result in results
        for name, path in keys_of(result).items()
    }
    return create_model(results[0].__name__, **keys)


def _described(hint: Any) -> Any:
    if hasattr(hint, "__dataclass_fields__"):
        return model_of(hint)
    origin, parts = get_origin(hint), tuple(map(_described, get_args(hint)))
    if origin is UnionType:
        return reduce(operator.or_, parts)
    return origin[parts] if origin in (list, dict) else hint


class About(BaseModel):
    version: str
    sets: list[SetOnHand]
    pictures: str | None = Field(description="Where the page gets card pictures, if anywhere.")


class SavedPractice(BaseModel):
    id: str | None = Field(description="In the history; null if the server keeps no drafts.")


class Progress(BaseModel):
    done: int = 0
    total: int = 0
    step: str = ""


class Refusal(BaseModel):
    success: bool = False
    error: str
