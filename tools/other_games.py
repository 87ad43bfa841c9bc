"""The bundled networks of LOCM, Snap and Titans."""

from dataclasses import replace
from pathlib import Path

from draftbot.games.locm.players.drafters import TRAINED_FOR, bundled_drafter
from draftbot.lab.registry import lab_for
from draftbot.learning.lab import Request
from draftbot.learning.naming import bundled_folder
from draftbot.models.picks import saved


def _train(game: str, request: Request, folder: Path | None = None) -> None:
    folder = folder or bundled_folder(game)
    lab_for(game, request).train(folder)
    (folder / saved.PLOT).unlink()


def build_locm() -> None:
    _train("locm", Request(options={"rules": "both"}))


def build_locm_drafters() -> None:
    for pilot in TRAINED_FOR:
        request = Request(pilot=pilot, options={"rules": "both", "trains_drafter": True})
        if pilot != "max-attack":
            request = replace(request, games=24_000, generations=2)
        _train("locm", request, bundled_drafter(pilot))


def build_snap() -> None:
    _train("snap", Request())


def build_titans() -> None:
    _train("titans", Request(against_random=False))
