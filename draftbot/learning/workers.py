"""Sharing out tasks, to threads or to a Ray cluster. Neither changes any result."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from draftbot.core.progress import progress_bar
from draftbot.learning.cluster import map_on_cluster

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    threads: int | None = None
    """By default one a core."""
    ray: str | None = None
    """A cluster's address, in place of threads."""

    def map(
        self,
        function: Callable[[Shared, Task], Result],
        shared: Shared,
        tasks: Sequence[Task],
        title: str,
    ) -> list[Result]:
        """The results in order. A task may be run twice, so it must change nothing."""
        with progress_bar(title, len(tasks)) as report:
            if self.ray is not None:
                return map_on_cluster(self.ray, function, shared, tasks, report)
            return self._map_on_threads(lambda task: function(shared, task), tasks, report)

    def _map_on_threads(
        self, run: Callable[[Task], Result], tasks: Sequence[Task], report: Callable[[int], None]
    ) -> list[Result]:
        results: list[Result] = []
        count = self.threads or os.cpu_count() or 1
        if count == 1 or len(tasks) == 1:
            for task in tasks:
                results.append(run(task))
                report(len(results))
            return results
        threads = ThreadPoolExecutor(count)
        try:
            for result in threads.map(run, tasks):
                results.append(result)
                report(len(results))
        finally:
            # After Ctrl-C, do not go on to the tasks that are still waiting.
            threads.shutdown(wait=False, cancel_futures=True)
        return results
