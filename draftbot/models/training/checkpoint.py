"""The state of an unfinished run, kept beside its output so that the same command resumes it."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.optim import Optimizer

from draftbot.core.files.seals import is_intact, seal_path
from draftbot.core.files.storage import atomic_file

log = logging.getLogger(__name__)

VERSION = 1


class Checkpoint:
    def __init__(self, out: Path, run_key: str) -> None:
        """`run_key` stands for the data and settings; only an equal run may resume."""
        out = out.resolve()
        self.path = out.with_name(f"{out.name}.checkpoint")
        self._key = f"{VERSION} {run_key}"

    def save(
        self,
        modules: Mapping[str, nn.Module],
        optimizers: Sequence[Optimizer],
        progress: Mapping[str, Any],
    ) -> None:
        tensors = {
            f"{owner}/{name}": tensor
            for owner, module in modules.items()
            for name, tensor in module.state_dict().items()
        }
        for owner, optimizer in enumerate(optimizers):
            for parameter, state in optimizer.state_dict()["state"].items():
                tensors |= {f"{owner}/{parameter}/{name}": value for name, value in state.items()}
        metadata = {"run": self._key, "progress": json.dumps(progress)}
        with atomic_file(self.path, sealed=True) as scratch:
            scratch.write_bytes(
                save({k: v.cpu().contiguous() for k, v in tensors.items()}, metadata)
            )

    def restore(
        self, modules: Mapping[str, nn.Module], optimizers: Sequence[Optimizer]
    ) -> dict[str, Any] | None:
        """Load the saved state into these and return the saved progress, if there is any."""
        if not self.path.exists():
            return None
        try:
            if is_intact(self.path) is False:
                raise SafetensorError("its checksum does not match")
            with safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
                tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        except SafetensorError as error:
            log.warning("%s is damaged (%s); starting over.", self.path, error)
            return None
        if metadata.get("run") != self._key:
            log.warning("%s is from other data or settings; starting over.", self.path)
            return None

        def owned_by(owner: object) -> dict[str, Tensor]:
            prefix = f"{owner}/"
            return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}

        for owner, module in modules.items():
            module.load_state_dict(owned_by(owner))
        for number, optimizer in enumerate(optimizers):
            state: dict[int, dict[str, Tensor]] = {}
            for key, value in owned_by(number).items():
                parameter, name = key.split("/")
                state.setdefault(int(parameter), {})[name] = value
            optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
        progress: dict[str, Any] = json.loads(metadata["progress"])
        return progress

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        seal_path(self.path).unlink(missing_ok=True)
