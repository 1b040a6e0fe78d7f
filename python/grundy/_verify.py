"""The independent check of a certificate."""

from __future__ import annotations

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import SupportsIndex

from . import _native
from ._arguments import File, count
from ._certificate import Certificate
from ._run import Options, Run
from ._share import share, task_options


@dataclass(frozen=True)
class Verified:
    """A claim that is proved, in words, and the number of its segments, which all held."""

    claim: str
    segments: int


def _task(contents: bytes, shard: tuple[int, int], options: Options) -> int:
    return _native.check(contents, shard, Run(**options))


def verify(
    path: File | Certificate,
    *,
    executor: Executor | None = None,
    tasks: SupportsIndex = 64,
    threads: int | None = None,
    progress: bool = False,
) -> Verified:
    """Checks a certificate or its file in full, by code that shares nothing with that which made it.

    It returns only if the claim is proved. Otherwise it raises a ValueError, which starts with "rejected:"
    if the claim or its evidence is false, and with "cannot check:" for a file that is no certificate or is
    past a limit.

    An executor gets so many `tasks`, each with a copy of the file. Each repeats the start of the work.
    """
    if isinstance(path, Certificate):
        contents = path._text.encode()
    else:
        with Path(path).open("rb") as file:
            contents = file.read(_native.CERTIFICATE_BYTES + 1)
    claim, segments = _native.claim(contents)
    shards = min(count(tasks, "tasks", 1), segments)
    with Run("segments", threads=threads, progress=progress) as run:
        if executor is None:
            checked = _native.check(contents, (1, 1), run)
        else:
            work = [
                partial(_task, contents, (shard + 1, shards), task_options(run)) for shard in range(shards)
            ]
            checked = sum(share(executor, work, run, segments, int))
    if checked != segments:
        raise ValueError(f"cannot check: the executor reports {checked} of {segments} segments")
    return Verified(claim, segments)
