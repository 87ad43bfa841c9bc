"""Batches of whole drafts, and the loss on them."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.cards.mana import COLOR_PAIRS
from draftbot.core.arrays import Floats, Indices
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks.inputs import draft_situations
from draftbot.models.picks.training.layers import Inputs
from draftbot.models.picks.training.views import CardView, TrainingSet

_MAINDECK_WEIGHT = 0.2
_FINAL_PAIR_WEIGHT = 0.05
_IMPOSSIBLE = -1e4


class Batch(NamedTuple):
    width: int
    """The most candidates of any pick. Asking a GPU for it would stall every step."""
    inputs: Inputs
    slots: Tensor
    """Each candidate's place among those of its pick."""
    taken: Tensor
    """For each pick, the candidate that was taken."""
    maindeck_rate: Tensor
    weight: Tensor
    final_pair: Tensor
    """For each pick, the colours that its draft ended in."""


def make_batch(
    source: TrainingSet, drafts: Drafts, history: list[int], view: CardView, device: torch.device
) -> Batch:
    situations, picks = draft_situations(drafts, history)
    rows, cards = situations.candidates()
    playable = source.inputs.cards.playable
    final_pairs = [playable[drafts.taken[draft]].sum(axis=0).argmax() for draft in drafts.rows]

    def tensors(*arrays: Floats | Indices) -> list[Tensor]:
        return [torch.from_numpy(array).to(device) for array in arrays]

    return Batch(
        int(np.bincount(rows).max()),
        Inputs(
            *tensors(view.ids, *view.statistics, *source.inputs.fixed, *situations, rows, cards)
        ),
        *tensors(
            np.arange(len(rows)) - np.searchsorted(rows, rows),
            np.flatnonzero(cards == drafts.taken[picks][rows]),
            drafts.maindeck_rate[picks],
            drafts.weight[picks],
            np.repeat(final_pairs, [len(draft) for draft in drafts.rows]),
        ),
    )


class Prediction(NamedTuple):
    logits: Tensor
    """[pick, slot]"""
    taken: Tensor
    maindeck_logits: Tensor
    pair_chances: Tensor | None


def predict(network: nn.Module, batch: Batch) -> Prediction:
    outputs = network(batch.inputs).float()
    empty = outputs.new_full((len(batch.taken), batch.width), _IMPOSSIBLE)
    logits = empty.index_put((batch.inputs.rows, batch.slots), outputs[:, 0])
    of_taken = outputs[batch.taken]
    chances = of_taken[:, -len(COLOR_PAIRS) :] if outputs.shape[1] > 2 else None
    return Prediction(logits, batch.slots[batch.taken], of_taken[:, 1], chances)


def losses(prediction: Prediction, batch: Batch) -> tuple[Tensor, Tensor]:
    """What training minimises, and the plain loss on the picks."""
    pick_loss = functional.cross_entropy(prediction.logits, prediction.taken, reduction="none")
    maindeck_loss = ~batch.maindeck_rate.isnan() * functional.binary_cross_entropy_with_logits(
        prediction.maindeck_logits, batch.maindeck_rate.nan_to_num(), reduction="none"
    )
    total = (batch.weight * (pick_loss + _MAINDECK_WEIGHT * maindeck_loss)).mean()
    if prediction.pair_chances is not None:
        # Reasons name the colours that the network believes in, so that belief must be a real one.
        believed = torch.log(prediction.pair_chances + 1e-3)
        total = total + _FINAL_PAIR_WEIGHT * functional.nll_loss(believed, batch.final_pair)
    return total, pick_loss.mean().detach()
