"""From a player's name, as users type it, to the player."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from draftbot.errors import DraftbotError, FormatError
from draftbot.learning.players import PolicyPlayer, RandomPlayer, ScriptedPlayer
from draftbot.learning.search import Minimax, MonteCarlo
from draftbot.learning.setting import Player, Setting
from draftbot.models.game_network import GameNetwork, Purpose
from draftbot.storage import BUNDLED

MOST_PLAYOUTS = 10_000
DEEPEST = 4
_MINIMAX_WIDTH = 3


def bundled_folder(game: str) -> Path:
    return BUNDLED / "players" / game


def player_for(network: GameNetwork, setting: Setting, temperature: float = 0.0) -> Player:
    if network.purpose == Purpose.POLICY:
        return PolicyPlayer(setting, network, temperature)
    return Minimax(setting, network, setting.search)


def network_for(setting: Setting, folder: Path | None) -> GameNetwork:
    folder = folder or bundled_folder(setting.name)
    network = GameNetwork.load(folder)
    if (network.game, network.inputs) != (setting.name, setting.layout.width):
        raise FormatError(f"{folder}: this network was trained for {network.game}, not this game.")
    return network


def player_named(name: str, setting: Setting, own: Mapping[str, Player] | None = None) -> Player:
    """`own` are the game's own players, which come before the usual ones of the same name."""
    kind, colon, detail = name.partition(":")
    if own and name in own:
        return own[name]
    if name == "random":
        return RandomPlayer(setting.game)
    if name == "heuristic" and setting.script:
        return ScriptedPlayer(setting.script)
    if kind == "montecarlo":
        return MonteCarlo(setting.game, _number(name, detail, MOST_PLAYOUTS))
    if kind == "minimax":
        search = replace(setting.search, depth=_number(name, detail, DEEPEST), width=_MINIMAX_WIDTH)
        return Minimax(setting, network_for(setting, None), search)
    if kind == "learned" and bool(colon) == bool(detail):
        return player_for(
            network_for(setting, Path(detail).expanduser() if detail else None), setting
        )
    plain = dict.fromkeys(["random", *["heuristic"] * bool(setting.script), *(own or ())])
    raise DraftbotError(
        f'no player "{name}". Use {", ".join(plain)}, montecarlo:N, minimax:DEPTH, learned or '
        "learned:DIR."
    )


def _number(name: str, text: str, most: int) -> int:
    if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= most):
        kind = name.partition(":")[0]
        raise DraftbotError(f'"{name}" needs a number from 1 to {most:,}, as in {kind}:2.')
    return int(text)
