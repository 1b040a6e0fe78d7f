"""What every result that can play a sum has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from . import _native
from ._arguments import Heaps, heaps
from ._run import DEFAULT

Position = TypeVar("Position")
Sum = TypeVar("Sum")
MoveFields: TypeAlias = tuple[int, Position, list[Position], int]


@dataclass(frozen=True)
class Move(Generic[Position]):
    """A move in one component of a sum.

    index: Which component moves, counted from 0.
    heap: That heap, tuple or position.
    to: What stands in its place; empty if nothing does.
    to_value: For a move into a seed, the value that it leaves. Otherwise 0.
    """

    index: int
    heap: Position
    to: tuple[Position, ...]
    to_value: int = 0

    def apply(self, components: Iterable[Position]) -> list[Position]:
        """The sum after this move, given the components of the sum that it was found for.

        A move with a `to_value` leaves no position, so that is a ValueError.
        """
        if self.to_value:
            raise ValueError(f"the move leaves the value {self.to_value}, which is no position of the game")
        after = list(components)
        if after[self.index : self.index + 1] != [self.heap]:
            raise ValueError("the move was found for another sum")
        after[self.index : self.index + 1] = self.to
        return after


def listed(moves: list[MoveFields[Position]]) -> list[Move[Position]]:
    return [Move(index, heap, tuple(to), value) for index, heap, to, value in moves]


def first(moves: list[MoveFields[Position]]) -> Move[Position] | None:
    return next(iter(listed(moves)), None)


def parts(position: Position | list[Position]) -> list[Position]:
    """Where a tuple is a position, only a list is a sum."""
    return position if isinstance(position, list) else [position]


class Winner(ABC, Generic[Sum, Position]):
    @abstractmethod
    def _moves(self, position: Sum, every: bool) -> list[MoveFields[Position]]: ...

    def winning_move(self, position: Sum) -> Move[Position] | None:
        """A move that wins the position, or the sum of a list of them, if there is one."""
        return first(self._moves(position, False))

    def winning_moves(self, position: Sum) -> list[Move[Position]]:
        """Every such move. Over a million are a ValueError."""
        return listed(self._moves(position, True))

    def __getstate__(self) -> dict[str, Any]:
        """The native object is made again when it is next needed."""
        return {name: value for name, value in vars(self).items() if name != "_solver"}


class HeapWinner(Winner[Heaps, int]):
    _solver: Any

    def _moves(self, position: Heaps, every: bool) -> list[MoveFields[int]]:
        return _native.moves(self._solver, heaps(position), every, DEFAULT)
