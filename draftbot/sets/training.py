"""Training on logs. It writes to one folder, and changes no advice unless it is asked to install."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from draftbot.cards.statistics import statistics_path, write_statistics
from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.files.storage import atomic_folder
from draftbot.datasets.drafts import Drafts
from draftbot.datasets.frames import frame_of
from draftbot.datasets.importing import without_keeping
from draftbot.datasets.pick_counts import pick_statistics
from draftbot.datasets.selection import Filters, select
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.tables import GAMES, PICKS, write_table
from draftbot.drafting.boosters import boosters_path, from_first_packs, write_boosters
from draftbot.models.evaluator.set_fit import fit_path, write_fit
from draftbot.models.picks import saved
from draftbot.models.picks.matchup import Matchup, matchups
from draftbot.models.picks.model import PickModel
from draftbot.models.picks.scoring import Outcomes
from draftbot.models.picks.settings import Arch, Settings, require_training_packages
from draftbot.sets.installing import install_unless, objections_to
from draftbot.sets.logs import (
    Files,
    KnownCards,
    PathName,
    card_paths,
    drafts_of,
    logs_named,
    without_exports,
)
from draftbot.sets.results import (
    EvaluatorFit,
    TooFewGamesError,
    fit_evaluator,
    read_games,
    record_of_all,
)
from draftbot.sets.scoring import Score, difference_of, score_of

if TYPE_CHECKING:
    from draftbot.models.picks.training.run import Fitted

log = logging.getLogger(__name__)

_DRAFTS_A_PART = 500


@displayed("folder training_picks epochs fine_tuned_from installed score evaluators")
@dataclass(frozen=True)
class Training:
    """What `train` made. From games alone it has no pick model, and so no `score` or `plot`."""

    folder: Path
    score: Score | None = None
    """On held-out drafts, against the model that was in use before."""
    training_picks: int = 0
    epochs: int = 0
    fine_tuned_from: str | None = None
    cards_without_features: dict[str, list[str]] = field(default_factory=dict)
    sets: list[str] = field(default_factory=list)
    """The pick model's."""
    objections: dict[str, str] = field(default_factory=dict)
    """By set, why it should not replace the model in use."""
    installed: list[str] = field(default_factory=list)
    """The sets for which the pick model or the evaluator was."""
    evaluators: list[EvaluatorFit] = field(default_factory=list)
    """One for each set that had games."""

    @property
    def plot(self) -> Path | None:
        return self.folder / saved.PLOT if self.score else None

    def record(self) -> dict[str, object]:
        record: dict[str, object] = {"model": str(self.folder)}
        record |= self.score.record() if self.score else {}
        record["in_use"] = record.pop("against", None)
        record.pop("comparisons", None)
        own = ("folder", "score", "evaluators")
        record |= {key: value for key, value in vars(self).items() if key not in own}
        return record | {"evaluator": record_of_all(self.evaluators)}


def train(
    *logs: Any,
    out: PathName,
    cards: Files = (),
    arch: str | None = None,
    base: PathName | None = None,
    from_scratch: bool = False,
    epochs: int | None = None,
    install: bool = False,
    force: bool = False,
    device: str | None = None,
    since: date | str | None = None,
    min_win_rate: float | None = None,
    event: str | None = None,
    seed: int = 0,
    replace: bool = False,
) -> Training | None:
    """Train a pick model on drafts, fit the evaluator to games, and write them to the folder `out`.

    Raises DraftbotError.

    A finished model in `out` is refused without `replace`. One that is worse than the model in use
    is written, but installing it is refused without `force`. Under `torchrun` only the first
    process returns a result.
    """
    if arch not in (None, *Arch):
        raise DraftbotError(f'no architecture "{arch}". Choose from {", ".join(Arch)}.')
    if epochs is not None and epochs < 1:
        raise DraftbotError("train for at least one epoch.")
    folder, start = Path(out), None if base is None else Path(base)
    saved.check_replaceable(folder)
    if not replace:
        saved.check_unused(folder, "model")
    settings = Settings(Arch(arch) if arch else None, start, from_scratch, epochs, seed, device)
    result = _trained(logs, folder, settings, Filters(since, min_win_rate, event), cards)
    return installed(result, force) if result and install else result


def installed(result: Training, force: bool = False) -> Training:
    """Raises DraftbotError if the pick model is worse for every set, and nothing else is installed."""
    codes = install_unless(result.folder, {} if force else result.objections, force)
    return replace(result, installed=codes)


@without_keeping()
def _read(
    given: Sequence[Any], filters: Filters, cards: KnownCards
) -> tuple[list[Drafts], list[EvaluatorFit]]:
    """The games are fitted at once, so that their memory is free for the pick model."""
    logs, sets = logs_named(given), []
    if logs.codes or logs.of_kind(PICKS) or not logs.of_kind(GAMES):
        require_training_packages()
        if not (sets := drafts_of(logs, filters, cards, to_train_on=True)):
            raise FormatError(f"{', '.join(map(str, given))}: holds no picks and no games.")
    played, fits = read_games(without_exports(select(logs.of_kind(GAMES), filters)), cards), []
    drafted = [drafts.catalog.code for drafts in sets]
    for games in played:
        if drafted and games.catalog.code not in drafted:
            raise FormatError(
                f"{games.source}: its games are of {games.catalog.code}, and the drafts of "
                f"{', '.join(drafted)}. Train on it by itself."
            )
    for games in played:
        try:
            fits.append(fit_evaluator(games.catalog, games.log, games.source))
        except TooFewGamesError as error:
            if not sets:
                raise
            log.warning(error.message)
    return sets, fits


def _trained(
    logs: Sequence[Any], out: Path, settings: Settings, filters: Filters, cards: Files
) -> Training | None:
    sets, fits = _read(logs, filters, KnownCards(card_paths(cards), settings.base))
    if not sets:
        if settings.arch or settings.base or settings.from_scratch or settings.epochs:
            log.warning("The logs hold no drafts, so the options for a pick model do nothing.")
        with atomic_folder(out) as folder:
            _write_fits(fits, folder)
        return Training(out, evaluators=fits)
    from draftbot.models.picks.training.run import fit  # noqa: PLC0415 (torch)

    if (fitted := fit(sets, out, settings)) is None:
        return None
    log.info("Saving the model to %s.", out)
    saved.check_replaceable(out)
    with atomic_folder(out) as folder:
        compared = _write_pick_model(fitted, folder)
        _write_fits(fits, folder)
    fitted.checkpoint.discard()
    return Training(
        out,
        _score_against_in_use(str(out), compared),
        sum(drafts.pick_count for drafts in fitted.training),
        len(fitted.epochs),
        fitted.base,
        {d.catalog.code: [card.name for card in d.catalog if not card.features] for d in sets},
        list(fitted.manifest.vocabulary),
        objections_to(PickModel(out), compared),
        evaluators=fits,
    )


def _write_fits(fits: Sequence[EvaluatorFit], folder: Path) -> None:
    for each in fits:
        write_fit(fit_path(folder, each.set), each.fit)


def _write_pick_model(fitted: "Fitted", folder: Path) -> list[Matchup]:
    """With all that using or installing it needs, so that nothing goes into the home."""
    fitted.write(folder)
    for drafts in fitted.training:
        write_statistics(statistics_path(folder, drafts.catalog.code), pick_statistics(drafts))
        if boosters := from_first_packs(drafts):
            write_boosters(boosters_path(folder, drafts.catalog.code), boosters)
    parts = (frame_of(part) for d in fitted.validation for part in d.in_chunks(_DRAFTS_A_PART))
    write_table(folder / saved.HELD_OUT, PICKS, parts, saved.HELD_OUT, Skipped())
    # Measured through the saved files, so the figures are those that a user will get.
    compared = matchups(PickModel(folder), fitted.validation)
    curves = {
        "this model": Outcomes.joined(each.ours for each in compared),
        "model in use": Outcomes.joined(each.theirs for each in compared),
    }
    fitted.plot(folder, curves)
    return compared


def _score_against_in_use(name: str, compared: Sequence[Matchup]) -> Score:
    ours = Outcomes.joined(each.ours for each in compared)
    theirs = Outcomes.joined(each.theirs for each in compared)
    in_use = ", ".join(dict.fromkeys(each.in_use for each in compared))
    if overlap := sum(each.theirs_trained_on for each in compared):
        log.warning(
            "%s was trained on %d of the held-out drafts, which flatters it.", in_use, overlap
        )
    before = score_of(in_use, theirs, drafts_trained_on=overlap)
    return score_of(
        name,
        ours,
        drafts_trained_on=sum(each.ours_trained_on for each in compared),
        comparisons=[difference_of(ours, theirs, before)],
    )
