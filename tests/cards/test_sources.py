import gzip
import json
import lzma

import pytest

from draftbot import FormatError
from draftbot.cards.features import FEATURE_NAMES, card_features
from draftbot.cards.sources import from_scryfall, read_cards
from draftbot.cards.store import CatalogStore
from draftbot.cards.table import read_table, write_table
from draftbot.cards.themes import SetWords
from tests.invented import NAMES, scryfall_card, set_cards

ID_TABLE = """id,expansion,name,rarity,color_identity,mana_value,types,is_booster
7,OLD,Misty Heron,common,U,3,Creature - Bird,True
8,ZZZ,A-Misty Heron,common,U,3,Creature - Bird,False
9,ZZZ,Misty Heron,token,U,0,Creature - Bird,False
"""


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"object": "list", "has_more": False, "data": set_cards()}).encode(),
        gzip.compress("\n".join(map(json.dumps, set_cards())).encode()),
        lzma.compress(json.dumps(set_cards(), indent=1).encode()),
        json.dumps(set_cards(), ensure_ascii=False).encode("utf-16"),
    ],
    ids=["page", "bulk", "xz", "utf-16"],
)
def test_every_scryfall_form_gives_the_same_cards(tmp_path, catalog, content):
    (tmp_path / "cards").write_bytes(content)
    assert read_cards([tmp_path / "cards"]).cards == catalog.cards
    assert {card.name for card in catalog} == set(NAMES)


def test_mtgjson_faces_and_printings_become_one_card(tmp_path):
    def face(uuid, side, name, other, arena_id):
        entry = {"uuid": uuid, "name": "Day Cat // Night Cat", "faceName": name, "side": side}
        entry |= {"layout": "transform", "type": "Creature — Cat", "otherFaceIds": [other]}
        return entry | {"manaCost": "{W}" * (side == "a"), "identifiers": {"mtgArenaId": arena_id}}

    cards = [face("2", "b", "Night Cat", "1", "5"), face("1", "a", "Day Cat", "2", "5")]
    cards += [face("3", "a", "Day Cat", "4", "6"), face("4", "b", "Night Cat", "3", "6")]
    (tmp_path / "set.json").write_text(json.dumps({"data": {"code": "CAT", "cards": cards}}))
    (card,) = read_cards([tmp_path / "set.json"])
    assert (card.name, card.colors, card.arena_ids) == ("Day Cat", "W", (5, 6))
    assert [face.name for face in card.faces] == ["Day Cat", "Night Cat"]


def test_the_id_table_adds_every_printing_but_no_token(tmp_path, card_file):
    (tmp_path / "ids.csv").write_text(ID_TABLE)
    assert read_cards([card_file, tmp_path / "ids.csv"]).find("Misty Heron").arena_ids == (
        7,
        8,
        900009,
    )
    assert read_cards([tmp_path / "ids.csv"], "OLD").find("7").mana_cost == "{2}{U}"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(set_cards(), indent=1)[:400], r"line \d+: cut off"),
        ('{"object": "error", "details": "No such thing"}', "No such thing"),
        ("[1, 2]", "not Scryfall cards"),
        ("hello", "line 1"),
        ("[" * 100_000, "too deeply"),
    ],
    ids=["cut", "error", "numbers", "text", "deep"],
)
def test_a_wrong_card_file_is_named(tmp_path, content, message):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(FormatError, match=rf"bad\.json.*{message}"):
        read_cards([tmp_path / "bad.json"])


def test_a_table_survives_storing(tmp_path, catalog):
    write_table(tmp_path / "t.json.gz", catalog)
    for again in (read_table(tmp_path / "t.json.gz"), read_cards([tmp_path / "t.json.gz"])):
        assert again.cards == catalog.cards
        assert [card.features for card in again] == [card.features for card in catalog]


def test_hybrid_mana_and_split_cards_allow_either_colour(catalog):
    hybrid = from_scryfall(scryfall_card("Twin", "{W/U}{B}"))
    assert [hybrid.playable_in(pair) for pair in ("WB", "UB", "WU")] == [True, True, False]
    assert [catalog.find("Ebb").playable_in(pair) for pair in ("WU", "RG", "BG")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("text", "has", "lacks"),
    [
        ("Thing deals 7 damage to target creature.", "removal", "trick"),
        (
            "Exile target creature you control, then return it to the battlefield.",
            "blink",
            "removal",
        ),
        ("Flying, ward {7}", "flying", "grants_evasion"),
        ("Create two 1/1 red Gnome creature tokens.", "gives:gnome", "wants:gnome"),
        ("Target non-Gnome creature gains flying.", "grants_evasion", "wants:gnome"),
        ("Whenever you commit a crime, Thing gains menace.", "wants:crime", "gives:crime"),
        ("Other Gnomes you control have flying.", "wants:gnome", "flying"),
        ("Whenever Thing attacks, draw seven cards, then draw a card.", "repeats_cards", "enters"),
    ],
)
def test_features_tell_what_a_card_does(text, has, lacks):
    features = card_features(from_scryfall(scryfall_card("Thing", text=text)), SetWords(("gnome",)))
    assert has in features
    assert lacks not in features


def test_the_list_of_features_is_complete():
    cards = [card for code in ("SOS", "DSK", "MH3") for card in CatalogStore().catalog(code)]
    plain = {name for card in cards for name in card.features if ":" not in name}
    assert all(name.startswith(("makes_", "fetches_")) for name in plain - set(FEATURE_NAMES))
    assert len(set(FEATURE_NAMES)) == len(FEATURE_NAMES)


def test_every_real_card_file_reads(real_data):
    paths = [path for path in real_data.glob("cards/*/*") if "not_found" not in path.name]
    assert len(paths) > 20
    for path in paths:
        assert all(card.features and card.front.type_line for card in read_cards([path]))
