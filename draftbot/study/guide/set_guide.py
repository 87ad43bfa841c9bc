"""Putting a set's guide together."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from draftbot.advisor.advisor import Advisor, catalog_of
from draftbot.advisor.shorthand import in_full
from draftbot.advisor.views import CardView, card_views
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import some_of
from draftbot.cards.mana import COLORS
from draftbot.cards.statistics import statistics_for
from draftbot.core.errors import DraftbotError
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.notices import collect_notices
from draftbot.models.forecast.stored import Forecast, forecast_for
from draftbot.study.guide.archetypes import Archetype, archetypes_of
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

log = logging.getLogger(__name__)

PathName = str | PathLike[str]
SOURCES = ("results", "forecast")


@dataclass(frozen=True)
class Guide:
    set: str
    source: str
    """Of most cards' win rates: `results`, `forecast`, or `none`."""
    basis: list[str]
    """What each part rests on, in sentences."""
    archetypes: list[Archetype]
    tiers: list[Tier]
    too_early: list[Misjudged]
    too_late: list[Misjudged]
    tricks: list[Trick]
    cards: dict[str, CardView]
    has_text: bool
    notices: list[str]

    def record(self) -> dict[str, Any]:
        """As `guide --json` prints it."""
        return asdict(self)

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

    def card(self, name: str) -> dict[str, Any]:
        """All that it says of the card of this name, or part of one. Raises DraftbotError."""
        names = Catalog(self.set, map(Card.named, self.cards))
        name = names.find(in_full(name, names)).name
        tier = next((asdict(tier) for tier in self.tiers if tier.card == name), {"grade": None})
        verdicts = {"too early": self.too_early, "too late": self.too_late}
        taken = next(
            (word for word in verdicts if name in [row.card for row in verdicts[word]]), None
        )
        key_in = [archetype.colors for archetype in self.archetypes if name in archetype.key_cards]
        return {"card": name, **asdict(self.cards[name]), **tier, "key_in": key_in, "taken": taken}


def _one_of(given: str, choices: Sequence[str]) -> str:
    """Its first letters will do."""
    fitting = [choice for choice in choices if choice.startswith(given.lower())]
    if given and len(fitting) != 1:
        raise DraftbotError(f'"{given}" is none of {", ".join(choices)}.')
    return fitting[0] if given else ""


def set_guide(
    code: str, *, source: str | None = None, cards: PathName | Iterable[PathName] = ()
) -> Guide:
    """From real results where there are some, and else, or if `source` says so, the forecast."""
    files = [Path(name) for name in ([cards] if isinstance(cards, str | PathLike) else cards)]
    return guide_of(catalog_of(code, files), source, lambda: Advisor.for_set(code, cards=files))


def guide_of(catalog: Catalog, source: str | None, advisor: Callable[[], Advisor]) -> Guide:
    """The advisor is asked only where results come without people's pick order."""
    if source not in (None, *SOURCES):
        raise DraftbotError(f'the source is "results" or "forecast", not "{source}".')
    code = catalog.code
    with collect_notices() as notices:
        results = {} if source == "forecast" else unless_damaged(lambda: statistics_for(code)) or {}
        rated = sum(row.gih_win_rate is not None for row in results.values())
        if source == "results" and not rated:
            raise DraftbotError(
                f"no real results of {code} are on hand. Run `draftbot fetch {code}`."
            )
        forecast = _forecast(catalog, is_needed=rated < len(catalog) / 2)
    ratings = ratings_of(catalog.cards, results, forecast)
    real = sum(rating.source == "results" for rating in ratings)
    order = pick_order(ratings)
    is_expected = bool(real and not order)
    if is_expected:
        scorer = advisor().playable.scorer
        strengths = zip(scorer.catalog, scorer.first_pick_logits.tolist(), strict=True)
        order = {card.name: -strength for card, strength in strengths}
    archetypes = archetypes_of(ratings, forecast) if ratings else []
    named = {rating.card.name for rating in ratings}
    unrated = [card.name for card in catalog if not (card.is_basic_land or card.name in named)]
    if not ratings:
        notices.append(
            f"Neither results nor a forecast of {code} are on hand, so only its tricks are listed. "
            f"`draftbot fetch {code}` brings them."
        )
    elif unrated:
        notices.append(f"No results or forecast for {len(unrated)} cards: {some_of(unrated, 3)}.")
    return Guide(
        code,
        "results" if real > len(ratings) / 2 else "forecast" if ratings else "none",
        [*_basis(real, len(ratings), archetypes, is_expected)],
        archetypes,
        tiers_of(ratings),
        *misjudged(ratings, order),
        tricks_of(catalog),
        card_views([*map(Card.basic_land, COLORS), *catalog]),
        any(face.text for card in catalog for face in card.faces),
        notices,
    )


def _forecast(catalog: Catalog, is_needed: bool) -> Forecast | None:
    if (found := unless_damaged(lambda: forecast_for(catalog.code))) or not is_needed:
        return found
    from draftbot.sets.forecasting import forecast

    try:
        return forecast(catalog, games=0, keep=False)
    except DraftbotError as error:
        log.warning("No forecast: %s", error)
        return None


def _basis(
    real: int, rated: int, archetypes: Sequence[Archetype], is_expected: bool
) -> Iterable[str]:
    pairs: Mapping[str, str] = {
        "results": "Colour pairs are ranked by their decks' real results.",
        "card results": "No results by colour pair are on hand, so pairs are estimated from their "
        "cards' results, and no card is known to do better or worse in one.",
        "forecast": "The order of the pairs is a forecast too, and a weak one: draft what is open.",
    }
    if real:
        rest = (
            f" The other {rated - real} have few games or none, and are forecast."
            if rated > real
            else ""
        )
        yield f"{real} cards are graded by their real win rates when in hand.{rest}"
    elif rated:
        yield (
            "Grades are a forecast from the cards alone, not real results. "
            "Which cards people take too early or too late is not known until there are some."
        )
    if archetypes:
        yield pairs[archetypes[0].source]
    if is_expected:
        yield "People's real pick order is not on hand, so the pick model's stands in for it."
