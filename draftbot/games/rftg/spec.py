"""Race for the Galaxy's commands and options in `draftbot lab`."""

from draftbot.learning.game_spec import GameSpec

SPEC = GameSpec("rftg", players="keldon:DIR")
