"""The network of `model.py`, trained to tell a person's deck from other builds of their pool."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.cards.mana import COLOR_PAIRS
from draftbot.core.arrays import Floats, Indices
from draftbot.core.files.storage import atomic_folder, write_document
from draftbot.models.decks.training import DeckSet
from draftbot.models.people import model as people
from draftbot.models.people.model import CardArrays, DeckArrays
from draftbot.models.picks.card_inputs import InputNames
from draftbot.models.training.export import onnx_graph

log = logging.getLogger(__name__)

_WIDTH, _LATENT, _FITS, _TOTALS = 64, 24, 7, 6
_BATCH = 24
_RATE, _DECAY, _FEATURE_DROPOUT = 8e-3, 0.1, 0.25
_CHANCE_WEIGHT = 0.12
_SET_SIZE_POWER = 0.9


class Choice(NamedTuple):
    """A person's deck, and then other builds of their pool."""

    cards: Indices
    builds: DeckArrays
    weights: Floats
    """[build]: the log of how many builds it stands for."""
    passed: Floats
    """[build, card]: 1 at one build for each card that the person left out."""


class PeopleNetwork(nn.Module):
    def __init__(self, vocabulary: int, names: InputNames) -> None:
        super().__init__()
        roles, by_pairs = len(names.roles), len(names.card_pair_statistics)
        self.learned = nn.Embedding(vocabulary, _WIDTH + len(COLOR_PAIRS), padding_idx=0)
        self.from_features = nn.Sequential(
            nn.Dropout(_FEATURE_DROPOUT), nn.Linear(len(names.features), _WIDTH)
        )
        self.from_facts = nn.Linear(2 + len(names.statistics) + roles, _WIDTH)
        self.hidden = nn.Sequential(
            nn.SiLU(), nn.Linear(_WIDTH, 2 * _WIDTH), nn.SiLU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )
        self._parts = [1, _FITS, _TOTALS, by_pairs, 2, roles + _LATENT, _LATENT]
        self.head = nn.Linear(_WIDTH, sum(self._parts))
        self.build = nn.Sequential(nn.Linear(_TOTALS, 16), nn.SiLU(), nn.Linear(16, 1))
        self.margin, self.scale = nn.Parameter(torch.tensor(2.0)), nn.Parameter(torch.tensor(1.0))
        nn.init.zeros_(self.learned.weight)
        nn.init.normal_(self.head.weight, std=0.02)

    def forward(self, *given: Tensor) -> Tensor:
        """[pool, deck, ...]: the fields of `Likeness`, side by side."""
        ids, facts, features, roles, by_pairs, wants, gives, is_drafted = given[:8]
        decks, fits, pairs, totals = given[8:]
        own, in_pairs = self.learned(ids).split([_WIDTH, len(COLOR_PAIRS)], 2)
        known = torch.cat([facts, (ids > 0).float()[:, :, None], roles], 2)
        cards = own + self.from_features(features) + self.from_facts(known)
        base, by_fit, by_total, by_pair, by_theme, reads, adds = self.head(
            cards + self.hidden(cards)
        ).split(self._parts, 2)
        adds = torch.cat([roles / 4, adds / 4], 2) * is_drafted[:, :, None]
        in_pairs = in_pairs + (by_pairs * by_pair[:, :, None]).sum(3)
        deck = [pairs, totals, decks @ adds, (decks @ gives).log1p(), (decks @ wants).log1p()]
        card = [in_pairs, by_total, reads / 4, wants * by_theme[..., :1], gives * by_theme[..., 1:]]
        chances = (
            4 * base.transpose(1, 2)
            + torch.cat(deck, 2) @ torch.cat(card, 2).transpose(1, 2)
            + (fits * 3 * by_fit.transpose(1, 2)[:, None]).sum(2)
        )
        costs = -self.scale * functional.softplus(self.margin - chances) * is_drafted[:, None]
        return torch.cat([chances, costs, 3 * self.build(totals)], 2)


@dataclass(frozen=True)
class ChoiceSet:
    decks: DeckSet
    choices: Sequence[Choice]
    size: int
    """The set's cards and the basic lands."""

    def batch(self, random: np.random.Generator, count: int) -> list[Tensor]:
        """The network's inputs, and then `weights` and `passed`."""
        chosen = [self.choices[at] for at in random.permutation(len(self.choices))[:count]]
        cards = CardArrays.of(self.decks.source.inputs, *self.decks.at_random(random), self.size)
        rows = [(*cards.among(c.cards), *c.builds, np.exp(c.weights), c.passed) for c in chosen]
        return [torch.from_numpy(_padded(arrays)) for arrays in zip(*rows, strict=True)]


def _padded(arrays: Sequence[Floats]) -> Floats:
    kind = np.int64 if arrays[0].dtype == np.int64 else np.float32
    stacked = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), kind)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return stacked  # type: ignore[return-value]


def _loss(network: PeopleNetwork, batch: Sequence[Tensor]) -> Tensor:
    *given, weights, passed = batch
    is_drafted, decks = given[7], given[8]
    chances, costs, build = network(*given).split(decks.shape[2], 2)
    scores = (costs * decks).sum(2) + build[:, :, 0] + weights.log()
    # The second part makes each card's figure a true chance.
    played = functional.softplus(-chances[:, 0]) * decks[:, 0].clamp(max=1) * is_drafted
    left_out = (functional.softplus(chances) * passed).sum(1)
    choice = scores.logsumexp(1) - scores[:, 0]
    return torch.mean(choice + _CHANCE_WEIGHT * (played + left_out).sum(1))


def fit_people_network(sets: Sequence[ChoiceSet], names: InputNames, steps: int) -> PeopleNetwork:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    network = PeopleNetwork(1 + max(int(each.decks.source.ids.max()) for each in sets), names)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, steps, pct_start=0.1)
    shares = np.array([len(each.choices) for each in sets]) ** _SET_SIZE_POWER
    for step in range(steps):
        drawn = sets[random.choice(len(sets), p=shares / shares.sum())]
        torch.autograd.backward(loss := _loss(network, drawn.batch(random, _BATCH)))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % max(steps // 10, 1) == 0:
            log.info("People's decks, step %d of %d: loss %.3f", step, steps, loss.item())
    return network.eval()


def train_people_model(sets: Sequence[ChoiceSet], names: InputNames, out: Path, steps: int) -> None:
    """The cards of a set that have ids must be all its cards, numbered in order, set after set."""
    network = fit_people_network(sets, names, steps)
    example = tuple(sets[0].batch(np.random.default_rng(0), 1)[:-2])
    fields = [*CardArrays._fields, *DeckArrays._fields]
    axes = {
        **{name: {1: "card"} for name in CardArrays._fields},
        **{name: {1: "card", 2: "theme"} for name in ("wants", "gives")},
        **{name: {1: "deck"} for name in ("pairs", "totals")},
        "decks": {1: "deck", 2: "card"},
        "fits": {1: "deck", 3: "card"},
    }
    graph = onnx_graph(network, example, fields, [axes[name] for name in fields])
    sources = [each.decks.source for each in sets]
    manifest = {
        "inputs": asdict(names),
        "vocabulary": {
            source.training.catalog.code: [card.name for card in source.training.catalog]
            for source in sources
            if source.ids.any()
        },
        "decks": {s.decks.source.training.catalog.code: len(s.choices) for s in sets},
    }
    with atomic_folder(out) as folder:
        (folder / people.GRAPH).write_bytes(graph.SerializeToString())
        write_document(folder / people.MANIFEST, people.KIND, people.VERSION, manifest)
