"""Compiling Magic's engine in a background process, before a deck needs it."""

from typing import Any

from draftbot.advisor import jobs
from draftbot.advisor.advisor import Advisor
from draftbot.arena.background import Worker
from draftbot.arena.tasks import Report
from draftbot.progress import progress_bar

_ANY_BUNDLED_SET = "SOS"
# Reading the rules takes this share of the time. LLVM then optimises them, and reports nothing.
_SHARE_SPENT_ON_RULES = 0.7


def prepare_engine(worker: Worker, report: Report) -> list[str]:
    worker.call(_compile, report)
    return []


def _compile() -> None:
    from numba.core import event

    from draftbot.engine_kit import jit

    advisor = Advisor.for_set(_ANY_BUNDLED_SET)
    _ = advisor.playable.simulator
    compiled: set[tuple[str, str]] = set()
    total = round(len(jit._rules) / _SHARE_SPENT_ON_RULES)
    with progress_bar("Compiling the game engine", total) as report:

        class Counter(event.Listener):  # type: ignore[misc]
            def on_start(self, started: Any) -> None:
                if (module := str(started.data["module"])).startswith("draftbot."):
                    compiled.add((module, started.data["qualname"]))
                    report(len(compiled))

            def on_end(self, ended: Any) -> None:
                pass

        with event.install_listener("numba:run_pass", Counter()):
            jobs.prepare_to_play(advisor)
