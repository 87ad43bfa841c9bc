"""What Arena's log does not show of the draft in progress: typed packs, and the advice given."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from draftbot.core.errors import FormatError, NewerFormatError
from draftbot.core.files.locks import FileStamp, locked, stamp_of
from draftbot.core.files.storage import expecting_shape, read_document, write_document
from draftbot.datasets.logged import LoggedDraft, Names, Turn, checked_names
from draftbot.datasets.seats import seat_as_text, seat_evidence, seat_from_text

KIND = "table-notes"
VERSION = 2

_MOST_DRAFTS = 5

Place = tuple[int, int]


@dataclass
class _Note:
    pack: Names
    is_typed: bool = False
    advice: list[Names] = field(default_factory=list)
    """All that was shown, in order: looking ahead may change it."""
    made: int = 0
    """In nanoseconds. Of two notes on different packs, the later one corrects the other."""

    def merged(self, other: "_Note") -> "_Note":
        if (self.pack, self.is_typed) != (other.pack, other.is_typed):
            return max(other, self, key=lambda note: note.made)
        advice = other.advice
        if advice[: len(self.advice)] != self.advice:
            advice = [*self.advice, *(take for take in advice if take not in self.advice)]
        return replace(self, advice=advice, made=max(self.made, other.made))


@dataclass
class _Sheet:
    """The notes on one draft, and what tells that draft from others."""

    draft: list[str] = field(default_factory=list)
    log: str = ""
    turns: int = 0
    seat: str = ""
    notes: dict[Place, _Note] = field(default_factory=dict)

    @cached_property
    def cards(self) -> LoggedDraft:
        return seat_from_text(self.seat)

    @property
    def typed(self) -> dict[Place, Names]:
        return {place: note.pack for place, note in self.notes.items() if note.is_typed}

    def goes_on_as(self, later: "_Sheet") -> bool:
        if self.draft != later.draft:
            return False
        if evidence := seat_evidence(self.cards, later.cards):
            return evidence > 0
        # A draft only gains turns, so one with fewer is a new one.
        return self.log in ("", later.log) and self.turns <= later.turns


def _notes_in(sheets: Iterable[_Sheet]) -> dict[Place, _Note]:
    notes: dict[Place, _Note] = {}
    for sheet in sheets:
        for place, note in sheet.notes.items():
            notes[place] = notes.get(place, note).merged(note)
    return notes


def _read(path: Path) -> list[_Sheet]:
    if not path.is_file():
        return []
    with expecting_shape(path, KIND):
        stored = read_document(path, KIND, VERSION)
        # Version 1 held one draft, without its log or its seat.
        return [*map(_sheet_from, [stored] if stored["version"] == 1 else stored["drafts"])]


def _sheet_from(stored: dict[str, Any]) -> _Sheet:
    notes = {
        (int(note["place"][0]), int(note["place"][1])): _Note(
            checked_names(note["pack"]),
            bool(note["is_typed"]),
            [*map(checked_names, note["advice"])],
            int(note.get("made", 0)),
        )
        for note in stored["notes"]
    }
    seat = seat_as_text(seat_from_text(stored.get("seat", "")))
    return _Sheet(list(stored["draft"]), stored.get("log", ""), int(stored["turns"]), seat, notes)


def _as_stored(sheet: _Sheet) -> dict[str, Any]:
    notes = [{"place": place, **vars(note)} for place, note in sheet.notes.items()]
    return asdict(replace(sheet, notes={})) | {"notes": notes}


class TableNotes:
    """With a path, they outlast a restart, and are shared with other processes."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._sheet = _Sheet()
        self._stored: list[_Sheet] = []
        self._stamp: FileStamp = None

    @property
    def are_stale(self) -> bool:
        """Whether the file has changed since it was loaded."""
        return self._path is not None and stamp_of(self._path) != self._stamp

    def load(self) -> bool:
        """Says whether a pack of this draft was typed elsewhere. Raises FormatError."""
        if self._path:
            self._stamp, self._stored = stamp_of(self._path), []
            self._stored = _read(self._path)
        return self._completed(self._sheet).typed != self._sheet.typed

    def _earlier(self, sheet: _Sheet) -> list[_Sheet]:
        return [stored for stored in self._stored if stored.goes_on_as(sheet)]

    def _completed(self, sheet: _Sheet) -> _Sheet:
        return replace(sheet, notes=_notes_in([*self._earlier(sheet), sheet]))

    def save(self) -> None:
        """Merge them with the file. Raises OSError."""
        if not (self._path and self._sheet.notes) or self._are_stored():
            return
        with locked(self._path.parent):
            try:
                self._stored = _read(self._path)
            except NewerFormatError:
                return  # Loading has said so, and they stay in memory.
            except FormatError:
                self._stored = []
            whole = self._completed(self._sheet)
            others = [sheet for sheet in self._stored if not sheet.goes_on_as(whole)]
            sheets = [*others, whole][-_MOST_DRAFTS:]
            write_document(self._path, KIND, VERSION, {"drafts": [*map(_as_stored, sheets)]})
            self._stored = sheets
            # A pack that was typed elsewhere meanwhile must still come as news.
            self._stamp = stamp_of(self._path) if whole.typed == self._sheet.typed else None

    def _are_stored(self) -> bool:
        earlier = self._earlier(self._sheet)
        is_as_far = any(sheet.turns >= self._sheet.turns for sheet in earlier)
        return is_as_far and _notes_in(earlier) == _notes_in([*earlier, self._sheet])

    def type_pack(self, place: Place, pack: Names) -> None:
        self._sheet.notes[place] = self._new_note(place, pack, is_typed=True)

    def _new_note(self, place: Place, pack: Names, is_typed: bool) -> _Note:
        # The clock may be coarse, or have been set back.
        old = self._completed(self._sheet).notes.get(place)
        return _Note(pack, is_typed, made=max(time.time_ns(), old.made + 1 if old else 0))

    def advise(self, turn: Turn, take: Sequence[str]) -> None:
        note = self._sheet.notes.get(turn[:2])
        if note is None or note.pack != turn.pack:
            note = self._new_note(turn[:2], turn.pack, turn.is_typed)
        if note.advice[-1:] != [tuple(take)]:
            self._sheet.notes[turn[:2]] = replace(note, advice=[*note.advice, tuple(take)])

    def turns_of(self, draft: LoggedDraft, logged_set: str, log: Path) -> list[Turn]:
        """Its turns with the notes added. Later notes are on this draft.

        A cube's set is found only from its cards, so it goes by the one that the log gives.
        """
        turns = {turn[:2]: turn for turn in draft.turns}
        identity = [logged_set, draft.event, str(draft.time)]
        sheet = _Sheet(identity, str(log.resolve()), len(turns), seat_as_text(draft))
        if self._sheet.goes_on_as(sheet):
            sheet.notes = self._sheet.notes
        self._sheet = self._completed(sheet)
        for place, note in self._sheet.notes.items():
            turn = turns.get(place, Turn(*place))
            if note.is_typed and (turn.is_typed or not turn.pack):
                unnamed = tuple(card for card in turn.taken if card not in note.pack)
                turn = turns[place] = turn._replace(pack=note.pack + unnamed, is_typed=True)
            if turn.taken and note.advice and set(note.pack) <= set(turn.pack):
                # The player may have acted on the first advice just as it changed.
                followed = (take for take in note.advice if sorted(take) == sorted(turn.taken))
                turns[place] = turn._replace(advised=next(followed, note.advice[-1]))
        return sorted(turns.values())
