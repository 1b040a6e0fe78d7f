"""A period with what it takes to check it."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._arguments import File, Heaps, heaps
from ._play import MoveFields, Winner
from ._run import DEFAULT, Options, Run
from ._scratch import scratch_file

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Certificate(Winner[Heaps, int]):
    """A game's least period and preperiod, in a form that `verify` checks.

    That of a `Period` is proved. One from a file is the file's claim, until `verify` has checked it.
    It finds any value in about a second.
    """

    rule: str
    theorem: str
    preperiod: int
    period: int
    _text: str = field(repr=False)

    @staticmethod
    def load(path: File, **options: Unpack[Options]) -> Certificate:
        """Reads a file. That catches damage, and is no proof."""
        with Run(**options) as run:
            return certificate_of(_native.Certificate.load(path, run))

    def save(self, path: File) -> None:
        """Writes the file that `grundy period --certificate` would."""
        Path(path).write_bytes(self._text.encode())

    def value(self, position: Heaps) -> int:
        """The value of a heap of any size, or of a sum."""
        return self._solver.value(heaps(position), DEFAULT)

    def _moves(self, position: Heaps, every: bool) -> list[MoveFields[int]]:
        return self._solver.moves(heaps(position), every, DEFAULT)

    @cached_property
    def _solver(self) -> _native.Certificate:
        with scratch_file(self._text.encode()) as path:
            return _native.Certificate.load(path, DEFAULT)


def certificate_of(solver: _native.Certificate) -> Certificate:
    fields = json.loads(text := solver.text)
    certificate = Certificate(fields["rule"], fields["theorem"], fields["preperiod"], fields["period"], text)
    vars(certificate)["_solver"] = solver
    return certificate
