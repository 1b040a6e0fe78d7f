"""Exact Sprague–Grundy values, proved periods and winning moves for impartial games.

A rule is a spelling such as "0.137", "sub:2,5,7" or "Kayles", a list as a subtraction set, or a function
from a heap to its options.

>>> import grundy
>>> grundy.values("0.137", 10)
array([0, 1, 1, 2, 0, 3, 1, 1, 0, 3])
>>> grundy.period("0.137").value(10**18)
7
"""

from . import _native, graph, misere
from ._by_value import ByValue
from ._certificate import Certificate
from ._grid import Grid, Outcomes, Remoteness, remoteness
from ._guess import Guess, guess
from ._map import Map
from ._nimber import Nimber
from ._period import Period, period
from ._play import Move
from ._rules import Rules
from ._run import Options
from ._search import Search
from ._states import HeapWithState
from ._sweep import sweep
from ._table import Table
from ._tuples import ObservedPeriod
from ._values import Stats, stats, values, write_bfile, zeros
from ._verify import Verified, verify

__version__: str = _native.VERSION

__all__ = [
    "ByValue",
    "Certificate",
    "Grid",
    "Guess",
    "HeapWithState",
    "Map",
    "Move",
    "Nimber",
    "ObservedPeriod",
    "Options",
    "Outcomes",
    "Period",
    "Remoteness",
    "Rules",
    "Search",
    "Stats",
    "Table",
    "Verified",
    "graph",
    "guess",
    "misere",
    "period",
    "remoteness",
    "stats",
    "sweep",
    "values",
    "verify",
    "write_bfile",
    "zeros",
]
