"""How often the recommendation leaves the likeliest pick in people's drafts, and for what.

The sets' real win rates are inputs of the advice, so the gain shows only that the rule uses them.
"""

import sys
from collections import defaultdict
from itertools import islice

import numpy as np

from benchmarks.measuring import fresh_home, report, with_margin
from draftbot.advisor.advice import advise
from draftbot.advisor.recommendation import is_basic, recommend
from draftbot.advisor.resolver import Resolver
from draftbot.datasets.single import every_draft
from draftbot.drafting.limit import Limit
from tools.real_data import data_folder

SETS = ("BLB", "MKM", "OTJ", "WOE", "LCI", "MH3")
THINK_SECONDS = 0.3


def main(drafts: int = 10) -> None:
    agrees, gains, traps, changed, outshone = [], [], [], [], []
    levels = defaultdict(list)
    with fresh_home():
        for code in SETS:
            resolver = Resolver(lambda log: None)
            logged = islice(
                every_draft(data_folder() / "picks" / "samples" / f"{code}.csv.gz"), drafts
            )
            for number, draft in enumerate(resolver.draft(each, code) for each in logged):
                for choice in (choice for choice in draft.choices if choice.pack):
                    context, pack = draft.context, draft.pack_at(choice)
                    picks = recommend(context, pack.situation)
                    best, usual = picks[0], max(picks, key=lambda pick: pick.probability)
                    agrees.append([pick.card == choice.taken for pick in (usual, best)])
                    figures = [pick.predicted_win_rate for pick in picks]
                    outshone.append(max(figures) > figures[0])
                    levels[choice.turn.pack_number, choice.turn.pick_number].append(figures[0])
                    rates = usual.gih_win_rate, best.gih_win_rate
                    if best is not usual and not is_basic(usual) and all(rates):
                        gains.append(100 * (rates[1] - rates[0]))
                    if is_trap(usual, picks):
                        traps.append(best is usual)
                    if not number and pack.can_look_ahead(context):
                        thought = advise(context, pack, Limit(think=THINK_SECONDS)).picks[0]
                        changed.append(thought.card != best.card)
    usual, advised = np.mean(agrees, axis=0)
    report(f"Of {len(agrees):,} picks, left for a lead", f"{len(gains) / len(agrees):.1%}")
    report("People took the likeliest card; the advised one", f"{usual:.1%}; {advised:.1%}")
    report("Another card has a higher Deck figure", f"{sum(outshone)} of {len(outshone):,}")
    places = (0, 0), (1, 0), (1, 5), (2, 0), (2, 5), (2, 11)
    shown = (f"{np.mean(levels[place]):.1%}" for place in places)
    report("Mean Deck figure at P1p1, P2p1, P2p6, P3p1, P3p6 and P3p12", ", ".join(shown))
    report("GIH points gained where it is left", with_margin(np.array(gains)))
    report(
        "Losing rares that are the likeliest pick, still advised", f"{sum(traps)} of {len(traps)}"
    )
    report("Advice changed by looking ahead", f"{sum(changed)} of {len(changed)}")


def is_trap(usual, picks) -> bool:
    """A rare that wins five points less than a card of the pack that is as likely to be played."""
    return usual.rarity in ("rare", "mythic") and any(
        (pick.gih_win_rate or 0) > (usual.gih_win_rate or 1) + 0.05
        and pick.maindeck_probability >= usual.maindeck_probability
        for pick in picks
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
