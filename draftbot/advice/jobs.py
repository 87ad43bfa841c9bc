"""The slow parts of advice at the table, as functions that a background process can run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from draftbot.advice import thinking
from draftbot.advice.advisor import Advisor, Pick
from draftbot.advice.report import report_record
from draftbot.advice.seats import Lists
from draftbot.drafting.deck import DECK_SIZE, Deck

YOUR_DECK = "your deck"


@dataclass(frozen=True)
class Effort:
    think: float
    """Seconds of looking ahead for a pick; 0 for none."""
    games: int
    """To simulate with the finished deck; 0 for none."""
    seed: int = 0


def look_ahead(
    advisor: Advisor, lists: Lists, seconds: float, seed: int, picks_a_turn: int
) -> list[Pick]:
    picks = advisor.rank(*lists)
    return thinking.think(advisor.playable, picks, lists, seconds, seed, picks_a_turn)


def prepare_to_think(advisor: Advisor) -> None:
    _ = advisor.playable.quick_picker


def prepare_to_play(advisor: Advisor) -> None:
    advisor.evaluate(advisor.playable.field[0], games=2)


def simulate(
    advisor: Advisor,
    deck: Deck,
    effort: Effort,
    played: Sequence[str] = (),
    against: Deck | None = None,
) -> dict[str, Any]:
    """Compares it with other builds of its pool, and with the deck that was `played`, if known."""
    from draftbot.advice import evaluation
    from draftbot.drafting.trial import Trial

    playable = advisor.playable
    others = playable.builder.alternatives([*deck.main, *deck.spare], deck) if deck.spare else {}
    own = Deck(tuple(filter(None, map(playable.catalog.get, played))))
    # Builds are compared shuffle for shuffle, which takes decks of one size.
    if len(own.main) == len(played) == DECK_SIZE and own.cards != deck.cards:
        others = {label: other for label, other in others.items() if other.cards != own.cards}
        others[YOUR_DECK] = own
    trial = Trial(effort.games, effort.seed)
    return report_record(evaluation.evaluate(playable, deck, others, against, trial))
