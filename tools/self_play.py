"""The parts of the bundle that come from self-play: Magic's pilot and Race for the Galaxy's."""

from dataclasses import replace

import numpy as np

from draftbot import Advisor
from draftbot.cards.store import sets_under
from draftbot.core.files.storage import BUNDLED
from draftbot.drafting.dealing import Dealer
from draftbot.drafting.field import boosters_of
from draftbot.drafting.simulation import effects_of, simulator_of
from draftbot.games.magic.pilot.retraining import TRAINING
from draftbot.games.magic.pilot.simulator import MagicEnvironment
from draftbot.lab.registry import lab_for
from draftbot.learning.lab import Request
from draftbot.learning.naming import bundled_folder
from draftbot.learning.workers import Workers
from draftbot.models.picks import saved

UNSEEN_SETS = ("BLB", "TDM", "MKM")
"""The pilot is measured on these, and so is not trained on them."""
_DECKS_A_SET = 2000


def dealt_environment(code: str) -> MagicEnvironment:
    """Its decks are dealt with no knowledge of which cards are good, so every card is seen."""
    context = Advisor.for_set(code).context
    simulator, alike = simulator_of(context), np.ones(len(context.deck_cards), np.float32)
    dealer = Dealer(context.deck_cards, boosters_of(context), effects_of(context))
    dealt = dealer.deal(_DECKS_A_SET, 0 * alike, alike, np.random.default_rng(31))
    names = np.array([card.name for card in context.deck_cards])
    return simulator.environment(simulator.decks(names[dealt.cards].tolist()))


def build_pilot() -> None:
    from draftbot.games.magic.pilot.training.iteration import ExpertIteration

    config = replace(TRAINING, games=400_000, generations=20, scripted_share=0.55, match_games=2000)
    environments = [
        dealt_environment(code) for code in sets_under(BUNDLED) if code not in UNSEEN_SETS
    ]
    ExpertIteration(environments, config, bundled_folder("magic"), Workers(), True).run()
    (bundled_folder("magic") / saved.PLOT).unlink()


def build_galaxy() -> None:
    lab_for("rftg", Request()).train(bundled_folder("rftg"))
    (bundled_folder("rftg") / saved.PLOT).unlink()
