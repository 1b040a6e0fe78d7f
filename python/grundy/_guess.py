"""Guesses at the pattern of a sequence."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np

from . import _native
from ._arguments import count, game, optional
from ._run import Options, Run

if TYPE_CHECKING:
    from typing_extensions import Unpack

# One more than the library takes, so that it refuses an endless sequence.
_TOO_MANY = 2**24 + 1


@dataclass(frozen=True)
class GuessedPeriod:
    """g(n + period) = g(n) + saltus from n = preperiod on. It predicted `confirmed` terms."""

    preperiod: int
    period: int
    saltus: int
    confirmed: int


@dataclass(frozen=True)
class NearPeriod:
    """g(n + period) = g(n) + saltus for a `share` of all n. `exceptions` has the first 1,000 others."""

    period: int
    saltus: int
    share: float
    exception_count: int
    exceptions: list[int] = field(repr=False)
    confirmed: int


@dataclass(frozen=True)
class Guess:
    """The patterns that a sequence shows. They are only observed, and it is false if there are none.

    terms: How many were looked at. Each guess is fitted on the first half, and confirmed on the second.
    recurrences, recurrences_confirmed: Their texts, and the terms that each predicted.
    regular_base: 2 or 3, if the recurrences in that base give every later term.
    """

    status: str
    terms: int
    period: GuessedPeriod | None
    near_period: NearPeriod | None
    recurrences: list[str]
    recurrences_confirmed: list[int] = field(repr=False)
    regular_base: int | None

    def __bool__(self) -> bool:
        return bool(self.period or self.near_period or self.recurrences)


def guess(
    source: str | Callable[[int], Iterable[Any]] | Iterable[SupportsIndex],
    stop: SupportsIndex | None = None,
    *,
    offset: SupportsIndex = 0,
    **options: Unpack[Options],
) -> Guess:
    """A period, a near period, or recurrences in base 2 or 3, of a rule's values or of any terms.

    source: A spelling or a function. Or else the terms: here a list is no subtraction set.
    stop: The number of heaps or of terms. By default it is all the terms, or up to 100,001 heaps.
    offset: The index of the first of the terms.

    >>> guess(lambda heap: range((heap + 1) // 2, heap), 1000).recurrences
    ['g(2n) = n', 'g(2n+1) = g(n)']
    """
    end, first = optional(stop, "stop"), count(offset, "offset")
    with Run(**options) as run:
        if isinstance(source, str) or callable(source) or not isinstance(source, Iterable):
            if first:
                raise TypeError("offset goes with terms, not with a rule")
            found = _native.guess_of_rule(game(source), end, run)
        else:
            wanted = islice(source, _TOO_MANY if end is None else min(end, _TOO_MANY))
            terms = [count(int(term) if isinstance(term, np.bool_) else term, "a term") for term in wanted]
            found = _native.guess_of_terms(terms, first, run)
    fields = json.loads(found)
    for key, kind in [("period", GuessedPeriod), ("near_period", NearPeriod)]:
        fields[key] = fields[key] and kind(**fields[key])
    return Guess(**fields)
