"""The parts of the bundle that come from self-play: card values and Magic's pilot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from draftbot import Advisor
from draftbot.cards.features import FEATURE_NAMES
from draftbot.cards.store import CatalogStore, sets_under
from draftbot.datasets.drafts import Drafts
from draftbot.drafting.loop import play_league, values_from
from draftbot.drafting.simulation import SimulationConfig
from draftbot.files.storage import BUNDLED
from draftbot.games.magic.lab import MagicLab
from draftbot.games.magic.pilot.simulator import Simulator
from draftbot.games.registry import lab_for
from draftbot.learning.lab import Request
from draftbot.learning.naming import bundled_folder
from draftbot.learning.workers import Workers
from draftbot.models.evaluator.card_values import values_path, write_values
from draftbot.models.picks import saved
from draftbot.models.picks.hints import Hints
from draftbot.models.picks.inputs import feature_matrix
from draftbot.models.picks.model import GENERALIST
from draftbot.models.picks.strength import StrengthEstimator, measured_strength
from draftbot.models.runtime import write_arrays
from tools.real_data import (
    RATED_SETS,
    TEST_SHARES,
    development_and_test_drafts,
)

_VALUE_GAMES = 100_000
_RATED_VARIANCE = 0.1
_PILOT_SETS = ("FDN", "DSK", "SOS")


def build_values() -> None:
    for code in sets_under(BUNDLED):
        playable = Advisor.for_set(code).playable.unaided
        league = play_league(playable, SimulationConfig(_VALUE_GAMES, seed=11))
        write_values(values_path(BUNDLED, code), values_from(playable, league))


def informed_estimator(
    picked: Sequence[Drafts], rated: Sequence[str], columns: slice = slice(None)
) -> StrengthEstimator:
    """From sets with picks, and sets whose win rates show how they would have been picked.

    Of the features from self-play, it reads only `columns`.
    """
    examples = [(drafts.catalog, *measured_strength(drafts)) for drafts in picked]
    for code in rated:
        strengths = Hints.for_set(code).strengths_by_rate(
            (catalog := CatalogStore().catalog(code)).cards
        )
        variances = np.where(np.isfinite(strengths), _RATED_VARIANCE, np.inf)
        examples.append((catalog, np.nan_to_num(strengths), variances))
    catalogs, strengths, variances = zip(*examples, strict=True)
    extra = np.concatenate(
        [Hints.for_set(catalog.code).self_play_features(catalog.cards) for catalog in catalogs]
    )
    shown = np.zeros_like(extra)
    shown[:, columns] = np.nan_to_num(extra[:, columns])
    plain = feature_matrix([card for catalog in catalogs for card in catalog], FEATURE_NAMES)
    features = np.hstack([plain, shown]).astype(np.float16).astype(np.float32)
    return StrengthEstimator.fit(features, np.concatenate(strengths), np.concatenate(variances))[0]


def build_informed() -> None:
    picked = [development_and_test_drafts(code)[0] for code in TEST_SHARES]
    estimator = informed_estimator(picked, [code for code in RATED_SETS if code not in TEST_SHARES])
    compact = vars(estimator) | {"examples": estimator.examples.astype(np.float16)}
    write_arrays(GENERALIST / saved.INFORMED, compact)


def build_pilot() -> None:
    from draftbot.learning.training.selfplay import SelfPlay

    sets = [Advisor.for_set(code).playable for code in _PILOT_SETS]
    simulator = Simulator(
        {name: card for playable in sets for name, card in playable.effects.items()}
    )
    decks = [deck for playable in sets for deck in playable.drafted_decks(100, seed=31)]
    environment = simulator.environment(
        simulator.decks([[c.name for c in deck.main] for deck in decks])
    )
    plan = replace(MagicLab.config, games=120_000, generations=6, retained=2, match_games=800)
    SelfPlay(environment, plan, bundled_folder("magic"), Workers()).run()
    (bundled_folder("magic") / saved.PLOT).unlink()


def build_galaxy() -> None:
    lab_for("rftg", Request()).train(bundled_folder("rftg"))
    (bundled_folder("rftg") / saved.PLOT).unlink()
