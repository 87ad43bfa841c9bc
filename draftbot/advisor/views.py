"""All that is shown at the table. The terminal, the small window and the page each draw this."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal

from draftbot.advisor.advisor import Advisor, Pick
from draftbot.advisor.recommendation import Lists, recommend
from draftbot.advisor.seats import Seat, label_of
from draftbot.advisor.signals import Signal, signals_of
from draftbot.advisor.turns import advice_for, later_picks
from draftbot.cards.card import Card
from draftbot.cards.lists import some_of
from draftbot.cards.mana import COLORS
from draftbot.core.errors import DraftbotError
from draftbot.decks.deck import Deck, curve_of
from draftbot.drafting.pods import PodRules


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
    simulation: dict[str, Any] | None = None
    """As `draftbot evaluate --json` prints it."""


@dataclass(frozen=True)
class TableView:
    state: Literal["idle", "waiting", "picking", "finished"] = "idle"
    """No draft; between packs; a pack to pick from; a whole pool."""
    set: str = ""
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
        "\n".join(face.text for face in card.faces if face.text) or ", ".join(card.keywords),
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


def deck_view(deck: Deck, simulation: dict[str, Any] | None = None) -> DeckView:
    creatures, lands = sum(c.is_creature for c in deck.main), sum(c.is_land for c in deck.main)
    parts = deck.colors, deck.cards, deck.sideboard
    return DeckView(*parts, creatures, lands, deck.curve, deck.to_arena(), simulation)


def _headed(advisor: Advisor) -> TableView:
    return TableView(
        set=advisor.set_code,
        model=advisor.model_name,
        trained_on_set=advisor.trained_on_set,
        rests_on=advisor.basis.rests_on,
        how_to_improve=advisor.basis.how_to_improve,
    )


def pack_view(
    advisor: Advisor,
    lists: Lists,
    picks: Sequence[Pick],
    picks_a_turn: int = 1,
    unknown: Sequence[str] = (),
) -> TableView:
    """`picks` rank the pack. Its place in the draft is told from the pool's size."""
    pack, pool, _ = lists
    later = later_picks(advisor, picks[0], lists, picks_a_turn)
    take, reason = advice_for([picks, *later], unknown, picks_a_turn)
    if len(pack) <= PodRules.for_picks_a_turn(picks_a_turn).seats * picks_a_turn:
        picks = [
            pick if pick.comes_back is None else replace(pick, comes_back=None) for pick in picks
        ]
    pack_number, made = divmod(len(pool), advisor.catalog.pack_size)
    return replace(
        _headed(advisor),
        state="picking",
        pack_number=pack_number + 1,
        pick_number=made // picks_a_turn + 1,
        pack=[card.name for card in pack],
        picks=list(picks),
        take=take,
        reason=reason,
        imagined_drafts=sum(pick.imagined_drafts for pick in picks),
        pool=pool_view(pool),
        cards=card_views([*pack, *pool]),
    )


def built_view(advisor: Advisor, deck: Deck, simulation: dict[str, Any] | None = None) -> TableView:
    cards = [*deck.main, *deck.spare]
    return replace(
        _headed(advisor),
        state="finished",
        pool=pool_view([card for card in cards if not card.is_basic_land]),
        deck=deck_view(deck, simulation),
        cards=card_views(cards),
    )


def seat_view(
    seat: Seat, picks: Sequence[Pick] = (), simulation: dict[str, Any] | None = None
) -> TableView:
    """`picks`, if given, rank the waiting pack after looking ahead."""
    advisor, draft, waiting = seat.advisor, seat.draft, seat.waiting
    pool, notices = seat.known(draft.pool), notices_of(seat)
    unknown = [label_of(name) for name in seat.unknown(waiting.pack)] if waiting else []
    view = replace(_headed(advisor), state="picking" if waiting else "waiting")
    if waiting and (lists := seat.lists(waiting))[0]:
        taken = sum(choice.turn[:2] == waiting.turn[:2] for choice in seat.choices[:-1])
        picks = picks or recommend(advisor, lists)
        view = pack_view(advisor, lists, picks, seat.picks_a_turn - taken, unknown)
    elif seat.is_finished:
        try:
            view = built_view(advisor, advisor.playable.builder.build(pool), simulation)
        except DraftbotError as error:
            view = replace(view, state="finished")
            notices.append(f"No deck: {error}")
    pack_number, pick_number = (-1, -1) if seat.is_finished else seat.next_place
    return replace(
        view,
        event=draft.event,
        pack_number=pack_number + 1,
        pick_number=pick_number + 1,
        pack=[label_of(name) for name in waiting.pack] if waiting else [],
        is_typed=bool(waiting and waiting.turn.is_typed),
        unknown=unknown,
        pool=pool_view(pool, seat.unknown(draft.pool)),
        signals=signals_of(advisor, draft.turns, seat.picks_a_turn),
        wins=draft.wins,
        losses=draft.losses,
        notices=notices,
        cards=view.cards | card_views(pool),
    )


def notices_of(seat: Seat) -> list[str]:
    draft, notices = seat.draft, []
    if draft.pool_is_partial and not draft.stated_pool:
        notices.append("The log lacks some picks, so the pool is partial and the advice is weaker.")
    if not seat.spec.is_whole_set:
        notices.append(
            "This set or cube is not on hand, so only the cards that other sets have are ranked. "
            "`draftbot fetch --help` tells how to add it."
        )
    shown = [*(seat.waiting.pack if seat.waiting else ()), *draft.pool]
    if unknown := seat.unknown(shown):
        notice = f"Unknown, and left out of the advice: {some_of(unknown, 3)}."
        if seat.spec.is_whole_set:
            notice += " `draftbot fetch SET` brings a set's newest cards."
        notices.append(notice)
    return notices
