import csv
import gzip
from contextlib import nullcontext

from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore, bundled_keys, sets_under
from draftbot.core.files import storage
from draftbot.core.files.storage import BUNDLED
from draftbot.drafting.boosters import boosters_for
from draftbot.games.magic.effect_tables import effects_path, read_effects
from draftbot.models.forecast.stored import forecast_for
from tools.bundled_sets import PACK_SIZES, drafts_path


def test_the_bundle_is_what_its_list_says_and_has_no_rules_text():
    assert sets_under(BUNDLED) == sorted(PACK_SIZES)
    assert list(bundled_keys()) == list(PACK_SIZES)
    for code, pack_size in PACK_SIZES.items():
        catalog = CatalogStore().catalog(code)
        names = {card.name for card in catalog}
        assert catalog.pack_size == pack_size
        assert not any(face.text for card in catalog for face in card.faces)
        assert statistics_for(code).keys() <= names
        assert read_effects(effects_path(BUNDLED, code)).keys() == names
        assert forecast_for(code).cards.keys() <= names
        assert all(sheet.keys() <= names for sheet in boosters_for(catalog).sheets.values())


def test_every_set_in_the_data_is_bundled_with_the_pack_size_of_its_drafts(real_data):
    files = [*real_data.glob("win_rates/*.csv"), *real_data.glob("picks/samples/*")]
    assert {path.name.partition(".")[0] for path in files} <= PACK_SIZES.keys()
    for code in filter(drafts_path, PACK_SIZES):
        with gzip.open(drafts_path(code), "rt", encoding="utf-8") as file:
            row = next(csv.DictReader(file))
        pack = {key[10:]: int(count) for key, count in row.items() if key.startswith("pack_card_")}
        assert sum(pack.values()) + int(row["pick_number"]) == PACK_SIZES[code]
        assert all(map(CatalogStore().catalog(code).get, pack))


def test_the_bundle_has_every_kind_of_result_in_the_data(real_data):
    results = {"gih_win_rate", "games_played", "opening_hand_win_rate", "drawn_win_rate"}
    for path in real_data.glob("win_rates/*.csv"):
        with path.open(encoding="utf-8") as file:
            columns = results.intersection(next(csv.reader(file)))
        bundled = statistics_for(path.stem).values()
        assert {name for name in columns if any(getattr(row, name) for row in bundled)} == columns


def test_bundled_cards_have_the_newer_arena_ids(real_data):
    with gzip.open(real_data / "cards" / "arena_ids.csv.gz", "rt", encoding="utf-8") as file:
        ids = {}
        for row in csv.DictReader(file):
            ids.setdefault(row["name"], set()).add(int(row["id"]))
    for code in PACK_SIZES:
        for card in CatalogStore().catalog(code):
            assert ids.get(card.name, set()) <= set(card.arena_ids), (code, card.name)


def test_building_one_set_writes_only_its_files_and_the_index(real_data, tmp_path, monkeypatch):
    from tools.bundle import PARTS_OF_A_SET

    written = {}

    def elsewhere(path):
        return nullcontext(written.setdefault(path, tmp_path / str(len(written))))

    monkeypatch.setattr(storage, "atomic_file", elsewhere)
    # A file that would not change is not written, so give each another date.
    compress = gzip.compress
    monkeypatch.setattr(gzip, "compress", lambda content, mtime: compress(content, mtime=1))
    for part in ("cards", "statistics", "effects", "boosters"):
        PARTS_OF_A_SET[part](["HOB"])
    assert {path.name for path in written} == {"HOB.json.gz", "card_index.json.gz"}
    for path, rebuilt in written.items():
        assert gzip.decompress(rebuilt.read_bytes()) == gzip.decompress(path.read_bytes())
