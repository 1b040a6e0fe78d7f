"""Node-Kayles, Arc-Kayles and poset games, and so Cram and Chomp.

A graph is a spelling such as "grid:3x5", a networkx graph, a list of edges, or a file as "@FILE" or a Path.

>>> node_kayles("grid:3x12").value
5
>>> arc_kayles([("a", "b"), ("b", "c"), ("c", "d")]).winning_moves()
[('b', 'c')]
"""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, SupportsIndex, TypeAlias

from . import _native
from ._arguments import File, count, warn_unlocked
from ._run import Options, Run
from ._share import on_this_worker, share, task_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Solution", "arc_kayles", "cram", "node_kayles", "poset", "sweep"]

Graph: TypeAlias = File | Iterable[Any]
_Source: TypeAlias = str | tuple[int, list[tuple[int, int]]]
_Solved: TypeAlias = tuple[int | None, Literal["P", "N"], list[list[int]]]


class _Numbered(NamedTuple):
    name: str
    source: _Source
    labels: list[Any]

    def moves(self, found: list[list[int]]) -> list[Any]:
        labelled = [tuple(self.labels[vertex] for vertex in move) for move in found]
        return [move[0] if len(move) == 1 else move for move in labelled]


def _label(text: str) -> int | str:
    """A label is a number if that prints as the label does."""
    with suppress(ValueError):
        return int(text) if str(int(text)) == text else text
    return text


def _edge(edge: Any) -> tuple[Hashable, Hashable]:  # noqa: ANN401
    ends = tuple(edge) if isinstance(edge, Iterable) and not isinstance(edge, str | bytes) else ()
    if len(ends) != 2:
        raise ValueError(f"an edge is a pair of labels, not {edge!r:.60}")
    return ends


def _numbered(game: str, graph: Any) -> list[_Numbered]:  # noqa: ANN401
    """The one graph, or those in a file."""
    if isinstance(graph, str | os.PathLike):
        path = graph if not isinstance(graph, str) else graph[1:] if graph.startswith("@") else None
        found = _native.read_graphs(str(graph) if path is None else None, path)
        return [_Numbered(name, source, [*map(_label, labels)]) for name, source, labels in found]
    if hasattr(graph, "is_directed"):
        if graph.is_directed() != (_native.graph_game(game) == "poset"):
            raise ValueError("a poset game needs a directed graph, and the other games an undirected one")
        name, labels, edges = str(graph), list(graph.nodes), list(graph.edges())
    elif isinstance(graph, Iterable) and not hasattr(graph, "keys"):
        edges = [_edge(edge) for edge in graph]
        name, labels = f"{len(edges)} edges", list(dict.fromkeys(end for edge in edges for end in edge))
    else:
        raise TypeError(
            f"a graph is a spelling, a networkx graph or a list of edges, not {type(graph).__name__}"
        )
    with suppress(TypeError):
        labels = sorted(labels)
    numbers = {label: number for number, label in enumerate(labels)}
    return [_Numbered(name, (len(labels), [(numbers[one], numbers[other]) for one, other in edges]), labels)]


def _solve(
    game: str, graphs: list[_Source], question: tuple[bool, bool], checkpoint: File | None, run: Run
) -> list[_Solved]:
    solved, is_locked = _native.solve_graphs(game, graphs, question, checkpoint, run)
    if checkpoint is not None and not is_locked:
        warn_unlocked(checkpoint)
    return solved


@dataclass(frozen=True)
class Solution:
    """A game on one graph.

    value: None if only the outcome was asked for, unless that is "P".
    outcome: "N" if the player to move wins, and otherwise "P".
    """

    game: str
    graph: str
    vertices: int
    value: int | None
    outcome: Literal["P", "N"]
    _graph: _Numbered = field(repr=False, compare=False)

    def winning_moves(self, **options: Unpack[Options]) -> list[Any]:
        """Every winning vertex or, in Arc-Kayles, pair of vertices. Each needs a search of its own."""
        if self.outcome == "P":
            return []
        with Run("positions", **options) as run:
            [(_, _, moves)] = _solve(self.game, [self._graph.source], (False, True), None, run)
        return self._graph.moves(moves)


def _solution(game: str, graph: Graph, outcome: bool, checkpoint: File | None, options: Options) -> Solution:
    numbered, *others = _numbered(game, graph)
    if others:
        raise ValueError(f"the file has {1 + len(others)} graphs; `sweep` takes many")
    with Run("positions", **options) as run:
        [(value, winner, _)] = _solve(game, [numbered.source], (not outcome, False), checkpoint, run)
    return Solution(game, numbered.name, len(numbered.labels), value, winner, numbered)


def node_kayles(
    graph: Graph, *, outcome: bool = False, checkpoint: File | None = None, **options: Unpack[Options]
) -> Solution:
    """Choose a vertex, and remove it with its neighbours.

    outcome: Find only who wins, which is often much quicker.
    checkpoint: A file to go on from, and to save to.
    """
    return _solution("node-kayles", graph, outcome, checkpoint, options)


def arc_kayles(
    graph: Graph, *, outcome: bool = False, checkpoint: File | None = None, **options: Unpack[Options]
) -> Solution:
    """Choose an edge, and remove both its ends. The keywords are those of `node_kayles`."""
    return _solution("arc-kayles", graph, outcome, checkpoint, options)


def poset(
    graph: Graph, *, outcome: bool = False, checkpoint: File | None = None, **options: Unpack[Options]
) -> Solution:
    """Choose a vertex, and remove it with all that arcs lead to. The keywords are those of `node_kayles`."""
    return _solution("poset", graph, outcome, checkpoint, options)


def cram(
    rows: SupportsIndex,
    columns: SupportsIndex,
    *,
    outcome: bool = False,
    checkpoint: File | None = None,
    **options: Unpack[Options],
) -> Solution:
    """Arc-Kayles on a grid, whose cells are numbered from 0, row by row."""
    board = f"grid:{count(rows, 'rows')}x{count(columns, 'columns')}"
    return _solution("arc-kayles", board, outcome, checkpoint, options)


def _task(game: str, graphs: list[_Source], question: tuple[bool, bool], options: Options) -> list[_Solved]:
    return _solve(game, graphs, question, None, Run(**on_this_worker(options)))


def sweep(
    game: str,
    graphs: File | Iterable[Graph],
    *,
    outcome: bool = False,
    moves: bool = False,
    executor: Executor | None = None,
    tasks: SupportsIndex = 101,
    **options: Unpack[Options],
) -> list[dict[str, Any]]:
    """A record of each graph, in order and ready for a DataFrame, with the fields of `grundy graph --json`.

    game: "node-kayles", "arc-kayles" or "poset".
    graphs: A file as "@FILE" or a Path, or many graphs. They share a table.
    outcome, moves: Find only who wins; list the winning moves too.
    executor: Where to run, in so many `tasks`. Each has every tasks-th graph, and a table of its own.

    >>> [record["value"] for record in sweep("node-kayles", [f"path:{n}" for n in range(1, 6)])]
    [1, 1, 2, 0, 3]
    """
    game, question, stride = _native.graph_game(game), (not outcome, bool(moves)), count(tasks, "tasks", 1)
    is_one = isinstance(graphs, str | os.PathLike) or hasattr(graphs, "is_directed")
    listed: Any = [graphs] if is_one else graphs
    numbered = [each for graph in listed for each in _numbered(game, graph)]
    sources = [each.source for each in numbered]
    with Run("positions" if executor is None else "graphs", **options) as run:
        if executor is None:
            solved = _solve(game, sources, question, None, run)
        else:
            firsts = range(min(stride, len(sources)))
            work = [
                partial(_task, game, sources[first::stride], question, task_options(run)) for first in firsts
            ]
            shards = share(executor, work, run, len(sources), len)
            solved = [shards[index % stride][index // stride] for index in range(len(sources))]
    return [
        {"game": game, "graph": each.name, "vertices": len(each.labels), "value": value, "outcome": winner}
        | ({"winning": each.moves(found)} if moves else {})
        for each, (value, winner, found) in zip(numbered, solved, strict=True)
    ]
