"""The guide's lists of cards: tiers, cards that people misjudge, and tricks."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from draftbot.cards.card import Card, Face
from draftbot.cards.mana import COLOR_NAMES
from draftbot.core.records import shown
from draftbot.core.words import counted, percent, span
from draftbot.models.card_roles import Role, SetRoles
from draftbot.models.forecast.stored import INEXACT, Forecast
from draftbot.study.guide.ratings import Rating, Source

TYPES = (
    "creature",
    "instant",
    "sorcery",
    "artifact",
    "enchantment",
    "planeswalker",
    "battle",
    "land",
)
RARITIES = ("common", "uncommon", "rare", "mythic")
COLOR_GROUPS = COLOR_NAMES | {"M": "Multicolour", "C": "Colourless"}

_MOST_MISJUDGED = 12
_FEWEST_GAMES, _FEWEST_PAIR_GAMES = 500, 300
_LEAST_RANK_GAP = 0.2
# The first that a card has, among its roles and features. A role overrules the feature of its name.
_TRICK_KINDS = {
    "counterspell": "counterspell", Role.SWEEPER: "sweeper", Role.REMOVAL: "removal",
    "bounce": "bounce", Role.TRICK: "combat trick", Role.INTERACTION: "interaction",
    "token": "tokens", Role.CARD_DRAW: "card draw",
}  # fmt: skip


@dataclass(frozen=True)
class Tier:
    card: str
    grade: str
    """From A+ to F, against the set's other cards. C is average."""
    source: Source
    win_rate: float
    interval: tuple[float, float]
    games: int
    average_pick: float | None
    colors: str
    rarity: str
    types: list[str]
    by_colors: dict[str, float]
    """Its real win rate in each pair that has played it enough, best first."""
    is_fitted: bool
    """Whether `win_rate` is corrected by the set's games: by a fit, or for its players' skill."""
    gih_win_rate: float | None
    """As it was counted."""
    is_exact: bool
    """Whether the engine reads all of its text."""

    @property
    def mark(self) -> str:
        return "*" * (self.source == "forecast" and not self.is_exact)

    @shown
    def summary(self) -> str:
        figure = f"{percent(self.win_rate)} ({span(self.interval)})"
        if self.is_fitted:
            text = f"Rated {figure} by its decks' results."
        elif self.source == "results":
            text = f"Rated {figure}."
        else:
            text = f"Forecast to win {figure} when in hand."
        # A rating is drawn towards other evidence, so it differs from the rate that a pack shows.
        if self.games:
            games = counted(self.games, "game")
            text += f" It won {percent(self.gih_win_rate)} when in hand, from {games}."
        if self.mark:
            text += f" {INEXACT}"
        if self.average_pick:
            text += f" Taken at pick {self.average_pick:.1f} on average."
        pairs = ", ".join(f"{pair} {rate:.0%}" for pair, rate in self.by_colors.items())
        return f"{text} By pair: {pairs}." if pairs else text


@dataclass(frozen=True)
class Misjudged:
    card: str
    pick_rank: int
    """Among the set's cards, by how early people take it. 1 is first."""
    win_rank: int
    win_rate: float
    average_pick: float | None


@dataclass(frozen=True)
class Trick:
    card: str
    mana_cost: str
    """Of the face that is cast at instant speed."""
    mana_value: int
    colors: str
    rarity: str
    kind: str


def color_group(colors: str) -> str:
    return "M" if len(colors) > 1 else colors or "C"


def tiers_of(ratings: Sequence[Rating]) -> list[Tier]:
    scale = Forecast({rating.card.name: rating.estimate for rating in ratings}, {})
    return [_tier(rating, scale.grade(rating.card.name)) for rating in ratings]


def _tier(rating: Rating, grade: str) -> Tier:
    card = rating.card
    in_pairs = {
        pair: real.gih_win_rate or 0
        for pair, real in rating.real.by_colors.items()
        if real.sample("gih_win_rate") >= _FEWEST_PAIR_GAMES
        and (card.is_land or card.playable_in(pair))
    }
    return Tier(
        card.name,
        grade,
        rating.source,
        rating.win_rate,
        rating.estimate.interval,
        rating.games,
        rating.real.average_pick,
        card.colors,
        card.rarity,
        [kind for kind in TYPES if any(kind.title() in face.types for face in card.faces)],
        dict(sorted(in_pairs.items(), key=lambda item: -item[1])),
        rating.is_fitted,
        rating.real.gih_win_rate,
        rating.is_exact,
    )


def pick_order(ratings: Sequence[Rating]) -> dict[str, float]:
    """How late people take each card, by the best figure that most cards have; else empty."""
    for figure in ("average_pick", "average_last_seen", "average_seen"):
        order = {
            r.card.name: late for r in ratings if (late := getattr(r.real, figure)) is not None
        }
        if len(order) > len(ratings) / 2:
            return order
    return {}


def misjudged(
    ratings: Sequence[Rating], order: Mapping[str, float]
) -> tuple[list[Misjudged], list[Misjudged]]:
    """The cards taken too early, and those taken too late; the worst first."""
    judged = [
        r
        for r in ratings
        if r.card.name in order and r.games >= _FEWEST_GAMES and not r.card.is_land
    ]
    by_picks = sorted((rating.card.name for rating in judged), key=order.__getitem__)
    pick_ranks = {name: rank for rank, name in enumerate(by_picks, 1)}
    rows = [
        Misjudged(r.card.name, pick_ranks[r.card.name], rank, r.win_rate, r.real.average_pick)
        for rank, r in enumerate(judged, 1)
    ]
    rows.sort(key=lambda row: row.pick_rank - row.win_rank)
    # The gap must hold wherever in its interval the card's win rate lies.
    falling = [-rating.win_rate for rating in judged]
    worst, best = (
        {r.card.name: 1 + bisect_left(falling, -r.estimate.interval[end]) for r in judged}
        for end in (0, 1)
    )
    least = _LEAST_RANK_GAP * len(rows)
    early = [row for row in rows if best[row.card] - row.pick_rank >= least]
    late = [row for row in reversed(rows) if row.pick_rank - worst[row.card] >= least]
    return early[:_MOST_MISJUDGED], late[:_MOST_MISJUDGED]


def _cast_from_hand(card: Card) -> list[Face]:
    """Any other spell, such as a prepared one, is on the table for all to see."""
    beside = [face for face in card.faces[1:] if {"Adventure", "Omen"} & set(face.subtypes)]
    return [face for face in (*card.castable_faces, *beside) if face.mana_cost]


def instant_face(card: Card) -> Face | None:
    """The cheapest that can be cast from the hand on an opponent's turn."""
    instants = [face for face in _cast_from_hand(card) if "Instant" in face.types]
    flash = card.front if card.features.get("flash") else None
    return min(instants, key=lambda face: face.cost.value, default=flash)


def tricks_of(cards: Iterable[Card], roles: SetRoles) -> list[Trick]:
    """By colour, and then by mana value."""
    tricks = []
    for card in cards:
        if (face := instant_face(card)) is None:
            continue
        is_instant = "Instant" in face.types
        own = roles.of(card)
        has = {feature for feature, value in card.features.items() if value}
        has = {*own.roles, *(has - set(Role) if own.roles or own.is_complete else has)}
        does = [words for name, words in _TRICK_KINDS.items() if name in has][:1]
        kind = (
            does or ["instant"] if is_instant else [f"flash {card.front.types[-1].lower()}", *does]
        )
        tricks.append(
            Trick(
                card.name,
                face.mana_cost,
                face.cost.value,
                face.cost.colors,
                card.rarity,
                ", ".join(kind),
            )
        )
    groups = list(COLOR_GROUPS)
    return sorted(
        tricks,
        key=lambda trick: (groups.index(color_group(trick.colors)), trick.mana_value, trick.card),
    )
