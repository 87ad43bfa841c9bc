"""Judging and calibrating a network on the validation drafts."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.nn import functional

from draftbot.models.picks.inputs import History
from draftbot.models.picks.training.batches import Prediction, make_batch, predict
from draftbot.models.picks.training.networks import PickNetwork
from draftbot.models.picks.training.views import TrainingSet

_DRAFTS_AT_ONCE = 32
_TEMPERATURES = np.geomspace(0.7, 2, 36)
_PRIOR_PICKS = 500


def _predictions(
    network: PickNetwork, sets: Sequence[TrainingSet], unseen: bool = False
) -> Iterator[Prediction]:
    network.eval()
    device = next(network.parameters()).device
    for source in sets:
        view = source.as_unseen if unseen else source.as_saved
        for drafts in source.validation.in_chunks(_DRAFTS_AT_ONCE):
            history = [History.ORDERED.value] * len(drafts)
            yield predict(network, make_batch(source, drafts, history, view, device))


@torch.no_grad()
def validate(network: PickNetwork, sets: Sequence[TrainingSet]) -> tuple[float, float]:
    """The mean loss and the top-1 accuracy."""
    loss = hits = picks = 0.0
    for logits, taken, *_ in _predictions(network, sets):
        loss += functional.cross_entropy(logits, taken, reduction="sum").item()
        hits += (logits.argmax(dim=1) == taken).sum().item()
        picks += len(taken)
    return loss / picks, hits / picks


@torch.no_grad()
def best_temperature(network: PickNetwork, sets: Sequence[TrainingSet], unseen: bool) -> float:
    """The divisor of the logits with the least loss, drawn towards 1 when the picks are few."""
    loss = np.zeros(len(_TEMPERATURES))
    picks = 0
    for logits, taken, *_ in _predictions(network, sets, unseen):
        loss += [
            functional.cross_entropy(logits / temperature, taken, reduction="sum").item()
            for temperature in _TEMPERATURES
        ]
        picks += len(taken)
    return round(float(_TEMPERATURES[loss.argmin()] ** (picks / (picks + _PRIOR_PICKS))), 4)
