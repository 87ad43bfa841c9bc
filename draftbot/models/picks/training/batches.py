"""Batches of whole drafts, and the loss on them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.datasets.drafts import Drafts, Floats, Indices
from draftbot.models.picks.inputs import CardArrays, draft_situations
from draftbot.models.picks.training.networks import Inputs

_MAINDECK_WEIGHT = 0.2
_IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class TrainingSet:
    """One set's drafts, and what the network is told about its cards."""

    training: Drafts
    validation: Drafts
    ids: Indices
    estimate: Floats
    arrays: CardArrays


class Batch(NamedTuple):
    inputs: Inputs
    slots: Tensor
    """Each candidate's place among those of its pick."""
    taken: Tensor
    """For each pick, the candidate that was taken."""
    maindeck_rate: Tensor
    weight: Tensor


def make_batch(
    source: TrainingSet,
    drafts: Drafts,
    history: list[int],
    device: torch.device,
    unseen_noise: Floats | None = None,
) -> Batch:
    """With `unseen_noise`, cards appear as new ones whose estimated strength is off by that much."""
    situations, picks = draft_situations(drafts, history)
    rows, cards = situations.candidates()
    ids, estimate = source.ids, source.estimate
    if unseen_noise is not None:
        ids, estimate = np.zeros_like(ids), estimate + unseen_noise

    def tensors(*arrays: Floats | Indices) -> list[Tensor]:
        return [torch.from_numpy(array).to(device) for array in arrays]

    return Batch(
        Inputs(*tensors(ids, estimate, *source.arrays, *situations, rows, cards)),
        *tensors(
            np.arange(len(rows)) - np.searchsorted(rows, rows),
            np.flatnonzero(cards == drafts.taken[picks][rows]),
            drafts.maindeck_rate[picks],
            drafts.weight[picks],
        ),
    )


class Prediction(NamedTuple):
    logits: Tensor
    """[pick, slot]"""
    taken: Tensor
    maindeck_logits: Tensor


def predict(network: nn.Module, batch: Batch) -> Prediction:
    outputs = network(batch.inputs).float()
    empty = outputs.new_full((len(batch.taken), int(batch.slots.max()) + 1), _IMPOSSIBLE)
    logits = empty.index_put((batch.inputs.rows, batch.slots), outputs[:, 0])
    return Prediction(logits, batch.slots[batch.taken], outputs[batch.taken, 1])


def losses(prediction: Prediction, batch: Batch) -> tuple[Tensor, Tensor]:
    """What training minimises, and the plain loss on the picks."""
    pick_loss = functional.cross_entropy(prediction.logits, prediction.taken, reduction="none")
    maindeck_loss = ~batch.maindeck_rate.isnan() * functional.binary_cross_entropy_with_logits(
        prediction.maindeck_logits, batch.maindeck_rate.nan_to_num(), reduction="none"
    )
    total = (batch.weight * (pick_loss + _MAINDECK_WEIGHT * maindeck_loss)).mean()
    return total, pick_loss.mean().detach()
