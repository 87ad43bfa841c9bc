"""Summaries of the drafts in log files. Each file is read and reviewed once, until it changes."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from draftbot.advisor.draft import Draft
from draftbot.advisor.resolver import Resolver
from draftbot.cards.arena_names import note_arena_names
from draftbot.core.errors import FormatError
from draftbot.core.messages import framed
from draftbot.core.notices import collect_notices
from draftbot.core.progress import Steps
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.single import every_draft
from draftbot.study.draft_summary import DraftSummary, summary_of
from draftbot.study.review import outlooks_path
from draftbot.study.review_cache import advice_stamp, cache_path, digest, files_stamp, keep, kept
from draftbot.study.saved_drafts import (
    SavedDrafts,
    drafts_folder,
    why_unreadable,
    with_advice_shown,
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Summaries:
    drafts: list[DraftSummary]
    notices: list[str]
    files: list[str]
    """The log, where a review that looks ahead would keep its costs, and what else it rests on."""
    stamps: list[str]


def summaries_in(
    resolver: Resolver, paths: Sequence[Path], progress: Steps
) -> Iterator[DraftSummary]:
    """A file that cannot be read costs a warning."""
    resolver.log = resolver.log or next(iter(paths), None)
    saved, set_stamp = cache(SavedDrafts), cache(partial(advice_stamp, spec=resolver.base))

    def stamps(drafts: Sequence[DraftSummary], files: Sequence[str]) -> list[str]:
        codes = sorted({draft.set if draft.is_reviewed else "" for draft in drafts})
        # Without Arena's database, a new set's cards are unknown.
        database = ["database"] if resolver.lookup.database() else []
        return [*(files_stamp([Path(name)]) for name in files), *map(set_stamp, codes), *database]

    @cache
    def note_names_of(code: str) -> None:
        if code and resolver.is_on_hand(code):
            note_arena_names(replace(resolver.base, code=code).catalog())

    def resolve(files: list[str], logged: LoggedDraft) -> Draft:
        draft = with_advice_shown(resolver.draft(logged), saved)
        files.append(str(outlooks_path(draft)))
        if draft.context.own_drafts is not None and str(drafts_folder()) not in files:
            files.append(str(drafts_folder()))
        return draft

    new: list[tuple[Path, str, list[LoggedDraft], list[str]]] = []
    for path in paths:
        if (old := kept(_cache_of(path), _Summaries)) and old.stamps == stamps(
            old.drafts, old.files
        ):
            for notice in old.notices:
                log.warning(notice)
            for summary in old.drafts:
                note_names_of(summary.set)
            yield from _placed(old.drafts, path)
            continue
        try:
            with collect_notices() as notices:
                new.append((path, files_stamp([path]), list(every_draft(path)), notices))
        except FormatError as error:
            log.warning(framed("One log is left out. ", why_unreadable(path, error)))
    total, done, can_keep = sum(len(drafts) for _, _, drafts, _ in new), 0, True
    for path, as_read, drafts, notices in new:
        made, files = [], [str(path.absolute())]
        for draft in drafts:
            progress(done, total, "Reviewing drafts, once only")
            with collect_notices() as more:
                made.append(summary_of(draft, partial(resolve, files)))
            notices.extend(notice for notice in more if notice not in notices)
            done += 1
        found = _Summaries(made, notices, files, [as_read, *stamps(made, files)[1:]])
        can_keep = can_keep and keep(_cache_of(path), found)
        yield from _placed(made, path)


def _cache_of(path: Path) -> Path:
    return cache_path("drafts", digest(str(path.absolute())))


def _placed(summaries: Sequence[DraftSummary], path: Path) -> Iterator[DraftSummary]:
    is_saved = len(summaries) == 1 and path.parent == drafts_folder()
    for number, summary in enumerate(summaries, 1):
        name = f"{path}#{number}" if len(summaries) > 1 else str(path)
        draft_id = path.stem if is_saved else digest(name)
        yield replace(summary, id=draft_id, log=name, is_saved=is_saved)
