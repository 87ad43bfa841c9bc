"""The choices for one training run. Free of torch, so that the command line can check them early."""

from dataclasses import dataclass
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path

from draftbot.core.errors import DraftbotError
from draftbot.core.messages import Action


class Arch(StrEnum):
    CONTEXT = "context"
    MLP = "mlp"
    LINEAR = "linear"


@dataclass(frozen=True)
class Settings:
    arch: Arch | None = None
    """By default that of the model being fine-tuned, else `context`."""
    base: Path | None = None
    from_scratch: bool = False
    epochs: int | None = None
    seed: int = 0
    device: str | None = None
    unseen_share: float = 0.05
    """The share of batches in which cards lose their learned part, as on a set never seen."""
    fewest_drafts_to_learn: int = 0
    """A set with fewer gets no learned part."""
    most_drafts_an_epoch: int | None = None
    """Of any one set, so that a large dump does not drown the other sets."""


_TRAINING_PACKAGES = ("torch", "onnx", "onnxscript", "matplotlib")


def require_training_packages() -> None:
    if missing := [name for name in _TRAINING_PACKAGES if find_spec(name) is None]:
        raise DraftbotError(f"training needs {', '.join(missing)}.", Action.INSTALL_EXTRA("train"))
