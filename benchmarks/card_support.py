"""The share of each set's cards that the engine plays exactly, and how long a set takes to compile."""

import time
from collections import Counter

import numpy as np

from benchmarks.measuring import fresh_home, report
from draftbot.games.magic.parser.cards import compile_cards
from tools.bundled_sets import NEWEST_FIRST, catalog_with_text

UNREAD_SETS = ("TMT", "LTR", "MH3")
"""Their cards guided no rule of the grammar. Keep it so."""


def main() -> None:
    shares, lower_shares, seconds = {}, [], []
    for code in NEWEST_FIRST:
        cards = [card for card in catalog_with_text(code) if not card.is_basic_land]
        start = time.process_time()
        table = compile_cards(cards)
        seconds.append((time.process_time() - start) * 300 / len(cards))
        labels = Counter(card.support for card in table.values())
        lower = [table[card.name] for card in cards if card.rarity in ("common", "uncommon")]
        lower_shares.append(np.mean([card.support == "exact" for card in lower]))
        shares[code] = labels["exact"] / len(cards), 1 - labels["unsupported"] / len(cards)
        report(code, "{:.1%} exact, {:.1%} exact or approximate".format(*shares[code]))
    for title, codes in (("All sets", NEWEST_FIRST), ("Unread sets", UNREAD_SETS)):
        exact, playable = np.mean([shares[code] for code in codes], axis=0)
        report(title, f"{exact:.1%} exact, {playable:.1%} exact or approximate")
    report("Commons and uncommons of all sets", f"{np.mean(lower_shares):.1%} exact")
    report("CPU-seconds for 300 cards", f"median {np.median(seconds):.1f}, most {max(seconds):.1f}")


if __name__ == "__main__":
    with fresh_home():
        main()
