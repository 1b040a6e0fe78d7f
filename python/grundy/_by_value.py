"""Rules that read earlier values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import SupportsIndex

from . import _arguments, _native


class Earlier:
    """The values of the heaps below the one whose options are asked for: `earlier[heap]` is one of them."""

    def __init__(self, sums: list[int], heap: int) -> None:
        self._sums, self._heap = sums, heap

    def sum(self, start: int, stop: int) -> int:
        """The nim-sum of the values of the heaps in range(start, stop), in constant time."""
        if 0 <= start <= stop <= self._heap:
            return self._sums[start] ^ self._sums[stop]
        if start >= stop:
            return 0
        read = start if start < 0 else stop - 1
        raise ValueError(
            f"the rule for heap {self._heap} reads heap {read}, but only smaller heaps have a value"
        )

    def __getitem__(self, heap: int) -> int:
        return self.sum(heap, heap + 1)

    def __iter__(self) -> Iterator[int]:
        return map(self.__getitem__, range(self._heap))

    def __len__(self) -> int:
        return self._heap


class ByValue:
    """A rule that gives each option by its value, so that a move with many parts costs one step.

    `options` takes a heap and an `Earlier`, and gives the values of that heap's options.

    >>> import grundy
    >>> # The ruler game: turn a block of coins, the last from heads to tails.
    >>> ruler = ByValue(lambda coin, earlier: [earlier.sum(first, coin) for first in range(coin + 1)])
    >>> grundy.values(ruler, 8)
    array([1, 2, 1, 4, 1, 2, 1, 8])
    """

    def __init__(self, options: Callable[[int, Earlier], Iterable[SupportsIndex]]) -> None:
        _arguments.function(options)
        self.__name__, self._options = getattr(options, "__name__", "ByValue"), options
        # The nim-sum of the values below each heap.
        self._sums = [0]

    def __call__(self, heap: int) -> list[object]:
        for smaller in range(len(self._sums) - 1, heap):
            self._values(smaller)
        return [_native.OptionValues(sorted(self._values(heap)))]

    def _values(self, heap: int) -> set[int]:
        given = set(self._options(heap, Earlier(self._sums, heap)))
        values = {_arguments.count(value, "an option's value") for value in given}
        mex = next(value for value in count() if value not in values)
        # Another thread may have come this far already.
        self._sums[heap + 1 : heap + 2] = [self._sums[heap] ^ mex]
        return values

    def __reduce__(self) -> tuple[object, ...]:
        return ByValue, (self._options,)

    def __repr__(self) -> str:
        return f"ByValue({self.__name__})"
