"""The `draftbot` command, and the one place where errors become messages."""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import import_module
from keyword import iskeyword
from typing import Annotated

import typer

from draftbot.cards.arena_names import forget_arena_names
from draftbot.cli.output import complain
from draftbot.cli.wording import in_the_terminal
from draftbot.core.errors import DraftbotError, explained
from draftbot.core.libraries import missing_library
from draftbot.core.messages import framed, worded
from draftbot.core.notices import collect_notices, message_of
from draftbot.version import __version__

_HELP = """A Magic: The Gathering draft assistant.

Example: draftbot app

Example: draftbot pick "Stock Up" "Tome Blast" "Eager Glyphmage"
"""
_COMMANDS = {
    "pick": "pick", "app": "table", "watch": "table", "serve": "table",
    "overlay": "overlay",
    "review": "study", "guide": "study", "history": "study", "games": "games",
    "build": "decks", "evaluate": "decks", "compare": "decks", "draft": "decks",
    "mulligan": "mulligan",
    "train": "models", "score": "models", "fetch": "fetch", "import": "data", "ratings": "ratings",
    "sets": "table", "cards": "cards", "grades": "pages", "collect": "pages",
    "install": "models", "uninstall": "models", "lab": "lab",
}  # fmt: skip
"""Each command's module."""


def application(command: str = "") -> typer.Typer:
    """With only this command, if it is one, since setting up the others would slow a pick."""
    app = typer.Typer(
        help=_HELP,
        callback=_options,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [command] if command in _COMMANDS else _COMMANDS:
        module = import_module(f"draftbot.cli.{_COMMANDS[name]}")
        if name == "lab":
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(getattr(module, f"{name}_" if iskeyword(name) else name))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"draftbot {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


class _ToStandardError(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._warned: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = worded(message_of(record), in_the_terminal)
        if record.levelno < logging.WARNING:
            complain(message)
        elif message not in self._warned:
            self._warned.add(message)
            complain(f"Warning: {message}")


def windowed() -> None:
    """`draftbot app` for a shortcut, which has no terminal."""
    from draftbot.cli.windowed import without_terminal

    sys.argv[1:1] = ["app", "--exit-with-window"]
    with without_terminal():
        main()


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        # Imports and card tables make many lasting objects, and searching them for garbage
        # again and again slows a pick's start and stalls the server.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        if sys.argv[1:2] in (["pick"], ["history"]):
            # Their products are small, and idle BLAS threads spin on the cores that they share out.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows pipe cannot encode every card name.
            stream.reconfigure(errors="replace")
    logger = logging.getLogger("draftbot")
    logger.handlers = [_ToStandardError()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    forget_arena_names()
    try:
        with collect_notices():
            words = sys.argv[1:] if arguments is None else arguments
            application(*words[:1])(arguments, prog_name="draftbot")
    except DraftbotError as error:
        complain(framed("Error: ", error.message))
        sys.exit(2)
    except ImportError as error:
        if not (cause := missing_library(error)):
            raise
        complain(f"Error: {cause}")
        sys.exit(2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        complain(framed("Error: ", missing_library(error) or explained(error)))
        sys.exit(2)
