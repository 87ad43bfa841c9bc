"""One training run, from drafts to a saved model."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from draftbot.cards.store import table_path
from draftbot.cards.table import without_rules_text, write_table
from draftbot.core.arrays import Indices
from draftbot.core.errors import DraftbotError
from draftbot.core.files.storage import atomic_folder
from draftbot.core.messages import Action, Message
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks import saved
from draftbot.models.picks.card_inputs import StatisticArrays
from draftbot.models.picks.model import GENERALIST, PickModel
from draftbot.models.picks.scoring import Outcomes
from draftbot.models.picks.settings import Arch, Settings
from draftbot.models.picks.training.export import save_network
from draftbot.models.picks.training.loop import Schedule, Trainer, choose_device
from draftbot.models.picks.training.networks import PickNetwork
from draftbot.models.picks.training.plot import plot_training
from draftbot.models.picks.training.preparation import Prepared, prepare
from draftbot.models.picks.training.validation import best_temperature
from draftbot.models.picks.training.views import TrainingSet
from draftbot.models.runtime import write_arrays
from draftbot.models.training.checkpoint import Checkpoint
from draftbot.models.training.process_group import ProcessGroup

log = logging.getLogger(__name__)

_PICKS_TO_SEE = 1_200_000
_EPOCH_RANGE = (1, 10)


@dataclass(frozen=True)
class Fitted:
    """A finished run. Its checkpoint should stay until its folder is whole."""

    network: PickNetwork
    manifest: saved.Manifest
    sets: Sequence[TrainingSet]
    fingerprints: Indices
    epochs: list[dict[str, float]]
    base: str | None
    checkpoint: Checkpoint

    @property
    def training(self) -> list[Drafts]:
        return [source.training for source in self.sets]

    @property
    def validation(self) -> list[Drafts]:
        return [source.validation for source in self.sets]

    def write(self, folder: Path) -> None:
        save_network(self.network, self.manifest.inputs, folder)
        saved.write_manifest(folder, self.manifest)
        write_arrays(folder / saved.STATISTICS, _learned_statistics(self.manifest, self.sets))
        write_arrays(folder / saved.DRAFTS, {"fingerprints": np.unique(self.fingerprints)})
        for drafts in self.training:
            write_table(table_path(folder, drafts.catalog.code), without_rules_text(drafts.catalog))

    def plot(self, folder: Path, curves: Mapping[str, Outcomes]) -> None:
        plot_training(folder / saved.PLOT, self.epochs, curves)


def train(all_drafts: Sequence[Drafts], out: Path, settings: Settings) -> None:
    """Write a bare model to `out`, which stays as it was until the new one is whole."""
    if fitted := fit(all_drafts, out, settings):
        with atomic_folder(out) as folder:
            fitted.write(folder)
        fitted.checkpoint.discard()


def fit(all_drafts: Sequence[Drafts], out: Path, settings: Settings) -> Fitted | None:
    """Its checkpoint is beside `out`. Under `torchrun` all processes but the first return None."""
    saved.check_replaceable(out)
    device = choose_device(settings.device)
    base, arch = _starting_point(settings)
    torch.manual_seed(settings.seed)
    prepared = prepare(all_drafts, arch, base, settings.fewest_drafts_to_learn)
    training = [source.training for source in prepared.sets]
    validation = [source.validation for source in prepared.sets if len(source.validation)]
    picks = sum(drafts.pick_count for drafts in training)
    schedule = _schedule(training, arch, base is not None, settings)
    log.info(
        "Training on %s picks of %s on %s; %s drafts are held out.",
        *(f"{picks:,}", ", ".join(drafts.catalog.code for drafts in training), device),
        f"{sum(map(len, validation)):,}",
    )
    fingerprints = np.concatenate([drafts.fingerprints() for drafts in training])
    with ProcessGroup.joined(device) as group:
        key = _run_key(prepared, schedule, f"{device.type} {group.size}")
        if not group.agrees_on(key):
            raise DraftbotError(
                "the processes have different logs, cards or options. Make them alike."
            )
        checkpoint = Checkpoint(out, key)
        # Not kept in a variable: the trainer holds the process group, which must end here.
        network, epochs = Trainer(
            prepared.network, prepared.sets, schedule, group.device, group
        ).fit(checkpoint)
    if not group.leads:
        return None

    knows_maindeck = any(np.isfinite(drafts.maindeck_rate).any() for drafts in training)
    if base:
        knows_maindeck |= bool(base.manifest.training.get("learned_maindeck"))
        fingerprints = np.concatenate([fingerprints, base.trained_drafts])
    manifest = replace(
        prepared.manifest,
        temperature=best_temperature(network, prepared.sets, unseen=False),
        unseen_temperature=best_temperature(network, prepared.sets, unseen=True),
        training={
            "picks": picks,
            "drafts": {drafts.catalog.code: len(drafts) for drafts in training},
            "seed": settings.seed,
            "fine_tuned": base is not None,
            "learned_maindeck": knows_maindeck and arch == Arch.CONTEXT,
            "epochs": epochs,
        },
    )
    name = base.name if base else None
    return Fitted(network, manifest, prepared.sets, fingerprints, epochs, name, checkpoint)


def _learned_statistics(
    manifest: saved.Manifest, sets: Sequence[TrainingSet]
) -> dict[str, NDArray[Any]]:
    """A row for each card with a learned part; see `PickModel.learned_statistics`."""
    size, views = manifest.vocabulary_size, [source.as_saved for source in sets]
    arrays = {
        name: np.zeros((size, *array.shape[1:]), np.float16)
        for name, array in views[0].statistics._asdict().items()
    }
    arrays["pair_statistics"] = np.array([v.statistics.pair_statistics for v in views], np.float16)
    arrays["sets"] = np.zeros(size, np.int16)
    for number, (ids, statistics) in enumerate(views):
        arrays["sets"][ids] = number
        for name in StatisticArrays._fields[:-1]:
            arrays[name][ids] = getattr(statistics, name)
    return arrays


def _starting_point(settings: Settings) -> tuple[PickModel | None, Arch]:
    if settings.base is not None:
        if settings.from_scratch:
            raise DraftbotError(
                "a model cannot be both fine-tuned and started afresh.",
                Action.LEAVE_OUT("base"),
                Action.LEAVE_OUT("from_scratch"),
            )
        base = PickModel(settings.base)
        arch = Arch(base.manifest.shape["arch"])
        if settings.arch not in (None, arch):
            raise DraftbotError(f"{settings.base} is a {arch} model.", Action.LEAVE_OUT("arch"))
        return base, arch
    arch = settings.arch or Arch.CONTEXT
    if arch == Arch.CONTEXT and not settings.from_scratch:
        log.info(Message("Fine-tuning the generalist.", Action.START_AFRESH()))
        return PickModel(GENERALIST), arch
    return None, arch


def _schedule(
    sets: Sequence[Drafts], arch: Arch, fine_tuning: bool, settings: Settings
) -> Schedule:
    most = settings.most_drafts_an_epoch
    picks = sum(d.pick_count * min((most or len(d)) / len(d), 1) for d in sets)
    epochs = settings.epochs or int(np.clip(round(_PICKS_TO_SEE / picks), *_EPOCH_RANGE))
    drafts_a_batch = 24 if picks > 400_000 else 16 if picks > 100_000 else 8
    if arch != Arch.CONTEXT:
        return Schedule(epochs, drafts_a_batch, 2e-3, 0.1, 0.1, 0, settings.seed, most)
    # The fewer the picks, the less a fine-tuned network should stray from what it knew.
    rate = 6e-3 if picks > 400_000 and not fine_tuning else 4e-3
    rate *= float(np.clip((picks / 400_000) ** 0.75, 0.1, 1)) if fine_tuning else 1
    # Decay acts at every step, so a long run needs less of it.
    decay = float(np.clip(0.4 * (80_000 / sum(d.pick_count for d in sets)) ** 0.6, 0.02, 0.4))
    return Schedule(
        epochs, drafts_a_batch, rate, decay, 4 * decay, settings.unseen_share, settings.seed, most
    )


def _run_key(prepared: Prepared, schedule: Schedule, device: str) -> str:
    digest = hashlib.sha256(repr((prepared.manifest, schedule, device)).encode())
    for source in prepared.sets:
        rows = np.concatenate(source.training.rows)
        for array in (
            source.training.taken[rows],
            source.training.weight,
            source.inputs.fixed.features,
            source.as_saved.statistics.estimate.round(2),
        ):
            digest.update(array.tobytes())
    for parameter in prepared.network.parameters():
        digest.update(parameter.detach().numpy().round(3).tobytes())
    return digest.hexdigest()
