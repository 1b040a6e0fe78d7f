"""Games on several heaps: values, outcomes and remoteness."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arguments import count
from ._play import Move, first
from ._rules import Cones, Moves, Numbers, Rule, Tuple, amounts, heaps_of
from ._run import DEFAULT, Options
from ._tuples import Numeric, ObservedPeriod, Position, Tuples

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Grid(Numeric):
    """The values of all tuples within a shape. A tuple is a position, and a list is a sum.

    rule: A family from `Rules`, or a function from a tuple to its options, which must be earlier in the grid.
    rays, steps: A step takes its amounts once, and a ray any multiple of them. A negative amount is added.
    cones: Each is a base and a list of generators. It takes the base and any multiples of the generators.
    symmetric: Whether to add those moves with the heaps in every other order.

    >>> wythoff = Grid((100, 100), rays=[(1, 0), (0, 1), (1, 1)])
    >>> wythoff[3, 5], wythoff[1, :4], wythoff.winning_move((4, 5)).to
    (0, array([1, 2, 0, 4]), ((3, 5),))
    """

    _measure = "values"

    def value(self, position: Position) -> int:
        """The value of a tuple, or of the sum of a list of them."""
        return self._solver.value(self._sum(position))

    def observed_row_period(self, row: SupportsIndex) -> ObservedPeriod | None:
        """For pairs, the least period with a saltus that a row shows, if there is one."""
        found = self.observed_period(1, (count(row, "row"), 0))
        return found if found and found.saltus else None

    def _sum(self, position: Position) -> list[Tuple]:
        if isinstance(position, list):
            return [heaps_of(part, "each part of a sum") for part in position]
        return [heaps_of(position, "a position")]

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_rays" in state:
            # The first format of pickles.
            rays, steps = ([amounts(move, "a move") for move in state[key]] for key in ("_rays", "_steps"))
            state = {"_shape": state["_shape"], "_rules": Moves(state["_game"], rays, steps)}
        vars(self).update(state)


class Outcomes(Tuples):
    """Who wins each tuple within a shape, by the rules of a `Grid`. An entry is True if the mover loses.

    With moves as data it keeps only the losing tuples, so the shape may have 10**10 cells and more.

    misere: Whether the player who cannot move wins.

    >>> wythoff = Outcomes((100, 100, 100), rays=[(1, 0, 0), (1, 1, 0), (1, 1, 1)], symmetric=True)
    >>> wythoff.zeros(distinct=True)[:4], wythoff.outcome((3, 5, 7))
    ([(0, 0, 0), (0, 1, 2), (0, 3, 5), (0, 4, 7)], 'N')
    """

    def __init__(
        self,
        shape: Numbers,
        rule: Rule = None,
        *,
        rays: Iterable[Numbers] = (),
        steps: Iterable[Numbers] = (),
        cones: Cones = (),
        symmetric: bool = False,
        misere: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self._measure = "misere" if misere else "outcomes"
        super().__init__(shape, rule, rays=rays, steps=steps, cones=cones, symmetric=symmetric, **options)

    def outcome(self, position: Position) -> Literal["P", "N"]:
        """Who wins a tuple: "N" for the player to move, or else "P"."""
        return "P" if self[self._sum(position)[0]] else "N"

    def _entries(self, places: list[range] | None, dtype: DTypeLike | None) -> NDArray[Any]:
        return super()._entries(places, np.uint8).view(np.bool_).astype(dtype or np.bool_, copy=False)


class Remoteness(Numeric):
    """For each tuple, how many moves the game lasts if the winner hurries and the loser delays.

    It takes the rules that a `Grid` takes. An entry is even just if the player to move loses.

    >>> wythoff = Remoteness((10, 10), rays=[(1, 0), (0, 1), (1, 1)])
    >>> wythoff[3, 6], wythoff.best_move((3, 6)).to
    (5, ((3, 5),))
    """

    _measure = "remoteness"

    def best_move(self, position: Position) -> Move[Tuple] | None:
        """The move that wins soonest, or else loses latest. None if there is no move."""
        return first(self._solver.moves(self._sum(position), "best", DEFAULT))


def remoteness(
    shape: Numbers,
    rule: Rule = None,
    *,
    rays: Iterable[Numbers] = (),
    steps: Iterable[Numbers] = (),
    cones: Cones = (),
    symmetric: bool = False,
    dtype: DTypeLike = np.int64,
    **options: Unpack[Options],
) -> NDArray[Any]:
    """The entries of a `Remoteness`, as an array.

    >>> remoteness((2, 3), rays=[(1, 0), (0, 1)])
    array([[0, 1, 1],
           [1, 2, 3]])
    """
    found = Remoteness(shape, rule, rays=rays, steps=steps, cones=cones, symmetric=symmetric, **options)
    return found.values(dtype)
