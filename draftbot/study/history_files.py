"""Summaries of the drafts in log files. Each file is read and reviewed once, until it changes."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, count
from pathlib import Path

from draftbot.advisor.draft import Draft
from draftbot.advisor.resolver import Resolver
from draftbot.cards.arena_names import note_arena_names
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.messages import framed
from draftbot.core.notices import collect_notices
from draftbot.core.processes import processes_for, shared_out
from draftbot.core.progress import Steps
from draftbot.datasets.formats.arena import previous_log
from draftbot.datasets.joining import as_one
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.saved_file import drafts_folder, is_saved_draft
from draftbot.datasets.single import every_draft
from draftbot.study.draft_summary import DraftSummary, summaries_of, unreviewed
from draftbot.study.review import outlooks_path
from draftbot.study.review_cache import advice_stamp, cache_path, digest, files_stamp, keep, kept
from draftbot.study.saved_drafts import SavedDrafts, path_for, with_what_was_saved

log = logging.getLogger(__name__)

_DRAFTS_AT_ONCE = 10
# Fewer would not pay for starting it.
_DRAFTS_A_PROCESS = 20


@dataclass(frozen=True)
class _Summaries:
    drafts: list[DraftSummary]
    notices: list[str]
    files: list[str]
    """The log, where a review that looks ahead would keep its costs, and what else it rests on."""
    stamps: list[str]

    def add(self, summary: DraftSummary, notices: Sequence[str]) -> None:
        self.drafts.append(summary)
        self.note(notices)

    def note(self, notices: Sequence[str]) -> None:
        self.notices.extend(notice for notice in notices if notice not in self.notices)


class Summariser:
    def __init__(self, resolver: Resolver, may_share: bool = False) -> None:
        """With `may_share`, many new drafts go to several processes."""
        self._may_share = may_share
        self._resolver, self._saved, self._can_keep = resolver, cache(SavedDrafts), True
        self._set_stamp = cache(partial(advice_stamp, spec=resolver.base))
        self._named: set[str] = set()

    def of_files(self, paths: Sequence[Path], progress: Steps) -> Iterator[DraftSummary]:
        """A file that cannot be read costs a warning."""
        self._resolver.log = self._resolver.log or next(iter(paths), None)
        new: list[tuple[Path, _Summaries, list[LoggedDraft]]] = []
        for path in paths:
            if (old := self._kept(_cache_of(path))) is not None:
                yield from _placed(old, path)
                continue
            try:
                with collect_notices() as notices:
                    new.append((path, _begun([path], notices), every_draft(path)))
            except FormatError as error:
                log.warning(framed("One log is left out. ", error.message))
        waiting = [(found, d, is_saved_draft(path)) for path, found, drafts in new for d in drafts]
        made, done = self._summaries(waiting), count()
        for path, found, drafts in new:
            for _ in drafts:
                progress(next(done), len(waiting), "Reviewing drafts, once only")
                found.add(*next(made))
            self._keep(_cache_of(path), found)
            yield from _placed(found.drafts, path)

    def of_parts(self, parts: Sequence[DraftSummary]) -> DraftSummary:
        """Of one draft, which these show a part of each. Raises FormatError."""
        names = sorted(part.log for part in parts)
        paths = [Path(name if Path(name).exists() else name.rpartition("#")[0]) for name in names]
        cached = cache_path("parts", digest(names, [str(path.absolute()) for path in paths]))
        if not (made := self._kept(cached)):
            found, records = _begun(paths, []), []
            for name, path in zip(names, paths, strict=True):
                number = int(name.removeprefix(str(path)).lstrip("#") or 1)
                records.append(self._resolver.draft(every_draft(path)[number - 1]).log)
            found.add(*next(self._summaries([(found, as_one(records), False)])))
            self._keep(cached, found)
            made = found.drafts
        return made[0]

    def _stamps(self, found: _Summaries) -> list[str]:
        codes = sorted({draft.set if draft.is_reviewed else "" for draft in found.drafts})
        # Without Arena's database, a new set's cards are unknown.
        database = ["database"] if self._resolver.lookup.database() else []
        return [*map(_stamp_of, found.files), *map(self._set_stamp, codes), *database]

    def _kept(self, path: Path) -> list[DraftSummary] | None:
        if not (old := kept(path, _Summaries)) or old.stamps != self._stamps(old):
            return None
        for notice in old.notices:
            log.warning(notice)
        for code in {summary.set for summary in old.drafts} - self._named:
            self._named.add(code)
            if code and self._resolver.is_on_hand(code):
                note_arena_names(replace(self._resolver.base, code=code).catalog())
        return old.drafts

    def _keep(self, path: Path, found: _Summaries) -> None:
        stamps = [*found.stamps, *self._stamps(found)[len(found.stamps) :]]
        self._can_keep = self._can_keep and keep(path, replace(found, stamps=stamps))

    def _summaries(
        self, waiting: Sequence[tuple[_Summaries, LoggedDraft, bool]]
    ) -> Iterator[tuple[DraftSummary, list[str]]]:
        """Each draft comes with the summaries that it will join, and whether it is a saved one."""
        groups = (
            [self._read(*draft) for draft in waiting[start : start + _DRAFTS_AT_ONCE]]
            for start in range(0, len(waiting), _DRAFTS_AT_ONCE)
        )
        processes = processes_for(self._may_share * len(waiting) // _DRAFTS_A_PROCESS)
        return chain.from_iterable(shared_out(summaries_of, groups, processes))

    def _read(self, found: _Summaries, logged: LoggedDraft, is_saved: bool) -> Draft | DraftSummary:
        read: Draft | DraftSummary
        with collect_notices() as notices:
            try:
                read = self._resolved(found, logged, is_saved)
            except DraftbotError as error:
                read = unreviewed(logged, error)
        found.note(notices)
        return read

    def _resolved(self, found: _Summaries, logged: LoggedDraft, is_saved: bool) -> Draft:
        if is_saved:
            draft = self._resolver.draft(logged)
        else:
            draft = with_what_was_saved(self._resolver, logged, self._saved)
            found.files.append(str(self._saved().path_of(draft.log) or path_for(draft.log)))
        found.files.append(str(outlooks_path(draft)))
        if draft.context.own_drafts is not None and str(drafts_folder()) not in found.files:
            found.files.append(str(drafts_folder()))
        return draft


def _stamp_of(name: str) -> str:
    return files_stamp([Path(name)])


def _begun(logs: Sequence[Path], notices: list[str]) -> _Summaries:
    """The logs are stamped before they are read, since Arena may be writing them."""
    files = [str(file.absolute()) for path in logs for file in (path, previous_log(path))]
    return _Summaries([], notices, files, [*map(_stamp_of, files)])


def _cache_of(path: Path) -> Path:
    return cache_path("logs", digest(str(path.absolute())))


def _placed(summaries: Sequence[DraftSummary], path: Path) -> Iterator[DraftSummary]:
    is_saved = len(summaries) == 1 and path.parent == drafts_folder()
    for number, summary in enumerate(summaries, 1):
        name = f"{path}#{number}" if len(summaries) > 1 else str(path)
        draft_id = path.stem if is_saved else digest(name)
        yield replace(summary, id=draft_id, log=name, is_saved=is_saved)
