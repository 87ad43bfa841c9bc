"""A draft in Arena's log as it stands at the table: with what was saved of it, and what was typed."""

from dataclasses import replace
from pathlib import Path

from draftbot.advisor.draft import Draft
from draftbot.advisor.resolver import Resolver
from draftbot.arena.table_notes import TableNotes
from draftbot.core.files.recovery import unless_damaged
from draftbot.datasets.gaps import without_gaps
from draftbot.datasets.joining import is_from_arena
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.saved_file import notes_path
from draftbot.study.saved_drafts import SavedDrafts


def at_the_table(
    resolver: Resolver,
    logged: LoggedDraft,
    log: Path,
    saved: SavedDrafts | None,
    notes: TableNotes,
) -> Draft:
    """Saved and typed packs may bring cards of their own."""
    draft = resolver.draft(logged, resolver.code)
    whole = saved.completed(draft.log) if saved else draft.log
    whole = without_gaps(replace(whole, turns=notes.turns_of(whole, logged.set_code, log)))
    if whole == draft.log:
        return draft
    is_settled = draft.context.spec.is_whole_set and bool(draft.log.pool)
    return resolver.draft(whole, draft.context.code if is_settled else resolver.code)


def recalled(resolver: Resolver, logged: LoggedDraft, log: Path) -> LoggedDraft:
    """For one question about a log, so that it has the answer of the live table."""
    if not (logged.is_current or is_from_arena(logged)):
        return logged
    notes = TableNotes(notes_path())
    unless_damaged(notes.load)
    return at_the_table(resolver, logged, log, SavedDrafts(), notes).log
