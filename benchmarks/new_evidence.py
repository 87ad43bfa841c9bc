"""What statistics add to a model that was trained before they came, on DSK's and SOS's test drafts.

The set goes by another code, so that nothing of it is bundled. Give --keep DIR to keep the models.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measuring import fresh_home, report
from draftbot.cards.catalog import Catalog
from draftbot.cards.statistics import (
    CardStatistics,
    Statistics,
    remember_statistics,
    statistics_for,
)
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.model import PickModel
from draftbot.models.picks.scoring import outcomes_of
from draftbot.models.picks.settings import Settings
from draftbot.models.picks.training.run import train
from tools.real_data import TEST_SHARES, development_and_test_drafts

TRAINING_DRAFTS = (30, 300)
EARLY_SHARE = 0.01


def renamed(drafts: Drafts, code: str = "NEW") -> Drafts:
    return replace(drafts, catalog=Catalog(code, drafts.catalog, drafts.catalog.pack_size))


def early_win_rates(code: str) -> Statistics:
    random, rates = np.random.default_rng(0), {}
    for name, real in statistics_for(code).items():
        if real.gih_win_rate and (games := round(EARLY_SHARE * real.gih_games)):
            rates[name] = CardStatistics(random.binomial(games, real.gih_win_rate) / games, games)
    return rates


def report_gain(label: str, model: PickModel, drafts: Drafts, evidence: Evidence) -> None:
    before = outcomes_of(model, [drafts], evidence=evidence.only())
    after = outcomes_of(model, [drafts], evidence=evidence)
    gain, (low, high) = after.against(before)
    old, new = before.summary(), after.summary()
    report(
        label,
        f"top-1 {old['top1']:.1%} to {new['top1']:.1%} ({gain:+.1%}: {low:+.1%} to {high:+.1%}), "
        f"NLL {old['nll']:.3f} to {new['nll']:.3f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path)
    keep = parser.parse_args().keep
    with fresh_home(), tempfile.TemporaryDirectory() as scratch:
        for code in TEST_SHARES:
            development, test = development_and_test_drafts(code)
            known = evidence_for(test.catalog).without("self-play")
            report_gain(
                f"bundled {code}", PickModel.for_set(code), test, evidence_for(test.catalog)
            )
            for count in TRAINING_DRAFTS:
                if not (folder := Path(keep or scratch, f"{code}-{count}")).exists():
                    train([renamed(development.subset(np.arange(count)))], folder, Settings())
                for name, evidence in (("win rates", known.only("win rates")), ("all", known)):
                    label = f"{count} drafts of {code}, then {name}"
                    report_gain(label, PickModel(folder), renamed(test), evidence)
            remember_statistics(early := f"EARLY{code}", early_win_rates(code))
            if not (folder := Path(keep or scratch, early)).exists():
                few = development.subset(np.arange(TRAINING_DRAFTS[0]))
                train([renamed(few, early)], folder, Settings())
            label = f"{TRAINING_DRAFTS[0]} drafts and early win rates of {code}, then all"
            report_gain(label, PickModel(folder), renamed(test, early), known)


if __name__ == "__main__":
    main()
