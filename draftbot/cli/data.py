"""`draftbot import`."""

from draftbot.cli import options
from draftbot.cli.output import print_json, say
from draftbot.core.words import counted


def import_(
    logs: options.Logs,
    since: options.Since = None,
    min_win_rate: options.MinWinRate = None,
    event: options.Event = None,
    as_json: options.Json = False,
) -> None:
    """Convert logs to Parquet once, so that later commands read them quickly.

    Example: draftbot import Player.log mtgo-logs/ draft_data_public.SOS.PremierDraft.csv.gz
    """
    from draftbot.datasets.importing import import_logs
    from draftbot.datasets.selection import Filters, select
    from draftbot.datasets.tables import GAMES, PICKS

    imported = import_logs(logs)
    tables, bad_rows, bad_files = imported.tables, imported.bad_rows.count, imported.bad_files.count
    picks, games = (
        select(
            [table for table in tables if table.kind == kind], Filters(since, min_win_rate, event)
        )
        for kind in (PICKS, GAMES)
    )
    if as_json:
        totals = {"drafts": picks.drafts, "picks": picks.rows, "games": games.rows}
        stored = [str(table.path) for table in tables]
        skipped = {"skipped_rows": bad_rows, "skipped_files": bad_files}
        print_json({**totals, "skipped": bad_rows + bad_files, **skipped, "tables": stored})
        return
    if picks.tables or not games.tables:
        say(f"{counted(picks.rows, 'pick')} from {counted(picks.drafts, 'draft')}.")
    if games.tables:
        say(f"{counted(games.rows, 'game')}.")
        say("To base the advice on them, run `draftbot fetch SET --statistics FILE`.")
    if bad_rows or bad_files:
        say(f"Skipped {counted(bad_rows, 'row')} and {counted(bad_files, 'file')}.")
