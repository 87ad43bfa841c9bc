"""The builder's mana, its gain on sets whose results are hidden, and the workbench's speed."""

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
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import Deck
from draftbot.drafting.field import sealed_pools
from draftbot.drafting.pods import PodRules
from draftbot.models.evaluator.model import Evaluator
from draftbot.study.practice import bots_drafts
from tools.fit_evaluator import HIDDEN_SETS, without_results
from tools.real_data import development_and_test_drafts, people_decks

POOLS = 20


def _is_stranded(evaluator: Evaluator, deck: Sequence[Card]) -> bool:
    mana, counts = evaluator.shape.mana, evaluator.counted([deck])
    sources = mana.need_lands(counts)[0]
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


def hidden() -> None:
    gains = {"drafted": [], "sealed": []}
    for code in HIDDEN_SETS:
        context = without_results(code)
        builder, sealed = builder_of(context), sealed_pools(context, POOLS, seed=83)
        drafts = bots_drafts(context, POOLS, 83, PodRules(), False)
        drafted = [
            context.evaluator.places_of(map(context.catalog.find, log.pool)) for log, _ in drafts
        ]
        for kind, pools in (("drafted", drafted), ("sealed", list(sealed))):
            for pool, persons in zip(pools, builder.build_all(pools), strict=True):
                ours = builder.build([context.catalog.cards[at] for at in pool])
                before, after = mean_gih(code, [persons.main, ours.main])
                gains[kind].append(100 * (after - before))
    for kind, found in gains.items():
        report(f"Over a person's build, {kind}: real GIH points", with_margin(np.array(found), 2))


def _listed(cards: dict[str, int]) -> str:
    return ";".join(f"{count} {name}" for name, count in cards.items())


def _pool_of(deck: Deck) -> list[str]:
    return [card.name for card in (*deck.main, *deck.spare) if not card.is_basic_land]


def speed() -> None:
    decks = [
        deck for _, deck in bots_drafts(Advisor.for_set("SOS").context, 100, 83, PodRules(), False)
    ]
    with serving() as (port, _), closing(HTTPConnection("127.0.0.1", port)) as connection:
        seconds = []
        for deck in decks:
            post(
                connection,
                "/api/build",
                json.dumps({"pool": _pool_of(deck), "set": "SOS"}).encode(),
            )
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
        for part in (mana, hidden, speed):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()


if __name__ == "__main__":
    main()
