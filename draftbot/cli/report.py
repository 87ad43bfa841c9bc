"""Showing decks and evaluations."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from draftbot.advisor.deck_requests import Built, Evaluated
from draftbot.advisor.report import Report
from draftbot.cli.output import complain, percent, print_table, say
from draftbot.drafting.deck import CURVE_TOP, Deck

_CARDS_SHOWN = 4
_FEW_GAMES = 100
_TROUBLE = {
    "mulligan": "mulligan",
    "few_lands": "under 4 lands on turn 5",
    "missing_color": "a colour missing then",
    "flood": "flood",
}


def curve_text(curve: Mapping[int, int]) -> str:
    return "  ".join(
        f"{cost}+: {count}" if cost == CURVE_TOP else f"{cost}: {count}"
        for cost, count in curve.items()
    )


def deck_summary(deck: Deck) -> str:
    creatures, lands = (
        sum(getattr(card, kind) for card in deck.main) for kind in ("is_creature", "is_land")
    )
    return f"{deck.colors}: {creatures} creatures, {lands} lands. Curve  {curve_text(deck.curve)}"


def listed(title: str, cards: Mapping[str, int], width: int = 88) -> str:
    """Wrapped between cards, never inside a name."""
    items = "; ".join(
        (f"{count} {name}" if count > 1 else name).replace(" ", "\0")
        for name, count in cards.items()
    )
    wrapped = textwrap.fill(
        f"{title}: {items or 'none'}", width, subsequent_indent="  ", break_on_hyphens=False
    )
    return wrapped.replace("\0", " ")


def span(interval: Sequence[float], spec: str = ".1%") -> str:
    return f"{interval[0]:{spec}} to {interval[1]:{spec}}"


def bred_summary(figures: Mapping[str, Any]) -> str:
    text = (
        f"The bred deck wins {percent(figures['win_rate'])} ({span(figures['interval'])}) "
        f"of {figures['games']:,} fresh games."
    )
    if "gain" in figures:
        text += f" Against the builder's deck's rate, {figures['gain']:+.1%}"
        text += f" ({span(figures['gain_interval'], '+.1%')})."
    return text


def show_built(built: Built) -> None:
    """Only the list goes to standard output, so that it can be piped or saved for Arena."""
    advisor = built.advisor
    complain(f"{advisor.set_code}, model: {advisor.model_name}. {deck_summary(built.deck)}")
    complain(f"{bred_summary(built.figures)}\n" if built.figures else "")
    say(built.deck.to_arena())


def show_evaluated(evaluated: Evaluated) -> None:
    for line in evaluated.transcript:
        say(line)
    say(f"{evaluated.advisor.set_code}, model: {evaluated.advisor.model_name}.\n")
    _show_report(evaluated.report, evaluated.opponents)


def _show_report(report: Report, opponents: str) -> None:
    say(
        f"Wins {percent(report.win_rate)} ({span(report.interval)}) "
        f"of {report.games:,} simulated games against {opponents}."
    )
    say(
        f"On the play {percent(report.on_play_win_rate)}, "
        f"on the draw {percent(report.on_draw_win_rate)}. Pilot: {report.pilot}."
    )
    say(
        f"Predicted in real play: {percent(report.predicted_win_rate)}, "
        f"from {', '.join(report.evidence)}.\n"
    )
    say(f"{deck_summary(report.deck)}\n{listed('Deck', report.deck.cards)}\n")
    say(
        "Mana trouble: "
        + ", ".join(
            f"{_TROUBLE[kind]} {percent(share, 0)}" for kind, share in report.mana_trouble.items()
        )
        + ".\n"
    )
    matchups = [row for row in report.matchup_rows if row["games"] >= _FEW_GAMES]
    if len(matchups) > 1:
        rows = (
            [row["colors"], percent(row["win_rate"]), span(row["interval"]), f"{row['games']:,}"]
            for row in matchups
        )
        print_table(["Against", ">Wins", ">95% interval", ">Games"], rows)
        say()
    drawn = [row for row in report.card_rows if row["games"]]
    for title, cards in (
        ("Best cards", drawn[:_CARDS_SHOWN]),
        ("Worst cards", drawn[_CARDS_SHOWN:][-_CARDS_SHOWN:]),
    ):
        rows = (
            [
                row["card"],
                percent(row["gih_win_rate"]),
                span(row["interval"]),
                row["support"].replace("exact", ""),
            ]
            for row in cards
        )
        print_table([title, ">When drawn", ">95% interval", ""], rows)
        say()
    for row in report.build_rows:
        low, high = row["difference_interval"]
        verdict = "better" if low > 0 else "worse" if high < 0 else "too close to call"
        say(
            f"Other build, {row['build']}: {row['difference']:+.1%} ({span((low, high), '+.1%')}) "
            f"on the same {row['games']:,} shuffles; {verdict}."
        )
        if high >= 0:
            say(f"{listed('  In', row['added'])}\n{listed('  Out', row['removed'])}")
    if report.build_rows:
        say()
    exact, total = report.support["exact"], sum(report.support.values())
    say(f"Simulated exactly: {exact} of {total} cards besides basic lands.")
    for row in report.card_rows:
        if row["ignored"]:
            say(f"  {row['card']} ({row['support']}) ignores {'; '.join(row['ignored'])}")


def show_simulated_ratings(ratings: Mapping[str, Any]) -> None:
    rows = (
        [
            row["card"],
            percent(row["gih_win_rate"]),
            span(row["interval"]),
            f"{row['gih_games']:,}",
            row["support"].replace("exact", ""),
        ]
        for row in ratings["cards"]
    )
    print_table(["Card", ">Simulated GIH WR", ">95% interval", ">Games", ""], rows)
    say(
        f"\n{ratings['games']:,} games of {ratings['mean_turns']:.1f} turns; "
        f"the first player won {percent(ratings['on_play_win_rate'])}."
    )
    say(f"Decks drafted by model: {ratings['model']}, from boosters made by {ratings['boosters']}.")
