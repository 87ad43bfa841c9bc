"""The choices for one run of self-play. Free of torch, so that each game can state its own."""

from dataclasses import dataclass

from draftbot.learning.game_network import Purpose


@dataclass(frozen=True)
class SelfPlayConfig:
    games: int
    """For training. Those of the promotion matches come on top."""
    generations: int = 10
    purpose: Purpose = Purpose.VALUE
    decay: float = 0.7
    """The λ of TD(λ). A policy learns from who won."""
    exploration: tuple[float, float] = (0.2, 0.02)
    """First and last: the share of random actions, or for a policy the temperature."""
    scripted_share: float = 0.0
    """Games that the script plays, which are far cheaper and teach a value network as well."""
    against_random: bool = False
    retained: int = 3
    """Generations whose games are kept."""
    passes: int = 1
    """Over those games, in each generation."""
    batch_size: int = 512
    learning_rate: float = 3e-3
    match_games: int = 400
    patience: int = 5
    promotes_all: bool = False
    """For when a generation gains less than a match of affordable length could show."""
    seed: int = 0
    weight_decay: float = 0.01
    against_itself: bool = False
    """In place of past bests. Results then average a half, however strong the learner grows."""
    learns_from_opponent: bool = False
    """A policy also learns from the decisions of the other seat."""
    games_a_task: int = 128
    """Played side by side. An even number; more suit a quick game, and change no result."""
    about: str = ""
    """What else shapes the games, so that only the same run resumes this one."""
