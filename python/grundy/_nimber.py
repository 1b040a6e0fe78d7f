"""The field of nimbers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import total_ordering
from typing import SupportsIndex

from . import _native
from ._arguments import count


def _quotient(left: int, right: int) -> int:
    return _native.nim_product(left, int(Nimber(right).inverse()))


def _operator(operation: Callable[[int, int], int]) -> Callable[[Nimber, SupportsIndex], Nimber]:
    def method(self: Nimber, other: SupportsIndex) -> Nimber:
        try:
            number = operator.index(other)
        except TypeError:
            return NotImplemented  # type: ignore[no-any-return]
        return Nimber(operation(int(self), count(number, "a nimber")))

    return method


@total_ordering
class Nimber:
    """A number below 2**64, under the nim-sum (+, - or ^) and the nim-product (*, / and **).

    An integer beside one counts as a nimber, except as an exponent. They compare and hash as integers do.

    >>> Nimber(5) + 3, Nimber(8) * Nimber(8), Nimber(13).sqrt()
    (Nimber(6), Nimber(13), Nimber(8))
    """

    __slots__ = ("_number",)

    def __init__(self, number: SupportsIndex = 0) -> None:
        self._number = count(number, "a nimber")

    __add__ = __radd__ = __sub__ = __rsub__ = __xor__ = __rxor__ = _operator(operator.xor)
    __mul__ = __rmul__ = _operator(_native.nim_product)
    __truediv__ = _operator(_quotient)
    __rtruediv__ = _operator(lambda right, left: _quotient(left, right))

    def inverse(self) -> Nimber:
        """The nimber whose product with this one is 1."""
        if (inverse := _native.nim_inverse(self._number)) is None:
            raise ZeroDivisionError("the nimber 0 has no inverse")
        return Nimber(inverse)

    def sqrt(self) -> Nimber:
        """The one nimber whose square is this one."""
        return Nimber(_native.nim_sqrt(self._number))

    def __pow__(self, exponent: SupportsIndex) -> Nimber:
        times = operator.index(exponent)
        base = self.inverse() if times < 0 else self
        return Nimber(_native.nim_power(int(base), count(abs(times), "the size of an exponent")))

    def __neg__(self) -> Nimber:
        return self

    def __index__(self) -> int:
        return self._number

    def __bool__(self) -> bool:
        return self._number != 0

    def __eq__(self, other: object) -> bool:
        return self._number == (other._number if isinstance(other, Nimber) else other)

    def __lt__(self, other: SupportsIndex) -> bool:
        return self._number < operator.index(other)

    def __hash__(self) -> int:
        return hash(self._number)

    def __repr__(self) -> str:
        return f"Nimber({self._number})"

    def __reduce__(self) -> tuple[type[Nimber], tuple[int]]:
        return Nimber, (self._number,)
