"""How far a compile has come, from Numba's documented events."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from draftbot.engine_kit.jit import rule_count

# Reading the rules takes this share of the time. LLVM then optimises them, and reports nothing.
_SHARE_SPENT_ON_RULES = 0.7


class _RuleCounter(event.Listener):  # type: ignore[misc]
    def __init__(self, report: Callable[[int], None]) -> None:
        self._report, self._seen = report, set[tuple[str, str]]()

    def on_start(self, started: Any) -> None:
        if (module := str(started.data["module"])).startswith("draftbot."):
            self._seen.add((module, started.data["qualname"]))
            self._report(len(self._seen))

    def on_end(self, ended: Any) -> None:
        pass


def expected_steps() -> int:
    """For compiling all the rules that have been imported."""
    return round(rule_count() / _SHARE_SPENT_ON_RULES)


@contextmanager
def counting_steps(report: Callable[[int], None]) -> Iterator[None]:
    with event.install_listener("numba:run_pass", _RuleCounter(report)):
        yield
