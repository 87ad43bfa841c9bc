"""The deck builder's network, and training it on people's pools and decks."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.cards.catalog import Catalog
from draftbot.cards.features import FEATURE_NAMES
from draftbot.cards.mana import COLORS
from draftbot.datasets.drafts import Floats, Indices
from draftbot.files.storage import atomic_folder, write_document
from draftbot.models.decks import model as deck_model
from draftbot.models.decks.model import PoolArrays, PoolEncoder
from draftbot.models.training.export import onnx_graph

log = logging.getLogger(__name__)

_WIDTH = 64
_ROUNDS = 4
_BATCH = 64
_UNSEEN_SHARE = 0.25
_STRENGTH_NOISE = 0.3
_CURVE = [at for at, name in enumerate(FEATURE_NAMES) if name.startswith(("costs_", "type_"))]
_LAND = FEATURE_NAMES.index("type_land")


class DeckNetwork(nn.Module):
    """Guesses a deck, shows each card how it would fit that deck, and guesses again.

    It sees colours only through such fits, so it treats all five alike.
    """

    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.own = nn.Embedding(vocabulary, _WIDTH, padding_idx=0)
        nn.init.zeros_(self.own.weight)
        self.from_features = nn.Sequential(nn.Dropout(0.2), nn.Linear(len(FEATURE_NAMES), _WIDTH))
        self.from_facts = nn.Linear(3, _WIDTH)
        self.guess = nn.ModuleList(nn.Linear(_WIDTH, 1) for _ in range(_ROUNDS + 1))
        self.from_deck = nn.ModuleList(nn.Linear(_WIDTH + 7, _WIDTH) for _ in range(_ROUNDS))
        self.revise = nn.ModuleList(
            nn.Sequential(
                nn.Linear(2 * _WIDTH + 10, 2 * _WIDTH), nn.SiLU(), nn.Linear(2 * _WIDTH, _WIDTH)
            )
            for _ in range(_ROUNDS)
        )

    def guesses(self, pool: PoolArrays) -> list[Tensor]:
        ids, strength, features, colors, synergy, copy_number, present = map(torch.as_tensor, pool)
        facts = torch.stack([strength, copy_number, (ids > 0).float()], dim=2)
        cards = self.own(ids) + self.from_features(features) + self.from_facts(facts)
        shares, playable = colors[:, :, : len(COLORS)], colors[:, :, len(COLORS) :]
        kinds, is_land = features[:, :, _CURVE], features[:, :, _LAND, None]
        guesses = [self.guess[0](cards)]
        for guess, from_deck, revise in zip(
            list(self.guess)[1:], self.from_deck, self.revise, strict=True
        ):
            chance = torch.sigmoid(guesses[-1]) * present[:, :, None]
            spells = chance * (1 - is_land)
            by_color = (spells * shares).sum(dim=1, keepdim=True) / 10
            fixing = (chance * is_land * shares).sum(dim=1, keepdim=True)
            by_pair = (spells * playable).sum(dim=1, keepdim=True)
            pair_lead = (by_pair - by_pair.amax(dim=2, keepdim=True)) / 5
            fit = [
                (shares * by_color).sum(dim=2),
                torch.where(shares > 0, by_color, 1.5).amin(dim=2),
                torch.where(shares > 0, fixing, 3.0).amin(dim=2),
                torch.where(playable > 0, pair_lead, -2.0).amax(dim=2),
                (playable * (3 * pair_lead).softmax(dim=2)).sum(dim=2),
                (kinds * (chance * kinds).sum(dim=1, keepdim=True)).sum(dim=2) / 20,
                torch.log1p(synergy @ chance)[:, :, 0],
                torch.log1p(synergy.transpose(1, 2) @ chance)[:, :, 0],
                strength - (spells[:, :, 0] * strength).sum(dim=1, keepdim=True) / 23,
                chance[:, :, 0],
            ]
            totals = [
                by_color.topk(len(COLORS), dim=2).values,
                (spells.sum(dim=1, keepdim=True) - 23) / 4,
            ]
            totals += [
                fixing.sum(dim=2, keepdim=True) / 3,
                (chance * cards).sum(dim=1, keepdim=True) / 23,
            ]
            deck = from_deck(torch.cat(totals, dim=2))
            cards = cards + revise(
                torch.cat([cards + deck, cards * deck, torch.stack(fit, dim=2)], dim=2)
            )
            guesses.append(guess(cards))
        return [guess[:, :, 0] for guess in guesses]

    def forward(self, *pool: Tensor) -> Tensor:
        return self.guesses(PoolArrays(*pool))[-1]  # type: ignore[arg-type]


def train_deck_model(
    catalog: Catalog,
    strengths: Floats,
    pools: Sequence[Indices],
    played: Sequence[Floats],
    out: Path,
    epochs: int = 16,
) -> None:
    """`played` is 1 for each copy that made the deck. Earlier copies are played first."""
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    names = [card.name for card in catalog]
    encoder, network = (
        PoolEncoder(catalog, strengths, FEATURE_NAMES, names),
        DeckNetwork(len(names) + 1),
    )
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    steps = epochs * (len(pools) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 6e-3, total_steps=steps, pct_start=0.1
    )
    for step in range(steps):
        chosen = random.choice(len(pools), _BATCH, replace=False)
        pool = encoder.encode([pools[at] for at in chosen])
        if random.random() < _UNSEEN_SHARE:
            noise = _STRENGTH_NOISE * random.standard_normal(len(names) + 1, np.float32)
            pool = pool._replace(ids=0 * pool.ids, strength=pool.strength + noise[pool.ids])
        wanted = torch.zeros(pool.present.shape)
        wanted[torch.from_numpy(pool.present > 0)] = torch.from_numpy(
            np.concatenate([played[at] for at in chosen])
        )
        losses = [
            functional.binary_cross_entropy_with_logits(
                guess, wanted, torch.from_numpy(pool.present)
            )
            for guess in network.guesses(pool)
        ]
        torch.autograd.backward(losses[-1] + 0.1 * torch.stack(losses[1:-1]).sum())
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % (steps // epochs) == 0:
            log.info("Deck builder, step %d of %d: loss %.3f", step, steps, losses[-1].item())

    example = tuple(map(torch.as_tensor, encoder.encode(pools[:3])))
    dynamic = [
        {0: "pool", 1: "card"} | ({2: "card"} if name == "synergy" else {})
        for name in PoolArrays._fields
    ]
    graph = onnx_graph(network, example, PoolArrays._fields, dynamic)
    with atomic_folder(out) as folder:
        (folder / deck_model.GRAPH).write_bytes(graph.SerializeToString())
        manifest = {
            "features": FEATURE_NAMES,
            "set": catalog.code,
            "cards": names,
            "decks": len(pools),
        }
        write_document(folder / deck_model.MANIFEST, deck_model.KIND, deck_model.VERSION, manifest)
