"""Warming the background processes up, before a pack or a deck needs them."""

from draftbot.advisor.evaluation import Evaluation, play
from draftbot.arena.background import Worker
from draftbot.arena.jobs import Reporter
from draftbot.core.progress import progress_bar
from draftbot.drafting.field import field_of, quick_picker_of
from draftbot.drafting.limit import Limit
from draftbot.models.context import SetContext, SetSpec, context_of

_ANY_BUNDLED_SET = "SOS"


def prepare_to_think(context: SetContext) -> None:
    quick_picker_of(context)


def prepare_to_play(context: SetContext) -> None:
    play(context, Evaluation(field_of(context)[0]), Limit(games=2))


def prepare_engine(worker: Worker, report: Reporter) -> list[str]:
    worker.call(compile_engine, report)
    return []


def compile_engine() -> None:
    with progress_bar("Compiling the game engine", total=None):
        prepare_to_play(context_of(SetSpec(_ANY_BUNDLED_SET)))
