from importlib import import_module
from pathlib import Path

import pytest

from draftbot import games
from draftbot.lab.registry import GAMES, LAB_MODULES
from draftbot.learning.lab import SHARED_OPTIONS, Lab

METHODS = {"show": "narrate", "evolve": "evolve", "discover": "discover"}


def test_every_game_folder_is_registered():
    assert {path.parent.name for path in Path(games.__file__).parent.glob("*/spec.py")} == set(
        GAMES
    )


@pytest.mark.parametrize("name", GAMES)
def test_a_spec_lists_exactly_what_its_lab_implements(name):
    lab, spec = import_module(LAB_MODULES[name]).LAB, GAMES[name]
    overridden = {
        command
        for command, method in METHODS.items()
        if getattr(lab, method) is not getattr(Lab, method)
    }
    assert (lab.spec, spec.name, set(spec.commands)) == (spec, name, overridden)
    assert set(spec.shared_options) <= set(SHARED_OPTIONS)


def test_no_two_games_declare_the_same_option():
    options = [option for spec in GAMES.values() for option in spec.options]
    assert len({option.flag for option in options}) == len(options)
    assert len({option.name for option in options}) == len(options)


@pytest.mark.parametrize(
    "option", [("--rules", "1.0"), ("--set", "BLB"), ("--blank-locations",), ("--deck", "Ram")]
)
def test_another_games_option_is_refused(run, option):
    refusal = run("lab", "match", "titans", "random", "random", *option)
    assert refusal.refused(option[0], "means nothing in titans")


def test_a_pilot_is_only_for_training_a_drafter(run, tmp_path):
    assert run("lab", "train", "locm", "--out", tmp_path, "--pilot", "greedy").refused("--drafter")
