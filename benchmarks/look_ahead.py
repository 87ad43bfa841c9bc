"""Look-ahead's decks against imitation's from the same pods, its speed, and bred decks."""

import json
import sys
from dataclasses import replace

import numpy as np

from benchmarks.measuring import DRAFTBOT, fresh_home, measure, report, with_margin
from draftbot import Advisor
from draftbot.cards.statistics import statistics_for
from draftbot.drafting.breeding import against_the_field
from draftbot.drafting.pods import PodRules
from draftbot.drafting.quick_picker import example_picks
from draftbot.drafting.simulation import SimulationConfig
from draftbot.games.magic.lab import bred_deck
from draftbot.learning.lab import Request
from draftbot.models.evaluator.card_values import values_for
from draftbot.models.evaluator.model import Evaluator, calibration_for
from tools.real_data import RATED_SETS
from tools.self_play import win_rate_weights

PODS = 40
GAMES_A_DECK = 600
BRED_POOLS = 3


def gains(code: str, knows_rates: bool) -> np.ndarray:
    """[measure, pod]: points of simulated win rate, and of mean real GIH win rate."""
    playable, real = Advisor.for_set(code).playable, statistics_for(code)
    if not knows_rates:
        weights = win_rate_weights(True, [other for other in RATED_SETS if other != code])
        # Only SOS has both picks and rates, so that one weight cannot be fitted without it.
        weights[2] = calibration_for(True).win_rate[2]
        playable, calibration = playable.unaided, replace(calibration_for(True), win_rate=weights)
        playable.evaluator = Evaluator(playable.scorer, {}, values_for(code), calibration)
    usual, ahead = (
        [deck for _, deck in playable.first_seats(PODS, 79, PodRules(), looks_ahead)]
        for looks_ahead in (False, True)
    )
    found = []
    for seed, decks in enumerate(zip(usual, ahead, strict=True)):
        simulated = against_the_field(playable, decks, SimulationConfig(GAMES_A_DECK, seed)).mean(
            axis=1
        )
        rates = [
            [real[c.name].gih_win_rate for c in d.main if c.name in real and not c.is_basic_land]
            for d in decks
        ]
        found.append(
            [
                np.diff(simulated)[0],
                np.diff([np.mean(list(filter(None, deck_rates))) for deck_rates in rates])[0],
            ]
        )
    return 100 * np.array(found).T


def decks() -> None:
    for knows_rates, label in ((False, "without real rates"), (True, "with")):
        by_set = []
        for name in (*reversed(RATED_SETS), "all"):
            by_set += [np.hstack(by_set) if name == "all" else gains(name, knows_rates)]
            simulated, real = by_set[-1]
            report(
                f"{name}, {label}",
                f"simulated {with_margin(simulated)}, GIH {with_margin(real, 2)}",
            )


def speed() -> None:
    playable = Advisor.for_set("SOS").playable
    packs, pools, wanted = example_picks(playable.scorer, playable.boosters, 20, seed=99)
    picker = playable.quick_picker
    logits = picker.logits(
        packs, picker.first_leaning + pools @ picker.leanings, pools.sum(axis=1) / 42
    )
    agreed = np.where(wanted > 0, logits, -np.inf).argmax(axis=1) == wanted.argmax(axis=1)
    report("quick picks that are the pick model's", f"{agreed.mean():.0%}")
    names = [playable.scorer.catalog.cards[at].name for at in packs[0]]
    usage = measure(*DRAFTBOT, "pick", *names, "--think", 3, "--json")
    report(
        "pick --think 3",
        f"{json.loads(usage.output)['imagined_drafts']} drafts, {usage.seconds:.1f} s",
    )
    usage = measure(*DRAFTBOT, "draft", "SOS", "--pods", 1, "--drafter", "lookahead")
    report("a pod with --drafter lookahead", f"{usage.seconds:.1f} s")


def breeding() -> None:
    found = []
    for advisor in map(Advisor.for_set, RATED_SETS):
        for seed, (pool, _) in enumerate(advisor.playable.first_seats(BRED_POOLS, 78, PodRules())):
            found.append(100 * bred_deck(advisor, pool, Request(seed=seed))[1]["gain"])
    report(
        "bred deck over the builder's", f"{with_margin(np.array(found))}; least {min(found):+.1f}"
    )


def main() -> None:
    with fresh_home():
        for part in (speed, decks, breeding):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()


if __name__ == "__main__":
    main()
