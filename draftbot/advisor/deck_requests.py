"""Building and evaluating the lists that a person hands in, from the terminal or over HTTP."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from draftbot.advisor.advisor import Advisor
from draftbot.advisor.comparison import Comparison, build_rows, compare, other_builds
from draftbot.advisor.report import Report
from draftbot.cards.lists import Cards, Entry, entries_of, main_deck, some_of
from draftbot.cards.lists.boards import Board
from draftbot.core.errors import AmbiguousCardError, DraftbotError, FormatError, UnknownCardError
from draftbot.decks.assessment import FEWEST_LANDS_IN_A_DECK, Assessment, Rows, assess
from draftbot.decks.build_options import BuildOptions
from draftbot.decks.deck import BUILDERS_DECK, DECK_SIZE, LARGEST_DECK, Deck, as_built
from draftbot.decks.swaps import optimized

if TYPE_CHECKING:
    from draftbot.drafting.simulation import SimulationConfig

log = logging.getLogger(__name__)

# A pool may list the basic lands that came in its packs, but never this many.
_BASICS_OF_A_DECK = 10


@dataclass(frozen=True)
class BuildRequest:
    colors: str | None = None
    lands: int | None = None
    pinned: Sequence[Entry] = ()
    banned: Sequence[Entry] = ()
    optimize: bool = False
    keep_deck: bool = False
    """Whether a list that is already a deck is left as it is."""

    def updated(self, line: Mapping[str, Any]) -> "BuildRequest":
        """With the `colors`, `lands`, `pin` and `ban` of a batch line. Raises FormatError."""
        colors, lands = line.get("colors", self.colors), line.get("lands", self.lands)
        if not isinstance(colors, str | None) or not isinstance(lands, int | None):
            raise FormatError('give colors as text, such as "WUb", and lands as a whole number.')
        pinned = entries_of(line["pin"], "pin") if line.get("pin") else self.pinned
        banned = entries_of(line["ban"], "ban") if line.get("ban") else self.banned
        return BuildRequest(colors, lands, pinned, banned, self.optimize)

    @property
    def is_plain(self) -> bool:
        return self.colors is None and self.lands is None and not (self.pinned or self.banned)

    def options(self, advisor: Advisor) -> BuildOptions:
        pinned, banned = (tuple(advisor.pool_of(cards)) for cards in (self.pinned, self.banned))
        return BuildOptions(self.colors, self.lands, pinned, banned)


@dataclass(frozen=True)
class CardList:
    entries: Sequence[Entry]
    is_deck: bool = False
    """A finished deck is played unchanged; anything else is a pool to build from."""

    def with_sideboard(self, entries: Sequence[Entry]) -> "CardList":
        spare = (entry._replace(board=Board.SIDE) for entry in entries)
        return replace(self, entries=[*self.entries, *spare])

    def deck(self, advisor: Advisor) -> Deck:
        if not self.is_deck:
            return advisor.playable.builder.build(advisor.pool_of(self.entries))
        main = advisor.pool_of(main_deck(self.entries))
        sideboard = [entry for entry in self.entries if entry.in_sideboard]
        known = [entry for entry in sideboard if advisor.playable.catalog.get(entry.name)]
        try:
            return as_built(main, advisor.pool_of(sideboard))
        except (UnknownCardError, AmbiguousCardError):
            # The deck itself can still be judged.
            unknown = some_of(entry.name for entry in sideboard if entry not in known)
            log.warning("Left out of the sideboard, as not in %s: %s.", advisor.set_code, unknown)
            return as_built(main, advisor.pool_of(known))

    def deck_in_progress(self, advisor: Advisor) -> Deck:
        """Of any size, as in an editor."""
        main = advisor.pool_of(main_deck(self.entries))
        return Deck(tuple(main)).from_pool(
            c for c in advisor.pool_of(self.entries) if not c.is_basic_land
        )

    def finished_deck(self, advisor: Advisor) -> Deck | None:
        """The deck that the list already is, if it has the size and the lands of one."""
        main = advisor.pool_of(main_deck(self.entries))
        lands, basics = sum(c.is_land for c in main), sum(c.is_basic_land for c in main)
        is_exact = len(main) - DECK_SIZE in (0, 1) and lands >= FEWEST_LANDS_IN_A_DECK
        if is_exact or (DECK_SIZE <= len(main) <= LARGEST_DECK and basics >= _BASICS_OF_A_DECK):
            return replace(self, is_deck=True).deck(advisor)
        return None


def given_deck(advisor: Advisor, given: Deck | Cards) -> Deck:
    """What a program passed as a finished deck."""
    cards = given.cards if isinstance(given, Deck) else given
    checked = CardList(entries_of(cards, "deck"), is_deck=True).deck(advisor)
    return given if isinstance(given, Deck) else checked


@dataclass(frozen=True)
class Built:
    advisor: Advisor
    deck: Deck
    notices: list[str] = field(default_factory=list)

    def assessment(self) -> Assessment:
        found = assess(self.advisor.evaluator, self.deck)
        return replace(found, notices=[*self.notices, *found.notices])

    def builds(self) -> Rows:
        deck = self.deck
        return build_rows(self.advisor.evaluator, deck, other_builds(self.advisor.playable, deck))

    @property
    def before_optimizing(self) -> Deck:
        return self.deck.alternatives.get(BUILDERS_DECK, self.deck)

    def record(self, simulation: "SimulationConfig | None" = None) -> dict[str, Any]:
        """An optimised deck is also played, if told how."""
        record = (
            about(self.advisor)
            | self.assessment().record()
            | {"builds": self.builds(), "is_built": self.deck.is_built}
        )
        return record | self._optimizer_figures(simulation) if simulation else record

    def _optimizer_figures(self, simulation: "SimulationConfig") -> dict[str, Any]:
        """The gain is the evaluator's. The games are a check that had no part in the choice."""
        decks = [self.before_optimizing, self.deck]
        _, after = compare_decks(self.advisor, decks, simulation).decks
        return {
            "gain": after["difference"],
            "gain_interval": after["interval"],
            "games": simulation.games,
            "win_rate": after["win_rate"],
            "interval": after["win_rate_interval"],
            "breeding_games": 0,
        }


def build_list(advisor: Advisor, pool: CardList, request: BuildRequest = BuildRequest()) -> Built:
    options = request.options(advisor)
    yours, notices = pool.finished_deck(advisor), []
    if yours and request.keep_deck:
        return Built(advisor, yours)
    deck = advisor.playable.builder.build(advisor.pool_of(pool.entries), options)
    if yours and yours.cards != deck.cards:
        gain = advisor.evaluator.difference(yours.main, deck.main).value
        if gain < 0 and request.is_plain and len(yours.main) == DECK_SIZE:
            deck = replace(yours, is_built=True, alternatives=deck.with_alternatives())
            notices.append(
                "The list is already a deck, and no other build of its cards rates higher."
            )
    if request.optimize:
        deck = optimized(advisor.evaluator, deck, options)
    if yours and yours.cards != deck.cards:
        changed = sum(deck.changes_from(yours)["removed"].values())
        notices = [
            f"The list is already a deck, and was rebuilt: {changed} of its cards went out. "
            "Evaluate it as built to judge it unchanged."
        ]
    return Built(advisor, deck, notices)


def deck_to_play(advisor: Advisor, cards: CardList, request: BuildRequest) -> Built:
    if not cards.is_deck:
        return build_list(advisor, cards, request)
    if request.optimize or not request.is_plain:
        raise DraftbotError(
            "colours, lands, pins and bans are for a pool, and this is a finished deck."
        )
    return Built(advisor, cards.deck(advisor))


@dataclass(frozen=True)
class Evaluated:
    advisor: Advisor
    report: Report
    transcript: list[str]

    def record(self) -> dict[str, Any]:
        record = about(self.advisor) | self.report.record()
        if self.transcript:
            record["log"] = self.transcript
        return record


def evaluate_list(
    advisor: Advisor,
    cards: CardList,
    against: CardList | None,
    simulation: "SimulationConfig",
    with_transcript: bool = False,
    sealed: bool | None = None,
    request: BuildRequest = BuildRequest(),
) -> Evaluated:
    from draftbot.advisor import evaluation

    playable, rival = advisor.playable, against.deck(advisor) if against else None
    built = deck_to_play(advisor, cards, request)
    deck, is_sealed = built.deck, built.deck.is_sealed if sealed is None else sealed
    report = evaluation.evaluate(playable, deck, simulation, rival, sealed=is_sealed)
    report.notices[:0] = built.notices
    transcript = []
    if with_transcript:
        transcript = evaluation.first_game(playable, deck, rival, simulation, is_sealed)
    return Evaluated(advisor, report, transcript)


def compare_decks(
    advisor: Advisor,
    decks: Sequence[Deck],
    simulation: "SimulationConfig | None",
    sealed: bool | None = None,
) -> Comparison:
    comparison = compare(advisor.evaluator, decks, sealed)
    if simulation is None:
        return comparison
    from draftbot.advisor import evaluation

    return evaluation.with_games(advisor.playable, comparison, decks, simulation)


def compare_lists(
    advisor: Advisor,
    lists: Sequence[CardList],
    simulation: "SimulationConfig | None",
    sealed: bool | None = None,
) -> Comparison:
    """A list that cannot be a deck, for its size or its lack of lands, is built as a pool."""
    decks, notices = [], []
    for number, cards in enumerate(lists, 1):
        main = advisor.pool_of(main_deck(cards.entries))
        lands = sum(card.is_land for card in main)
        is_pool = len(main) > LARGEST_DECK or (
            len(main) >= DECK_SIZE and lands < FEWEST_LANDS_IN_A_DECK
        )
        if is_pool:
            notices.append(
                f"Deck {number}: {len(main)} cards with {lands} lands is a pool, so it was built."
            )
        try:
            decks.append(replace(cards, is_deck=cards.is_deck and not is_pool).deck(advisor))
        except DraftbotError as error:
            raise DraftbotError(f"deck {number}: {error}") from error
    comparison = compare_decks(advisor, decks, simulation, sealed)
    return replace(comparison, notices=[*notices, *comparison.notices])


def about(advisor: Advisor) -> dict[str, Any]:
    return {"set": advisor.set_code, "model": advisor.model_name}
