"""The records of a whole family."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _native
from ._arguments import File, count, optional, spelling
from ._run import DEFAULT, Options, Run
from ._share import on_this_worker, share, task_options

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _source(family: File | Iterable[str]) -> File | list[str]:
    if isinstance(family, str):
        return Path(family[1:]) if family.startswith("@") else family
    if isinstance(family, os.PathLike):
        return family
    if not isinstance(family, Iterable):
        raise TypeError(
            f'a family must be a string such as "0.??", or many rules, not {type(family).__name__}'
        )
    return [spelling(rule) for rule in family]


def _task(rules: list[str], to: int, outcomes: bool, misere: bool, options: Options) -> list[str]:
    return _native.sweep(rules, to, outcomes, misere, Run(**on_this_worker(options)))


def _failed(rules: list[str], misere: bool, error: Exception) -> list[str]:
    """Error records, with the fields that the empty rule gets."""
    fields = json.loads(_native.sweep([""], 0, False, misere, DEFAULT)[0])
    return [json.dumps({**fields, "rule": rule, "error": str(error)}) for rule in rules]


def sweep(
    family: File | Iterable[str],
    to: SupportsIndex,
    *,
    size: SupportsIndex | None = None,
    max: SupportsIndex | None = None,
    distinct: bool = False,
    outcomes: bool = False,
    misere: bool = False,
    executor: Executor | None = None,
    tasks: SupportsIndex = 1009,
    **options: Unpack[Options],
) -> list[dict[str, Any]]:
    """A record of each rule's period, sought up to heap `to`, in order and ready for a DataFrame.

    The records and the keywords up to `misere` are those of the command `grundy sweep`. A rule that is bad
    or too large gives the status "error", and the sweep goes on. A memory limit applies to each game.

    family: "0.??7", "0.xx", "subsets:10", "sub:a,b,a+b", a file as "@FILE" or a Path, or many spellings.
    size: With "subsets:M", only the sets of so many members.
    max: With letters, their bound: 1 <= a < b < c <= max.
    distinct: Only the first rule of each standard form.
    outcomes: The periods of wins and losses.
    misere: The misère quotients.
    executor: Where to run, in so many `tasks`. Each has every tasks-th rule, so a prime spreads them best.

    >>> [(record["rule"], record["period"]) for record in sweep("subsets:3", to=1000)]
    [('sub:3', 6), ('sub:1,3', 2), ('sub:2,3', 5), ('sub:1,2,3', 4)]
    """
    if outcomes and misere:
        raise ValueError("outcomes and misere are different questions; ask one")
    question, stride = (count(to, "to"), bool(outcomes), bool(misere)), count(tasks, "tasks", 1)
    with Run("rules", **options) as run:
        rules = _native.rules(
            _source(family), optional(size, "size"), optional(max, "max"), bool(distinct), DEFAULT
        )
        if executor is None:
            answers = _native.sweep(rules, *question, run)
        else:
            firsts = range(min(stride, len(rules)))
            work = [partial(_task, rules[first::stride], *question, task_options(run)) for first in firsts]
            shards = share(
                executor,
                work,
                run,
                len(rules),
                len,
                lambda first, error: _failed(rules[first::stride], bool(misere), error),
            )
            answers = [shards[index % stride][index // stride] for index in range(len(rules))]
    return [json.loads(record) for record in answers]
