"""`fetch --quick` in steps that each improve the advice, for a process that keeps running."""

from draftbot.core.notices import collect_notices
from draftbot.core.progress import announce
from draftbot.scrapers.client import Client

_EVENT = "PremierDraft"
# Win rates help the advice most.
DUMP_KINDS = ("game", "draft")


def fetch_step(code: str, kind: str | None) -> tuple[bool, list[str]]:
    """The cards, and this kind of dump. Gives whether that is published, and any warnings."""
    from draftbot.sets.fetching import fetch_set  # noqa: PLC0415 (start-up time)

    announce(f"Fetching 17Lands' {kind} data" if kind else f"Fetching the cards of {code}")
    with collect_notices() as warnings:
        fetched = fetch_set(Client(), code, _EVENT, [kind] if kind else [], quick=True)
    return kind is not None and kind not in fetched.unpublished, warnings


def rate_by_simulation(code: str) -> list[str]:
    """Gives any warnings."""
    from draftbot.sets.first_day import play_new_set  # noqa: PLC0415 (start-up time)

    announce(f"Rating the cards of {code} by simulation")
    with collect_notices() as warnings:
        play_new_set(code)
    return warnings


def new_dumps(code: str) -> list[str]:
    """The kinds that 17Lands has published or changed since they were fetched."""
    from draftbot.sets.fetching import changed_dumps  # noqa: PLC0415 (start-up time)

    return changed_dumps(Client(), code, _EVENT)
