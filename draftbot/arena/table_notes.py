"""What Arena's log does not show of the draft in progress: typed packs, and the advice given."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from draftbot.core.files.storage import expecting_shape, read_document, write_document
from draftbot.datasets.logged import LoggedDraft, Names, Turn, checked_names

KIND = "table-notes"
VERSION = 1

Place = tuple[int, int]


@dataclass
class _Note:
    pack: Names
    is_typed: bool = False
    advice: list[Names] = field(default_factory=list)
    """All that was shown, in order: looking ahead may change it."""


class TableNotes:
    """With a path, they outlast a restart."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._notes: dict[Place, _Note] = {}
        self._draft: list[str] = []
        self._turn_count = 0
        self._stored: dict[str, Any] = {}

    def load(self) -> None:
        """Raises FormatError."""
        if not (self._path and self._path.is_file()):
            return
        with expecting_shape(self._path, KIND):
            stored = read_document(self._path, KIND, VERSION)
            notes = {
                (int(note["place"][0]), int(note["place"][1])): _Note(
                    checked_names(note["pack"]),
                    bool(note["is_typed"]),
                    [*map(checked_names, note["advice"])],
                )
                for note in stored["notes"]
            }
            self._notes, self._draft, self._turn_count = (
                notes,
                list(stored["draft"]),
                int(stored["turns"]),
            )

    def save(self) -> None:
        """Raises OSError."""
        notes = [{"place": place, **asdict(note)} for place, note in self._notes.items()]
        body = {"draft": self._draft, "turns": self._turn_count, "notes": notes}
        if self._path and body != self._stored and (notes or self._path.exists()):
            write_document(self._path, KIND, VERSION, body)
            self._stored = body

    def type_pack(self, place: Place, pack: Names) -> None:
        self._notes[place] = _Note(pack, is_typed=True)

    def advise(self, turn: Turn, take: Sequence[str]) -> None:
        note = self._notes.get(turn[:2])
        if note is None or note.pack != turn.pack:
            note = self._notes[turn[:2]] = _Note(turn.pack, turn.is_typed)
        if note.advice[-1:] != [tuple(take)]:
            note.advice.append(tuple(take))

    def turns_of(self, draft: LoggedDraft, logged_set: str) -> list[Turn]:
        """Its turns with the notes added. Those on any earlier draft are forgotten.

        A cube's set is found only from its cards, so it goes by the one that the log gives.
        """
        turns = {turn[:2]: turn for turn in draft.turns}
        identity = [logged_set, draft.event, str(draft.time)]
        # A draft only gains turns, so one with fewer is a new one.
        if identity != self._draft or len(turns) < self._turn_count:
            self._notes.clear()
        self._draft, self._turn_count = identity, len(turns)
        for place, note in self._notes.items():
            turn = turns.get(place, Turn(*place))
            if note.is_typed and (turn.is_typed or not turn.pack):
                unnamed = tuple(card for card in turn.taken if card not in note.pack)
                turn = turns[place] = turn._replace(pack=note.pack + unnamed, is_typed=True)
            if turn.taken and note.advice and set(note.pack) <= set(turn.pack):
                # The player may have acted on the first advice just as it changed.
                followed = (take for take in note.advice if sorted(take) == sorted(turn.taken))
                turns[place] = turn._replace(advised=next(followed, note.advice[-1]))
        return sorted(turns.values())
