import json

import pytest

import draftbot
from draftbot.cards.store import CatalogStore
from draftbot.core.records import to_json
from draftbot.games.magic import disputes
from draftbot.games.magic.effect_tables import effects_for
from tests.datasets.game_logs import Match, annotation


@pytest.fixture
def log(tmp_path):
    """Two Herons enter, which are 3/3. Arena makes the second a 4/3."""
    match = Match(["Mossy Heron", "Misty Heron", *["Forest"] * 38]).start().keep()
    for name, power, toughness in (("Mossy Heron", 3, 3), ("Misty Heron", 4, 3)):
        held = next(id for id in match.zones["Hand", 1] if match.cards[id][0] == match.ids[name])
        spell = match.move(held, "Stack", "CastSpell")
        match.state(notes=[annotation("UserActionTaken", 1, [spell], actionType=1)])
        match.state(notes=[annotation("ResolutionStart", spell, [spell])])
        sizes = {"power": {"value": power}, "toughness": {"value": toughness}}
        match.mark(
            match.move(spell, "Battlefield", "Resolve"), uniqueAbilities=[{"grpId": 8}], **sizes
        )
    (path := tmp_path / "Player.log").write_text(match.end(True).written())
    return path


def test_the_command_and_python_give_the_same_report(run, log, card_file):
    report = json.loads(run("lab", "referee", log, log, "--cards", card_file, "--json").out)
    unworded = {"notices": []}
    assert report | unworded == to_json(draftbot.referee_games(log, cards=card_file)) | unworded
    assert [report[key] for key in ("games", "checked", "agreed", "skipped")] == [1, 2, 1, 0]
    (found,) = report["disagreements"]
    assert found["game"] == draftbot.played_games(log, cards=card_file).games[0].id
    assert [found[key] for key in ("turn", "card", "arena", "ours")] == [
        1, "Misty Heron", "Misty Heron: power 4", "Misty Heron: power 3",
    ]  # fmt: skip
    assert report["disputed_cards"] == ["Misty Heron"]


def test_the_terminal_shows_both_sides(run, log, card_file):
    out = run("lab", "referee", log, "--cards", card_file).out
    assert "Checked 2 (100.0%), of which 1 agreed (50.0%)" in out
    assert "Arena:  Misty Heron: power 4\n  Engine: Misty Heron: power 3" in out


def test_a_set_that_is_not_on_hand_is_skipped_with_a_remedy(run, log):
    report = json.loads(run("lab", "referee", log, "--json").out)
    assert (report["checked"], [*report["skipped_by_reason"].values()]) == (0, [2])
    assert "fetch ZZZ" in report["notices"][0]


def test_what_holds_no_game_is_refused(run, tmp_path):
    assert run("lab", "referee", tmp_path / "absent.log").refused("no such file")
    (notes := tmp_path / "notes.txt").write_text("2 Mossy Pup\n")
    assert run("lab", "referee", notes).refused("not Arena's Player.log")
    (empty := tmp_path / "Player.log").touch()
    assert run("lab", "referee", empty).refused("no game")


def test_a_disputed_card_is_not_exact_but_is_checked_again(log, card_file, catalog, monkeypatch):
    assert effects_for(catalog)["Misty Heron"].support == "exact"
    monkeypatch.setattr(disputes, "disputed_cards", lambda: {"Misty Heron"})
    assert effects_for(catalog)["Misty Heron"].support == "approximate"
    assert draftbot.referee_games(log, cards=card_file).disputed_cards == ["Misty Heron"]


def test_no_card_that_disagrees_in_real_limited_games_is_exact(real_data):
    report = draftbot.referee_games(real_data / "formats/arena/premier.ECL.Player.log.gz")
    assert report.checked > 2 * report.skipped
    assert report.agreed >= 0.95 * report.checked
    table = effects_for(CatalogStore().catalog("ECL"))
    assert [one.card for one in report.disagreements if table[one.card].support == "exact"] == []
