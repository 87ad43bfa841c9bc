"""`predicted_win_rate` against people's records, on decks that its weights were not fitted to."""

import numpy as np

from benchmarks.measuring import fresh_home, rank_correlation, report
from draftbot.cards.statistics import statistics_for
from draftbot.models.evaluator.training import fit_deck_terms
from tools.real_data import RECORDED_SETS, deck_records
from tools.self_play import recorded_terms

FOLDS = 10


def mean_gih(code: str) -> np.ndarray:
    rates = {
        name: stats.gih_win_rate
        for name, stats in statistics_for(code).items()
        if stats.gih_win_rate
    }
    decks = deck_records(code)[0]
    return np.array(
        [
            np.mean([rates[c.name] for c in deck if c.name in rates and not c.is_basic_land])
            for deck in decks
        ]
    )


def predictions(
    has_self_play: bool, across_sets: bool = False, has_rates: bool = True
) -> list[np.ndarray]:
    """Each deck is predicted from the other nine tenths, or from the other set alone."""
    sets = list(recorded_terms(has_self_play, has_rates).values())
    terms, wins, games = map(np.concatenate, zip(*sets, strict=True))
    owners = np.arange(len(sets)).repeat([len(arrays[0]) for arrays in sets])
    folds, found = owners if across_sets else np.arange(len(terms)) % FOLDS, np.zeros(len(terms))
    for fold in np.unique(folds):
        rest = folds != fold
        found[~rest] = terms[~rest] @ fit_deck_terms(
            terms[rest], wins[rest], games[rest], has_self_play
        )
    return [found[owners == at] for at in range(len(sets))]


def main() -> None:
    with fresh_home():
        records = [wins / games for _, wins, games in map(deck_records, RECORDED_SETS)]
        baseline, random = list(map(mean_gih, RECORDED_SETS)), np.random.default_rng(0)
        resamples = [
            [random.integers(len(set_records), size=len(set_records)) for set_records in records]
            for _ in range(300)
        ]

        def correlations(guesses: list[np.ndarray], rows: list) -> np.ndarray:
            parts = zip(guesses, records, rows, strict=True)
            return np.array(
                [rank_correlation(guess[rows], real[rows]) for guess, real, rows in parts]
            )

        for label, guesses in (
            ("mean GIH", baseline),
            ("evaluator", predictions(True, False)),
            ("evaluator without self-play", predictions(False, False)),
            ("evaluator, fitted on the other set", predictions(True, True)),
            ("with no real win rates", predictions(True, has_rates=False)),
            ("with neither those nor self-play", predictions(False, has_rates=False)),
        ):
            gains = [
                (correlations(guesses, resample) - correlations(baseline, resample)).mean()
                for resample in resamples
            ]
            by_set = zip(
                RECORDED_SETS, correlations(guesses, [slice(None)] * len(records)), strict=True
            )
            shown = ", ".join(f"{code} {value:.3f}" for code, value in by_set)
            report(label, f"{shown}; mean gain {np.mean(gains):+.3f} ± {1.96 * np.std(gains):.3f}")


if __name__ == "__main__":
    main()
