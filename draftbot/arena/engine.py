"""Compiling Magic's engine in a background process, before a deck needs it."""

from draftbot.advisor import jobs
from draftbot.advisor.advisor import Advisor
from draftbot.arena.background import Worker
from draftbot.arena.tasks import Report
from draftbot.core.progress import progress_bar

_ANY_BUNDLED_SET = "SOS"


def prepare_engine(worker: Worker, report: Report) -> list[str]:
    worker.call(_compile, report)
    return []


def _compile() -> None:
    from draftbot.engine_kit.compile_progress import counting_steps, expected_steps

    advisor = Advisor.for_set(_ANY_BUNDLED_SET)
    _ = advisor.playable.simulator  # Imports the rules.
    with (
        progress_bar("Compiling the game engine", expected_steps()) as report,
        counting_steps(report),
    ):
        jobs.prepare_to_play(advisor)
