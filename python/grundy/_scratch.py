"""A file for a moment, since the library reads and writes its formats by path."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def scratch_file(contents: bytes = b"") -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "pickled")
        path.write_bytes(contents)
        yield path
