import io
import json
from collections import Counter
from dataclasses import replace

import pytest

from draftbot.cards.store import CatalogStore
from draftbot.datasets.formats.draft_log import write_log
from tests.datasets import logs
from tests.datasets.logs import WRITERS, pod
from tests.invented import NAMES, as_csv, draft_rows

PACK = ("Misty Heron", "Mossy Heron", "Murky Heron")


@pytest.fixture
def pick(run, card_file):
    return lambda *arguments: run("pick", *arguments, "--cards", card_file, "--json")


@pytest.mark.parametrize("form", WRITERS)
def test_a_log_is_the_pool_that_it_took(pick, tmp_path, form):
    (tmp_path / "log").write_bytes(logs.zipped({"log": WRITERS[form](pod())}))
    typed = pick(*PACK, "--pool", ";".join(pod()[0].pool)).record
    assert pick(*PACK, "--pool", tmp_path / "log").record == typed


def test_of_several_drafts_the_last_is_taken_unless_another_is_asked_for(
    pick, tmp_path, monkeypatch
):
    rows = list(draft_rows(2))
    first, last = (
        pick(*PACK, "--pool", ";".join(row["pick"] for row in half)).record
        for half in (rows[:18], rows[18:])
    )
    (tmp_path / "dump").write_bytes(as_csv(rows).encode())
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(as_csv(rows).encode())))
    piped = pick(*PACK, "--pool", "-")
    assert (piped.record["picks"], "holds 2 drafts" in piped.err) == (last["picks"], True)
    assert pick(*PACK, "--pool", tmp_path / "dump#1").record == first
    assert pick(*PACK, "--pool", tmp_path / "dump#3").refused("no number 3")


def test_the_log_numbers_the_pick_even_when_its_pool_is_partial(run, card_file, tmp_path):
    (tmp_path / "log").write_text(logs.joined() + logs.people_lines(pod(size=8)[0].turns[10])[0])
    assert "ZZZ: pack 2, pick 3." in run("pick", tmp_path / "log", "--cards", card_file).out


def test_a_log_as_the_pack_brings_its_pool_its_packs_and_pick_two(pick, tmp_path):
    first, waiting = pod(size=8, takes=2)[0].turns[:2]
    lines = [logs.joined(), *logs.people_lines(first), logs.people_lines(waiting)[0]]
    (tmp_path / "log").write_text("".join(lines))
    # Whichever card of a pair was clicked first, they count in the order of their names.
    taken = sorted(first.taken)
    rest = list((Counter(first.pack) - Counter(taken[:1])).elements())
    request = {"pack": waiting.pack, "pool": taken, "seen": [first.pack, rest], "take": 2}
    (tmp_path / "batch").write_text(json.dumps(request))
    assert pick("--pack", tmp_path / "log").record == pick("--batch", tmp_path / "batch").record


def test_the_second_pick_is_advised_with_the_first_in_the_pool(pick):
    both = pick(*PACK, "--take", 2).record
    first, second = both["take"]
    then = pick(*(card for card in PACK if card != first), "--pool", first).record["picks"]
    assert (both["later_picks"], second) == ([then], then[0]["card"])
    assert pick(PACK[0], "--take", 2).record["take"] == [PACK[0]]


def test_a_few_unknown_cards_in_a_log_are_reported_and_many_refused(pick, tmp_path):
    (tmp_path / "few").write_text(logs.course(NAMES[:9]).replace("900003", "123"))
    (tmp_path / "many").write_text(logs.course(NAMES[:9]).replace("90000", "12"))
    few = pick(*PACK, "--pool", tmp_path / "few")
    assert (few.code, "Arena id 123" in few.err) == (0, True)
    assert pick(*PACK, "--pool", tmp_path / "many").refused("9 of the 9 cards", "draftbot fetch")


def test_a_deck_is_the_one_that_a_log_shows_or_else_to_be_built(run, tmp_path, card_file):
    draft = pod(size=14)[0]
    write_log(log := tmp_path / "log", [draft, replace(draft, deck=("Forest",) * 40)])
    common = "--cards", card_file, "--json"
    compared = run("compare", f"{log}#1", f"{log}#2", "--games", 0, *common).record
    built = run("build", f"{log}#1", *common).record["deck"]
    assert [row["deck"] for row in compared["decks"]] == [built, {"Forest": 40}]
    assert "The log shows no deck, so one is built from its pool." in compared["notices"]


def test_a_draft_of_two_sets_is_built_from_both(run, tmp_path):
    names = [
        card.name for code in ("DSK", "BLB") for card in CatalogStore().catalog(code).cards[:40]
    ]
    seats = pod(size=15, names=names)
    (tmp_path / "log").write_bytes(logs.mtgo(seats, ["DSK", "BLB", "BLB"]).encode())
    record = run("build", tmp_path / "log", "--json").record
    assert (record["set"], sum(record["deck"].values())) == ("BLB+DSK", 40)
    (tmp_path / "log").write_bytes(logs.mtgo(pod(), ["DSK", "QQQ", "QQQ"]).encode())
    assert run("build", tmp_path / "log").refused("draftbot fetch QQQ`")


def test_a_real_log_gives_a_deck_with_its_basic_lands(run, real_data):
    log = real_data / "formats/arena/premier.ECL.Player.log.gz"
    ran = run("build", log, "--json")
    assert (ran.record["set"], ran.err) == ("ECL", "")
    catalog = CatalogStore().catalog("ECL")
    deck = run("compare", log, log, "--games", 0, "--json").record["decks"][0]["deck"]
    assert sum(copies for name, copies in deck.items() if catalog.find(name).is_basic_land) == 16
