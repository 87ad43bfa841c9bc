"""The lands that a player drew, against the odds of their own library."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from draftbot.advisor.remarks import Kind, Remark
from draftbot.cards.card import Card
from draftbot.core.words import counted
from draftbot.datasets.arena_games.events import Moved, Scried
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.datasets.arena_games.library import library_of
from draftbot.datasets.arena_games.states import Zone

_FEWEST_DRAWS = 3
_RARE, _ORDINARY = 0.1, 0.25


class _Draw(NamedTuple):
    is_land: bool
    lands: int
    cards: int
    """Like `lands`, of those that it could have been."""


def land_luck(game: LoggedGame, cards: Mapping[int, Card]) -> Iterator[Remark]:
    """Of the draws only. The first hand was smoothed by Arena, and chosen by the player."""
    if not game.opening_hand or not all(
        id in cards and cards[id].front.type_line for id in game.deck
    ):
        return
    draws, missed = _draws(game, {id for id in game.deck if cards[id].is_land})
    if len(draws) < _FEWEST_DRAWS:
        return
    drawn, chances = sum(draw.is_land for draw in draws), _chances(draws)
    expected = sum(lands * chance for lands, chance in enumerate(chances))
    word, tail = ("few", chances[: drawn + 1]) if drawn < expected else ("many", chances[drawn:])
    kept = counted(sum(cards[id].is_land for id in game.opening_hand), "land")
    text = (
        f"You kept {kept}, and drew {drawn} in {counted(len(draws), 'card')}"
        f"{' that you could not foresee' if missed else ''}, where your deck would give {expected:.1f}. "
    )
    share = sum(tail)
    often = f"{share:.0%}" if share >= 0.01 else "under 1%"
    text += "That is ordinary." if share > _ORDINARY else f"So {word} come in {often} of games."
    yield Remark(Kind.LANDS, f"{word.title()} lands" if share <= _RARE else "Lands", text, False)


def _draws(game: LoggedGame, lands: set[int]) -> tuple[list[_Draw], int]:
    """And how many are left out, since the card was known beforehand or the library is not."""
    draws, missed = [], 0
    for step in game.steps:
        moves = (event for event in step.events if isinstance(event, Moved))
        drawn = [m for m in moves if (m.why, m.owner) == ("Draw", game.seat)]
        if not (drawn and step.after.turn.number):
            continue
        library = library_of(game.deck, game.seat, step.before)
        there = step.before.ids_in(Zone.LIBRARY, game.seat)
        groups = (zip(*group, strict=True) for group in step.before.known)
        known = {id: card for group in groups for id, card in group if id in there}
        left = library.cards - Counter(known.values())
        is_blind = library.is_certain and not any(isinstance(e, Scried) for e in step.events)
        for move in drawn:
            if is_blind and move.old_id not in known and left[move.card]:
                draws.append(_Draw(move.card in lands, sum(left[id] for id in lands), left.total()))
                left[move.card] -= 1
            else:
                missed += 1
    return draws, missed


def _chances(draws: list[_Draw]) -> list[float]:
    """Of each number of lands. It is the hypergeometric distribution, but for the cards that left
    the library otherwise, which are taken as they went.
    """
    chances, drawn = [1.0], 0
    for draw in draws:
        later = [0.0] * (len(chances) + 1)
        for lands, chance in enumerate(chances):
            share = min(max((draw.lands + drawn - lands) / draw.cards, 0), 1)
            later[lands] += chance * (1 - share)
            later[lands + 1] += chance * share
        chances, drawn = later, drawn + draw.is_land
    return chances
