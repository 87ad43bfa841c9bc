"""Summaries of the drafts in log files. Each file is read and reviewed once, until it changes."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from draftbot.cards.lookup import CardDatabase
from draftbot.core.errors import FormatError
from draftbot.core.files.recovery import warn_of_not_keeping, warn_of_rebuilding
from draftbot.core.files.storage import expecting_shape, read_document, write_document
from draftbot.core.notices import collect_notices
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.single import every_draft
from draftbot.study.draft_summary import DraftSummary, summary_of
from draftbot.study.review_cache import advice_stamp, cache_path, digest, files_stamp
from draftbot.study.saved_drafts import drafts_folder

if TYPE_CHECKING:
    from draftbot.advisor.seats import DraftResolver

log = logging.getLogger(__name__)

KIND = "draft-summaries"
VERSION = 1

Progress = Callable[[int, int, str], object]


class Summarizer:
    def __init__(
        self,
        model: Path | None = None,
        card_files: Sequence[Path] = (),
        find_database: Callable[[], CardDatabase | None] | None = None,
    ) -> None:
        self._model, self._card_files, self._find_database = model, card_files, find_database
        self._given = [path for path in (model, *card_files) if path]
        self._stamps: dict[str, str] = {}
        self._can_keep = True

    @cached_property
    def resolver(self) -> "DraftResolver":
        """Loaded only when a draft is new, since that takes longer than reading 500 summaries."""
        from draftbot.advisor.seats import DraftResolver
        from draftbot.arena.card_database import ArenaDatabase

        return DraftResolver(
            None,
            self._model,
            self._card_files,
            self._find_database or (lambda: ArenaDatabase.find(None)),
        )

    def summaries(self, paths: Sequence[Path], progress: Progress) -> Iterator[DraftSummary]:
        """A file that cannot be read costs a warning."""
        new: list[tuple[Path, str, list[LoggedDraft], list[str]]] = []
        for path in paths:
            stamp = files_stamp([path])
            if (kept := self._kept(path, stamp)) is not None:
                yield from _placed(kept, path)
                continue
            try:
                with collect_notices() as notices:
                    new.append((path, stamp, list(every_draft(path)), notices))
            except FormatError as error:
                log.warning("%s It is left out.", error)
        total, done = sum(len(drafts) for _, _, drafts, _ in new), 0
        for path, stamp, drafts, notices in new:
            made = []
            for draft in drafts:
                progress(done, total, "Reviewing drafts, once only")
                made.append(summary_of(draft, self.resolver))
                done += 1
            self._keep(path, stamp, made, notices)
            yield from _placed(made, path)

    def _advice_stamps(self, summaries: Sequence[DraftSummary]) -> list[str]:
        codes = sorted({summary.set if summary.is_reviewed else "" for summary in summaries})
        for code in codes:
            if code not in self._stamps:
                self._stamps[code] = advice_stamp(code, self._given)
        return [self._stamps[code] for code in codes]

    def _kept(self, path: Path, stamp: str) -> list[DraftSummary] | None:
        if not (kept := _cache_of(path)).exists():
            return None
        try:
            with expecting_shape(kept, KIND):
                stored = read_document(kept, KIND, VERSION)
                summaries = [DraftSummary.restored(summary) for summary in stored["drafts"]]
                if stored["stamps"] != [stamp, *self._advice_stamps(summaries)]:
                    return None
                for notice in stored["notices"]:
                    log.warning("%s", notice)
                return summaries
        except FormatError:
            warn_of_rebuilding(kept)
            return None

    def _keep(
        self, path: Path, stamp: str, summaries: list[DraftSummary], notices: list[str]
    ) -> None:
        body = {
            "stamps": [stamp, *self._advice_stamps(summaries)],
            "drafts": [vars(summary) for summary in summaries],
            "notices": notices,
        }
        try:
            if self._can_keep:
                write_document(_cache_of(path), KIND, VERSION, body)
        except OSError as error:
            self._can_keep = False
            warn_of_not_keeping(_cache_of(path).parent, error)


def _cache_of(path: Path) -> Path:
    return cache_path("summaries", digest(str(path.absolute())))


def _placed(summaries: Sequence[DraftSummary], path: Path) -> Iterator[DraftSummary]:
    is_saved = len(summaries) == 1 and path.parent == drafts_folder()
    for number, summary in enumerate(summaries, 1):
        name = f"{path}#{number}" if len(summaries) > 1 else str(path)
        draft_id = path.stem if is_saved else digest(name)
        yield replace(summary, id=draft_id, log=name, is_saved=is_saved)
