"""The sets and models on hand."""

from dataclasses import dataclass

from draftbot.cards.library import Library, sets_under
from draftbot.cards.statistics import statistics_for
from draftbot.models.card_values import values_for
from draftbot.models.saved import installed_folder
from draftbot.storage import BUNDLED, home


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


def sets_on_hand() -> list[SetOnHand]:
    library, rows = Library(), []
    bundled = set(sets_under(BUNDLED)) - set(sets_under(home()))
    for code in library.sets():
        catalog = library.catalog(code)
        models = {"installed": installed_folder(code), "bundled": BUNDLED / "models" / code}
        rows.append(
            SetOnHand(
                code,
                len(catalog),
                "bundled" if code in bundled else "yours",
                next((name for name, folder in models.items() if folder.exists()), "generalist"),
                any(own.gih_games for own in statistics_for(code).values()),
                values_for(code) is not None,
                sum(bool(card.oracle_id) for card in catalog) > len(catalog) / 2,
            )
        )
    return rows
