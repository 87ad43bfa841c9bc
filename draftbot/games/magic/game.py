"""Magic behind the `Game` interface."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from draftbot.engine_kit.compiled import PLAY_ON, RESAMPLE, START, CompiledGame
from draftbot.engine_kit.interface import OVER, Ints
from draftbot.engine_kit.jit import entry, has_short_loops, never_indexes_from_the_end, rule
from draftbot.engine_kit.randomness import reseed, roll
from draftbot.engine_kit.records import Records
from draftbot.games.magic.engine import hidden, opening
from draftbot.games.magic.engine.flow import advance
from draftbot.games.magic.linking import LinkedCards
from draftbot.games.magic.state import LARGEST_DECK, MOST_OPTIONS, NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Ending


@rule
def _deal(game: Game, table: Table) -> None:
    for seat in range(2):
        opening.deal_hand(game, table, seat)


@entry
@has_short_loops
@never_indexes_from_the_end
def _drive(games: Any, tables: Any, task: int, values: Any, seeds: Any, decks: Any) -> None:
    """One entry point for all tasks, since each would compile its own copy of the engine."""
    table = tables[0]
    for at in range(len(games)):
        game, value = games[at], values[at]
        if task == RESAMPLE:
            hidden.resample(game, table, value, seeds[at])
            continue
        if task == START:
            opening.clear(game, table, seeds[at], value != 0)
            for seat in range(2):
                for card in decks[at, seat]:
                    if card:
                        opening.add_to_library(game, table, seat, card)
            _deal(game, table)
        if task == PLAY_ON and seeds[at]:
            reseed(game.dice, seeds[at], 2)
        last_turn = game.turn + value if task == PLAY_ON else NOTHING
        while game.ending == Ending.NOT_YET and game.turn != last_turn:
            advance(game, table, roll(game.dice, game.option_count) if task == PLAY_ON else value)
            if game.turn >= last_turn:
                break


class Magic(CompiledGame):
    """An action is a place in the record's `options`. A deck is card indices, padded with zeros."""

    record = Game
    action_count = MOST_OPTIONS

    def __init__(self, cards: LinkedCards, smooth_hands: bool = False) -> None:
        self.cards = cards
        self.smooth_hands = smooth_hands

    def _drive(self, games: Records, task: int, *arrays: NDArray[Any]) -> None:
        values, seeds, decks, _ = arrays
        _drive(games, self.cards.table, task, values, seeds, decks)

    def start(self, seeds: Ints, decks: NDArray[Any] | None = None) -> Records:
        if decks is None or decks.shape[:2] != (len(seeds), 2) or decks.shape[2] > LARGEST_DECK:
            raise ValueError(f"each game needs two decks of at most {LARGEST_DECK} cards.")
        if decks.min(initial=0) < 0 or decks.max(initial=0) >= len(self.cards.definitions):
            raise ValueError("a deck holds a card that is not in the table.")
        return self._started(seeds, self.smooth_hands, decks)

    def to_move(self, games: Records) -> Ints:
        return np.where(games["decision"] == Decision.NONE, OVER, games["decider"]).astype(np.int64)

    def legal_actions(self, games: Records) -> NDArray[np.bool_]:
        return np.arange(self.action_count) < np.asarray(games["option_count"])[:, None]

    def resample(self, games: Records, seats: Ints, seeds: Ints) -> None:
        if (self.to_move(games) == 1 - seats).any():
            raise ValueError("a seat can resample only at its own decision.")
        super().resample(games, seats, seeds)

    def results(self, games: Records) -> NDArray[np.float64]:
        scores = np.where(games["winner"] == NOTHING, 0.5, 1.0 - games["winner"])
        return np.where(games["ending"] == Ending.NOT_YET, np.nan, scores)
