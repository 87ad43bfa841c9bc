"""A Magic: The Gathering draft assistant. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from draftbot.errors import (
    AmbiguousCardError,
    DraftbotError,
    FormatError,
    UnknownCardError,
    UnknownSetError,
)
from draftbot.notices import collect_notices
from draftbot.version import __version__

if TYPE_CHECKING:
    from draftbot.advisor.advisor import Advisor, Pick
    from draftbot.advisor.report import Report
    from draftbot.datasets.frames import PickTable, import_picks
    from draftbot.drafting.deck import Deck
    from draftbot.models.forecast.stored import Forecast

__all__ = [
    "Advisor",
    "AmbiguousCardError",
    "Deck",
    "DraftbotError",
    "Forecast",
    "FormatError",
    "Pick",
    "PickTable",
    "Report",
    "UnknownCardError",
    "UnknownSetError",
    "__version__",
    "collect_notices",
    "import_picks",
]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `draftbot --help` loads neither NumPy nor ONNX Runtime.
    if name not in __all__:
        raise AttributeError(f"module 'draftbot' has no attribute {name!r}")
    module = {"Deck": "drafting.deck", "Report": "advisor.report"}.get(name, "advisor.advisor")
    module = "datasets.frames" if name in ("PickTable", "import_picks") else module
    module = "models.forecast.stored" if name == "Forecast" else module
    return getattr(import_module(f"draftbot.{module}"), name)
