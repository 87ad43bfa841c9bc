"""The bundle's strength prior, pick models and deck builder."""

import shutil
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from draftbot.cards.store import CatalogStore
from draftbot.core.files.storage import atomic_folder
from draftbot.datasets.drafts import Drafts
from draftbot.models.decks import model as deck_model
from draftbot.models.picks import prior, saved
from draftbot.models.picks.card_inputs import CardInputs, InputNames
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.model import GENERALIST, PickModel
from draftbot.models.picks.settings import Settings
from tools.real_data import SAMPLE_SETS, TEST_SHARES, development_and_test_drafts, sample_drafts

if TYPE_CHECKING:
    from draftbot.models.decks.training import DeckSet
    from draftbot.models.picks.training.networks import PickNetwork

ALL_SETS = Settings(
    from_scratch=True,
    epochs=24,
    unseen_share=0.3,
    fewest_drafts_to_learn=1000,
    most_drafts_an_epoch=2500,
)
_FINE_TUNING_EPOCHS = {"SOS": 6, "DSK": 4}
_DECK_STEPS = 5000


def training_drafts(left_out: Collection[str] = ()) -> list[Drafts]:
    dumps = [development_and_test_drafts(code)[0] for code in TEST_SHARES]
    return [*dumps, *(sample_drafts(code) for code in SAMPLE_SETS if code not in left_out)]


def build_prior() -> None:
    from draftbot.models.picks.training.prior import fit_prior, write_prior

    store = CatalogStore()
    sets = [
        (catalog, evidence_for(catalog, to_train_on=True))
        for catalog in map(store.catalog, sorted(store.sets()))
    ]
    write_prior(prior.FOLDER, fit_prior([pair for pair in sets if "win rates" in pair[1].groups]))
    prior.bundled_prior.cache_clear()


def build_models() -> None:
    """One network learns all the sets. Each set with a dump then gets a copy tuned on it."""
    from draftbot.models.picks.training.run import train

    sets = training_drafts()
    with tempfile.TemporaryDirectory() as scratch:
        joint = Path(scratch) / "joint"
        train(sets, joint, ALL_SETS)
        write_without_learned_parts(PickModel(joint), GENERALIST, sets[len(TEST_SHARES) :])
        for drafts in sets[: len(TEST_SHARES)]:
            tune(joint, drafts)


def tune(joint: Path, drafts: Drafts) -> None:
    from draftbot.models.picks.training.run import train

    folder, epochs = (
        GENERALIST.with_name(drafts.catalog.code),
        _FINE_TUNING_EPOCHS[drafts.catalog.code],
    )
    train([drafts], folder, Settings(base=joint, epochs=epochs, unseen_share=0.02))
    shutil.rmtree(folder / "cards")


def write_without_learned_parts(model: PickModel, out: Path, samples: Sequence[Drafts]) -> None:
    """So that the generalist goes by a set's evidence alone, whichever set it is."""
    import torch

    from draftbot.models.picks.training.export import load_network, save_network

    network, manifest = load_network(model.folder, model.manifest), model.manifest
    for name in network.per_card:
        setattr(network, name, torch.nn.Parameter(network.get_parameter(name)[:1].detach()))
    corrections = {
        drafts.catalog.code: corrections_from(drafts, network, manifest.inputs)
        for drafts in samples
        if evidence_for(drafts.catalog, to_train_on=True).lacks_positions
    }
    with atomic_folder(out) as folder:
        save_network(network, manifest.inputs, folder)
        shape = {**manifest.shape, "vocabulary": 1}
        saved.write_manifest(
            folder, replace(manifest, shape=shape, vocabulary={}, corrections=corrections)
        )
        shutil.copy(model.folder / saved.DRAFTS, folder)


def corrections_from(
    drafts: Drafts, network: "PickNetwork", names: InputNames
) -> dict[str, tuple[float, float]]:
    """A sample's sightings tell less than what was taken from each pack, given each pool."""
    from draftbot.models.picks.training.counted import evidence_beside
    from draftbot.models.picks.training.few_drafts import strength_errors
    from draftbot.models.picks.training.views import TrainingSet

    inputs, evidence = CardInputs(drafts.catalog, names), evidence_beside(drafts)
    ids = np.zeros(len(drafts.catalog), np.int64)
    errors = strength_errors(network, TrainingSet(drafts, drafts.subset([]), ids, inputs, evidence))
    rows = zip(
        drafts.catalog, errors.tolist(), inputs.strength(evidence).doubt.tolist(), strict=True
    )
    return {card.name: (round(error, 3), round(doubt, 3)) for card, error, doubt in rows if error}


def deck_sets(left_out: Collection[str] = ()) -> list["DeckSet"]:
    from draftbot.models.decks.training import DeckSet, built_pools
    from draftbot.models.picks.training.counted import evidence_beside
    from draftbot.models.picks.training.views import TrainingSet

    names, sets, learned = InputNames(), [], 0
    for drafts in training_drafts(left_out):
        if pools := built_pools(drafts):
            ids = np.zeros(len(drafts.catalog), np.int64)
            if len(pools) >= ALL_SETS.fewest_drafts_to_learn:
                ids, learned = learned + 1 + np.arange(len(ids)), learned + len(ids)
            inputs, evidence = CardInputs(drafts.catalog, names), evidence_beside(drafts)
            sets.append(
                DeckSet(TrainingSet(drafts, drafts.subset([]), ids, inputs, evidence), pools)
            )
    return sets


def build_deck_model(out: Path = deck_model.FOLDER, left_out: Collection[str] = ()) -> None:
    from draftbot.models.decks.training import train_deck_model

    train_deck_model(deck_sets(left_out), InputNames(), out, _DECK_STEPS)
