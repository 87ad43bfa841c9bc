"""The public names for Keldon Jones' `.net` files; see docs/rftg.md."""

from draftbot.games.rftg.players.nets import Net, read_folder, write_net

__all__ = ["Net", "read_folder", "write_net"]
