"""The search for one position's outcome, value or winning moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._arguments import File, function, name
from ._play import MoveFields, Position, Winner, parts
from ._run import Options, Run

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Searcher(Winner[Position | list[Position], Position]):
    """What the searches under both kinds of play share."""

    _solver: _native.Search

    def __init__(self, rule: object, options: Options, **keywords: object) -> None:
        self._game, self._run = function(rule), Run("positions", **options)
        self._keywords = {**keywords, **options}

    def outcome(self, position: Position | list[Position]) -> Literal["P", "N"]:
        """Who wins a position, or the sum of a list of them: "N" for the player to move, or else "P"."""
        with self._run:
            return self._solver.outcome(parts(position))

    def _moves(self, position: Position | list[Position], every: bool) -> list[MoveFields[Position]]:
        with self._run:
            return self._solver.moves(parts(position), every)

    def __repr__(self) -> str:
        return f"<Search of {name(self._game)}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"rule": self._game, **self._keywords}

    def __setstate__(self, state: dict[str, Any]) -> None:
        type(self).__init__(self, **state)


class Search(Searcher[Position]):
    """Answers about one position or sum, by a search that visits few of the others. It runs on one thread.

    The rule gives a position's options, as for a `Map`. It is fastest if an option that falls apart is the
    list of its parts. What one question teaches serves the next.

    canonical: Gives a position of the same value to search instead, such as a board's least rotation.
    difficulty: Gives a whole number that grows with the work, such as the number of cells.
    key: Gives a whole number below 2**128. Positions with the same key must have the same value. The search
        then forgets what it must to keep within `memory_limit`.
    checkpoint: With a key, the position that the search is for and a file to go on from and save to.

    >>> rook = Search(lambda at: [(x, at[1]) for x in range(at[0])] + [(at[0], y) for y in range(at[1])])
    >>> rook.outcome((9, 9)), rook.value((5, 3)), rook.winning_move((5, 3)).to
    ('P', 6, ((3, 3),))
    """

    def __init__(
        self,
        rule: Callable[[Position], Iterable[Position | list[Position]]],
        *,
        canonical: Callable[[Position], Position] | None = None,
        difficulty: Callable[[Position], int] | None = None,
        key: Callable[[Position], int] | None = None,
        checkpoint: tuple[Position, File] | None = None,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(rule, options, canonical=canonical, difficulty=difficulty, key=key)
        with self._run:
            self._solver = _native.Search(rule, (canonical, difficulty, key), checkpoint, self._run)

    def value(self, position: Position | list[Position]) -> int:
        """The value of a position, or of the sum of a list of them. The outcome is often much quicker."""
        with self._run:
            return self._solver.value(parts(position))
