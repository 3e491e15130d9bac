"""Stream the rows of one table of a data dump, from XML or from inside a 7z archive, without unpacking it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import IO, Any, NamedTuple

import py7zr
from lxml import etree
from py7zr.io import NullIO, WriterFactory

from training.errors import DumpError

TABLES = ("posts", "posthistory")
_BLOCK = 1 << 20
# Dumps refer to control characters and surrogate halves, which XML forbids.
_FORBIDDEN = re.compile(
    rb"&#(?:x0*(?:[0-8bcef]|1[0-9a-f]|d[89a-f][0-9a-f]{2}|fff[ef])|0*(?:[0-8]|1[124-9]|2[0-9]|3[01]));", re.IGNORECASE
)


class Table(NamedTuple):
    file: Path
    member: str | None = None  # Its name inside the archive, if the file is one.

    def __str__(self) -> str:
        return f"{self.member} in {self.file}" if self.member else str(self.file)

    def rows(self) -> Iterator[dict[str, str]]:
        """Each row's attributes, in file order."""
        parser = etree.XMLPullParser(tag="row", resolve_entities=False, huge_tree=True)
        try:
            with _unpacked(self.file, self.member) if self.member else self.file.open("rb") as stream:
                while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
                    parser.feed(_FORBIDDEN.sub(b"", block))
                    for _, row in parser.read_events():
                        yield dict(row.items())
                        while row.getprevious() is not None and row.getparent() is not None:
                            del row.getparent()[0]
            parser.close()
        except etree.XMLSyntaxError as error:
            raise DumpError(f"{self} is cut off or is not XML: {error.msg}") from error
        except OSError as error:
            raise DumpError(f"Cannot read {self}: {error.strerror}") from error


def find_tables(path: Path) -> dict[str, Table]:
    """The tables in an archive, a folder or one XML file, by lower-case name."""
    if not path.exists():
        raise DumpError(f"{path} does not exist.")

    found = []
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        # A folder may hold one site's dump split by table, as in stackoverflow.com-Posts.7z.
        if file.suffix.lower() == ".7z" and (file == path or _table_name(file.stem) in TABLES):
            with _archive(file) as archive:
                found += [Table(file, name) for name in archive.getnames() if name.lower().endswith(".xml")]
        elif file.suffix.lower() == ".xml":
            found.append(Table(file))

    tables: dict[str, Table] = {}
    for table in found:
        name = _table_name(Path(table.member or table.file).stem)
        if name in tables and (table.member and tables[name].member):
            raise DumpError(f"{path} holds more than one dump ({tables[name]}, {table}). Name each by itself.")
        if name in TABLES and not (name in tables and table.member):
            tables[name] = table
    if not tables:
        raise DumpError(
            f"{path} holds no Posts.xml or PostHistory.xml. Give a site's .7z, its folder, or one of those."
        )
    return tables


def _table_name(stem: str) -> str:
    return stem.lower().rpartition("-")[2]


@contextmanager
def _archive(file: Path) -> Iterator[py7zr.SevenZipFile]:
    try:
        with file.open("rb") as handle, py7zr.SevenZipFile(handle) as archive:
            yield archive
    except Exception as error:  # Each of py7zr's decompressors raises a type of its own.
        raise DumpError(f"{file} is damaged or is not a 7z archive: {error!r}") from error


class _Pipe(NullIO, WriterFactory):
    def __init__(self, sink: IO[bytes]) -> None:
        self._sink = sink

    def create(self, filename: str) -> Any:
        return self

    def write(self, data: bytes | bytearray) -> int:
        return self._sink.write(data)


@contextmanager
def _unpacked(file: Path, member: str) -> Iterator[IO[bytes]]:
    """py7zr can only push its output, so it runs in a thread, and a pipe holds it back until we read."""
    source, sink = os.pipe()
    failures: list[Exception] = []

    def unpack() -> None:
        try:
            with _archive(file) as archive:
                archive.extract(targets=[member], factory=_Pipe(pipe))
        except DumpError as error:
            failures.append(error)
        finally:
            with suppress(BrokenPipeError):  # The reader stopped early.
                pipe.close()

    with os.fdopen(source, "rb") as stream:
        pipe = os.fdopen(sink, "wb")
        Thread(target=unpack, daemon=True).start()
        yield stream
    if failures:
        raise failures[0]
