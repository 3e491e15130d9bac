"""DuckDB, held to a memory limit and off the network, and its failures in a user's words."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import duckdb

from training.errors import DumpError
from training.files import whole

_ROW_GROUP = 2048  # The fewest rows that DuckDB writes, and so reads, at a time.
_DISK_FULL = ("No space left", "not enough space", "quota exceeded", "File too large", "max_temp_directory_size")


class Engine(NamedTuple):
    folder: Path  # It spills into a folder of its own in here.
    memory_mb: int
    threads: int = 1

    def rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        with self._connected() as (connection, _):
            connection.execute(query)
            while rows := connection.fetchmany(_ROW_GROUP):
                yield from rows

    def write(self, query: str, path: Path) -> None:
        """Save the query's rows, in its order, as a Parquet file that is whole or absent."""
        with self._connected() as (connection, scratch), whole(path, scratch) as partial:
            options = f"FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE {_ROW_GROUP}"
            connection.execute(f"COPY ({query}) TO {literal(partial)} ({options})")

    @contextmanager
    def _connected(self) -> Iterator[tuple[duckdb.DuckDBPyConnection, Path]]:
        with explained(self.folder), TemporaryDirectory(".scratch", dir=self.folder) as scratch:
            config: dict[str, Any] = {
                "memory_limit": f"{self.memory_mb * self.threads}MiB",
                "threads": self.threads,
                "temp_directory": scratch,
                "enable_external_file_cache": False,
                "autoinstall_known_extensions": False,  # Parquet and JSON are built in.
                "autoload_known_extensions": False,
            }
            with closing(duckdb.connect(config=config)) as connection:
                connection.execute("SET enable_progress_bar = false")
                yield connection, Path(scratch)


def literal(path: Path) -> str:
    return "'{}'".format(str(path.absolute()).replace("'", "''"))


def parquet(paths: Iterable[Path]) -> str:
    return f"read_parquet([{', '.join(map(literal, paths))}], hive_partitioning = false)"


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turns a failure to work in the mining folder into a DumpError that says what to do."""
    try:
        yield
    except (OSError, duckdb.Error) as error:
        if getattr(error, "errno", None) == errno.ENOSPC or any(sign in str(error) for sign in _DISK_FULL):
            message = f"The disk of {folder} is full. Free some space and the same command resumes, or choose --work."
        elif isinstance(error, duckdb.OutOfMemoryException):
            message = "Sorting these rows needs more memory. Raise --memory, and the same command resumes."
        elif isinstance(error.__context__ or error.__cause__, KeyboardInterrupt):
            raise KeyboardInterrupt from error
        elif isinstance(error, OSError):
            message = f"Cannot work in {folder}: {error.strerror}. Choose another folder with --work."
        else:
            message = f"Cannot use the files in {folder}: {str(error).splitlines()[0]}. Delete it to mine afresh."
        raise DumpError(message) from error
