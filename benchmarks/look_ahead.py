"""Look-ahead's decks against imitation's from the same pods, and its speed."""

import json
import sys

import numpy as np

from benchmarks.deck_evaluator import mean_gih
from benchmarks.measuring import DRAFTBOT, fresh_home, measure, report, with_margin
from draftbot import Advisor
from draftbot.drafting.field import boosters_of, quick_picker_of
from draftbot.drafting.pods import PodRules
from draftbot.drafting.quick_picker import example_picks
from draftbot.models.context import SetContext
from draftbot.study.practice import bots_drafts
from tools.fit_evaluator import HIDDEN_SETS, without_results

PODS = 20


def gains(context: SetContext, pods: int = PODS, seed: int = 79) -> np.ndarray:
    """For each pod, in points of mean real GIH win rate."""
    usual, ahead = (
        [deck.main for _, deck in bots_drafts(context, pods, seed, PodRules(), looks_ahead)]
        for looks_ahead in (False, True)
    )
    code = context.code
    return 100 * (mean_gih(code, ahead) - mean_gih(code, usual))


def _report_gains(label: str, by_set: list[np.ndarray]) -> None:
    for code, found in zip([*HIDDEN_SETS, "all"], [*by_set, np.hstack(by_set)], strict=True):
        report(f"{code}, {label}", with_margin(found, 2))


def hidden() -> None:
    _report_gains("results hidden", [gains(without_results(code)) for code in HIDDEN_SETS])


def known() -> None:
    """Circular: the rates that measure the decks also chose them."""
    _report_gains("results known", [gains(Advisor.for_set(code).context) for code in HIDDEN_SETS])


def speed() -> None:
    context = Advisor.for_set("SOS").context
    packs, pools, wanted = example_picks(context.scorer, boosters_of(context), 20, seed=99)
    picker = quick_picker_of(context)
    logits = picker.logits(
        packs, picker.first_leaning + pools @ picker.leanings, pools.sum(axis=1) / 42
    )
    agreed = np.where(wanted > 0, logits, -np.inf).argmax(axis=1) == wanted.argmax(axis=1)
    report("quick picks that are the pick model's", f"{agreed.mean():.0%}")
    names = [context.catalog.cards[at].name for at in packs[0]]
    usage = measure(*DRAFTBOT, "pick", *names, "--think", 3, "--json")
    report(
        "pick --think 3",
        f"{json.loads(usage.output)['imagined_drafts']} drafts, {usage.seconds:.1f} s",
    )
    usage = measure(*DRAFTBOT, "draft", "SOS", "--pods", 1, "--drafter", "lookahead")
    report("a pod with --drafter lookahead", f"{usage.seconds:.1f} s")


def main() -> None:
    with fresh_home():
        for part in (speed, hidden, known):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()


if __name__ == "__main__":
    main()
