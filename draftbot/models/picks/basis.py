"""In a sentence each: what the advice for a set rests on, and how to get more."""

from typing import NamedTuple

from draftbot.cards.catalog import Catalog
from draftbot.cards.mana import BASIC_LANDS
from draftbot.cards.set_names import NO_SET
from draftbot.cards.statistics import Statistics
from draftbot.cards.store import is_private_cube
from draftbot.core.messages import Action, Message
from draftbot.core.words import counted
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.saved import Manifest

SPELLS_A_GAME = 9
"""About how many different cards, basic lands aside, reach a player's hand in a game."""
_SAME_GAMES = 1.5
_WORDS = {
    "pick positions": "how early people take each card",
    "color pairs": "results by colour pair",
    "grades": "your grades",
    "self-play": "a forecast of their win rates",
}


class Basis(NamedTuple):
    rests_on: str
    how_to_improve: str
    """Empty if there is nothing more to be had."""


def _real_games(statistics: Statistics, fitted: int) -> str:
    """Empty if there are none. The tables count each card's games, so their number is an estimate.

    `fitted` are those that the evaluator was fitted to.
    """
    rated = [real for name, real in statistics.items() if name not in BASIC_LANDS.values()]
    counts = [real.gih_games for real in rated if real.gih_win_rate is not None]
    games = max([sum(counts) // SPELLS_A_GAME, *counts])
    if fitted and games < _SAME_GAMES * fitted:
        return f"the decks of {counted(fitted, 'real game')}"
    rounded = round(games, 2 - len(str(games)))
    found = f"about {counted(rounded, 'real game')}" if games else "real win rates" * bool(counts)
    return f"{found} (with the decks of {fitted:,})" if fitted else found


def _passed(own_drafts: int) -> str:
    return f"what was passed in {own_drafts} of your drafts"


def basis_of_decks(statistics: Statistics, fitted: int = 0, own_drafts: int = 0) -> str:
    games = _real_games(statistics, fitted)
    if not own_drafts:
        return f"Based on {games or 'the cards alone, with no real games'}."
    passed = _passed(own_drafts)
    return f"Based on {games or 'the cards'} and {passed}{', with no real games' * (not games)}."


def _listed(parts: list[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def _basis_of_learned(drafts: int, code: str, evidence: Evidence, games: str) -> Basis:
    learned = counted(drafts, "draft") if drafts else "people's picks"
    parts = [f"{learned} of {code}", games, _WORDS["grades"] * ("grades" in evidence.groups)]
    advice = Message("")
    if not (games or code == NO_SET or is_private_cube(code)):
        advice = Message("Real results will add to it.", Action.FETCH(code))
    return Basis(f"Based on {_listed([*filter(None, parts)])}.", advice)


def basis_of(
    manifest: Manifest,
    catalog: Catalog,
    evidence: Evidence,
    statistics: Statistics,
    fitted: int = 0,
) -> Basis:
    code, groups, games = catalog.code, evidence.groups, _real_games(statistics, fitted)
    if fitted and "win rates" not in groups:
        groups = ["win rates", *groups]
    if manifest.ids(catalog).any():
        return _basis_of_learned(manifest.drafts_of(catalog), code, evidence, games)
    if manifest.shape["arch"] != "context":
        advice = Message("The generalist knows every set.", Action.LEAVE_OUT("model"))
        return Basis(f"This model knows no card of {code}, so its advice is a guess.", advice)
    has_positions = not evidence.lacks_positions
    words = _WORDS | {"win rates": games}
    if evidence.own_drafts:
        words["pick positions"] = _passed(evidence.own_drafts)
    elif not has_positions:
        words["pick positions"] = "the picks of a few drafts"
    # Real results leave the forecast no say.
    hidden = {"play rates", "self-play"} if "win rates" in groups else {"play rates"}
    parts = ["the cards' text", *(words.get(g, g) for g in groups if g not in hidden)]
    listed = _listed(parts) if parts[1:] else f"{parts[0]} alone"
    if code == NO_SET or (has_positions and "color pairs" in groups):
        advice = Message("")
    elif is_private_cube(code):
        advice = Message("" if has_positions else "Each draft that you finish adds to it.")
    elif "win rates" in groups:
        advice = Message("17Lands' public data may have more.", Action.FETCH(code))
    elif has_positions:
        advice = Message(
            "Real results will add to it once 17Lands has published them.", Action.FETCH(code)
        )
    else:
        advice = Message(
            "Each draft that you finish adds to it, and so will real results once 17Lands has "
            "published them.",
            Action.FETCH(code),
        )
    return Basis(f"Based on {listed}.", advice)
