"""`draftbot train` and `draftbot score`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import CREDIT, percent, print_json, print_table, say
from draftbot.models.picks.settings import Arch, Settings, require_training_packages

if TYPE_CHECKING:
    from draftbot.models.picks.scoring import Outcomes

log = logging.getLogger(__name__)


def train(
    logs: options.Logs,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the model.")],
    cards: options.CardFiles = None,
    arch: Annotated[Arch | None, Option(help="context unless --from says otherwise.")] = None,
    base: Annotated[
        Path | None, Option("--from", metavar="DIR", help="Fine-tune this model.")
    ] = None,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Do not start from the generalist on small data.")
    ] = False,
    epochs: Annotated[
        int | None, Option(min=1, help="At most this many; by default set by the data's size.")
    ] = None,
    install: Annotated[
        bool, Option("--install", help="Make it the default model for its sets.")
    ] = False,
    device: Annotated[
        str | None, Option(help="cpu, cuda or mps; by default the best here.")
    ] = None,
    since: options.Since = None,
    min_win_rate: options.MinWinRate = None,
    event: options.Event = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Train a pick model. If it is interrupted, the same command resumes it.

    Example: draftbot train SOS --out my-model --install
    """
    require_training_packages()
    from draftbot.datasets.selection import Filters
    from draftbot.models.picks import saved
    from draftbot.models.picks.training import run
    from draftbot.sets.logs import read_drafts
    from draftbot.sets.ratings import remember_pick_statistics

    saved.check_replaceable(out)
    filters = Filters(since, min_win_rate, event)
    drafts = read_drafts(logs, filters, cards or (), base)
    result = run.train(drafts, out, Settings(arch, base, from_scratch, epochs, seed, device))
    if result is None:
        return
    if filters == Filters():
        remember_pick_statistics(drafts)
    installed = saved.install(out) if install else []
    assert result.in_use is not None
    new, old = result.validation.summary(), result.in_use.summary()
    in_use = ", ".join(result.in_use_names)
    if result.in_use_overlap:
        log.warning(
            "%s was trained on %d of the held-out drafts, which flatters it.",
            in_use,
            result.in_use_overlap,
        )
    elif installed and new["nll"] > old["nll"]:
        log.warning(
            "Installed, though %s had the lower loss. To undo: draftbot uninstall %s",
            *(in_use, installed[0]),
        )
    if as_json:
        print_json(
            {
                **new,
                "model": str(out),
                "training_picks": result.training_picks,
                "epochs": result.epochs,
                "fine_tuned_from": result.base,
                "in_use": {"model": in_use, **old},
                "installed": installed,
                "cards_without_features": {
                    set_drafts.catalog.code: [
                        card.name for card in set_drafts.catalog if not card.features
                    ]
                    for set_drafts in drafts
                },
            }
        )
        return
    say(f"On {new['picks']:,} picks of {new['drafts']:,} held-out drafts:\n")
    _show_scores({str(out): result.validation, f"{in_use} (in use before)": result.in_use})
    say(f"\nPlot: {out / saved.PLOT}")
    if installed:
        say(f"It is now the default for {', '.join(installed)}.")
    else:
        say(f"Use it with --model {out}, or make it the default: draftbot install {out}")


def score(
    logs: options.Logs,
    model: options.Model = None,
    cards: options.CardFiles = None,
    seen: Annotated[bool, Option(help="Let the model see each draft's earlier packs.")] = True,
    since: options.Since = None,
    min_win_rate: options.MinWinRate = None,
    event: options.Event = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Measure how well a model predicts the picks in some logs.

    Example: draftbot score draft_data.SOS.csv.gz --model my-model
    """
    from draftbot.datasets.selection import Filters
    from draftbot.models.picks.inputs import History
    from draftbot.models.picks.model import PickModel
    from draftbot.models.picks.scoring import Outcomes, outcomes_of
    from draftbot.sets.logs import read_drafts

    chosen = PickModel(model) if model else None
    parts, names, overlap = {}, [], 0
    for drafts in read_drafts(logs, Filters(since, min_win_rate, event), cards or (), model):
        judge = chosen or PickModel.for_set(drafts.catalog.code)
        history = History.ORDERED if seen else History.NONE
        parts[f"{judge.name} on {drafts.catalog.code}"] = outcomes_of(judge, [drafts], history)
        names.append(judge.name)
        overlap += judge.count_trained_on(drafts)
    if overlap:
        log.warning("The model was trained on %d of these drafts, which flatters it.", overlap)
    total = Outcomes.joined(parts.values())
    if as_json:
        about = {"model": ", ".join(dict.fromkeys(names)), "drafts_trained_on": overlap}
        print_json({**total.summary(), "top1_interval": total.top1_interval(), **about})
    else:
        _show_scores(parts | ({"all": total} if len(parts) > 1 else {}))
        say(f"\n{CREDIT}")


def _show_scores(outcomes: dict[str, "Outcomes"]) -> None:
    rows = []
    for name, outcome in outcomes.items():
        figures, interval = outcome.summary(), outcome.top1_interval()
        row = [name, f"{figures['picks']:,}", percent(figures["top1"])]
        row += [" to ".join(map(percent, interval)) if interval else "-", percent(figures["top3"])]
        rows.append([*row, f"{figures['nll']:.3f}", f"{figures['ece']:.3f}"])
    print_table(["Model", ">Picks", ">Top-1", ">95% interval", ">Top-3", ">NLL", ">ECE"], rows)


def install(model: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Make a trained model the default for its sets.

    Example: draftbot install my-model
    """
    from draftbot.models.picks import saved
    from draftbot.models.picks.model import PickModel

    say(f"It is now the default for {', '.join(saved.install(PickModel(model).folder))}.")


def uninstall(code: options.SetArgument) -> None:
    """Go back to the bundled model for a set. The folder that it was installed from stays.

    Example: draftbot uninstall SOS
    """
    from draftbot.models.picks import saved

    saved.uninstall(code)
    say(f"{code.upper()} uses the bundled model or the generalist again.")
