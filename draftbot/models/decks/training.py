"""The deck builder's network, and training it on people's pools and decks."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.cards.mana import COLORS
from draftbot.core.arrays import Floats, Indices
from draftbot.core.files.storage import atomic_folder, write_document
from draftbot.datasets.drafts import Drafts
from draftbot.models.decks import model as deck_model
from draftbot.models.decks.model import PoolArrays, PoolEncoder
from draftbot.models.picks.card_inputs import InputNames
from draftbot.models.picks.training.views import CardView, TrainingSet
from draftbot.models.training.export import onnx_graph

log = logging.getLogger(__name__)

_WIDTH = 64
_ROUNDS = 4
_BATCH = 32
_UNSEEN_SHARE, _WITH_PAIRS_SHARE = 0.5, 0.25
_RATE, _DECAY, _FEATURE_DROPOUT = 5e-3, 0.1, 0.3
_SET_SIZE_POWER = 0.95
"""A set is drawn in proportion to its decks to this power, so that small sets have their say."""
_FEWEST_PLAYED = 18


class DeckNetwork(nn.Module):
    """Guesses a deck, shows each card how it would fit that deck, and guesses again.

    It sees colours only through such fits, so it treats all five alike.
    """

    def __init__(self, vocabulary: int, names: InputNames) -> None:
        super().__init__()
        self.learned = nn.Embedding(vocabulary, _WIDTH, padding_idx=0)
        nn.init.zeros_(self.learned.weight)
        self.from_features = nn.Sequential(
            nn.Dropout(_FEATURE_DROPOUT), nn.Linear(len(names.features), _WIDTH)
        )
        self.from_facts = nn.Linear(3 + len(names.statistics) + len(names.roles), _WIDTH)
        self.guess = nn.ModuleList(nn.Linear(_WIDTH, 1) for _ in range(_ROUNDS + 1))
        self.pair_lean = nn.Linear(len(names.card_pair_statistics), 1, bias=False)
        nn.init.zeros_(self.pair_lean.weight)
        deck_facts = len(COLORS) + 2 + len(names.roles)
        fits = 10 + len(names.card_pair_statistics)
        self.from_deck = nn.ModuleList(
            nn.Linear(_WIDTH + deck_facts, _WIDTH) for _ in range(_ROUNDS)
        )
        self.revise = nn.ModuleList(
            nn.Sequential(
                nn.Linear(2 * _WIDTH + fits, 2 * _WIDTH), nn.SiLU(), nn.Linear(2 * _WIDTH, _WIDTH)
            )
            for _ in range(_ROUNDS)
        )
        self._land = names.features.index("type_land")

    def guesses(self, *pool: Tensor) -> list[Tensor]:
        ids, strength, statistics, by_pairs, features, colors, roles, synergy, copy, present = pool
        facts = torch.cat(
            [torch.stack([strength, copy, (ids > 0).float()], 2), statistics, roles], 2
        )
        cards = self.learned(ids) + self.from_features(features) + self.from_facts(facts)
        shares, playable = colors[:, :, : len(COLORS)], colors[:, :, len(COLORS) :]
        is_land = features[:, :, self._land, None]
        leaning = playable + self.pair_lean(by_pairs)[:, :, :, 0]
        guesses = [self.guess[0](cards)]
        for guess, from_deck, revise in zip(
            list(self.guess)[1:], self.from_deck, self.revise, strict=True
        ):
            chance = torch.sigmoid(guesses[-1]) * present[:, :, None]
            spells = chance * (1 - is_land)
            by_color = (spells * shares).sum(dim=1, keepdim=True) / 10
            fixing = (chance * is_land * shares).sum(dim=1, keepdim=True)
            by_pair = (spells * leaning).sum(dim=1, keepdim=True)
            by_role = (chance * roles).sum(dim=1, keepdim=True) / 8
            pair_lead = (by_pair - by_pair.amax(dim=2, keepdim=True)) / 5
            pair_chances = (3 * pair_lead).softmax(dim=2)
            fit = [
                (shares * by_color).sum(dim=2),
                torch.where(shares > 0, by_color, 1.5).amin(dim=2),
                torch.where(shares > 0, fixing, 3.0).amin(dim=2),
                torch.where(playable > 0, pair_lead, -2.0).amax(dim=2),
                (playable * pair_chances).sum(dim=2),
                (roles * by_role).sum(dim=2) / 2,
                torch.log1p(synergy @ chance)[:, :, 0],
                torch.log1p(synergy.transpose(1, 2) @ chance)[:, :, 0],
                strength - (spells[:, :, 0] * strength).sum(dim=1, keepdim=True) / 23,
                chance[:, :, 0],
            ]
            in_pair = (by_pairs * pair_chances[:, :, :, None]).sum(dim=2)
            totals = [
                by_color.topk(len(COLORS), dim=2).values,
                (spells.sum(dim=1, keepdim=True) - 23) / 4,
                fixing.sum(dim=2, keepdim=True) / 3,
                by_role,
                (chance * cards).sum(dim=1, keepdim=True) / 23,
            ]
            deck = from_deck(torch.cat(totals, dim=2))
            cards = cards + revise(
                torch.cat([cards + deck, cards * deck, torch.stack(fit, dim=2), in_pair], dim=2)
            )
            guesses.append(guess(cards))
        return [guess[:, :, 0] for guess in guesses]

    def forward(self, *pool: Tensor) -> Tensor:
        return self.guesses(*pool)[-1]


class BuiltPool(NamedTuple):
    cards: Indices
    """Sorted, without basic lands."""
    played: Floats
    """For each copy, the share of games in which it was in the deck. Earlier copies go in first."""


def built_pools(drafts: Drafts) -> list[BuiltPool]:
    """The decks that `pick_maindeck_rate` shows, of the drafts that were finished and played."""
    is_basic = np.array([card.is_basic_land for card in drafts.catalog])
    found = []
    for rows in drafts.rows:
        picks = rows[~is_basic[drafts.taken[rows]]]
        picks = picks[np.argsort(drafts.taken[picks], kind="stable")]
        cards = drafts.taken[picks].astype(np.int64)
        first, end = (np.searchsorted(cards, cards, side) for side in ("left", "right"))
        copy = np.arange(len(cards)) - first
        played = np.clip(drafts.maindeck_rate[picks] * (end - first) - copy, 0, 1)
        if played.sum() >= _FEWEST_PLAYED:
            found.append(BuiltPool(cards, played.astype(np.float32)))
    return found


@dataclass(frozen=True)
class DeckSet:
    source: TrainingSet
    pools: Sequence[BuiltPool]

    def at_random(self, random: np.random.Generator) -> CardView:
        """A learned part must serve with and without results by colour pair: a fetch adds those."""
        source = self.source
        if not source.ids.any() or random.random() < _UNSEEN_SHARE:
            return source.at_random(random, unseen_share=1)
        return source.as_saved if random.random() < _WITH_PAIRS_SHARE else self._without_pairs

    @cached_property
    def _without_pairs(self) -> CardView:
        source = self.source
        return CardView(
            source.ids, source.inputs.statistics(source.evidence.without("color pairs"))
        )


def fit_deck_network(sets: Sequence[DeckSet], names: InputNames, steps: int) -> DeckNetwork:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    network = DeckNetwork(1 + max(int(each.source.ids.max()) for each in sets), names)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, steps, pct_start=0.1)
    shares = np.array([len(each.pools) for each in sets]) ** _SET_SIZE_POWER
    for step in range(steps):
        drawn = sets[random.choice(len(sets), p=shares / shares.sum())]
        order = random.permutation(len(drawn.pools))[:_BATCH]
        view, chosen = drawn.at_random(random), [drawn.pools[at] for at in order]
        pool = PoolEncoder(drawn.source.inputs, *view).encode([built.cards for built in chosen])
        present, wanted = torch.from_numpy(pool.present), torch.zeros(pool.present.shape)
        wanted[present > 0] = torch.from_numpy(np.concatenate([built.played for built in chosen]))
        losses = [
            functional.binary_cross_entropy_with_logits(guess, wanted, present)
            for guess in network.guesses(*map(torch.from_numpy, pool))
        ]
        torch.autograd.backward(losses[-1] + 0.1 * torch.stack(losses[1:-1]).sum())
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % max(steps // 10, 1) == 0:
            log.info("Deck builder, step %d of %d: loss %.3f", step, steps, losses[-1].item())
    return network.eval()


def train_deck_model(sets: Sequence[DeckSet], names: InputNames, out: Path, steps: int) -> None:
    """The cards of a set that have ids must be all its cards, numbered in order, set after set."""
    network = fit_deck_network(sets, names, steps)
    source, pools = sets[0].source, [built.cards for built in sets[0].pools[:3]]
    example = PoolEncoder(source.inputs, *source.as_saved).encode(pools)
    dynamic = [
        {0: "pool", 1: "card"} | ({2: "card"} if name == "synergy" else {})
        for name in PoolArrays._fields
    ]
    graph = onnx_graph(network, tuple(map(torch.from_numpy, example)), PoolArrays._fields, dynamic)
    catalogs = [each.source.training.catalog for each in sets]
    manifest = {
        "inputs": asdict(names),
        "vocabulary": {
            catalog.code: [card.name for card in catalog]
            for catalog, each in zip(catalogs, sets, strict=True)
            if each.source.ids.any()
        },
        "decks": {c.code: len(each.pools) for c, each in zip(catalogs, sets, strict=True)},
    }
    with atomic_folder(out) as folder:
        (folder / deck_model.GRAPH).write_bytes(graph.SerializeToString())
        write_document(folder / deck_model.MANIFEST, deck_model.KIND, deck_model.VERSION, manifest)
