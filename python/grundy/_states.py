"""A heap with a state."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arguments import count, heaps
from ._rules import Numbers, heaps_of
from ._run import DEFAULT, Options, Run
from ._values import typed

if TYPE_CHECKING:
    from typing_extensions import Unpack


class HeapWithState:
    """A game on one heap whose moves depend on a state, with its proved period. Heaps may be of any size.

    moves: Each is (state, take, next): in this state, take so many tokens and go to the next. The states are
        numbered from 0. A move that takes nothing must lead to a smaller state.
    to: The last heap to compute. There always is a period, but it is a ValueError if it shows only later.

    The attributes `preperiod` and `period` hold for all the `states` together.

    >>> # Take 1 to 6, but not what was just taken.
    >>> game = HeapWithState((last, take, take) for last in range(7) for take in range(1, 7) if take != last)
    >>> game.period, game.value(7, 0), game.winning_moves(9, 0)
    (28, 0, [(2, 2)])
    """

    def __init__(
        self, moves: Iterable[Numbers], *, to: SupportsIndex = 10**6, **options: Unpack[Options]
    ) -> None:
        self._moves, self._to = [heaps_of(move, "a move") for move in moves], count(to, "to")
        if wrong := [move for move in self._moves if len(move) != 3]:
            raise ValueError(f"a move must be (state, take, next), not {wrong[0]}")
        with Run(**options) as run:
            solver = _native.States.prove(self._moves, self._to, run)
        if solver is None:
            raise ValueError(f"the heaps to {self._to} prove no period; give a larger `to`")
        self._solver = solver
        self.states, self.preperiod, self.period = solver.describe()

    def period_of(self, state: SupportsIndex) -> tuple[int, int]:
        """The least preperiod and the least period of one state alone."""
        return self._solver.period_of(count(state, "state"))

    def value(self, heap: SupportsIndex, state: SupportsIndex) -> int:
        """The value of a heap in a state."""
        return self._solver.value(heaps([heap])[0], count(state, "state"))

    def values(self, stop: SupportsIndex, dtype: DTypeLike = np.int64) -> NDArray[Any]:
        """The values of the heaps in range(stop), with a column for each state."""
        flat = typed(lambda integer: self._solver.values(count(stop, "stop"), integer, DEFAULT), dtype)
        return flat.reshape(-1, self.states)

    def winning_moves(self, heap: SupportsIndex, state: SupportsIndex) -> list[tuple[int, int]]:
        """Each (take, next) that leaves the other player lost."""
        return self._solver.winning_moves(heaps([heap])[0], count(state, "state"))

    def __repr__(self) -> str:
        return f"<HeapWithState with {self.states} states, and period {self.period} from {self.preperiod}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"moves": self._moves, "to": self._to}

    def __setstate__(self, state: dict[str, Any]) -> None:
        HeapWithState.__init__(self, **state)
