"""The evaluator's verdict between decks: those that a person names, and other builds of a pool."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError
from draftbot.core.messages import framed
from draftbot.core.records import HIDDEN, Row, shown
from draftbot.core.words import named, points, points_span
from draftbot.decks.assessment import DeckList, notices_of
from draftbot.decks.build_options import BuildOptions
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import DECK_SIZE, Deck
from draftbot.drafting.limit import Limit
from draftbot.drafting.results import Paired
from draftbot.models.context import SetContext
from draftbot.models.evaluator.model import Evaluator, differences_from_first, win_rate_estimate

YOUR_DECK = "your deck"
MOST_COMPARED = 12
"""With games."""
OPPONENTS = {"draft": "drafted decks", "sealed": "sealed decks", "deck": "that deck"}

Interval = tuple[float, float]


@dataclass(frozen=True, eq=False)
class _Rival(DeckList):
    """A deck beside the first of several."""

    predicted_win_rate: float
    predicted_interval: Interval
    difference: float
    """In expected real win rate."""
    difference_interval: Interval
    verdict: str
    added: dict[str, int]
    removed: dict[str, int]

    @shown
    def outcome(self) -> str:
        gap = f"{points(self.difference)} points ({points_span(self.difference_interval)})"
        return f"{gap}; {self.verdict}"

    @shown
    def changes(self) -> dict[str, str]:
        """Empty for the same cards."""
        changes = {"In": named(self.added), "Out": named(self.removed)}
        return changes if self.added or self.removed else {}


@dataclass(frozen=True, eq=False)
class OtherBuild(Paired, _Rival):
    build: str = ""
    """What sets it apart."""
    has_harder_mana: bool = field(default=False, metadata=HIDDEN)

    @shown
    def outcome(self) -> str:
        is_tie = self.has_harder_mana and self.difference > 0 and self.verdict != "better"
        return super().outcome + ", and a tie goes to the simpler mana" * is_tie

    @property
    def headline(self) -> str:
        return f"Other build, {self.build}: {self.outcome}."


@dataclass(frozen=True, eq=False)
class ComparedDeck(Paired, _Rival):
    """Its `interval` is that of `difference`."""

    win_rate_interval: Interval | None = None


@displayed(
    "set summary best leader games", "decks", "predicted_win_rate difference interval verdict"
)
@dataclass(frozen=True, eq=False)
class Comparison(Row):
    set: str
    model: str
    decks: list[ComparedDeck]
    """In the order given."""
    best: int | None
    """None if no deck is clearly ahead of all that differ from it. Of copies, the first."""
    leader: int
    """The deck with the highest estimate, however slight its lead."""
    games: int
    field: str
    evidence: list[str]
    rests_on: str
    notices: list[str]
    names: list[str]
    """One for each deck."""

    @shown
    def summary(self) -> str:
        if not any(deck.changes for deck in self.decks):
            return "These are the same cards."
        cards = self.decks[self.leader].deck
        name, *copies = (
            name for name, row in zip(self.names, self.decks, strict=True) if row.deck == cards
        )
        name += f" (the same cards as {', '.join(copies)})" if copies else ""
        if self.best is None:
            return f"Too close to call; {name} has the highest estimate."
        return f"The best is {name}."


def compare(
    context: SetContext,
    decks: Sequence[Deck],
    limit: Limit,
    sealed: bool | None = None,
    names: Sequence[str] = (),
) -> Comparison:
    """Any games are a detail, and have no part in the verdict."""
    if len(decks) < 2 or (limit.games and len(decks) > MOST_COMPARED):
        raise DraftbotError(
            f"give from 2 to {MOST_COMPARED} decks to compare, not {len(decks)}."
            + " Any number can be compared without games." * (len(decks) > MOST_COMPARED)
        )
    evaluator = context.evaluator
    is_sealed = any(deck.is_sealed for deck in decks) if sealed is None else sealed
    logits, errors = evaluator.judged([deck.main for deck in decks])
    # A copy of a deck is no rival to it.
    lists = [deck.cards for deck in decks]
    order = sorted({lists.index(cards) for cards in lists}, key=lambda at: (-logits[at], at))
    _, *behind = differences_from_first(logits[order], errors[order])
    played = [Paired()] * len(decks)
    if limit.games:
        from draftbot.drafting.matches import play_each  # noqa: PLC0415 (Numba)

        played = play_each(context, decks, limit, is_sealed)
    return Comparison(
        context.code,
        context.model.name,
        decks=[
            ComparedDeck(
                **vars(rival),
                **vars(replace(games, interval=rival.difference_interval)),
                win_rate_interval=games.interval,
            )
            for rival, games in zip(_rivals(evaluator, decks), played, strict=True)
        ],
        best=order[0] if behind and all(gap.verdict == "worse" for gap in behind) else None,
        leader=order[0],
        games=limit.games,
        field="sealed" if is_sealed else "draft",
        evidence=evaluator.sources,
        rests_on=context.deck_basis,
        names=[names[at] if at < len(names) else f"deck {at + 1}" for at in range(len(decks))],
        notices=[
            framed(f"Deck {number}: ", notice)
            for number, deck in enumerate(decks, 1)
            for notice in notices_of(evaluator, deck)
        ],
    )


def other_builds(context: SetContext, deck: Deck, played: Sequence[str] = ()) -> dict[str, Deck]:
    """What a deck is compared with: other builds of its pool, and the deck that was `played`."""
    others, pool = deck.alternatives, [*deck.main, *deck.spare]
    options = deck.options or BuildOptions()
    if not others and deck.spare and not deck.is_built and options.can_be_met(pool):
        builder, whole = builder_of(context), [deck] * (len(deck.main) == DECK_SIZE)
        built = builder.build(pool, options, *whole)
        others = built.alternatives if built.cards == deck.cards else built.with_alternatives()
        is_listed = deck.main_colors in (other.colors for other in others.values())
        if not is_listed and (plain := builder.plain_build(deck)):
            others = {**others, plain.colors: plain}
    yours = Deck(tuple(filter(None, map(context.deck_cards.get, played))))
    if len(yours.main) == len(played) >= DECK_SIZE:
        others = {label: other for label, other in others.items() if other.cards != yours.cards}
        others = {**others, YOUR_DECK: yours.from_pool(c for c in pool if not c.is_basic_land)}
    return {label: other for label, other in others.items() if other.cards != deck.cards}


def rated_builds(
    evaluator: Evaluator, deck: Deck, others: Mapping[str, Deck], played: Sequence[Paired] = ()
) -> list[OtherBuild]:
    """Against this deck, best first. `played` are their games, if any."""
    _, *rivals = _rivals(evaluator, [deck, *others.values()])
    rows = [
        OtherBuild(
            **vars(rival),
            **vars(games),
            build=label,
            has_harder_mana=len(rival.colors) > len(deck.colors),
        )
        for label, rival, games in zip(
            others, rivals, played or [Paired()] * len(others), strict=True
        )
    ]
    return sorted(rows, key=lambda row: -row.difference)


def _rivals(evaluator: Evaluator, decks: Sequence[Deck]) -> list[_Rival]:
    logits, errors = evaluator.judged([deck.main for deck in decks])
    estimates = map(win_rate_estimate, logits, errors)
    return [
        _Rival(
            **vars(DeckList.of(deck)),
            predicted_win_rate=estimate.value,
            predicted_interval=estimate.interval,
            difference=gap.value,
            difference_interval=gap.interval,
            verdict=gap.verdict,
            added=deck.changes_from(decks[0])["added"],
            removed=deck.changes_from(decks[0])["removed"],
        )
        for deck, estimate, gap in zip(
            decks, estimates, differences_from_first(logits, errors), strict=True
        )
    ]
