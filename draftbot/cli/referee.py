"""`draftbot lab referee`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import heading, paragraph, print_json, print_table, say

if TYPE_CHECKING:
    from draftbot.lab.referee.report import RefereeReport


def referee(
    logs: Annotated[list[Path], Argument(metavar="LOG...", help="Arena's logs, or folders.")],
    limited: Annotated[bool, Option("--limited", help="Leave out Constructed games.")] = False,
    cards: options.CardFiles = None,
    database: options.Database = None,
    as_json: options.Json = False,
) -> None:
    """Play each step of Arena's logged games in the Magic engine, and compare the results.

    Example: draftbot lab referee Player.log
    """
    from draftbot.lab.referee import report

    found = report.referee(options.new_resolver(None, None, cards, database), logs, limited)
    print_json(found) if as_json else _show(found)


def _show(report: "RefereeReport") -> None:
    heading(report.summary, is_first=True)
    tallies = report.by_step | {name.title(): own for name, own in report.by_format.items()}
    rows = [[name, *(f"{n:,}" for n in own.values())] for name, own in tallies.items()]
    say()
    print_table(
        ["Steps", ">Checked", ">Agreed", ">Skipped"], (r for r in rows if {*r[1:]} != {"0"})
    )
    if report.skipped:
        say()
        reasons = ([f"{count:,}", reason] for reason, count in report.skipped_by_reason.items())
        print_table([">Skipped", "Because"], reasons)
    for one in report.disagreements:
        heading(f"{one.card or one.step.title()}: {one.step} in game {one.game}, turn {one.turn}")
        paragraph(one.arena, "  Arena:  ")
        paragraph(one.ours, "  Engine: ")
    if report.disputed_cards:
        say()
        paragraph("; ".join(report.disputed_cards), "Not exact: ")
