"""The parts of the pick network that treat all colours and all themes alike, and so fit any set."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.cards.mana import COLOR_PAIRS, COLORS
from draftbot.models.picks.card_facts import USUAL_SHARES
from draftbot.models.picks.card_inputs import InputNames
from draftbot.models.picks.inputs import CHANNELS, POSITION_SIZE


class Inputs(NamedTuple):
    """See `card_inputs` and `inputs`. Every network takes the same, so one runtime serves all."""

    ids: Tensor
    """Each card's place in the model's vocabulary; 0 for a card with no learned part."""
    estimate: Tensor
    statistics: Tensor
    card_pair_statistics: Tensor
    pair_statistics: Tensor
    features: Tensor
    colors: Tensor
    roles: Tensor
    wants: Tensor
    gives: Tensor
    palette_rows: Tensor
    palette: Tensor
    theme_facts: Tensor
    theme_rates: Tensor
    pair_support: Tensor
    counts: Tensor
    position: Tensor
    rows: Tensor
    cards: Tensor


class ColorReader(nn.Module):
    """Judges which colours the drafter is in, and how well each candidate fits them."""

    TALLIES = 4
    HEADS = 4
    STATE = 16
    OUTPUTS = 2 * HEADS + 2 * STATE

    def __init__(self, width: int, names: InputNames) -> None:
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
        self.tally_statistics = nn.Linear(len(names.card_pair_statistics), self.TALLIES, bias=False)
        self.pair_statistics = nn.Linear(len(names.pair_statistics), 2 * self.STATE, bias=False)
        nn.init.zeros_(self.tally_statistics.weight)
        members = [[float(color in pair) for color in COLORS] for pair in COLOR_PAIRS]
        self.members: Tensor
        self.register_buffer("members", torch.tensor(members), persistent=False)

    def card_tallies(self, cards: Tensor, given: Inputs) -> Tensor:
        """[card, colour or pair × tally]: what a copy adds. It adds more to a pair that likes it."""
        weights = functional.softplus(self.card_weights(cards))[:, None, :] / 4
        shares, playable = (
            given.colors[:, : len(COLORS), None],
            given.colors[:, len(COLORS) :, None],
        )
        by_pair = playable + self.tally_statistics(given.card_pair_statistics) / 2
        return torch.cat([shares * weights, by_pair * weights], dim=1).flatten(1)

    def forward(self, totals: Tensor, given: Inputs) -> tuple[Tensor, Tensor]:
        """From [pick, channel, tally] to each candidate's fit, and each pick's chance of each pair."""
        totals = torch.unflatten(totals, 2, (-1, self.TALLIES)).transpose(1, 2).flatten(2)
        by_color, by_pair = totals[:, : len(COLORS)], totals[:, len(COLORS) :]
        position = given.position[:, None].expand(-1, len(COLORS), -1).to(totals.dtype)
        lead = by_color - by_color.mean(dim=1, keepdim=True)
        color = functional.silu(self.color(torch.cat([torch.log1p(by_color), lead, position], 2)))
        support = given.pair_support.log()[None, :, None].expand(totals.shape[0], -1, -1)
        pair_lead = by_pair - by_pair.amax(dim=1, keepdim=True)
        pair = self.pair[0](
            torch.cat([pair_lead, self.members @ color, support.to(totals.dtype)], 2)
        )
        pair = self.pair[2](functional.silu(pair + self.pair_statistics(given.pair_statistics)))
        chances = pair[:, :, : self.HEADS].float().softmax(dim=1)
        pair = torch.cat([chances, chances[:, :, :1] * pair[:, :, self.HEADS :]], dim=2)
        color = self.ranked_color(torch.cat([color, self.members.T @ chances], dim=2))
        # Far fewer combinations of colours are on offer than cards.
        palette = given.palette
        places = given.rows * palette.shape[0] + given.palette_rows[given.cards]
        by_color = (palette[:, : len(COLORS)] @ color).flatten(0, 1).index_select(0, places)
        by_pair = (palette[:, len(COLORS) :] @ pair).flatten(0, 1).index_select(0, places)
        fit = [by_pair, torch.log(by_pair[:, : self.HEADS] + 0.01) / 2, by_color]
        return torch.cat(fit, dim=1), chances[:, :, 0]


class PoolTerms(nn.Module):
    """What a card gains from the likely deck, a column for each of `model.TERMS`."""

    COUNT = 4
    _TOWARDS_ZERO = -1.0

    def __init__(self, names: InputNames) -> None:
        super().__init__()
        self.theme_weights = nn.Linear(len(names.theme_facts), 2)
        nn.init.zeros_(self.theme_weights.weight)
        nn.init.constant_(self.theme_weights.bias, self._TOWARDS_ZERO)
        self.role_weights = nn.Parameter(torch.zeros(len(names.roles)))
        self.role_shares: Tensor
        shares = torch.tensor([USUAL_SHARES[role] for role in names.roles])
        self.register_buffer("role_shares", shares, persistent=False)
        self.pair_weights = nn.Parameter(torch.full((len(names.card_pair_statistics),), 0.3))

    def forward(self, pair_chances: Tensor, given: Inputs) -> Tensor:
        rows, cards = given.rows, given.cards
        playable = given.colors[:, len(COLORS) :]
        deck = given.counts[:, CHANNELS.index("pool")] * (pair_chances.detach() @ playable.T)
        size = deck.sum(dim=1, keepdim=True)
        weights = functional.softplus(self.theme_weights(given.theme_facts).float()).T

        def excess(table: Tensor, rates: Tensor) -> Tensor:
            """[pick, theme]: against a deck of random cards, with diminishing returns."""
            return torch.sqrt(1 + deck @ table) - torch.sqrt(1 + size * rates)

        supply, demand = (
            excess(given.gives, given.theme_rates[1]),
            excess(given.wants, given.theme_rates[0]),
        )
        payoff = ((supply * weights[0]) @ given.wants.T)[rows, cards]
        enabler = ((demand * weights[1]) @ given.gives.T)[rows, cards]
        lack = size * self.role_shares - deck @ given.roles
        need = ((lack * self.role_weights).index_select(0, rows) * given.roles[cards]).sum(dim=1)
        by_pair = (given.card_pair_statistics * self.pair_weights).sum(dim=2)
        pair = (by_pair.index_select(0, cards) * pair_chances.index_select(0, rows)).sum(dim=1)
        return torch.stack([payoff.float(), enabler.float(), need.float(), pair], dim=1)
