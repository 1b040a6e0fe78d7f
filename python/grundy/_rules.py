"""The rules of a game on tuples."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from ._arguments import count, function, name

Tuple: TypeAlias = tuple[int, ...]
Numbers: TypeAlias = Sequence[SupportsIndex]

# No heap in a grid is this large, so a larger amount makes the same game.
_LARGEST_AMOUNT = 2**63 - 1


def _numbers(numbers: object, what: str) -> Iterable[Any]:
    if not isinstance(numbers, Sequence | np.ndarray) or isinstance(numbers, str | bytes):
        raise TypeError(f"{what} must be a tuple of integers, not {numbers!r:.60}")
    return numbers


def heaps_of(numbers: object, what: str) -> Tuple:
    return tuple(count(number, f"a number of {what}") for number in _numbers(numbers, what))


def amounts(numbers: object, what: str) -> Tuple:
    whole = map(operator.index, _numbers(numbers, what))
    return tuple(max(-_LARGEST_AMOUNT, min(amount, _LARGEST_AMOUNT)) for amount in whole)


@dataclass(frozen=True, repr=False)
class Rules:
    """A family's game on several heaps, for a `Grid`, `Outcomes` or `Remoteness`. Make it with a method.

    >>> Rules.circular(6, 3)
    Rules.circular(6, 3)
    """

    _family: tuple[str, int, Tuple]

    @classmethod
    def wythoff(cls, heaps: SupportsIndex) -> Rules:
        """Wythoff's game: take the same amount from any of the heaps."""
        return cls._of("wythoff", heaps, [])

    @classmethod
    def moore(cls, heaps: SupportsIndex, touched: SupportsIndex) -> Rules:
        """Moore's Nim: take any amounts from at most `touched` heaps."""
        return cls._of("moore", heaps, [touched])

    @classmethod
    def exact(cls, heaps: SupportsIndex, touched: SupportsIndex) -> Rules:
        """Exact Nim: take positive amounts from exactly `touched` heaps."""
        return cls._of("exact", heaps, [touched])

    @classmethod
    def slow(cls, heaps: SupportsIndex, touched: SupportsIndex | Iterable[SupportsIndex]) -> Rules:
        """Slow Nim: take one token from each of some heaps, whose number is `touched`, or one of them."""
        return cls._of("slow", heaps, touched if isinstance(touched, Iterable) else [touched])

    @classmethod
    def circular(cls, heaps: SupportsIndex, touched: SupportsIndex) -> Rules:
        """Circular Nim: take any amounts from `touched` heaps that are next to each other on a circle."""
        return cls._of("circular", heaps, [touched])

    @classmethod
    def _of(cls, family: str, heaps: SupportsIndex, touched: Iterable[SupportsIndex]) -> Rules:
        return cls((family, count(heaps, "heaps"), tuple(count(number, "touched") for number in touched)))

    def __repr__(self) -> str:
        family, heaps, touched = self._family
        numbers = [heaps, list(touched)] if len(touched) > 1 else [heaps, *touched]
        return f"Rules.{family}({', '.join(map(str, numbers))})"


Rule: TypeAlias = Rules | Callable[[Any], Iterable[Any]] | None
Cones: TypeAlias = Iterable[tuple[Numbers, Iterable[Numbers]]]


@dataclass(frozen=True)
class Moves:
    """Checked moves, which the native module reads."""

    function: Callable[[Any], Iterable[Any]] | None
    rays: list[Tuple]
    steps: list[Tuple]
    cones: list[tuple[Tuple, list[Tuple]]] = field(default_factory=list)
    family: tuple[str, int, Tuple] | None = None
    symmetric: bool = False

    @classmethod
    def of(
        cls, rule: Rule, rays: Iterable[Numbers], steps: Iterable[Numbers], cones: Cones, symmetric: bool
    ) -> Moves:
        moves = cls(
            None if rule is None or isinstance(rule, Rules) else function(rule),
            [amounts(ray, "a ray") for ray in rays],
            [amounts(step, "a step") for step in steps],
            [_cone(cone) for cone in cones],
            rule._family if isinstance(rule, Rules) else None,
            bool(symmetric),
        )
        if (moves.function is None) != bool(moves.family or moves.rays or moves.steps or moves.cones):
            raise TypeError("give either a rule, or rays, steps and cones")
        if moves.function is not None and symmetric:
            raise TypeError("symmetric goes with rays, steps and cones, not with a function")
        return moves

    def __str__(self) -> str:
        if self.function is not None:
            return name(self.function)
        given = {key: value for key, value in vars(self).items() if value and key != "family"}
        family = [repr(Rules(self.family))] if self.family else []
        return ", ".join(family + [f"{key}={value}" for key, value in given.items()])


def _cone(cone: object) -> tuple[Tuple, list[Tuple]]:
    if not isinstance(cone, Sequence) or len(cone) != 2 or not isinstance(cone[1], Iterable):
        raise TypeError(f"a cone must be a base and a list of generators, not {cone!r:.60}")
    return amounts(cone[0], "a base"), [amounts(generator, "a generator") for generator in cone[1]]
