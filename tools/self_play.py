"""The parts of the bundle that come from self-play: card values, the evaluator and Magic's pilot."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from draftbot import Advisor
from draftbot.cards.card import Card
from draftbot.cards.features import FEATURE_NAMES
from draftbot.cards.mana import COLORS
from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore, sets_under
from draftbot.datasets.drafts import Drafts, Floats
from draftbot.drafting.deck import Deck
from draftbot.drafting.league import League
from draftbot.drafting.loop import play_league, values_from
from draftbot.drafting.playable_set import PlayableSet
from draftbot.drafting.pods import draft_pods
from draftbot.drafting.simulation import SimulationConfig
from draftbot.files.storage import BUNDLED, write_document
from draftbot.games.magic.lab import MagicLab
from draftbot.games.magic.pilot.simulator import Simulator
from draftbot.games.registry import lab_for
from draftbot.learning.lab import Request
from draftbot.learning.naming import bundled_folder
from draftbot.learning.workers import Workers
from draftbot.models.evaluator import model as evaluator
from draftbot.models.evaluator.card_values import values_for, values_path, write_values
from draftbot.models.evaluator.model import Calibration, Evaluator, deck_facts, pool_facts
from draftbot.models.picks import saved
from draftbot.models.picks.hints import Hints
from draftbot.models.picks.inputs import feature_matrix
from draftbot.models.picks.model import GENERALIST
from draftbot.models.picks.strength import StrengthEstimator, measured_strength
from draftbot.models.runtime import write_arrays
from tools.real_data import (
    RATED_SETS,
    RECORDED_SETS,
    TEST_SHARES,
    deck_records,
    development_and_test_drafts,
)

_VALUE_GAMES = 100_000
_TRAINING_SETS = ("SOS", "DSK", "FDN", "BLB", "TDM", "OTJ")
_TRAINING_PODS, _TRAINING_GAMES = 100, 40_000
_RANDOM_PICKS = 0.1
_RATED_VARIANCE = 0.1
_PILOT_SETS = ("FDN", "DSK", "SOS")
_UNCALIBRATED = Calibration([0.0] * 5, [1.0] * 7)


def build_values() -> None:
    for code in sets_under(BUNDLED):
        playable = Advisor.for_set(code).playable.unaided
        league = play_league(playable, SimulationConfig(_VALUE_GAMES, seed=11))
        write_values(values_path(BUNDLED, code), values_from(playable, league))


def _misbuilt(deck: Deck, random: np.random.Generator) -> Deck:
    """Too few or too many lands, the wrong ones, or cards off colour, so that their cost is learned."""
    main, spares = list(deck.main), [card for card in deck.spare if not card.is_land]
    basics = [card for card in main if card.is_basic_land]
    kind = random.integers(5)
    for _ in range(min(random.geometric(0.25), 12, len(spares))):
        spare, basic = (
            spares.pop(random.integers(len(spares))),
            basics[random.integers(len(basics))],
        )
        stray = Card.basic_land(COLORS[random.integers(len(COLORS))])
        places = [at for at, card in enumerate(main) if card.is_land == (kind < 2)]
        if kind == 4:
            main.append(basic if random.random() < 0.3 else spare)
        else:
            main[random.choice(places)] = (spare, stray, spare, basic)[kind]
    return Deck(tuple(main))


def _training_arrays(playable: PlayableSet, random: np.random.Generator) -> Iterator[np.ndarray]:
    scorer, code = playable.scorer, playable.catalog.code
    judge = Evaluator(scorer, {}, values_for(code), _UNCALIBRATED)

    def now_and_then_at_random(packs: Floats, _: Floats, logits: Floats) -> None:
        """Otherwise a weak pick would only be a sign of a weak pack, and its cost never seen."""
        logits[(packs > 0) & (random.random((len(packs), 1)) < _RANDOM_PICKS)] = 0

    pools = draft_pods(
        scorer, playable.boosters, _TRAINING_PODS, 21, adjustment=now_and_then_at_random
    )
    pools = pools.reshape(-1, pools.shape[2])
    built = playable.builder.build_all(list(pools))
    decks = [*built, *(_misbuilt(deck, random) for deck in built for _ in range(2))]
    league = League.played(playable, decks, SimulationConfig(_TRAINING_GAMES, seed=21))
    counts, values = judge.counted([deck.main for deck in decks]), judge.evidence.simulated
    yield counts @ deck_facts(judge.cards)
    yield counts @ values * 40 / counts.sum(axis=1)
    yield np.arange(len(decks)) < len(built)
    yield from (league.pairs, league.scores)
    # In use, the values are a blend of self-play and pick scores, so they are here too.
    blend = judge.evidence.win_rate_features[:, :2] @ (1.0, 0.6)
    blend /= blend.std()
    facts = pool_facts(judge.cards, judge.playable, blend)
    yield facts[pools].cumsum(axis=1).reshape(-1, *facts.shape[1:])
    yield np.tile(np.arange(1, pools.shape[1] + 1) / pools.shape[1], len(pools))
    yield (counts[: len(built)] @ blend).repeat(pools.shape[1])


def build_evaluator() -> None:
    from draftbot.models.evaluator.training import TrainingData, train_evaluator

    random = np.random.default_rng(0)
    sets = [
        list(_training_arrays(Advisor.for_set(code).playable.unaided, random))
        for code in _TRAINING_SETS
    ]
    for number, playable in enumerate(sets):
        playable[3] = playable[3].T + number * len(playable[0])
    parts = [np.concatenate(column) for column in zip(*sets, strict=True)]
    arrays = [part.T if at == 3 else part.astype(np.float32) for at, part in enumerate(parts)]
    evaluator.FOLDER.mkdir(exist_ok=True)
    (evaluator.FOLDER / evaluator.GRAPH).write_bytes(train_evaluator(TrainingData(*arrays)))
    build_calibration()


def judge_of(
    code: str, has_self_play: bool, calibration: Calibration, has_rates: bool = True
) -> Evaluator:
    values = values_for(code) if has_self_play else None
    return Evaluator(
        Advisor.for_set(code).playable.scorer,
        statistics_for(code) if has_rates else {},
        values,
        calibration,
    )


def win_rate_weights(has_self_play: bool, sets: Sequence[str] = RATED_SETS) -> list[float]:
    from draftbot.models.evaluator.training import fit_win_rate_weights

    return fit_win_rate_weights(
        [judge_of(code, has_self_play, _UNCALIBRATED).evidence for code in sets]
    )


def recorded_terms(
    has_self_play: bool, has_rates: bool = True
) -> dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """By set: each real deck's terms, its wins and its games."""
    found = {}
    for code in RECORDED_SETS:
        rated = [other for other in RATED_SETS if has_rates or other != code]
        calibration = replace(_UNCALIBRATED, win_rate=win_rate_weights(has_self_play, rated))
        judge = judge_of(code, has_self_play, calibration, has_rates)
        decks, wins, games = deck_records(code)
        found[code] = judge.terms(judge.counted(decks)), wins, games
    return found


def build_calibration() -> None:
    from draftbot.models.evaluator.training import fit_deck_terms

    fitted = {}
    for key, has_self_play in (("with_self_play", True), ("without_self_play", False)):
        records = map(np.concatenate, zip(*recorded_terms(has_self_play).values(), strict=True))
        deck = fit_deck_terms(*records, has_self_play)
        fitted[key] = {"clues": win_rate_weights(has_self_play), "deck": deck}
    write_document(evaluator.FOLDER / evaluator.MANIFEST, evaluator.KIND, evaluator.VERSION, fitted)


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
