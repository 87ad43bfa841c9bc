"""Real decks' simulated win rates against their records."""

import numpy as np

from benchmarks.measuring import fresh_home, rank_correlation, report
from draftbot import Advisor
from draftbot.drafting.field import field_of
from draftbot.drafting.simulation import SimulationConfig, laid_out, simulator_of
from tools.real_data import RECORDED_SETS, deck_records

GAMES_A_DECK = 100


def spearman(pairs: np.ndarray) -> str:
    resampled = np.random.default_rng(0).integers(len(pairs), size=(400, len(pairs)))
    low, high = np.quantile(
        [rank_correlation(*pairs[rows].T) for rows in resampled], [0.025, 0.975]
    )
    return f"{rank_correlation(*pairs.T):.3f} ({low:.2f} to {high:.2f}), n = {len(pairs)}"


def decks_agree(code: str) -> None:
    context, (decks, wins, games) = Advisor.for_set(code).context.unaided, deck_records(code)
    ours = simulator_of(context).decks([[card.name for card in deck] for deck in decks])
    simulation = SimulationConfig(GAMES_A_DECK * len(decks))
    theirs = laid_out(context, field_of(context))[simulation.opponents(len(field_of(context)))]
    scores = simulation.play(
        simulator_of(context), ours.repeat(GAMES_A_DECK, axis=0), theirs
    ).scores
    pairs = np.column_stack([scores.reshape(len(decks), -1).mean(axis=1), wins / games])
    report(f"{code}: Spearman with decks' real records", spearman(pairs))


def main() -> None:
    with fresh_home():
        for code in RECORDED_SETS:
            decks_agree(code)


if __name__ == "__main__":
    main()
