"""The list of games. Each has a `spec.SPEC` in its folder, and a `LAB`; see docs/adding-a-game.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from draftbot.core.errors import DraftbotError
from draftbot.core.messages import Action
from draftbot.learning.game_spec import GameSpec

if TYPE_CHECKING:
    from draftbot.learning.lab import Lab, Request

LAB_MODULES = {
    # Magic's lab plays drafted decks, which its own folder knows nothing of.
    "magic": "draftbot.lab.magic",
    "locm": "draftbot.games.locm.lab",
    "snap": "draftbot.games.snap.lab",
    "titans": "draftbot.games.titans.lab",
    # This one reads and writes `.net` files, whose module is above the games.
    "rftg": "draftbot.lab.rftg",
}
GAMES: dict[str, GameSpec] = {
    name: import_module(f"draftbot.games.{name}.spec").SPEC for name in LAB_MODULES
}
_OPTIONAL_COMMANDS = {
    "show": "a transcript",
    "evolve": "deck evolution",
    "discover": "card discovery",
}


def games_with(command: str) -> list[str]:
    return [
        name
        for name, spec in GAMES.items()
        if command in spec.commands or command not in _OPTIONAL_COMMANDS
    ]


def lab_for(game: str, request: "Request", command: str = "match") -> "Lab":
    """Refuses a command or an option that the game does not have."""
    if game not in (able := games_with(command)):
        choices = f"{', '.join(able[:-1])} or {able[-1]}"
        what = _OPTIONAL_COMMANDS.get(command, "this experiment")
        raise DraftbotError(f"{what} is not available for {game}. Use {choices}.")
    allowed = {option.name for option in GAMES[game].options}
    for name in request.options:
        if name not in allowed:
            raise DraftbotError(f"an option means nothing in {game}.", Action.LEAVE_OUT(name))
    lab: Lab = import_module(LAB_MODULES[game]).LAB(request)
    return lab
