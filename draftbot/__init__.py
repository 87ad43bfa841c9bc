"""A Magic: The Gathering draft assistant. The names in `__all__` are the whole public API."""

from typing import TYPE_CHECKING

from draftbot.errors import (
    AmbiguousCardError,
    DraftbotError,
    FormatError,
    UnknownCardError,
    UnknownSetError,
)
from draftbot.version import __version__

if TYPE_CHECKING:
    from draftbot.advice.advisor import Advisor, Pick

__all__ = [
    "Advisor",
    "AmbiguousCardError",
    "DraftbotError",
    "FormatError",
    "Pick",
    "UnknownCardError",
    "UnknownSetError",
    "__version__",
]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `draftbot --help` loads neither NumPy nor ONNX Runtime.
    if name not in __all__:
        raise AttributeError(f"module 'draftbot' has no attribute {name!r}")
    from draftbot.advice import advisor

    return getattr(advisor, name)
