"""The pilot's value network and policy in torch, and what the policy is trained to minimise."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.games.magic.pilot import network as shape
from draftbot.games.magic.pilot.encoding import LAYOUT, SLOT_WIDTH
from draftbot.games.magic.pilot.teaching import DEALS, MOST_TRIED
from draftbot.learning.training.network import SlotNetwork, layers, silent

# In points of win chance.
_NEAR_THE_BEST, _LEAST_SPREAD, _LEAST_DOUBT = 4.0, 1.0, 0.02
_LEAST_WEIGHT, _DOUBT_WEIGHT = 0.05, 0.3


def _pools(cards: nn.ModuleList, views: Tensor) -> list[Tensor]:
    """As `SlotNetwork` has them, without reading the empty slots, which are most."""
    pools, start = [], LAYOUT.totals
    for read, (slots, width) in zip(cards, LAYOUT.groups, strict=True):
        group = views[:, start : start + slots * width].unflatten(1, (slots, width))
        rows, places = group[:, :, 0].nonzero(as_tuple=True)
        units = functional.relu(read(group[rows, places].float())) / 2
        pools.append(units.new_zeros(len(views), units.shape[1]).index_add(0, rows, units))
        start += slots * width
    return pools


class Lessons(NamedTuple):
    views: Tensor
    moments: Tensor
    offers: Tensor
    is_tried: Tensor
    leads: Tensor

    @classmethod
    def of(cls, rows: Tensor) -> "Lessons":
        widths = LAYOUT.width, shape.MOMENT_WIDTH, MOST_TRIED * shape.OFFER_WIDTH, MOST_TRIED
        views, moments, offers, is_tried, leads = rows.split([*widths, DEALS * MOST_TRIED], dim=1)
        return cls(
            views,
            moments.float(),
            offers.unflatten(1, (MOST_TRIED, -1)),
            is_tried > 0,
            leads.float().unflatten(1, (DEALS, -1)),
        )


class Policy(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.cards = nn.ModuleList(
            nn.Linear(SLOT_WIDTH, shape.POOLED, bias=False) for _ in range(3)
        )
        inputs = LAYOUT.totals + shape.MOMENT_WIDTH + 3 * shape.POOLED
        self.body = layers(inputs, shape.TRUNK, shape.GIST)
        self.head = layers(shape.OFFER_WIDTH + shape.GIST, *shape.HEAD)
        self.outputs = silent(shape.HEAD[-1], len(shape.OUTPUTS))

    def forward(self, lessons: Lessons) -> Tensor:
        """[lesson, candidate, output]"""
        totals, pools = lessons.views[:, : LAYOUT.totals].float(), _pools(self.cards, lessons.views)
        gists = self.body(torch.cat([totals, lessons.moments, *pools], dim=1))
        rows, places = lessons.is_tried.nonzero(as_tuple=True)
        inputs = torch.cat(
            [lessons.offers[rows, places].float(), gists.index_select(0, rows)], dim=1
        )
        outputs = gists.new_zeros(*lessons.is_tried.shape, len(shape.OUTPUTS))
        placed: Tensor = outputs.index_put((rows, places), self.outputs(self.head(inputs)))
        return placed

    def loss(self, lessons: Lessons) -> Tensor:
        """A search of two deals is mostly luck, so its leads are regressed on, and not its choice.

        An error loses games where options are close, and as far as the decision matters.
        """
        gains, spreads, doubts = self(lessons).unbind(dim=2)
        is_rival = lessons.is_tried.clone()
        is_rival[:, 0] = False
        errors = lessons.leads - (gains - gains[:, :1])[:, None]
        with torch.no_grad():
            best = gains.masked_fill(~lessons.is_tried, -torch.inf).amax(dim=1, keepdim=True)
            closeness = lessons.is_tried * (((gains - best) / _NEAR_THE_BEST).exp() + _LEAST_WEIGHT)
            scale = (spreads.clamp(max=4).exp() * is_rival).amax(
                dim=1, keepdim=True
            ) + _LEAST_SPREAD
            # What two deals agree on is no luck.
            shared = errors[:, 0] * errors[:, 1]
            strays = errors.abs().mean(dim=1), shared.sign() * shared.abs().sqrt()
        mean = errors.mean(dim=1)
        mean = mean - (closeness * mean).sum(1, keepdim=True) / closeness.sum(1, keepdim=True)
        loss = (closeness * mean**2 / scale).sum()
        for logs, stray in zip((spreads, doubts), strays, strict=True):
            # Poisson's loss, whose optimum is the logarithm of the mean.
            fit = logs.clamp(max=5).exp() - (stray + _LEAST_DOUBT) * logs.clamp(max=5)
            loss = loss + _DOUBT_WEIGHT * (is_rival * closeness * fit / scale.sqrt()).sum()
        return loss / len(gains)


class PilotNetwork(SlotNetwork):
    """The value network, which is what is exported, and its policy."""

    def __init__(self) -> None:
        super().__init__(LAYOUT, 1)
        self.policy = Policy()

    def forward(self, features: Tensor) -> Tensor:
        totals = features[:, : LAYOUT.totals].float()
        logits: Tensor = self.value(
            self.body(torch.cat([totals, *_pools(self.cards, features)], 1))
        )
        return logits
