"""The parts of the bundle that come from self-play: Magic's pilot and Race for the Galaxy's."""

from dataclasses import replace

from draftbot import Advisor
from draftbot.games.magic.lab import MagicLab
from draftbot.games.magic.pilot.simulator import Simulator
from draftbot.games.registry import lab_for
from draftbot.learning.lab import Request
from draftbot.learning.naming import bundled_folder
from draftbot.learning.workers import Workers
from draftbot.models.picks import saved

_PILOT_SETS = ("FDN", "DSK", "SOS")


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
