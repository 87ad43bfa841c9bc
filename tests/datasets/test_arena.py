import json
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from draftbot.datasets.formats import arena
from draftbot.datasets.formats.arena import ArenaLog
from tests.datasets import logs
from tests.datasets.logs import (
    ARENA_START,
    IDS,
    LOGGER,
    course,
    joined,
    people_lines,
    picks_of,
    pod,
)

DRAFT = pod()[0]
LINES = [line for turn in DRAFT.turns for line in people_lines(turn)]
EVENT = "PremierDraft_ZZZ_20260301"


def fed(*texts):
    log = ArenaLog()
    log.feed("".join(texts).encode())
    return log


def as_ids(cards):
    return tuple(map(str, logs.ids(cards)))


@settings(max_examples=20)
@given(st.integers(0, 999))
def test_it_does_not_matter_where_the_bytes_are_cut(seed):
    text = logs.arena_people(pod()) + LINES[0][:70] + "\n" + logs.arena_bots(pod(1))
    content, chance, log = text.replace("\n", "\r\n").encode(), random.Random(seed), ArenaLog()
    while content:
        log.feed(content[: (size := chance.randrange(1, 400))])
        content = content[size:]
    assert (log.drafts, log.skipped) == (fed(text).drafts, fed(text).skipped)
    assert (len(log.drafts), log.skipped.reasons) == (2, ["line 29: cut off or not JSON"])


def test_a_pack_waits_once_its_line_is_whole_and_unknown_ids_stay():
    log = fed(ARENA_START, joined(), *LINES[:2])
    line = LINES[2].replace(str(IDS[DRAFT.turns[1].pack[0]]), "123", 1).encode()
    assert not log.feed(line[:-1])
    assert log.feed(line[-1:])
    waiting = log.current.turns[-1]
    assert (waiting.pack[0], waiting.taken, log.current.pool) == ("123", (), as_ids(DRAFT.pool[:1]))
    assert (log.event_name, log.current.event, log.detailed_logs) == (EVENT, "PremierDraft", True)


def test_lines_repeated_or_out_of_order_change_nothing(catalog):
    shuffled = random.Random(1).sample(LINES * 2, 2 * len(LINES))
    (draft,) = fed(joined("Brand_New_Event"), *shuffled).drafts
    assert picks_of(draft, catalog) == picks_of(DRAFT, catalog)


def test_a_draft_goes_on_after_a_restart():
    log = fed(ARENA_START, joined(), *LINES[:10], LINES[10][:40])
    log.start_file()
    log.feed("".join([ARENA_START, course([]), *LINES[10:]]).encode())
    assert [(draft.pool, draft.pool_is_partial) for draft in log.drafts] == [
        (as_ids(DRAFT.pool), False)
    ]


def test_the_final_pool_mends_a_draft_that_was_joined_midway():
    assert fed(*LINES[10:]).current.pool_is_partial
    (draft,) = fed(*LINES[10:], course(DRAFT.pool)).drafts
    assert (draft.set_code, draft.pool_is_partial) == ("ZZZ", False)
    assert next(draft.with_pools())[1] == as_ids(DRAFT.pool[:5])


def test_drafts_of_one_event_stay_apart(catalog):
    people = fed(logs.arena_people(pod(1), "a"), logs.arena_people(pod(2), "b")).drafts
    bots = fed(logs.arena_bots(pod(1)), logs.arena_bots(pod(2))).drafts
    for drafts in (people, bots):
        assert [picks_of(draft, catalog) for draft in drafts] == [
            picks_of(pod(seed)[0], catalog) for seed in (1, 2)
        ]


def test_against_bots_the_next_pool_shows_a_missing_pick(catalog):
    lines = logs.arena_bots([DRAFT]).splitlines(keepends=True)
    (draft,) = fed(*(line for line in lines[:-1] if "PickInfo" not in line), lines[-1]).drafts
    assert picks_of(draft, catalog) == picks_of(DRAFT, catalog)


def test_the_report_of_a_first_pick_gives_its_pack():
    first = DRAFT.turns[0]
    report = {"DraftId": "d1", "EventId": EVENT, "PackNumber": 1, "PickNumber": 1}
    report |= {"PickGrpId": IDS[first.taken[0]], "CardsInPack": logs.ids(first.pack)}
    (draft,) = fed(logs.request("LogBusinessEvents", report, wrapped=True), *LINES[1:]).drafts
    assert (draft.turns[0].pack, draft.set_code) == (as_ids(first.pack), "ZZZ")


def test_early_2021_keeps_the_account_out_of_the_draft():
    place = {"draftId": "ACCOUNT:QuickDraft_ZZZ_2021:Draft", "packNumber": "0", "pickNumber": "0"}
    status = {"id": 1, "payload": place | {"DraftPack": ["900001", "900002"], "PickedCards": []}}
    (draft,) = fed(
        f"{LOGGER}<== Draft.DraftStatus {json.dumps(status)}\n",
        logs.request("Draft.MakePick", {"params": place | {"cardId": "900002"}}),
    ).drafts
    assert (draft.pool, draft.set_code) == (("900002",), "ZZZ")
    assert "ACCOUNT" not in repr(draft)


def test_a_sealed_pool_its_deck_and_its_results():
    event = "ArenaDirect_ZZZ_Sealed_20260301"
    deck = {
        "MainDeck": [{"cardId": 900001, "quantity": 2}],
        "Sideboard": [{"cardId": 5, "quantity": 1}],
    }

    def match(name, winner):
        return logs.match_ended(name, "b", winner == 2, event)

    (draft,) = fed(
        course([], "Ladder"),
        joined(event),
        course(DRAFT.pool, event),
        logs.request("EventSetDeckV2", {"EventName": event, "Deck": deck}),
        '{"authenticateResponse": {"clientId": "b"}}\n',
        match("first", 2),
        course(DRAFT.pool, event, CourseDeck=deck, CurrentWins=1),
        *(match("second", 1), match("second", 1), match("third", 2)),
    ).drafts
    assert (draft.set_code, draft.pool, draft.turns) == ("ZZZ", as_ids(DRAFT.pool), [])
    assert (draft.deck, draft.sideboard, draft.wins, draft.losses) == (
        ("900001",) * 2,
        ("5",),
        2,
        1,
    )


def test_an_endless_line_is_dropped_and_the_log_goes_on(monkeypatch):
    monkeypatch.setattr(arena, "LONGEST_LINE", 1000)
    log = ArenaLog()
    for piece in [b"DETAILED LOGS: DISABLED\n", *[b"DraftPack" * 80] * 5, f"\n{LINES[0]}".encode()]:
        log.feed(piece)
    assert (log.skipped.count, len(log.current.turns), log.detailed_logs) == (1, 1, False)


def test_a_draft_is_found_behind_any_amount_of_other_output():
    drafts, _ = logs.read("Loading a texture\n" * 20_000 + "".join(LINES))
    assert drafts[0].pool == as_ids(DRAFT.pool)
