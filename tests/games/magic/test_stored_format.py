import json
from dataclasses import fields
from enum import IntEnum
from pathlib import Path

import pytest

from draftbot.core.errors import FormatError
from draftbot.core.files.storage import BUNDLED, write_document
from draftbot.games.magic import stored_format, stored_format_v1
from draftbot.games.magic.effect_tables import KIND, effects_path, read_effects, write_effects
from draftbot.games.magic.stored_format import CLASSES, LAYOUT, VOCABULARIES, from_json, to_json
from draftbot.games.magic.vocabulary import Trait, Zone

EVER_STORED = json.loads(Path(__file__).with_name("stored_words.json").read_text())
# "Flying. When this leaves the battlefield for exile, put target creature on top of its owner's
# library", as version 1 held it.
GULL_V1 = {
    "is": "CompiledCard",
    "support": "exact",
    "definition": {
        "is": "Definition",
        "label": "Gull",
        "traits": 2**11 + 2**26,
        "abilities": [
            {
                "is": "Ability",
                "kind": 2,
                "event": 2,
                "condition": [
                    {"is": "Term", "measure": 3},
                    {"is": "Term", "measure": 1, "value": 5},
                    {"is": "Term", "measure": 26},
                ],
                "targets": [{"is": "Target", "filters": [{"is": "Filter", "zones": 4}]}],
                "effects": [{"is": "Effect", "op": 10, "subject": 17}],
            }
        ],
    },
}
GULL_V2 = {
    "support": "exact",
    "definition": {
        "label": "Gull",
        "traits": ["creature", "flying"],
        "abilities": [
            {
                "kind": "triggered",
                "event": "leaves",
                "condition": [
                    {"measure": "event_amount"},
                    {"measure": "constant", "value": "exile"},
                    {"measure": "at_least"},
                ],
                "targets": [{"filters": [{"zones": ["battlefield"]}]}],
                "effects": [{"op": "move", "subject": ["target_1"], "value": "library"}],
            }
        ],
    },
}


def stored(tmp_path, version, card):
    write_document(tmp_path / "table", KIND, version, {"set": "ZZZ", "cards": {"Gull": card}})
    return read_effects(tmp_path / "table")["Gull"]


@pytest.mark.parametrize("name", VOCABULARIES)
def test_every_word_ever_stored_can_still_be_read(name):
    words = {*EVER_STORED[name], *stored_format_v1.WORDS[name].values()}
    lost = words - set(stored_format.numbers_of(name))
    assert not lost, "a renamed member needs a line in stored_format.RENAMED"


@pytest.mark.parametrize("name", VOCABULARIES)
def test_every_member_is_on_record(name):
    new = set(stored_format.numbers_of(name)) - set(EVER_STORED[name])
    assert not new, "add these to stored_words.json, so that no rename can strand them"


@pytest.mark.parametrize("part", LAYOUT)
def test_every_field_of_a_description_has_a_stored_key(part):
    attributes = {field.attribute or key for key, field in LAYOUT[part].items()}
    assert attributes == {field.name for field in fields(CLASSES[part])}


def test_version_1_migrates_to_the_same_card(tmp_path):
    gull = stored(tmp_path, 1, GULL_V1)
    assert gull.definition.traits == Trait.CREATURE | Trait.FLYING
    assert to_json(gull) == GULL_V2
    assert stored(tmp_path, 2, GULL_V2) == gull


@pytest.mark.parametrize(
    ("support", "unread"), [("exact", 0), ("approximate", 0.5), ("unsupported", 1)]
)
def test_version_2_takes_the_unread_share_from_its_label(tmp_path, support, unread):
    gull = stored(tmp_path, 2, GULL_V2 | {"support": support})
    assert (gull.unread, gull.played) == (unread, stored(tmp_path, 3, GULL_V2).definition)


@pytest.fixture
def reversed_zones(monkeypatch):
    backwards = IntEnum("Zone", [zone.name for zone in reversed(Zone)])
    caches = (stored_format.words_of, stored_format.numbers_of, stored_format._defaults)
    monkeypatch.setitem(VOCABULARIES, "zone", backwards)
    for cached in caches:
        cached.cache_clear()
    yield backwards
    for cached in caches:
        cached.cache_clear()


@pytest.mark.parametrize(("version", "card"), [(1, GULL_V1), (2, GULL_V2)])
def test_a_table_outlives_a_new_order_of_members(tmp_path, reversed_zones, version, card):
    (ability,) = stored(tmp_path, version, card).definition.abilities
    assert ability.zone == reversed_zones.BATTLEFIELD
    assert ability.effects[0].value == reversed_zones.LIBRARY
    assert ability.condition[1].value == reversed_zones.EXILE


def test_a_bundled_table_is_unchanged_by_storing_it(tmp_path):
    table = read_effects(effects_path(BUNDLED, "FDN"))
    write_effects(tmp_path / "table", "FDN", table)
    assert read_effects(tmp_path / "table") == table
    assert from_json(to_json(table["Abrade"])) == table["Abrade"]


@pytest.mark.parametrize("change", [{"traits": ["levitating"]}, {"colour": 1}, {"traits": 4}])
def test_an_unknown_word_or_key_is_damage(tmp_path, change):
    with pytest.raises(FormatError, match="damaged"):
        stored(tmp_path, 2, GULL_V2 | {"definition": GULL_V2["definition"] | change})
