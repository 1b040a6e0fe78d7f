"""The Python side of `cargo bench --bench compare -- python`: times `values` for a rule and a stop."""

import json
import sys
from time import perf_counter

import numpy as np

import grundy


def main(rule: str, stop: int) -> None:
    started = perf_counter()
    values = grundy.values(rule, stop, threads=1)
    whole = perf_counter() - started

    narrow = values.astype(np.min_scalar_type(values.max()))
    started = perf_counter()
    copied = narrow.astype(np.int64)
    copy = perf_counter() - started

    sums = copied.cumsum(dtype=np.uint16)
    print(json.dumps([copy, whole, int(sums.sum(dtype=np.uint16)) << 16 | int(sums[-1])]))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
