"""The bundled pick models on drafts that they never saw."""

from benchmarks.measuring import fresh_home, report
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks.inputs import History
from draftbot.models.picks.model import PickModel
from draftbot.models.picks.scoring import outcomes_of
from tools.real_data import TEST_SHARES, development_and_test_drafts


def report_accuracy(label: str, model: PickModel, drafts: Drafts) -> None:
    if model.count_trained_on(drafts):
        raise SystemExit(f"{label}: the model was trained on some of these drafts.")
    for history, known in ((History.ORDERED, "with earlier packs"), (History.NONE, "without")):
        outcomes = outcomes_of(model, [drafts], history)
        figures, (low, high) = outcomes.summary(), outcomes.top1_interval()
        report(
            f"{label}, {known}",
            f"top-1 {figures['top1']:.1%} ({low:.1%} to {high:.1%}), top-3 {figures['top3']:.1%}, "
            f"ECE {figures['ece']:.3f}, {len(drafts)} drafts",
        )


def main() -> None:
    with fresh_home():
        for drafts in (development_and_test_drafts(code)[1] for code in TEST_SHARES):
            model = PickModel.for_set(drafts.catalog.code)
            report_accuracy(f"{model.name} on {drafts.catalog.code}", model, drafts)


if __name__ == "__main__":
    main()
