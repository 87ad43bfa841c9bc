"""One player's draft as a log shows it. Every reader but that of 17Lands' files gives these."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from draftbot.cards.lists import LONGEST_NAME
from draftbot.cards.names import name_key
from draftbot.cards.store import MIXED
from draftbot.core.files.storage import is_set_code

LARGEST_PACK = 100
LARGEST_POOL = 1000
EXPORTED_EVENT = "17Lands export"
"""Marks a draft from 17Lands' website, on which no model is trained."""
_NO_BREAK_SPACE = re.compile("(?<![ÂÃÅ])[\u00a0\u2007\u202f]")
"""After those letters it is half of a character that was read as Latin-1."""

_AGAINST_BOTS = re.compile("quick|bot|practice", re.IGNORECASE)

Names = tuple[str, ...]
"""A name for each copy. Arena's logs give ids, which stay as digits until a catalog names them."""


class Turn(NamedTuple):
    """One look at a pack. Both numbers count from 0."""

    pack_number: int
    pick_number: int
    pack: Names = ()
    """Empty if the log left it out."""
    taken: Names = ()
    """Two cards in pick-two; none if the pick is still to be made or the log left it out."""
    pool: Names | None = None
    """The cards held before it, if the log tells more than the earlier turns do."""
    advised: Names = ()
    """What draftbot told the player to take, if it was there."""
    is_typed: bool = False
    """The player typed the pack, and may have left cards out."""
    is_reopened: bool = False
    """Arena asks for this pick again, whatever an earlier record shows as taken."""

    @property
    def label(self) -> str:
        return f"pack {self.pack_number + 1} pick {self.pick_number + 1}"


def _in_order_taken(stated: Names, picked: Names) -> Names:
    """A log may list a pool in any order, but the pick model pairs its cards with their packs."""
    if sorted(stated) == sorted(picked):
        return picked
    left, latest = list(stated), []
    for card in reversed(picked):
        if card in left:
            left.remove(card)
            latest.append(card)
    return (*left, *reversed(latest))


@dataclass
class LoggedDraft:
    """A draft or a sealed pool. It holds no player's name or account."""

    turns: list[Turn] = field(default_factory=list)
    set_code: str = ""
    event: str = ""
    time: datetime | None = None
    draft_id: str = ""
    """Empty if the log has none that is unique; see `identity`."""
    stated_pool: Names = ()
    """The whole pool, where the log lists it."""
    deck: Names = ()
    sideboard: Names = ()
    wins: int | None = None
    losses: int | None = None
    pool_so_far: Names = ()
    """The cards held, where the log lists them in the middle of the draft."""
    is_current: bool = field(default=False, compare=False, repr=False)
    """Of the drafts in Arena's log, the one that the player is at."""

    def with_pools(self) -> Iterator[tuple[Turn, Names]]:
        """Each turn, and the cards known to be held before it, with the latest picks last."""
        pool: Names = ()
        for turn in self.turns:
            pool = pool if turn.pool is None else _in_order_taken(turn.pool, pool)
            yield turn, pool
            pool += turn.taken

    @property
    def pool(self) -> Names:
        picked = [(*pool, *turn.taken) for turn, pool in self.with_pools()][-1:]
        return max([*picked, self.stated_pool, self.pool_so_far], key=len)

    @property
    def is_against_bots(self) -> bool:
        return bool(_AGAINST_BOTS.search(self.event))

    @property
    def is_only_joined(self) -> bool:
        return self.is_current and not (self.turns or self.pool)

    @property
    def picks_a_turn(self) -> int:
        most = max((len(turn.taken) for turn in self.turns), default=0)
        return most or (2 if "picktwo" in self.event.lower() else 1)

    @property
    def pool_is_partial(self) -> bool:
        """Whether some pick was made with cards in hand that the log does not show."""
        made_before, last = 0, Turn(0, -1)
        for turn, pool in self.with_pools():
            if turn.pack_number != last.pack_number:
                passed_over = turn.pack_number - last.pack_number - (last.pick_number >= 0)
                made_before += last.pick_number + 1 + passed_over
            if len(pool) < made_before + turn.pick_number:
                return True
            last = turn
        return False

    @property
    def identity(self) -> str:
        """The same for a draft in any format, and however much of it had been played.

        MTGO's event numbers are shared by whole leagues, so the opening picks stand in for an id.
        """
        if self.draft_id:
            return self.draft_id
        opening = [
            (turn.pack_number, turn.pick_number, sorted(map(_front, cards)))
            for turn in [turn for turn in self.turns if turn.pack and turn.taken][:2]
            for cards in (turn.pack, turn.taken)
        ]
        content = repr(opening or sorted(map(_front, self.pool)))
        return f"cards:{hashlib.blake2b(content.encode(), digest_size=10).hexdigest()}"


def _front(name: str) -> str:
    return name_key(name).partition("/")[0]


def checked_names(cards: object, most: int = LARGEST_PACK) -> Names:
    """Raises ValueError unless this is a list of names or Arena ids within the limits."""
    if not isinstance(cards, list | tuple):
        raise ValueError("the cards are not a list")
    if len(cards) > most:
        raise ValueError(f"{len(cards):,} cards, where the limit is {most:,}")
    names = tuple(str(card) if type(card) is int else card for card in cards)
    for name in names:
        if (
            not (isinstance(name, str) and name.strip() and len(name) <= LONGEST_NAME)
            or "\0" in name
        ):
            raise ValueError(f"{ascii(name)[:40]} is not a card name")
        if not name.isascii():
            name.encode()  # JSON can spell half a character, which no table can store.
    return tuple(_NO_BREAK_SPACE.sub(" ", name).strip() for name in names)


def checked_number(value: object, first: int = 0, most: int = LARGEST_PACK) -> int:
    """Counted from 0, given a log that counts from `first`. Raises ValueError."""
    text = str(value).removesuffix(".0")
    if not (text.isascii() and text.isdecimal() and len(text) < 9 and first <= int(text) <= most):
        raise ValueError(f"{ascii(value)[:20]} is not a number from {first} to {most}")
    return int(text) - first


def checked_label(value: object) -> str:
    """An id or an event's name, or nothing if it is absent. Raises ValueError."""
    text = "" if value is None else str(value)
    if (
        not isinstance(value, str | int | None)
        or len(text) > LONGEST_NAME
        or not text.isprintable()
    ):
        raise ValueError(f"{ascii(value)[:40]} is not an id or a label")
    return text


def joint_set_code(pack_codes: Iterable[object]) -> str:
    """The set of a draft whose packs have these codes; empty for a cube, or if they are no codes."""
    codes = sorted({str(code or "").strip().upper() for code in pack_codes})
    joint = MIXED.join(codes)
    are_sets = all(code.isalnum() and 2 < len(code) < 6 and not _is_cube(code) for code in codes)
    return joint if are_sets and is_set_code(joint) else ""


def _is_cube(code: str) -> bool:
    """MTGO gives its cubes' packs the codes C01, C02 and so on."""
    return "CUB" in code or (code[:2] == "C0" and code[2:].isdecimal())


def reason_of(error: Exception) -> str:
    """Why a record could not be unpacked, in words for a message."""
    if isinstance(error, KeyError):
        return f"it has no {ascii(error.args[0])[:60]}"
    return str(error) if isinstance(error, ValueError) else "it is not of the expected shape"


MISSHAPEN = (KeyError, IndexError, TypeError, ValueError, AttributeError)
"""What unpacking a JSON record of the wrong shape raises."""
