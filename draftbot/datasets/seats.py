"""Telling the seats of a pod apart. Arena gives them all one id, so only their cards can."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

from draftbot.datasets.logged import LoggedDraft, Names, Turn

POD_ID_PREFIX = "arena:"

_CARDS_A_LAP = 8
"""Taken from a pack before it comes back: by eight seats, or by four in pick-two."""
_SMALLEST_TRACEABLE_PACK = 6
_MOST_MISMATCHES_BY_CHANCE = 2


def seat_evidence(one: LoggedDraft, other: LoggedDraft) -> int:
    """For two records of a pod: above 0 if they show one seat, below if two, and 0 if nothing tells.

    It is a vote, since one seat's records may differ in a refused pick or a renamed card.
    """
    theirs = {turn[:2]: turn for turn in other.turns}
    shared = [(turn, theirs[turn[:2]]) for turn in one.turns if turn[:2] in theirs]
    votes = sum(_by_place(one, other, *turns) for turns in shared) + _by_order(shared)
    votes += _by_pool(one, other) + _by_pool(other, one)
    if votes or shared:
        return votes
    are_neighbours = _passes_to(one, other) or _passes_to(other, one)
    # In a smaller pod a pack comes back sooner, and a seat looks like its own neighbour.
    return -int(are_neighbours and not _passes_to(one, one) and not _passes_to(other, other))


def seat_among(draft: LoggedDraft, seats: Iterable[Sequence[LoggedDraft]]) -> int | None:
    """Given the records of each seat so far, the index of the draft's own. None if it is new."""
    votes = [[seat_evidence(draft, record) for record in records] for records in seats]
    possible = {at: sum(each) for at, each in enumerate(votes) if min(each, default=0) >= 0}
    return max(possible, key=possible.__getitem__, default=None)


def are_of_another_pool(cards: Names, pool: Names) -> bool:
    """A few may be missing from a player's own pool, as picks that Arena refused."""
    return _lacking(cards, pool) > 1 + len(cards) // 10


def seat_as_text(draft: LoggedDraft) -> str:
    """What `seat_evidence` reads of its cards, to be stored."""
    turns = [(*turn[:2], _logged_pack(turn), turn.taken) for turn in draft.turns]
    return json.dumps([turns, draft.stated_pool], separators=(",", ":"))


def seat_from_text(text: str) -> LoggedDraft:
    """Raises one of `logged.MISSHAPEN`."""
    turns, pool = json.loads(text) if text else ((), ())
    return LoggedDraft(
        [Turn(int(a), int(b), tuple(pack), tuple(taken)) for a, b, pack, taken in turns],
        stated_pool=tuple(pool),
    )


def _logged_pack(turn: Turn) -> Names:
    return () if turn.is_typed else turn.pack


def _lacking(part: Names, whole: Names) -> int:
    """How many cards are surely not in the whole. An Arena id may stand for any name."""
    missing, spare = (
        Counter(card.isdecimal() for card in (Counter(cards) - Counter(less)).elements())
        for cards, less in ((part, whole), (whole, part))
    )
    return sum(max(missing[is_id] - spare[not is_id], 0) for is_id in (True, False))


def _by_place(one: LoggedDraft, other: LoggedDraft, ours: Turn, theirs: Turn) -> int:
    small, large = sorted(map(_logged_pack, (ours, theirs)), key=len)
    # The usual case, and live advice asks it of every turn at every pick.
    if small and small == large and ours.taken == theirs.taken:
        return 2
    picks_differ = bool(_lacking(ours.taken, theirs.taken) and _lacking(theirs.taken, ours.taken))
    # Arena may have refused the last pick of a record, and the player picked again.
    are_last = ours is one.turns[-1], theirs is other.turns[-1]
    if small:
        if 3 * _lacking(small, large) > len(small) or (picks_differ and not any(are_last)):
            return -2
        return 2 * (Counter(small) <= Counter(large))
    if picks_differ:
        return 0 if all(are_last) and one.time == other.time else -1
    if large and any(_lacking(turn.taken, large) for turn in (ours, theirs)):
        return -1
    return int(bool({*ours.taken} & {*theirs.taken}))


def _by_order(shared: Sequence[tuple[Turn, Turn]]) -> int:
    """One record may have ids where the other has names. Of one seat, each id keeps its name."""
    names: dict[str, str] = {}
    repeats = Counter[bool]()
    for turns in shared:
        ours, theirs = ((*_logged_pack(turn), *turn.taken) for turn in turns)
        if ours == theirs or len(ours) != len(theirs):
            continue
        for cards in zip(ours, theirs, strict=True):
            name, number = sorted(cards, key=str.isdecimal)
            if number.isdecimal() and not name.isdecimal():
                if number in names:
                    repeats[names[number] == name] += 1
                names[number] = name
    if repeats[False] <= _MOST_MISMATCHES_BY_CHANCE:
        return max(repeats[True] - repeats[False], 0)
    return repeats[True] - repeats[False]


def _by_pool(one: LoggedDraft, other: LoggedDraft) -> int:
    held, pool = one.pool, other.stated_pool
    if not 0 < len(held) <= len(pool):
        return 0
    if are_of_another_pool(held, pool):
        return -_lacking(held, pool)
    return int(Counter(held) <= Counter(pool))


def _passes_to(one: LoggedDraft, other: LoggedDraft) -> bool:
    """Whether the other saw what was left of a pack before that could have gone round."""
    return any(
        Counter(later.pack) <= Counter(turn.pack)
        for turn in one.turns
        for later in other.turns
        if turn.pack_number == later.pack_number
        and len(_logged_pack(later)) >= _SMALLEST_TRACEABLE_PACK
        and 0 < len(_logged_pack(turn)) - len(later.pack) < _CARDS_A_LAP
    )
