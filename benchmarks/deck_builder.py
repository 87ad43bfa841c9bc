"""The deck builder against the decks that people registered, on drafts that it never saw."""

import statistics
from collections import Counter

from benchmarks.measuring import fresh_home, report
from draftbot import Advisor
from draftbot.cards.mana import BASIC_LANDS
from tools.real_data import development_and_test_drafts, people_decks


def f1(built: Counter[str], registered: Counter[str]) -> float:
    return 2 * (built & registered).total() / (built.total() + registered.total())


def main() -> None:
    with fresh_home():
        drafts, advisor = development_and_test_drafts("SOS")[1], Advisor.for_set("SOS")
        basics = Counter(dict.fromkeys(BASIC_LANDS.values(), 99))
        pairs = [
            (Counter(advisor.build(pool).cards), deck)
            for pool, deck in people_decks(drafts.catalog, drafts)
        ]
        for what, scores in (
            (
                "cards besides basic lands",
                [f1(ours - basics, theirs - basics) for ours, theirs in pairs],
            ),
            ("basic lands", [f1(ours & basics, theirs & basics) for ours, theirs in pairs]),
        ):
            margin = 1.96 * statistics.stdev(scores) / len(scores) ** 0.5
            report(
                f"F1 on {what}",
                f"{statistics.mean(scores):.3f} ± {margin:.3f}, {len(scores)} decks",
            )


if __name__ == "__main__":
    main()
