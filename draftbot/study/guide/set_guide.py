"""Putting a set's guide together."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, ClassVar

from draftbot.advisor.resolver import Resolver
from draftbot.advisor.views import CardView, card_views, with_texts
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import some_of
from draftbot.cards.mana import COLORS
from draftbot.cards.store import how_to_get_cards, how_to_get_results
from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.messages import Message, framed
from draftbot.core.notices import collect_notices
from draftbot.core.records import HIDDEN, Row
from draftbot.core.words import counted, rarity_name
from draftbot.models.forecast.stored import INEXACT, Forecast, forecast_for
from draftbot.sets.forecasting import forecast as new_forecast
from draftbot.study.guide.archetypes import ArchetypeGuide, archetype_guides
from draftbot.study.guide.card_lists import (
    COLOR_GROUPS,
    RARITIES,
    TYPES,
    Misjudged,
    Tier,
    Trick,
    color_group,
    misjudged,
    pick_order,
    tiers_of,
    tricks_of,
)
from draftbot.study.guide.ratings import ratings_of
from draftbot.study.guide.search import one_card

log = logging.getLogger(__name__)

SOURCES = ("results", "forecast")


@dataclass(frozen=True, eq=False)
class CardFacts(CardView, Row):
    """With the figures of its `Tier`, if it has one."""

    card: str
    key_in: list[str]
    taken: str | None
    """`too early` or `too late`."""
    grade: str | None = None
    source: str | None = None
    win_rate: float | None = None
    interval: tuple[float, float] | None = None
    games: int = 0
    average_pick: float | None = None
    types: list[str] = field(default_factory=list)
    by_colors: dict[str, float] = field(default_factory=dict)
    is_fitted: bool = False
    gih_win_rate: float | None = None
    is_exact: bool = False
    summary: str = "It has no results and no forecast."


@displayed("set source archetypes tiers tricks", "tiers", "card grade colors rarity win_rate games")
@dataclass(frozen=True)
class Guide:
    set: str
    source: str
    """Of most cards' win rates: `results`, `forecast`, or `none`."""
    basis: list[str]
    """What each part rests on, in sentences."""
    archetypes: list[ArchetypeGuide]
    tiers: list[Tier]
    too_early: list[Misjudged]
    too_late: list[Misjudged]
    tricks: list[Trick]
    cards: dict[str, CardView]
    has_text: bool
    notices: list[str]
    tier_of: dict[str, Tier] = field(metadata=HIDDEN, repr=False)
    """Of every rated card, however the guide is narrowed."""
    labels: ClassVar = {"tiers": "Tier list", "tricks": "Instants and flash cards to play around"}

    @property
    def archetype_groups(self) -> dict[str, list[ArchetypeGuide]]:
        """By their titles. Decks of two colours and of three are not compared with each other."""
        groups = [[*rows] for _, rows in groupby(self.archetypes, lambda row: len(row.colors))]
        titles = {2: "Colour pairs", 3: "Three-colour archetypes"}
        orders = {True: "best first", False: "too close to rank"}
        return {
            f"{titles[len(rows[0].colors)]}, {orders[bool(rows[0].ranks)]}": rows for rows in groups
        }

    @property
    def footnote(self) -> str:
        """Of the tiers' marks."""
        return f"* {INEXACT}" * any(tier.mark for tier in self.tiers)

    @property
    def misjudged(self) -> dict[str, list[Misjudged]]:
        lists = {"too early": self.too_early, "too late": self.too_late}
        return {f"People take these {when}": rows for when, rows in lists.items() if rows}

    def key_cards(self, archetype: ArchetypeGuide) -> dict[str, list[str]]:
        groups = groupby(archetype.key_cards, lambda name: self.cards[name].rarity)
        by_rarity = {f"Key {rarity_name(rarity) or 'card'}s": [*names] for rarity, names in groups}
        return ({"Signposts": archetype.signposts} if archetype.signposts else {}) | by_rarity

    def only(self, colors: str = "", rarity: str = "", type: str = "") -> "Guide":
        """With fewer tiers and tricks. `colors` are letters of WUBRG, M for gold and C for none."""
        wanted = set(colors.upper())
        if not wanted <= set(COLOR_GROUPS):
            raise DraftbotError(
                f'"{colors}" are no colours. Use letters of {"".join(COLOR_GROUPS)}.'
            )
        rarity, type = _one_of(rarity, (*RARITIES, "special")), _one_of(type, TYPES)

        def fits(row: Tier | Trick) -> bool:
            in_colors = color_group(row.colors) in wanted or (
                row.colors and set(row.colors) <= wanted
            )
            return bool(in_colors or not wanted) and rarity in ("", row.rarity)

        tiers = [tier for tier in self.tiers if fits(tier) and type in ("", *tier.types)]
        return replace(self, tiers=tiers, tricks=[*filter(fits, self.tricks)])

    def card(self, name: str) -> CardFacts:
        """All that it says of a card. Part of its name will do, or a typo. Raises DraftbotError."""
        name = one_card(Catalog(self.set, map(Card.named, self.cards)), name).name
        tier = self.tier_of.get(name)
        facts: dict[str, Any] = vars(tier) | {"summary": tier.summary} if tier else {"card": name}
        verdicts = {"too early": self.too_early, "too late": self.too_late}
        taken = next(
            (word for word in verdicts if name in [row.card for row in verdicts[word]]), None
        )
        key_in = [archetype.colors for archetype in self.archetypes if name in archetype.key_cards]
        return CardFacts(**vars(self.cards[name]) | facts, key_in=key_in, taken=taken)


def _one_of(given: str, choices: Sequence[str]) -> str:
    """Its first letters will do."""
    fitting = [choice for choice in choices if choice.startswith(given.lower())]
    if given and len(fitting) != 1:
        raise DraftbotError(f'"{given}" is none of {", ".join(choices)}.')
    return fitting[0] if given else ""


def guide(resolver: Resolver, code: str | None = None, source: str | None = None) -> Guide:
    """From real results where there are some, and else, or if `source` says so, the forecast."""
    if source not in (None, *SOURCES):
        raise DraftbotError(f'the source is "results" or "forecast", not "{source}".')
    with collect_notices() as notices:
        context = resolver.whole_set(code)
        code, catalog = context.code, context.catalog
        results = () if source == "forecast" else context.statistics.values()
        rated = sum(row.gih_win_rate is not None for row in results)
        fitted = context.fit.games if context.fit and source != "forecast" else 0
        if source == "results" and not (rated or fitted):
            raise DraftbotError(
                f"no real results of {code} are on hand.", *how_to_get_results(code)
            )
        forecast = _forecast(catalog, is_needed=rated < len(catalog) / 2)
        texts = resolver.lookup.rules_texts(catalog)
    ratings = ratings_of(context, forecast, with_results=bool(rated or fitted))
    real = sum(rating.source == "results" for rating in ratings)
    order = pick_order(ratings)
    archetypes = archetype_guides(context, ratings, forecast) if ratings else []
    tiers = tiers_of(ratings)
    named = {rating.card.name for rating in ratings}
    unrated = [card.name for card in catalog if not (card.is_basic_land or card.name in named)]
    if not ratings:
        problem = (
            f"Neither results nor a forecast of {code} are on hand, so only its tricks are listed."
        )
        notices.append(Message(problem, how_to_get_cards(code)))
    elif unrated:
        notices.append(
            f"No results or forecast for {counted(len(unrated), 'card')}: {some_of(unrated, 3)}."
        )
    return Guide(
        code,
        "results" if real > len(ratings) / 2 else "forecast" if ratings else "none",
        [*_basis(real, len(ratings), archetypes, bool(order), fitted)],
        archetypes,
        tiers,
        *misjudged(ratings, order),
        tricks_of(catalog, context.roles),
        with_texts(card_views([*map(Card.basic_land, COLORS), *catalog]), texts),
        bool(texts),
        notices,
        {tier.card: tier for tier in tiers},
    )


def _forecast(catalog: Catalog, is_needed: bool) -> Forecast | None:
    if (found := unless_damaged(lambda: forecast_for(catalog.code))) or not is_needed:
        return found
    try:
        return new_forecast(catalog, games=0, keep=False)
    except DraftbotError as error:
        log.warning(framed("No forecast: ", error.message))
        return None


def _basis(
    real: int, rated: int, archetypes: Sequence[ArchetypeGuide], has_picks: bool, fitted: int
) -> Iterable[str]:
    if real:
        rest = (
            f" The other {rated - real} have few games or none, and are forecast."
            if rated > real
            else ""
        )
        how = f", as corrected by the decks of {counted(fitted, 'game')}" * bool(fitted)
        yield f"{real} cards are graded by their real win rates when in hand{how}.{rest}"
    elif rated:
        yield (
            "Grades are a forecast from the cards alone, not real results. "
            "Which cards are taken too early or too late cannot be told from it."
        )
    yield from _basis_of_archetypes(archetypes)
    if real and not has_picks:
        yield "No picks are on hand, so which cards are taken too early or too late is not known."


def _basis_of_archetypes(archetypes: Sequence[ArchetypeGuide]) -> Iterable[str]:
    sources = {archetype.source for archetype in archetypes}
    if "results" in sources:
        yield "The colour pairs' win rates are their decks' real results."
        if len(sources) > 1:
            yield "An archetype without results of its own is estimated from its cards."
    elif "card results" in sources:
        yield (
            "No results by colour are on hand, so archetypes are estimated from their cards' "
            "results, and no card is known to do better or worse in one."
        )
    elif sources:
        yield "The archetypes' win rates are a forecast too, and a weak one: draft what is open."
