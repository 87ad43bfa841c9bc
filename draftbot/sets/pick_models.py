"""Training and scoring pick models on logs. `train`, `score` and their results are public."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any

from draftbot.core.errors import DraftbotError
from draftbot.core.messages import Action, Message
from draftbot.datasets.selection import Filters
from draftbot.models.picks import saved
from draftbot.models.picks.inputs import History
from draftbot.models.picks.model import PickModel
from draftbot.models.picks.scoring import Outcomes, outcomes_of
from draftbot.models.picks.settings import Arch, Settings, require_training_packages
from draftbot.sets.logs import card_paths, log_paths, read_drafts
from draftbot.sets.ratings import remember_pick_statistics

log = logging.getLogger(__name__)

PathName = str | PathLike[str]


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


@dataclass(frozen=True)
class Training:
    """What `train` made. Both scores are on the drafts that it held out."""

    folder: Path
    score: Score
    """Against the model that was in use before."""
    training_picks: int
    epochs: int
    fine_tuned_from: str | None
    installed: list[str]
    cards_without_features: dict[str, list[str]]

    @property
    def plot(self) -> Path:
        return self.folder / saved.PLOT

    def record(self) -> dict[str, object]:
        record = self.score.record()
        record["in_use"] = record.pop("against")
        return record | {
            key: value for key, value in vars(self).items() if key not in ("folder", "score")
        }


def _score_of(name: str, outcomes: Outcomes, **more: Any) -> Score:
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
    sets = read_drafts(log_paths(logs), filters, card_paths(cards), tables)

    def measured(given: PickModel | None) -> tuple[str, Outcomes, dict[str, Any]]:
        by_set, parts = {}, []
        for drafts in sets:
            used = given or PickModel.for_set(drafts.catalog.code)
            parts.append(outcomes_of(used, [drafts], history))
            overlap = used.count_trained_on(drafts)
            by_set[drafts.catalog.code] = _score_of(used.name, parts[-1], drafts_trained_on=overlap)
        name = ", ".join(dict.fromkeys(part.model for part in by_set.values()))
        if overlap := sum(part.drafts_trained_on for part in by_set.values()):
            log.warning("%s was trained on %d of these drafts, which flatters it.", name, overlap)
        return name, Outcomes.joined(parts), {"drafts_trained_on": overlap, "by_set": by_set}

    name, outcomes, details = measured(chosen[0])
    if chosen[1]:
        other_name, other, other_details = measured(chosen[1])
        details |= _compared(outcomes, other, _score_of(other_name, other, **other_details))
    return _score_of(name, outcomes, **details)


def train(
    *logs: Any,
    out: PathName,
    cards: PathName | Iterable[PathName] = (),
    arch: str | None = None,
    base: PathName | None = None,
    from_scratch: bool = False,
    epochs: int | None = None,
    install: bool = False,
    device: str | None = None,
    since: datetime | None = None,
    min_win_rate: float | None = None,
    event: str | None = None,
    seed: int = 0,
    replace: bool = False,
) -> Training | None:
    """Train a pick model and write it to the folder `out`. Raises DraftbotError.

    A finished model in `out` is refused without `replace`. Under `torchrun` only the first
    process returns a result.
    """
    require_training_packages()
    from draftbot.models.picks.training import run  # noqa: PLC0415 (torch)

    if arch not in (None, *Arch):
        raise DraftbotError(f'no architecture "{arch}". Choose from {", ".join(Arch)}.')
    if epochs is not None and epochs < 1:
        raise DraftbotError("train for at least one epoch.")
    folder, start = Path(out), None if base is None else Path(base)
    saved.check_replaceable(folder)
    if not replace:
        saved.check_unused(folder, "model")
    filters = Filters(since, min_win_rate, event)
    sets = read_drafts(log_paths(logs), filters, card_paths(cards), start, to_train_on=True)
    chosen = None if arch is None else Arch(arch)
    result = run.train(sets, folder, Settings(chosen, start, from_scratch, epochs, seed, device))
    if result is None:
        return None
    if filters == Filters():
        remember_pick_statistics(sets)
    installed = saved.install(folder) if install else []
    assert result.in_use is not None
    in_use = ", ".join(result.in_use_names)
    before = _score_of(in_use, result.in_use, drafts_trained_on=result.in_use_overlap)
    after = _score_of(
        str(out), result.validation, **_compared(result.validation, result.in_use, before)
    )
    if result.in_use_overlap:
        log.warning(
            "%s was trained on %d of the held-out drafts, which flatters it.",
            *(in_use, result.in_use_overlap),
        )
    elif installed and after.nll > before.nll:
        problem = f"Installed, though {in_use} had the lower loss. That can be undone."
        log.warning(Message(problem, Action.UNINSTALL_MODEL(installed[0])))
    bare = {
        drafts.catalog.code: [card.name for card in drafts.catalog if not card.features]
        for drafts in sets
    }
    return Training(
        folder, after, result.training_picks, result.epochs, result.base, installed, bare
    )
