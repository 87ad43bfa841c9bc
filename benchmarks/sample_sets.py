"""The generalist on held-out drafts of the twelve sample sets.

It is trained as the bundle is, on 60% of their drafts. Give --keep DIR to keep it for the next run.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.measuring import fresh_home, report
from draftbot.models.picks.model import PickModel
from draftbot.models.picks.scoring import Outcomes, outcomes_of
from draftbot.models.picks.training.counted import evidence_beside
from draftbot.models.picks.training.run import train
from tools.pick_models import ALL_SETS, training_drafts, write_without_learned_parts
from tools.real_data import SAMPLE_SETS, sample_drafts

TRAINING_SHARE = 0.6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path)
    keep = parser.parse_args().keep
    with fresh_home(), tempfile.TemporaryDirectory() as scratch:
        splits = [sample_drafts(code).split(TRAINING_SHARE) for code in SAMPLE_SETS]
        samples = [training for training, _ in splits]
        if not (joint := Path(keep or scratch, "joint")).exists():
            train([*training_drafts(SAMPLE_SETS), *samples], joint, ALL_SETS)
        write_without_learned_parts(PickModel(joint), out := Path(scratch, "generalist"), samples)
        # Some bundled positions are counted from the held-out drafts too, and so are counted again.
        plain, corrected = (
            Outcomes.joined(
                outcomes_of(model, [test], evidence=evidence_beside(training))
                for training, test in splits
            )
            for model in (PickModel(joint), PickModel(out))
        )
    figures, (low, high) = corrected.summary(), corrected.top1_interval()
    report(
        f"{figures['drafts']} held-out drafts",
        f"top-1 {figures['top1']:.1%} ({low:.1%} to {high:.1%}), NLL {figures['nll']:.3f}",
    )
    gain, (low, high) = corrected.against(plain)
    report("of that, from the corrections", f"{gain:+.2%} ({low:+.2%} to {high:+.2%})")


if __name__ == "__main__":
    main()
