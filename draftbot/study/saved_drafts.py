"""Saving drafts in draftbot's own log format, since Arena overwrites its log."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from draftbot.advisor.draft import Draft
from draftbot.advisor.resolver import Resolver
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.files.locks import FileStamp, locked, stamp_of
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.messages import Action
from draftbot.datasets.arguments import read_argument
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.joining import fingerprints, merged
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.saved_file import drafts_folder, read_saved
from draftbot.datasets.seats import seat_among, seat_evidence
from draftbot.study.practice import BOTS_EVENT, EVENT

_RECENT = 50


def saved_drafts() -> list[Path]:
    """Oldest first."""
    return sorted(drafts_folder().glob("[!.]*.jsonl"), key=lambda path: path.stat().st_mtime_ns)


def saved_draft(draft_id: str) -> Path:
    """The file of this name. Raises FormatError."""
    for path in drafts_folder().glob("[!.]*.jsonl"):
        if path.stem == draft_id:
            return path
    raise FormatError(f'no saved draft is called "{draft_id[:80]}".')


def path_for(draft: LoggedDraft) -> Path:
    digest = hashlib.blake2b(draft.identity.encode(), digest_size=4).hexdigest()
    return (
        drafts_folder() / f"{draft.time or datetime.now():%Y-%m-%d}-{draft.set_code}-{digest}.jsonl"
    )


def replace_draft(draft: LoggedDraft) -> Path:
    """Save it over any earlier state of the same id, whose date it keeps. Raises OSError."""
    path = path_for(draft)
    for earlier in drafts_folder().glob(f"[!.]*-{path.name.rpartition('-')[2]}"):
        old, damage = unless_damaged(partial(read_saved, earlier)) or (None, "")
        if old and old.draft_id in ("", draft.draft_id):
            path, draft = earlier, replace(draft, time=old.time)
            if draft == old and not damage:
                return path
    write_log(path, [draft])
    return path


class SavedDrafts:
    """A file for each seat of a pod. What a later log no longer shows stays in it.

    Other processes write the same files, so each is read again whenever it has changed.
    """

    def __init__(self, most: int | None = _RECENT) -> None:
        """Only the `most` latest are recognised again, unless by the name of their file."""
        self._drafts: dict[Path, LoggedDraft] = {}
        self._paths: dict[object, set[Path]] = {}
        self._stamps: dict[Path, FileStamp] = {}
        self._damaged: set[Path] = set()
        paths = saved_drafts()
        self._names = {path.name for path in paths}
        for path in paths[-most if most else 0 :]:
            self._load(path)

    def _load(self, path: Path) -> None:
        if (stamp := stamp_of(path)) == self._stamps.get(path):
            return
        self._stamps[path] = stamp
        self._drafts.pop(path, None)
        # Damage is for the history and that draft's own review to report.
        with suppress(FormatError):
            draft, damage = read_saved(path)
            self._remember(path, draft)
            if damage:
                self._damaged.add(path)

    def _remember(self, path: Path, draft: LoggedDraft) -> None:
        self._drafts[path] = draft
        for mark in fingerprints(draft):
            self._paths.setdefault(mark, set()).add(path)

    def _similar(self, draft: LoggedDraft) -> list[Path]:
        return sorted({path for mark in fingerprints(draft) for path in self._paths.get(mark, ())})

    def _catch_up(self, draft: LoggedDraft) -> None:
        """Read the files that are new, and those of this pod that have changed."""
        folder = drafts_folder()
        with suppress(OSError):
            # Names alone are many times quicker than paths, and this runs at every pick.
            for name in set(os.listdir(folder)) - self._names:  # noqa: PTH208
                if name.endswith(".jsonl") and not name.startswith("."):
                    self._names.add(name)
                    self._load(folder / name)
        for path in self._similar(draft):
            self._load(path)

    def path_of(self, draft: LoggedDraft) -> Path | None:
        paths = [path for path in self._similar(draft) if path in self._drafts]
        at = seat_among(draft, ([self._drafts[path]] for path in paths))
        return None if at is None else paths[at]

    def saved_version(self, draft: LoggedDraft) -> LoggedDraft | None:
        self._catch_up(draft)
        path = self.path_of(draft)
        return self._drafts[path] if path else None

    def completed(self, draft: LoggedDraft) -> LoggedDraft:
        """With whatever was saved of it before."""
        saved = self.saved_version(draft)
        return merged(saved, draft) if saved else draft

    def save(self, draft: LoggedDraft) -> Path:
        """Raises OSError."""
        path, whole = self._placed(draft)
        if whole == self._drafts.get(path) and path not in self._damaged:
            return path
        with locked(drafts_folder()):
            path, whole = self._placed(draft)
            write_log(path, [whole])
            self._stamps[path] = stamp_of(path)
            self._remember(path, whole)
            self._damaged.discard(path)
        return path

    def _placed(self, draft: LoggedDraft) -> tuple[Path, LoggedDraft]:
        """Its file, and the draft merged with what that holds now."""
        self._catch_up(draft)
        path = self.path_of(draft) or path_for(draft)
        while True:
            self._load(path)
            if (saved := self._drafts.get(path)) and seat_evidence(draft, saved) >= 0:
                return path, merged(saved, draft)
            if not self._stamps.get(path):
                return path, draft
            # It is damaged, or a pod-mate's.
            path = path.with_stem(f"{path.stem}-new")


def last_saved() -> str:
    if not (paths := saved_drafts()):
        raise DraftbotError(
            "no draft has been saved yet.", Action.NAME_LOG(), Action.FOLLOW_DRAFT()
        )
    return str(paths[-1])


def draft_to_review(resolver: Resolver, name: str, code: str | None = None) -> Draft:
    """Of a log, or `LOG#2`. Raises DraftbotError."""
    paths = [Path(part) for part in (name, name.rpartition("#")[0] or name)]
    if name != "-" and not any(path.exists() for path in paths):
        raise FormatError(f"{name}: no such file.")
    if isinstance(logged := read_argument(name, "log"), list):
        raise FormatError(f"{name}: not a draft log, but a list of cards.", Action.EVALUATE())
    resolver.log = resolver.log or paths[0]
    return with_what_was_saved(resolver, logged, SavedDrafts, code)


def with_what_was_saved(
    resolver: Resolver,
    logged: LoggedDraft,
    saved_drafts: Callable[[], SavedDrafts],
    code: str | None = None,
) -> Draft:
    """A log lacks the advice shown, typed packs, and whatever Arena has overwritten."""
    draft = resolver.draft(logged, code)
    if logged.event in (EVENT, BOTS_EVENT) or any(turn.advised for turn in logged.turns):
        return draft
    if (whole := saved_drafts().completed(draft.log)) == draft.log:
        return draft
    return resolver.draft(whole, code)
