"""Games played in order to learn from them, as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.records import Records, new_records
from draftbot.games.magic.pilot.playing import Fixture, Pilot, Task
from draftbot.games.magic.pilot.simulator import MagicEnvironment, seat_compiled
from draftbot.games.magic.pilot.teaching import Notebook
from draftbot.games.magic.state import NOTHING, Game
from draftbot.learning.chance import derived
from draftbot.learning.environment import Player
from draftbot.learning.experience import Experience


@dataclass(frozen=True)
class Coursework:
    turns: Experience
    lessons: NDArray[np.float16]
    """[lesson, number], as in `teaching.Lesson`."""

    @classmethod
    def joined(cls, parts: Sequence["Coursework"]) -> "Coursework":
        turns = Experience.joined(part.turns for part in parts)
        return cls(turns, np.concatenate([part.lessons for part in parts]))


def fixtures_of(environment: MagicEnvironment, seeds: Ints) -> Records:
    """Each with the decks that its seed chooses, and as in Arena's best-of-one or not."""
    fixtures, field = new_records(Fixture, len(seeds)), environment.field
    fixtures["seed"], fixtures["smooth_hands"] = seeds, derived(seeds, 2) // 2 % 4 > 0
    fixtures["seats"]["deck"] = field[derived(seeds[:, None], np.arange(2)) // 2 % len(field)]
    return fixtures


def _as_rows(records: Iterable[Records]) -> NDArray[np.float16]:
    rows = [np.asarray(part) for part in records]
    numbers = np.concatenate([part.view(np.float32) for part in rows], dtype=np.float16)
    return numbers.reshape(-1, rows[0].itemsize // 4)


@dataclass(frozen=True)
class Classes:
    environments: Sequence[MagicEnvironment]
    players: Sequence[Player]
    """The pupil, and then its league, which may hold the pupil again."""
    lesson_share: float
    straying: float

    def play(self, task: tuple[int, Ints]) -> Coursework:
        """A task is the place of an environment, and the games' seeds."""
        environment, seeds = self.environments[task[0]], task[1]
        fixtures, notebooks = fixtures_of(environment, seeds), new_records(Notebook, len(seeds))
        opponents = 1 + derived(seeds, 3) // 2 % (len(self.players) - 1)
        seated = opponents[:, None] * ((np.arange(len(seeds))[:, None] + np.arange(2)) % 2)
        networks = seat_compiled(fixtures, self.players, seated)
        is_pupil = np.array([player is self.players[0] for player in self.players])
        fixtures["seats"]["pilot"][is_pupil[seated]] = Pilot.PUPIL
        notebooks["dice"]["state"] = derived(seeds, 4) | 1
        notebooks["lesson_share"], notebooks["straying"] = self.lesson_share, self.straying
        environment.script.run(Task.PLAY, new_records(Game, 1), fixtures, None, networks, notebooks)
        lengths, views = notebooks["seats"]["length"].astype(np.int64), notebooks["seats"]["views"]
        winners = np.asarray(fixtures["winner"])[:, None]
        scores = np.where(winners == NOTHING, 0.5, winners == np.arange(2)).astype(np.float32)
        turns = Experience(
            _as_rows(views[at][:length] for at, length in np.ndenumerate(lengths)),
            np.zeros(lengths.sum(), np.int64),
            scores.repeat(lengths.ravel()),
            np.concatenate([np.arange(length)[::-1] for length in lengths.flat]),
        )
        counts = zip(notebooks["lessons"], notebooks["lesson_count"], strict=True)
        return Coursework(turns, _as_rows(lessons[:count] for lessons, count in counts))
