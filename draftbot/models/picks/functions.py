"""A user's own function as a pick model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from draftbot.core.arrays import Doubles
from draftbot.core.errors import DraftbotError
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks.scoring import DRAFTS_AT_ONCE, Outcomes

PickFunction = Callable[[list[str], list[str]], str | Sequence[float] | Mapping[str, float] | Any]
"""From the pack's distinct cards and the pool, to the card to take or to a number for each."""

_SUM_TOLERANCE = 1e-3
_LOWEST_LOG_ODDS = -1e300


def outcomes_of_function(function: PickFunction, name: str, drafts: Drafts) -> Outcomes:
    """Its numbers are probabilities if they are for every pack, and otherwise log odds."""
    as_chances, as_log_odds, are_chances = [], [], True
    for chunk in drafts.in_chunks(DRAFTS_AT_ONCE):
        scores = _scores(function, name, chunk)
        are_chances &= bool(np.nanmin(scores) >= 0) and np.allclose(
            np.nansum(scores, axis=1), 1, atol=_SUM_TOLERANCE
        )
        if are_chances:
            as_chances.append(Outcomes.of(chunk, np.nan_to_num(scores), scores))
        finite = np.maximum(scores, _LOWEST_LOG_ODDS)
        odds = np.nan_to_num(np.exp(finite - np.nanmax(finite, axis=1, keepdims=True)))
        as_log_odds.append(Outcomes.of(chunk, odds / odds.sum(axis=1, keepdims=True), scores))
    return Outcomes.joined(as_chances if are_chances else as_log_odds)


def _scores(function: PickFunction, name: str, drafts: Drafts) -> Doubles:
    """[pick, card]; NaN for a card that is not on offer."""
    names = np.array([card.name for card in drafts.catalog], object)
    scores = np.full((drafts.pick_count, len(names)), np.nan)
    for at, row in enumerate(np.concatenate(drafts.rows)[:, None]):
        offered = np.unique(drafts.packs.of(row))
        answer = function(names[offered].tolist(), names[drafts.pools.of(row)].tolist())
        try:
            scores[at, offered] = _numbers(answer, names[offered].tolist())
        except (ValueError, TypeError) as error:
            raise DraftbotError(
                f"{name}: {error}, for the pack {'; '.join(names[offered])}. It must give a "
                "card of the pack, or a number for each as a list or by name."
            ) from error
    return scores


def _numbers(answer: Any, pack: list[str]) -> Doubles:
    if isinstance(answer, str):
        if answer not in pack:
            raise ValueError(f'gave "{answer}"')
        return np.array([name == answer for name in pack], float)
    # A pandas series is no mapping, and its labels may be names or mere places.
    if hasattr(answer, "keys") and any(isinstance(key, str) for key in answer.keys()):  # noqa: SIM118
        if missing := [name for name in pack if name not in answer]:
            raise ValueError(f"gave nothing for {missing[0]}")
        answer = [answer[name] for name in pack]
    numbers = np.asarray(answer, float)
    if numbers.shape != (len(pack),):
        raise ValueError(f"gave the shape {numbers.shape} and not ({len(pack)},)")
    if not (numbers < np.inf).all():
        raise ValueError(f"gave {numbers[(at := np.argmin(numbers < np.inf))]} for {pack[at]}")
    return numbers
