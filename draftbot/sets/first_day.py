"""Playing a new set before anyone has drafted it, which rates its cards for the other models."""

import logging
from pathlib import Path

from draftbot.cards.store import CatalogStore
from draftbot.drafting.loop import play_league, values_from
from draftbot.drafting.playable_set import PlayableSet
from draftbot.drafting.simulation import SimulationConfig
from draftbot.files.storage import home
from draftbot.games.magic.description import Support
from draftbot.models.evaluator.card_values import values_for, values_path, write_values
from draftbot.models.picks.model import PickModel, SetScorer

log = logging.getLogger(__name__)

_GAMES = 60_000
_FEWEST_SPELLS = 100
_LEAST_EXACT_SHARE = 0.35
_LEAST_KNOWN_SHARE = 0.9


def play_new_set(code: str, seed: int = 0) -> Path | None:
    """The file of card values, unless the set has them already or cannot usefully be played yet."""
    model, known = PickModel.for_set(code), values_for(code)
    playable = PlayableSet(SetScorer(model, CatalogStore([model.folder]).catalog(code)))
    spells = [card.name for card in playable.catalog if card.in_boosters and not card.is_land]
    if known and sum(name in known.values for name in spells) >= _LEAST_KNOWN_SHARE * len(spells):
        return None
    exact = sum(playable.effects[name].support == Support.EXACT for name in spells)
    if len(spells) < _FEWEST_SPELLS or exact < _LEAST_EXACT_SHARE * len(spells):
        log.warning(
            "Not rating %s by self-play: it has %d spells, of which %d are simulated exactly.",
            *(code, len(spells), exact),
        )
        return None
    log.info("Rating the cards of %s by self-play. --no-simulate skips this.", code)
    path = values_path(home(), code)
    write_values(path, values_from(playable, play_league(playable, SimulationConfig(_GAMES, seed))))
    return path
