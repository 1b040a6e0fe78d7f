"""Checks of what callers pass in."""

from __future__ import annotations

import operator
import os
import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, SupportsIndex, TypeAlias

from . import _native

Rule: TypeAlias = str | Collection[SupportsIndex] | Callable[[int], Iterable[Any]]
Game: TypeAlias = str | Callable[[int], Iterable[Any]]
Heaps: TypeAlias = SupportsIndex | Iterable[SupportsIndex]
File: TypeAlias = str | os.PathLike[str]

# Past this, it would take long even to find that a heap has too many digits.
_HEAP_BITS = 700_000
_MOST_MEMBERS = 1_000_000


def _natural(number: object, name: str) -> int:
    try:
        whole = operator.index(number)  # type: ignore[arg-type]
    except TypeError:
        raise TypeError(f"{name} must be an integer such as 10**6, not {type(number).__name__}") from None
    if whole < 0:
        raise ValueError(f"{name} cannot be negative")
    return whole


def count(number: object, name: str, least: int = 0) -> int:
    """A number that fits 64 bits."""
    whole = _natural(number, name)
    if not least <= whole < 2**64:
        raise ValueError(f"{name} must be from {least} to 2**64 - 1")
    return whole


def optional(number: object, name: str, least: int = 0) -> int | None:
    return None if number is None else count(number, name, least)


def span(start: object, stop: object, step: object) -> range:
    return range(count(start, "start"), count(stop, "stop"), count(step, "step", 1))


def heaps(position: object) -> list[int]:
    """The heaps of a sum, or the one heap."""
    is_sum = isinstance(position, Iterable) and not isinstance(position, str | bytes)
    parts: Any = position if is_sum and getattr(position, "shape", None) != () else [position]
    whole = [_natural(heap, "a heap") for heap in parts]
    if any(heap.bit_length() > _HEAP_BITS for heap in whole):
        raise ValueError("a heap is over the limit of 200000 digits")
    return whole


def spelling(rule: object) -> str:
    """A string as it is, and a collection of numbers as their subtraction set."""
    if isinstance(rule, Collection) and not isinstance(rule, str | bytes | Mapping):
        if len(rule) > _MOST_MEMBERS:
            raise ValueError(f"a subtraction set is over the limit of {_MOST_MEMBERS} members")
        members = [count(member, "a member of a subtraction set", 1) for member in rule]
        return "sub:" + ",".join(map(str, members))
    if not isinstance(rule, str):
        raise TypeError(f'a rule must be a string such as "0.137", not {type(rule).__name__}')
    return rule


def game(rule: Rule) -> Game:
    """A function as it is, and a spelling in its canonical form."""
    return rule if callable(rule) else _native.resolve(spelling(rule))


def function(rule: object) -> Callable[[Any], Iterable[Any]]:
    if not callable(rule):
        raise TypeError(
            f"the rule must be a function from a position to its options, not {type(rule).__name__}"
        )
    return rule


def name(rule: Rule) -> str:
    return rule if isinstance(rule, str) else getattr(rule, "__name__", type(rule).__name__)


def warn_unlocked(checkpoint: File | None) -> None:
    """At the caller's line."""
    level = 1
    while sys._getframe(level).f_globals.get("__package__") == __package__:
        level += 1
    message = f"{checkpoint} is not locked, as its file system has no locks; give it to one run only"
    warnings.warn(message, stacklevel=level + 1)
