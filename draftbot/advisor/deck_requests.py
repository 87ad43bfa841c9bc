"""Building and evaluating the lists that a person hands in, from the terminal or over HTTP."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from draftbot.advisor.advisor import Advisor
from draftbot.advisor.report import Report, report_record
from draftbot.cards.lists import Entry, main_deck
from draftbot.drafting.deck import Deck, as_built

if TYPE_CHECKING:
    from draftbot.drafting.simulation import SimulationConfig
    from draftbot.learning.lab import Request


@dataclass(frozen=True)
class CardList:
    entries: Sequence[Entry]
    is_deck: bool = False
    """A finished deck is played unchanged; anything else is a pool to build from."""

    def deck(self, advisor: Advisor) -> Deck:
        if self.is_deck:
            return as_built(advisor.pool_of(main_deck(self.entries)))
        return advisor.playable.builder.build(advisor.pool_of(self.entries))


@dataclass(frozen=True)
class Built:
    advisor: Advisor
    deck: Deck
    figures: dict[str, Any] = field(default_factory=dict)
    """What the optimiser measured, if it ran."""

    def record(self) -> dict[str, Any]:
        deck = self.deck
        lists = {"colors": deck.colors, "deck": deck.cards, "sideboard": deck.sideboard}
        return _about(self.advisor) | lists | self.figures


@dataclass(frozen=True)
class Evaluated:
    advisor: Advisor
    report: Report
    opponents: str
    transcript: list[str]

    def record(self) -> dict[str, Any]:
        record = _about(self.advisor) | report_record(self.report)
        if self.transcript:
            record["log"] = self.transcript
        return record


def build_list(advisor: Advisor, pool: CardList, optimizer: "Request | None" = None) -> Built:
    if optimizer is None:
        return Built(advisor, pool.deck(advisor))
    from draftbot.games.magic.lab import bred_deck

    return Built(advisor, *bred_deck(advisor, advisor.pool_of(pool.entries), optimizer))


def evaluate_list(
    advisor: Advisor,
    cards: CardList,
    against: CardList | None,
    simulation: "SimulationConfig",
    with_transcript: bool = False,
) -> Evaluated:
    from draftbot.advisor import evaluation

    playable = advisor.playable
    rival = against.deck(advisor) if against else None
    deck = cards.deck(advisor)
    report = evaluation.evaluate(playable, deck, simulation, rival)
    transcript = evaluation.first_game(playable, deck, rival, simulation) if with_transcript else []
    opponents = "that deck" if rival else f"{len(playable.field)} drafted decks"
    return Evaluated(advisor, report, opponents, transcript)


def _about(advisor: Advisor) -> dict[str, Any]:
    return {"set": advisor.set_code, "model": advisor.model_name}
