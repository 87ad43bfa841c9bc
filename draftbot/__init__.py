"""A Magic: The Gathering draft assistant. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from draftbot.core.errors import (
    AmbiguousCardError,
    DraftbotError,
    FormatError,
    UnknownCardError,
    UnknownSetError,
)
from draftbot.core.notices import collect_notices
from draftbot.version import __version__

if TYPE_CHECKING:
    from draftbot.advisor.comparison import Comparison
    from draftbot.advisor.evaluation import Report
    from draftbot.advisor.mulligan import MulliganAdvice
    from draftbot.advisor.ranking import Pick
    from draftbot.api import (
        Advisor,
        draft_history,
        draft_overlay,
        played_games,
        referee_games,
        review_draft,
        review_played_game,
        set_guide,
    )
    from draftbot.datasets.frames import GameTable, PickTable, import_games, import_picks
    from draftbot.decks.assessment import Assessment
    from draftbot.decks.deck import Deck
    from draftbot.games.magic.position import Position
    from draftbot.games.magic.replay import Replay
    from draftbot.games.magic.setting_up import Permanent, PlayerState, Token
    from draftbot.lab.referee.report import RefereeReport
    from draftbot.models.forecast.stored import Forecast
    from draftbot.overlay.badges import Overlay
    from draftbot.sets.card_support import CardSupport
    from draftbot.sets.installing import install, uninstall
    from draftbot.sets.results import EvaluatorFit
    from draftbot.sets.scoring import Score, score
    from draftbot.sets.statistics_frame import card_statistics
    from draftbot.sets.training import Training, train
    from draftbot.sets.vectors import PickVectors, pick_vectors
    from draftbot.study.game_review.review import GameReview
    from draftbot.study.games import Games
    from draftbot.study.guide.set_guide import Guide
    from draftbot.study.history import History
    from draftbot.study.review import Review
    from draftbot.web.report import to_html

__all__ = [
    "Advisor",
    "AmbiguousCardError",
    "Assessment",
    "CardSupport",
    "Comparison",
    "Deck",
    "DraftbotError",
    "EvaluatorFit",
    "Forecast",
    "FormatError",
    "GameReview",
    "GameTable",
    "Games",
    "Guide",
    "History",
    "MulliganAdvice",
    "Overlay",
    "Permanent",
    "Pick",
    "PickTable",
    "PickVectors",
    "PlayerState",
    "Position",
    "RefereeReport",
    "Replay",
    "Report",
    "Review",
    "Score",
    "Token",
    "Training",
    "UnknownCardError",
    "UnknownSetError",
    "__version__",
    "card_statistics",
    "collect_notices",
    "draft_history",
    "draft_overlay",
    "import_games",
    "import_picks",
    "install",
    "pick_vectors",
    "played_games",
    "referee_games",
    "review_draft",
    "review_played_game",
    "score",
    "set_guide",
    "to_html",
    "train",
    "uninstall",
]
_HOMES = {
    "Advisor": "api",
    "Pick": "advisor.ranking",
    "Assessment": "decks.assessment",
    "Comparison": "advisor.comparison",
    "Report": "advisor.evaluation",
    "Deck": "decks.deck",
    "MulliganAdvice": "advisor.mulligan",
    "Position": "games.magic.position",
    "PlayerState": "games.magic.setting_up",
    "Permanent": "games.magic.setting_up",
    "Token": "games.magic.setting_up",
    "Forecast": "models.forecast.stored",
    "PickTable": "datasets.frames",
    "import_picks": "datasets.frames",
    "GameTable": "datasets.frames",
    "import_games": "datasets.frames",
    "card_statistics": "sets.statistics_frame",
    "CardSupport": "sets.card_support",
    "Score": "sets.scoring",
    "EvaluatorFit": "sets.results",
    "Training": "sets.training",
    "score": "sets.scoring",
    "train": "sets.training",
    "install": "sets.installing",
    "uninstall": "sets.installing",
    "PickVectors": "sets.vectors",
    "pick_vectors": "sets.vectors",
    "Guide": "study.guide.set_guide",
    "set_guide": "api",
    "Review": "study.review",
    "review_draft": "api",
    "History": "study.history",
    "draft_history": "api",
    "Games": "study.games",
    "played_games": "api",
    "review_played_game": "api",
    "GameReview": "study.game_review.review",
    "Replay": "games.magic.replay",
    "RefereeReport": "lab.referee.report",
    "referee_games": "api",
    "Overlay": "overlay.badges",
    "draft_overlay": "api",
    "to_html": "web.report",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    # Imported on first use, so that `draftbot --help` loads neither NumPy nor ONNX Runtime.
    if name not in _HOMES:
        raise AttributeError(f"module 'draftbot' has no attribute {name!r}")
    return getattr(import_module(f"draftbot.{_HOMES[name]}"), name)
