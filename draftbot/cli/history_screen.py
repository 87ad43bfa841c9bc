"""A player's history as the terminal shows it."""

from draftbot.cli.output import heading, paragraph, print_table, say
from draftbot.core.words import percent
from draftbot.study.draft_summary import DraftSummary
from draftbot.study.game_history import GameHistory
from draftbot.study.history import History

_MOST_PICKS, _MOST_CARDS = 4, 10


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
        for title, rows in history.totals.items():
            say()
            cells = ([row.title, str(row.drafts), row.record, row.rate] for row in rows)
            print_table([title, ">Drafts", ">Record", "Wins (95% interval)"], cells)
    _show_games(history.games)
    for leak in history.leaks:
        heading(f"{leak.heading}: {leak.title.lower()}")
        paragraph(f"{leak.evidence} {leak.remedy}")
        for slip in leak.games[:_MOST_PICKS]:
            paragraph(slip.text, "  ")
            say(f"     draftbot games --show {slip.game}")
        for pick in leak.picks[:_MOST_PICKS]:
            say(f"  #{numbers[pick.draft]} {pick.place}: {pick.taken} over {pick.advised}")
            say(f'     draftbot review "{logs[pick.draft]}"')
    if history.by_draft or history.games.games:
        say()
    for notice in history.notices:
        paragraph(notice, "! ")
    paragraph(history.summary)


def _show_games(games: GameHistory) -> None:
    if not games.games:
        return
    heading("Your games")
    paragraph(games.summary)
    for title, rows in games.tables.items():
        if rows:
            say()
            cells = ([row.name, str(row.games), row.record, row.rate] for row in rows)
            print_table([title, ">Games", ">Record", "Wins (95% interval)"], cells)
    if uses := games.by_card[:_MOST_CARDS]:
        say()
        print_table(
            ["Card", "Set", ">In deck", ">Drawn", ">Cast", ">Left in hand", ">Record when drawn"],
            (
                [use.card, use.set, *map(str, counts), use.when_drawn.record]
                for use in uses
                for counts in [(use.in_deck, use.drawn, use.cast, use.left_in_hand)]
            ),
        )
        say("Each figure counts games. --json and --html give every card.")


def _cells(draft: DraftSummary) -> list[str]:
    worst = next((slip for slip in draft.disagreements if slip.verdict.endswith("costly")), None)
    return [
        draft.time[:10] if draft.time else "-",
        draft.set or "-",
        draft.event_name or "-",
        draft.colors or "-",
        draft.record,
        percent(draft.agreement, 0),
        f"{worst.place} {worst.taken}" if worst else "",
    ]
