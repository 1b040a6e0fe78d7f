"""Misère play, where the player who makes the last move loses."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, SupportsIndex

from . import _native
from ._arguments import Heaps, Rule, count, game, heaps, name, optional
from ._play import HeapWinner, Move, Position, listed
from ._run import DEFAULT, Options, Run
from ._search import Searcher

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Genus", "Quotient", "Search", "genera", "outcome", "quotient", "winning_move", "winning_moves"]


def _play(
    rule: Rule, position: Heaps, every: bool, options: Options
) -> tuple[Literal["P", "N"], list[Move[int]]]:
    with Run(**options) as run:
        winner, moves = _native.misere_play(game(rule), heaps(position), every, run)
    return winner, listed(moves)


def outcome(rule: Rule, position: Heaps, **options: Unpack[Options]) -> Literal["P", "N"]:
    """Who wins a heap or a sum: "N" for the player to move, who may have no move, and otherwise "P".

    A subtraction game, such as Nim, is played by Bouton's rule. Any other is played from its quotient, or
    by a search where that does not reach.
    """
    return _play(rule, position, False, options)[0]


def winning_move(rule: Rule, position: Heaps, **options: Unpack[Options]) -> Move[int] | None:
    """A move that wins, if there is one. It is found as `outcome` is.

    >>> winning_move("Nim", [100, 200, 300])
    Move(index=2, heap=300, to=(172,), to_value=0)
    """
    return next(iter(_play(rule, position, False, options)[1]), None)


def winning_moves(rule: Rule, position: Heaps, **options: Unpack[Options]) -> list[Move[int]]:
    """Every such move."""
    return _play(rule, position, True, options)[1]


class Search(Searcher[Position]):
    """Who wins small sums of any hashable positions. The rule gives a position's options, as for a `Map`.

    >>> Search(range).outcome([1, 1, 1])
    'P'
    """

    def __init__(
        self, rule: Callable[[Position], Iterable[Position | list[Position]]], **options: Unpack[Options]
    ) -> None:
        super().__init__(rule, options)
        self._solver = _native.Search.misere(rule, self._run)


@dataclass(frozen=True)
class Quotient(HeapWinner):
    """A misère quotient. A sum is lost just if the product of its heaps' elements is in the P-portion.

    status: "solved", for all heaps; "partial", exact for sums of heaps up to `upto`; or "limit", likewise,
        where the next heap met the `limit` on "row", "nodes", "levels" or "memory". That does not show it to
        be infinite.
    order, p_size: The numbers of elements, and of those in the P-portion.
    preperiod, period: Those of the pretending function, if the game is solved.
    presentation: Generators and relations, as in "<a,b | a^2=1, b^3=b>".
    p_portion, pretending: The elements that are lost, and the element of each heap up to `upto`.
    growth: Each heap at which the order changed, with the new order.
    """

    rule: str
    status: Literal["solved", "partial", "limit"]
    upto: int
    order: int
    p_size: int
    preperiod: int | None
    period: int | None
    limit: str | None
    presentation: str = field(repr=False)
    p_portion: tuple[str, ...] = field(repr=False)
    pretending: tuple[str, ...] = field(repr=False)
    growth: tuple[tuple[int, int], ...] = field(repr=False)
    _question: tuple[Rule, int, int | None, int | None] = field(repr=False, compare=False)

    def outcome(self, position: Heaps) -> Literal["P", "N"]:
        """Who wins a heap or a sum: "N" for the player to move, who may have no move, and otherwise "P"."""
        return self._solver.outcome(heaps(position))

    @cached_property
    def _solver(self) -> _native.Quotient:
        return _native.Quotient(*self._question, DEFAULT)


def quotient(
    rule: Rule,
    to: SupportsIndex = 10_000,
    *,
    max_row: SupportsIndex | None = None,
    max_nodes: SupportsIndex | None = None,
    **options: Unpack[Options],
) -> Quotient:
    """Adds heaps until the game is solved, heap `to` is done, or a limit is met. A function is never solved.

    By default the outcomes must begin to repeat within rows of 64 copies of a heap, and 2**22 nodes.

    >>> kayles = quotient("Kayles")
    >>> kayles.status, kayles.order, kayles.outcome([25, 10**18])
    ('solved', 40, 'P')
    """
    rule, limits = game(rule), (optional(max_row, "max_row"), optional(max_nodes, "max_nodes"))
    with Run(**options) as run:
        solver = _native.Quotient(rule, count(to, "to"), *limits, run)
    overview, presentation, p_portion, pretending, growth = json.loads(solver.describe())
    found = Quotient(
        name(rule),
        **overview,
        presentation=presentation,
        p_portion=tuple(p_portion),
        pretending=tuple(pretending),
        growth=tuple(map(tuple, growth)),
        _question=(rule, overview["upto"], *limits),
    )
    vars(found)["_solver"] = solver
    return found


@dataclass(frozen=True)
class Genus:
    """A heap's genus, as in "3^1431", its values under either play, and whether it behaves as Nim does."""

    symbol: str
    normal_value: int
    misere_value: int
    tame: bool


def genera(rule: Rule, stop: SupportsIndex, **options: Unpack[Options]) -> list[Genus]:
    """The genus of each heap in range(stop). At a limit, the exception's `genera` has those that were found.

    >>> genera("0.07", 11)[10]
    Genus(symbol='3^1431', normal_value=3, misere_value=1, tame=False)
    """
    rule = game(rule)
    with Run(**options) as run:
        fields, error = _native.genera(rule, count(stop, "stop"), run)
    found = [Genus(*each) for each in fields]
    if error is not None:
        vars(error)["genera"] = found
        raise error
    return found
