"""Reviews of saved drafts and other logs. A finished one is kept, since it takes seconds to make."""

import logging
from collections.abc import Iterable
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any

from draftbot.advisor.jobs import Effort
from draftbot.advisor.seats import DraftResolver, Seat
from draftbot.advisor.views import CardView, DeckView
from draftbot.arena.card_database import ArenaDatabase
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.files.recovery import cached
from draftbot.core.files.storage import read_document, write_document
from draftbot.datasets.arguments import read_argument
from draftbot.study.pick_review import ReviewedPick
from draftbot.study.practice import BOTS_EVENT, EVENT
from draftbot.study.review import DeckDifference, Progress, Review, Runner, review
from draftbot.study.review_cache import advice_stamp, cache_path, digest
from draftbot.study.saved_drafts import SavedDrafts, saved_drafts

log = logging.getLogger(__name__)

KIND = "review"
VERSION = 1
USUAL_EFFORT = Effort(think=0.3, games=5000)

PathName = str | PathLike[str]


def review_draft(
    log: PathName | None = None,
    *,
    think: float = USUAL_EFFORT.think,
    games: int = USUAL_EFFORT.games,
    seed: int = 0,
    model: PathName | None = None,
    cards: Iterable[PathName] = (),
) -> Review:
    """Of a log, `LOG#2`, or by default the last saved draft. Raises DraftbotError."""
    name = last_saved() if log is None else str(log)
    files = [Path(file) for file in ([cards] if isinstance(cards, str | PathLike) else cards)]
    resolver = DraftResolver(
        None, Path(model) if model else None, files, lambda: ArenaDatabase.find(Path(name))
    )
    return kept_review(seat_in(name, resolver), Effort(think, games, seed))


def last_saved() -> str:
    if not (paths := saved_drafts()):
        raise DraftbotError("no draft has been saved yet. Name a log, or run `draftbot watch`.")
    return str(paths[-1])


def seat_in(name: str, resolver: DraftResolver) -> Seat:
    """With the advice that was shown, if the draft was followed live and saved."""
    if name != "-" and not any(
        Path(part).exists() for part in (name, name.rpartition("#")[0] or name)
    ):
        raise FormatError(f"{name}: no such file.")
    if isinstance(draft := read_argument(name, "LOG"), list):
        raise FormatError(f"{name}: not a draft log. For a list of cards, use `draftbot evaluate`.")
    seat = resolver.seat(draft)
    if resolver.database_problem:
        log.warning("%s", resolver.database_problem)
    if draft.event in (EVENT, BOTS_EVENT) or any(turn.advised for turn in draft.turns):
        return seat
    saved = SavedDrafts().saved_version(seat.draft)
    advice = {(*turn[:2], turn.taken): turn.advised for turn in saved.turns} if saved else {}
    turns = [
        turn._replace(advised=advice.get((*turn[:2], turn.taken), ())) for turn in seat.draft.turns
    ]
    return replace(seat, draft=replace(seat.draft, turns=turns))


def review_path(seat: Seat, effort: Effort) -> Path:
    """Its name changes with the draft, the effort, and whatever the advice rests on."""
    spec = seat.spec
    stamp = advice_stamp(spec.code, filter(None, [spec.model, *spec.card_files]))
    settings = float(effort.think), effort.games, effort.seed
    return cache_path(KIND, digest(seat.draft, settings, stamp, [card.name for card in spec.added]))


def kept_review(
    seat: Seat,
    effort: Effort,
    progress: Progress = lambda *_: None,
    runners: tuple[Runner, Runner] | None = None,
) -> Review:
    return cached(
        review_path(seat, effort), lambda: review(seat, effort, progress, runners), _read, _write
    )


def _write(path: Path, found: Review) -> None:
    write_document(path, KIND, VERSION, {"review": asdict(found)})


def _read(path: Path) -> Review:
    stored = read_document(path, KIND, VERSION)["review"]
    parts = {
        "picks": [ReviewedPick(**pick) for pick in stored["picks"]],
        "cards": {name: CardView(**card) for name, card in stored["cards"].items()},
        "deck": _deck(stored["deck"]),
        "your_deck": _deck(stored["your_deck"]),
    }
    if difference := stored["deck_difference"]:
        difference["interval"] = tuple(difference["interval"])
        stored["deck_difference"] = DeckDifference(**difference)
    return Review(**stored | parts)


def _deck(stored: dict[str, Any] | None) -> DeckView | None:
    if stored is None:
        return None
    stored["curve"] = {int(cost): count for cost, count in stored["curve"].items()}
    return DeckView(**stored)
