"""The expected win rate against people's records: cross-validated, and as bundled on its test third."""

from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.measuring import fresh_home, rank_correlation, report
from draftbot import Advisor
from draftbot.cards.card import Card
from draftbot.cards.statistics import statistics_for
from draftbot.decks.deck import main_pair
from draftbot.models.evaluator.deck_scorer import win_chance
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.evaluator.training import fit_deck
from tools.fit_evaluator import is_test_record, record_terms, without_results
from tools.real_data import RECORDED_SETS, deck_records

FIFTHS, FOLDS = 5, 10


def mean_gih(code: str, decks: Sequence[Sequence[Card]]) -> np.ndarray:
    """Over each deck's rated cards besides basic lands."""
    rates = {
        name: row.gih_win_rate for name, row in statistics_for(code).items() if row.gih_win_rate
    }
    return np.array(
        [
            np.mean([rates[c.name] for c in deck if c.name in rates and not c.is_basic_land])
            for deck in decks
        ]
    )


def predicted(evaluator: Evaluator, decks: Sequence[Sequence[Card]]) -> np.ndarray:
    return win_chance(evaluator.judged(decks)[0])


def agreement(code: str, guesses: dict[str, np.ndarray], records: np.ndarray) -> None:
    random = np.random.default_rng(0)
    resamples = random.integers(len(records), size=(200, len(records)))
    for label, guess in guesses.items():
        margin = 1.96 * np.std([rank_correlation(guess[at], records[at]) for at in resamples])
        figure = f"{rank_correlation(guess, records):.3f} ± {margin:.3f}, {len(records)} decks"
        report(f"{code}, Spearman of {label}", figure)


def calibration(label: str, guess: np.ndarray, wins: np.ndarray, games: np.ndarray) -> None:
    fifths = np.array_split(np.argsort(guess), FIFTHS)
    gaps = [(games[at] @ guess[at] - wins[at].sum()) / games[at].sum() for at in fifths]
    margin = 1.96 * np.sqrt(0.25 * FIFTHS / games.sum())
    shown = " ".join(f"{100 * gap:+.1f}" for gap in gaps)
    report(f"{label}: predicted less real, by fifth", f"{shown}; each ± {100 * margin:.1f}")


def with_one_colors_basics(deck: Sequence[Card], kept: int) -> list[Card]:
    basic = Card.basic_land(main_pair(deck)[kept])
    return [basic if card.is_basic_land else card for card in deck]


def lost_color(code: str, evaluator: Evaluator, decks: Sequence[Sequence[Card]]) -> None:
    two = [deck for deck in decks if len({card.name for card in deck if card.is_basic_land}) == 2]
    broken = [with_one_colors_basics(deck, at % 2) for at, deck in enumerate(two)]
    drops = 100 * (predicted(evaluator, two) - predicted(evaluator, broken))
    figure = f"mean {drops.mean():.1f}; 10 or more in {np.mean(drops >= 10):.0%}"
    report(f"{code}, points lost with one colour's basics only", figure)


def coverage(
    code: str, known: Evaluator, hidden: Evaluator, decks: Sequence[Sequence[Card]]
) -> None:
    intervals = np.array([hidden.estimate(deck).interval for deck in decks])
    rates = predicted(known, decks)
    covered = (intervals[:, 0] < rates) & (rates < intervals[:, 1])
    report(
        f"{code}, intervals without results that hold the estimate with", f"{covered.mean():.0%}"
    )


def cross_validated_logits(
    extra: Callable[[str], np.ndarray] | None = None,
) -> dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """With each set's wins and games. The terms' weights are fitted to nine tenths of all records."""
    parts = {code: record_terms(code) for code in RECORDED_SETS}
    for code, (found, *_) in parts.items():
        found.update({"extra": extra(code)} if extra else {})
    names = list(parts[RECORDED_SETS[0]][0])
    terms = np.concatenate(
        [np.column_stack([found[0][n] for n in names]) for found in parts.values()]
    )
    wins, games, is_typical = (
        np.concatenate([found[at] for found in parts.values()]) for at in (1, 2, 3)
    )
    codes = np.concatenate([np.full(len(found[1]), code) for code, found in parts.items()])
    folds, guesses = np.random.default_rng(0).permutation(len(wins)) % FOLDS, np.zeros(len(wins))
    for fold in range(FOLDS):
        known = folds != fold
        columns = dict(zip(names, terms[known].T, strict=True))
        weights = fit_deck(columns, wins[known], games[known], is_typical[known])
        guesses[~known] = terms[~known] @ [weights[name] for name in names]
    return {c: (guesses[codes == c], wins[codes == c], games[codes == c]) for c in RECORDED_SETS}


def cross_validated() -> None:
    found = cross_validated_logits()
    for code, (guesses, wins, games) in found.items():
        baseline = mean_gih(code, deck_records(code)[0])
        guessed = {"mean GIH, all records": baseline, "the evaluator, cross-validated": guesses}
        agreement(code, guessed, wins / games)
    guesses, wins, games = found["BLB"]
    calibration("BLB, cross-validated", win_chance(guesses), wins, games)


def main() -> None:
    with fresh_home():
        cross_validated()
        for code in RECORDED_SETS:
            context, hidden = Advisor.for_set(code).context, without_results(code).evaluator
            # Without the set's own fit, which has seen the test third.
            known = Evaluator.for_scorer(context.scorer, context.statistics, context.roles)
            every, wins, games = deck_records(code)
            test = np.flatnonzero(is_test_record(len(every)))
            decks = [every[at] for at in test]
            guesses = {
                "mean GIH win rate": mean_gih(code, decks),
                "the evaluator": predicted(known, decks),
                "the evaluator without results": predicted(hidden, decks),
            }
            agreement(code, guesses, (wins / games)[test])
            if known.deck_scorer.people.knows_set:
                rates = guesses["the evaluator"]
                calibration(f"{code}, test third", rates, wins[test], games[test])
            lost_color(code, known, decks)
            coverage(code, known, hidden, decks)


if __name__ == "__main__":
    main()
