"""Nothing leaves the released surface unless it is listed, and CHANGELOG.md names it."""

import re
from pathlib import Path

import pytest

from tests.released.recorded import frozen, lost
from tests.released.removals import REMOVALS, Removal

CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"
POOL = Removal("--pool", "draftbot pick", ["--pool VALUE"])


def faults_of(removal, changelog):
    name = re.compile(rf"(?<![\w-]){re.escape(removal.name)}(?![\w-])")
    if not any(map(name.search, re.findall(r"`([^`]+)`", changelog.replace("```", "")))):
        yield f"CHANGELOG.md does not name `{removal.name}`"
    for entry in removal.entries:
        if entry not in frozen(removal.part):
            yield f"no release had {entry} in {removal.part}"
        elif not name.search(entry):
            yield f"{entry} is not {removal.name}"


def test_every_removal_is_in_the_changelog():
    changelog = CHANGELOG.read_text("utf-8") if CHANGELOG.exists() else ""
    assert [fault for removal in REMOVALS for fault in faults_of(removal, changelog)] == []


@pytest.mark.parametrize(
    ("removal", "changelog", "faults"),
    [
        (POOL, "`pick --pool` is gone.", 0),
        (POOL, "`pick` takes no --pool, and `--pool-size` is new.", 1),
        (POOL._replace(entries=["--pool VALUE", "--take VALUE"]), "`--pool`", 1),
        (POOL._replace(part="draftbot sets"), "`--pool`", 1),
    ],
)
def test_a_removal_must_be_named_and_real(removal, changelog, faults):
    assert len([*faults_of(removal, changelog)]) == faults


def test_a_removal_excuses_only_its_own_entries():
    offered = frozen(POOL.part) - {"--pool VALUE", "--take VALUE"}
    assert lost(POOL.part, offered, [POOL]) == ["--take VALUE"]
    elsewhere = POOL._replace(part="draftbot lab evolve")
    assert lost(POOL.part, offered, [elsewhere]) == ["--pool VALUE", "--take VALUE"]
    with pytest.raises(AssertionError, match="still there"):
        lost(POOL.part, frozen(POOL.part), [POOL])
