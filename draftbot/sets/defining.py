"""Defining a set's mechanics in rules English, and forgetting such definitions."""

import logging
from collections.abc import Iterable

from draftbot.cards.catalog import Catalog
from draftbot.cards.store import CatalogStore, how_to_get_cards
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.files.storage import BUNDLED, home
from draftbot.games.magic.defined_mechanics import Definitions, defined_for, store_definitions
from draftbot.games.magic.parser.cards import faults_in_definitions
from draftbot.games.magic.parser.glossary import split_heading
from draftbot.models.forecast.stored import forecast_for, forecast_path
from draftbot.sets import forecasting
from draftbot.sets.card_support import CardSupport, support_of

log = logging.getLogger(__name__)


def redefined(catalog: Catalog, new: Definitions, forgotten: Iterable[str] = ()) -> CardSupport:
    """The set's support once these are kept for it, each in place of any of the same name.

    Raises DraftbotError, having changed nothing, if any of them is of no use.
    """
    before = defined_for(catalog.code)
    by_name = {split_heading(heading)[0]: (heading, text) for heading, text in before.items()}
    for name in forgotten:
        if not by_name.pop(split_heading(name)[0], None):
            raise DraftbotError(f'you have not defined "{name}" for {catalog.code}.')
    named = {split_heading(heading)[0]: (heading, text) for heading, text in new.items()}
    if len(named) < len(new) or "" in named:
        raise FormatError("each definition needs a name of its own.")
    after = dict((by_name | named).values())
    if new:
        _check(catalog, after, new)
    if after != before:
        store_definitions(catalog.code, after)
        _renew_forecast(catalog.code)
    return support_of(catalog)


def _check(catalog: Catalog, definitions: Definitions, new: Definitions) -> None:
    if not (cards := [card for card in catalog if card.text]):
        raise DraftbotError(
            f"a mechanic cannot be defined for {catalog.code}, whose rules text is not here.",
            how_to_get_cards(catalog.code),
        )
    problems = [
        f'"{heading}" does not compile: "{words}" cannot be read.'
        if words
        else f'no card of {catalog.code} has "{split_heading(heading)[0]}".'
        for heading, words in faults_in_definitions(cards, definitions).items()
        if heading in new
    ]
    if problems:
        raise FormatError(" ".join([*problems, "Nothing was changed."]))


def _renew_forecast(code: str) -> None:
    """The advice goes by the stored one, which rests on the old definitions."""
    is_own = forecast_path(home(), code).exists() and not forecast_path(BUNDLED, code).exists()
    if is_own and (known := forecast_for(code)):
        log.info("Forecasting %s again, with its mechanics as they now are.", code)
        forecasting.forecast(CatalogStore().catalog(code), known.games)
