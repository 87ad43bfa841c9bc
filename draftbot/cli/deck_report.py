"""Showing what `build`, `evaluate` and `compare` found."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from draftbot.advisor.building import Build
from draftbot.advisor.comparison import OPPONENTS, ComparedDeck, Comparison, OtherBuild
from draftbot.advisor.evaluation import Report
from draftbot.cli.output import complain, print_table, say
from draftbot.cli.report import deck_summary, listed
from draftbot.core.messages import framed
from draftbot.core.words import counted, percent, points, points_span
from draftbot.decks.assessment import Assessment
from draftbot.decks.deck import DECK_SIZE

_WIDTH = 88
_WEAKEST_SHOWN = 3


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _warn(notices: Sequence[str]) -> None:
    for notice in notices:
        complain(framed("Warning: ", notice))


def _headline(found: Assessment) -> str:
    sources = ", ".join(found.named_sources.values()) or "none needed"
    return (
        f"{found.set}. {deck_summary(found.deck)}\nLands for each colour: {sources}.\n"
        + "\n".join(
            map(_wrapped, filter(None, [found.splash, f"{found.headline} {found.rests_on}"]))
        )
    )


def _changes(row: OtherBuild | ComparedDeck) -> str:
    return f"{listed('  In', row.added)}\n{listed('  Out', row.removed)}"


def _show_cuts(found: Assessment, write: Callable[[str], None]) -> None:
    write(f"{found.cuts_title}. {found.cuts_note}")
    for cut in found.cuts:
        write(f"  {cut.change}: {points(cut.gain)} ({points_span(cut.interval)}); {cut.verdict}.")


def show_built(built: Build) -> None:
    """Only the list goes to standard output, so that it can be piped or saved for Arena."""
    _warn(built.notices)
    complain(_headline(built))
    if built.gain == 0:
        complain("No swap improves on this deck.")
    if len(built.deck.main) != DECK_SIZE:
        _show_cuts(built, complain)
    else:
        for row in built.builds:
            complain(f"{row.headline}\n{_changes(row)}")
    complain("")
    say(built.deck.to_arena())


def show_verdict(found: Assessment) -> None:
    """All that needs no game, and so need not wait for the engine."""
    _warn(found.notices)
    say(_headline(found))
    parts = ", ".join(f"{name.lower()} {gap}" for name, gap in found.named_breakdown.items())
    say(_wrapped(f"In points, against a usual drafted deck: {parts}."))
    say(f"\n{listed('Deck', found.deck.cards)}\n")
    _show_cuts(found, say)
    if not found.cuts:
        played = [name for name in reversed(found.card_values) if name in found.deck.cards]
        weakest = (f"{name} {points(found.card_values[name])}" for name in played[:_WEAKEST_SHOWN])
        say(_wrapped(f"Weakest spells, in points: {'; '.join(weakest) or 'none'}."))
    print(flush=True)


def show_rest(report: Report, shown: Assessment) -> None:
    _warn([notice for notice in report.notices if notice not in shown.notices])
    for line in report.log:
        say(line)
    if report.log:
        say()
    if report.predicted_against is not None:
        say(f"Against that one deck, matchup aside: {percent(report.predicted_against)}.\n")
    for row in report.build_rows:
        say(f"{row.headline}\n{_changes(row)}")
    if report.build_rows:
        say("For the list of any of these: draftbot build with its --colors and --lands.\n")
    _show_games(report)


def _show_games(report: Report) -> None:
    say(_wrapped(report.games_summary))
    trouble = (f"{kind.lower()} ({share:.0%})" for kind, share in report.named_trouble.items())
    say(_wrapped(f"Share of games with {', '.join(trouble)}."))
    if rates := [f"{row.colors} {row.win_rate:.0%}" for row in report.main_matchups]:
        say(_wrapped(f"By opponent: {', '.join(rates)}."))
    say(report.support_summary)
    for row in report.card_rows:
        if row.ignored:
            say(f"  {row.card} ({row.support}) ignores {'; '.join(row.ignored)}")


def show_comparison(comparison: Comparison, arguments: Sequence[str]) -> None:
    _warn(comparison.notices)
    names = [
        name if ";" in argument or argument == "-" else f"{name} ({Path(argument).name})"
        for name, argument in zip(comparison.names, arguments, strict=True)
    ]
    say(f"{comparison.set}. {replace(comparison, names=names).summary}\n")
    rows = (
        [name, row.colors, percent(row.predicted_win_rate), percent(row.win_rate)]
        for name, row in zip(names, comparison.decks, strict=True)
    )
    print_table(["", "Colours", ">Expected", ">Simulated"], rows)
    for name, row in zip(names, comparison.decks, strict=True):
        if row.changes:
            say(f"\nFrom the first to {name}: {row.outcome}.\n{_changes(row)}")
    note = f"Expected is the win rate in real play. {comparison.rests_on}"
    if comparison.games:
        note += (
            f" Simulated is of {counted(comparison.games, 'game')} each against "
            f"{OPPONENTS[comparison.field]}, on the same shuffles, and has no part in the verdict."
        )
    say(f"\n{textwrap.fill(note, _WIDTH)}")
