"""Games on any hashable positions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import function, name
from ._play import Move, MoveFields, Position, Winner, first, parts
from ._run import Options, Run

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Map(Winner[Position | list[Position], Position]):
    """The values of any hashable positions, computed when they are asked for, without recursion.

    The rule gives a position's options. Here a tuple is a position, and only a list is a sum. The keywords
    apply to each call, and a map takes one call at a time.

    >>> rook = Map(lambda at: [(x, at[1]) for x in range(at[0])] + [(at[0], y) for y in range(at[1])])
    >>> rook.value((5, 3)), rook.winning_move((5, 3)).to
    (6, ((3, 3),))
    """

    def __init__(
        self, rule: Callable[[Position], Iterable[Position | list[Position]]], **options: Unpack[Options]
    ) -> None:
        self._game, self._options, self._run = function(rule), options, Run("positions", **options)
        self._solver = _native.Map(rule, self._run)

    def value(self, position: Position | list[Position]) -> int:
        """The value of a position, or of the sum of a list of them."""
        with self._run:
            return self._solver.value(parts(position))

    def remoteness(self, position: Position | list[Position]) -> int:
        """How many moves a position or a sum lasts if the winner hurries and the loser delays.

        It does not follow from the parts, so this visits every sum that can follow.
        """
        with self._run:
            return self._solver.remoteness(parts(position))

    def best_move(self, position: Position | list[Position]) -> Move[Position] | None:
        """The move that wins soonest, or else loses latest. None if there is no move."""
        with self._run:
            return first(self._solver.best_move(parts(position)))

    def items(self) -> list[tuple[Position, int]]:
        """Each position that has been computed, with its value, in no particular order."""
        return self._solver.items()

    def _moves(self, position: Position | list[Position], every: bool) -> list[MoveFields[Position]]:
        with self._run:
            return self._solver.moves(parts(position), every)

    def __len__(self) -> int:
        return len(self._solver)

    def __repr__(self) -> str:
        return f"<Map of {name(self._game)} with {len(self)} positions>"

    def __getstate__(self) -> dict[str, Any]:
        return {"rule": self._game, "options": self._options, "positions": [at for at, _ in self.items()]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Map.__init__(self, state["rule"], **state["options"])
        self.value(state["positions"])
