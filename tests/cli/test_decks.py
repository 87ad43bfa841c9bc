"""`build`, `evaluate`, `draft`, `cards`, `ratings --source simulation` and `pick --think`."""

import json
from collections import Counter

import pytest

from draftbot import Advisor
from tests.invented import NAMES

POOL = [name for name in NAMES if name.startswith(("Mossy", "Misty"))] * 2 + NAMES[12:22]


@pytest.fixture
def ask(run, card_file):
    return lambda *arguments: run(*arguments, "--cards", card_file)


@pytest.fixture
def pool(tmp_path):
    (tmp_path / "pool.txt").write_text("\n".join(POOL))
    return tmp_path / "pool.txt"


def test_a_built_deck_can_be_played_as_built(ask, pool, tmp_path):
    built = ask("build", pool, "--json").record
    (tmp_path / "deck.txt").write_text(ask("build", pool).out)
    played = ask("evaluate", tmp_path / "deck.txt", "--as-built", "--games", 50, "--json").record
    assert played["deck"] == built["deck"]
    assert (sum(built["deck"].values()), played["sideboard"]) == (40, built["sideboard"])
    from_pool = ask("evaluate", pool, "--games", 50, "--json").record
    for key in ("win_rate", "predicted_win_rate", "cuts"):
        assert played[key] == from_pool[key]
    assert built["predicted_win_rate"] == played["predicted_win_rate"]


def test_the_report_has_every_part(ask, pool):
    report = ask("evaluate", pool, "--games", 600, "--json").record
    assert report["interval"][0] < report["win_rate"] < report["interval"][1]
    assert 0.2 < report["predicted_win_rate"] < 0.8
    assert sum(row["games"] for row in report["matchups"]) == report["games"] == 600
    assert sum(report["support"].values()) == sum(row["copies"] for row in report["cards"])
    assert report["builds"]
    assert 0 < report["mana_trouble"]["mulligan"] < 0.4
    assert report == ask("evaluate", pool, "--games", 600, "--json", "--workers", 1).record
    shown = ask("evaluate", pool, "--games", 600, "--log").out
    assert all(
        part in shown
        for part in ("Turn 3", "Expected win rate", "Other build", "Simulated in full")
    )


def test_a_deck_of_lands_loses_and_a_bad_line_does_not_stop_a_batch(ask, pool, tmp_path):
    lines = [{"deck": {"Forest": 39, "Mossy Pup": 1}}, {"deck": ["Mossy Pup"]}, {"pool": POOL}]
    (tmp_path / "batch").write_text("\n".join(map(json.dumps, lines)))
    ran = ask("evaluate", "--batch", tmp_path / "batch", "--games", 100)
    lands, short, whole = ran.records
    assert ran.refused("line 2", "Give 30 to 60")
    assert lands["win_rate"] < 0.05 < whole["win_rate"]
    assert "error" in short


def test_a_pool_played_as_a_deck_is_pointed_out(ask):
    ran = ask("evaluate", "38 Mossy Pup; 2 Forest", "--as-built", "--games", 2)
    assert (ran.code, "Only 2 of the deck's 40 cards are lands" in ran.err) == (0, True)


def test_compare_names_the_best_and_what_differs(ask, pool):
    deck = Counter(ask("build", pool, "--json").record["deck"])
    stranded = deck - Counter(Island=40) + Counter(Forest=deck["Island"])
    good, bad = ("; ".join(cards.elements()) for cards in (deck, stranded))
    found = ask("compare", bad, good, "--games", 100, "--json").record
    first, second = found["decks"]
    assert (found["best"], first["difference"], second["added"]) == (
        1,
        0,
        {"Island": deck["Island"]},
    )
    assert 0.1 < second["interval"][0] < second["difference"] < second["interval"][1]
    assert any("No land makes blue mana" in notice for notice in found["notices"])
    alone = ask("evaluate", good, "--as-built", "--games", 100, "--json").record
    assert [alone[key] for key in ("win_rate", "predicted_win_rate")] == [
        second["win_rate"],
        second["predicted_win_rate"],
    ]
    assert ask("compare", good, good, "--games", 0, "--json").record["best"] is None
    assert "The best is deck 2" in ask("compare", bad, good, "--games", 0).out


def test_a_finished_deck_is_never_rebuilt_without_a_word(ask):
    deck = "; ".join([*POOL[:23], *["Plains"] * 17])
    assert "was rebuilt" in ask("build", deck).err


def test_a_sealed_pool_meets_sealed_decks(ask, pool):
    sealed = ask("evaluate", "; ".join(NAMES[:30] * 3), "--games", 20, "--json").record
    assert (sealed["field"], sealed["opponents"]) == ("sealed", 160)
    assert ask("evaluate", pool, "--games", 20, "--json").record["field"] == "draft"


def test_the_last_pick_is_rated_as_its_deck_is(ask):
    last, *pool = (POOL * 2)[:45]
    (pick,) = ask("pick", last, "--pool", "; ".join(pool), "--json").record["picks"]
    built = ask("build", "; ".join([last, *pool]), "--json").record
    assert pick["predicted_win_rate"] == pytest.approx(built["predicted_win_rate"], abs=1e-4)


def test_bad_requests_are_refused(ask, pool):
    assert ask("evaluate", "Mossy Pup; Mossy Heron").refused("at least 20")
    assert ask("evaluate", "Mossy Pupp" + "; Mossy Pup" * 30).refused("Did you mean")
    assert ask("evaluate", pool, "--pilot", "wizard").refused('no player "wizard"')
    assert ask("build", pool, "--lands", 30).refused("nearest possible is 20")
    assert ask("compare", "40 Mossy Pup").refused("from 2 to 12 decks")
    assert ask("evaluate", "29 Mossy Pup", "--as-built").refused("the deck has 29 cards")
    assert ask("build", pool, "--optimize", "--pin", "Gleaming Pup").refused("pinned")


@pytest.mark.parametrize("drafter", ["imitation", "lookahead"])
def test_a_bot_drafts_a_pod_repeatably(ask, drafter):
    command = ("draft", "ZZZ", "--pods", 1, "--drafter", drafter, "--pack-size", 10, "--json")
    pod = ask(*command).record
    assert (sum(pod["pool"].values()), sum(pod["deck"].values())) == (30, 40)
    assert set(Counter(pod["deck"]) - Counter(pod["pool"])) <= {
        "Plains",
        "Island",
        "Swamp",
        "Mountain",
        "Forest",
    }
    assert ask(*command).record == pod


def test_simulated_ratings_put_the_strong_cards_above_the_weak(ask):
    ratings = ask("ratings", "ZZZ", "--source", "simulation", "--games", 4000, "--json").record
    rates = {row["card"]: row["gih_win_rate"] for row in ratings["cards"]}
    giants, charms = (
        [rates[name] for name in rates if noun in name] for noun in ("Colossus", "Charm")
    )
    assert sum(giants) / len(giants) > sum(charms) / len(charms) + 0.04
    assert (ratings["games"], 10 < ratings["mean_turns"] < 30) == (4000, True)


def test_thinking_adds_intervals_and_the_chance_of_coming_back(ask):
    command = ("pick", *NAMES[:12], "--json")
    plain, thought = ask(*command).record, ask(*command, "--think", 0.2).record
    assert (plain["imagined_drafts"], plain["picks"][0]["interval"]) == (0, None)
    best = thought["picks"][0]
    assert thought["imagined_drafts"] >= 250
    assert best["interval"][0] < best["predicted_win_rate"] < best["interval"][1]
    assert max(pick["comes_back"] for pick in thought["picks"]) > 0.3
    assert "Back: the chance" in ask("pick", *NAMES[:12], "--think", 0.1).out


def test_the_library_reads_as_a_drafter_speaks(card_file):
    advisor = Advisor.for_set("ZZZ", cards=card_file)
    best, *_ = advisor.pick(NAMES[:5], POOL[:9], think=0.1)
    report = advisor.evaluate(advisor.build(POOL), games=200, seed=1)
    assert best.imagined_drafts
    assert report.cards["gih_win_rate"].is_monotonic_decreasing
    assert len(report.builds) > 0
