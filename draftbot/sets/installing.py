"""Making a trained model the default for its sets, and undoing that."""

import logging
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from draftbot.core.errors import DraftbotError
from draftbot.core.files.installs import undo_last, undoable
from draftbot.core.files.storage import atomic_folder, check_seal, code_in, home, set_code
from draftbot.core.messages import Action, Message
from draftbot.datasets.selection import Filters
from draftbot.models.context import pick_model_in
from draftbot.models.evaluator.set_fit import (
    SetFit,
    fit_for,
    fit_path,
    fitted_sets,
    installed_path,
    read_fit,
    write_fit,
)
from draftbot.models.picks import saved
from draftbot.models.picks.matchup import Matchup, matchups
from draftbot.models.picks.model import PickModel
from draftbot.sets.logs import PathName, read_drafts

log = logging.getLogger(__name__)


def install(model: PathName, *, force: bool = False) -> list[str]:
    """Make a copy of a trained model the default for its sets, and give their codes.

    It is first set against the model in use, on the drafts that its training held out. Without
    `force`, a set where it is worse is left as it is, and if that is every set, it raises
    DraftbotError.
    """
    if not (opened := pick_model_in(folder := Path(model))):
        if not (codes := install_unless(folder, {}, force)):
            raise DraftbotError(f"nothing of {model} was installed.")
        return codes
    for part in opened.folder.iterdir():
        check_seal(part, "Copy or train the model again.")
    if not opened.manifest.vocabulary:
        raise DraftbotError("the generalist answers wherever no other model does; see uninstall.")
    if force:
        return install_unless(opened.folder, {}, force)
    if not (path := opened.folder / saved.HELD_OUT).exists():
        problem = f"{model} kept no held-out drafts, so it is not compared with the model in use."
        log.warning(Message(problem, Action.COMPARE_MODEL(str(model))))
        return install_unless(opened.folder, {})
    held_out = read_drafts([path], Filters(), (), opened.folder)
    return install_unless(opened.folder, objections_to(opened, matchups(opened, held_out)))


def objections_to(model: PickModel, compared: Sequence[Matchup]) -> dict[str, str]:
    """By set, why it should not become the default there."""
    found = {each.code: each.objection for each in compared}
    reasons = {
        code: found.get(code, f"Of {code} it had no draft to hold out, so it was not measured.")
        for code in model.manifest.vocabulary
    }
    return {code: reason for code, reason in reasons.items() if reason}


def install_unless(folder: Path, objections: Mapping[str, str], force: bool = False) -> list[str]:
    """The pick model for each of its sets that has no objection, and each fit that is better.

    Raises DraftbotError if there are objections and nothing is installed.
    """
    model, fits = pick_model_in(folder), _fits_to_install(folder, force)
    codes = [code for code in model.manifest.vocabulary if code not in objections] if model else []
    if model and objections:
        where = f" for {', '.join(objections)}" if codes else ""
        what = f"The pick model of {model.name}" if fits else model.name
        problem = f"{what} was not installed{where}. {' '.join(objections.values())}"
        if not (codes or fits):
            raise DraftbotError(problem, Action.INSIST_ON_MODEL(model.name))
        log.warning(Message(problem, Action.INSIST_ON_MODEL(model.name)))
    for code in (every := [*dict.fromkeys([*codes, *fits])]):
        paths = [saved.installed_folder(code)] * (code in codes)
        with undoable(code, paths + [installed_path(code)] * (code in fits)):
            if code in codes:
                _copy_for_set(folder, code)
            if code in fits:
                write_fit(installed_path(code), fits[code])
    return every


def _fits_to_install(folder: Path, force: bool) -> dict[str, SetFit]:
    fits = {}
    for code in fitted_sets(folder):
        fit = read_fit(fit_path(folder, code))
        if force or not (objection := fit.objection_beside(fit_for(code))):
            fits[code] = fit
        else:
            problem = f"The evaluator in use for {code} is kept. {objection}"
            log.warning(Message(problem, Action.INSIST_ON_MODEL(str(folder))))
    return fits


def _copy_for_set(folder: Path, code: str) -> None:
    """Without its other sets' files, which would outlast the uninstalling of those."""

    def of_other_sets(parent: str, names: list[str]) -> list[str]:
        is_by_set = Path(parent) != folder and Path(parent).name in saved.FOLDERS_BY_SET
        return [name for name in names if is_by_set and code_in(name) != code]

    with atomic_folder(saved.installed_folder(code)) as scratch:
        shutil.copytree(folder, scratch, ignore=of_other_sets, dirs_exist_ok=True)


def uninstall(code: str, *, last: bool = False) -> list[str]:
    """Undo all that was installed for a set, or with `last` only the latest install.

    With nothing installed, and without `last`, it removes the evaluator that a fetch fitted.
    Gives the stored files that were removed or put back. Raises DraftbotError if there are none.
    """
    code = set_code(code)
    paths = undo_last(code)
    if not (last and paths):
        while earlier := undo_last(code):
            paths += earlier
        # Earlier releases kept no record of installing one.
        if (model := saved.installed_folder(code)).exists():
            shutil.rmtree(model)
            paths.append(model)
        if (fit := installed_path(code)).exists():
            fit.unlink()
            paths.append(fit)
    if not (paths or last) and (fit := fit_path(home(), code)).exists():
        fit.unlink()
        paths.append(fit)
    if not paths:
        raise DraftbotError(f"nothing is installed for {code}.")
    return sorted({path.relative_to(home()).as_posix() for path in paths})
