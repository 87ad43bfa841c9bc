"""What the evaluator has learned from one set's own games, and where that is kept."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from draftbot.cards.mana import COLOR_PAIRS
from draftbot.core.arrays import Doubles, Indices
from draftbot.core.files.recovery import first_readable
from draftbot.core.files.storage import (
    BUNDLED,
    code_in,
    expecting_shape,
    home,
    read_document,
    set_path,
    write_document,
)
from draftbot.core.messages import Action, Message

log = logging.getLogger(__name__)

KIND = "evaluator-fit"
VERSION = 1
FOLDER = "evaluators"
INSTALLED_SUFFIX = ".installed.json.gz"

_BY_CARD = ("replaced", "errors", "reach", "sample")
_ARRAYS = ("worth", *_BY_CARD, "pairs", "partners", "synergies")
_DECIMALS = 4


@dataclass(frozen=True, eq=False)
class SetFit:
    """Values are in log odds."""

    games: int
    names: Sequence[str]
    worth: Doubles
    """[card, pair]: what a copy adds, in place of that share of the prior's worth."""
    replaced: Doubles
    """Each card's share of its known games that are the fit's own. Where that is all of them,
    statistics that are counted from the same games later move nothing."""
    errors: Doubles
    reach: Doubles
    """Each card's mean `Reading.reach` in the decks that played it; near 1 if those were few."""
    sample: Doubles
    """The games in hand behind each card's worth, the prior's included."""
    pairs: Doubles
    """As `worth` is, with the mean of `replaced`."""
    build: Mapping[str, float]
    """What is added to the weights of `FITTED_TERMS`."""
    partners: Indices
    """[2, synergy]"""
    synergies: Doubles
    trial: "SetFit | None" = None
    """The same without the held-out drafts, for a later fit to be compared with."""
    objection: str = ""
    """Why it was not to be used when it was judged, with both scores."""
    rival_games: int = 0
    """Of the fit that was in use then."""
    beats_prior: bool = True

    def objection_beside(self, in_use: "SetFit | None") -> str:
        """Why it should not replace that one, which may not be the one that it was judged against."""
        games = in_use.games if in_use else 0
        if not self.beats_prior or games == self.rival_games:
            return self.objection
        if games > max(self.games, 0 if self.objection else self.rival_games):
            return f"It was fitted to {games:,} games, and this one to {self.games:,}."
        return ""

    def rounded(self) -> "SetFit":
        """Far beyond what games can tell, and to a small file."""
        arrays = {name: getattr(self, name).round(_DECIMALS) for name in _ARRAYS}
        build = {name: round(weight, _DECIMALS) for name, weight in self.build.items()}
        return replace(self, **arrays, build=build)


def fit_path(root: Path, code: str) -> Path:
    """Under the bundle, a trained model's folder, or the home, where a fetch writes it."""
    return set_path(root / FOLDER, code, ".json.gz")


def installed_path(code: str) -> Path:
    return set_path(home() / FOLDER, code, INSTALLED_SUFFIX)


def fitted_sets(folder: Path) -> list[str]:
    """Those for which a trained model's folder has a fit."""
    return sorted(code_in(path.name) for path in (folder / FOLDER).glob("[!.]*.json.gz"))


def fit_for(code: str, model: Path | None = None) -> SetFit | None:
    """The one in use. A model's own is passed over if what it lost to is still in use."""
    own = model and first_readable([fit_path(model, code)], read_fit)
    if own and not own.objection:
        return own
    in_use = first_readable([installed_path(code)], read_fit) or default_fit(code)
    if not own:
        return in_use
    if not (objection := own.objection_beside(in_use)):
        return own
    problem = f"The evaluator of {model} is passed over for the one in use. {objection}"
    log.warning(Message(problem, Action.INSIST_ON_MODEL(str(model))))
    return in_use


def default_fit(code: str) -> SetFit | None:
    """The one in use while none is installed."""
    return first_readable([fit_path(home(), code), fit_path(BUNDLED, code)], read_fit)


def write_fit(path: Path, fit: SetFit) -> None:
    body = {"names": list(fit.names), "colors": COLOR_PAIRS, **_as_json(fit)}
    body |= {name: getattr(fit, name) for name in ("objection", "rival_games", "beats_prior")}
    write_document(path, KIND, VERSION, body | {"trial": fit.trial and _as_json(fit.trial)})


def _as_json(fit: SetFit) -> dict[str, Any]:
    arrays = {name: getattr(fit, name).tolist() for name in _ARRAYS}
    return {"games": fit.games, "build": dict(fit.build), **arrays}


def read_fit(path: Path) -> SetFit:
    with expecting_shape(path, KIND):
        stored = read_document(path, KIND, VERSION)
        names = [*map(str, stored["names"])]
        return replace(
            _from_json(stored, names),
            trial=stored["trial"] and _from_json(stored["trial"], names),
            objection=str(stored["objection"]),
            rival_games=int(stored["rival_games"]),
            beats_prior=not stored["objection"] or bool(stored["beats_prior"]),
        )


def _from_json(stored: Mapping[str, Any], names: list[str]) -> SetFit:
    def array(name: str, *shape: int) -> Doubles:
        if not np.isfinite(values := np.array(stored[name], float).reshape(shape)).all():
            raise ValueError(f"its {name} are not all numbers")
        return values

    size, synergies = len(names), len(stored["synergies"])
    build = {str(name): float(weight) for name, weight in stored["build"].items()}
    if not all(map(math.isfinite, build.values())):
        raise ValueError("its weights are not all numbers")
    replaced, errors, reach, sample = (array(name, size) for name in _BY_CARD)
    return SetFit(
        int(stored["games"]),
        names,
        array("worth", size, len(COLOR_PAIRS)),
        replaced,
        errors,
        reach,
        sample,
        array("pairs", len(COLOR_PAIRS)),
        build,
        np.arange(size)[array("partners", 2, synergies).astype(np.int64)],
        array("synergies", synergies),
    )
