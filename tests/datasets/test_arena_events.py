"""Which event the player is at, what a pick came to, and whose results are whose."""

import pytest

from tests.datasets import logs
from tests.datasets.logs import (
    ARENA_START,
    answer,
    bots_lines,
    course,
    deck_of,
    joined,
    listed,
    logged_in,
    match_ended,
    people_lines,
)
from tests.datasets.test_arena import EVENT, as_ids, fed

MINE, OTHER = (logs.pod(seed, size=14)[0] for seed in (3, 4))
QUICK = "QuickDraft_ZZZ_20260301"
LINES = [line for turn in MINE.turns for line in people_lines(turn)]
READY_MADE = [*logs.NAMES[:23], *["Forest"] * 17]


def played(seat, event, module, **fields):
    return course(seat.pool, event, CurrentModule=module, CourseDeck=deck_of(seat.pool), **fields)


def instead(turn):
    return turn._replace(taken=(next(card for card in turn.pack if card not in turn.taken),))


@pytest.mark.parametrize(
    "other",
    [
        played(OTHER, QUICK, "Complete"),
        played(OTHER, QUICK, "ClaimPrize"),
        played(OTHER, "Sealed_ZZZ", "CreateMatch"),
        course([], "TradDraft_ZZZ", CurrentModule="PlayerDraft"),
        course(READY_MADE, "Jump_In_2024", CurrentModule="DeckSelect"),
        course(READY_MADE, "MWM_Packets_20260301", CurrentModule="DeckSelect"),
    ],
)
@pytest.mark.parametrize("before", ["", logs.arena_bots([OTHER])])
def test_after_a_restart_the_pool_that_waits_for_its_deck_is_current(other, before):
    waiting = course(MINE.pool, CurrentModule="DeckSelect")
    for courses in ((waiting, other), (other, waiting)):
        assert fed(before, ARENA_START, listed(*courses)).current.pool == as_ids(MINE.pool)


def test_the_event_last_played_is_current_until_it_ends():
    waiting = course(MINE.pool, CurrentModule="DeckSelect")
    log = fed(listed(waiting, played(OTHER, QUICK, "CreateMatch")))
    log.feed((logged_in("me") + match_ended(1, "me", True, QUICK) + joined("Ladder")).encode())
    assert (log.current.event, log.current.wins) == ("QuickDraft", 1)
    log.feed(listed(waiting, played(OTHER, QUICK, "Complete")).encode())
    assert log.current.event == "PremierDraft"


def test_jump_in_is_no_draft_but_a_sealed_pool_under_any_name_is():
    jump_in = joined("Jump_In_2024") + course(READY_MADE, "Jump_In_2024", CourseDeck=deck_of([]))
    sealed = course(logs.NAMES * 2, "QualifierPlayIn_Bo1_ZZZ")
    assert [draft.event for draft in fed(sealed, jump_in).drafts] == ["QualifierPlayInBo1"]


@pytest.mark.parametrize("draft_id", [{}, {"DraftId": "d1"}])
def test_a_resumed_draft_goes_on_from_the_cards_listed(draft_id):
    resumed = course(MINE.pool[:20], CurrentModule="PlayerDraft", **draft_id)
    (draft,) = fed(ARENA_START, resumed, *LINES[40:49]).drafts
    assert (draft.pool, draft.stated_pool) == (as_ids(MINE.pool[:24]), ())
    assert not draft.pool_is_partial


@pytest.mark.parametrize("ids", ["aa", "ab"])
def test_a_refused_pick_is_not_made(ids):
    wrong = people_lines(instead(MINE.turns[3]), request_id=ids[0])[1]
    log = fed(joined(), *LINES[:7], wrong, wrong, answer(False, ids[0]))
    assert (log.current.pool, log.current.turns[-1].taken) == (as_ids(MINE.pool[:3]), ())
    log.feed(people_lines(MINE.turns[3], request_id=ids[1])[1].encode())
    assert log.current.pool == as_ids(MINE.pool[:4])


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 1, 3), (0, 2, 3, 1), (0, 1, 4, 2, 3)])
def test_a_refused_second_click_leaves_the_first(order):
    lines = [
        people_lines(MINE.turns[0], request_id="a")[1],
        answer(True, "a"),
        people_lines(instead(MINE.turns[0]), request_id="b")[1],
        answer(False, "b"),
        LINES[2],
    ]
    assert fed(joined(), LINES[0], *(lines[at] for at in order)).current.pool == as_ids(
        MINE.pool[:1]
    )


def test_a_pick_sent_as_arena_closed_is_asked_for_again():
    log = fed(joined(), *LINES[:8], ARENA_START, LINES[6])
    assert log.current.pool == as_ids(MINE.pool[:3])
    assert len(fed(joined(), *LINES[:8], answer(True), ARENA_START, LINES[6]).current.pool) == 4


def test_against_bots_the_next_pool_overrules_a_pick():
    first, second = MINE.turns[:2]
    log = fed(*bots_lines(instead(first), ()), bots_lines(second, first.taken)[0])
    assert log.current.turns[0].taken == as_ids(first.taken)


@pytest.mark.parametrize("takes", [1, 2])
@pytest.mark.parametrize("missed", [[0], [5], [5, 6, 9], [6, 13], [-1]])
def test_the_final_pool_shows_the_picks_that_have_no_line(takes, missed):
    seat = logs.pod(3, 14, takes)[0]
    silent = [seat.turns[at] for at in missed]
    lines = [line for turn in seat.turns for line in people_lines(turn)[: 2 - (turn in silent)]]
    (draft,) = fed(joined(), *lines, course(seat.pool)).drafts
    assert [turn.taken for turn in draft.turns] == [as_ids(turn.taken) for turn in seat.turns]


def test_a_pool_in_another_order_shows_a_missed_pick_too():
    (draft,) = fed(joined(), *LINES[:11], *LINES[12:], course(sorted(MINE.pool))).drafts
    assert draft.turns[5].taken == as_ids(MINE.turns[5].taken)


def test_the_final_pool_overrules_a_pick_that_came_too_late():
    late = people_lines(instead(MINE.turns[5]))[1]
    (draft,) = fed(joined(), *LINES[:11], late, *LINES[12:], course(MINE.pool)).drafts
    assert draft.turns[5].taken == as_ids(MINE.turns[5].taken)


@pytest.mark.parametrize("tells", ["by listing", "by logging in"])
def test_each_match_counts_for_the_account_that_played_it(tells):
    courses = {
        account: played(seat, EVENT, "CreateMatch", CourseId=account)
        for account, seat in (("a", MINE), ("b", OTHER))
    }
    is_listed = tells == "by listing"
    text = "".join(logged_in(name) * (not is_listed) + courses[name] for name in "ab")
    for number, (name, won) in enumerate([("a", True), ("b", False), ("a", True)]):
        text += courses[name] * is_listed + logged_in(name) + match_ended(number, name, won)
    assert [(draft.wins, draft.losses) for draft in fed(text).drafts] == [(2, 0), (0, 1)]


def test_a_deck_goes_to_the_pool_that_has_its_cards():
    pools = logs.NAMES[:15] * 2, logs.NAMES[15:30] * 2
    courses = [course(pool, CourseId=pool[0]) for pool in pools]
    submitted = logs.request("SetDeck", {"EventName": EVENT, "Deck": deck_of(pools[0])})
    assert [draft.deck for draft in fed(*courses, submitted).drafts] == [as_ids(pools[0]), ()]


def test_two_accounts_take_turns_against_bots():
    def stretch(seat, start, end):
        turns = [*seat.with_pools()][start:end]
        return [line for turn, pool in turns for line in bots_lines(turn, pool)]

    parts = [(MINE, 0, 9), (OTHER, 0, 5), (MINE, 9, 42), (OTHER, 5, 42)]
    drafts = fed(*(line for part in parts for line in stretch(*part))).drafts
    assert [sorted(d.pool) for d in drafts] == [sorted(as_ids(s.pool)) for s in (MINE, OTHER)]
