"""A period with what it takes to check it."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._arguments import File, Heaps, heaps
from ._play import HeapWinner
from ._run import DEFAULT, Options, Run
from ._scratch import scratch_file

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Certificate(HeapWinner):
    """A game's least period and preperiod, in a form that `verify` checks.

    It finds any value in about a second.
    """

    rule: str
    theorem: str
    preperiod: int
    period: int
    _text: str = field(repr=False, compare=False)

    @staticmethod
    def load(path: File, **options: Unpack[Options]) -> Certificate:
        """Reads a file and checks it. A false one is a ValueError.

        A file that still has the digest that grundy gave it is believed. Any other is checked in full, which
        takes as long as the proof did.
        """
        with Run(**options) as run:
            solver = _native.Proof.load(path, run)
        return certificate_of(solver, solver.certificate or "")

    def save(self, path: File) -> None:
        """Writes the file that `grundy period --certificate` would."""
        Path(path).write_bytes(self._text.encode())

    def value(self, position: Heaps) -> int:
        """The value of a heap of any size, or of a sum."""
        return self._solver.value(heaps(position), DEFAULT)

    @cached_property
    def _solver(self) -> _native.Proof:
        with scratch_file(self._text.encode()) as path:
            return _native.Proof.load(path, DEFAULT)


def certificate_of(solver: _native.Proof, text: str) -> Certificate:
    fields = json.loads(text)
    certificate = Certificate(fields["rule"], fields["theorem"], fields["preperiod"], fields["period"], text)
    vars(certificate)["_solver"] = solver
    return certificate
