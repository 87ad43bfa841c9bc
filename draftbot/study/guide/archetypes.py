"""The ten colour pairs: how they do, what they play, and how fast they are."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS, colors_name
from draftbot.core.intervals import mean_interval, win_rate_interval
from draftbot.core.records import shown
from draftbot.decks.deck import Deck
from draftbot.decks.mana_base import basic_lands
from draftbot.models.forecast.stored import Estimate, Forecast
from draftbot.models.picks.basis import SPELLS_A_GAME
from draftbot.study.guide.ratings import Rating

PairSource = Literal["results", "card results", "forecast"]

_SPELLS = 23
_KEY_CARDS = {"common": 5, "uncommon": 4}
_MOST_MOVERS = 4
_LEAST_MOVE = 0.01
# The games at which a card's results in a pair count as much as its results overall.
_GAMES_IN_PAIR = 1500
_FEWEST_PAIR_GAMES = 500
# Against the pairs' real rates in the sets that have them: the error of an estimate from the cards'
# results, and what a pair loses for each factor of e by which its gold cards are played less.
_ERROR_FROM_CARDS, _UNSUPPORTED = 0.013, 0.003
_SELDOM_SEEN = 0.3
_SPEED_STEP = 0.08
_MOST_UNCOMMONS, _MOST_OF_A_COLOR, _MOST_OTHER_SPELLS = 7, 13, 9
_MOST_COSTING_AT_LEAST = {3: 17, 4: 10, 5: 5, 6: 2}


@dataclass(frozen=True)
class Mover:
    card: str
    win_rate: float
    """When in hand, in this pair."""
    overall: float
    difference: float
    """Beyond what the pair does for its usual card."""

    @shown
    def note(self) -> str:
        return f"{self.win_rate:.0%} here, {self.overall:.0%} overall"


@dataclass(frozen=True)
class Archetype:
    colors: str
    win_rate: float
    """From `results`, of the pair's decks. Else the mean of its cards' rates when in hand."""
    interval: tuple[float, float]
    source: PairSource
    share: float | None
    """Of the games of two-colour decks."""
    key_cards: list[str]
    """Its best commons, and then its best uncommons."""
    better_here: list[Mover]
    worse_here: list[Mover]
    deck: dict[str, int]
    """A sample without rares; empty if the pair has too few cards."""
    arena: str
    """That deck as Arena imports it."""
    mana_value: float
    """The mean of the spells that it plays."""
    speed: Literal["fast", "medium", "slow"] = "medium"
    """By that curve, against the set's other pairs."""

    @shown
    def name(self) -> str:
        return colors_name(self.colors)

    @property
    def movers(self) -> dict[str, list[Mover]]:
        return {"Better here": self.better_here, "Worse here": self.worse_here}


def archetypes_of(ratings: Sequence[Rating], forecast: Forecast | None) -> list[Archetype]:
    """Best first."""
    spells = [rating for rating in ratings if not rating.card.is_land]
    pairs_of = {
        r.card.name: [pair for pair in COLOR_PAIRS if r.card.playable_in(pair)] for r in spells
    }
    gold = dict.fromkeys(COLOR_PAIRS, 0.0)
    for rating in spells:
        if len(pairs := pairs_of[rating.card.name]) == 1:
            gold[pairs[0]] += rating.plays
    usual_gold = statistics.fmean(gold.values())
    games = {pair: _deck_games(spells, pair) for pair in COLOR_PAIRS}
    has_results = sum(rating.source == "results" for rating in spells) > len(spells) / 2
    found = []
    for pair in COLOR_PAIRS:
        playable = [rating for rating in spells if pair in pairs_of[rating.card.name]]
        if not all(any(color in rating.card.colors for rating in playable) for color in pair):
            continue
        plays = [rating.plays / len(pairs_of[rating.card.name]) + 1e-9 for rating in playable]
        source: PairSource = "card results" if has_results else "forecast"
        rate = statistics.fmean([rating.win_rate for rating in playable], plays)
        support = math.log((gold[pair] / usual_gold + 0.1) / 1.1) if usual_gold else 0
        estimate = Estimate(rate + _UNSUPPORTED * support, _ERROR_FROM_CARDS)
        if forecast and not has_results:
            estimate = forecast.pairs.get(pair, estimate)
        rate, interval = estimate.win_rate, estimate.interval
        if games[pair] >= _FEWEST_PAIR_GAMES:
            source, rate = "results", _deck_win_rate(spells, pair)
            interval = win_rate_interval(rate, games[pair])
            plays = [_games_in(rating, pair) + 1e-9 for rating in playable]
        elif max(games.values()) >= _FEWEST_PAIR_GAMES:
            # Hardly anyone plays it, which is the best guide to how it does.
            rate = min(_deck_win_rate(spells, p) for p in games if games[p] >= _FEWEST_PAIR_GAMES)
            rate, interval = (
                rate - _ERROR_FROM_CARDS,
                mean_interval(rate - _ERROR_FROM_CARDS, 2 * _ERROR_FROM_CARDS, 1),
            )
        best, movers = _within(playable, pair)
        regular = _regular(playable, plays if source == "results" else [r.plays for r in playable])
        best = [card for card in best if card in regular]
        movers = [mover for mover in movers if mover.card in {card.name for card in regular}]
        deck = _sample_deck(best)
        found.append(
            Archetype(
                pair,
                round(rate, 4),
                (round(interval[0], 4), round(interval[1], 4)),
                source,
                round(games[pair] / sum(games.values()), 4) if any(games.values()) else None,
                _key_cards(best),
                [mover for mover in movers if mover.difference > 0][:_MOST_MOVERS],
                [mover for mover in reversed(movers) if mover.difference < 0][:_MOST_MOVERS],
                deck.cards,
                deck.to_arena(),
                round(statistics.fmean([rating.card.mana_value for rating in playable], plays), 2),
            )
        )
    return sorted(_with_speeds(found), key=lambda archetype: -archetype.win_rate)


def _games_in(rating: Rating, pair: str) -> int:
    real = rating.real.by_colors.get(pair)
    return real.sample("gih_win_rate") if real else 0


def _deck_games(spells: Iterable[Rating], pair: str) -> int:
    return round(sum(_games_in(rating, pair) for rating in spells) / SPELLS_A_GAME)


def _deck_win_rate(spells: Iterable[Rating], pair: str) -> float:
    """Over its cards' games, with those in which the card was not drawn where the table has them."""
    wins = games = 0.0
    for real in filter(None, (rating.real.by_colors.get(pair) for rating in spells)):
        for figure in ("gih_win_rate", "not_seen_win_rate"):
            wins += (getattr(real, figure) or 0) * real.sample(figure)
            games += real.sample(figure)
    return wins / games


def _regular(playable: Sequence[Rating], plays: Sequence[float]) -> set[Card]:
    """Without bonus cards, and those that the pair could play but hardly does."""
    by_rarity = defaultdict[str, dict[Card, float]](dict)
    for rating, count in zip(playable, plays, strict=True):
        by_rarity[rating.card.rarity][rating.card] = count
    return {
        card
        for counts in by_rarity.values()
        for card, count in counts.items()
        if count >= _SELDOM_SEEN * statistics.median(counts.values())
    }


def _within(playable: Sequence[Rating], pair: str) -> tuple[list[Card], list[Mover]]:
    """The cards by their win rates in this pair, and those that clearly do better or worse there."""
    games = [_games_in(rating, pair) for rating in playable]
    gaps = [
        (rating.real.by_colors[pair].gih_win_rate or 0) - rating.win_rate if count else 0
        for rating, count in zip(playable, games, strict=True)
    ]
    usual_gap = statistics.fmean(gaps, games) if any(games) else 0
    rates, movers = {}, []
    for rating, count, gap in zip(playable, games, gaps, strict=True):
        move = gap - usual_gap
        rates[rating.card] = rating.win_rate + move * count / (count + _GAMES_IN_PAIR)
        # A card that is played in this pair alone has nothing to be compared with.
        if 0 < count < 0.6 * rating.games and abs(move) > max(_LEAST_MOVE, 1.25 / math.sqrt(count)):
            here = round(rating.win_rate + gap, 4)
            if (here - rating.win_rate) * move > 0:
                movers.append(Mover(rating.card.name, here, rating.win_rate, round(move, 4)))
    movers.sort(key=lambda mover: -mover.difference)
    return sorted(rates, key=lambda card: -rates[card]), movers


def _key_cards(best: Sequence[Card]) -> list[str]:
    names = [
        name
        for rarity, count in _KEY_CARDS.items()
        for name in [card.name for card in best if card.rarity == rarity][:count]
    ]
    return names or [card.name for card in best[: sum(_KEY_CARDS.values())]]


def _sample_deck(best: Sequence[Card]) -> Deck:
    """The best commons, twice each at most, and a few uncommons, on a usual curve."""
    limits: list[tuple[Callable[[Card], bool], int]] = [
        (lambda card: card.rarity != "common", _MOST_UNCOMMONS),
        (lambda card: not card.is_creature, _MOST_OTHER_SPELLS),
    ]
    usual = [card for card in best if card.rarity in _KEY_CARDS]
    offered = [copy for card in usual for copy in [card] * (2 if card.rarity == "common" else 1)]
    offered += [card for card in best if card not in usual] if len(offered) < _SPELLS else []
    spells: list[Card] = []
    for card in offered:
        held = [*spells, card]
        is_within = (
            all(sum(map(counts, held)) <= most for counts, most in limits)
            and all(
                sum(c.mana_value >= cost for c in held) <= most
                for cost, most in _MOST_COSTING_AT_LEAST.items()
            )
            and sum(other.colors == card.colors for other in held) <= _MOST_OF_A_COLOR
        )
        if is_within and len(spells) < _SPELLS:
            spells.append(card)
    spells += [*(Counter(offered) - Counter(spells)).elements()][: _SPELLS - len(spells)]
    return Deck((*spells, *basic_lands(spells)) if len(spells) == _SPELLS else ())


def _with_speeds(found: Sequence[Archetype]) -> Iterable[Archetype]:
    for archetype in found:
        gap = archetype.mana_value - statistics.fmean(other.mana_value for other in found)
        yield replace(
            archetype,
            speed="fast" if gap < -_SPEED_STEP else "slow" if gap > _SPEED_STEP else "medium",
        )
