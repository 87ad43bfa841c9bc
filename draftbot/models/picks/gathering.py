"""Gathering a set's evidence from what is stored: statistics, grades, a forecast, saved drafts."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from draftbot.cards.catalog import Catalog
from draftbot.cards.statistics import Statistics
from draftbot.cards.statistics_arrays import arrays_for, arrays_of
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.storage import home
from draftbot.models.forecast.stored import forecast_for
from draftbot.models.picks.evidence import GROUPS, Evidence

_FROM_STATISTICS = ("pick positions", "win rates", "play rates", "color pairs")


def evidence_for(
    catalog: Catalog,
    to_train_on: bool = False,
    model: Path | None = None,
    statistics: Statistics | None = None,
) -> Evidence:
    """`model` is the folder of the pick model, which has the pick positions of its drafts.

    `statistics` take the place of the stored ones.
    """
    arrays = (
        arrays_for(catalog, to_train_on, model)
        if statistics is None
        else arrays_of(statistics, catalog)
    )
    columns = {
        name: arrays.by_colors[name.removeprefix("pair_")].T if name.startswith("pair_")
        else arrays.overall[name]
        for group in _FROM_STATISTICS
        for name in GROUPS[group]
    }  # fmt: skip
    if forecast := forecast_for(catalog.code):
        columns["forecast"] = forecast.columns(catalog.cards)[0]
    # Most players have no grades or drafts here, and their readers would add to every pick's time.
    # A model is trained without grades, so that they add to it whenever they come.
    if not to_train_on and (home() / "grades").exists():
        from draftbot.cards.grades import grades_for  # noqa: PLC0415 (start-up time)

        grades = unless_damaged(lambda: grades_for(catalog.code)) or {}
        columns["grade"] = np.array([grades.get(card.name, np.nan) for card in catalog])
    evidence = Evidence(
        len(catalog),
        {
            name: np.ascontiguousarray(values, np.float32)
            for name, values in columns.items()
            if np.isfinite(values).any()
        },
    )
    # A saved draft may be an export too, and training counts its own drafts' packs anyway.
    wants_more = evidence.lacks_positions and not to_train_on and (home() / "drafts").exists()
    return _with_own_drafts(evidence, catalog) if wants_more else evidence


def own_drafts_stamp(code: str, evidence: Evidence) -> tuple[object, ...] | None:
    """Of the saved drafts that such evidence would now count. None if it takes none."""
    if not (evidence.lacks_positions or evidence.own_drafts):
        return None
    if not (home() / "drafts").exists():
        return ()
    from draftbot.datasets.own_drafts import drafts_with_people  # noqa: PLC0415 (start-up time)

    return tuple((draft.identity, len(draft.turns)) for draft in drafts_with_people(code))


def _with_own_drafts(evidence: Evidence, catalog: Catalog) -> Evidence:
    """Only what others passed counts: the player's own picks may be just our advice."""
    from draftbot.datasets.own_drafts import sightings_in_saved_drafts  # noqa: PLC0415 (start-up time)

    drafts, sightings, totals = sightings_in_saved_drafts(catalog)
    if not drafts:
        return evidence
    on_hand = np.nan_to_num(evidence["sightings"])
    sightings += on_hand
    totals += on_hand * np.nan_to_num(evidence["average_seen"])
    average = totals / np.where(sightings > 0, sightings, np.float32("nan"))
    counted = evidence.with_columns(average_seen=average.astype(np.float32), sightings=sightings)
    return replace(counted, own_drafts=drafts)
