"""The deck builder against the decks that people registered, on drafts that it never saw."""

import statistics
import sys
from collections import Counter

from benchmarks.measuring import fresh_home, report
from draftbot import Advisor
from draftbot.cards.mana import BASIC_LANDS
from draftbot.core.files.storage import home
from draftbot.decks.build_options import can_build
from draftbot.decks.builder import Builder
from draftbot.models.decks.training import built_pools
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.forecast.stored import forecast_for
from draftbot.models.people.model import PeopleModel
from tools.people_model import build_people_model
from tools.real_data import development_and_test_drafts, people_decks, sample_drafts

LEFT_OUT = ("BLB", "FDN", "LTR", "MKM", "SNC")


def f1(built: Counter[str], registered: Counter[str]) -> float:
    return 2 * (built & registered).total() / (built.total() + registered.total())


def other_sets() -> None:
    """The model of people's decks is trained again, without them."""
    with fresh_home():
        build_people_model(folder := home() / "people", LEFT_OUT)
        scores = []
        for code in LEFT_OUT:
            context, cards = (
                Advisor.for_set(code).context,
                (drafts := sample_drafts(code)).catalog.cards,
            )
            known = context.scorer, context.statistics, None, forecast_for(code)
            builder = Builder(context.scorer, Evaluator(*known, people=PeopleModel(folder)))
            for pool in built_pools(drafts):
                if can_build(drafted := [cards[at] for at in pool.cards]):
                    ours = Counter(
                        c.name for c in builder.build(drafted).main if not c.is_basic_land
                    )
                    theirs = Counter(cards[at].name for at in pool.cards[pool.played >= 0.5])
                    scores.append(f1(ours, theirs))
        report(
            f"F1 in {', '.join(LEFT_OUT)}", f"{statistics.mean(scores):.3f}, {len(scores)} decks"
        )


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
    (other_sets if "other_sets" in sys.argv else main)()
