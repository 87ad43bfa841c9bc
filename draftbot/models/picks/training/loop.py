"""The optimisation itself: epochs, averaged weights, early stopping and resuming."""

import copy
import logging
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field

import numpy as np
import torch
from torch.optim import AdamW, Muon, Optimizer

from draftbot.core.errors import DraftbotError
from draftbot.core.messages import Action
from draftbot.core.progress import progress_bar
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks.inputs import History
from draftbot.models.picks.training.batches import losses, make_batch, predict
from draftbot.models.picks.training.networks import PickNetwork
from draftbot.models.picks.training.validation import validate
from draftbot.models.picks.training.views import TrainingSet
from draftbot.models.training.checkpoint import Checkpoint
from draftbot.models.training.process_group import ProcessGroup, process_count

log = logging.getLogger(__name__)

_HISTORY_SHARES = {History.NONE: 0.35, History.PACKS: 0.1, History.ORDERED: 0.55}
_WARM_UP_STEPS = 50
_PATIENCE = 4
_CHECKPOINT_SECONDS = 20
_SMALLEST_MATRIX = 16
_MUON_STEPS = 4


@dataclass(frozen=True)
class Schedule:
    epochs: int
    drafts_a_batch: int
    learning_rate: float
    weight_decay: float
    per_card_decay: float
    unseen_share: float
    seed: int
    most_drafts_an_epoch: int | None = None
    """Of any one set, so that a large dump does not drown the other sets."""


@dataclass
class Progress:
    step: int = 0
    """Within the current epoch."""
    loss_sum: float = 0.0
    best_loss: float = math.inf
    stale_epochs: int = 0
    epochs: list[dict[str, float]] = field(default_factory=list)


def choose_device(name: str | None) -> torch.device:
    # Processes cannot share gradients that are on Apple's GPU.
    has_mps = torch.backends.mps.is_available() and process_count() == 1
    name = name or ("cuda" if torch.cuda.is_available() else "mps" if has_mps else "cpu")
    try:
        # A GPU that is too old or too new for this torch fails only when it computes.
        (probe := torch.ones(1, device=name) + 1).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise DraftbotError(
            f'cannot train on "{name}" here.', Action.SET_TO("device", "cpu")
        ) from error
    if probe.device.type == "mps" and not has_mps:
        raise DraftbotError("only one process can train on mps.", Action.SET_TO("device", "cpu"))
    return probe.device


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Trainer:
    def __init__(
        self,
        network: PickNetwork,
        sets: Sequence[TrainingSet],
        schedule: Schedule,
        device: torch.device,
        group: ProcessGroup,
    ) -> None:
        self._network = network.to(device)
        self._average = copy.deepcopy(network).requires_grad_(False)
        self._best = copy.deepcopy(self._average)
        self._sets = sets
        self._schedule = schedule
        self._device = device
        self._half_precision = _has_fast_bfloat16(device)
        self._optimizers = self._make_optimizers()
        self._group = group
        self._shared = group.shared(self._network)
        most = schedule.most_drafts_an_epoch
        self._sizes = [min(len(source.training), most or len(source.training)) for source in sets]
        batches = sum(math.ceil(size / schedule.drafts_a_batch) for size in self._sizes)
        self._steps_an_epoch = math.ceil(batches / group.size)

    def fit(self, checkpoint: Checkpoint) -> tuple[PickNetwork, list[dict[str, float]]]:
        """The averaged network of the best epoch, and each epoch's figures."""
        modules = {"live": self._network, "average": self._average, "best": self._best}
        progress = Progress(**checkpoint.restore(modules, self._optimizers) or {})
        if not self._group.agrees_on((len(progress.epochs), progress.step)):
            raise DraftbotError(
                f"every process must see {checkpoint.path}. Share it, or delete it."
            )
        if progress.epochs or progress.step:
            log.info("Resuming in epoch %d from %s.", len(progress.epochs) + 1, checkpoint.path)
        saved_at = time.monotonic()
        while len(progress.epochs) < self._schedule.epochs and progress.stale_epochs < _PATIENCE:
            epoch = len(progress.epochs)
            title = f"Epoch {epoch + 1} of {self._schedule.epochs}"
            self._network.train()
            with progress_bar(title, self._steps_an_epoch) as report:
                for source, drafts in self._batches(epoch, progress.step):
                    step = epoch * self._steps_an_epoch + progress.step
                    progress.loss_sum += self._step(source, drafts, step)
                    progress.step += 1
                    report(progress.step)
                    if self._group.leads and time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                        checkpoint.save(modules, self._optimizers, asdict(progress))
                        saved_at = time.monotonic()
            self._end_epoch(progress, title)
            if self._group.leads:
                checkpoint.save(modules, self._optimizers, asdict(progress))
        if len(progress.epochs) < self._schedule.epochs:
            log.info("Stopped early: no gain in %d epochs.", _PATIENCE)
        return self._best, progress.epochs

    def _make_optimizers(self) -> list[Optimizer]:
        schedule = self._schedule
        per_card, matrices, plain = [], [], []
        for name, parameter in self._network.named_parameters():
            if parameter.ndim == 2 and name in self._network.per_card:
                per_card.append(parameter)
            elif parameter.ndim == 2 and min(parameter.shape) >= _SMALLEST_MATRIX:
                matrices.append(parameter)
            else:
                plain.append(parameter)
        groups = [
            {"params": per_card, "weight_decay": schedule.per_card_decay},
            {"params": plain, "weight_decay": 0.0},
        ]
        optimizers: list[Optimizer] = []
        # Muon learns faster, but computes in bfloat16, which is very slow where it is emulated.
        if matrices and self._half_precision:
            decay = schedule.weight_decay
            optimizers.append(
                Muon(
                    matrices,
                    weight_decay=decay,
                    ns_steps=_MUON_STEPS,
                    adjust_lr_fn="match_rms_adamw",
                )
            )
        elif matrices:
            groups.append({"params": matrices, "weight_decay": schedule.weight_decay})
        return [*optimizers, AdamW(groups, betas=(0.9, 0.98), fused=True)]

    def _batches(self, epoch: int, start: int) -> Iterator[tuple[TrainingSet, Drafts]]:
        random = np.random.default_rng([self._schedule.seed, epoch])
        size = self._schedule.drafts_a_batch
        batches = []
        for source, count in zip(self._sets, self._sizes, strict=True):
            order = random.permutation(len(source.training))[:count]
            batches += [(source, order[at : at + size]) for at in range(0, len(order), size)]
        shares = np.resize(
            random.permutation(len(batches)), (self._steps_an_epoch, self._group.size)
        )
        for at in shares[start:, self._group.rank]:
            source, chosen = batches[at]
            yield source, source.training.subset(chosen)

    def _step(self, source: TrainingSet, drafts: Drafts, step: int) -> float:
        schedule = self._schedule
        # Seeding each step makes a resumed run equal to one that was never interrupted.
        random = np.random.default_rng([schedule.seed, self._group.rank, step + 1])
        torch.manual_seed(int(random.integers(2**31)))
        history = random.choice(list(_HISTORY_SHARES), len(drafts), p=[*_HISTORY_SHARES.values()])
        view = source.at_random(random, schedule.unseen_share)
        batch = make_batch(source, drafts, history.tolist(), view, self._device)
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._half_precision):
            prediction = predict(self._shared, batch)
        loss, pick_loss = losses(prediction, batch)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)

        steps = schedule.epochs * self._steps_an_epoch
        pace = min((step + 1) / min(_WARM_UP_STEPS, 1 + steps // 10), 1 - step / steps)
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = schedule.learning_rate * pace
            optimizer.step()
            optimizer.zero_grad()
        newest_share = 1 / (1 + min(step, steps / 3) / 10)
        for average, live in zip(
            self._average.parameters(), self._network.parameters(), strict=True
        ):
            average.lerp_(live.detach(), newest_share)
        return pick_loss.item()

    def _end_epoch(self, progress: Progress, title: str) -> None:
        loss, top1 = self._group.leaders(validate(self._average, self._sets))
        if not math.isfinite(loss):
            raise DraftbotError(
                "training diverged.", Action.CHANGE("seed"), Action.SET_TO("device", "cpu")
            )
        training_loss = progress.loss_sum / progress.step
        log.info(
            "%s: loss %.3f; validation loss %.3f, top-1 %.1f%%",
            title,
            training_loss,
            loss,
            100 * top1,
        )
        progress.epochs.append(
            {"training_loss": training_loss, "validation_loss": loss, "validation_top1": top1}
        )
        progress.step, progress.loss_sum = 0, 0.0
        progress.stale_epochs += 1
        if loss < progress.best_loss:
            progress.best_loss, progress.stale_epochs = loss, 0
            self._best.load_state_dict(self._average.state_dict())
