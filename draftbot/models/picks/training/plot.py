"""The picture saved beside a model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from draftbot.models.picks.scoring import Outcomes


def plot_training(
    path: Path, epochs: Sequence[Mapping[str, float]], outcomes: Mapping[str, Outcomes]
) -> None:
    figure = Figure(figsize=(11, 4), layout="constrained")
    loss, accuracy = figure.subplots(1, 2)
    numbers = range(1, len(epochs) + 1)
    for part, style in (("training", "o--"), ("validation", "s-")):
        loss.plot(numbers, [epoch[f"{part}_loss"] for epoch in epochs], style, label=part)
    loss.set(title="Loss", xlabel="Epoch", ylabel="Negative log likelihood")
    loss.xaxis.set_major_locator(MaxNLocator(integer=True))
    for (label, outcome), style in zip(outcomes.items(), (".-", ".:"), strict=False):
        by_pick = outcome.top1_by_pick()
        accuracy.plot(np.arange(len(by_pick)) + 1, by_pick, style, label=label)
    accuracy.set(title="Top-1 accuracy on validation drafts", xlabel="Pick of the draft")
    accuracy.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for axes in (loss, accuracy):
        axes.legend(frameon=False)
        axes.grid(alpha=0.3)
    figure.savefig(path, dpi=90, metadata={"Software": None})
