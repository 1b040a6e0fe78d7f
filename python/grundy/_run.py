"""How a call runs: its threads, its memory and its bar."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn, TypedDict

from ._arguments import optional
from ._exit import refuse_after_exit

if TYPE_CHECKING:
    from tqdm import tqdm
    from typing_extensions import Self, Unpack


class Options(TypedDict, total=False):
    """The keywords that every long call takes. None of them changes a value.

    threads: At most so many. By default there is one for each core.
    memory_limit: In bytes; work that needs more raises MemoryError. By default it is what is free.
    progress: Whether to show a bar on standard error.
    """

    threads: int | None
    memory_limit: int | None
    progress: bool


class Run:
    """Checked options, which the native module reads. Within `with`, it shows any bar."""

    def __init__(self, unit: str = "heaps", **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self.threads = optional(options.get("threads"), "threads", 1) or 0
        self.memory_limit = optional(options.get("memory_limit"), "memory_limit")
        self._unit = unit if options.get("progress") else None
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> Self:
        refuse_after_exit()
        if self._unit:
            from tqdm import tqdm

            self._bar = tqdm(unit=f" {self._unit}", unit_scale=True, leave=False, miniters=0)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None

    def report(self, done: int, total: int) -> None:
        """A total of 0 is not known."""
        if self._bar is not None:
            self._bar.total = total or None
            self._bar.update(done - self._bar.n)


DEFAULT = Run()
