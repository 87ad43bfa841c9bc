"""Which deck to play."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from draftbot.advisor.comparison import YOUR_DECK, OtherBuild, other_builds, rated_builds
from draftbot.advisor.reading import Pool
from draftbot.cards.lists import Entry, Matcher
from draftbot.core.messages import Action, Message
from draftbot.decks.assessment import Assessment, assess
from draftbot.decks.build_options import BuildOptions
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import DECK_SIZE, Deck
from draftbot.decks.swaps import of_deck_size
from draftbot.models.context import SetContext

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BuildRequest:
    colors: str | None = None
    lands: int | None = None
    pinned: Sequence[Entry] = ()
    banned: Sequence[Entry] = ()
    optimize: bool = False
    keep_deck: bool = False
    """Whether a deck of exactly 40 cards is left as it is too, unless more is asked for."""

    @property
    def is_plain(self) -> bool:
        return self.colors is None and self.lands is None and not (self.pinned or self.banned)


@dataclass(frozen=True, repr=False, eq=False)
class Build(Assessment):
    builds: list[OtherBuild]
    gain: float | None
    """Of optimising, over the deck that was given. A pool's build is already the best."""
    gain_interval: tuple[float, float] | None


def options_of(context: SetContext, request: BuildRequest) -> BuildOptions:
    with Matcher(context.deck_cards) as matcher:
        pinned, banned = (tuple(matcher.cards(names)) for names in (request.pinned, request.banned))
    return BuildOptions(request.colors, request.lands, pinned, banned)


def build(context: SetContext, given: Pool | Deck, request: BuildRequest = BuildRequest()) -> Deck:
    """A pool's best deck. A deck of nearly 40 cards stays as it is, unless more is asked for."""
    yours = given if isinstance(given, Deck) else None
    wants_no_more = request.is_plain and not request.optimize
    if yours and wants_no_more and (request.keep_deck or len(yours.main) != DECK_SIZE):
        if not request.keep_deck:
            problem = "The list is already a deck, and is left as it is."
            log.warning(Message(problem, Action.BUILD_DECK()))
        return yours
    options = options_of(context, request)
    pool = given.cards if isinstance(given, Pool) else [*given.main, *given.spare]
    nearest = [of_deck_size(context.evaluator, yours)] if yours else []
    whole = [deck for deck in nearest if len(deck.main) == DECK_SIZE]
    deck = builder_of(context).build(pool, options, *whole)
    if yours and request.optimize and request.is_plain:
        deck = replace(deck, alternatives={**deck.alternatives, YOUR_DECK: yours})
    if yours and yours.cards == deck.cards:
        log.warning("The list is already a deck, and no other build of its cards rates higher.")
    elif yours:
        came, went = (sum(cards.values()) for cards in deck.changes_from(yours).values())
        problem = f"The list is already a deck, and was rebuilt: {went} out and {came} in."
        log.warning(Message(problem, *[Action.KEEP_DECK()] * wants_no_more))
    return deck


def described(context: SetContext, deck: Deck, is_optimized: bool = False) -> Build:
    """Its assessment, beside the other builds of its pool."""
    evaluator = context.evaluator
    gain = evaluator.difference(deck.alternatives.get(YOUR_DECK, deck).main, deck.main)
    return Build(
        **vars(assess(context, deck)),
        builds=rated_builds(evaluator, deck, other_builds(context, deck)),
        gain=gain.value if is_optimized else None,
        gain_interval=gain.interval if is_optimized else None,
    )
