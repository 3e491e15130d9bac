"""Files that are whole or absent, whenever the process is killed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def whole(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """Yields a file to write, beside `path` or in `scratch`. It becomes `path` once it is on the disk."""
    partial = (scratch or path.parent) / f"{path.name}.partial"
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
