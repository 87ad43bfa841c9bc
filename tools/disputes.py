"""The bundled list of cards that the referee finds at fault in the real logs."""

from pathlib import Path

from draftbot.api import referee_games
from draftbot.games.magic.disputes import write_disputed_cards
from tools.real_data import data_folder


def real_logs() -> list[Path]:
    folder = data_folder() / "formats" / "arena"
    return [folder / "games.tar.xz", folder / "premier.ECL.Player.log.gz"]


def build_disputes() -> None:
    write_disputed_cards(referee_games(*real_logs()).disputed_cards)
