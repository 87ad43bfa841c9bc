"""Titans' commands and options in `draftbot lab`."""

from draftbot.learning.game_spec import GameSpec

SPEC = GameSpec("titans", commands=("show", "discover"), shared_options=("card_files",))
