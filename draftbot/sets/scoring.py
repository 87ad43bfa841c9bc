"""Scoring pick models on logs, and comparing them."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError
from draftbot.datasets.drafts import Drafts
from draftbot.datasets.frame_files import check_frame_file, write_frame
from draftbot.datasets.frames import as_pandas
from draftbot.datasets.selection import Filters
from draftbot.models.picks.functions import PickFunction, outcomes_of_function
from draftbot.models.picks.inputs import History
from draftbot.models.picks.model import PickModel
from draftbot.models.picks.scoring import Outcomes, outcomes_of
from draftbot.sets.logs import Files, PathName, card_paths, read_drafts
from draftbot.sets.predictions import SIGN, Measured, prediction_parts

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

Model = PathName | PickFunction
Interval = tuple[float, float] | None

IN_USE = "default"
_FIGURES = (
    "model", "picks", "drafts", "top1", "top3", "nll", "ece", "top1_interval", "drafts_trained_on",
)  # fmt: skip


@displayed("model difference interval nll_difference nll_interval")
@dataclass(frozen=True)
class Difference:
    """One model's figures less another's, with 95% intervals that are paired by draft."""

    score: "Score"
    """The other's."""
    difference: float
    """In top-1."""
    interval: Interval
    nll_difference: float
    nll_interval: Interval

    @property
    def model(self) -> str:
        return self.score.model

    def record(self) -> dict[str, object]:
        return self.score.record() | {k: v for k, v in vars(self).items() if k != "score"}


@displayed(
    "model picks drafts top1 top1_interval top3 nll ece",
    "comparisons",
    "model difference interval nll_difference nll_interval",
)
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
    top1_interval: Interval
    """95%; None for a single draft."""
    drafts_trained_on: int = 0
    comparisons: Sequence[Difference] = ()
    by_set: Mapping[str, "Score"] = field(default_factory=dict)
    _parts: Callable[[], Iterator[pl.DataFrame]] | None = field(default=None, compare=False)

    @property
    def against(self) -> "Score | None":
        """This and the next two are of the first comparison."""
        return self.comparisons[0].score if self.comparisons else None

    @property
    def difference(self) -> float | None:
        return self.comparisons[0].difference if self.comparisons else None

    @property
    def interval(self) -> Interval:
        return self.comparisons[0].interval if self.comparisons else None

    @property
    def predictions(self) -> "pd.DataFrame":
        """A row for each pick."""
        if self._parts is None:
            raise DraftbotError(
                "only a whole scoring has predictions. A trained model's held-out drafts "
                "are held-out.parquet in its folder."
            )
        return as_pandas(pl.concat(self._parts()))

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each model. The differences are this model's figures less that row's."""
        import pandas as pd  # noqa: PLC0415 (start-up time)

        rows = [replace(self, comparisons=()).record(), *(c.record() for c in self.comparisons)]
        return pd.DataFrame(rows).set_index("model")

    def record(self) -> dict[str, object]:
        record = {name: getattr(self, name) for name in _FIGURES}
        if self.against is None:
            return record
        return record | {
            "against": self.against.record(),
            "difference": self.difference,
            "interval": self.interval,
            "comparisons": [each.record() for each in self.comparisons],
        }


def score_of(name: str, outcomes: Outcomes, **more: Any) -> Score:
    figures: dict[str, Any] = outcomes.summary()
    return Score(name, **figures, top1_interval=outcomes.top1_interval(), **more)


def difference_of(ours: Outcomes, theirs: Outcomes, their_score: Score) -> Difference:
    return Difference(their_score, *ours.against(theirs), *ours.loss_against(theirs))


def score(
    *logs: Any,
    model: Model | None = None,
    against: Model | Iterable[Model] | Mapping[str, Model] | None = None,
    cards: Files = (),
    seen: bool = True,
    since: date | str | None = None,
    min_win_rate: float | None = None,
    event: str | None = None,
    predictions: PathName | None = None,
) -> Score:
    """Measure a model, by default the one in use for each set. Raises DraftbotError.

    `logs` are paths, set codes, frames or `PickTable`s. A model is a folder, `"generalist"`,
    `"default"` for the one in use, or a function of the pack and the pool. `against` is one model,
    several, or several by name.
    """
    if predictions is not None:
        check_frame_file(Path(predictions), SIGN)
    named = [("", IN_USE if model is None else model), *_named(against)]
    models = [(name, _opened(given)) for name, given in named]
    folders = (each.folder for _, each in models if isinstance(each, PickModel))
    tables = next((folder for folder in folders if (folder / "cards").exists()), None)
    sets = read_drafts(logs, Filters(since, min_win_rate, event), card_paths(cards), tables)
    history = History.ORDERED if seen else History.NONE
    ours, *others = ([_measured(*each, drafts, history) for drafts in sets] for each in models)

    by_name: dict[str, list[Measured]] = {}
    for place, measured in enumerate(others, 2):
        name = _name_of(measured)
        is_taken = name in by_name or (callable(models[0][1]) and name == _name_of(ours))
        by_name[f"{name} ({place})" if is_taken else name] = measured
    comparisons = [
        difference_of(_outcomes(ours), _outcomes(theirs), _total(name, theirs))
        for name, theirs in by_name.items()
    ]
    parts = partial(prediction_parts, ours, by_name)
    if predictions is not None:
        write_frame(Path(predictions), parts())
    return replace(_total(_name_of(ours), ours), comparisons=comparisons, _parts=parts)


def _named(models: Any) -> list[tuple[str, Model]]:
    """A name is empty where the model's own will do."""
    if isinstance(models, Mapping):
        return [(str(name), model) for name, model in models.items()]
    is_several = isinstance(models, Iterable) and not (isinstance(models, str) or callable(models))
    return [("", model) for model in (models if is_several else [models] * (models is not None))]


def _opened(model: object) -> PickModel | PickFunction | None:
    """None stands for the one in use."""
    if isinstance(model, str | PathLike):
        return None if str(model) == IN_USE and not Path(model).exists() else PickModel(Path(model))
    if not callable(model):
        kind = type(model).__name__
        raise DraftbotError(f"a model is a folder or a function, and not a {kind}.")
    return model


def _measured(
    name: str, model: PickModel | PickFunction | None, drafts: Drafts, history: History
) -> Measured:
    if callable(model):
        name = name or getattr(model, "__name__", type(model).__name__).strip("<>")
        outcomes = outcomes_of_function(model, name, drafts)
        return Measured(name, drafts, outcomes, np.zeros(len(drafts), bool))
    used = model or PickModel.for_set(drafts.catalog.code)
    outcomes = outcomes_of(used, [drafts], history)
    return Measured(name or used.name, drafts, outcomes, used.was_trained_on(drafts))


def _name_of(measured: Sequence[Measured]) -> str:
    return ", ".join(dict.fromkeys(each.model for each in measured))


def _outcomes(measured: Sequence[Measured]) -> Outcomes:
    return Outcomes.joined(each.outcomes for each in measured)


def _total(name: str, measured: Sequence[Measured]) -> Score:
    by_set = {
        each.drafts.catalog.code: score_of(
            each.model, each.outcomes, drafts_trained_on=int(each.trained_on.sum())
        )
        for each in measured
    }
    if overlap := sum(part.drafts_trained_on for part in by_set.values()):
        log.warning("%s was trained on %d of these drafts, which flatters it.", name, overlap)
    return score_of(name, _outcomes(measured), drafts_trained_on=overlap, by_set=by_set)
