"""Showing what `build`, `evaluate` and `compare` found."""

import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from draftbot.advisor.building import Build
from draftbot.advisor.comparison import ComparedDeck, Comparison, OtherBuild
from draftbot.advisor.evaluation import Report
from draftbot.cards.mana import COLOR_NAMES
from draftbot.cli.output import complain, percent, print_table, say
from draftbot.cli.report import deck_summary, listed, span
from draftbot.core.messages import framed
from draftbot.decks.assessment import Assessment
from draftbot.decks.deck import DECK_SIZE

_WIDTH = 88
_WEAKEST_SHOWN = 3
_FEW_GAMES = 100
_FIELDS = {"draft": "drafted decks", "sealed": "sealed decks"}
_BREAKDOWN = {
    "cards": "cards",
    "colors": "colour pair",
    "mana": "mana",
    "curve": "curve and synergy",
}
_TROUBLE = {
    "mulligan": "a mulligan",
    "few_lands": "under 4 lands on turn 5",
    "missing_color": "a colour missing then",
    "flood": "flood",
}


def _points(gap: float) -> str:
    return f"{round(100 * gap, 1) + 0:+.1f}"


def _with_range(gap: float, interval: Sequence[float]) -> str:
    return f"{_points(gap)} points ({_points(interval[0])} to {_points(interval[1])})"


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _warn(notices: Sequence[str]) -> None:
    for notice in notices:
        complain(framed("Warning: ", notice))


def _heading(found: Assessment | Comparison) -> str:
    return f"{found.set}, model: {found.model}."


def _headline(found: Assessment) -> str:
    return (
        f"Expected win rate: {percent(found.predicted_win_rate)} ({span(found.predicted_interval)}), "
        f"from {', '.join(found.evidence)}."
    )


def _sources(found: Assessment) -> str:
    counts = (f"{COLOR_NAMES[color].lower()} {n}" for color, n in found.sources_by_color.items())
    return f"Lands for each colour: {', '.join(counts) or 'none needed'}."


def _changes(row: OtherBuild | ComparedDeck) -> str:
    return f"{listed('  In', row.added)}\n{listed('  Out', row.removed)}"


def _show_builds(rows: Sequence[OtherBuild], write: Callable[[str], None]) -> None:
    for row in rows:
        gap = _with_range(row.difference, row.difference_interval)
        write(f"Other build, {row.build}: {gap}; {row.verdict}.\n{_changes(row)}")


def show_built(built: Build) -> None:
    """Only the list goes to standard output, so that it can be piped or saved for Arena."""
    _warn(built.notices)
    complain(f"{_heading(built)} {deck_summary(built.deck)}")
    complain(f"{_wrapped(_headline(built))}\n{_sources(built)}")
    if built.gain == 0:
        complain("No swap improves on the builder's deck.")
    if len(built.deck.main) != DECK_SIZE:
        for cut in built.cuts:
            change = f"Add {cut.into}" if cut.into else f"Cut {cut.out}"
            complain(f"{change}: {_with_range(cut.gain, cut.interval)}.")
    _show_builds(built.builds, complain)
    complain("")
    say(built.deck.to_arena())


def show_report(report: Report) -> None:
    for line in report.log:
        say(line)
    _warn(report.notices)
    say(f"{_heading(report)}\n\n{_wrapped(_headline(report))}")
    parts = (f"{_BREAKDOWN[name]} {_points(gap)}" for name, gap in report.breakdown.items())
    say(_wrapped(f"In points, against a usual drafted deck: {', '.join(parts)}."))
    if report.predicted_against is not None:
        say(f"Against that one deck, matchup aside: {percent(report.predicted_against)}.")
    say(f"\n{deck_summary(report.deck)}\n{_sources(report)}\n{listed('Deck', report.deck.cards)}\n")
    _show_cuts(report)
    if report.build_rows:
        _show_builds(report.build_rows, say)
        say("For the list of any of these: draftbot build with --colors or --lands.\n")
    _show_games(report)


def _show_cuts(found: Assessment) -> None:
    if found.cuts:
        rows = (
            [
                cut.out or "(nothing)",
                cut.into or "(nothing)",
                _points(cut.gain),
                " to ".join(map(_points, cut.interval)),
                cut.verdict,
            ]
            for cut in found.cuts
        )
        print_table(["Cut", "For", ">Points", ">95% interval", ""], rows)
    else:
        played = [name for name in reversed(found.card_values) if name in found.deck.cards]
        weakest = (f"{name} {_points(found.card_values[name])}" for name in played[:_WEAKEST_SHOWN])
        say("No swap gains anything." if found.deck.spare else "Give a sideboard to see swaps.")
        say(_wrapped(f"Weakest spells, in points: {'; '.join(weakest) or 'none'}."))
    say()


def _show_games(report: Report) -> None:
    opponents = (
        f"{report.opponents} {_FIELDS[report.field]}" if report.field in _FIELDS else "that deck"
    )
    say("Simulated games, which show the pilot's play and are not the verdict:")
    say(
        f"Wins {percent(report.win_rate)} ({span(report.interval)}) "
        f"of {report.games:,} simulated games against {opponents}."
    )
    say(
        f"On the play {percent(report.on_play_win_rate)}, "
        f"on the draw {percent(report.on_draw_win_rate)}. Pilot: {report.pilot}."
    )
    trouble = (
        f"{_TROUBLE[kind]} {percent(share, 0)}" for kind, share in report.mana_trouble.items()
    )
    say(_wrapped(f"Games with {', '.join(trouble)}."))
    matchups = [row for row in report.matchup_rows if row.games >= _FEW_GAMES]
    if len(matchups) > 1:
        rates = (f"{row.colors} {percent(row.win_rate, 0)}" for row in matchups)
        say(_wrapped(f"By opponent: {', '.join(rates)}."))
    exact, total = report.support["exact"], sum(report.support.values())
    say(f"Simulated exactly: {exact} of {total} cards besides basic lands.")
    for row in report.card_rows:
        if row.ignored:
            say(f"  {row.card} ({row.support}) ignores {'; '.join(row.ignored)}")


def show_comparison(comparison: Comparison, arguments: Sequence[str]) -> None:
    _warn(comparison.notices)
    names = [
        f"deck {number}"
        if ";" in argument or argument == "-"
        else f"deck {number} ({Path(argument).name})"
        for number, argument in enumerate(arguments, 1)
    ]
    first, *others = comparison.decks
    if not any(row.added or row.removed for row in others):
        verdict = "These are the same cards."
    elif comparison.best is None:
        verdict = f"Too close to call; {names[comparison.leader]} has the highest estimate."
    else:
        verdict = f"The best is {names[comparison.best]}."
    say(f"{_heading(comparison)}\n\n{verdict}\n")
    rows = (
        [
            name.removeprefix("deck "),
            row.colors,
            percent(row.predicted_win_rate),
            "" if row is first else _with_range(row.difference, row.difference_interval),
            percent(row.win_rate),
        ]
        for name, row in zip(names, comparison.decks, strict=True)
    )
    print_table(["Deck", "", ">Expected", ">From the first (95%)", ">Simulated"], rows)
    for name, row in zip(names[1:], others, strict=True):
        if row.added or row.removed:
            say(f"\nFrom the first to {name}: {row.verdict}.\n{_changes(row)}")
    note = f"Expected is the win rate in real play, from {', '.join(comparison.evidence)}."
    if comparison.games:
        note += (
            f" Simulated is of {comparison.games:,} games each against {_FIELDS[comparison.field]}, "
            "on the same shuffles, and has no part in the verdict."
        )
    say(f"\n{textwrap.fill(note, _WIDTH)}")
