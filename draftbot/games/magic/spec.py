"""Magic's commands and options in `draftbot lab`."""

from draftbot.learning.game_spec import EXPERIMENTS, GameOption, GameSpec

SPEC = GameSpec(
    "magic",
    commands=("evolve", "discover"),
    shared_options=("card_files", "drafters", "pool"),
    options=(
        GameOption("set_code", "--set", "by default FDN.", str, "SET", EXPERIMENTS),
        GameOption(
            "smooth_hands",
            "--smooth-hands",
            "deal opening hands much as Arena's best-of-one does.",
            commands=("match",),
        ),
    ),
    drafters="imitation or random",
)
