"""Arena's log in other countries, and after Arena renames things."""

import json
from datetime import datetime

import pytest

from draftbot.cards.set_finder import SetFinder
from draftbot.cards.set_names import NO_SET
from draftbot.cards.store import CatalogStore
from draftbot.datasets.formats.arena import ArenaLog
from draftbot.datasets.formats.arena_events import kind_of, set_hinted_by

LOGGER = "[UnityCrossThreadLogger]"
PACK = LOGGER + 'Draft.Notify {"draftId":"d","SelfPick":1,"SelfPack":1,"PackCards":"90001,90002"}\n'
MAY, MARCH = datetime(2026, 5, 3, 18, 39), datetime(2026, 3, 5, 18, 39)


def read(text):
    log = ArenaLog()
    log.feed(text.encode())
    return log


def joined(event):
    return f"{LOGGER}==> EventJoin {json.dumps({'EventName': event, 'EntryCurrencyType': 'Gem'})}\n"


@pytest.mark.parametrize(
    ("stamp", "event", "later", "moment"),
    [
        ("5/3/2026 6:39:00 PM", "PremierDraft", "", MAY),
        ("5/3/2026 6:39:00 PM", "PremierDraft", '{"timestamp": "1772735940000"}', MARCH),
        ("05/03/2026 18:39:00", "PremierDraft", '{"timestamp": "639134303400000000"}', MAY),
        ("05/03/2026 18:39:00", "PremierDraft", f"{LOGGER}13/03/2026 09:00:00", MARCH),
        ("05/03/2026 18:39:00", "PremierDraft_SOS_20260421", "", MAY),
        ("05/03/2026 18:39:00", "PremierDraft_SOS_20260224", "", MARCH),
        ("05/03/2026 18:39:00", "PremierDraft", "", None),
    ],
)
def test_the_rest_of_the_log_tells_day_from_month(stamp, event, later, moment):
    assert read(f"{LOGGER}{stamp}\n{joined(event)}{PACK}{later}\n").current.time == moment


@pytest.mark.parametrize(
    "line",
    [
        'Draft.Notify {"draftId":"d","SelfPick":1,"SelfPack":1,"Cards":"90001,90002"}',
        'Draft.Notify {"draftId":"d","Turn":1,"Round":1,"PackCards":"90001,90002"}',
        'Draft.Offer {"session":"d","Offered":[{"id":90001},{"id":90002}]}',
        '==> EventPlayerDraftMakePick {"request":"{\\"DraftId\\":\\"d\\",\\"Chosen\\":90001}"}',
        '{"EventName":"QuickDraft","DraftStatus":"PickNext","PackNumber":0,"PickNumber":1,'
        '"Offered":["90002"],"PickedCards":["90001"]}',
    ],
)
def test_a_draft_line_with_unknown_fields_is_reported(line):
    log = read(f"{LOGGER}{line}\n")
    assert (log.drafts, log.skipped.count) == ([], 1)
    assert "not understood" in log.skipped.reasons[0]


@pytest.mark.parametrize(
    "line",
    [
        '<== PlayerInventory {"payload":{"gold":12500,"draftTokens":1}}',
        '==> DraftCompleteDraft {"request":"{\\"EventName\\":\\"QuickDraft_SOS_20260501\\"}"}',
        '<== EventClaimPrize {"EventName":"PremierDraft_SOS_20260421","Gold":10000}',
    ],
)
def test_other_lines_that_speak_of_drafts_are_not(line):
    assert read(f"{LOGGER}{line}\n").skipped.count == 0


@pytest.mark.parametrize(
    ("event", "code", "kind"),
    [
        ("PremierDraft_SOS_20260421", "SOS", "PremierDraft"),
        ("Y26_FRA_Bot_Draft_20261017", "FRA", "BotDraft"),
        ("Y26_FRA_Pick_Two_Draft_20261017", "FRA", "PickTwoDraft"),
        ("MWM_SOS_BotDraft_20260505", "SOS", "BotDraft"),
        ("CubeDraft_ARN_20260101", "", "CubeDraft"),
    ],
)
def test_what_an_events_name_tells(event, code, kind):
    assert (set_hinted_by(event), kind_of(event)) == (code, kind)


def ids_of(code, count):
    cards = [card for card in CatalogStore().catalog(code) if card.rarity == "uncommon"]
    return [str(card.arena_ids[-1]) for card in cards if card.arena_ids][:count]


def test_the_cards_overrule_an_events_name():
    finder = SetFinder()
    assert [finder.set_of(ids_of("SOS", 14), hint) for hint in ("DSK", "ABC")] == ["SOS", "SOS"]
    assert finder.set_of([*ids_of("SOS", 5), *ids_of("BLB", 5), *ids_of("TDM", 5)], "DSK") == NO_SET
    assert [finder.set_of(cards, "DSK") for cards in ([], ["999998", "999999"])] == ["DSK", "DSK"]
