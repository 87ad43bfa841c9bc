"""Whether the signals at the end of pack 1 foretell pack 3, in people's held-out drafts."""

import numpy as np

from benchmarks.measuring import fresh_home, report
from draftbot import Advisor
from draftbot.advisor.signals import signals_of
from draftbot.datasets.logged import Turn
from tools.real_data import TEST_SHARES, development_and_test_drafts


def measure(code: str) -> None:
    drafts, advisor = development_and_test_drafts(code)[1], Advisor.for_set(code)
    size, cards = drafts.catalog.pack_size, drafts.catalog.cards
    strengths = {pick.card: pick.strength for pick in advisor.pick(advisor.context.catalog)}
    verdicts, supplies = [], []
    for rows in (rows for rows in drafts.rows if len(rows) == 3 * size):
        packs = [[cards[at] for at in drafts.packs.of(rows[[row]])] for row in range(len(rows))]
        turns = [Turn(0, at, tuple(card.name for card in packs[at])) for at in range(size)]
        signals = signals_of(advisor.context, turns)
        verdicts.append([signal.verdict for signal in signals])
        good = [
            [card for card in pack if strengths[card.name] > 0] for pack in packs[2 * size + 1 :]
        ]
        supplies.append(
            [
                sum(any(signal.color in card.colors for card in pack) for pack in good)
                for signal in signals
            ]
        )
    # Each colour is set against its own average, as some are underdrafted everywhere.
    gaps = np.array(supplies) - np.mean(supplies, axis=0)
    for verdict in ("open", "unclear", "cut"):
        called = gaps[np.array(verdicts) == verdict]
        report(
            f"{code}, {len(gaps)} drafts, {len(called)} colours called {verdict}",
            f"{called.mean():+.2f} ±{1.96 * called.std() / len(called) ** 0.5:.2f} "
            "packs with a good card, "
            f"of {np.mean(supplies):.1f}",
        )


if __name__ == "__main__":
    with fresh_home():
        for set_code in TEST_SHARES:
            measure(set_code)
