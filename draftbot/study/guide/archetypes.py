"""The set's archetypes: how they do, as far as that can be told, and how fast they are."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from draftbot.core.intervals import win_rate_interval
from draftbot.core.records import shown
from draftbot.models.archetypes import Archetype, archetypes_of, pair_shares
from draftbot.models.context import SetContext
from draftbot.models.forecast.stored import Estimate, Forecast
from draftbot.models.picks.basis import SPELLS_A_GAME
from draftbot.study.guide.archetype_cards import ArchetypeCards, Mover, belongs, games_in
from draftbot.study.guide.plans import plans_of
from draftbot.study.guide.ratings import Rating

ArchetypeSource = Literal["results", "card results", "forecast"]
Speed = Literal["fast", "medium", "slow"]

_FEWEST_GAMES = 500
# Against the pairs' real rates in the sets that have them: the error of an estimate from the cards'
# results, and what a pair loses for each factor of e by which its gold cards are played less.
_ERROR_FROM_CARDS, _UNSUPPORTED = 0.013, 0.003
# Of mana value. Without results, nothing says which of its cards an archetype really plays.
_SPEED_STEPS = {"results": 0.1, "card results": 0.1, "forecast": 0.2}


@dataclass(frozen=True)
class ArchetypeGuide(Archetype):
    win_rate: float
    """From `results`, of its decks. Else from its cards' rates when in hand."""
    interval: tuple[float, float]
    source: ArchetypeSource
    share: float | None
    """Of the games of two-colour decks."""
    signposts: list[str]
    """Its gold commons and uncommons, best first."""
    key_cards: list[str]
    """Its best commons, and then its best uncommons."""
    better_here: list[Mover]
    worse_here: list[Mover]
    deck: dict[str, int]
    """A sample without rares; empty if it has too few cards."""
    arena: str
    """That deck as Arena imports it."""
    mana_value: float
    """The mean of the spells that it plays."""
    speed: Speed = "medium"
    """By that curve, against the others of as many colours."""
    ranks: tuple[int, int] | None = None
    """The best and the worst that it could have among those of as many colours. None if no two of
    them can be told apart."""
    plan: str = ""

    @shown
    def rank(self) -> str:
        return " to ".join(map(str, dict.fromkeys(self.ranks or ())))

    @property
    def movers(self) -> dict[str, list[Mover]]:
        return {"Better here": self.better_here, "Worse here": self.worse_here}


def archetype_guides(
    context: SetContext, ratings: Sequence[Rating], forecast: Forecast | None
) -> list[ArchetypeGuide]:
    """Those that can be ranked come first, best first. The others stay in the set's order."""
    members = {
        archetype: [rating for rating in ratings if belongs(rating.card, archetype.colors)]
        for archetype in archetypes_of(context)
    }
    members = {
        archetype: own
        for archetype, own in members.items()
        if set(archetype.colors) <= {color for rating in own for color in rating.card.colors}
    }
    found = _unranked(context, ratings, forecast, members)
    groups = []
    for size in (3, 2):
        rows = _with_speeds([row for row, _ in found if len(row.colors) == size])
        own = [cards for row, cards in found if len(row.colors) == size]
        plans = plans_of(context.roles, own, [row.speed for row in rows])
        groups.append(_ranked([replace(row, plan=p) for row, p in zip(rows, plans, strict=True)]))
    groups.sort(key=lambda rows: not any(row.ranks for row in rows))
    return [row for rows in groups for row in rows]


def _unranked(
    context: SetContext,
    ratings: Sequence[Rating],
    forecast: Forecast | None,
    members: Mapping[Archetype, Sequence[Rating]],
) -> list[tuple[ArchetypeGuide, ArchetypeCards]]:
    spells = [rating for rating in ratings if not rating.card.is_land]
    has_results = sum(rating.source == "results" for rating in spells) > len(spells) / 2
    shares = _shares_of_play(members)
    estimates = _estimates(members, shares, None if has_results else forecast)
    games = {archetype: _deck_games(spells, archetype.colors) for archetype in members}
    real = {a: _deck_win_rate(spells, a.colors) for a in members if games[a] >= _FEWEST_GAMES}
    # Cards win more when in hand than their decks do, and one table must have one scale.
    offset = statistics.fmean([real[a] - estimates[a].win_rate for a in real] or [0])
    played = pair_shares(rating.real for rating in spells)
    found = []
    for archetype, own in members.items():
        colors, plays = archetype.colors, [rating.plays for rating in own]
        source: ArchetypeSource = "card results" if has_results else "forecast"
        estimate = estimates[archetype]._replace(win_rate=estimates[archetype].win_rate + offset)
        rate, interval, weights = estimate.win_rate, estimate.interval, shares[archetype]
        if archetype in real:
            source, rate = "results", real[archetype]
            interval = win_rate_interval(rate, games[archetype])
            plays = weights = [games_in(rating, colors) + 1e-9 for rating in own]
        cards = ArchetypeCards(colors, own, plays)
        deck = cards.sample_deck(context)
        row = ArchetypeGuide(
            colors,
            archetype.name,
            round(rate, 4),
            (round(interval[0], 4), round(interval[1], 4)),
            source,
            round(played[colors], 4) if colors in played else None,
            [card.name for card in cards.signposts],
            [card.name for card in cards.key_cards],
            cards.better,
            cards.worse,
            deck.cards,
            deck.to_arena(),
            round(statistics.fmean([rating.card.mana_value for rating in own], weights), 2),
        )
        found.append((row, cards))
    return found


def _shares_of_play(members: Mapping[Archetype, Sequence[Rating]]) -> dict[Archetype, list[float]]:
    """Each card's games, shared evenly among its archetypes."""
    homes = Counter(rating.card.name for own in members.values() for rating in own)
    return {
        archetype: [rating.plays / homes[rating.card.name] + 1e-9 for rating in own]
        for archetype, own in members.items()
    }


def _estimates(
    members: Mapping[Archetype, Sequence[Rating]],
    shares: Mapping[Archetype, Sequence[float]],
    forecast: Forecast | None,
) -> dict[Archetype, Estimate]:
    """Without the results of any archetype's decks."""
    foreseen = forecast.pairs if forecast else {}
    error = max([_ERROR_FROM_CARDS, *(estimate.error for estimate in foreseen.values())])
    gold = {a: sum(r.plays for r in members[a] if r.card.colors == a.colors) for a in members}
    found = {}
    for archetype, own in members.items():
        usual = statistics.fmean(gold[a] for a in gold if len(a.colors) == len(archetype.colors))
        support = math.log((gold[archetype] / usual + 0.1) / 1.1) if usual else 0
        rate = statistics.fmean([rating.win_rate for rating in own], shares[archetype])
        from_cards = Estimate(rate + _UNSUPPORTED * support, error)
        found[archetype] = foreseen.get(archetype.colors, from_cards)
    return found


def _deck_games(spells: Iterable[Rating], colors: str) -> int:
    return round(sum(games_in(rating, colors) for rating in spells) / SPELLS_A_GAME)


def _deck_win_rate(spells: Iterable[Rating], pair: str) -> float:
    """Over its cards' games, with those in which the card was not drawn where the table has them."""
    wins = games = 0.0
    for real in filter(None, (rating.real.by_colors.get(pair) for rating in spells)):
        for figure in ("gih_win_rate", "not_seen_win_rate"):
            wins += (getattr(real, figure) or 0) * real.sample(figure)
            games += real.sample(figure)
    return wins / games


def _is_clearly_better(first: ArchetypeGuide, second: ArchetypeGuide) -> bool:
    margins = ((row.interval[1] - row.interval[0]) / 2 for row in (first, second))
    return first.win_rate - second.win_rate > math.hypot(*margins)


def _ranked(rows: Sequence[ArchetypeGuide]) -> list[ArchetypeGuide]:
    ahead = [sum(_is_clearly_better(other, row) for other in rows) for row in rows]
    behind = [sum(_is_clearly_better(row, other) for other in rows) for row in rows]
    if not any(ahead):
        return [*rows]
    ranked = (
        replace(row, ranks=(1 + better, len(rows) - worse))
        for row, better, worse in zip(rows, ahead, behind, strict=True)
    )
    return sorted(ranked, key=lambda row: -row.win_rate)


def _with_speeds(rows: Sequence[ArchetypeGuide]) -> list[ArchetypeGuide]:
    def speed(row: ArchetypeGuide) -> Speed:
        gap = row.mana_value - statistics.fmean(other.mana_value for other in rows)
        return "medium" if abs(gap) <= _SPEED_STEPS[row.source] else "fast" if gap < 0 else "slow"

    return [replace(row, speed=speed(row)) for row in rows]
