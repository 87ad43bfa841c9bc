import json
import re
from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draftbot import FormatError
from draftbot.datasets.formats.draft_log import lines_of, write_log
from draftbot.datasets.logged import LoggedDraft, Turn
from draftbot.datasets.pick_rows import in_parts, pick_rows
from draftbot.datasets.skipped import Skipped
from tests.datasets import logs
from tests.datasets.logs import WRITERS, picks_of, pod, read
from tests.invented import NAMES, SET
from tests.mangling import mangled, retyped

OUR_LOG = (
    '{"format": "draftbot.draft-log", "version": 1, "set": "zzz", "time": "2026-03-14", "wins": 2}\n'
    '{"pack_number": 1, "pick_number": 1, "pack": ["Misty Pup", "Ebb"], "taken": ["Ebb"]}\n'
    '{"pack_number": 1, "pick_number": 2, "pack": [900001], "taken": 900001, "pool": ["Ebb"]}\n'
)
SAMPLES = {name: write(pod(size=3)) for name, write in WRITERS.items()} | {"ours": OUR_LOG}


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=12)
@given(
    seed=st.integers(0, 999),
    size=st.integers(3, 15),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
)
def test_a_written_draft_reads_back(catalog, form, seed, size, encoding, newline):
    seats = pod(seed, size)
    (draft,), skipped = read(WRITERS[form](seats).replace("\n", newline).encode(encoding))
    assert picks_of(draft, catalog) == picks_of(seats[0], catalog)
    assert (draft.set_code, skipped.count, draft.pool_is_partial) == (SET, 0, False)
    assert draft.time == (None if form == "draftsim" else datetime(2026, 3, 14, 13, 5))


NOT_NO_BREAK = st.characters(codec="utf-8", exclude_characters="\u00a0\u2007\u202f")


@given(
    st.integers(0, 999), st.text(NOT_NO_BREAK, min_size=1, max_size=9).map(str.strip).filter(bool)
)
def test_our_own_log_keeps_everything(tmp_path, seed, odd_name):
    first, second, *_ = pod(seed, takes=2, names=[*NAMES[:3], odd_name])
    first = replace(first, draft_id="a", event="Practice", deck=first.pool, wins=0, losses=3)
    second.turns = [second.turns[2]._replace(pool=()), second.turns[3]._replace(taken=())]
    drafts = [first, second, LoggedDraft(stated_pool=first.pool)]
    write_log(tmp_path / "log", drafts)
    assert read((tmp_path / "log").read_bytes()) == (drafts, Skipped())


def assert_sound_picks_or_our_error(content):
    try:
        drafts, skipped = read(content)
    except FormatError:
        return
    rows = [row for draft in drafts for row in pick_rows(draft, skipped)]
    assert all(row["pick"] in row["pack"] for row in rows)
    assert sum(map(len, in_parts(rows))) == len(rows)


@pytest.mark.parametrize("form", SAMPLES)
@given(data=st.data())
def test_a_mangled_log_gives_sound_picks_or_our_error(form, data):
    assert_sound_picks_or_our_error(data.draw(mangled(SAMPLES[form])))


@pytest.mark.parametrize("form", [form for form in SAMPLES if "{" in SAMPLES[form]])
@given(data=st.data())
def test_a_field_of_the_wrong_type_gives_sound_picks_or_our_error(form, data):
    assert_sound_picks_or_our_error(data.draw(retyped(SAMPLES[form])))


@pytest.mark.parametrize("form", ["mtgo", "draftmancer", "arena"])
def test_pick_two_is_two_picks_in_sequence(catalog, form):
    seats = pod(takes=2)
    (draft,), skipped = read(WRITERS[form](seats))
    first, second, *others = pick_rows(draft, skipped)
    assert picks_of(draft, catalog) == picks_of(seats[0], catalog)
    assert (len(others), second["take"], second["pool"]) == (10, 1, [first["pick"]])
    assert sorted([*second["pack"], first["pick"]]) == sorted(first["pack"])


def test_mtgo_quirks():
    (draft,), skipped = read(
        "Event #: 5\nTime: 04/05/2016 9:00:00 PM\nPlayers:\n--> Someone\n--: Mossy Pup\n"
        "------ ZZZ ------\nPack 1 pick 1:\n    Mossy Pup (FOIL)\n--> Ebb (FOIL)\n\n--: Misty Pup\n"
        "Pack 1 pick 16:\n\nPack 1 pick 2:\n    Murky Pup\nPicked: Murky Pup\n"
        "------ YYY ------\nPack 2 pick 1:\n    Forest\n"
    )
    assert draft.turns == [
        Turn(0, 0, ("Mossy Pup", "Ebb"), ("Ebb",)),
        Turn(0, 1, ("Murky Pup",), ("Murky Pup",)),
        Turn(1, 0, ("Forest",)),
    ]
    assert (draft.set_code, draft.time, skipped.count) == ("YYY+ZZZ", None, 0)


def test_an_mtgo_log_that_loses_count_loses_no_pick(catalog):
    text = logs.mtgo(pod()).replace("Pack 2", "Pack 1").replace("3 pick 3", "3 pick 2")
    (draft,), _ = read(text)
    assert picks_of(draft, catalog) == picks_of(pod()[0], catalog)


def test_mtgo_logs_joined_end_to_end_stay_apart_and_a_cube_has_no_set():
    drafts, _ = read(logs.mtgo(pod(1)) + logs.mtgo(pod(2), ["C03"] * 3))
    assert [(draft.set_code, len(draft.pool)) for draft in drafts] == [(SET, 12), ("", 12)]


def test_draftsim_saved_by_a_spreadsheet_and_a_short_line():
    line = logs.draftsim(pod()).replace('"', "").replace(",_", "_")
    drafts, skipped = read(f"My drafts;;\n;;\n{line.replace(',', ';')}{line.rpartition(',')[0]}\n")
    assert [draft.identity for draft in drafts] == [read(logs.draftsim(pod()))[0][0].identity]
    assert skipped.reasons == ["line 4: 95 cards do not make 3 packs for 8 seats"]


def test_draftmancer_gives_peoples_seats_and_doubts_a_cubes_set():
    document = json.loads(logs.draftmancer(pod(), people=3))
    document["setRestriction"] = ["yyy"]
    document["users"]["user-0"]["decklist"] = {"main": ["id-Forest"], "lands": {"U": 2}}
    document["carddata"]["id-Forest"] = {"name": "Forest"}
    drafts, _ = read(json.dumps(document))
    assert [draft.set_code for draft in drafts] == [""] * 3
    assert drafts[0].deck == ("Forest", "Island", "Island")


def test_picks_under_a_damaged_header_join_no_other_draft():
    drafts, skipped = read(OUR_LOG + OUR_LOG.replace('"wins": 2', '"wins": '))
    assert ([len(draft.turns) for draft in drafts], skipped.count) == ([2], 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (OUR_LOG.replace('"version": 1', '"version": 2'), "Upgrade draftbot"),
        ("Dear diary", "Tried: 17Lands CSV, .*Flooey.*Draftmancer.*Arena.*MTGO.*Draftsim"),
        ('[{"Draft": {"packs": ' + "[" * 100_000, "nested more than 64 deep"),
        ('[{"Draft": {"packs": 3}}]', "looks like Magic Flooey JSON, but nothing in it parses"),
        ("Event #: 1\nPack 1 pick 1:\n" + "--> Ebb\n" * 101, "a pack of over 100 cards"),
        ("Event #: 1\n" + "x" * (5 << 20), "a line over 4 MB"),
        ("DETAILED LOGS: DISABLED\n", "Detailed Logs"),
    ],
    ids=["newer", "other", "deep", "shape", "pack", "line", "logging"],
)
def test_a_file_that_cannot_be_used_says_why(content, message):
    with pytest.raises(FormatError, match=message):
        read(content)


@pytest.mark.parametrize("printing", [" (ZZZ) 96", " (plst) 2XM-12★", " (ZZZ)", " (ZZZ) 9 (FOIL)"])
def test_a_text_log_may_give_printings(printing):
    head, mark, picks = logs.mtgo(pod()).partition("------")
    lines = [line + printing * line.startswith(("    ", "-->")) for line in picks.splitlines()]
    assert read(head + mark + "\n".join(lines)) == read(logs.mtgo(pod()))


@pytest.mark.parametrize(
    ("kind", "name"), [("Grid Draft", "Grid"), (None, "Grid"), ("Winston Draft", "Winston")]
)
def test_a_draft_without_packs_gives_its_pool_and_is_named(kind, name):
    document = json.loads(logs.draftmancer(pod())) | {"type": kind}
    cards = [*document["carddata"]][:6]
    picks = [{"pick": [0, 1], "booster": cards[:4]}, {"pick": [1], "booster": [None, *cards[4:]]}]
    document["users"]["user-0"] |= {"picks": picks, "cards": [*cards[:2], cards[4]]}
    (draft,), skipped = read(json.dumps(document))
    assert (draft.turns, len(draft.pool), skipped.count) == ([], 3, 1)
    assert f"a {name} draft has no picks from packs" in skipped.reasons[0]


def test_no_break_spaces_in_a_logs_names_are_spaces():
    text = "".join(lines_of(pod()[:1]))
    assert read(re.sub(r"(?<=[a-z]) (?=[A-Z])", "\u00a0", text)) == read(text)
