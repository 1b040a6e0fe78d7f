"""Tasks on an executor: threads, processes, or the workers of a cluster."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, as_completed
from typing import TypeVar

from ._run import Options, Run

Result = TypeVar("Result")


def task_options(run: Run) -> Options:
    """An executor runs a task on each of its cores, so by default each takes one thread."""
    return {"threads": run.threads or 1, "memory_limit": run.memory_limit}


def share(
    executor: Executor,
    tasks: Sequence[Callable[[], Result]],
    run: Run,
    total: int,
    done_by: Callable[[Result], int],
) -> list[Result]:
    """Each task's result, in the tasks' order. The first exception calls off those that have not begun.

    A result belongs to its future and a task changes nothing, so the executor may run one again.
    """
    futures: list[Future[Result]] = []
    try:
        for task in tasks:
            futures.append(executor.submit(task))
        done = 0
        run.report(done, total)
        for future in as_completed(futures):
            done += done_by(future.result())
            run.report(done, total)
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()
