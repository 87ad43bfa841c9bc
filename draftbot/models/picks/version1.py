"""What the pick models of format version 1 need and later ones do not."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from draftbot.core.arrays import Floats, Indices
from draftbot.core.files.storage import expecting_shape
from draftbot.models.picks.card_inputs import CardInputs
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.inputs import PACKS
from draftbot.models.picks.strength import Strength
from draftbot.models.picks.updating import Knowledge
from draftbot.models.runtime import read_arrays

STRENGTH = "strength.safetensors"
FILES = (STRENGTH, "informed.safetensors")
INPUT_NAMES = {
    "channels": (
        "pool", "pack", "passed_late", "passed_lately", "taken_lately", "taken_early", "lap",
    ),
    "position": (
        "share_of_draft", "share_of_pack", "log_picks_made", "first_of_draft", "first_of_pack",
        "has_wheeled", "pack_freshness", "pack_1", "pack_2", "pack_3", "knows_packs", "knows_order",
    ),
}  # fmt: skip
STRENGTH_SCALE = 0.7
"""Its strengths against today's."""
_PRECISION_A_DRAFT, _LEAST_DOUBT = 0.15, 0.1
"""Of a strength, as in later models."""
_SPREAD_OF_STRENGTHS = 0.8


def knowledge(training: Mapping[str, Any], inputs: CardInputs, first_picks: Floats) -> Knowledge:
    """It was trained beside no statistics, and its strengths show only in its first picks."""
    cards, nothing = inputs.cards, Evidence(len(first_picks))
    drafts = training.get("picks", 0) / (PACKS * cards.catalog.pack_size)
    prior, usual = inputs.strength(nothing), cards.frequency
    lead = first_picks - np.average(first_picks, weights=usual)
    spread = np.sqrt(np.average(lead**2, weights=usual))
    mean = np.average(prior.mean, weights=usual) + lead / max(spread / _SPREAD_OF_STRENGTHS, 1)
    doubt = np.maximum((prior.doubt**-2 + _PRECISION_A_DRAFT * drafts) ** -0.5, _LEAST_DOUBT)
    statistics = inputs.statistics(nothing, Strength(mean.astype(np.float16), doubt))
    return Knowledge(statistics, np.zeros(len(mean), np.float32), drafts)


def estimated_strengths(folder: Path, features: Floats) -> Floats:
    """By the kernel regression that was saved with the model. A bare name counts as average."""
    with expecting_shape(folder / STRENGTH, "model file"):
        arrays = read_arrays(folder / STRENGTH)
        examples = arrays["examples"].astype(np.float32)
        products = (features @ examples.T).astype(np.float64)
        distances = (features**2).sum(axis=1)[:, None] + (examples**2).sum(axis=1) - 2 * products
        estimates = (products + 10 + 10 * np.exp(-distances / 12)) @ arrays["coefficients"]
    return np.where(features.any(axis=1), estimates, 0).astype(np.float32)


def synergy(inputs: CardInputs, cards: Indices) -> Floats:
    """[card, kind, card]: wants what the other gives, gives what it wants, shares a mechanic."""
    held = [inputs.cards.catalog.cards[at].features for at in cards]
    themes = sorted({name.partition(":")[2] for features in held for name in features} - {""})
    wants, gives, mechanics = (
        np.array([[f"{role}:{theme}" in row for theme in themes] for row in held], np.float32)
        for role in ("wants", "gives", "mechanic")
    )
    rewards = np.minimum(wants @ gives.T, 2)
    return np.stack([rewards, rewards.T, np.minimum(mechanics @ mechanics.T, 1)], axis=1)
