"""The pilot's value network and policy in torch, and what the policy is trained to minimise."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.games.magic.pilot import network as shape
from draftbot.games.magic.pilot.encoding import LAYOUT, SLOT_WIDTH
from draftbot.games.magic.pilot.teaching import MOST_TRIED
from draftbot.learning.training.network import SlotNetwork, layers, silent

# In points of win chance.
_NEAR_THE_BEST, _LEAST_SCALE, _LEAST_DOUBT = 4.0, 1.0, 0.02
_SMALL_HOPE = 0.1
_LEAST_WEIGHT, _DOUBT_WEIGHT, _HOPE_WEIGHT = 0.05, 0.2, 1.0


def _pools(cards: nn.ModuleList, views: Tensor) -> list[Tensor]:
    """As `SlotNetwork` has them, without reading the empty slots, which are most."""
    pools, start = [], LAYOUT.totals
    for read, (slots, width) in zip(cards, LAYOUT.groups, strict=True):
        group = views[:, start : start + slots * width].reshape(-1, slots, width)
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
    gaps: Tensor
    finds: Tensor

    @classmethod
    def of(cls, rows: Tensor) -> "Lessons":
        widths = LAYOUT.width, shape.MOMENT_WIDTH, MOST_TRIED * shape.OFFER_WIDTH, *[MOST_TRIED] * 4
        views, moments, offers, is_tried, *results = torch.split(rows, list(widths), dim=1)
        offers = offers.reshape(-1, MOST_TRIED, shape.OFFER_WIDTH)
        return cls(views, moments.float(), offers, is_tried > 0, *(one.float() for one in results))


class Policy(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.cards = nn.ModuleList(
            nn.Linear(SLOT_WIDTH, shape.POOLED, bias=False) for _ in range(3)
        )
        inputs = LAYOUT.totals + shape.MOMENT_WIDTH + 3 * shape.POOLED
        self.body = layers(inputs, shape.TRUNK, shape.GIST)
        self.head = layers(shape.OFFER_WIDTH + shape.GIST, *shape.HEAD)
        self.gain, self.doubt = silent(shape.HEAD[-1], 1), silent(shape.HEAD[-1], 1)
        self.hope = nn.Sequential(layers(2 * shape.HEAD[-1] + 2, shape.HOPE), silent(shape.HOPE, 1))

    def forward(self, lessons: Lessons) -> tuple[Tensor, Tensor, Tensor]:
        """[lesson, candidate] gains, and [lesson, rival] doubts and hopes, all in points.

        A doubt is how far a search will find the lead to be from the gain. Only the loss uses it.
        """
        totals, pools = lessons.views[:, : LAYOUT.totals].float(), _pools(self.cards, lessons.views)
        gists = self.body(torch.cat([totals, lessons.moments, *pools], dim=1))
        rows, places = lessons.is_tried.nonzero(as_tuple=True)
        inputs = torch.cat(
            [lessons.offers[rows, places].float(), gists.index_select(0, rows)], dim=1
        )
        grounds = gists.new_zeros(*lessons.is_tried.shape, shape.HEAD[-1])
        grounds = grounds.index_put((rows, places), self.head(inputs))
        rivals, gaps = grounds[:, 1:], lessons.gaps[:, 1:, None].clamp(max=shape.WIDEST_GAP)
        rivalry = [rivals, grounds[:, :1].expand_as(rivals)]
        rivalry += [4 * gaps / shape.WIDEST_GAP, (-gaps / shape.NEAR_GAP).exp()]
        logs = self.doubt(rivals), self.hope(torch.cat(rivalry, dim=2))
        doubts, hopes = (log[:, :, 0].clamp(max=shape.LARGEST_LOG).exp() for log in logs)
        return shape.GAIN_SCALE * self.gain(grounds)[:, :, 0], doubts, hopes

    def loss(self, lessons: Lessons) -> Tensor:
        """One deal's choice is partly luck, so its leads are regressed on, in which luck cancels.

        An error loses games where options are close, and as far as the decision matters.
        """
        gains, doubts, hopes = self(lessons)
        errors, is_rival = lessons.leads - (gains - gains[:, :1]), lessons.is_tried[:, 1:]
        with torch.no_grad():
            best = gains.masked_fill(~lessons.is_tried, -torch.inf).amax(dim=1, keepdim=True)
            nearness = ((gains - best).clamp(max=0) / _NEAR_THE_BEST).exp()
            weights = lessons.is_tried * (nearness + _LEAST_WEIGHT)
            scale = (doubts * is_rival).amax(dim=1, keepdim=True) + _LEAST_SCALE
        centred = errors - (weights * errors).sum(1, keepdim=True) / weights.sum(1, keepdim=True)
        # Poisson's loss, whose optimum is the mean.
        fit = doubts - (errors[:, 1:].detach().abs() + _LEAST_DOUBT) * doubts.log()
        loss: Tensor = (weights * centred**2 / scale).sum(dim=1)
        loss += _DOUBT_WEIGHT * (weights[:, 1:] * fit / scale.sqrt()).sum(dim=1)
        # Much the same for large hopes, but a find may be negative.
        misses = (hopes - lessons.finds[:, 1:]) ** 2 / (2 * (hopes.detach() + _SMALL_HOPE))
        loss += _HOPE_WEIGHT * (is_rival * misses).sum(dim=1)
        return loss.mean()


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
