"""Every format of docs/storage.md, as the first release wrote it, still opens and answers alike."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

import draftbot
from tests.released.reading import by_card, only, rows_of, table_with
from tests.released.recorded import V2, released

pytestmark = pytest.mark.usefixtures("old_home")

PACK = ["Misty Colossus", "Murky Verdict", "Mossy Heron", "Gleaming Pup", "Ebb // Flood", "Forest"]
POOL = ["Mossy Colossus", "Mossy Verdict", "Murky Heron"]
SEEN = [[taken, "Blazing Pup", "Misty Charm", "Gleaming Verdict"] for taken in POOL]
MODELS = ["context", "mlp", "linear", "fine-tuned"]
FIGURES = ["gih_win_rate", "gih_games", "average_pick", "times_picked", "average_last_seen"]


def test_the_sets_are_listed_with_what_is_stored_of_them(run):
    facts = "cards", "has_win_rates", "has_self_play", "has_oracle_ids"
    listed = {row["set"]: only(row, *facts) for row in run("sets", "--json").record["sets"]}
    assert only(listed, "ZZZ", "ZZC", "ZZE") == released("sets")


def test_a_card_table_keeps_its_facts_and_arena_ids(run):
    arena_ids = range(900_000, 900_034)
    picks = run("pick", *arena_ids, "--set", "ZZZ", "--json").record["picks"]
    assert by_card(picks, "colors", "mana_cost", "rarity") == released("card facts")


def test_a_pick_table_keeps_its_rows(old_home):
    table = draftbot.import_picks(table_with(old_home, "pack"))
    found = {"drafts": table.drafts, "picks": table.picks, "rows": rows_of(table)[::120]}
    assert found == released("pick table")


@pytest.mark.parametrize("source", ["picks", "games"])
def test_imported_tables_give_the_same_ratings(run, old_home, source):
    shutil.rmtree(old_home / "statistics")
    cards = run("ratings", "ZZZ", "--source", source, "--json").record["cards"]
    assert by_card(cards, *FIGURES, "times_seen") == released(f"ratings from {source}")


@pytest.mark.parametrize("source", ["picks", "games"])
def test_stored_statistics_outlive_their_tables(run, old_home, source):
    shutil.rmtree(old_home / "tables")
    cards = run("ratings", "ZZZ", "--source", source, "--json").record["cards"]
    assert by_card(cards, *FIGURES, "times_seen") == released(f"statistics of {source}")


def test_a_receipt_spares_a_second_conversion(run, old_home):
    before = {path.name: path.stat().st_mtime_ns for path in old_home.glob("tables/*")}
    record = run("import", "inputs/picks.csv.gz", "inputs/games.csv.gz", "--json").record
    assert only(record, "drafts", "picks", "games", "skipped") == released("import")
    assert {
        Path(table).name: Path(table).stat().st_mtime_ns for table in record["tables"]
    } == before


@pytest.mark.parametrize("code", ["ZZZ", "ZZC"], ids=["set", "cube"])
def test_stored_boosters_deal_the_same_first_packs(run, tmp_path, code):
    log = tmp_path / "pod.jsonl"
    assert run("draft", code, "--pods", 1, "--seed", 4, "--out", log).code == 0
    opened = [row["pack"] for row in rows_of(draftbot.import_picks(log)) if not row["pick_number"]]
    assert opened == released(f"first packs of {code}")


def test_grades_are_the_same(run):
    assert by_card(run("grades", "ZZZ", "--json").record["cards"], "grade") == released("grades")


def test_card_values_move_the_predicted_win_rates(run, old_home):
    def predicted():
        picks = run("pick", *PACK[:2], "--set", "ZZC", "--json").record["picks"]
        return by_card(picks, "predicted_win_rate")

    with_values = predicted()
    shutil.rmtree(old_home / "values")
    assert predicted() != with_values


@pytest.mark.parametrize("name", ["bots", "pick-two", "arena"])
def test_a_draft_log_keeps_its_picks(name):
    rows = rows_of(draftbot.import_picks(f"logs/{name}.jsonl"))
    found = {"picks": [row["pick"] for row in rows], "last": rows[-1]}
    assert found == released(f"{name} log")


def test_a_saved_draft_is_the_one_reviewed_by_default(run):
    picks = run("review", "--think", 0, "--games", 0, "--json").record["picks"]
    assert [pick["taken"] for pick in picks] == released("saved draft")


def test_a_draft_log_keeps_its_deck(run):
    options = "--as-built", "--against", "logs/bots.jsonl", "--games", 2, "--json"
    assert run("evaluate", "logs/bots.jsonl", *options).record["deck"] == released("logged deck")


@pytest.mark.usefixtures("_either_effect_table")
def test_an_effect_table_keeps_its_support_labels(run):
    cards = run("cards", "ZZE", "--json").record["cards"]
    assert by_card(cards, "support") == released("support")


def test_an_old_effect_table_survives_loading_and_exporting(run, old_home, tmp_path):
    before = run("cards", "ZZE", "--json").record
    exported = tmp_path / "exported.json.gz"
    for options in (
        ["--load", "home/effects/ZZE.json.gz", "--export", exported],
        ["--load", exported],
    ):
        shutil.rmtree(old_home / "effects")
        assert run("cards", "ZZE", *options, "--json").record == before


@pytest.fixture(params=["version 1", "version 2"])
def _either_effect_table(request, old_home):
    """The second release stored these same cards in words."""
    if request.param == "version 2":
        shutil.copy(V2 / "home/effects/ZZE.json.gz", old_home / "effects")


def duel(deck, enemy, games=40):
    return draftbot.Advisor.for_set("ZZE").evaluate(deck, against=enemy, games=games, workers=1)


@pytest.mark.usefixtures("_either_effect_table")
@pytest.mark.parametrize(
    "card",
    ["Plodder", "Slow Leak", "Hot Coal", "Newt Nest", "Seed Pod", "Sour Idol", "Page Eater",
     "Hot Lamp", "Flag Gnome", "Rude Guest"],
)  # fmt: skip
def test_a_stored_effect_still_beats_a_deck_that_does_nothing(card):
    report = duel({card: 23, "Forest": 17}, {"Idle Rock": 23, "Forest": 17})
    assert report.win_rate > 0.9
    assert report.mean_turns < 25


@pytest.mark.usefixtures("_either_effect_table")
@pytest.mark.parametrize(
    ("card", "gets_past"), [("Paper Kite", True), ("Slipper", True), ("Plodder", False)]
)
def test_only_stored_evasion_gets_past_walls(card, gets_past):
    report = duel({card: 5, "Idle Rock": 18, "Forest": 17}, {"Tall Hedge": 28, "Forest": 12})
    assert (report.mean_turns < 40) == gets_past


def test_every_card_of_an_effect_table_plays(run):
    names = sorted(row["card"] for row in run("cards", "ZZE", "--json").record["cards"])
    lands = dict.fromkeys(["Plains", "Island", "Swamp", "Mountain", "Forest"], 4)
    decks = [Counter(names[at::6]) + Counter(lands) for at in range(6)]
    for deck, enemy in zip(decks[::2], decks[1::2], strict=True):
        report = duel(deck, enemy, games=100)
        assert report.games == 100
        assert report.abandoned_games < 10


@pytest.mark.parametrize("name", MODELS)
def test_a_pick_model_gives_the_same_probabilities(old_home, name):
    shutil.rmtree(old_home)
    advisor = draftbot.Advisor.for_set("ZZZ", model=f"models/{name}")
    found = [
        {pick.card: [pick.probability, pick.maindeck_probability] for pick in advisor.pick(*lists)}
        for lists in ([PACK], [PACK, POOL], [PACK[:3], POOL, SEEN])
    ]
    assert found == released(f"{name} model's picks")


@pytest.mark.parametrize("name", MODELS)
def test_an_installed_model_scores_the_same(run, old_home, name):
    # The release ignored these for such a model, and they count now.
    for evidence in ("statistics", "grades"):
        shutil.rmtree(old_home / evidence)
    shutil.copytree(f"models/{name}", old_home / "models" / "ZZZ")
    record = run("score", "inputs/picks.csv.gz", "--json").record
    assert only(record, "picks", "nll", "drafts_trained_on") == released(f"{name} model's score")


@pytest.mark.parametrize(
    "name",
    ["magic-value", "magic-policy", "locm-value", "locm-policy", "snap-value", "snap-policy",
     "titans-value", "titans-policy", "rftg-forecast"],
)  # fmt: skip
def test_a_game_network_plays_whole_games(run, name):
    game = name.partition("-")[0]
    options = ["--set", "ZZC"] * (game == "magic") + ["--games", 2, "--json"]
    record = run("lab", "match", game, f"learned:networks/{name}", "random", *options).record
    assert record["games"] == 2
    assert record["mean_turns"] > 1


def match(run, *arguments):
    record = run("lab", "match", *arguments, "--games", 10, "--seed", 1, "--json").record
    return only(record, "win_rate", "mean_turns")


@pytest.mark.parametrize("game", ["locm", "snap", "titans"])
def test_a_policy_network_plays_the_same_games(run, game):
    found = match(run, game, f"learned:networks/{game}-policy", "random")
    assert found == released(f"{game} policy")


def test_a_drafting_network_drafts_the_same_decks(run):
    drafters = "learned:networks/locm-drafter,random"
    assert match(run, "locm", "random", "random", "--drafters", drafters) == released(
        "locm drafter"
    )


@pytest.mark.parametrize("game", ["locm", "snap", "titans"])
def test_a_small_games_card_table_gives_the_same_games(run, game):
    found = match(run, game, "random", "random", "--cards", f"games/{game}-cards.json")
    assert found == released(f"{game} cards")


def logits_in(folder):
    from draftbot.players.rftg.nets import read_folder

    torch = pytest.importorskip("torch")
    return [
        net.to_torch()(torch.arange(len(net.names)).double().sin().sign()[None])[0].tolist()
        for net in read_folder(folder)
    ]


def test_net_files_give_the_same_logits():
    assert logits_in("networks/nets") == released("net files")


def test_net_files_play(run):
    ran = run("lab", "match", "rftg", "keldon:networks/nets", "random", "--games", 2, "--json")
    assert ran.record["games"] == 2


def test_net_files_come_back_from_torch_unchanged(tmp_path):
    from draftbot.players.rftg.nets import Net, read_folder, write_net

    pytest.importorskip("torch")
    for kind, net in zip(("eval", "role"), read_folder("networks/nets"), strict=True):
        write_net(tmp_path / f"rftg.{kind}.0.2.net", Net.from_torch(net.to_torch(), net.names))
    assert logits_in(tmp_path) == logits_in("networks/nets")


def test_a_race_network_exports_the_same_logits(run, tmp_path):
    player = "learned:networks/rftg-forecast"
    assert run("lab", "export", "rftg", "--player", player, "--out", tmp_path / "nets").code == 0
    assert logits_in(tmp_path / "nets") == released("race network")
