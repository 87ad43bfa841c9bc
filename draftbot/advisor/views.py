"""All that is shown at the table. The terminal, the small window and the page each draw this."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from draftbot.advisor.advice import Advice, Pack, advise
from draftbot.advisor.draft import Draft, label_of
from draftbot.advisor.evaluation import Report
from draftbot.advisor.ranking import Pick
from draftbot.advisor.signals import Signal, signals_of
from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.core.errors import DraftbotError
from draftbot.core.messages import framed
from draftbot.decks.deck import Deck, curve_of
from draftbot.models.context import SetContext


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


@dataclass(frozen=True)
class PoolView:
    cards: dict[str, int] = field(default_factory=dict)
    """Unknown cards too, under their labels."""
    creatures: int = 0
    colors: dict[str, int] = field(default_factory=dict)
    curve: dict[int, int] = field(default_factory=dict)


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
    )


def card_views(cards: Iterable[Card]) -> dict[str, CardView]:
    return {card.name: _card_view(card) for card in cards}


def pool_view(pool: Sequence[Card], unknown: Iterable[str] = ()) -> PoolView:
    colors = Counter("".join(card.colors for card in pool))
    return PoolView(
        dict(Counter([*(card.name for card in pool), *map(label_of, unknown)])),
        sum(card.is_creature for card in pool),
        {color: colors[color] for color in COLORS},
        curve_of(pool),
    )


def deck_view(deck: Deck, simulation: Report | None = None) -> DeckView:
    creatures, lands = sum(c.is_creature for c in deck.main), sum(c.is_land for c in deck.main)
    parts = deck.colors, deck.cards, deck.sideboard
    return DeckView(*parts, creatures, lands, deck.curve, deck.to_arena(), simulation)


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
    elif draft.is_finished:
        view = replace(view, state="finished")
        try:
            view = replace(
                view, deck=deck_view(draft.deck, report), cards=card_views(draft.deck.main)
            )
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
        signals=signals_of(context, log.turns, draft.picks_a_turn),
        wins=log.wins,
        losses=log.losses,
        notices=notices,
        cards=view.cards | card_views(pool),
    )
