"""The evaluator's verdict between decks: those that a person names, and other builds of a pool."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from draftbot.core.arrays import Doubles
from draftbot.core.errors import DraftbotError
from draftbot.decks.assessment import Rows, deck_record, notices_of
from draftbot.decks.build_options import can_build
from draftbot.decks.deck import DECK_SIZE, Deck
from draftbot.drafting.playable_set import PlayableSet
from draftbot.models.evaluator.model import Evaluator, differences_from_first, win_rate_estimate

YOUR_DECK = "your deck"
MOST_COMPARED = 12
_WITHOUT_GAMES = dict.fromkeys(
    ("win_rate", "win_rate_interval", "simulated_difference", "simulated_difference_interval")
)


@dataclass(frozen=True)
class Comparison:
    decks: Rows
    """In the order given. Each `difference` is in expected real win rate, from the first's."""
    best: int | None
    """None if no deck is clearly ahead of all the others."""
    leader: int
    """The deck with the highest estimate, however slight its lead."""
    games: int
    field: str
    evidence: list[str]
    notices: list[str]


def compare(evaluator: Evaluator, decks: Sequence[Deck], sealed: bool | None = None) -> Comparison:
    if not 2 <= len(decks) <= MOST_COMPARED:
        raise DraftbotError(f"give from 2 to {MOST_COMPARED} decks to compare, not {len(decks)}.")
    is_sealed = any(deck.is_sealed for deck in decks) if sealed is None else sealed
    logits, errors = evaluator.judged([deck.main for deck in decks])
    rows = _compared(decks, logits, errors)
    order = np.argsort(-logits, kind="stable")
    _, *behind = differences_from_first(logits[order], errors[order])
    return Comparison(
        decks=[row | {"interval": row["difference_interval"]} | _WITHOUT_GAMES for row in rows],
        best=int(order[0]) if all(gap.verdict == "worse" for gap in behind) else None,
        leader=int(order[0]),
        games=0,
        field="sealed" if is_sealed else "draft",
        evidence=evaluator.sources,
        notices=[
            f"Deck {number}: {notice}"
            for number, deck in enumerate(decks, 1)
            for notice in notices_of(evaluator, deck)
        ],
    )


def other_builds(playable: PlayableSet, deck: Deck, played: Sequence[str] = ()) -> dict[str, Deck]:
    """What a deck is compared with: other builds of its pool, and the deck that was `played`."""
    others, pool = deck.alternatives, [*deck.main, *deck.spare]
    if not others and deck.spare and not deck.is_built and can_build(pool):
        built = playable.builder.build(pool)
        others = built.alternatives if built.cards == deck.cards else built.with_alternatives()
    yours = Deck(tuple(filter(None, map(playable.catalog.get, played))))
    if len(yours.main) == len(played) >= DECK_SIZE:
        others = {label: other for label, other in others.items() if other.cards != yours.cards}
        others = {**others, YOUR_DECK: yours.from_pool(c for c in pool if not c.is_basic_land)}
    return {label: other for label, other in others.items() if other.cards != deck.cards}


def _compared(decks: Sequence[Deck], logits: Doubles, errors: Doubles) -> Rows:
    """Each deck with its estimate, and how it differs from the first."""
    rows = []
    for at, gap in enumerate(differences_from_first(logits, errors)):
        estimate = win_rate_estimate(logits[at], errors[at])
        rows.append(
            {
                "predicted_win_rate": estimate.value,
                "predicted_interval": estimate.interval,
                "difference": gap.value,
                "difference_interval": gap.interval,
                "verdict": gap.verdict,
                **decks[at].changes_from(decks[0]),
                **deck_record(decks[at]),
            }
        )
    return rows


def build_rows(evaluator: Evaluator, deck: Deck, others: Mapping[str, Deck]) -> Rows:
    """Other builds against this one, best first."""
    if not others:
        return []
    decks = [deck, *others.values()]
    _, *rows = _compared(decks, *evaluator.judged([each.main for each in decks]))
    labelled = [{"build": label} | row for label, row in zip(others, rows, strict=True)]
    return sorted(labelled, key=lambda row: -row["difference"])
