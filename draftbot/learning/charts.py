"""Pictures of learning, evolution and discovery."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from draftbot.core.errors import DraftbotError
from draftbot.core.files.storage import atomic_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = (".png", ".svg", ".pdf")
_MOST_CARDS = 40
_MOST_LINES = 12


def check_chart(path: Path) -> None:
    """To be called before the long work whose result would be drawn."""
    if path.suffix.lower() not in _FORMATS:
        raise DraftbotError(f"{path}: a chart's name must end in {', '.join(_FORMATS)}.")
    if find_spec("matplotlib") is None:
        raise DraftbotError("charts need Matplotlib: pip install matplotlib")
    folder = next(folder for folder in path.absolute().parents if folder.exists())
    if path.is_dir() or not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise DraftbotError(f"{path}: a chart cannot be written there. Give another file.")


@contextmanager
def _chart(path: Path, height: float) -> Iterator["Axes"]:
    from matplotlib import rc_context  # noqa: PLC0415 (optional)
    from matplotlib.figure import Figure  # noqa: PLC0415 (optional)

    # Otherwise a name with two dollar signs would be read as a formula.
    with rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(9, height), layout="constrained")
        axes = figure.subplots()
        axes.grid(alpha=0.3)
        yield axes
        with atomic_file(path) as scratch:
            figure.savefig(scratch, dpi=90, format=path.suffix[1:].lower())


def _label(name: str, most: int) -> str:
    """Matplotlib would quote a control character, unescaped, in a warning that it has no glyph."""
    return "".join(letter if letter.isprintable() else "?" for letter in name[:most])


def plot_learning(path: Path, history: Sequence[Mapping[str, Any]]) -> None:
    with _chart(path, 4.5) as axes:
        games = np.array([generation["games"] for generation in history])
        best, random, promoted = (
            np.array([generation[key] for generation in history])
            for key in ("win_rate_vs_best", "win_rate_vs_random", "promoted")
        )
        axes.plot(games, 100 * random, "s-", label="against random")
        axes.plot(games, 100 * best, "o--", label="against the best so far")
        axes.plot(games[promoted], 100 * best[promoted], "k*", markersize=13, label="promoted")
        axes.axhline(50, color="grey", linewidth=1)
        axes.set(title="Learning curve", xlabel="Training games", ylabel="Games won, %")
        axes.legend(frameon=False)


def plot_effects(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    """`rows` run from the best card down. Of many, only the two ends are drawn."""
    half = _MOST_CARDS // 2
    shown = [*rows[:half], *rows[half:][-half:]][::-1]
    with _chart(path, 1.5 + 0.22 * len(shown)) as axes:
        effects = 100 * np.array([row["effect"] for row in shown])
        errors = np.abs(100 * np.array([row["interval"] for row in shown]).T - effects)
        axes.errorbar(effects, range(len(shown)), xerr=errors, fmt="o", capsize=2)
        axes.set_yticks(range(len(shown)), [_label(row["card"], 40) for row in shown])
        axes.axvline(0, color="grey", linewidth=1)
        for place, row in enumerate(shown):
            if not row["changed_games"]:
                axes.text(errors[1, place], place, "  changed no result", va="center", color="grey")
        title = "What having each card adds"
        if len(shown) < len(rows):
            axes.axhline(half - 0.5, color="grey", linestyle=":")
            title += f": the best and worst {half} of {len(rows)}"
        axes.set(title=title, xlabel="Points of win rate, with 95% interval")


def plot_shares(
    path: Path, names: Sequence[str], shares: NDArray[np.float64], first_stage: int = 0
) -> None:
    """`shares` is [generation, card]. The cards whose share changed most are drawn."""
    with _chart(path, 5) as axes:
        moved = np.argsort(-np.abs(shares[-1] - shares[0]), kind="stable")[:_MOST_LINES]
        for card, marker in zip(moved, "os^vDP*Xph<>", strict=False):
            generations = range(1, len(shares) + 1)
            axes.plot(
                generations, 100 * shares[:, card], marker=marker, label=_label(names[card], 30)
            )
        if first_stage:
            axes.axvline(first_stage + 0.5, color="grey", linestyle=":", label="Second stage")
        axes.locator_params("x", integer=True)
        axes.set(title="Cards in the population", xlabel="Generation", ylabel="Decks holding it, %")
        axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
