import csv
import gzip

import pytest

from draftbot.core.files.archives import members
from draftbot.datasets import streams
from draftbot.datasets.dump_counts import count_dump
from tests.invented import as_csv


def counted(source):
    source = as_csv(source).encode() if isinstance(source, list) else source
    return count_dump(members(source, "dump"), "dump", quick=False).counts.statistics()


def game(won, colors="UW", opening_hand=0, drawn=0, deck=2):
    counts = {"opening_hand_Cat": opening_hand, "drawn_Cat": drawn, "deck_Cat": deck}
    return {"draft_id": "a", "won": won, "main_colors": colors, **counts}


def test_a_game_counts_once_in_each_figure_however_many_copies():
    games = [game(True, opening_hand=1, drawn=1), game(False, drawn=2), game(True)] * 40
    cat = counted([*games, game(False, "WUB"), game(True, deck=0)])["Cat"]
    assert (cat.games_played, cat.gih_games, cat.not_seen_games) == (121, 80, 41)
    assert (cat.gih_win_rate, cat.opening_hand_win_rate, cat.drawn_win_rate) == (0.5, 1, 0.5)
    assert cat.not_seen_win_rate == pytest.approx(40 / 41, abs=1e-5)
    assert {
        pair: (row.games_played, row.not_seen_win_rate) for pair, row in cat.by_colors.items()
    } == {"WU": (120, 1)}


@pytest.mark.parametrize("block", [150, 1 << 20])
def test_every_sighting_counts_but_only_the_last_of_a_wheel_is_last_seen(monkeypatch, block):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block)
    monkeypatch.setattr(streams, "_PIECE_BYTES", block)
    rows = [
        {"draft_id": draft, "pack_number": 0, "pick_number": number}
        | {"pick": "Cat" if number == 8 else "Dog", "pack_card_Cat": {0: 2, 8: 1}.get(number, 0)}
        | {"pack_card_Dog": 1, "pool_Dog": number}
        for draft in "ab"
        for number in range(9)
    ]
    cat = counted(rows)["Cat"]
    assert (cat.average_pick, cat.times_picked) == (9, 2)
    assert (cat.average_seen, cat.sightings) == (5, 4)
    assert (cat.average_last_seen, cat.times_seen) == (5, 4)
    assert counted(rows)["Dog"].times_seen == 16


def test_real_games_agree_with_a_plain_count(real_data):
    path = real_data / "formats/17lands/game.BLB.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8") as file:
        games = list(csv.DictReader(file))
    for name, figures in counted(path).items():
        in_hand = [
            row for row in games if int(row[f"opening_hand_{name}"]) + int(row[f"drawn_{name}"])
        ]
        assert figures.games_played == sum(row[f"deck_{name}"] != "0" for row in games)
        assert round((figures.gih_win_rate or 0) * len(in_hand)) == sum(
            row["won"] == "True" for row in in_hand
        )
