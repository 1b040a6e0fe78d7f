"""Periods, proved or observed."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, SupportsIndex

from . import _native
from ._arguments import File, Heaps, Rule, game, heaps, name, optional, warn_unlocked
from ._certificate import Certificate, certificate_of
from ._play import HeapWinner
from ._run import DEFAULT, Options, Run

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Period(HeapWinner):
    """What is known of G(n + period) = G(n) + saltus, for the heaps n from the preperiod on.

    status: "proved"; "observed", so that it may fail further on; or "none", and its numbers are None.
    theorem: "guy-smith", "window", "sparse-space", "all-but" or "automaton", if it is proved.
    heaps: The number of values that give the proof or, without one, that were searched.
    exceptions: The first 1,000 earlier heaps whose values differ from the period continued backwards.
    exception_count: The number of all those, or None past a preperiod of 10**10.
    gave_up: Whether the automaton met its limit, and so left the pattern observed.
    refuted_by: If the automaton refuted a pattern that the values show, a heap at or before which it fails.
    certificate: That of a proof without a saltus, unless the codes go by residue.
    """

    rule: str
    status: Literal["proved", "observed", "none"]
    preperiod: int | None
    period: int | None
    saltus: int | None
    theorem: str | None
    heaps: int
    exceptions: tuple[int, ...] = field(repr=False)
    exception_count: int | None = field(repr=False)
    gave_up: bool = field(default=False, repr=False)
    refuted_by: int | None = field(default=None, repr=False)
    certificate: Certificate | None = field(default=None, repr=False)

    def value(self, position: Heaps) -> int:
        """The value of a heap of any size, or of a sum. Without a proof, this and moves are a ValueError."""
        return self._solver.value(heaps(position), DEFAULT)

    @cached_property
    def _solver(self) -> _native.Proof:
        if self.status != "proved":
            raise ValueError(
                f"no period of {self.rule:.60} is proved; a Table answers for the heaps that it holds"
            )
        return self.certificate._solver if self.certificate else period(self.rule, self.heaps)._solver


def period(
    rule: Rule, to: SupportsIndex | None = None, *, checkpoint: File | None = None, **options: Unpack[Options]
) -> Period:
    """Computes values until they prove a period, or up to and including heap `to`.

    By default that is 10**6; 50,000 for octal codes by residue; and 5,000 for other codes that are not
    octal, and for a function, whose period can only be observed. The run goes on from the file `checkpoint`
    if that exists, and saves to it each minute and at the end, also after Ctrl-C.

    >>> found = period("0.137")
    >>> found.status, found.preperiod, found.period, found.value(10**100)
    ('proved', 52, 34, 0)
    """
    rule, last = game(rule), optional(to, "to")
    if checkpoint is not None and callable(rule):
        raise ValueError(
            "a checkpoint needs a spelled rule, since it could not tell that a function has changed"
        )
    with Run(**options) as run:
        report, solver = _native.period(rule, last, checkpoint, lambda: warn_unlocked(checkpoint), run)
    fields = json.loads(report)
    fields["exceptions"] = tuple(fields["exceptions"])
    certificate = certificate_of(solver, solver.certificate) if solver and solver.certificate else None
    found = Period(name(rule), **fields, certificate=certificate)
    if solver:
        vars(found)["_solver"] = solver
    return found
