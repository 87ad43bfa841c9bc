"""The sets and models on hand."""

from dataclasses import dataclass
from functools import partial

from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore, sets_under
from draftbot.files.recovery import unless_damaged
from draftbot.files.storage import BUNDLED, home
from draftbot.models.evaluator.card_values import values_for
from draftbot.models.forecast.stored import forecast_for
from draftbot.models.picks.saved import installed_folder


@dataclass(frozen=True)
class SetOnHand:
    set: str
    cards: int
    source: str
    """`bundled`, or `yours` once you have fetched or trained it."""
    model: str
    """The pick model in use: `installed`, `bundled` or `generalist`."""
    has_win_rates: bool
    has_self_play: bool
    has_oracle_ids: bool
    """Draftmancer names cards by them."""


def _has_self_play(code: str) -> bool:
    forecast = forecast_for(code)
    return bool(forecast and forecast.games) or values_for(code) is not None


def sets_on_hand() -> list[SetOnHand]:
    store, rows = CatalogStore(), []
    bundled = set(sets_under(BUNDLED)) - set(sets_under(home()))
    for code in store.sets():
        if (catalog := unless_damaged(partial(store.catalog, code))) is None:
            continue
        models = {"installed": installed_folder(code), "bundled": BUNDLED / "models" / code}
        rows.append(
            SetOnHand(
                code,
                len(catalog),
                "bundled" if code in bundled else "yours",
                next((name for name, folder in models.items() if folder.exists()), "generalist"),
                any(stats.gih_games for stats in statistics_for(code).values()),
                _has_self_play(code),
                sum(bool(card.oracle_id) for card in catalog) > len(catalog) / 2,
            )
        )
    return rows
