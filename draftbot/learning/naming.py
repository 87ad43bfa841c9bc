"""From a player's name, as users type it, to the player."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol, runtime_checkable

from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.files.storage import BUNDLED
from draftbot.learning.environment import Environment, Player
from draftbot.learning.game_network import GameNetwork, Purpose
from draftbot.learning.players import PolicyPlayer, RandomPlayer, ScriptedPlayer
from draftbot.learning.search import Minimax, MonteCarlo

MOST_PLAYOUTS = 10_000
DEEPEST = 4
COMPILED_KINDS = ("policy", "careful")
"""Beside `learned`: with no search, and with a longer one."""
_MINIMAX_WIDTH = 3


@runtime_checkable
class Compiling(Protocol):
    """An environment that can search with a value network inside its own engine."""

    @property
    def earlier_columns(self) -> Sequence[int]:
        """Those of its features that the networks of earlier releases read."""

    def compiled_player(self, network: GameNetwork, kind: str = "learned") -> Player | None: ...


def bundled_folder(game: str) -> Path:
    return BUNDLED / "players" / game


def player_for(network: GameNetwork, environment: Environment, temperature: float = 0.0) -> Player:
    if network.purpose == Purpose.POLICY:
        return PolicyPlayer(environment, network, temperature)
    compiled = environment.compiled_player(network) if isinstance(environment, Compiling) else None
    return compiled or Minimax(environment, network, environment.search)


def network_for(environment: Environment, folder: Path | None) -> GameNetwork:
    folder = folder or bundled_folder(environment.name)
    network = GameNetwork.load(folder)
    if isinstance(environment, Compiling) and network.inputs == len(environment.earlier_columns):
        network = replace(network, columns=environment.earlier_columns)
    fits = network.columns or network.inputs == environment.layout.width
    if network.game != environment.name or not fits:
        raise FormatError(f"{folder}: this network was trained for {network.game}, not this game.")
    return network


def player_named(
    name: str, environment: Environment, extra: Mapping[str, Player] | None = None
) -> Player:
    """`extra` are the game's own players, which come before the usual ones of the same name."""
    kind, colon, detail = name.partition(":")
    if extra and name in extra:
        return extra[name]
    if name == "random":
        return RandomPlayer(environment.game)
    if name == "heuristic" and environment.script:
        return ScriptedPlayer(environment.script)
    if kind == "montecarlo":
        return MonteCarlo(environment.game, _number(name, detail, MOST_PLAYOUTS))
    if kind == "minimax":
        search = replace(
            environment.search, depth=_number(name, detail, DEEPEST), width=_MINIMAX_WIDTH
        )
        return Minimax(environment, network_for(environment, None), search)
    if kind == "learned" and bool(colon) == bool(detail):
        return player_for(
            network_for(environment, Path(detail).expanduser() if detail else None), environment
        )
    if (
        kind in COMPILED_KINDS
        and bool(colon) == bool(detail)
        and isinstance(environment, Compiling)
    ):
        network = network_for(environment, Path(detail).expanduser() if detail else None)
        return environment.compiled_player(network, kind) or player_for(network, environment)
    usual = ["random", "heuristic"] if environment.script else ["random"]
    usual += COMPILED_KINDS * isinstance(environment, Compiling)
    plain = dict.fromkeys([*usual, *(extra or ())])
    raise DraftbotError(
        f'no player "{name}". Use {", ".join(plain)}, montecarlo:N, minimax:DEPTH, learned or '
        "learned:DIR."
    )


def _number(name: str, text: str, most: int) -> int:
    if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= most):
        kind = name.partition(":")[0]
        raise DraftbotError(f'"{name}" needs a number from 1 to {most:,}, as in {kind}:2.')
    return int(text)
