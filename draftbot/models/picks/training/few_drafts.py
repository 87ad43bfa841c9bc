"""Setting learned strengths from a few drafts, which give too few steps of training to move them."""

import torch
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


def fit_strengths(network: PickNetwork, source: TrainingSet) -> None:
    """Newton steps on the picks' likelihood, with a prior as wide as each card's doubt."""
    learned, ids = network.eval().get_parameter("own_strength"), torch.from_numpy(source.ids)
    doubt = torch.from_numpy(source.inputs.strength(source.evidence).doubt)
    precision, start = 1 / (doubt**2 + _LEAST_VARIANCE), learned.detach()[ids]
    for _ in range(_ROUNDS):
        slope, curvature = precision * (learned.detach()[ids] - start), precision.clone()
        for drafts in source.training.in_chunks(_DRAFTS_AT_ONCE):
            history = [History.ORDERED.value] * len(drafts)
            batch = make_batch(source, drafts, history, source.as_saved, learned.device)
            logits, taken, *_rest = predict(network, batch)
            loss = functional.cross_entropy(logits, taken, reduction="sum")
            slope += torch.autograd.grad(loss, learned)[0][ids]
            chances = logits.detach().softmax(dim=1)[batch.inputs.rows, batch.slots]
            variances = _LOGITS_A_STRENGTH**2 * chances * (1 - chances)
            curvature.index_add_(0, batch.inputs.cards, variances)
        learned.data[ids] -= slope / curvature * (ids > 0)
