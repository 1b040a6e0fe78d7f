"""The Python side of `cargo bench --bench compare -- python`: times a `Map` against `functools.cache`."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from time import perf_counter

import grundy

Rows = tuple[int, ...]
START = (9,) * 7


def bites(rows: Rows) -> Iterator[Rows]:
    """Chomp, without its poisoned square."""
    for row, length in enumerate(rows):
        for column in range(row == 0, length):
            yield rows[:row] + tuple(min(column, later) for later in rows[row:])


def by_hand() -> int:
    @cache
    def value(rows: Rows) -> int:
        reached, mex = {value(rest) for rest in bites(rows)}, 0
        while mex in reached:
            mex += 1
        return mex

    return value(START)


def timed(work: Callable[[], int]) -> tuple[float, int]:
    started = perf_counter()
    value = work()
    return perf_counter() - started, value


if __name__ == "__main__":
    print(json.dumps([timed(by_hand), timed(lambda: grundy.Map(bites).value(START))]))
