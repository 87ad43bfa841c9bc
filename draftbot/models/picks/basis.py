"""In a sentence each: what the advice for a set rests on, and how to get more."""

from typing import NamedTuple

from draftbot.cards.catalog import Catalog
from draftbot.core.messages import Action, Message
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.saved import Manifest

_WORDS = {
    "color pairs": "results by colour pair",
    "grades": "your grades",
    "self-play": "a forecast of their win rates",
}


class Basis(NamedTuple):
    rests_on: str
    how_to_improve: str
    """Empty if there is nothing more to be had."""


def basis_of(manifest: Manifest, catalog: Catalog, evidence: Evidence) -> Basis:
    code, groups = catalog.code, evidence.groups
    if manifest.ids(catalog).any():
        drafts = manifest.training.get("drafts", {}).get(code)
        learned = f"{drafts:,} drafts" if drafts else "people's picks"
        return Basis(f"The advice rests on a model trained on {learned} of {code}.", "")
    if manifest.shape["arch"] != "context":
        advice = Message("The generalist knows every set.", Action.LEAVE_OUT("model"))
        return Basis(f"This model knows no card of {code}, so its advice is a guess.", advice)
    has_positions = not evidence.lacks_positions
    words = _WORDS.copy()
    if evidence.own_drafts:
        words["pick positions"] = f"what was passed in {evidence.own_drafts} of your drafts"
    elif not has_positions:
        words["pick positions"] = "pick positions in a few drafts"
    # Real results leave the forecast no say.
    hidden = {"play rates", "self-play"} if "win rates" in groups else {"play rates"}
    *others, last = ["the cards' text", *(words.get(g, g) for g in groups if g not in hidden)]
    listed = f"{', '.join(others)} and {last}" if others else f"{last} alone"
    if has_positions and "color pairs" in groups:
        advice = Message("")
    elif "win rates" in groups or has_positions:
        advice = Message("17Lands' public data has more.", Action.FETCH(code))
    else:
        advice = Message(
            "Each draft that you finish adds to it, and so will real results once 17Lands has "
            "published them.",
            Action.FETCH(code),
        )
    return Basis(f"The advice rests on {listed}.", advice)
