import csv
import gzip

from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore, sets_under
from draftbot.core.files.storage import BUNDLED
from draftbot.drafting.boosters import boosters_for
from tools.bundled_sets import PACK_SIZES, drafts_path


def test_the_bundle_is_what_its_list_says_and_has_no_rules_text():
    assert sets_under(BUNDLED) == sorted(PACK_SIZES)
    for code, pack_size in PACK_SIZES.items():
        catalog = CatalogStore().catalog(code)
        names = {card.name for card in catalog}
        assert catalog.pack_size == pack_size
        assert not any(face.text for card in catalog for face in card.faces)
        assert statistics_for(code).keys() <= names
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
