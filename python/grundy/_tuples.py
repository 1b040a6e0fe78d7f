"""What the values, the outcomes and the remoteness of tuples have in common."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arguments import count
from ._play import MoveFields, Winner
from ._rules import Cones, Moves, Numbers, Rule, Tuple, heaps_of
from ._run import DEFAULT, Options, Run
from ._values import typed

if TYPE_CHECKING:
    from typing_extensions import Unpack

Position: TypeAlias = tuple[SupportsIndex, ...] | list[Any]


@dataclass(frozen=True)
class ObservedPeriod:
    """G(n + period) = G(n) + saltus holds from the preperiod to the end of a line. It may fail beyond."""

    preperiod: int
    period: int
    saltus: int


def _span(axis: range) -> tuple[int, int, int]:
    """The first place, the step and the count. A step that is never taken may be of any size, so it is 0."""
    return axis[0] if axis else 0, axis.step if axis[1:] else 0, len(axis)


class Tuples(Winner[Position, Tuple]):
    _measure: str

    def __init__(
        self,
        shape: Numbers,
        rule: Rule = None,
        *,
        rays: Iterable[Numbers] = (),
        steps: Iterable[Numbers] = (),
        cones: Cones = (),
        symmetric: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self._shape, self._rules = heaps_of(shape, "the shape"), Moves.of(rule, rays, steps, cones, symmetric)
        with Run("cells", **options) as run:
            vars(self)["_solver"] = _native.Grid(self._measure, self._shape, self._rules, run)

    @property
    def shape(self) -> Tuple:
        """The length for each heap."""
        return self._shape

    def zeros(self, *, distinct: bool = False) -> list[Tuple]:
        """The tuples that the player to move loses, in order.

        distinct: List only the first of those that differ by an order of the heaps that keeps the rules.
        """
        if distinct and self._rules.function is not None:
            raise ValueError("the symmetries of a function are not known; give the moves as data")
        return self._solver.zeros(bool(distinct), DEFAULT)

    def counterexample(self, is_lost: Callable[[Any], object]) -> Tuple | None:
        """The first tuple for which `is_lost` is wrong, or None if it agrees on all of them."""

        def claim(heaps: Tuple) -> bool:
            if not isinstance(answer := is_lost(heaps), bool | np.bool_):
                raise TypeError(f"is_lost must give True or False, but for {heaps} it gave {answer!r:.60}")
            return bool(answer)

        return self._solver.counterexample(claim, False)

    def observed_period(self, axis: SupportsIndex, through: Numbers) -> ObservedPeriod | None:
        """The least period, with any saltus, as one heap runs and the others stay as in `through`."""
        heaps = list(heaps_of(through, "through"))
        if (index := count(axis, "axis")) >= len(self.shape):
            raise ValueError(f"the grid has {len(self.shape)} axes")
        heaps[index : index + 1] = [0]
        found = self._solver.period(index, self._inside(heaps))
        return ObservedPeriod(*found) if found else None

    def _inside(self, position: object) -> Tuple:
        heaps = heaps_of(position, "a position")
        if len(heaps) != len(self.shape) or any(map(operator.ge, heaps, self.shape)):
            raise ValueError(f"{heaps} is beyond the grid of {' by '.join(map(str, self.shape))}")
        return heaps

    def _moves(self, position: Position, every: bool) -> list[MoveFields[Tuple]]:
        return self._solver.moves(self._sum(position), "all" if every else "one", DEFAULT)

    def _sum(self, position: Position) -> list[Tuple]:
        if isinstance(position, list):
            raise TypeError("a position must be a tuple. A list is a sum, which takes the values of a Grid")
        return [self._inside(position)]

    def _entries(self, places: list[range] | None, dtype: DTypeLike | None) -> NDArray[Any]:
        spans = None if places is None else [_span(axis) for axis in places]
        return typed(lambda integer: self._solver.entries(spans, integer, DEFAULT), dtype)

    @cached_property
    def _solver(self) -> _native.Grid:
        return _native.Grid(self._measure, self._shape, self._rules, DEFAULT)

    def __getitem__(self, key: object) -> Any:  # noqa: ANN401
        """Integers, slices and `...` index it as in NumPy. Only what is asked for is copied."""
        keys: list[Any] = list(key) if isinstance(key, tuple | list | np.ndarray) else [key]
        gap = next((place for place, part in enumerate(keys) if part is ...), len(keys))
        del keys[gap : gap + 1]
        keys[gap:gap] = [slice(None)] * (len(self.shape) - len(keys))
        try:
            chosen = [range(length)[part] for length, part in zip(self.shape, keys, strict=True)]
        except (IndexError, ValueError) as cause:
            raise ValueError(f"{key} is beyond the grid of {' by '.join(map(str, self.shape))}") from cause
        places = [axis if isinstance(axis, range) else range(axis, axis + 1) for axis in chosen]
        entries = self._entries(places, None).reshape(
            [len(axis) for axis in chosen if isinstance(axis, range)]
        )
        return entries if entries.ndim else entries.item()

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(self.shape[0]))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the entries of a grid can only be copied")
        return self._entries(None, dtype).reshape(self.shape)

    def __repr__(self) -> str:
        misere = ", misere=True" if self._measure == "misere" else ""
        return f"{type(self).__name__}({self.shape}, {self._rules}{misere})"


class Numeric(Tuples):
    def values(self, dtype: DTypeLike = np.int64) -> NDArray[Any]:
        """A copy of all the entries, with an axis for each heap."""
        return self.__array__(dtype)

    def value_counterexample(self, formula: Callable[[Any], SupportsIndex]) -> Tuple | None:
        """The first tuple whose entry is not that of `formula`, or None if they agree on all of them."""

        def claim(heaps: Tuple) -> int:
            # No entry is as large as 2**32.
            return number if 0 <= (number := operator.index(formula(heaps))) < 2**32 else 2**32

        return self._solver.counterexample(claim, True)
