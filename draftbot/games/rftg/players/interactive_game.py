"""A person's game against any player, one typed answer at a time."""

import numpy as np

from draftbot.core.errors import DraftbotError
from draftbot.engine_kit.interface import OVER
from draftbot.engine_kit.randomness import game_seeds
from draftbot.games.rftg.rules import description
from draftbot.games.rftg.rules.game import RaceForTheGalaxy
from draftbot.games.rftg.rules.vocabulary import Decision
from draftbot.learning.chance import derived
from draftbot.learning.environment import Player


class InteractiveGame:
    """It always stands at the person's decision, or at the end of the game."""

    def __init__(self, opponent: Player, seed: int) -> None:
        self._rules, self._opponent, self._seeds = RaceForTheGalaxy(), opponent, game_seeds(seed, 1)
        self._games, self._decisions = self._rules.start(self._seeds), 0
        self.seed, self._seat = seed, seed % 2
        self._names = ("Opponent", "You") if self._seat else ("You", "Opponent")
        self._news: list[str] = []
        self._let_opponent_move()

    @property
    def is_over(self) -> bool:
        return bool(self._rules.to_move(self._games)[0] == OVER)

    @property
    def decision(self) -> Decision:
        return Decision(self._rules.decision_kinds(self._games)[0])

    @property
    def scores(self) -> list[int]:
        """The person's first."""
        return [*map(int, np.roll(self._rules.scores(self._games)[0], self._seat))]

    @property
    def result(self) -> float:
        """The person's: 1, 0, or a half for a shared win."""
        return float(abs(self._seat - self._rules.results(self._games)[0]))

    @property
    def question(self) -> str:
        return description.question(self._games[0])

    @property
    def options(self) -> list[str]:
        return [*description.option_texts(self._games[0]).values()]

    @property
    def board(self) -> list[str]:
        return [*description.board(self._games[0], self._seat, self._names)]

    def take_news(self) -> list[str]:
        news, self._news = self._news, []
        return news

    def hint(self, adviser: Player) -> int:
        """The number of the option that the adviser would take."""
        return 1 + [*description.option_texts(self._games[0])].index(self._choice_of(adviser))

    def answer(self, text: str) -> None:
        """Numbers of options, or part of one's name. Raises DraftbotError, changing nothing."""
        actions, empire = self._actions_in(text), self._games["empires"][0, self._seat]
        left, asked = int(empire["left"]), self.decision
        if len(actions) > left:
            raise DraftbotError(f"Choose {'only' if left == 1 else 'at most'} {left}.")
        games, decisions, told = self._games.copy(), self._decisions, len(self._news)
        for done, action in enumerate(actions):
            if (empire["decision"], empire["left"]) != (asked, left - done):
                break  # The rest was forced, and has been done.
            if not self._rules.legal_actions(self._games)[0, action]:
                self._games, self._decisions, self._news = games, decisions, self._news[:told]
                raise DraftbotError("Those cannot be chosen together.")
            self._step(action)
        self._let_opponent_move()

    def _actions_in(self, text: str) -> list[int]:
        options = description.option_texts(self._games[0])
        numbered = {str(number): action for number, action in enumerate(options, 1)}
        words, wanted = text.replace(",", " ").split(), " ".join(text.casefold().split())
        if words and all(word in numbered for word in words):
            return [numbered[word] for word in words]
        names = {action: label.partition(" (")[0].casefold() for action, label in options.items()}
        named = [action for action, name in names.items() if wanted in name]
        if len(named) != 1 or not any(map(str.isalpha, wanted)):
            raise DraftbotError(
                f"Type a number from 1 to {len(options)}, or the name of one option."
            )
        return named

    def _choice_of(self, player: Player) -> int:
        return int(player.choose(self._games.copy(), derived(self._seeds, self._decisions))[0])

    def _step(self, action: int) -> None:
        before = self._games.copy()
        self._rules.step(self._games, np.array([action]))
        self._decisions += 1
        self._news += description.news(before[0], self._games[0], self._names)

    def _let_opponent_move(self) -> None:
        while self._rules.to_move(self._games)[0] == 1 - self._seat:
            self._step(self._choice_of(self._opponent))
