"""Simulated results against real ones, the shape of a game, and how many cards are exact."""

from collections import Counter

import pandas

from benchmarks.measuring import fresh_home, report
from draftbot import Advisor
from draftbot.advice.evaluation import Trial
from draftbot.advice.simulated_ratings import match, simulated_ratings
from draftbot.cards.library import Library
from draftbot.cards.statistics import statistics_for
from draftbot.games.magic.effect_tables import effects_for
from draftbot.intervals import win_rate_interval
from tools.real_data import data_folder, json_lines

FEWEST_REAL_GAMES = 2000
GAMES_A_DECK = 200


def spearman(pairs: list[tuple[float, float]]) -> str:
    table = pandas.DataFrame(pairs)
    resampled = [table.sample(frac=1, replace=True, random_state=seed) for seed in range(400)]
    low, high = pandas.Series([own.rank().corr().iloc[0, 1] for own in resampled]).quantile(
        [0.025, 0.975]
    )
    return f"{table.rank().corr().iloc[0, 1]:.2f} ({low:.2f} to {high:.2f}), n = {len(pairs)}"


def cards_agree(code: str) -> None:
    playable, real = Advisor.for_set(code).playable, statistics_for(code)
    ratings = simulated_ratings(playable, Trial(100_000))
    pairs = [
        (row["gih_win_rate"], real[row["card"]].gih_win_rate)
        for row in ratings["cards"]
        if row["card"] in real and real[row["card"]].gih_games >= FEWEST_REAL_GAMES
    ]
    report(f"{code}: Spearman with real GIH win rate", spearman(pairs))
    low, high = win_rate_interval(ratings["on_play_win_rate"], ratings["games"])
    shape = f"{ratings['mean_turns']:.1f} turns; on the play {low:.1%} to {high:.1%}"
    report(f"{code}: shape of a game", f"{shape}; {ratings['abandoned_games']} abandoned")
    rate = match(playable, ("heuristic", "random"), ("imitation",) * 2, Trial(10_000)).scores.mean()
    report(
        f"{code}: heuristic against random",
        "{:.1%} to {:.1%}".format(*win_rate_interval(rate, 10_000)),
    )


def decks_agree(code: str) -> None:
    advisor = Advisor.for_set(code)
    pairs = [
        (
            advisor.evaluate(line["deck"], games=GAMES_A_DECK, seed=seed).win_rate,
            line["wins"] / played,
        )
        for seed, line in enumerate(
            json_lines(data_folder() / "decks" / f"records.{code}.jsonl.gz")
        )
        if (played := line["wins"] + line["losses"]) and 40 <= sum(line["deck"].values()) <= 60
    ]
    report(f"{code}: Spearman with decks' real records", spearman(pairs))


def main() -> None:
    with fresh_home():
        for code in Library().sets():
            support = Counter(
                card.support for card in effects_for(Library().catalog(code)).values()
            )
            exact, unsupported = (
                support[kind] / support.total() for kind in ("exact", "unsupported")
            )
            report(f"{code}: exact; exact or approximate", f"{exact:.0%}; {1 - unsupported:.0%}")
        for code in ("FDN", "BLB", "SOS"):
            cards_agree(code)
        for code in ("BLB", "SOS"):
            decks_agree(code)


if __name__ == "__main__":
    main()
