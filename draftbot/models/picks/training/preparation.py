"""Before the first step: the split, the vocabulary, strength estimates and starting weights."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from draftbot.cards.features import FEATURE_NAMES
from draftbot.datasets.drafts import Drafts, Floats
from draftbot.errors import DraftbotError
from draftbot.models.picks.hints import Hints
from draftbot.models.picks.inputs import card_arrays, feature_matrix
from draftbot.models.picks.model import PickModel, SetScorer
from draftbot.models.picks.saved import Manifest
from draftbot.models.picks.settings import Arch
from draftbot.models.picks.strength import StrengthEstimator, measured_strength
from draftbot.models.picks.training.batches import TrainingSet
from draftbot.models.picks.training.export import load_network
from draftbot.models.picks.training.networks import PickNetwork, Shape, build_network

log = logging.getLogger(__name__)

_VALIDATION_SHARE = 0.05
_VALIDATION_DRAFTS_WANTED = 30
_MOST_VALIDATION_DRAFTS = 3000
_ESTIMATE_VARIANCE = 0.3


@dataclass(frozen=True)
class Prepared:
    network: PickNetwork
    manifest: Manifest
    estimator: StrengthEstimator
    sets: list[TrainingSet]


def split_for_validation(drafts: Drafts) -> tuple[Drafts, Drafts]:
    """Training and validation drafts: a twentieth, or up to a fifth when there are few."""
    lots = drafts.lots()
    fewest = min(_VALIDATION_DRAFTS_WANTED, max(len(drafts) // 5, 1), len(drafts) - 1)
    count = min(max(int((lots < _VALIDATION_SHARE).sum()), fewest), len(drafts) - 1)
    order = np.argsort(lots, kind="stable")
    validation, training = np.split(order, [min(count, _MOST_VALIDATION_DRAFTS)])
    return drafts.subset(np.sort(training)), drafts.subset(np.sort(validation))


def prepare(all_drafts: Sequence[Drafts], arch: Arch, base: PickModel | None) -> Prepared:
    splits = [split_for_validation(drafts) for drafts in all_drafts]
    if not any(len(validation) for _, validation in splits):
        raise DraftbotError("training needs at least two drafts of a set: one is held out.")
    vocabulary = {training.catalog.code: _cards_to_learn(training, base) for training, _ in splits}
    size = 1 + sum(map(len, vocabulary.values()))
    shape = dict(base.manifest.shape) if base else vars(Shape(arch.value, 0, len(FEATURE_NAMES)))
    manifest = Manifest(
        shape={**shape, "vocabulary": size},
        features=base.manifest.features if base else FEATURE_NAMES,
        vocabulary=vocabulary,
    )
    estimator, estimates, strengths = _strengths([split[0] for split in splits], manifest, base)
    sets = [
        TrainingSet(
            training,
            validation,
            manifest.ids(training.catalog),
            estimate,
            card_arrays(training.catalog, manifest.features),
        )
        for (training, validation), estimate in zip(splits, estimates, strict=True)
    ]
    network = build_network(Shape(**manifest.shape))
    for source, strength in zip(sets, strengths, strict=True):
        network.start_from_strengths(torch.from_numpy(source.ids), torch.from_numpy(strength))
    if base:
        _inherit(network, sets, base)
    return Prepared(network, manifest, estimator, sets)


def _cards_to_learn(training: Drafts, base: PickModel | None) -> list[str]:
    catalog = training.catalog
    learned = np.zeros(len(catalog), bool)
    for chunk in training.in_chunks(2000):
        learned[training.packs.of(np.concatenate(chunk.rows))] = True
    if base:
        learned |= base.manifest.ids(catalog) > 0
    return [card.name for card, wanted in zip(catalog, learned, strict=True) if wanted]


def _strengths(
    sets: Sequence[Drafts], manifest: Manifest, base: PickModel | None
) -> tuple[StrengthEstimator, list[Floats], list[Floats]]:
    """The estimator; then by set, each card's estimate from features, and that refined by picks."""
    features = np.concatenate(
        [feature_matrix(drafts.catalog.cards, manifest.features) for drafts in sets]
    )
    measured, variance = map(np.concatenate, zip(*map(measured_strength, sets), strict=True))
    ends = np.cumsum([len(drafts.catalog) for drafts in sets])[:-1]
    examples = (features, measured, variance)
    if base:
        earlier = base.strength_estimator
        ours = {row.astype(np.float16).tobytes() for row in features[np.isfinite(variance)]}
        other = [row.astype(np.float16).tobytes() not in ours for row in earlier.examples]
        examples = (
            np.concatenate([features, earlier.examples[other]]),
            np.concatenate([measured, earlier.strengths[other]]),
            np.concatenate([variance, earlier.variances[other]]),
        )
    estimator, left_out = StrengthEstimator.fit(*examples)
    estimates = left_out[: len(features)]
    if base:
        estimates = np.concatenate(
            [
                _with_hints(set_drafts, base, part)
                for set_drafts, part in zip(sets, np.split(estimates, ends), strict=True)
            ]
        )
    trust = _ESTIMATE_VARIANCE / (_ESTIMATE_VARIANCE + variance)

    refined = estimates + trust * (measured - estimates)
    return estimator, np.split(estimates, ends), np.split(refined, ends)


def _with_hints(drafts: Drafts, base: PickModel, estimates: Floats) -> Floats:
    """Fine-tuning starts from all that the base model would have gone by."""
    scorer = SetScorer(base, drafts.catalog).helped_by(Hints.for_set(drafts.catalog.code))
    return estimates + scorer.estimate - scorer.unaided.estimate


@torch.no_grad()
def _inherit(network: PickNetwork, sets: Sequence[TrainingSet], base: PickModel) -> None:
    inherited = load_network(base.folder, base.manifest).state_dict()
    ours = np.concatenate([source.ids for source in sets])
    theirs = np.concatenate([base.manifest.ids(source.training.catalog) for source in sets])
    for name, parameter in network.named_parameters():
        if name in network.per_card:
            parameter[ours[theirs > 0]] = inherited[name][theirs[theirs > 0]]
        else:
            parameter.copy_(inherited[name])
