"""Before the first step: the split, the vocabulary, each set's evidence and starting weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from draftbot.core.errors import DraftbotError
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks.card_inputs import CardInputs, InputNames
from draftbot.models.picks.model import PickModel, SetScorer
from draftbot.models.picks.saved import Manifest
from draftbot.models.picks.settings import Arch
from draftbot.models.picks.training.counted import MANY_DRAFTS, evidence_beside
from draftbot.models.picks.training.export import load_network
from draftbot.models.picks.training.few_drafts import fit_strengths
from draftbot.models.picks.training.networks import PickNetwork, Shape, build_network
from draftbot.models.picks.training.views import TrainingSet

_VALIDATION_SHARE = 0.05
_VALIDATION_DRAFTS_WANTED = 30
_MOST_VALIDATION_DRAFTS = 3000
_CONTEXT_UNITS = 128
_AMPLE_DRAFTS = 6000
_DROPOUTS: dict[bool, dict[str, Any]] = {
    True: {"dropout": 0.05, "feature_dropout": 0.1},
    False: {"dropout": 0.2, "feature_dropout": 0.25},
}


@dataclass(frozen=True)
class Prepared:
    network: PickNetwork
    manifest: Manifest
    sets: list[TrainingSet]


def split_for_validation(drafts: Drafts, share: float = 1) -> tuple[Drafts, Drafts]:
    """Training and validation drafts. 5% are held out, and up to 20% of a small data set.

    `share` is how much of the validation this set needs to supply.
    """
    lots = drafts.lots()
    wanted = round(share * _VALIDATION_DRAFTS_WANTED)
    fewest = min(wanted, max(len(drafts) // 5, 1), len(drafts) - 1)
    count = min(max(int((lots < _VALIDATION_SHARE).sum()), fewest), len(drafts) - 1)
    order = np.argsort(lots, kind="stable")
    validation, training = np.split(order, [min(count, _MOST_VALIDATION_DRAFTS)])
    return drafts.subset(np.sort(training)), drafts.subset(np.sort(validation))


def prepare(
    all_drafts: Sequence[Drafts],
    arch: Arch,
    base: PickModel | None,
    fewest_drafts_to_learn: int = 0,
) -> Prepared:
    splits = [split_for_validation(drafts, 1 / len(all_drafts)) for drafts in all_drafts]
    if not any(len(validation) for _, validation in splits):
        raise DraftbotError("training needs at least two drafts of a set: one is held out.")
    vocabulary = {
        training.catalog.code: _cards_to_learn(training, base)
        for training, _ in splits
        if len(training) >= fewest_drafts_to_learn
    }
    names = base.manifest.inputs if base else InputNames()
    fresh = Shape(arch.value, 0, len(names.features), context=_CONTEXT_UNITS)
    shape = replace(
        Shape(**base.manifest.shape) if base else fresh,
        vocabulary=1 + sum(map(len, vocabulary.values())),
    )
    is_ample = all(len(training) >= _AMPLE_DRAFTS for training, _ in splits)
    shape = replace(shape, **_DROPOUTS[is_ample])
    manifest = Manifest(vars(shape), names, vocabulary)
    sets = [
        TrainingSet(
            training,
            validation,
            manifest.ids(training.catalog) * (training.catalog.code in vocabulary),
            CardInputs(training.catalog, names),
            evidence_beside(training),
        )
        for training, validation in splits
    ]
    network = build_network(shape, names)
    for source in sets:
        strengths = source.as_saved.statistics.estimate
        network.start_from_strengths(torch.from_numpy(source.ids), torch.from_numpy(strengths))
    if base:
        _inherit(network, sets, base)
        for source in sets:
            is_new = source.ids.any() and not base.manifest.ids(source.training.catalog).any()
            if is_new and arch == Arch.CONTEXT and len(source.training) < MANY_DRAFTS:
                fit_strengths(network, source)
    return Prepared(network, manifest, sets)


def _cards_to_learn(training: Drafts, base: PickModel | None) -> list[str]:
    catalog = training.catalog
    learned = np.zeros(len(catalog), bool)
    for chunk in training.in_chunks(2000):
        learned[training.packs.of(np.concatenate(chunk.rows))] = True
    if base:
        learned |= base.manifest.ids(catalog) > 0
    return [card.name for card, wanted in zip(catalog, learned, strict=True) if wanted]


@torch.no_grad()
def _inherit(network: PickNetwork, sets: Sequence[TrainingSet], base: PickModel) -> None:
    inherited = load_network(base.folder, base.manifest).state_dict()
    ours = np.concatenate([source.ids for source in sets])
    scorers = [SetScorer(base, source.training.catalog) for source in sets]
    theirs = np.concatenate([scorer.ids for scorer in scorers])
    shared = (ours > 0) & (theirs > 0)
    for name, parameter in network.named_parameters():
        if name in network.per_card:
            parameter[ours[shared]] = inherited[name][theirs[shared]]
        else:
            parameter.copy_(inherited[name])
    if base.manifest.version == 1 and "own_strength" in network.per_card:
        # There the learned strength stood in for the estimate, and here it is added to it.
        estimates = np.concatenate([source.as_saved.statistics.estimate for source in sets])
        network.get_parameter("own_strength")[ours[shared]] -= torch.from_numpy(estimates[shared])
