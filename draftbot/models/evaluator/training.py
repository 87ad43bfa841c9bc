"""The evaluator's network, trained on self-play, and its calibration to people's results."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.cards.mana import COLORS
from draftbot.datasets.drafts import Floats, Indices
from draftbot.models.evaluator.evidence import Column, Evidence
from draftbot.models.evaluator.model import DECK_TOTALS, PAIR_TOTALS
from draftbot.models.training.export import onnx_graph

log = logging.getLogger(__name__)

_STEPS = 2500
_BATCH = 1024
_FEWEST_GAMES = 2000
_PLAIN_TOTALS = DECK_TOTALS - 2 * len(COLORS)
# Where each of a deck's terms is drawn to when the records say little, and how firmly.
# The records cover only two sets, and so ten colours, and few of their decks are badly built.
_PRIOR_WEIGHTS = np.array([1.0, 0.7, 0.15, 0.6, 0.0, 0.0, 0.0])
_PRIOR_SPREADS = np.array([0.5, 0.2, 0.05, 0.1, 0.05, 0.05, 10.0])


def _perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    layers = nn.Linear(inputs, hidden), nn.SiLU(), nn.Linear(hidden, hidden), nn.SiLU()
    return nn.Sequential(*layers, nn.Linear(hidden, outputs))


class EvaluatorNetwork(nn.Module):
    """Reads every colour, and every pair of colours, with the same weights."""

    def __init__(self) -> None:
        super().__init__()
        self.curve = _perceptron(_PLAIN_TOTALS, 16, 1)
        self.color = _perceptron(2, 16, 1)
        self.pair = _perceptron(2 * PAIR_TOTALS + 1, 32, 2)
        self.usual_shape: Tensor
        self.register_buffer("usual_shape", torch.zeros(()))

    def shape(self, decks: Tensor) -> Tensor:
        """What its lands, curve and colours add to a deck's log odds."""
        decks = decks * 40 / decks[:, :2].sum(dim=1, keepdim=True).clamp(min=40)
        usual = torch.tensor([17.0, 23, 15, 2, 6, 6, 4, 3, 2])
        curve = self.curve((decks[:, :_PLAIN_TOTALS] - usual) / 4)[:, 0]
        colors = decks[:, _PLAIN_TOTALS:].reshape(-1, 2, len(COLORS)).transpose(1, 2) / 6
        strain = functional.softplus(self.color(colors)[:, :, 0] - 2) * colors[:, :, 0]
        return torch.as_tensor(curve - strain.sum(dim=1) - self.usual_shape)

    def prospects(self, pools: Tensor, progress: Tensor) -> Tensor:
        """The summed card values of the deck that a pool will become, in spreads of those values."""
        lead = (pools - pools.amax(dim=1, keepdim=True)) / 5
        when = progress[:, None, None].expand(-1, pools.shape[1], 1)
        chance, value = self.pair(torch.cat([pools / 10, lead, 2 * when], dim=2)).unbind(dim=2)
        return torch.as_tensor(5 * (chance.softmax(dim=1) * value).sum(dim=1))

    def forward(self, *inputs: Tensor) -> Tensor:
        decks, pools, progress = inputs
        return torch.stack([self.shape(decks), self.prospects(pools, progress)], dim=1)


@dataclass(frozen=True)
class TrainingData:
    """Self-play of several sets."""

    decks: Floats
    """[deck, total]"""
    card_logits: Floats
    is_as_built: Indices
    pairs: Indices
    scores: Floats
    pools: Floats
    """[pool, colour pair, total], part-drafted."""
    progress: Floats
    final_values: Floats


def train_evaluator(data: TrainingData) -> bytes:
    """The network's graph."""
    torch.manual_seed(0)
    network = EvaluatorNetwork()
    given = {name: torch.from_numpy(array) for name, array in vars(data).items()}
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=_STEPS)
    for step in range(_STEPS):
        games, pools = (torch.randint(len(given[key]), (_BATCH,)) for key in ("scores", "progress"))
        ours, theirs = (
            network.shape(given["decks"][side]) + given["card_logits"][side]
            for side in given["pairs"][:, games]
        )
        game_loss = functional.binary_cross_entropy_with_logits(
            ours - theirs, given["scores"][games]
        )
        prospects = network.prospects(given["pools"][pools], given["progress"][pools])
        pool_loss = functional.mse_loss(prospects, given["final_values"][pools])
        torch.autograd.backward(game_loss + pool_loss / 100)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if (step + 1) % (_STEPS // 5) == 0:
            log.info(
                "Evaluator: game loss %.3f, pool loss %.1f", game_loss.item(), pool_loss.item()
            )
    with torch.no_grad():
        network.usual_shape += network.shape(given["decks"][given["is_as_built"] > 0]).mean()
    example = tuple(given[name][:7] for name in ("decks", "pools", "progress"))
    graph = onnx_graph(network, example, ("decks", "pools", "progress"), [{0: "row"}] * 3)
    return bytes(graph.SerializeToString())


def fit_win_rate_weights(sets: Sequence[Evidence]) -> list[float]:
    """Least squares over the cards whose real win rates are well known."""
    known = [set_data.games >= _FEWEST_GAMES for set_data in sets]
    features = np.concatenate(
        [set_data.win_rate_features[rows] for set_data, rows in zip(sets, known, strict=True)]
    )
    rates = np.concatenate(
        [set_data.rates[rows] for set_data, rows in zip(sets, known, strict=True)]
    )
    weights: list[float] = np.linalg.lstsq(features, rates)[0].tolist()
    return weights


def fit_deck_terms(terms: Column, wins: Column, games: Column, has_self_play: bool) -> list[float]:
    """Logistic regression on real records, by Newton's method, under the priors above."""
    prior, precision = _PRIOR_WEIGHTS.copy(), _PRIOR_SPREADS**-2.0
    if not has_self_play:
        prior[2:4], precision[2:4] = 0, 1e12
    weights = prior.copy()
    for _ in range(8):
        chances = 1 / (1 + np.exp(-terms @ weights))
        slope = terms.T @ (wins - games * chances) - precision * (weights - prior)
        curvature = terms.T * (games * chances * (1 - chances)) @ terms + np.diag(precision)
        weights += np.linalg.solve(curvature, slope)
    return [round(float(weight), 5) for weight in weights]
