"""Setting a new model against the one in use, on drafts that do not favour the new one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from draftbot.core.words import counted, percent
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks.model import PickModel
from draftbot.models.picks.scoring import Outcomes, outcomes_of

_ENOUGH_DRAFTS = 10
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Matchup:
    """Both models on the same drafts of one set."""

    code: str
    in_use: str
    ours: Outcomes
    theirs: Outcomes
    ours_trained_on: int
    """Of these drafts. A fine-tuned model has learned those of the model that it came from."""
    theirs_trained_on: int

    @property
    def objection(self) -> str:
        """Why the new model should not replace the other; empty if it should."""
        new, old = self.ours.summary(), self.theirs.summary()
        drafts = counted(int(new["drafts"]), "held-out draft")
        scores = (
            f"top-1 {percent(new['top1'])} and loss {new['nll']:.3f}, against "
            f"{percent(old['top1'])} and {old['nll']:.3f}, on {drafts}"
        )
        if new["top1"] < old["top1"] or new["nll"] > old["nll"] + _ROUNDING:
            flattered = (
                f" Too few were new to both: {self.in_use} was trained on "
                f"{self.theirs_trained_on} of them, which flatters it."
            )
            return (
                f"On {self.code} it scores worse than {self.in_use}, which is in use: {scores}."
                + flattered * (self.theirs_trained_on > 0)
            )
        if self.ours_trained_on > self.theirs_trained_on:
            return (
                f"On {self.code} it cannot be compared with {self.in_use}, which is in use: it has "
                f"{scores}, but the model that it was tuned from had learned those drafts."
            )
        return ""


def matchups(model: PickModel, held_out: Sequence[Drafts]) -> list[Matchup]:
    return [_matchup(model, drafts) for drafts in held_out if len(drafts)]


def _matchup(model: PickModel, held_out: Drafts) -> Matchup:
    in_use = PickModel.for_set(held_out.catalog.code)
    ours, theirs = model.was_trained_on(held_out), in_use.was_trained_on(held_out)
    chosen = ~ours & ~theirs
    if chosen.sum() < _ENOUGH_DRAFTS:
        # The others that are added can only favour the model in use, so a win is still a win.
        chosen |= theirs
    if not chosen.any():
        chosen = ~chosen
    drafts = held_out.subset(np.flatnonzero(chosen))
    return Matchup(
        drafts.catalog.code,
        in_use.name,
        outcomes_of(model, [drafts]),
        outcomes_of(in_use, [drafts]),
        int(ours[chosen].sum()),
        int(theirs[chosen].sum()),
    )
