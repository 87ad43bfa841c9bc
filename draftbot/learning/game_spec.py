"""What a game tells the command line about itself. It is read at every start, so it stays light."""

from typing import NamedTuple

EXPERIMENTS = ("match", "train", "evolve", "discover")


class GameOption(NamedTuple):
    """An option of `draftbot lab` that belongs to one game. Its value is in `Request.options`."""

    name: str
    flag: str
    help: str
    kind: type = bool
    """`bool`, `str`, `int`, `float`, `Path` or a `StrEnum` of the choices."""
    metavar: str | None = None
    commands: tuple[str, ...] = (*EXPERIMENTS, "show")


class GameSpec(NamedTuple):
    name: str
    """Also the name of its folder."""
    commands: tuple[str, ...] = ()
    """Those of `show`, `evolve` and `discover` that it supports. All games match and train."""
    shared_options: tuple[str, ...] = ()
    """Those of `learning.lab.SHARED_OPTIONS` that it reads."""
    options: tuple[GameOption, ...] = ()
    players: str = ""
    """For the help: its players besides the usual ones."""
    drafters: str = ""
    """For the help: what `--drafters` takes."""
