"""`draftbot train` and `draftbot score`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import CREDIT, print_json, print_table, say
from draftbot.core.words import counted, percent
from draftbot.models.picks.settings import Arch

if TYPE_CHECKING:
    from draftbot.sets.scoring import Score
    from draftbot.sets.training import Training

Force = Annotated[
    bool, Option("--force", help="Install it even if it is worse than the one in use.")
]


def train(
    logs: options.Logs,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the model.")],
    cards: options.CardFiles = None,
    arch: Annotated[Arch | None, Option(help="context unless --from says otherwise.")] = None,
    base: Annotated[
        Path | None, Option("--from", metavar="DIR", help="Fine-tune this model.")
    ] = None,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Do not start from the generalist.")
    ] = False,
    epochs: Annotated[
        int | None, Option(min=1, help="At most this many; by default set by the data's size.")
    ] = None,
    install: Annotated[
        bool, Option("--install", help="Make it the default for its sets, unless it is worse.")
    ] = False,
    force: Force = False,
    replace: Annotated[bool, Option("--replace", help="Replace a finished model in DIR.")] = False,
    device: Annotated[
        str | None, Option(help="cpu, cuda or mps; by default the best here.")
    ] = None,
    since: options.Since = None,
    min_win_rate: options.MinWinRate = None,
    event: options.Event = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Train a pick model on drafts, and fit the evaluator to game dumps.

    If it is interrupted, the same command resumes it.

    Example: draftbot train SOS --out my-model --install
    """
    from draftbot.sets import training

    result = training.train(
        *logs, out=out, cards=cards or (), arch=arch, base=base, from_scratch=from_scratch,
        epochs=epochs, device=device, since=since, min_win_rate=min_win_rate, event=event,
        seed=seed, replace=replace,
    )  # fmt: skip
    if result is None:
        return
    try:
        result = training.installed(result, force) if install else result
    finally:
        # A refusal to install it does not make the run's figures any less wanted.
        if as_json:
            print_json(result.record())
        else:
            _show_training(result, install)


def _show_training(result: "Training", was_to_install: bool) -> None:
    if (new := result.score) and (old := new.against):
        say(f"On {counted(new.picks, 'pick')} of {counted(new.drafts, 'held-out draft')}:\n")
        _show_scores({new.model: new, f"{old.model} (in use before)": old})
        say(f"\nPlot: {result.plot}")
    for fit in result.evaluators:
        say(fit.summary)
    if result.installed:
        say(f"It is now the default for {', '.join(result.installed)}.")
    if was_to_install:
        return
    fits = result.evaluators
    for objection in filter(None, [*result.objections.values(), *(f.fit.objection for f in fits)]):
        say(objection)
    better = [code for code in result.sets if code not in result.objections]
    if better := [*dict.fromkeys([*better, *(fit.set for fit in fits if fit.is_better)])]:
        say(
            f"Use it with --model {result.folder}, or make it the default for "
            f"{', '.join(better)}: draftbot install {result.folder}"
        )


def score(
    logs: options.Logs,
    model: options.Model = None,
    against: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="Compare with this model, generalist or default. Repeatable."),
    ] = None,
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="Write a row for each pick, as .parquet or .csv.")
    ] = None,
    cards: options.CardFiles = None,
    seen: Annotated[bool, Option(help="Let the model see each draft's earlier packs.")] = True,
    since: options.Since = None,
    min_win_rate: options.MinWinRate = None,
    event: options.Event = None,
    as_json: options.Json = False,
) -> None:
    """Measure how well a model predicts the picks in some logs.

    Example: draftbot score draft_data.SOS.csv.gz --model my-model
    """
    from draftbot.sets import scoring

    total = scoring.score(
        *logs, model=model, against=against, cards=cards or (), seen=seen, since=since,
        min_win_rate=min_win_rate, event=event, predictions=predictions,
    )  # fmt: skip
    if as_json:
        print_json(total.record())
        return
    rows: dict[str, Score] = {}
    for whole in (total, *(each.score for each in total.comparisons)):
        rows |= {f"{part.model} on {code}": part for code, part in whole.by_set.items()}
        if len(whole.by_set) > 1:
            rows[f"all ({whole.model})"] = whole
    _show_scores(rows)
    if total.comparisons:
        say()
    for each in total.comparisons:
        top1 = _difference(each.difference, each.interval, lambda gain: f"{100 * gain:+.1f}")
        loss = _difference(each.nll_difference, each.nll_interval, "{:+.3f}".format)
        say(f"Against {each.model}: top-1 points {top1}; NLL {loss}.")
    if predictions:
        say(f"\nEach pick is a row of {predictions}.")
    say(f"\n{CREDIT}")


def _difference(
    value: float, interval: tuple[float, float] | None, shown: Callable[[float], str]
) -> str:
    return shown(value) + (f" (95%: {' to '.join(map(shown, interval))})" if interval else "")


def _show_scores(scores: dict[str, "Score"]) -> None:
    rows = []
    for name, found in scores.items():
        interval = " to ".join(map(percent, found.top1_interval)) if found.top1_interval else "-"
        row = [name, f"{found.picks:,}", percent(found.top1), interval, percent(found.top3)]
        rows.append([*row, f"{found.nll:.3f}", f"{found.ece:.3f}"])
    print_table(["Model", ">Picks", ">Top-1", ">95% interval", ">Top-3", ">NLL", ">ECE"], rows)


def install(model: Annotated[Path, Argument(metavar="DIR")], force: Force = False) -> None:
    """Make a trained model the default for its sets, unless it is worse than the one in use.

    Example: draftbot install my-model
    """
    from draftbot.sets import installing

    say(f"It is now the default for {', '.join(installing.install(model, force=force))}.")


def uninstall(
    code: options.SetArgument,
    last: Annotated[
        bool, Option("--last", help="Only the latest install, so that the one before is back.")
    ] = False,
) -> None:
    """Undo all that was installed for a set. The folders that it was installed from stay.

    With nothing installed, it removes the evaluator that `fetch` fitted.

    Example: draftbot uninstall SOS
    """
    from draftbot.cards.set_names import in_commands
    from draftbot.core.files.storage import set_code
    from draftbot.models.evaluator.set_fit import fit_path
    from draftbot.sets import installing

    undone, code = installing.uninstall(code, last=last), set_code(code)
    if undone == [fit_path(Path(), code).as_posix()]:
        say(
            f"Nothing was installed for {code}, so the evaluator that was fitted to its fetched "
            f"games is removed. To have it back: draftbot fetch {in_commands(code)} --refresh"
        )
    else:
        which = "the last" if last else "any"
        say(f"{code} is as it was before {which} install ({', '.join(undone)}).")
