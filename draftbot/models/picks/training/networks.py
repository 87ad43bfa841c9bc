"""The pick networks. Each scores the candidates of a batch of picks; a softmax over a pack follows."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.cards.mana import COLOR_PAIRS, COLORS
from draftbot.models.picks.inputs import CHANNELS, POSITION_SIZE, SYNERGY_KINDS


class Inputs(NamedTuple):
    """See `models.inputs`. Every network takes the same, so that one runtime serves them all."""

    ids: Tensor
    """Each card's place in the model's vocabulary; 0 for a card that it never saw."""
    estimate: Tensor
    features: Tensor
    colors: Tensor
    synergy: Tensor
    pair_support: Tensor
    counts: Tensor
    position: Tensor
    rows: Tensor
    cards: Tensor


@dataclass(frozen=True)
class Shape:
    arch: str
    vocabulary: int
    features: int
    width: int = 64
    hidden: int = 128
    dropout: float = 0.2


class PickNetwork(nn.Module):
    """`forward` gives [candidate, 2]: the logits of being taken and of then making the deck."""

    per_card: tuple[str, ...]
    """The parameters that have a row for each vocabulary entry."""

    def start_from_strengths(self, ids: Tensor, strengths: Tensor) -> None:
        """Begin with cards ranked by these strengths, which saves the first epochs."""
        raise NotImplementedError


def build_network(shape: Shape) -> PickNetwork:
    return ContextNetwork(shape) if shape.arch == "context" else CountVectorNetwork(shape)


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


class ColorReader(nn.Module):
    """Judges which colours the drafter is in, treating all five alike so that it carries to any set."""

    TALLIES = 4
    HEADS = 4
    STATE = 16
    OUTPUTS = 2 * HEADS + 2 * STATE

    def __init__(self, width: int) -> None:
        super().__init__()
        tallies = len(CHANNELS) * self.TALLIES
        self.card_weights = nn.Linear(width, self.TALLIES)
        self.color = nn.Linear(2 * tallies + POSITION_SIZE, 2 * self.STATE)
        self.pair = nn.Sequential(
            nn.Linear(tallies + 2 * self.STATE + 1, 2 * self.STATE),
            nn.SiLU(),
            nn.Linear(2 * self.STATE, self.HEADS + self.STATE),
        )
        self.ranked_color = nn.Linear(2 * self.STATE + self.HEADS, self.STATE)
        members = [[float(color in pair) for color in COLORS] for pair in COLOR_PAIRS]
        self.members: Tensor
        self.register_buffer("members", torch.tensor(members), persistent=False)

    def card_tallies(self, cards: Tensor, colors: Tensor) -> Tensor:
        weights = functional.softplus(self.card_weights(cards)) / 4
        return (colors[:, :, None] * weights[:, None, :]).flatten(1)

    def forward(self, totals: Tensor, given: Inputs) -> Tensor:
        """From [pick, channel, colour or pair × tally] to each candidate's fit with those colours."""
        totals = torch.unflatten(totals, 2, (-1, self.TALLIES)).transpose(1, 2).flatten(2)
        by_color, by_pair = totals[:, : len(COLORS)], totals[:, len(COLORS) :]
        position = given.position[:, None].expand(-1, len(COLORS), -1).to(totals.dtype)
        lead = by_color - by_color.mean(dim=1, keepdim=True)
        color = functional.silu(self.color(torch.cat([torch.log1p(by_color), lead, position], 2)))
        support = given.pair_support.log()[None, :, None].expand(totals.shape[0], -1, -1)
        pair_lead = by_pair - by_pair.amax(dim=1, keepdim=True)
        pair = self.pair(torch.cat([pair_lead, self.members @ color, support.to(totals.dtype)], 2))
        chances = pair[:, :, : self.HEADS].float().softmax(dim=1)
        pair = torch.cat([chances, chances[:, :, :1] * pair[:, :, self.HEADS :]], dim=2)
        color = self.ranked_color(torch.cat([color, self.members.T @ chances], dim=2))
        shares, playable = given.colors[:, : len(COLORS)], given.colors[:, len(COLORS) :]
        candidates = given.cards, slice(None), None
        by_pair = (pair.index_select(0, given.rows) * playable[candidates]).sum(dim=1)
        by_color = (color.index_select(0, given.rows) * shares[candidates]).sum(dim=1)
        return torch.cat([by_pair, torch.log(by_pair[:, : self.HEADS] + 0.01) / 2, by_color], dim=1)


class ContextNetwork(PickNetwork):
    """A card is its features plus a learned part; it is scored against the whole situation."""

    per_card = ("own", "own_strength")

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width, hidden, channels = shape.width, shape.hidden, len(CHANNELS)
        self.own = nn.Parameter(torch.zeros(shape.vocabulary, width))
        self.own_strength = nn.Parameter(torch.zeros(shape.vocabulary))
        self.feature_dropout = nn.Dropout(0.25)
        self.from_features = nn.Linear(shape.features, width)
        self.from_strength = nn.Linear(2, width)
        self.card = nn.Sequential(nn.Linear(width, hidden), nn.SiLU(), nn.Linear(hidden, width))
        self.color_reader = ColorReader(width)
        self.context = nn.Sequential(
            nn.Linear(channels * width + POSITION_SIZE, 2 * hidden),
            nn.SiLU(),
            nn.Dropout(shape.dropout),
            nn.Linear(2 * hidden, hidden + width + 1),
        )
        self.from_card = nn.Linear(width, hidden)
        relations = ColorReader.OUTPUTS + channels + SYNERGY_KINDS
        self.from_fit = nn.Linear(width + relations, hidden, bias=False)
        self.second = nn.Linear(hidden, hidden)
        self.out = nn.Linear(hidden, 2)
        self.sizes = [hidden, width, 1]

    def start_from_strengths(self, ids: Tensor, strengths: Tensor) -> None:
        self.own_strength.data[ids] = strengths * (ids > 0)

    def forward(self, given: Inputs) -> Tensor:
        known = given.ids > 0
        strength = torch.where(known, self.own_strength[given.ids], given.estimate)
        cards = (
            self.from_features(self.feature_dropout(given.features))
            + self.from_strength(torch.stack([strength, known.float()], dim=1))
            + self.own[given.ids] * known[:, None]
        )
        cards = cards + self.card(cards)

        width = cards.shape[1]
        totals = given.counts @ torch.cat(
            [cards, self.color_reader.card_tallies(cards, given.colors)], dim=1
        )
        summary = totals[:, :, :width] * (given.counts.sum(dim=2, keepdim=True) + 1) ** -0.75
        context = self.context(torch.cat([summary.flatten(1), given.position], dim=1))
        shift, taste, boldness = context.index_select(0, given.rows).split(self.sizes, dim=1)

        match = cards.index_select(0, given.cards) * taste
        pool = given.counts[:, 0]
        synergy = torch.unflatten(pool @ given.synergy.flatten(1), 1, (SYNERGY_KINDS, -1))
        fit = [
            match,
            self.color_reader(totals[:, :, width:], given),
            torch.log1p(given.counts[given.rows, :, given.cards]),
            torch.log1p(synergy[given.rows, :, given.cards]) / 2,
        ]
        hidden = self.from_card(cards).index_select(0, given.cards) + shift
        hidden = functional.silu(hidden + self.from_fit(torch.cat(fit, dim=1)))
        hidden = hidden + functional.silu(self.second(hidden))
        taken, kept = self.out(hidden).float().unbind(dim=1)
        direct = strength[given.cards] * (1 + boldness[:, 0]) + match.sum(dim=1) / 8
        return torch.stack([taken + direct, kept], dim=1)
