"""Forecasting a set that was just fetched, for the pick model, the builder and the evaluator."""

import logging
from pathlib import Path

from draftbot.cards.catalog import Catalog
from draftbot.cards.statistics import groups_in, statistics_for
from draftbot.cards.store import CatalogStore
from draftbot.core.files.storage import BUNDLED, home
from draftbot.games.magic.effect_tables import effects_for
from draftbot.models.forecast.stored import forecast_path
from draftbot.sets import forecasting
from draftbot.sets.card_roles import roles_for

log = logging.getLogger(__name__)

_FEWEST_SPELLS = 100
_LEAST_EXACT_SHARE = 0.35


def needs_games(code: str) -> bool:
    """Simulated ones, until there are both real results and real picks. Picks tell no win rate."""
    return not {"win rates", "pick positions"} <= {*groups_in(statistics_for(code))}


def play_new_set(code: str, seed: int = 0, simulate: bool = True) -> Path | None:
    """The file of the set's forecast, unless that is bundled or the cards allow none."""
    if forecast_path(BUNDLED, code).exists():
        return None
    catalog = CatalogStore().catalog(code)
    roles_for(catalog)  # Now, so that the first pick need not wait for it.
    if reason := forecasting.why_unreadable(forecasting.rated_cards(catalog)):
        log.warning("Not forecasting %s: %s.", code, reason)
        return None
    forecasting.forecast(catalog, None if simulate and _is_worth_playing(catalog) else 0, seed)
    return forecast_path(home(), code)


def _is_worth_playing(catalog: Catalog) -> bool:
    spells = {card.name for card in catalog if card.in_boosters and not card.is_land}
    exact = len(spells & forecasting.exact_in(effects_for(catalog)))
    if len(spells) >= _FEWEST_SPELLS and exact >= _LEAST_EXACT_SHARE * len(spells):
        return True
    log.warning(
        "Forecasting %s without self-play: it has %d spells, of which %d are simulated exactly.",
        *(catalog.code, len(spells), exact),
    )
    return False
