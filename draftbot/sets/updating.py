"""A whole fetch in steps that each improve the advice, for a process that keeps running."""

from draftbot.core.errors import NetworkError
from draftbot.core.notices import collect_notices
from draftbot.core.progress import announce, titled
from draftbot.models.forecast.stored import forecast_for
from draftbot.scrapers.client import Client
from draftbot.sets.fetch_records import DATA_NAMES, changing_record
from draftbot.sets.fetching import Fetch
from draftbot.sets.first_day import needs_games, play_new_set


def update_set(code: str, cards_only: bool = False) -> list[str]:
    """Gives any warnings. It may be killed at any moment, and the next goes on from there."""
    with collect_notices() as warnings:
        announce(f"Fetching the cards of {code}")
        fetch = Fetch(Client(), code)
        fetch.store_cards()
        if not cards_only:
            _update_figures(fetch, code)
        fetch.finish()
    return warnings


def _update_figures(fetch: Fetch, code: str) -> None:
    fetched = fetch.fetched
    if fetched.cards:
        with changing_record(code) as record:
            record.is_unfinished = True
        if not forecast_for(code):
            announce(f"Forecasting {code} from its cards")
            play_new_set(code, simulate=False)
    try:
        for kind, name in DATA_NAMES.items():
            with titled(f"Fetching the {name} of {code}"):
                fetch.dump(kind, quick=not fetch.has_whole(kind))
        _read_the_rest(fetch, "game")
    except NetworkError:
        # The forecast is all that the advice may have for a while.
        _forecast(fetch)
        raise
    # Later picks change the advice less than simulated games do.
    _forecast(fetch)
    _read_the_rest(fetch, "draft")


def _read_the_rest(fetch: Fetch, kind: str) -> None:
    if kind in fetch.fetched.sampled:
        with titled(f"Fetching the rest of the {DATA_NAMES[kind]} of {fetch.fetched.code}"):
            fetch.dump(kind)


def _forecast(fetch: Fetch) -> None:
    if (fetched := fetch.fetched).cards:
        with titled(f"Rating the cards of {fetched.code}"):
            play_new_set(fetched.code, simulate=needs_games(fetched.code))
