"""The bundled list of cards that the referee finds at fault in the real logs."""

from pathlib import Path

from draftbot.api import referee_games
from draftbot.games.magic.disputes import write_disputed_cards
from tools.real_data import data_folder


def real_logs() -> list[Path]:
    folder = data_folder() / "formats" / "arena"
    return [folder / "games.tar.xz", folder / "premier.ECL.Player.log.gz"]


def build_disputes() -> None:
    report = referee_games(*real_logs())
    # Another card may excuse a wrong number of a card's own triggers, but "exact" must not be in doubt.
    own = {
        one.card for one in report.disagreements if one.ours.startswith(f"{one.card}: abilities")
    }
    write_disputed_cards({*report.disputed_cards, *own})
