"""What today's evidence adds to a model that learned a set beside older evidence, or none.

Such a model has a belief of each card's strength: a prior from the results of that day, and what
the picks then showed. The picks' part is kept and the prior is replaced, so the card moves by
what is new and by nothing else.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.models.picks.card_inputs import DOUBT_SCALE, CardInputs, StatisticArrays
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.inputs import PACKS
from draftbot.models.picks.results import RATE_GAMES, Results
from draftbot.models.picks.strength import Strength, picks_behind, with_grades, with_positions

LOGITS_A_STRENGTH = 1.5
"""For a network that does not read the strength of a card that it has learned."""
MOVING_GROUPS = ("pick positions", "win rates", "grades")
"""Those that bear on a strength."""
_DRIFT = 0.15
"""How far a card's strength among today's drafters may lie from that in the model's drafts."""
_STRENGTH_A_SPREAD = 0.5
"""About the slope of the prior in a win rate that comes alone."""
_HALF_TRUSTED_GAMES = 2500
"""Their win rate's error is as large as the change in a true rate during a season."""
_SAME_DRAFTS = 1.25
"""Training holds out up to a fifth of a dump, so this many times its drafts are nothing new."""
# After this many drafts, a learned part has taken in half of what such figures would tell.
_DRAFTS_FOR_A_CARD, _DRAFTS_FOR_ITS_PAIRS = 300, 3000


class Knowledge(NamedTuple):
    """What a model knew of a set's cards when it was trained."""

    statistics: StatisticArrays
    learned: Floats
    """What training added to each card's strength."""
    drafts: float


def updated(inputs: CardInputs, knew: Knowledge, evidence: Evidence) -> StatisticArrays:
    """The model's own inputs, where the evidence says nothing else."""
    names, old = inputs.names.statistics, knew.statistics
    size = inputs.cards.catalog.pack_size
    drafts = picks_behind(evidence, size) / (PACKS * size)
    # More drafts are taken to include the model's own, as a later edition of a dump does.
    new_share = max(1 - _SAME_DRAFTS * knew.drafts / max(drafts, 1e-9), 0)
    evidence = evidence if new_share else evidence.without("pick positions")

    was = Strength(old.estimate, np.asarray(old.statistics[:, names.index("doubt")] / DOUBT_SCALE))
    had = _results_in(old.statistics, names)
    results = _newest(had, _results_in(inputs.statistics(evidence, was).statistics, names))
    strength = was
    # Most picks have nothing new, and need not wait for the prior.
    if new_share or "grade" in evidence.columns or not all(map(np.array_equal, had, results)):
        old_prior = inputs.prior(evidence, had)
        new_prior = with_grades(inputs.cards, evidence, _revised(inputs, evidence, had, results))
        placed = with_positions(inputs.cards, evidence, old_prior)
        is_placed = np.isfinite(evidence["average_pick"]) | np.isfinite(evidence["average_seen"])
        mean, doubt = _towards(was, placed, new_share * is_placed, knew.learned)
        mean += _by_new_prior(Strength(mean + knew.learned, doubt), old_prior, new_prior)
        strength = Strength(mean, doubt)
    return _blended(knew, inputs.statistics(evidence, strength, results), names)


def _revised(inputs: CardInputs, evidence: Evidence, had: Results, results: Results) -> Strength:
    """The prior under the new results.

    It reads most of a win rate from how much the card is played, and people would play a better
    card more. A change in a rate that was well known therefore counts as that of a rate alone.
    """
    change = _trust(had.reliability) * (results.win_rate - had.win_rate)
    mean, doubt = inputs.prior(evidence, results._replace(win_rate=results.win_rate - change))
    return Strength(np.asarray(mean + _STRENGTH_A_SPREAD * change), doubt)


def corrected(
    inputs: CardInputs, corrections: Mapping[str, Sequence[float]], evidence: Evidence
) -> StatisticArrays:
    """For a model with no learned part. A correction fades as better positions come."""
    strength = inputs.strength(evidence)
    statistics = inputs.statistics(evidence, strength)
    if not (corrections and "pick positions" in evidence.groups):
        return statistics
    rows = [corrections.get(card.name, (0, 1)) for card in inputs.cards.catalog]
    errors, doubts = np.array(rows, np.float32).T
    left = np.minimum(strength.doubt / doubts, 1) ** 2
    return statistics._replace(estimate=statistics.estimate + left * errors)


def _towards(was: Strength, placed: Strength, share: Floats, learned: Floats) -> Strength:
    # The learned part made up for the estimate's error, and goes as that does.
    explained = np.clip(1 - (placed.doubt / was.doubt) ** 2, 0, 1)
    return Strength(
        was.mean + share * (placed.mean - was.mean - explained * learned),
        was.doubt + share * np.minimum(placed.doubt - was.doubt, 0),
    )


def _as_stored(array: Floats) -> Floats:
    """So that the figures that a model was trained beside come out the same."""
    return array.astype(np.float16).astype(np.float32)


def _results_in(statistics: Floats, names: Sequence[str]) -> Results:
    """Undoes `CardInputs.statistics`."""
    column = dict(zip(names, _as_stored(statistics).T, strict=True))
    reliability = column["has_win_rate"]
    divisor = np.where(reliability > 0, reliability, 1)
    return Results(
        reliability,
        column["win_rate"] / divisor,
        column["color_win_rate"] / 2,
        column["has_popularity"],
        column["popularity"] / np.sqrt(divisor),
    )


def _trust(reliability: Floats) -> Floats:
    doubt = (1 - reliability) * _HALF_TRUSTED_GAMES / RATE_GAMES
    return np.asarray(reliability / (reliability + doubt))


def _share_of_new(old: Floats, new: Floats) -> Floats:
    """Figures from fewer games than the model's count for less, and missing ones for nothing."""
    return np.minimum(_trust(new) / np.maximum(_trust(old), 1e-9), 1)


def _newest(old: Results, new: Results) -> Results:
    share = _share_of_new(old.reliability, new.reliability)
    # A change in a card's games mostly says how long they were counted, unless they were too few.
    grown = new.has_popularity * (
        1 - _share_of_new(new.reliability, old.reliability * old.has_popularity)
    )
    return Results(
        np.maximum(old.reliability, new.reliability),
        old.win_rate + share * (new.win_rate - old.win_rate),
        old.color_win_rate + share * (new.color_win_rate - old.color_win_rate),
        np.maximum(old.has_popularity, new.has_popularity),
        old.popularity + grown * (new.popularity - old.popularity),
    )


def _by_new_prior(believed: Strength, old: Strength, new: Strength) -> Floats:
    """The change in a normal posterior's mean when its prior is replaced."""
    precision = np.maximum(believed.doubt**-2 - old.doubt**-2, 0)
    kept = 1 / (1 + precision * _DRIFT**2)
    # With the old prior's mean as the origin.
    pull = kept * (believed.mean - old.mean) * (precision + old.doubt**-2)

    def mean_under(prior: Strength) -> Floats:
        weight = prior.doubt**-2
        return np.asarray((pull + weight * (prior.mean - old.mean)) / (kept * precision + weight))

    return np.asarray(mean_under(new) - mean_under(old))


def _blended(knew: Knowledge, new: StatisticArrays, names: Sequence[str]) -> StatisticArrays:
    """The strength is the new one. Other inputs move less, the more drafts the model has seen."""
    old, new = knew.statistics, StatisticArrays(*map(_as_stored, new))
    by_card, by_pair = (n / (n + knew.drafts) for n in (_DRAFTS_FOR_A_CARD, _DRAFTS_FOR_ITS_PAIRS))
    at = names.index("has_pairs")
    pairs = by_pair * _share_of_new(old.statistics[:, at], new.statistics[:, at])
    # An input is 0 where it is not known.
    parts = by_card * (new.statistics != 0), pairs[:, None, None], np.quantile(pairs, 0.75)
    shares: list[Floats] = [np.asarray(part) for part in parts]
    moved = (a + share * (b - a) for a, b, share in zip(old[1:], new[1:], shares, strict=True))
    return StatisticArrays(new.estimate, *(array.astype(np.float32) for array in moved))
