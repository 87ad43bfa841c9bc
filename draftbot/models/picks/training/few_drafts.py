"""Setting learned strengths from a few drafts, which give too few steps of training to move them."""

import torch
from torch import Tensor
from torch.nn import functional

from draftbot.models.picks.inputs import History
from draftbot.models.picks.training.batches import make_batch, predict
from draftbot.models.picks.training.networks import PickNetwork
from draftbot.models.picks.training.views import TrainingSet

_ROUNDS = 4
_DRAFTS_AT_ONCE = 32
_LOGITS_A_STRENGTH = 3.0
"""On the high side, so that no step overshoots."""
_LEAST_VARIANCE = 0.02


def strength_errors(network: PickNetwork, source: TrainingSet) -> Tensor:
    """What the picks would add to each card's strength.

    These are Newton steps on their likelihood, with a prior as wide as each card's doubt.
    """
    doubt = torch.from_numpy(source.inputs.strength(source.evidence).doubt)
    precision, errors = (
        1 / (doubt**2 + _LEAST_VARIANCE),
        torch.zeros(len(doubt), requires_grad=True),
    )
    for _ in range(_ROUNDS):
        slope, curvature = precision * errors.detach(), precision.clone()
        for drafts in source.training.in_chunks(_DRAFTS_AT_ONCE):
            history = [History.ORDERED.value] * len(drafts)
            batch = make_batch(source, drafts, history, source.as_saved, errors.device)
            inputs = batch.inputs._replace(estimate=batch.inputs.estimate + errors)
            logits, taken, *_rest = predict(network.eval(), batch._replace(inputs=inputs))
            loss = functional.cross_entropy(logits, taken, reduction="sum")
            slope += torch.autograd.grad(loss, errors)[0]
            chances = logits.detach().softmax(dim=1)[inputs.rows, batch.slots]
            variances = _LOGITS_A_STRENGTH**2 * chances * (1 - chances)
            curvature.index_add_(0, inputs.cards, variances)
        errors.data -= slope / curvature
    return errors.detach()


def fit_strengths(network: PickNetwork, source: TrainingSet) -> None:
    ids = torch.from_numpy(source.ids)
    network.get_parameter("own_strength").data[ids] += strength_errors(network, source) * (ids > 0)
