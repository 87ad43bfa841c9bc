"""From a game in progress to what the tracker shows of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from draftbot.advisor.game_cards import GameCards
from draftbot.advisor.game_view import GameView, Instant
from draftbot.advisor.views import CardView, card_views
from draftbot.cards.card import Card
from draftbot.cards.mana import BASIC_LANDS, COLORS, ManaCost, in_color_order
from draftbot.core.words import counted
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.datasets.arena_games.library import Library, library_of
from draftbot.datasets.arena_games.states import GameObject, Zone
from draftbot.datasets.formats.arena_events import kind_of
from draftbot.study.guide.card_lists import RARITIES, instant_face


class Shown(NamedTuple):
    """What the opponent showed in one of the match's earlier games."""

    cards: list[Card]
    colors: str

    @classmethod
    def of(cls, game: LoggedGame, named: GameCards) -> "Shown":
        cards = named.cards(theirs := game.opponent_cards())
        return cls([cards[id] for id in theirs], game.opponent_colors())


def track(
    game: LoggedGame, named: GameCards, earlier: Sequence[Shown] = ()
) -> tuple[GameView, dict[str, CardView]]:
    """With each card that it names."""
    state, theirs = game.state, game.opponent_cards()
    colors = _colors_of_match([game.opponent_colors(), *(shown.colors for shown in earlier[::-1])])
    library = library_of(game.deck, game.seat, state)
    cards = named.cards([*library.cards, *theirs])
    ours = [cards[id] for id in library.cards.elements()]
    chances = dict.fromkeys(left := _counts(ours), 0.0)
    for id, chance in library.chances.items():
        chances[cards[id].name] += chance
    before = Counter[Card]()
    for shown in earlier:
        before |= Counter(shown.cards)
    in_play = state.objects_in(Zone.BATTLEFIELD, game.opponent)
    untapped = [_colors_made(it) for it in in_play if it.is_land and not it.is_tapped]
    instants = sorted(_instants(named, colors.upper(), untapped), key=_commonest_of_cheapest)
    view = GameView(
        id=game.id,
        set=named.set_code,
        event=kind_of(game.event),
        turn=state.turn.number,
        library=left,
        library_size=library.size,
        chances=chances,
        lands=sum(card.is_land for card in ours),
        land_chance=min(sum(library.chances[id] for id in library.cards if cards[id].is_land), 1.0),
        unknown_cards=sum(not card.front.type_line for card in ours),
        top=[cards[id].name for id in library.top],
        bottom=[cards[id].name for id in library.bottom],
        is_certain=library.is_certain,
        doubt=_doubt(game, library),
        opponent_cards=_counts(cards[id] for id in theirs),
        earlier_cards=dict(
            Counter(_counts(before.elements())) - Counter(cards[id].name for id in theirs)
        ),
        opponent_colors=colors,
        opponent_untapped_lands=len(untapped),
        instants=instants,
    )
    listed = filter(None, (named.table.get(instant.card) for instant in instants))
    every = *cards.values(), *before, *listed
    return view, card_views(card for card in every if card.front.type_line)


def _colors_of_match(of_games: list[str]) -> str:
    """The main ones are those of the latest game that shows most, since a deck may be changed."""
    main = max((colors.rstrip(COLORS.lower()) for colors in of_games), key=len)
    others = "".join({*"".join(of_games).upper()} - {*main})
    return main + in_color_order(others).lower()


def _counts(cards: Iterable[Card]) -> dict[str, int]:
    ordered = sorted(cards, key=lambda card: (card.is_land, card.mana_value, card.name))
    return dict(Counter(card.name for card in ordered))


def _instants(named: GameCards, colors: str, untapped: list[str]) -> Iterator[Instant]:
    for card in named.table if colors else ():
        face = instant_face(card) if card.in_boosters else None
        if face and face.cost.payable_with(colors):
            is_in_reach = _can_pay(untapped, face.cost)
            yield Instant(card.name, face.mana_cost, face.cost.value, card.rarity, is_in_reach)


def _colors_made(land: GameObject) -> str:
    """Any land but a basic one is given the benefit of the doubt."""
    of_types = "".join(color for color, name in BASIC_LANDS.items() if name in land.subtypes)
    return of_types if "Basic" in land.supertypes else COLORS


def _can_pay(lands: list[str], cost: ManaCost) -> bool:
    """Each group of coloured symbols needs as many lands that can pay one of them."""
    groups = (
        group for size in range(1, len(cost.pips) + 1) for group in combinations(cost.pips, size)
    )
    return cost.value <= len(lands) and all(
        len(group) <= sum(bool({*made} & {*"".join(group)}) for made in lands) for group in groups
    )


def _commonest_of_cheapest(instant: Instant) -> tuple[int, int, str]:
    rarity = RARITIES.index(instant.rarity) if instant.rarity in RARITIES else len(RARITIES)
    return instant.mana_value, rarity, instant.card


def _doubt(game: LoggedGame, library: Library) -> str:
    if library.is_certain:
        return ""
    if not game.deck:
        return "Arena's log does not show your deck, so the cards left in it are not known."
    if (listed := library.cards.total()) != library.size:
        return (
            f"This list has {counted(listed, 'card')}, but Arena counts {library.size} in your "
            "library, so the chances may be off."
        )
    return "Arena's log has not shown every card that moved, so this list may be off."
