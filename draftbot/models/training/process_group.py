"""The processes that train one model together under `torchrun`. Alone, a group of one."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import TypeVar

import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel

Value = TypeVar("Value")


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", "1"))


def _backend_for(device: torch.device) -> str:
    """Windows has no NCCL, and it refuses two processes on one GPU."""
    if device.type != "cuda" or not distributed.is_nccl_available():
        return "gloo"
    is_shared = int(os.environ.get("LOCAL_WORLD_SIZE", "1")) > torch.cuda.device_count()
    return "gloo" if is_shared else "nccl"


@dataclass(frozen=True)
class ProcessGroup:
    device: torch.device
    rank: int = 0
    size: int = 1

    @classmethod
    @contextmanager
    def joined(cls, device: torch.device) -> Iterator["ProcessGroup"]:
        if process_count() == 1:
            yield cls(device)
            return
        if device.type == "cuda":
            device = torch.device("cuda", int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
            torch.cuda.set_device(device)
        # Optimizers import this, and its default arguments would keep a group that exists by then.
        # That group's threads would outlive it, and now and then abort the process as it exits.
        import_module("torch.distributed.nn")
        distributed.init_process_group(_backend_for(device))
        group = cls(device, distributed.get_rank(), distributed.get_world_size())
        if not group.leads:
            logging.getLogger("draftbot").setLevel(logging.WARNING)
        try:
            yield group
        finally:
            distributed.destroy_process_group()

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def _everyones(self, value: Value) -> list[Value]:
        values = [value] * self.size
        if self.size > 1:
            distributed.all_gather_object(values, value)
        return values

    def leaders(self, value: Value) -> Value:
        """Rounding may differ between machines, and all must stop at the same epoch."""
        return self._everyones(value)[0]

    def agrees_on(self, value: object) -> bool:
        return all(other == value for other in self._everyones(value))

    def shared(self, network: nn.Module) -> nn.Module:
        """The network to train through, so that its gradients are averaged over the processes."""
        return DistributedDataParallel(network) if self.size > 1 else network
