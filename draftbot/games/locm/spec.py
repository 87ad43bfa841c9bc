"""LOCM's commands and options in `draftbot lab`."""

from enum import StrEnum

from draftbot.learning.game_spec import GameOption, GameSpec


class RulesVersion(StrEnum):
    TWO_LANES = "1.2"
    CONTEST = "1.0"
    BOTH = "both"


SPEC = GameSpec(
    "locm",
    commands=("show", "evolve", "discover"),
    shared_options=("card_files", "drafters", "pool", "deck", "enemy_deck"),
    options=(
        GameOption("rules", "--rules", "by default 1.2.", RulesVersion),
        GameOption(
            "trains_drafter",
            "--drafter",
            "train a drafter for --pilot, in place of a pilot.",
            commands=("train",),
        ),
    ),
    players="max-attack and greedy",
    drafters="random, learned, learned:DIR or ranking:FILE:NAME",
)
