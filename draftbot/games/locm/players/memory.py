"""What a bot has learned of its game so far. Free of Numba, like all that a bot needs to draft."""

import numpy as np

from draftbot.games.locm.players.drafters import DraftView
from draftbot.games.locm.players.protocol import ENEMY_BOARD, Turn
from draftbot.games.locm.rules.cards import OFFERED, PICKS


class Memory:
    def __init__(self) -> None:
        self.offers = np.zeros(PICKS * OFFERED, np.int64)
        self.picks = np.zeros(PICKS, np.int64)
        self.seat = 0
        self.lanes = 2
        self.turns = 0
        """Its own, in the duel."""
        self.shown: tuple[dict[int, int], dict[int, int]] = {}, {}
        """Card numbers by instance: its own, and the enemy's."""

    def note(self, turn: Turn) -> None:
        if turn.cards:
            self.lanes = 1 if turn.cards[0].lane is None else 2
        if turn.is_draft:
            self.seat = int(turn.enemy.deck_size > turn.own.deck_size)
            self.offers.reshape(PICKS, OFFERED)[turn.own.deck_size] = [c.number for c in turn.cards]
            return
        if not self.turns:
            # Only the first player meets an enemy who has not yet drawn for a turn.
            self.seat = int(turn.own.deck_size < turn.enemy.deck_size or self.seat)
        self.turns += 1
        self.shown[1].update(turn.enemy_cards)
        for card in turn.cards:
            self.shown[card.location == ENEMY_BOARD][card.instance] = card.number

    def draft_view(self, turn: Turn) -> DraftView:
        counts = (np.array([value]) for value in (turn.own.deck_size, self.seat, self.lanes))
        return DraftView(self.offers[None], self.picks[None], *counts)
