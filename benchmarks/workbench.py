"""The builder's mana, the optimiser on sets whose results are hidden, and the workbench's speed."""

import json
import statistics
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from http.client import HTTPConnection

import numpy as np

from benchmarks.deck_evaluator import mean_gih
from benchmarks.measuring import DRAFTBOT, fresh_home, latencies, measure, report, with_margin
from benchmarks.server_speed import post, serving
from draftbot import Advisor
from draftbot.cards.card import Card
from draftbot.cards.lists import entries_of, resolve
from draftbot.core.files.storage import home
from draftbot.decks.build_options import BuildOptions
from draftbot.decks.builder import builder_of
from draftbot.decks.swaps import optimized
from draftbot.drafting.field import sealed_pools
from draftbot.drafting.pods import PodRules
from draftbot.models.evaluator.model import Evaluator
from draftbot.study.practice import bots_drafts
from tools.fit_evaluator import HIDDEN_SETS, without_results
from tools.real_data import development_and_test_drafts, people_decks

POOLS = 20


def _is_stranded(evaluator: Evaluator, deck: Sequence[Card]) -> bool:
    mana, counts = evaluator.deck_scorer.shape.mana, evaluator.counted([deck])
    sources = mana.land_sources(counts, mana.need_colors)[0]
    return bool(((counts[0] @ mana.needs > 0) & (sources == 0)).any())


def mana() -> None:
    advisor, drafts = Advisor.for_set("SOS"), development_and_test_drafts("SOS")[1]
    decks = [
        (
            builder_of(advisor.context).build(pool).main,
            resolve(entries_of(theirs), advisor.context.deck_cards),
        )
        for pool, theirs in people_decks(drafts.catalog, drafts)
    ]
    for whose, built in zip(("Our", "People's"), zip(*decks, strict=True), strict=True):
        stranded = sum(_is_stranded(advisor.context.evaluator, deck) for deck in built)
        report(f"{whose} decks with a spell that no land casts", f"{stranded} of {len(built)}")


def optimizer() -> None:
    gains, is_lower = {"drafted": [], "sealed": []}, []
    for code in HIDDEN_SETS:
        context = without_results(code)
        sealed = sealed_pools(context, POOLS, seed=83)
        pools = {
            "drafted": [
                [*map(context.catalog.find, log.pool)]
                for log, _ in bots_drafts(context, POOLS, 83, PodRules(), False)
            ],
            "sealed": [[context.catalog.cards[at] for at in pool] for pool in sealed],
        }
        for kind in gains:
            for deck in map(builder_of(context).build, pools[kind]):
                better = optimized(context.evaluator, deck, BuildOptions())
                before, after = mean_gih(code, [deck.main, better.main])
                gains[kind].append(100 * (after - before))
                is_lower.append(context.evaluator.difference(deck.main, better.main).value < 0)
    for kind, found in gains.items():
        report(f"--optimize, {kind}: points of real GIH win rate", with_margin(np.array(found), 2))
    report("--optimize lowered the prediction", f"{sum(is_lower)} of {len(is_lower)}")


def _listed(cards: dict[str, int]) -> str:
    return ";".join(f"{count} {name}" for name, count in cards.items())


def speed() -> None:
    decks = [
        deck for _, deck in bots_drafts(Advisor.for_set("SOS").context, 100, 83, PodRules(), False)
    ]
    with serving() as (port, _), closing(HTTPConnection("127.0.0.1", port)) as connection:
        seconds = []
        for deck in decks:
            start = time.perf_counter()
            edited = {"deck": deck.cards, "sideboard": deck.sideboard, "set": "SOS"}
            post(connection, "/api/assess", json.dumps(edited).encode())
            seconds.append(time.perf_counter() - start)
    report("the estimate after an edit", latencies(seconds[1:]))
    comparing = (*DRAFTBOT, "compare", *(_listed(deck.cards) for deck in decks[:2]))
    runs = [measure(*comparing).seconds for _ in range(4)][1:]
    report("compare of two, whole process", f"{statistics.median(runs):.1f} s")
    for key in ("deck", "pool"):
        path, spent = home() / "batch.jsonl", []
        lists = [Counter(d.cards) + Counter(d.sideboard if key == "pool" else {}) for d in decks]
        for copies in (1, 6):
            path.write_text("".join(json.dumps({key: cards}) + "\n" for cards in lists) * copies)
            spent.append(measure(*DRAFTBOT, "evaluate", "--batch", path, "--games", 1).cpu_seconds)
        each = 1000 * (spent[1] - spent[0]) / (5 * len(decks))
        report(f"evaluate --batch with one game, each {key}", f"{each:.1f} ms")


def main() -> None:
    with fresh_home():
        for part in (mana, optimizer, speed):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()


if __name__ == "__main__":
    main()
