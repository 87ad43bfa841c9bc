"""All that is shown at the table. The terminal, the overlay and the page only lay it out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from draftbot.advisor.advice import Advice, Pack, advise
from draftbot.advisor.draft import Draft, label_of
from draftbot.advisor.evaluation import Report
from draftbot.advisor.figures import PoolView, columns_of, legend_of, pool_view
from draftbot.advisor.game_view import GameView
from draftbot.advisor.likely_archetypes import LikelyArchetype, archetype_lines, likely_archetypes
from draftbot.advisor.ranking import Pick
from draftbot.advisor.remarks import LastGame
from draftbot.advisor.signals import Signal, signals_of
from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_NAMES
from draftbot.cards.set_names import draft_name
from draftbot.core.errors import DraftbotError
from draftbot.core.messages import framed
from draftbot.core.records import shown
from draftbot.core.words import percent, rarity_mark
from draftbot.datasets.formats.arena_screens import Screen
from draftbot.decks.assessment import notices_of
from draftbot.decks.deck import Deck
from draftbot.decks.words import deck_contents, deck_title
from draftbot.models.context import SetContext

_LIKELY_BACK = 1 / 3
_TITLES = {
    "idle": "Waiting for a draft",
    "waiting": "Waiting for the pack",
    "picking": "Your pick",
    "finished": "The draft is over",
}
_PROMPTS = {
    "idle": "Join a draft in Arena, and each pack appears here as soon as you see it.",
    "waiting": "If Arena shows a pack that is not here, type it, with ';' between its cards.",
}


@dataclass(frozen=True)
class CardView:
    mana_cost: str
    mana_value: int
    colors: str
    type_line: str
    rarity: str
    stats: str
    """Power and toughness, or loyalty."""
    text: str
    """Its rules text where the user has fetched that, else its keywords."""
    is_land: bool
    arena_id: int | None
    picture: str
    """Its address at Scryfall, if the set was fetched."""
    arena_name: str | None

    @shown
    def rarity_mark(self) -> str:
        return rarity_mark(self.rarity)


@dataclass(frozen=True)
class DeckView:
    colors: str
    cards: dict[str, int]
    sideboard: dict[str, int]
    creatures: int
    lands: int
    curve: dict[int, int]
    arena: str
    """The list that Arena imports."""
    title: str
    contents: str
    simulation: Report | None = None


@dataclass(frozen=True)
class TableView:
    state: Literal["idle", "waiting", "picking", "finished"] = "idle"
    """No draft; between packs; a pack to pick from; a whole pool."""
    set: str = ""
    is_whole_set: bool = True
    """False for a cube or set whose list is not on hand, and which so has no guide."""
    event: str = ""
    model: str = ""
    trained_on_set: bool = False
    rests_on: str = ""
    how_to_improve: str = ""
    """A sentence each: what the advice rests on, and how to get more."""
    pack_number: int = 0
    pick_number: int = 0
    """Both count from 1."""
    pack: list[str] = field(default_factory=list)
    arena_ids: list[int] = field(default_factory=list)
    """One for each card of `pack`, if that comes from Arena's log."""
    screen: Screen = "unknown"
    """Where the player is in Arena."""
    is_typed: bool = False
    """The player typed the pack, and can correct it."""
    picks: list[Pick] = field(default_factory=list)
    """Best first."""
    unknown: list[str] = field(default_factory=list)
    """Cards of the pack that cannot be ranked."""
    take: list[str] = field(default_factory=list)
    reason: str = ""
    imagined_drafts: int = 0
    is_working: bool = False
    """A look-ahead or a simulation is still to come."""
    pool: PoolView = field(default_factory=PoolView)
    archetypes: list[LikelyArchetype] = field(default_factory=list)
    """Where the pool is heading, likeliest first."""
    signals: list[Signal] = field(default_factory=list)
    deck: DeckView | None = None
    wins: int | None = None
    losses: int | None = None
    notices: list[str] = field(default_factory=list)
    cards: dict[str, CardView] = field(default_factory=dict)
    """Every known card that the other fields name."""
    saved_as: str = ""
    saved_id: str = ""
    """Of the saved draft, for `/api/reviews`."""
    has_text: bool = True
    """False if the set's rules text is known to be nowhere on hand."""
    game: GameView | None = None
    """While one is being played. The other fields still hold the draft."""
    last_game: str = ""
    """The id of the log's latest saved game."""
    last_review: LastGame | None = None
    """Of the game that has just ended; never during a game or a draft."""

    @shown
    def heading(self) -> str:
        if self.game:
            return self.game.heading
        if self.state == "idle":
            return self.title
        place = f"pack {self.pack_number}, pick {self.pick_number}"
        if self.state == "finished":
            place = "finished" if self.wins is None else f"won {self.wins}, lost {self.losses}"
        return f"{draft_name(self.set, self.event)}: {place}"

    @shown
    def title(self) -> str:
        if self.game:
            return self.game.title
        if self.deck:
            return self.deck.title
        if self.take:
            return f"Take {' and '.join(self.take)}"
        return "No advice" if self.reason else _TITLES[self.state]

    @shown
    def activity(self) -> str:
        """What goes on while `is_working`."""
        return "Playing simulated games" if self.deck else "Looking ahead"

    @shown
    def prompt(self) -> str:
        """What the player of a live draft can do now."""
        if self.game:
            return ""
        if self.is_typed:
            return "You typed this pack. To correct it, type it again."
        return _PROMPTS.get(self.state, "")

    @shown
    def columns(self) -> dict[str, list[str]]:
        return columns_of(self.picks)

    @shown
    def legend(self) -> str:
        return legend_of(self.columns)

    @shown
    def likely_back(self) -> dict[str, str]:
        """The chance of each card that may well come back, unless it is the one to take."""
        return {
            pick.card: percent(pick.comes_back, 0)
            for pick in self.picks
            if (pick.comes_back or 0) >= _LIKELY_BACK and pick.card not in self.take
        }

    @shown
    def color_names(self) -> dict[str, str]:
        return COLOR_NAMES

    @shown
    def signal_summary(self) -> str:
        ranked = sorted(self.signals, key=lambda signal: -abs(signal.score))
        parts = [
            f"{', '.join(names)} {'looks' if len(names) == 1 else 'look'} {verdict}"
            for verdict in ("open", "cut")
            if (names := [COLOR_NAMES[s.color] for s in ranked if s.verdict == verdict])
        ]
        return "; ".join(parts) or ("Nothing clear yet" if ranked else "")

    @property
    def lines(self) -> dict[str, str]:
        """All around the pack, where there is room only for text."""
        back = "; ".join([*map(" ".join, self.likely_back.items())][:2])
        lines = self.pool.lines | archetype_lines(self.archetypes)
        lines |= {"Signals": self.signal_summary, "Back": back}
        return {title: text for title, text in lines.items() if text}


@lru_cache(maxsize=4096)
def _card_view(card: Card) -> CardView:
    front = card.front
    return CardView(
        card.mana_cost,
        card.mana_value,
        card.colors,
        front.type_line,
        card.rarity,
        f"{front.power}/{front.toughness}" if front.power else front.loyalty,
        card.text or ", ".join(card.keywords),
        card.is_land,
        max(card.arena_ids, default=None),
        card.picture,
        card.arena_name or None,
    )


def card_views(cards: Iterable[Card]) -> dict[str, CardView]:
    return {card.name: _card_view(card) for card in cards}


def deck_view(deck: Deck, simulation: Report | None = None) -> DeckView:
    counts = deck.cards, deck.sideboard, sum(card.is_creature for card in deck.main), deck.lands
    words = deck.to_arena(), deck_title(deck), deck_contents(deck)
    return DeckView(deck.colors, *counts, deck.curve, *words, simulation)


def with_texts(cards: Mapping[str, CardView], texts: Mapping[str, str]) -> dict[str, CardView]:
    return {name: replace(card, text=texts.get(name, card.text)) for name, card in cards.items()}


def _headed(context: SetContext) -> TableView:
    return TableView(
        set=context.code,
        is_whole_set=context.spec.is_whole_set,
        model=context.model.name,
        trained_on_set=context.trained_on_set,
        **context.basis._asdict(),
    )


def pack_view(context: SetContext, pack: Pack, advice: Advice) -> TableView:
    offered, pool, _ = pack.situation
    return replace(
        _headed(context),
        state="picking",
        pack_number=pack.pack_number + 1,
        pick_number=pack.pick_number + 1,
        pack=[card.name for card in offered],
        picks=advice.picks,
        take=advice.take,
        reason=advice.reason,
        imagined_drafts=advice.imagined_drafts,
        pool=pool_view(pool),
        archetypes=advice.archetypes,
        cards=card_views([*offered, *pool]),
    )


def draft_view(
    draft: Draft, advice: Advice | None = None, report: Report | None = None
) -> TableView:
    """`advice` is for the waiting pack after looking ahead, and `report` for the finished deck."""
    context, log, waiting = draft.context, draft.log, draft.waiting
    pool, notices = draft.known(log.pool), draft.notices()
    view = replace(_headed(context), state="picking" if waiting else "waiting")
    if draft.pack:
        view = pack_view(context, draft.pack, advice or advise(context, draft.pack))
    elif waiting:
        view = replace(
            view,
            reason=draft.pack_at(waiting).why_no_advice,
            cards=card_views(draft.known(waiting.pack)),
        )
    elif draft.is_finished:
        view = replace(view, state="finished")
        try:
            view = replace(
                view, deck=deck_view(draft.deck, report), cards=card_views(draft.deck.main)
            )
            # A report has them too.
            notices += [] if report else notices_of(context.evaluator, draft.deck)
        except DraftbotError as error:
            notices.append(framed("No deck: ", error.message))
    pack_number, pick_number = (-1, -1) if draft.is_finished else draft.next_place
    return replace(
        view,
        event=log.event,
        pack_number=pack_number + 1,
        pick_number=pick_number + 1,
        pack=[label_of(name) for name in waiting.pack] if waiting else [],
        is_typed=bool(waiting and waiting.turn.is_typed),
        unknown=[label_of(name) for name in draft.unknown(waiting.pack)] if waiting else [],
        pool=pool_view(pool, draft.unknown(log.pool)),
        archetypes=[] if draft.is_finished else likely_archetypes(context, pool),
        signals=signals_of(context, log.turns, draft.picks_a_turn),
        wins=log.wins,
        losses=log.losses,
        notices=notices,
        cards=view.cards | card_views(pool),
    )
