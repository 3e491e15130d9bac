"""A site's data dump as typed posts and per-post histories, streamed in bounded memory."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeVar

from models.post import Field, Site, site_named
from training.errors import DumpError
from training.tables import TABLES, find_tables

COMMUNITY_USER = -1
_INVENTED_POSTS = {1000000001, 1000000010}  # Planted in the dump of June 2025.
_SUGGESTION_APPLIED = 24
_FIRST_TYPES, _ROLLBACK_TYPES = (1, 2, 3), (7, 8, 9)
_FIELD_OF_TYPE = {number: ("title", "body", "tags")[(number - 1) % 3] for number in range(1, 10)}

Record = TypeVar("Record")


@dataclass(frozen=True, slots=True)
class DumpPost:
    """A question or answer as the site last showed it. What the dump leaves out is None or empty."""

    id: int
    is_question: bool
    html: str
    title: str = ""
    tags: tuple[str, ...] = ()
    score: int | None = None
    parent_id: int | None = None
    owner_id: int | None = None
    created: datetime | None = None
    last_edited: datetime | None = None


@dataclass(frozen=True, slots=True)
class Version:
    """The whole post after one revision. The body is Markdown, with the line ends that the dump has."""

    title: str = ""
    body: str = ""
    tags: tuple[str, ...] = ()
    editor_id: int | None = None
    comment: str = ""
    created: datetime | None = None
    rollback: bool = False
    suggested: bool = False  # Whether it came through the review queue.

    def text(self, field: Field) -> str:
        return self.title if field == "title" else self.body


@dataclass(frozen=True, slots=True)
class History:
    post_id: int
    versions: list[Version]  # Oldest first, and never empty.
    author_id: int | None = None


class _Row(NamedTuple):
    post_id: int
    type: int
    revision: str
    created: str
    editor_id: int | None
    comment: str
    text: str


class Dump:
    """A .7z archive, an unpacked folder or one XML table. A table that it lacks yields nothing."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self._tables = find_tables(self.path)
        self.has_posts = "posts" in self._tables
        self.has_histories = "posthistory" in self._tables
        place = self.path.absolute()
        name = re.sub(r"\.(7z|xml)$", "", place.name, flags=re.IGNORECASE)
        self.name = place.parent.name if name.lower() in TABLES else name
        self.site: Site = site_named(self.name.partition("-")[0])

    def posts(self) -> Iterator[DumpPost]:
        """The questions and answers, in file order."""
        return self._records("posts", _post)

    def histories(self) -> Iterator[History]:
        """Each post's versions, by post id. Rows are first sorted on disk, in the folder that TMPDIR names."""
        with closing(sqlite3.connect("")) as spill:
            try:
                spill.execute(f"CREATE TABLE history ({', '.join(_Row._fields)})")
                spill.executemany("INSERT INTO history VALUES (?,?,?,?,?,?,?)", self._records("posthistory", _row))
                spill.execute("CREATE INDEX by_post ON history (post_id, created)")
            except sqlite3.OperationalError as error:
                raise DumpError(f"Cannot sort {self.path} on disk: {error}. Point TMPDIR at more space.") from error
            rows = map(_Row._make, spill.execute("SELECT * FROM history ORDER BY post_id, created, rowid"))
            for post_id, group in groupby(rows, key=lambda row: row.post_id):
                if (history := _history(post_id, group)).versions:
                    yield history

    def _records(self, name: str, convert: Callable[[dict[str, str]], Record | None]) -> Iterator[Record]:
        if (table := self._tables.get(name)) is None:
            return
        for number, row in enumerate(table.rows(), 1):
            try:
                record = convert(row)
            except KeyError as error:
                raise DumpError(f"Row {number} of {table} has no {error.args[0]}.") from error
            except ValueError as error:
                raise DumpError(f"Row {number} of {table} has a bad value: {error}") from error
            if record is not None:
                yield record


def _post(row: dict[str, str]) -> DumpPost | None:
    post_id, post_type = _integer(row["Id"]), _integer(row["PostTypeId"])
    if post_type not in (1, 2) or post_id in _INVENTED_POSTS:
        return None
    return DumpPost(
        id=post_id,
        is_question=post_type == 1,
        html=row.get("Body", ""),
        title=row.get("Title", ""),
        tags=_tags(row.get("Tags", "")),
        score=_optional(row.get("Score")),
        parent_id=_optional(row.get("ParentId")),
        owner_id=_optional(row.get("OwnerUserId")),
        created=_time(row.get("CreationDate")),
        last_edited=_time(row.get("LastEditDate")),
    )


def _row(row: dict[str, str]) -> _Row | None:
    post_id, row_type = _integer(row["PostId"]), _integer(row["PostHistoryTypeId"])
    if (row_type not in _FIELD_OF_TYPE and row_type != _SUGGESTION_APPLIED) or post_id in _INVENTED_POSTS:
        return None
    created, editor_id = _time(row.get("CreationDate")), _optional(row.get("UserId"))
    stamp = created.isoformat() if created else ""
    revision = row.get("RevisionGUID") or f"{stamp} {editor_id} {row_type in _FIRST_TYPES}"
    return _Row(post_id, row_type, revision, stamp, editor_id, row.get("Comment", ""), row.get("Text", ""))


def _history(post_id: int, rows: Iterable[_Row]) -> History:
    revisions: dict[str, list[_Row]] = {}
    for row in rows:
        revisions.setdefault(row.revision, []).append(row)

    versions: list[Version] = []
    author_id = None
    for parts in sorted(revisions.values(), key=lambda parts: parts[0].type not in _FIRST_TYPES):
        if not (edits := [row for row in parts if row.type in _FIELD_OF_TYPE]):
            continue
        texts = {_FIELD_OF_TYPE[row.type]: row.text for row in edits}
        last = versions[-1] if versions else Version()
        version = replace(
            last,
            title=texts.get("title", last.title),
            body=texts.get("body", last.body),
            tags=_tags(texts["tags"]) if "tags" in texts else last.tags,
            editor_id=edits[0].editor_id,
            comment=next((row.comment for row in edits if row.comment), ""),
            created=_time(edits[0].created),
            rollback=edits[0].type in _ROLLBACK_TYPES,
            suggested=len(edits) < len(parts),
        )
        if edits[0].type in _FIRST_TYPES:  # The first title, body and tags need not share a revision id.
            versions, author_id = [version], version.editor_id
        else:
            versions.append(version)
    return History(post_id, versions, author_id)


def _tags(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^<>|\s]+", text))


def _integer(text: str) -> int:
    if abs(number := int(text)) >= 1 << 63:
        raise ValueError(f"{text} is too large")
    return number


def _optional(text: str | None) -> int | None:
    return _integer(text) if text else None


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text).replace(tzinfo=UTC) if text else None
