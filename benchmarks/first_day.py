"""What helps on a set that the model never saw, and how fine-tuning catches up.

The model is trained here on SOS alone, for 3 epochs, unless a folder of such a one is given.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measuring import fresh_home, report
from draftbot.datasets.drafts import Drafts
from draftbot.datasets.selection import Filters
from draftbot.models.evaluator.card_values import EFFECT_COUNT
from draftbot.models.picks.hints import Hints
from draftbot.models.picks.model import GENERALIST, PickModel
from draftbot.models.picks.scoring import Outcomes, outcomes_of
from draftbot.models.picks.settings import Settings
from draftbot.models.picks.strength import measured_strength
from draftbot.models.picks.training.run import train
from draftbot.sets.logs import read_drafts
from tools.real_data import data_folder, development_and_test_drafts
from tools.self_play import informed_estimator

GRADER_CORRELATION = 0.8


def report_gain(label: str, outcomes: Outcomes, plain: Outcomes) -> None:
    starts = np.cumsum(plain.draft_sizes) - plain.draft_sizes
    gaps = (
        np.add.reduceat(1.0 * (outcomes.rank == 0) - (plain.rank == 0), starts) / plain.draft_sizes
    )
    figures, margin = outcomes.summary(), 1.96 * gaps.std(ddof=1) / len(gaps) ** 0.5
    gain = f"{100 * gaps.mean():+.1f} ± {100 * margin:.1f}"
    report(label, f"top-1 {figures['top1']:.1%} ({gain}), ECE {figures['ece']:.3f}")


def made_up_grades(drafts: Drafts) -> dict[str, float]:
    """No real review of a set with picks is on hand, so this blurs the truth by a stated amount."""
    truth = measured_strength(drafts)[0]
    noise = np.random.default_rng(0).normal(size=len(truth)) * (GRADER_CORRELATION**-2 - 1) ** 0.5
    return dict(
        zip((card.name for card in drafts.catalog), truth / truth.std() + noise, strict=True)
    )


def main() -> None:
    with fresh_home() as home:
        (mh3,) = read_drafts([data_folder() / "formats/17lands/draft.MH3.csv.gz"], Filters(), ())
        generalist = PickModel(GENERALIST)
        plain = outcomes_of(generalist, [mh3], hints=Hints())
        report_gain("generalist on MH3, features alone", plain, plain)
        report_gain("generalist on MH3, as bundled", outcomes_of(generalist, [mh3]), plain)
        sos, (dsk, held_out) = (
            development_and_test_drafts("SOS")[0],
            development_and_test_drafts("DSK"),
        )
        folder = Path(sys.argv[1]) if len(sys.argv) > 1 else home / "sos"
        if not folder.exists():
            train([sos], folder, Settings(epochs=3, compare=False))
        model, hints = PickModel(folder), Hints.for_set("DSK")
        plain = outcomes_of(model, [held_out], hints=Hints())
        report_gain("SOS model on DSK, features alone", plain, plain)
        graded = Hints(grades=made_up_grades(dsk))
        report_gain("  with made-up grades", outcomes_of(model, [held_out], hints=graded), plain)
        for label, rated, columns in (
            ("compiled effects", (), slice(EFFECT_COUNT)),
            ("simulated values", (), slice(EFFECT_COUNT, None)),
            ("both", (), slice(None)),
            (
                "both, and FDN and BLB as further examples",
                ("FDN", "BLB"),
                slice(None),
            ),
        ):
            model.informed_estimator = informed_estimator([sos], rated, columns)
            report_gain(f"  with {label}", outcomes_of(model, [held_out], hints=hints), plain)
        settings = Settings(base=folder, compare=False)
        for count in (10, 100, 1000):
            train([dsk.subset(np.arange(count))], home / "tuned", replace(settings, seed=count))
            report_gain(
                f"  fine-tuned on {count} drafts",
                outcomes_of(PickModel(home / "tuned"), [held_out]),
                plain,
            )


if __name__ == "__main__":
    main()
