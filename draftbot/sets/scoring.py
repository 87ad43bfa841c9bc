"""Scoring pick models on logs."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from draftbot.datasets.selection import Filters
from draftbot.models.picks.inputs import History
from draftbot.models.picks.model import PickModel
from draftbot.models.picks.scoring import Outcomes, outcomes_of
from draftbot.sets.logs import PathName, card_paths, read_drafts

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Score:
    """How well a model names people's picks. Forced picks count like any other."""

    model: str
    picks: int
    drafts: int
    top1: float
    top3: float
    nll: float
    ece: float
    """The mean gap between confidence and accuracy."""
    top1_interval: tuple[float, float] | None
    """95%; None for a single draft."""
    drafts_trained_on: int = 0
    against: "Score | None" = None
    difference: float | None = None
    """This model's top-1 less that of `against`."""
    interval: tuple[float, float] | None = None
    """95%, of the difference, paired by draft."""
    by_set: Mapping[str, "Score"] = field(default_factory=dict)

    def record(self) -> dict[str, object]:
        record = {key: value for key, value in vars(self).items() if key != "by_set"}
        if self.against is None:
            return {
                k: v for k, v in record.items() if k not in ("against", "difference", "interval")
            }
        return record | {"against": self.against.record()}


def score_of(name: str, outcomes: Outcomes, **more: Any) -> Score:
    figures: dict[str, Any] = outcomes.summary()
    return Score(name, **figures, top1_interval=outcomes.top1_interval(), **more)


def _compared(outcomes: Outcomes, other: Outcomes, score_of_other: Score) -> dict[str, Any]:
    difference, interval = outcomes.against(other)
    return {"against": score_of_other, "difference": difference, "interval": interval}


def score(
    *logs: Any,
    model: PathName | None = None,
    against: PathName | None = None,
    cards: PathName | Iterable[PathName] = (),
    seen: bool = True,
    since: datetime | None = None,
    min_win_rate: float | None = None,
    event: str | None = None,
) -> Score:
    """Measure a model, by default the one in use for each set. Raises DraftbotError.

    `logs` are paths, set codes, frames or `PickTable`s. A model is a folder or `"generalist"`.
    """
    chosen = [None if given is None else PickModel(Path(given)) for given in (model, against)]
    tables = next((each.folder for each in chosen if each), None)
    filters, history = (
        Filters(since, min_win_rate, event),
        History.ORDERED if seen else History.NONE,
    )
    sets = read_drafts(logs, filters, card_paths(cards), tables)

    def measured(given: PickModel | None) -> tuple[str, Outcomes, dict[str, Any]]:
        by_set, parts = {}, []
        for drafts in sets:
            used = given or PickModel.for_set(drafts.catalog.code)
            parts.append(outcomes_of(used, [drafts], history))
            overlap = used.count_trained_on(drafts)
            by_set[drafts.catalog.code] = score_of(used.name, parts[-1], drafts_trained_on=overlap)
        name = ", ".join(dict.fromkeys(part.model for part in by_set.values()))
        if overlap := sum(part.drafts_trained_on for part in by_set.values()):
            log.warning("%s was trained on %d of these drafts, which flatters it.", name, overlap)
        return name, Outcomes.joined(parts), {"drafts_trained_on": overlap, "by_set": by_set}

    name, outcomes, details = measured(chosen[0])
    if chosen[1]:
        other_name, other, other_details = measured(chosen[1])
        details |= _compared(outcomes, other, score_of(other_name, other, **other_details))
    return score_of(name, outcomes, **details)
