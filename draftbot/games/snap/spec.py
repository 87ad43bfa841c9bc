"""Snap's commands and options in `draftbot lab`."""

from draftbot.learning.game_spec import GameOption, GameSpec

SPEC = GameSpec(
    "snap",
    commands=("show", "evolve", "discover"),
    shared_options=("card_files", "pool", "deck", "enemy_deck"),
    options=(GameOption("blank_locations", "--blank-locations", "locations do nothing."),),
    players="montecarlo:N:all",
)
