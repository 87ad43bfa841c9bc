"""Each kind of stored file is cut, emptied and garbled in turn."""

import gzip
import json
import shutil
from contextlib import redirect_stdout
from io import StringIO
from typing import NamedTuple

import pytest

from draftbot import Advisor, collect_notices
from draftbot.cards.store import CatalogStore
from draftbot.cli.app import main
from draftbot.core.files.storage import BUNDLED, atomic_folder
from draftbot.drafting.field import field_of
from draftbot.games.magic.effect_tables import effects_for, effects_path, write_effects
from tests.invented import NAMES, as_csv, draft_rows, write_cards
from tests.mangling import DAMAGES
from tests.released.recorded import V1

PACK = "; ".join(NAMES[:5])
PICK = ("pick", PACK, "--set", "ZZZ")
RATINGS = ("ratings", "ZZZ", "--source", "picks")
MATCH = ("lab", "match", "magic", "learned", "random", "--set", "ZZZ", "--games", "2")
CUBE = ("draft", "MINE", "--pods", "1")


class Kind(NamedTuple):
    command: tuple
    """One that uses the file."""
    is_rebuilt: bool = False


KINDS = {
    "cards/ZZZ.json.gz": Kind(PICK),
    "cards/MINE.json.gz": Kind(CUBE),
    "boosters/MINE.json.gz": Kind(CUBE),
    "statistics/ZZZ.json.gz": Kind(PICK),
    "grades/ZZZ.json": Kind(("grades", "ZZZ")),
    "values/ZZC.json.gz": Kind(("pick", PACK, "--set", "ZZC")),
    "effects/MINE.json.gz": Kind(("cards", "MINE")),
    "models/DSK/manifest.json": Kind(("pick", "Glimmerburst", "--set", "DSK")),
    "models/DSK/pick.onnx": Kind(("pick", "Glimmerburst", "--set", "DSK")),
    "forecasts/MINE.json.gz": Kind(("pick", PACK, "--set", "MINE")),
    "pilots/ZZZ/manifest.json": Kind(MATCH),
    "pilots/ZZZ/weights.safetensors": Kind(MATCH),
    "tables/*.parquet": Kind(RATINGS, is_rebuilt=True),
    "imports/*.json": Kind(("import", "picks.csv"), is_rebuilt=True),
    "fields/*.safetensors": Kind((*PICK, "--think", "0.01"), is_rebuilt=True),
    "drafts/*.jsonl": Kind(("pick", "--pack", "home/drafts/2026-03-14-ZZZ-93653725.jsonl")),
}


def answer_of(*arguments):
    with redirect_stdout(StringIO()) as out, pytest.raises(SystemExit) as ended:
        main([*arguments, "--json"])
    assert not ended.value.code, arguments
    return comparable(out.getvalue())


def comparable(out):
    """Without what depends on the clock, or tells of the damage."""
    record = json.loads(out.splitlines()[-1])
    if "picks" in record and isinstance(record["picks"], list):
        return {pick["card"]: pick["probability"] for pick in record["picks"]}
    return {key: value for key, value in record.items() if key != "notices"}


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    """A folder whose `home` holds every kind, and each command's answer there."""
    folder = tmp_path_factory.mktemp("stocked")
    home = folder / "home"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRAFTBOT_HOME", str(home))
        patch.chdir(folder)
        shutil.copytree(V1 / "home", home, ignore=shutil.ignore_patterns("tables", "imports"))
        (folder / "picks.csv").write_text(as_csv(draft_rows(6)), encoding="utf-8")
        (folder / "cube.txt").write_text("\n".join(NAMES), encoding="utf-8")
        answer_of("import", "picks.csv")
        answer_of("fetch", "mine", "--list", "cube.txt", "--cards", str(write_cards(folder / "c")))
        write_effects(effects_path(home, "MINE"), "MINE", effects_for(CatalogStore().get("MINE")))
        with atomic_folder(home / "models" / "DSK") as model:
            shutil.copytree(BUNDLED / "models" / "generalist", model, dirs_exist_ok=True)
        with atomic_folder(home / "pilots" / "ZZZ") as pilot:
            shutil.copytree(BUNDLED / "players" / "magic", pilot, dirs_exist_ok=True)
        answer_of("ratings", "MINE", "--source", "forecast", "--games", "0", "--install")
        commands = dict.fromkeys(kind.command for kind in KINDS.values())
        return folder, {command: answer_of(*command) for command in commands}


@pytest.fixture
def answers(stocked, monkeypatch, tmp_path):
    """The home is the stocked one, and is put back afterwards."""
    folder, answers = stocked
    shutil.copytree(folder / "home", tmp_path / "sound")
    monkeypatch.setenv("DRAFTBOT_HOME", str(folder / "home"))
    monkeypatch.chdir(folder)
    yield answers
    shutil.rmtree(folder / "home")
    shutil.copytree(tmp_path / "sound", folder / "home")


def damage(pattern, how, stocked):
    path, *_ = sorted((stocked[0] / "home").glob(pattern))
    path.write_bytes(DAMAGES[how](path.read_bytes()))
    return path


@pytest.mark.parametrize("how", DAMAGES)
@pytest.mark.parametrize("pattern", KINDS)
def test_a_damaged_file_is_rebuilt_or_named_with_its_remedy(run, stocked, answers, pattern, how):
    path, (command, is_rebuilt) = damage(pattern, how, stocked), KINDS[pattern]
    ran = run(*command, "--json")
    assert path.name in ran.err
    if is_rebuilt:
        assert "being rebuilt" in ran.record["notices"][0]
        assert comparable(ran.out) == answers[command]
        assert "rebuilt" not in run(*command).err
    else:
        assert ran.code == 2 or path.name in " ".join(ran.record["notices"])
        remedies = ("Delete it", "uninstall", "make it again")
        assert pattern.startswith("drafts") or any(remedy in ran.err for remedy in remedies)


def test_damaged_files_harm_nothing_else(run, stocked, answers):
    commands = [("pick", "Stock Up", "Tome Blast", "--json"), ("sets", "--json")]
    pick = run(*commands[0])
    for pattern in KINDS:
        damage(pattern, "cut", stocked)
    pick_now, sets = (run(*command) for command in commands)
    assert pick_now.record["picks"] == pick.record["picks"]
    assert (sets.code, '"SOS"' in sets.out, "MINE.json.gz" in sets.err) == (0, True, True)


def test_an_effect_table_in_the_home_is_checked_as_a_loaded_one_is(run, stocked, answers):
    shutil.copy(effects_path(BUNDLED, "SOS"), stocked[0] / "home/effects/MINE.json.gz")
    assert run("cards", "MINE").refused("MINE.json.gz: its cards are not those of MINE", "Delete")


def test_a_damaged_field_of_opponents_is_drafted_again(stocked, answers, monkeypatch):
    def field():
        return [deck.cards for deck in field_of(Advisor.for_set("MINE").context)]

    monkeypatch.setattr("draftbot.drafting.field.FIELD_PODS", 1)
    sound = field()
    for how in DAMAGES:
        damage("fields/MINE*.json.gz", how, stocked)
        with collect_notices() as notices:
            assert field() == sound
        assert "being rebuilt" in notices[0]


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("cards/MINE.json.gz", {"pack_size": 0}),
        ("cards/MINE.json.gz", {"cards": []}),
        ("boosters/MINE.json.gz", {"sheets": {"cube": {"Ebb": "many"}}}),
        ("boosters/MINE.json.gz", {"layouts": [[1, None]]}),
    ],
)
def test_a_sound_file_with_impossible_values_is_named(run, stocked, answers, name, change):
    path = stocked[0] / "home" / name
    document = json.loads(gzip.decompress(path.read_bytes())) | change
    path.write_bytes(gzip.compress(json.dumps(document).encode()))
    assert run(*CUBE).refused(path.name, "damaged", "draftbot fetch MINE")
