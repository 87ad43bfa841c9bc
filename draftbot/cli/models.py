"""`draftbot train` and `draftbot score`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import CREDIT, print_json, print_table, say
from draftbot.core.words import percent
from draftbot.models.picks.settings import Arch

if TYPE_CHECKING:
    from draftbot.sets.pick_models import Score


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
        bool, Option("--install", help="Make it the default model for its sets.")
    ] = False,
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
    """Train a pick model. If it is interrupted, the same command resumes it.

    Example: draftbot train SOS --out my-model --install
    """
    from draftbot.sets import pick_models

    result = pick_models.train(
        *logs, out=out, cards=cards or (), arch=arch, base=base, from_scratch=from_scratch,
        epochs=epochs, install=install, device=device, since=since, min_win_rate=min_win_rate,
        event=event, seed=seed, replace=replace,
    )  # fmt: skip
    if result is None:
        return
    if as_json:
        print_json(result.record())
        return
    new, old = result.score, result.score.against
    assert old is not None
    say(f"On {new.picks:,} picks of {new.drafts:,} held-out drafts:\n")
    _show_scores({new.model: new, f"{old.model} (in use before)": old})
    say(f"\nPlot: {result.plot}")
    if result.installed:
        say(f"It is now the default for {', '.join(result.installed)}.")
    else:
        say(f"Use it with --model {out}, or make it the default: draftbot install {out}")


def score(
    logs: options.Logs,
    model: options.Model = None,
    against: Annotated[
        Path | None, Option(metavar="DIR", help="Compare with this model, or with generalist.")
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
    from draftbot.sets import pick_models

    total = pick_models.score(
        *logs, model=model, against=against, cards=cards or (), seen=seen, since=since,
        min_win_rate=min_win_rate, event=event,
    )  # fmt: skip
    if as_json:
        print_json(total.record())
        return
    rows: dict[str, Score] = {}
    for whole in filter(None, (total, total.against)):
        rows |= {f"{part.model} on {code}": part for code, part in whole.by_set.items()}
        if len(whole.by_set) > 1:
            rows[f"all ({whole.model})"] = whole
    _show_scores(rows)
    if total.against and total.difference is not None:
        points = [f"{100 * gain:+.1f}" for gain in (total.difference, *(total.interval or ()))]
        interval = f" (95%: {points[1]} to {points[2]})" if total.interval else ""
        say(f"\nTop-1 against {total.against.model}: {points[0]} points{interval}.")
    say(f"\n{CREDIT}")


def _show_scores(scores: dict[str, "Score"]) -> None:
    rows = []
    for name, found in scores.items():
        interval = " to ".join(map(percent, found.top1_interval)) if found.top1_interval else "-"
        row = [name, f"{found.picks:,}", percent(found.top1), interval, percent(found.top3)]
        rows.append([*row, f"{found.nll:.3f}", f"{found.ece:.3f}"])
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
