"""What a mulligan and each land count cost in our games and in real ones, and the time of an answer.

python -m benchmarks.mulligans [smoothing] [costs] [verdicts] [speed]
"""

import statistics
import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from benchmarks.measuring import DRAFTBOT, fresh_home, measure, report, with_margin
from draftbot import Advisor
from draftbot.drafting.field import field_of
from draftbot.drafting.limit import Limit
from draftbot.drafting.openings import NewSevens, Openings
from draftbot.drafting.simulation import laid_out, simulator_of
from draftbot.engine_kit.randomness import game_seeds
from draftbot.games.magic.game import Magic
from draftbot.games.magic.pilot.heuristic import KEEP
from draftbot.games.magic.state import HAND_SIZE
from draftbot.games.magic.vocabulary import Trait, Zone

SETS = ("FDN", "BLB", "SOS")
"""All that was fitted to simulated games was fitted on other sets."""
DECKS, GAMES, ROUNDS = 12, 1000, 5
_JUDGED_DECKS, _HANDS = 2, 25
REAL = {
    "a mulligan": 43.0 - 58.0,
    "two mulligans": 23.9 - 58.0,
    "2 lands against 3": -4,
    "4 lands against 3": -4,
    "5 lands against 3": -12,
}
TOLERANCE = 4
# The real figures are of hands that people kept.
_KEPT_LANDS = (range(2, 6), range(2, 6), range(1, 7))


def _costs_for(openings: Openings, is_land: np.ndarray) -> dict[str, float]:
    def dealt(mulligans: int) -> NewSevens:
        parts = (openings.new_sevens(mulligans, bool(at), GAMES // 2, 5 * at) for at in range(2))
        return NewSevens(*map(np.concatenate, zip(*parts, strict=True)))

    games = [openings.usual, dealt(1), dealt(2)]
    lands = [is_land[each.sevens].sum(axis=1) for each in games]
    kept = [np.isin(*pair) for pair in zip(lands, _KEPT_LANDS, strict=True)]

    def rate(mulligans: int, rows: np.ndarray, tolls: int = 0) -> float:
        return 100 * openings.outcome(games[mulligans].if_kept[rows], tolls).win_rate

    found = {}
    for taken, name in enumerate(("a mulligan", "two mulligans"), 1):
        found[name] = rate(taken, kept[taken], taken) - rate(0, kept[0])
        found[f"{name}, uncalibrated"] = rate(taken, kept[taken]) - rate(0, kept[0])
    # A smoothed seven hardly ever has five lands, so these come from plain shuffles.
    plain = (openings.new_sevens(0, bool(at), GAMES, 50 + 10 * at) for at in range(2))
    games[0] = NewSevens(*map(np.concatenate, zip(*plain, strict=True)))
    counts = is_land[games[0].sevens].sum(axis=1)
    for count in (2, 4, 5):
        found[f"{count} lands against 3"] = rate(0, counts == count) - rate(0, counts == 3)
    return found


def costs() -> None:
    rows = []
    for code in SETS:
        context = Advisor.for_set(code).context
        for seed, deck in enumerate(field_of(context)[:DECKS]):
            openings = Openings(context, deck, Limit(games=GAMES // 2, seed=seed), is_sealed=False)
            rows.append(_costs_for(openings, np.array([card.is_land for card in deck.main])))
    figures = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    for name, values in figures.items():
        real = REAL[name.removesuffix(", uncalibrated")]
        verdict = "within" if abs(values.mean() - real) <= TOLERANCE else "NOT within"
        report(name, f"{with_margin(values)}; real {real:+.1f}; {verdict} {TOLERANCE} points")


def smoothing() -> None:
    """As the engine deals first hands, and as the script keeps them."""
    found = []
    for code in SETS:
        context = Advisor.for_set(code).context
        environment = simulator_of(context).environment(laid_out(context, field_of(context)))
        environment = replace(environment, game=Magic(environment.game.cards, smooth_hands=True))
        for seed in range(20):
            games = environment.deal(game_seeds(seed, 1000))
            hands = games["players"]["zones"]["members"][:, 0, Zone.HAND, :HAND_SIZE]
            is_land = np.take_along_axis(games["objects"]["traits"], hands, 1) & Trait.LAND != 0
            found.append((is_land.sum(axis=1), environment.script.advise(games)[0] == KEEP))
    lands, is_kept = map(np.concatenate, zip(*found, strict=True))
    report("kept sevens with three lands", f"{(lands[is_kept] == 3).mean():.1%}; real 57.5%")
    report("first hands that are thrown back", f"{1 - is_kept.mean():.1%}; real 7 to 11%")


def verdicts() -> None:
    """Of first hands from plain shuffles, as in best-of-three."""
    found = defaultdict[int, Counter[str]](Counter)
    for code in SETS:
        advisor = Advisor.for_set(code)
        for at, deck in enumerate(field_of(advisor.context)[:_JUDGED_DECKS]):
            for seed in range(at * _HANDS, (at + 1) * _HANDS):
                dealt = advisor.deal_hand(deck, seed + 1000 * SETS.index(code))
                advice = advisor.mulligan(deck, dealt.hand, on_draw=dealt.on_draw)
                found[advice.lands][advice.verdict] += 1
    for lands, counts in sorted(found.items()):
        report(f"{lands} lands", "; ".join(f"{n} {verdict}" for verdict, n in counts.most_common()))


def speed() -> None:
    with fresh_home() as home:
        advisor = Advisor.for_set("FDN")
        first, *decks = field_of(advisor.context)[: ROUNDS + 1]
        advisor.mulligan(first, hand := advisor.deal_hand(first, 0).hand, games=10)
        (listed := home / "deck.txt").write_text(first.to_arena(), "utf-8")
        command = (*DRAFTBOT, "mulligan", listed, "--hand", "; ".join(hand))
        runs = [measure(*command) for _ in range(ROUNDS)]
        wall, cpu = min(run.seconds for run in runs), min(run.cpu_seconds for run in runs)
        report("mulligan as a whole process", f"{wall:.1f} s; {cpu:.1f} CPU-seconds")
        for seed, title in enumerate(("a deck's first hand", "its next hand, on the same side")):
            times = []
            for deck in decks:
                hand = advisor.deal_hand(deck, seed).hand
                start = time.perf_counter(), time.process_time()
                advisor.mulligan(deck, hand)
                times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
            wall, cpu = map(statistics.median, zip(*times, strict=True))
            report(f"in a running program: {title}", f"{wall:.2f} s; {cpu:.2f} CPU-seconds")


if __name__ == "__main__":
    parts = {"smoothing": smoothing, "costs": costs, "verdicts": verdicts, "speed": speed}
    for name in sys.argv[1:] or parts:
        parts[name]()
