"""Forecasting a set's real win rates from its cards alone, and keeping the result."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog, with_basic_lands
from draftbot.cards.features import with_features
from draftbot.core.errors import DraftbotError
from draftbot.core.files.installs import undoable
from draftbot.core.files.recovery import warn_of_not_keeping
from draftbot.core.files.storage import BUNDLED, expecting_shape, home, read_document
from draftbot.core.messages import Action
from draftbot.drafting.boosters import boosters_for, from_rarity
from draftbot.drafting.deck_themes import Themes
from draftbot.games.magic.defined_mechanics import defined_for
from draftbot.games.magic.description import Support
from draftbot.games.magic.effect_tables import EffectTable, effects_for
from draftbot.games.magic.stored_format import to_json
from draftbot.games.magic.synergy.cards import roles_of
from draftbot.learning.workers import Workers
from draftbot.models.context import SetContext
from draftbot.models.forecast import stored
from draftbot.models.forecast.blend import Blend, CardScore, Scores
from draftbot.models.forecast.inputs import CardInputs, card_inputs
from draftbot.models.forecast.model import load_model
from draftbot.models.forecast.playtest import Playtest
from draftbot.models.forecast.stored import Forecast, forecast_path, write_forecast

log = logging.getLogger(__name__)

USUAL_GAMES = 50_000
PILOT = "learned"
"""The model's weights were fitted to this pilot's games."""
FEWEST_SPELLS = 20
_LEAST_SHARE_WITH_TEXT = 0.5
_LEAST_UNREAD = 0.1


def forecast(
    catalog: Catalog,
    games: int | None = None,
    seed: int = 0,
    workers: Workers = Workers(),
    keep: bool = True,
) -> Forecast:
    """Made from `games` new games, where 0 means none. By default, the stored one if it is up to date.

    If `keep`, a new forecast is stored, unless the stored one is bundled or rests on more games.
    """
    is_bundled = forecast_path(BUNDLED, catalog.code).exists()
    known = stored.forecast_for(catalog.code)
    if known and not is_bundled and known.cards_key != _key_of(catalog):
        known = None
    if games is None:
        games = usual_games()
        if known and not seed and (known.games or not games):
            return known
    made = _new_forecast(catalog, games, seed, workers)
    if keep and not is_bundled and not (known and known.games > made.games):
        try:
            write_forecast(path := forecast_path(home(), catalog.code), made)
        except OSError as error:
            warn_of_not_keeping(path, error)
    return made


def forecast_of(
    context: SetContext,
    games: int | None = None,
    seed: int = 0,
    workers: Workers = Workers(),
    install: bool = False,
) -> Forecast:
    """One from other games or from card files is an experiment, and is kept only by `install`."""
    code, has_files = context.code, bool(context.spec.card_files)
    if not install:
        is_usual = games is None and not seed and not has_files
        return forecast(context.catalog, games, seed, workers, keep=is_usual)
    known = stored.forecast_for(code)
    if has_files or forecast_path(BUNDLED, code).exists():
        why = "the cards are from files" if has_files else f"{code} has a bundled forecast"
        raise DraftbotError(f"{why}, so this forecast is not kept.", Action.LEAVE_OUT("install"))
    is_current = known and known.cards_key == _key_of(context.catalog)
    if known and is_current and games is not None and games < known.games:
        problem = f"the stored forecast rests on more games: {known.games:,}."
        raise DraftbotError(problem, Action.RAISE("games"))
    made = forecast(context.catalog, games, seed, workers, keep=False)
    with undoable(code, [path := forecast_path(home(), code)]):
        write_forecast(path, made)
    return made


@dataclass(frozen=True)
class CardForecast:
    card: str
    colors: str
    rarity: str
    grade: str
    forecast: float
    interval: tuple[float, float]
    is_exact: bool
    """Whether the engine reads all of its text."""


@dataclass(frozen=True)
class PairForecast:
    colors: str
    forecast: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class ForecastView:
    """Best first."""

    set: str
    games: int
    cards: list[CardForecast]
    pairs: list[PairForecast]
    source: str = "forecast"


def forecast_view(context: SetContext, made: Forecast) -> ForecastView:
    catalog, roles = context.catalog, context.roles
    cards = [
        CardForecast(
            name,
            card.colors,
            card.rarity,
            made.grade(name),
            rate.win_rate,
            rate.interval,
            roles.of(card).is_complete,
        )
        for name, rate in made.cards.items()
        if (card := catalog.get(name))
    ]
    pairs = [PairForecast(pair, rate.win_rate, rate.interval) for pair, rate in made.pairs.items()]
    return ForecastView(catalog.code, made.games, cards, pairs)


def usual_games() -> int:
    if find_spec("numba"):
        return USUAL_GAMES
    log.warning("Forecasting without simulated games, since Numba is not installed.")
    return 0


def _new_forecast(catalog: Catalog, games: int, seed: int, workers: Workers) -> Forecast:
    cards, path = rated_cards(catalog), forecast_path(BUNDLED, catalog.code)
    if not path.exists():
        _check_readable(catalog.code, cards)
    effects = effects_for(with_basic_lands(catalog))
    if path.exists():
        scores = _bundled_scores(path)
        cards = [card for card in cards if card.name in scores.cards]
    else:
        cards = with_features(cards)
        scores = load_model().scores(cards, inputs_of(cards, effects))
    played = playtest_of(catalog, effects, games, seed, workers) if games else None
    return replace(scores.forecast(cards, unread_in(effects), played), cards_key=_key_of(catalog))


def rated_cards(catalog: Catalog) -> list[Card]:
    return [card for card in catalog if card.features and not card.is_basic_land]


def exact_in(effects: EffectTable) -> set[str]:
    return {name for name, card in effects.items() if card.support == Support.EXACT}


def unread_in(effects: EffectTable) -> dict[str, float]:
    """A card that compiles in full still lacks something, if a mechanic that it relies on does."""
    return {
        name: max(card.unread, _LEAST_UNREAD)
        if card.support != Support.EXACT or card.unread_mechanics
        else 0.0
        for name, card in effects.items()
    }


def inputs_of(cards: Sequence[Card], effects: EffectTable) -> list[CardInputs]:
    stored_forms = {card.name: to_json(effects[card.name]) for card in cards}
    roles = {card.name: roles_of(effects[card.name]) for card in cards}
    return card_inputs(cards, stored_forms, roles, Themes.of(cards, effects))


def playtest_of(
    catalog: Catalog,
    effects: EffectTable,
    games: int,
    seed: int,
    workers: Workers,
    pilot: str = PILOT,
) -> Playtest:
    from draftbot.drafting.playtesting import playtest  # noqa: PLC0415 (Numba)
    from draftbot.drafting.simulation import SimulationConfig  # noqa: PLC0415 (Numba)
    from draftbot.games.magic.pilot.splitting import simulator_for  # noqa: PLC0415 (Numba)

    # Real win rates are of best-of-one games, whose hands Arena smooths.
    simulation = SimulationConfig(games, seed, pilot, smooth_hands=True, workers=workers)
    # Packs that were counted from the set's draft logs would be knowledge of the set.
    boosters = known if (known := boosters_for(catalog)).is_cube else from_rarity(catalog)
    log.info("Playing %s games of %s for its forecast.", f"{games:,}", catalog.code)
    return playtest(
        with_basic_lands(catalog), boosters, effects, simulator_for(effects), simulation
    )


def _key_of(catalog: Catalog) -> str:
    facts = [(card.faces, card.rarity, card.in_boosters) for card in rated_cards(catalog)]
    return hashlib.sha256(repr([*facts, *defined_for(catalog.code).items()]).encode()).hexdigest()[
        :16
    ]


def why_unreadable(cards: Sequence[Card]) -> str | None:
    """What keeps these cards from being forecast, if anything."""
    if (spells := sum(card.in_boosters and not card.is_land for card in cards)) < FEWEST_SPELLS:
        return f"its packs hold {spells} known spells, and a forecast needs {FEWEST_SPELLS}"
    with_text = sum(any(face.text for face in card.faces) for card in cards)
    if with_text < _LEAST_SHARE_WITH_TEXT * len(cards):
        return f"only {with_text} of its {len(cards)} cards have rules text here"
    return None


def _check_readable(code: str, cards: Sequence[Card]) -> None:
    if reason := why_unreadable(cards):
        raise DraftbotError(
            f"{code} cannot be forecast: {reason}. Fetch the set, or give its Scryfall or MTGJSON cards."
        )


def write_bundled(code: str, made: Forecast, scores: Scores) -> None:
    """A bundled set has no rules text and was part of the model's fit. So its scores are shipped too,
    from a fit that left it out, and can be blended with new games.
    """
    path = forecast_path(BUNDLED, code)
    write_forecast(path, made, scores=scores.cards, blend=asdict(scores.blend))


def _bundled_scores(path: Path) -> Scores:
    with expecting_shape(path, stored.KIND):
        document = read_document(path, stored.KIND, stored.VERSION)
        cards = {name: CardScore(*row) for name, row in document["scores"].items()}
        return Scores(cards, Blend.from_json(document["blend"]))
