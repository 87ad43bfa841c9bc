"""The pick model and the deck builder on sets that they never saw, by what is known of the set.

Each fold trains as the bundle does, without four of the twelve sample sets. Give fold numbers to run
only those, and --keep DIR to keep the models for the next run.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.deck_builder import f1
from benchmarks.measuring import fresh_home, report
from draftbot.cards.statistics import statistics_for
from draftbot.datasets.drafts import Drafts
from draftbot.decks.builder import Builder
from draftbot.models.decks.model import DeckModel
from draftbot.models.decks.training import built_pools
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.forecast.stored import forecast_for
from draftbot.models.people.model import PeopleModel
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.model import PickModel, SetScorer
from draftbot.models.picks.scoring import Outcomes, outcomes_of
from draftbot.models.picks.training.counted import positions_in
from draftbot.models.picks.training.run import train
from tools.people_model import build_people_model
from tools.pick_models import ALL_SETS, build_deck_model, training_drafts
from tools.real_data import sample_drafts

# The design was chosen on the first fold, so the others are also given by themselves.
FOLDS = (("BRO", "LCI", "OTJ", "WOE"), ("BLB", "LTR", "MKM", "SNC"), ("FDN", "KTK", "MH3", "MOM"))
_OWN_DRAFTS = 20
_PARTS = 6
_AS_BUNDLED, _CARDS, _FORECAST = "what is bundled", "cards alone", "cards and the forecast"
_AFTER_DRAFTS = f"cards and {_OWN_DRAFTS} drafts"


def _parts(drafts: Drafts) -> Iterator[tuple[Drafts, Drafts]]:
    """Each draft once, with the drafts that may be counted for it."""
    order = np.argsort(drafts.lots())
    for at, tested in enumerate(np.array_split(order, _PARTS)):
        others = np.roll(order, -at * len(order) // _PARTS)
        yield drafts.subset(tested), drafts.subset(others[~np.isin(others, tested)])


def states_of(drafts: Drafts) -> Iterator[tuple[str, Drafts, Evidence]]:
    known = evidence_for(drafts.catalog)
    if "color pairs" in known.groups:
        yield "all statistics", drafts, known
        yield _AS_BUNDLED, drafts, known
    if "win rates" in known.groups:
        yield "win rates alone", drafts, known.only("win rates")
    yield _CARDS, drafts, known.only()
    yield _FORECAST, drafts, known.only("self-play")
    for tested, others in _parts(drafts):
        if "color pairs" not in known.groups:
            # The bundled positions of such a set are counted from these very drafts.
            recounted = known.without("pick positions").with_columns(**positions_in(others))
            yield _AS_BUNDLED, tested, recounted
        own = others.subset(range(min(_OWN_DRAFTS, len(others))))
        yield _AFTER_DRAFTS, tested, known.only().with_columns(**positions_in(own))


def deck_scores(
    model: PickModel, decks: DeckModel, people: PeopleModel, drafts: Drafts, known: Evidence
) -> list[float]:
    """F1 on cards besides basic lands, against the cards that were in most of the drafter's games."""
    pools, names = built_pools(drafts), np.array([card.name for card in drafts.catalog])
    scorer = SetScorer(model, drafts.catalog, known)
    statistics = statistics_for(drafts.catalog.code) if "win rates" in known.groups else {}
    if "color pairs" not in known.groups:
        statistics = {name: figures._replace(by_colors={}) for name, figures in statistics.items()}
    forecast = forecast_for(drafts.catalog.code) if "self-play" in known.groups else None
    builder = Builder(scorer, Evaluator(scorer, statistics, None, forecast, people=people), decks)
    built = (builder.build([drafts.catalog.cards[at] for at in pool.cards]) for pool in pools)
    return [
        f1(
            Counter(card.name for card in deck.main if not card.is_basic_land),
            Counter(names[pool.cards[pool.played >= 0.5]].tolist()),
        )
        for pool, deck in zip(pools, built, strict=True)
    ]


def show(title: str, picks: dict[str, list[Outcomes]], decks: dict[str, list[float]]) -> None:
    for state, parts in picks.items():
        outcomes = Outcomes.joined(parts)
        figures, (low, high), scores = outcomes.summary(), outcomes.top1_interval(), decks[state]
        margin = 1.96 * np.std(scores) / len(scores) ** 0.5
        report(
            f"{title}, {state}",
            f"top-1 {figures['top1']:.1%} ({low:.1%} to {high:.1%}), ECE {figures['ece']:.3f}, "
            f"NLL {figures['nll']:.3f}, {figures['drafts']} drafts; "
            f"F1 {np.mean(scores):.3f} ± {margin:.3f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folds", nargs="*", type=int, default=range(len(FOLDS)))
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    groups = {title: (defaultdict(list), defaultdict(list)) for title in ("all", "not tuned on")}
    with fresh_home(), tempfile.TemporaryDirectory() as scratch:
        for fold in arguments.folds:
            parts = "picks", "decks", "people"
            picks, decks, people = (Path(arguments.keep or scratch, f"{p}-{fold}") for p in parts)
            if not picks.exists():
                train(training_drafts(FOLDS[fold]), picks, ALL_SETS)
            if not decks.exists():
                build_deck_model(decks, FOLDS[fold])
            if not people.exists():
                build_people_model(people, FOLDS[fold])
            model, deck_model = PickModel(picks), DeckModel(decks)
            for code in FOLDS[fold]:
                for state, drafts, known in states_of(sample_drafts(code)):
                    found = outcomes_of(model, [drafts], evidence=known)
                    scores = deck_scores(model, deck_model, PeopleModel(people), drafts, known)
                    for outcomes, f1_scores in list(groups.values())[: 2 if fold else 1]:
                        outcomes[state].append(found)
                        f1_scores[state] += scores
        for title, (outcomes, f1_scores) in groups.items():
            if outcomes:
                show(title, outcomes, f1_scores)


if __name__ == "__main__":
    main()
