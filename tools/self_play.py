"""The parts of the bundle that come from self-play: card values and Magic's pilot."""

from dataclasses import replace

from draftbot import Advisor
from draftbot.cards.store import sets_under
from draftbot.drafting.loop import play_league, values_from
from draftbot.drafting.simulation import SimulationConfig
from draftbot.files.storage import BUNDLED
from draftbot.games.magic.lab import MagicLab
from draftbot.games.magic.pilot.simulator import Simulator
from draftbot.games.registry import lab_for
from draftbot.learning.lab import Request
from draftbot.learning.naming import bundled_folder
from draftbot.learning.workers import Workers
from draftbot.models.evaluator.card_values import values_path, write_values
from draftbot.models.picks import saved

_VALUE_GAMES = 100_000
_PILOT_SETS = ("FDN", "DSK", "SOS")


def build_values() -> None:
    for code in sets_under(BUNDLED):
        playable = Advisor.for_set(code).playable.unaided
        league = play_league(playable, SimulationConfig(_VALUE_GAMES, seed=11))
        write_values(values_path(BUNDLED, code), values_from(playable, league))


def build_pilot() -> None:
    from draftbot.learning.training.selfplay import SelfPlay

    sets = [Advisor.for_set(code).playable for code in _PILOT_SETS]
    simulator = Simulator(
        {name: card for playable in sets for name, card in playable.effects.items()}
    )
    decks = [deck for playable in sets for deck in playable.drafted_decks(100, seed=31)]
    environment = simulator.environment(
        simulator.decks([[c.name for c in deck.main] for deck in decks])
    )
    plan = replace(MagicLab.config, games=120_000, generations=6, retained=2, match_games=800)
    SelfPlay(environment, plan, bundled_folder("magic"), Workers()).run()
    (bundled_folder("magic") / saved.PLOT).unlink()


def build_galaxy() -> None:
    lab_for("rftg", Request()).train(bundled_folder("rftg"))
    (bundled_folder("rftg") / saved.PLOT).unlink()
