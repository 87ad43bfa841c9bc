"""The sets and models on hand."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from draftbot.cards.catalog import Catalog
from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore, sets_under
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.storage import BUNDLED, home
from draftbot.models.evaluator.card_values import values_for
from draftbot.models.evaluator.set_fit import fit_for
from draftbot.models.forecast.stored import forecast_for
from draftbot.models.picks.basis import Basis, basis_of
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.model import GENERALIST
from draftbot.models.picks.saved import bundled_folder, installed_folder, read_manifest

_ADVICE_FOLDERS = (
    "cards", "statistics", "boosters", "effects", "values", "evaluators", "forecasts", "grades",
    "models", "mechanics",
)  # fmt: skip


@dataclass(frozen=True)
class SetOnHand:
    set: str
    cards: int
    source: str
    """`bundled`; `yours` once you have fetched or trained it; `arena` if only its database has it."""
    model: str
    """The pick model in use: `installed`, `bundled` or `generalist`."""
    has_win_rates: bool
    has_self_play: bool
    has_oracle_ids: bool
    """Draftmancer names cards by them."""


def stored_sets_stamp() -> tuple[int, ...]:
    """Changes when a file that advice depends on is written: each is renamed into its folder."""
    folders = (home() / name for name in _ADVICE_FOLDERS)
    return tuple(folder.stat().st_mtime_ns if folder.exists() else 0 for folder in folders)


def _has_self_play(code: str) -> bool:
    forecast = forecast_for(code)
    return bool(forecast and forecast.games) or values_for(code) is not None


def sets_on_hand() -> list[SetOnHand]:
    store, rows = CatalogStore(), []
    bundled = set(sets_under(BUNDLED)) - set(sets_under(home()))
    for code in store.sets():
        if (catalog := unless_damaged(partial(store.catalog, code))) is None:
            continue
        models = {"installed": installed_folder(code), "bundled": bundled_folder(code)}
        rows.append(
            SetOnHand(
                code,
                len(catalog),
                "bundled" if code in bundled else "yours",
                next((name for name, folder in models.items() if folder.exists()), "generalist"),
                any(stats.sample("gih_win_rate") for stats in statistics_for(code).values()),
                _has_self_play(code),
                sum(bool(card.oracle_id) for card in catalog) > len(catalog) / 2,
            )
        )
    return rows


def basis_for(catalog: Catalog) -> Basis:
    """What the set's advice rests on, and how to get more. It does not load the model."""
    folders = filter(Path.exists, (installed_folder(catalog.code), bundled_folder(catalog.code)))
    manifests = (unless_damaged(partial(read_manifest, folder)) for folder in folders)
    manifest = next(filter(None, manifests), None) or read_manifest(GENERALIST)
    model = installed_folder(catalog.code)
    statistics = statistics_for(catalog.code, model=model)
    fitted = fit.games if (fit := fit_for(catalog.code)) else 0
    return basis_of(manifest, catalog, evidence_for(catalog, model=model), statistics, fitted)
