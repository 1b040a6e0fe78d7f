"""Values, zeros and statistics of a range of heaps."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arguments import File, Rule, count, game, name, optional, span
from ._run import Options, Run

if TYPE_CHECKING:
    from typing_extensions import Unpack


def typed(make: Callable[[np.dtype[Any]], NDArray[Any]], dtype: DTypeLike | None) -> NDArray[Any]:
    """The array that `make` gives for an integer type, in any type that holds it exactly."""
    wanted = np.dtype(np.int64 if dtype is None else dtype)
    if wanted.kind in "iu" and wanted.isnative:
        return make(wanted)
    exact = make(np.dtype(np.uint64))
    with np.errstate(all="ignore"):
        converted = exact.astype(wanted)
        differing = exact[converted.astype(np.uint64) != exact]
    if differing.size:
        raise ValueError(f"{differing[0]} does not fit the dtype {wanted}")
    return converted


def values(
    rule: Rule,
    stop: SupportsIndex,
    *,
    start: SupportsIndex = 0,
    step: SupportsIndex = 1,
    dtype: DTypeLike = np.int64,
    **options: Unpack[Options],
) -> NDArray[Any]:
    """The values of the heaps in range(start, stop, step). One that does not fit the dtype is a ValueError.

    >>> values("Kayles", 8)
    array([0, 1, 2, 3, 1, 4, 3, 2])
    >>> values(lambda heap: [(part, heap - part) for part in range(1, (heap + 1) // 2)], 8)
    array([0, 0, 0, 1, 0, 2, 1, 0])
    """
    rule, heaps = game(rule), span(start, stop, step)
    with Run(**options) as run:
        return typed(lambda integer: _native.values(rule, heaps, integer, run), dtype)


def zeros(
    rule: Rule,
    stop: SupportsIndex | None = None,
    *,
    count: SupportsIndex | None = None,
    dtype: DTypeLike = np.int64,
    **options: Unpack[Options],
) -> NDArray[Any]:
    """The heaps of value 0, which the player to move loses: those below `stop`, or the first `count`.

    There are fewer than `count` only if that is proved. A search that gives up is a ValueError.

    >>> zeros("sub:squares", 20)
    array([ 0,  2,  5,  7, 10, 12, 15, 17])
    """
    if (stop is None) == (count is None):
        raise TypeError("give either stop or count")
    rule, end = game(rule), optional(stop, "stop") or optional(count, "count") or 0
    find = _native.zeros if count is None else _native.first_zeros
    with Run(**options) as run:
        return typed(lambda integer: find(rule, end, integer, run), dtype)


@dataclass(frozen=True)
class Stats:
    """Totals over a range of heaps.

    heaps: How many there are.
    sum, max, max_at: The ordinary sum of their values, the largest, and the first heap that has it.
    zeros, last_zero: The number of heaps of value 0, and the last.
    rare_mask, rare_parity, rare_count, last_rare: The sparse space, where the game has splits. A heap is
        rare if value & rare_mask has an even number of bits, after adding heap + rare_parity unless None.
    histogram, first: If they were asked for, each value's count and its first heap.
    """

    rule: str
    heaps: int
    sum: int
    max: int
    max_at: int | None
    zeros: int
    last_zero: int | None
    rare_mask: int | None = None
    rare_parity: int | None = None
    rare_count: int | None = None
    last_rare: int | None = None
    histogram: list[int] | None = field(default=None, repr=False)
    first: list[int | None] | None = field(default=None, repr=False)


def stats(
    rule: Rule,
    stop: SupportsIndex,
    *,
    start: SupportsIndex = 0,
    step: SupportsIndex = 1,
    histogram: bool = False,
    **options: Unpack[Options],
) -> Stats:
    """The totals of range(start, stop, step), without a table where the game allows, and through any proof.

    >>> stats("0.07", 10**18).zeros
    147058823529411769
    """
    rule, heaps = game(rule), span(start, stop, step)
    with Run(**options) as run:
        summary, rare, counts = json.loads(_native.stats(rule, heaps, bool(histogram), run))
    return Stats(name(rule), **summary, **rare or {}, **counts or {})


def write_bfile(path: File, terms: Iterable[SupportsIndex], *, offset: SupportsIndex = 0) -> None:
    """Writes terms, such as an array or a `Table`, as an OEIS b-file. The first has the index `offset`."""
    _native.write_bfile(path, [count(term, "a term") for term in terms], count(offset, "offset"))
