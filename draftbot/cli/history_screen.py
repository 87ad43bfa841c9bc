"""A player's history as the terminal shows it."""

from collections.abc import Sequence

from draftbot.cli.output import heading, paragraph, percent, print_table, say
from draftbot.study.draft_summary import DraftSummary
from draftbot.study.history import History, Total

_MOST_PICKS = 4


def show_history(history: History) -> None:
    """Oldest first and the leaks last, so that what matters stays on the screen."""
    numbers = {draft.id: number for number, draft in enumerate(reversed(history.by_draft), 1)}
    logs = {draft.id: draft.log for draft in history.by_draft}
    if history.by_draft:
        print_table(
            [">#", "Date", "Set", "Event", "Deck", ">Record", ">Agreed", "Costliest pick"],
            ([str(numbers[draft.id]), *_cells(draft)] for draft in reversed(history.by_draft)),
        )
        say(f'For a deck and its review: draftbot review "{history.by_draft[0].log}"')
        say("--json and --html give each draft's deck and file.")
        for title, rows in (
            ("Set", history.by_set),
            ("Colours", history.by_colors),
            ("Event", history.by_event),
        ):
            _totals(title, rows)
    for leak in history.leaks:
        heading(f"Leak: {leak.title.lower()}, about {100 * leak.cost:.1f} points a draft")
        paragraph(f"{leak.evidence} {leak.remedy}")
        for pick in leak.picks[:_MOST_PICKS]:
            place = f"#{numbers[pick.draft]} P{pick.pack_number}p{pick.pick_number}"
            say(f"  {place}: {pick.taken} over {pick.advised}")
            say(f'     draftbot review "{logs[pick.draft]}"')
    if history.by_draft:
        say()
    for notice in history.notices:
        paragraph(notice, "! ")
    paragraph(history.summary)


def _cells(draft: DraftSummary) -> list[str]:
    worst = next((slip for slip in draft.disagreements if slip.verdict.endswith("costly")), None)
    return [
        draft.time[:10] if draft.time else "-",
        draft.set or "-",
        draft.event or "-",
        draft.colors or "-",
        "-" if draft.wins is None else f"{draft.wins}-{draft.losses or 0}",
        percent(draft.agreement, 0),
        f"P{worst.pack_number}p{worst.pick_number} {worst.taken}" if worst else "",
    ]


def _totals(title: str, rows: Sequence[Total]) -> None:
    say()
    print_table(
        [title, ">Drafts", ">Record", ">Wins", "95% interval"],
        (
            [row.name, str(row.drafts), f"{row.wins}-{row.losses}" if row.interval else "-",
             percent(row.win_rate, 0), " to ".join(percent(end, 0) for end in row.interval or ())]
            for row in rows
        ),
    )  # fmt: skip
