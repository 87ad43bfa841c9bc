"""Picks that a log does not show, or shows wrongly, worked out from the pools that it lists.

Arena writes no line when its timer picks, and none while it is closed.
"""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from draftbot.datasets.logged import LoggedDraft, Names, Turn

_PACKS = 3


def without_gaps(draft: LoggedDraft) -> LoggedDraft:
    if not draft.turns:
        return draft
    takes, listed = draft.picks_a_turn, draft.stated_pool or draft.pool_so_far
    turns = _with_picks_from_next_pools(draft.turns, takes)
    if starts := _starts(draft, takes) if listed else []:
        turns = _with_picks_from_list(turns, starts, listed, takes)
    turns = _with_last_cards(turns, takes)
    if starts and _is_in_order(listed, turns, starts, takes):
        turns = _with_pools(turns, starts, listed)
    return replace(draft, turns=turns)


def _taking(turn: Turn, cards: Names) -> Turn:
    if sorted(cards) == sorted(turn.taken):
        return turn
    return turn._replace(taken=cards, is_reopened=False)


def _could_give(turn: Turn, cards: Names) -> bool:
    return bool(cards) and (not turn.pack or turn.is_typed or Counter(cards) <= Counter(turn.pack))


def _with_picks_from_next_pools(turns: list[Turn], takes: int) -> list[Turn]:
    """Against bots each pack comes with the pool."""
    filled = list(turns)
    for at, (turn, after) in enumerate(pairwise(turns)):
        if turn.pool is not None and after.pool and len(after.pool) == len(turn.pool) + takes:
            gained = tuple((Counter(after.pool) - Counter(turn.pool)).elements())
            if len(gained) == takes and _could_give(turn, gained):
                filled[at] = _taking(turn, gained)
    return filled


def _with_last_cards(turns: list[Turn], takes: int) -> list[Turn]:
    """The last card of a pack is no choice, so any later turn shows that it was taken."""
    return [
        turn
        if turn.taken or turn.is_typed or len(turn.pack) > takes or turn is turns[-1]
        else _taking(turn, turn.pack)
        for turn in turns
    ]


def _starts(draft: LoggedDraft, takes: int) -> list[int]:
    """How many cards were held before each turn. Empty if the packs' size is unknown."""
    shown = [len(t.pack) + t.pick_number * takes for t in draft.turns if t.pack and not t.is_typed]
    size = len(draft.stated_pool) // _PACKS or max(shown, default=0)
    if not size and draft.turns[-1].pack_number:
        # All packs were typed, and the first of them follows the cards listed.
        first = draft.turns[0]
        in_earlier_packs = len(draft.pool_so_far) - first.pick_number * takes
        if not (first.is_typed and first.pack_number and in_earlier_packs > 0):
            return []
        size = in_earlier_packs // first.pack_number
    return [turn.pack_number * size + turn.pick_number * takes for turn in draft.turns]


def _is_in_order(listed: Names, turns: list[Turn], starts: list[int], takes: int) -> bool:
    """As it is against people. One pick in ten may differ, since a line can be wrong."""
    fits = [
        sorted(turn.taken) == sorted(cards) if turn.taken else _could_give(turn, cards)
        for turn, start in zip(turns, starts, strict=True)
        if (cards := listed[start : start + (len(turn.taken) or takes)])
    ]
    return fits.count(False) <= len(fits) // 10


def _with_picks_from_list(
    turns: list[Turn], starts: list[int], listed: Names, takes: int
) -> list[Turn]:
    made = [at for at, start in enumerate(starts) if start < len(listed)]
    filled = list(turns)
    if _is_in_order(listed, turns, starts, takes):
        for at in made:
            turn = turns[at]
            cards = listed[starts[at] :][: len(turn.taken) or min(takes, len(turn.pack) or takes)]
            if _could_give(turn, cards) and (turn.pack or not turn.taken):
                filled[at] = _taking(turn, cards)
        return filled
    # In any other order, a pick is known if its pack held just so many of the unexplained cards.
    known = Counter(turns[0].pool) + Counter(card for at in made for card in turns[at].taken)
    left, lacking = Counter(listed) - known, [at for at in made if not turns[at].taken]
    while True:
        choices = {at: tuple((left & Counter(turns[at].pack)).elements()) for at in lacking}
        sure = next((at for at in lacking if len(choices[at]) == takes), None)
        if sure is None or turns[sure].is_typed:
            return filled
        filled[sure] = _taking(turns[sure], choices[sure])
        left -= Counter(choices[sure])
        lacking.remove(sure)


def _with_pools(turns: list[Turn], starts: list[int], listed: Names) -> list[Turn]:
    """A turn is told its pool where the turns before it do not add up to that."""
    filled: list[Turn] = []
    held: Names = ()
    for turn, start in zip(turns, starts, strict=True):
        best = max(held, turn.pool or (), listed[:start], key=len)
        filled.append(turn._replace(pool=best) if len(best) > len(held) else turn)
        held = (*best, *turn.taken)
    return filled
