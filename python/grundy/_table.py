"""The values of a heap game, kept to be asked and played."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arguments import Heaps, Rule, count, game, heaps, name
from ._play import HeapWinner, Move, first
from ._run import DEFAULT, Options, Run
from ._scratch import scratch_file
from ._values import typed

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Table(HeapWinner):
    """The values of the heaps in range(stop), at one to four bytes each. It is indexed like a list.

    >>> table = Table("sub:squares", 100)
    >>> table[25], table.value([25, 4]), table.winning_move([25, 4])
    (3, 1, Move(index=0, heap=25, to=(24,), to_value=0))
    """

    _solver: _native.Table

    def __init__(self, rule: Rule, stop: SupportsIndex, **options: Unpack[Options]) -> None:
        self._game = game(rule)
        self._solver = _native.Table(self._game)
        self.grow(stop, **options)

    @property
    def rule(self) -> str:
        """The canonical spelling, or the function's name."""
        return name(self._game)

    def grow(self, stop: SupportsIndex, **options: Unpack[Options]) -> None:
        """Adds the heaps below `stop`, to a copy of the values. After an exception the table is as it was."""
        with Run(**options) as run:
            self._solver = self._solver.grown(count(stop, "stop"), run)

    def reach(self, position: Heaps, **options: Unpack[Options]) -> None:
        """Grows until the table answers for a heap or a sum: by its values, by a proof or by a closed form.

        >>> table = Table("Kayles", 0)
        >>> table.reach([10**100, 7])
        >>> table.value([10**100, 7])
        3
        """
        with Run(**options) as run:
            self._solver = self._solver.reaching(heaps(position), run)

    def values(self, dtype: DTypeLike = np.int64) -> NDArray[Any]:
        """A copy of all the values."""
        return self._array(range(len(self)), dtype)

    def value(self, position: Heaps) -> int:
        """The value of a heap, or of a sum. Beyond the table, that takes a proof or a closed form."""
        return self._solver.value(heaps(position))

    def remoteness(self, dtype: DTypeLike = np.int64, **options: Unpack[Options]) -> NDArray[Any]:
        """For each heap, how many moves the game lasts if the winner hurries and the loser delays.

        It looks at every move, and where a move leaves a sum, at every sum that can follow.

        >>> Table([1, 2], 7).remoteness()
        array([0, 1, 1, 2, 3, 3, 4])
        """
        with Run(**options) as run:
            return typed(lambda integer: self._solver.remoteness(integer, run), dtype)

    def best_move(self, heap: SupportsIndex, **options: Unpack[Options]) -> Move[int] | None:
        """The move that wins a heap soonest, or else loses it latest. It finds the remoteness anew."""
        with Run(**options) as run:
            return first(self._solver.best_move(count(heap, "heap"), run))

    def _array(self, ascending: range, dtype: DTypeLike | None) -> NDArray[Any]:
        return typed(lambda integer: self._solver.values(ascending, integer, DEFAULT), dtype)

    def __len__(self) -> int:
        return len(self._solver)

    @overload
    def __getitem__(self, key: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, key: slice) -> NDArray[np.int64]: ...
    def __getitem__(self, key: SupportsIndex | slice) -> int | NDArray[np.int64]:
        try:
            chosen = range(len(self))[key]
        except IndexError:
            raise IndexError(f"the table has {len(self)} heaps") from None
        if isinstance(chosen, int):
            return self._solver.value([chosen])
        order = 1 if chosen.step > 0 else -1
        ascending = range(chosen[0], chosen[0] + 1) if len(chosen) == 1 else chosen[::order] or range(0)
        return self._array(ascending, None)[::order]

    def __iter__(self) -> Iterator[int]:
        return map(self.__getitem__, range(len(self)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the values of a table can only be copied")
        return self._array(range(len(self)), dtype)

    def __repr__(self) -> str:
        return f"Table({self.rule!r}, {len(self)})"

    def __getstate__(self) -> dict[str, Any]:
        with scratch_file() as path:
            self._solver.save(path)
            return {**super().__getstate__(), "checkpoint": path.read_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        with scratch_file(vars(self).pop("checkpoint")) as path:
            self._solver = _native.Table.load(self._game, path, DEFAULT)
