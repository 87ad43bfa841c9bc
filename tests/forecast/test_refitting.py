from dataclasses import replace

import pytest

from draftbot.cards.card import Card, Face
from draftbot.sets import forecasting
from tools import first_day
from tools.forecasts import PILOT_SETS, UNTOUCHED_SETS, Playtests, known_set, rated_sets


def test_a_set_s_own_keywords_are_renamed_and_no_other_s(monkeypatch):
    monkeypatch.setitem(first_day.NEW_MECHANICS, "ZZZ", {"scry": "scry"})
    card = Card("Peek", (Face("Peek", "{U}", "Instant", text="Scry 2, then surveil 1."),))
    assert first_day.with_keywords_hidden(card, "ZZZ").text == "Zoscry 2, then surveil 1."
    assert first_day.with_keywords_hidden(card, "FDN") == card


def test_the_fit_gets_the_oldest_set_first_and_no_untouched_set_guides_a_pilot(real_data):
    codes = rated_sets()
    assert codes.index("KHM") < codes.index("BLB") < codes.index("SOS")
    assert set(UNTOUCHED_SETS) <= set(codes) - set(PILOT_SETS)


def test_kept_games_are_reused_only_for_the_same_settings(real_data, tmp_path, monkeypatch):
    playtests = Playtests(tmp_path, games=50, pilot="heuristic")
    first = known_set("TMT", playtests)
    assert any("Zosneak" in card.text for card in first.cards)
    monkeypatch.setattr(forecasting, "playtest_of", lambda *_: 1 / 0)
    again = known_set("TMT", playtests)
    assert (again.playtest, again.unread) == (first.playtest, first.unread)
    assert [card.features for card in again.inputs] == [card.features for card in first.inputs]
    for change in ({"games": 60}, {"pilot": "policy"}, {"seed": 1}, {"hides_keywords": False}):
        with pytest.raises(ZeroDivisionError):
            replace(playtests, **change).of("TMT")
