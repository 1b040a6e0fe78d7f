"""The Python side of `cargo bench --bench compare -- python`: times `values` for a rule and a stop."""

import json
import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

import grundy

SECONDS = 1


def best(work: Callable[[], NDArray[Any]]) -> tuple[float, NDArray[Any]]:
    """Repeated, as the library's side is, since a process's first pages of memory are slow."""
    times: list[float] = []
    while True:
        started = perf_counter()
        result = work()
        times.append(perf_counter() - started)
        if sum(times) > SECONDS:
            return min(times), result
        del result


def main(rule: str, stop: int) -> None:
    whole, values = best(lambda: grundy.values(rule, stop, threads=1))
    narrow = values.astype(np.min_scalar_type(values.max()))
    copy, copied = best(lambda: narrow.astype(np.int64))
    sums = copied.cumsum(dtype=np.uint16)
    print(json.dumps([copy, whole, int(sums.sum(dtype=np.uint16)) << 16 | int(sums[-1])]))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
