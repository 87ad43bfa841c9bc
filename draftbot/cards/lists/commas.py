"""Lines of several names between commas, which names also contain."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from draftbot.cards.lists.entries import Entry, line_entry, some_of
from draftbot.core.errors import FormatError, UnknownCardError

MOST_UNKNOWN = 300
"""Each name that is not a card's whole name is compared with every card."""
_MOST_PIECES_OF_A_NAME = 4


def parts_of(entry: Entry, fits: Callable[[str], bool]) -> list[Entry]:
    """Each longest run of its pieces that fits a card, and the other pieces singly."""
    if "," not in entry.name or not (entry.written or entry.copies == 1):
        return [entry]
    pieces = [piece for piece in (entry.written or entry.name).split(",") if piece.strip()]
    parts, start = [], 0
    while start < len(pieces):
        for end in range(min(start + _MOST_PIECES_OF_A_NAME, len(pieces)), start, -1):
            with suppress(FormatError):
                part = line_entry(",".join(pieces[start:end]).strip(' "'), entry.place)
                if end == start + 1 or fits(part.name):
                    break
        else:
            return [entry]
        parts.append(part._replace(board=entry.board, is_foreign=entry.is_foreign))
        start = end
    return parts if len(parts) > 1 else [entry]


def check_unknown(entries: Sequence[Entry], knows: Callable[[str], object]) -> None:
    """Raises UnknownCardError, before any search, if there are too many names to search for."""
    if _name_count(entries) <= MOST_UNKNOWN:
        return
    unknown, count = [], 0
    for entry in (entry for entry in entries if not knows(entry.name)):
        unknown.append(entry.name[:40])
        if (count := count + _name_count([entry])) > MOST_UNKNOWN:
            raise UnknownCardError(
                f"over {MOST_UNKNOWN} names are not the whole name of a known card "
                f"({some_of(unknown[:3])}), and that is the limit. Check that this is a list "
                "of cards, and that their set is on hand."
            )


def _name_count(entries: Iterable[Entry]) -> int:
    """One comma is likely a name's own."""
    return sum([entry.name.count(",") or 1 for entry in entries])
