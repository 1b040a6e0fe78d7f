"""Games on pairs of numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arguments import count, function, name
from ._play import MoveFields, Winner
from ._run import DEFAULT, Options, Run
from ._values import typed

if TYPE_CHECKING:
    from typing_extensions import Unpack

Pair: TypeAlias = tuple[int, int]
Pairs: TypeAlias = tuple[SupportsIndex, SupportsIndex] | list[Any]


def _pair(numbers: object, what: str) -> Pair:
    if not isinstance(numbers, Sequence | np.ndarray) or len(numbers) != 2:
        raise TypeError(f"{what} must be a tuple of two integers, not {numbers!r:.60}")
    return count(numbers[0], f"a number of {what}"), count(numbers[1], f"a number of {what}")


def _pairs(position: Pairs) -> list[Pair]:
    if isinstance(position, list):
        return [_pair(part, "each part of a sum") for part in position]
    return [_pair(position, "a position")]


@dataclass(frozen=True)
class ObservedPeriod:
    """G(n + period) = G(n) + saltus holds from the preperiod to the end of a row. It may fail beyond."""

    preperiod: int
    period: int
    saltus: int


class Grid(Winner[Pairs, Pair]):
    """The values of all pairs (row, column) within a shape. A tuple is a pair, and a list is a sum.

    A ray takes any multiple of its two amounts, and a step takes them once. Or else `rule` gives a pair's
    options, which must lie in earlier rows or to the left.

    >>> wythoff = Grid((100, 100), rays=[(1, 0), (0, 1), (1, 1)])
    >>> wythoff[3, 5], wythoff.winning_move((4, 5)).to
    (0, ((3, 5),))
    """

    def __init__(
        self,
        shape: Sequence[SupportsIndex],
        rule: Callable[[Pair], Iterable[Any]] | None = None,
        *,
        rays: Iterable[Sequence[SupportsIndex]] = (),
        steps: Iterable[Sequence[SupportsIndex]] = (),
        **options: Unpack[Options],
    ) -> None:
        self._shape, self._game = _pair(shape, "the shape"), None if rule is None else function(rule)
        self._rays, self._steps = (
            [_pair(ray, "a ray") for ray in rays],
            [_pair(step, "a step") for step in steps],
        )
        if (rule is None) != bool(self._rays or self._steps):
            raise TypeError("give either a rule, or rays and steps")
        with Run("cells", **options) as run:
            vars(self)["_solver"] = self._solve(run)

    @property
    def shape(self) -> Pair:
        """The numbers of rows and of columns."""
        return self._shape

    def values(self, dtype: DTypeLike = np.int64) -> NDArray[Any]:
        """A copy of all the values, in two dimensions."""
        return self.__array__(dtype)

    def zeros(self) -> list[Pair]:
        """The pairs of value 0, which the player to move loses, row by row."""
        return self._solver.zeros(DEFAULT)

    def observed_row_period(self, row: SupportsIndex) -> ObservedPeriod | None:
        """The least period with a saltus that a row shows, if there is one."""
        if (index := count(row, "row")) >= self.shape[0]:
            raise ValueError(f"the grid has {self.shape[0]} rows")
        found = self._solver.row_period(index)
        return ObservedPeriod(*found) if found else None

    def value(self, position: Pairs) -> int:
        """The value of a pair, or of the sum of a list of them."""
        return self._solver.value(_pairs(position))

    def _moves(self, position: Pairs, every: bool) -> list[MoveFields[Pair]]:
        return self._solver.moves(_pairs(position), every, DEFAULT)

    def _solve(self, run: Run) -> _native.Grid:
        return _native.Grid(self._shape, self._game, self._rays, self._steps, run)

    @cached_property
    def _solver(self) -> _native.Grid:
        return self._solve(DEFAULT)

    def __getitem__(self, pair: tuple[SupportsIndex, SupportsIndex]) -> int:
        return self._solver.value([_pair(pair, "an index")])

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the values of a grid can only be copied")
        return typed(lambda integer: self._solver.values(integer, DEFAULT), dtype).reshape(self.shape)

    def __repr__(self) -> str:
        moves = name(self._game) if self._game else f"rays={self._rays}, steps={self._steps}"
        return f"Grid({self.shape}, {moves})"
