"""Whether `history` names planted leaks and no others, and how quick it and `guide` are.

Its first argument is the set, by default BLB.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

import numpy as np

from benchmarks.measuring import DRAFTBOT, fresh_home, measure, report
from draftbot import Advisor
from draftbot.advisor.ranking import Situation
from draftbot.advisor.recommendation import recommend
from draftbot.advisor.resolver import Resolver
from draftbot.cards.card import Card
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.logged import LoggedDraft, Turn
from draftbot.decks.deck import main_pair
from draftbot.drafting.field import boosters_of
from draftbot.drafting.pods import PodRules, draft_pods
from draftbot.study.history import history
from draftbot.study.saved_drafts import path_for, saved_drafts

DRAFTS = 20

Policy = Callable[[Sequence[Card], dict[Card, float], dict[Card, float], Sequence[Card]], Card]
"""From the pack as advised, its cards' probabilities and strengths, and the pool."""
chance = random.Random(0)


def first(cards: Sequence[Card], wanted: Callable[[Card], object]) -> Card:
    return next(filter(wanted, cards), cards[0])


def takes_rares(pack, _, __, ___):
    return first(pack, lambda card: card.rarity in ("rare", "mythic"))


PLANTED: dict[str, tuple[str, Policy]] = {
    "takes every rare": ("rares", takes_rares),
    "takes a rare half the time": (
        "rares",
        lambda pack, *rest: takes_rares(pack, *rest) if chance.random() < 0.5 else pack[0],
    ),
    "ignores its colours until pack 3": (
        "late_colors",
        lambda pack, _, strengths, pool: (
            max(pack, key=strengths.get) if len(pool) < 28 else pack[0]
        ),
    ),
    "keeps to its first colours": (
        "early_colors",
        lambda pack, _, __, pool: first(
            pack, lambda c: len(pool) < 2 or c.playable_in(main_pair(pool[:2]))
        ),
    ),
    "shuns cheap cards": ("two_drops", lambda pack, *_: first(pack, lambda c: c.mana_value > 2)),
    "shuns removal": (
        "removal",
        lambda pack, *_: first(pack, lambda c: not c.features.get("removal")),
    ),
    "forces red": ("favors_red", lambda pack, *_: first(pack[:4], lambda c: "R" in c.colors)),
}
CLEAN: dict[str, tuple[int, Policy]] = {
    "follows the advice": (20, lambda pack, *_: pack[0]),
    "takes the likeliest pick": (
        3,
        lambda pack, probabilities, *_: max(pack, key=probabilities.get),
    ),
    "picks as the model says people do": (
        5,
        lambda pack, probabilities, *_: chance.choices(pack, [probabilities[c] for c in pack])[0],
    ),
}


def drafted(advisor: Advisor, policy: Policy, count: int, seed: int) -> list[LoggedDraft]:
    """One seat of each pod picks by the policy. The pods must fit one batch."""
    context, rules, cards = advisor.context, PodRules(), advisor.context.catalog.cards
    places, size = {card: at for at, card in enumerate(cards)}, advisor.context.catalog.pack_size
    seen, taken_in_order = [[] for _ in range(count)], [[] for _ in range(count)]

    def listed(counts: np.ndarray) -> list[Card]:
        return [cards[at] for at in np.arange(len(cards)).repeat(counts.astype(int))]

    def adjustment(packs, pools, logits):
        seats = range(0, len(packs), rules.seats)
        for earlier, pool, seat in zip(seen, taken_in_order, seats, strict=True):
            pack = listed(packs[seat])
            pool.extend((Counter(listed(pools[seat])) - Counter(pool)).elements())
            picks = recommend(context, Situation(pack, pool, earlier))
            ranked = {advisor.context.catalog.find(pick.card): pick for pick in picks}
            probabilities = {card: pick.probability for card, pick in ranked.items()}
            strengths = {card: pick.strength for card, pick in ranked.items()}
            logits[seat, places[policy(list(ranked), probabilities, strengths, pool)]] += 1000
            earlier.append(pack)

    pods = draft_pods(context.scorer, boosters_of(context), count, seed, rules, adjustment)
    drafts = []
    for number, (packs, pod) in enumerate(zip(map(iter, seen), pods, strict=True), seed * 1000):
        turns = []
        for at, taken in enumerate(cards[place] for place in pod[0]):
            # The policy is not asked about a pack's last card.
            pack = next(packs) if (at + 1) % size else [taken]
            turns.append(Turn(*divmod(at, size), tuple(c.name for c in pack), (taken.name,)))
        time = datetime(2026, 1, 1) + timedelta(minutes=number)
        drafts.append(LoggedDraft(turns, advisor.set_code, "Bots", time, str(number)))
    return drafts


def leaks_in(drafts: list[LoggedDraft]) -> list[str]:
    paths = list(map(path_for, drafts))
    for path, draft in zip(paths, drafts, strict=True):
        write_log(path, [draft])
    return [leak.leak for leak in history(Resolver(lambda log: None), paths, None).leaks]


def main(code: str = "BLB") -> None:
    with fresh_home():
        advisor, seeds = Advisor.for_set(code), iter(range(1, 1000))
        for name, (habit, policy) in PLANTED.items():
            named = leaks_in(drafted(advisor, policy, DRAFTS, next(seeds)))
            report(f"A bot that {name}", f"planted {habit}, named {named}")
        for name, (runs, policy) in CLEAN.items():
            found = [leaks_in(drafted(advisor, policy, DRAFTS, next(seeds))) for _ in range(runs)]
            named = Counter(leak for leaks in found for leak in leaks)
            report(
                f"A bot that {name}", f"no leak in {found.count([])} runs of {runs} {dict(named)}"
            )
        imports = min(
            measure(sys.executable, "-c", "import numpy, onnxruntime").seconds for _ in range(5)
        )
        for command in (
            ["history", "--json"],
            ["history"],
            ["guide", code],
            ["guide", "ECL", "--json"],
        ):
            runs = [measure(*DRAFTBOT, *command) for _ in range(5)]
            seconds = min(run.seconds for run in runs)
            report(
                " ".join(command),
                f"{seconds:.2f} s, {seconds / imports:.1f} times importing ONNX Runtime",
            )
        report("Drafts in that history", str(len(saved_drafts())))


if __name__ == "__main__":
    main(*sys.argv[1:])
