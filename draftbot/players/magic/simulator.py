"""Playing many games of one set, on all cores."""

import logging
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from draftbot.errors import DraftbotError
from draftbot.games.magic.description import CompiledCard
from draftbot.games.magic.linking import LinkedCards
from draftbot.games.magic.state import LARGEST_DECK, NOTHING, Game
from draftbot.games.magic.transcript import ENDINGS, Transcript
from draftbot.games.magic.vocabulary import Ending
from draftbot.games.randomness import game_seeds
from draftbot.games.records import Records, new_records
from draftbot.players.magic.lore import study
from draftbot.players.magic.mind import Mind
from draftbot.players.magic.playing import Fixture, Pilot, play
from draftbot.progress import progress_bar

log = logging.getLogger(__name__)

Decks = NDArray[np.int16]
"""[deck, place]: entries of the linked table, padded with zeros."""

_GAMES_A_TASK = 250


def pilot_named(name: str) -> Pilot:
    if name.upper() not in Pilot.__members__:
        raise DraftbotError(
            f'no pilot "{name}". Use {" or ".join(own.name.lower() for own in Pilot)}.'
        )
    return Pilot[name.upper()]


class Results:
    """Games seen from one side, which is on the play in every other one."""

    def __init__(self, fixtures: Records) -> None:
        rows = np.arange(len(fixtures))
        seats, winner = np.asarray(fixtures["seats"]), np.asarray(fixtures["winner"])
        self.on_play = rows % 2 == 0
        self.own, self.other = seats[rows, rows % 2], seats[rows, 1 - rows % 2]
        self.scores = np.where(winner == NOTHING, 0.5, winner == rows % 2)
        self.turns = np.asarray(fixtures["turns"])
        self.endings = np.asarray(fixtures["ending"])

    @property
    def abandoned(self) -> int:
        """Games that the engine gave up on and counted as draws."""
        return int((self.endings >= Ending.TABLE_FULL).sum())


class Simulator:
    def __init__(self, effects: Mapping[str, CompiledCard]) -> None:
        self.cards = LinkedCards({name: card.definition for name, card in effects.items()})
        self._lore = study(self.cards)

    def decks(self, lists: Sequence[Sequence[str]]) -> Decks:
        decks = np.zeros((len(lists), LARGEST_DECK), np.int16)
        for deck, names in zip(decks, lists, strict=True):
            deck[: len(names)] = [self.cards.index[name] for name in names]
        return decks

    def _fixtures(
        self, ours: Decks, theirs: Decks, pilots: Sequence[int], seed: int, smooth_hands: bool
    ) -> Records:
        fixtures = new_records(Fixture, len(theirs))
        rows, seats = np.arange(len(theirs)), np.asarray(fixtures["seats"])
        fixtures["seed"], fixtures["smooth_hands"] = game_seeds(seed, len(theirs)), smooth_hands
        for seat, decks, pilot in zip(
            (rows % 2, 1 - rows % 2), (ours, theirs), pilots, strict=True
        ):
            seats["deck"][rows, seat], seats["pilot"][rows, seat] = decks, pilot
        return fixtures

    def play(
        self,
        ours: Decks,
        theirs: Decks,
        seed: int,
        pilots: Sequence[int] = (Pilot.HEURISTIC, Pilot.HEURISTIC),
        smooth_hands: bool = False,
        workers: int | None = None,
    ) -> Results:
        """A game for each of `theirs`. The results do not depend on `workers`."""
        fixtures = self._fixtures(ours, theirs, pilots, seed, smooth_hands)

        def play_from(start: int) -> None:
            some = fixtures[start : start + _GAMES_A_TASK]
            play(some, new_records(Game, 1), self.cards.table, self._lore, new_records(Mind, 1), 0)

        # Compile on this thread, where Ctrl-C can interrupt it.
        play_from(len(fixtures))
        starts = range(0, len(fixtures), _GAMES_A_TASK)
        with (
            ThreadPoolExecutor(workers or os.cpu_count()) as threads,
            progress_bar("Playing", len(starts)) as report,
        ):
            for done, _ in enumerate(threads.map(play_from, starts), 1):
                report(done)
        results = Results(fixtures)
        for ending in (Ending.TABLE_FULL, Ending.ENDLESS):
            if count := int((results.endings == ending).sum()):
                log.warning(
                    "%d of %d games count as draws: %s.", count, len(fixtures), ENDINGS[ending]
                )
        return results

    def transcript(
        self,
        ours: Decks,
        theirs: Decks,
        seed: int,
        pilots: Sequence[int] = (Pilot.HEURISTIC, Pilot.HEURISTIC),
        smooth_hands: bool = False,
    ) -> list[str]:
        """The first game that `play` would play."""
        fixtures = self._fixtures(ours[:1], theirs[:1], pilots, seed, smooth_hands)
        games, minds = new_records(Game, 1), new_records(Mind, 1)
        transcript = Transcript(self.cards, ("You", "Opponent"))
        while games["ending"][0] == Ending.NOT_YET:
            play(fixtures, games, self.cards.table, self._lore, minds, 1)
            transcript.follow(games[0])
        return transcript.lines
