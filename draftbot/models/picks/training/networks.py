"""The pick networks. Each scores the candidates of a batch of picks; a softmax over a pack follows."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.models.picks.card_inputs import InputNames
from draftbot.models.picks.inputs import CHANNELS, POSITION_SIZE
from draftbot.models.picks.training.layers import ColorReader, Inputs, PoolTerms


@dataclass(frozen=True)
class Shape:
    arch: str
    vocabulary: int
    features: int
    width: int = 64
    hidden: int = 128
    dropout: float = 0.2
    feature_dropout: float = 0.25
    context: int = 256


class PickNetwork(nn.Module):
    """`forward` gives a row for each candidate, with the first two or all of `model.OUTPUTS`."""

    per_card: tuple[str, ...]
    """The parameters that have a row for each vocabulary entry."""

    def start_from_strengths(self, ids: Tensor, strengths: Tensor) -> None:
        """A network that does not read strengths begins with them, which saves the first epochs."""


def build_network(shape: Shape, names: InputNames) -> PickNetwork:
    return ContextNetwork(shape, names) if shape.arch == "context" else CountVectorNetwork(shape)


class CountVectorNetwork(PickNetwork):
    """The classic baselines: pack and pool count vectors in, a score for every card out."""

    per_card = ("from_pool", "from_pack", "to_card", "card_bias")
    UNITS = 512
    LINEAR_RANK = 256

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        units = self.UNITS if shape.arch == "mlp" else self.LINEAR_RANK
        self.from_pool, self.from_pack, self.to_card = (
            nn.Parameter(0.02 * torch.randn(shape.vocabulary, units)) for _ in range(3)
        )
        self.card_bias = nn.Parameter(torch.zeros(shape.vocabulary, 2))
        self.bias = nn.Parameter(torch.zeros(units))
        layers = [nn.ReLU(), nn.Dropout(0.3), nn.Linear(units, units), nn.ReLU(), nn.Dropout(0.3)]
        self.layers = nn.Sequential(*layers if shape.arch == "mlp" else ())

    def start_from_strengths(self, ids: Tensor, strengths: Tensor) -> None:
        self.card_bias.data[ids, 0] = strengths * (ids > 0)

    def forward(self, given: Inputs) -> Tensor:
        known = (given.ids > 0)[:, None]
        pool = given.counts[:, 0] @ (self.from_pool[given.ids] * known)
        pack = given.counts[:, 1] @ (self.from_pack[given.ids] * known)
        scores = self.layers(pool + pack + self.bias) @ (self.to_card[given.ids] * known).T
        score = scores[given.rows, given.cards]
        bias = self.card_bias[given.ids[given.cards]]
        return bias + torch.stack([score, torch.zeros_like(score)], dim=1)


class ContextNetwork(PickNetwork):
    """A card is its features, its statistics and a learned part, scored against the situation.

    The names of its parameters are those in saved models.
    """

    per_card = ("own", "own_strength")

    def __init__(self, shape: Shape, names: InputNames) -> None:
        super().__init__()
        width, hidden, channels = shape.width, shape.hidden, len(CHANNELS)
        self.own = nn.Parameter(torch.zeros(shape.vocabulary, width))
        self.own_strength = nn.Parameter(torch.zeros(shape.vocabulary))
        self.feature_dropout = nn.Dropout(shape.feature_dropout)
        self.from_features = nn.Linear(shape.features, width)
        self.from_strength = nn.Linear(2, width)
        self.from_statistics = nn.Linear(len(names.statistics), width, bias=False)
        self.card = nn.Sequential(nn.Linear(width, hidden), nn.SiLU(), nn.Linear(hidden, width))
        self.color_reader = ColorReader(width, names)
        self.context = nn.Sequential(
            nn.Linear(channels * width + POSITION_SIZE, shape.context),
            nn.SiLU(),
            nn.Dropout(shape.dropout),
            nn.Linear(shape.context, hidden + width + 1),
        )
        self.from_card = nn.Linear(width, hidden)
        self.from_fit = nn.Linear(width + ColorReader.OUTPUTS + channels, hidden, bias=False)
        self.second = nn.Linear(hidden, hidden)
        self.out = nn.Linear(hidden, 2)
        self.pool_terms = PoolTerms(names)
        self.gates = nn.Linear(hidden, PoolTerms.COUNT)
        self.sizes = [hidden, width, 1]

    def forward(self, given: Inputs) -> Tensor:
        known = given.ids > 0
        strength = given.estimate + self.own_strength[given.ids] * known
        cards = (
            self.from_features(self.feature_dropout(given.features))
            + self.from_strength(torch.stack([strength, known.float()], dim=1))
            + self.from_statistics(given.statistics)
            + self.own[given.ids] * known[:, None]
        )
        cards = cards + self.card(cards)

        width = cards.shape[1]
        totals = given.counts @ torch.cat([cards, self.color_reader.card_tallies(cards, given)], 1)
        summary = totals[:, :, :width] * (given.counts.sum(dim=2, keepdim=True) + 1) ** -0.75
        context = self.context(torch.cat([summary.flatten(1), given.position], dim=1))
        shift, taste, boldness = context.index_select(0, given.rows).split(self.sizes, dim=1)
        color_fit, pair_chances = self.color_reader(totals[:, :, width:], given)

        match = cards.to(taste.dtype).index_select(0, given.cards) * taste
        seen = torch.log1p(given.counts[given.rows, :, given.cards])
        fit = torch.cat([match, color_fit.to(match.dtype), seen.to(match.dtype)], dim=1)
        hidden = self.from_card(cards).index_select(0, given.cards) + shift
        hidden = functional.silu(hidden + self.from_fit(fit))
        hidden = hidden + functional.silu(self.second(hidden))
        taken, kept = self.out(hidden).float().unbind(dim=1)
        # Added last, so that each is exactly what its cause adds to the score.
        terms = self.pool_terms(pair_chances, given) * 2 * torch.sigmoid(self.gates(hidden).float())
        direct = strength[given.cards] * (1 + boldness[:, 0])
        taken = taken + direct + match.sum(dim=1) / 8 + terms.sum(dim=1)
        kept = kept + terms.sum(dim=1)
        chances = pair_chances.index_select(0, given.rows)
        return torch.cat([torch.stack([taken, kept], dim=1), terms, chances], dim=1)
