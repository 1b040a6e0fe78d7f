"""Tasks on an executor: threads, processes, or the workers of a cluster."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, as_completed
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar
from uuid import uuid4

from ._run import Options, Run

Result = TypeVar("Result")

# Dask pauses a worker at this share of its memory, and kills it a little above.
_DASK_MEMORY_SHARE = 0.8


def task_options(run: Run) -> Options:
    """An executor runs a task on each of its cores, so by default each takes one thread."""
    return {"threads": run.threads or 1, "memory_limit": run.memory_limit}


def on_this_worker(options: Options) -> Options:
    """A Dask worker has a memory limit of its own, which the system does not know of."""
    if options.get("memory_limit") is None and (share := _share_of_dask_worker()) is not None:
        return {**options, "memory_limit": share // (options.get("threads") or 1)}
    return options


@cache
def _memory_at_start() -> int:
    return int(sys.modules["psutil"].Process().memory_info().rss)


def _share_of_dask_worker() -> int | None:
    try:
        worker = sys.modules["distributed"].get_worker()
    except (KeyError, ValueError):
        return None
    if not (limit := worker.memory_manager.memory_limit):
        return None
    return max(0, int((_DASK_MEMORY_SHARE * limit - _memory_at_start()) / worker.state.nthreads))


@dataclass(frozen=True)
class _Task(Generic[Result]):
    """Dask answers an equal task from memory, though a file may have changed. So each call has a name."""

    work: Callable[[], Result]
    __name__: str

    def __call__(self) -> Result:
        return self.work()


def _cancel_on_dask(executor: Executor, name: str) -> None:
    """All at once, since one by one each of its futures would wait for the scheduler."""
    futures = [
        future for future in getattr(executor, "_futures", ()) if name in str(getattr(future, "key", ""))
    ]
    if unfinished := [future for future in futures if not future.done()]:
        unfinished[0].client.cancel(unfinished)


def share(
    executor: Executor,
    tasks: Sequence[Callable[[], Result]],
    run: Run,
    total: int,
    done_by: Callable[[Result], int],
    if_killed: Callable[[int, Exception], Result] | None = None,
) -> list[Result]:
    """Each task's result, in the tasks' order. The first exception calls off those that have not begun.

    A result belongs to its future and a task changes nothing, so the executor may run one again. If Dask
    gives up on a task because its workers die, `if_killed` makes a result from the task's index.
    """
    futures: dict[Future[Result], int] = {}
    results: dict[int, Result] = {}
    name = f"grundy-{uuid4().hex}"
    try:
        for index, task in enumerate(tasks):
            futures[executor.submit(_Task(task, name))] = index
        done = 0
        run.report(done, total)
        for future in as_completed(futures):
            index, error = futures[future], future.exception()
            if if_killed and isinstance(error, Exception) and type(error).__name__ == "KilledWorker":
                results[index] = if_killed(index, error)
            else:
                results[index] = future.result()
            done += done_by(results[index])
            run.report(done, total)
        return [results[index] for index in range(len(tasks))]
    finally:
        _cancel_on_dask(executor, name)
        for future in futures:
            future.cancel()
