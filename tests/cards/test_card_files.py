"""Which set some card files stand for, when they hold none, one or several."""

import json

import pytest

from draftbot.cards.sources import read_cards
from draftbot.cards.store import CatalogStore
from tests.invented import scryfall_card

ID_HEADER = "id,expansion,name,rarity,color_identity,mana_value,types,is_booster"


def name_of(code, number):
    return f"{code.title()} Gnome {chr(97 + number // 26)}{chr(97 + number % 26)}"


@pytest.fixture
def files(tmp_path):
    def option_for(*codes, size=150):
        options = []
        for code in codes:
            cards = [scryfall_card(name_of(code, at), set=code.lower()) for at in range(size)]
            (tmp_path / f"{code}.json").write_text(json.dumps(cards))
            options += ["--cards", tmp_path / f"{code}.json"]
        return options

    return option_for


def id_table(path, codes):
    rows = (
        f"{800_000 + at},{code},{name_of('Old', at)},common,U,3,Creature - Gnome,True"
        for at, code in enumerate(codes)
    )
    path.write_text("\n".join([ID_HEADER, *rows]))
    return path


def mtgo_log(path, packs):
    text = "Event #: 1\n"
    for number, (code, cards) in enumerate(packs, 1):
        text += f"\n------ {code} ------\n\nPack {number} pick 1:\n--> {cards[0]}\n    {cards[1]}\n"
    path.write_text(text)
    return path


def test_a_set_takes_a_bonus_sheet_from_the_files_but_not_another_whole_set(files):
    paths = [*files("AAA", "BBB"), *files("BON", size=9)][1::2]
    assert {code: len(read_cards(paths, code)) for code in ("AAA", "AAA+BBB", "MY CUBE")} == {
        "AAA": 159,
        "AAA+BBB": 309,
        "MY CUBE": 309,
    }


@pytest.mark.parametrize("codes", [["BBB"], ["AAA"], ["AAA", "BBB"]])
def test_the_cards_tell_which_of_the_files_sets_is_meant(run, files, codes):
    pack = [name_of(code, 3) for code in codes]
    assert run("pick", *pack, *files("AAA", "BBB"), "--json").record["set"] == "+".join(codes)


def test_files_do_not_displace_the_set_on_hand_that_the_cards_are_from(run, files):
    pack = [card.name for card in CatalogStore().catalog("DSK").cards[20:24]]
    added = run("pick", *pack, name_of("BON", 0), *files("BON", size=9), "--json").record
    assert (added["set"], len(added["picks"])) == ("DSK", 5)
    unrelated = run("pick", *pack, *files("AAA"), "--json")
    assert unrelated.record["picks"] == run("pick", *pack, "--json").record["picks"]
    assert "no cards of DSK" in unrelated.err


def test_a_log_of_two_sets_takes_one_from_a_file_and_one_from_those_on_hand(run, files, tmp_path):
    known = [card.name for card in CatalogStore().catalog("DSK").cards[20:22]]
    new = [name_of("AAA", at) for at in range(4)]
    log = mtgo_log(tmp_path / "log", [("AAA", new[:2]), ("AAA", new[2:]), ("DSK", known)])
    assert run("pick", "--pack", log).refused("draftbot fetch AAA")
    assert run("review", log).refused("draftbot fetch AAA")
    assert run("pick", "--pack", log, *files("AAA"), "--json").record["set"] == "AAA+DSK"
    reviewed = run("review", log, *files("AAA"), "--think", 0, "--games", 0, "--json").record
    assert (reviewed["set"], len(reviewed["picks"])) == ("AAA+DSK", 3)


def test_the_id_table_alone_gives_the_set_of_the_ids(run, tmp_path):
    table = id_table(tmp_path / "ids.csv", ["AAA"] * 9 + ["BBB"] * 5)
    assert run("pick", 800_010, 800_011, "--cards", table, "--json").record["set"] == "BBB"


def test_the_id_table_adds_ids_to_a_set_on_hand_and_keeps_its_data(tmp_path):
    card = CatalogStore().catalog("DSK").cards[20]
    (tmp_path / "ids.csv").write_text(f'{ID_HEADER}\n7,DSK,"{card.name}",common,,0,Gnome,True')
    assert read_cards([tmp_path / "ids.csv"], "DSK").find("7").features == card.features


@pytest.mark.parametrize(("at", "written"), [(0, "AAB"), (2, "QQQ"), (4, "AA"), (4, "")])
def test_a_misspelled_set_in_the_id_table_is_reported(tmp_path, caplog, at, written):
    codes = ["AAA"] * 5 + ["OTH", "AAB2", "BBB"]
    assert len(read_cards([id_table(tmp_path / "ids.csv", codes)], "AAA")) == 5
    assert not caplog.text
    codes[at] = written
    assert len(read_cards([id_table(tmp_path / "ids.csv", codes)], "AAA")) == 4
    assert f'line {at + 2}: "{name_of("Old", at)}"' in caplog.text
