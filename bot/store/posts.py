"""Every post that was polled, with its latest text and what scoring made of it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, astuple, fields
from typing import Any

from bot.store.database import Store
from bot.store.records import PostStatus, SitePost
from models.assessment import Assessment, Need, Phrase
from models.post import Change, Kind


def save_post(store: Store, post: SitePost, status: PostStatus) -> None:
    """Add the post, or replace its text. The time at which it was first seen stays."""
    row = asdict(post) | {"tags": json.dumps(post.tags), "status": status, "candidates": "[]"}
    with store.transaction():
        seen_at = store.value("select seen_at from posts where site = ? and post_id = ?", post.site, post.post_id)
        store.db.table("posts").upsert(row | {"seen_at": seen_at or store.clock.now()}, pk=("site", "post_id"))


def set_status(store: Store, post: SitePost, status: PostStatus) -> None:
    sql = "update posts set status = ?1 where site = ?2 and post_id = ?3 and status != ?1"
    store.conn.execute(sql, (status, post.site, post.post_id))


def save_assessment(store: Store, post: SitePost, assessment: Assessment) -> None:
    """With every change that was found, on or not, so that other settings can be applied later."""
    found = dict.fromkeys([*assessment.candidates, *assessment.changes])
    columns = {"needs": json.dumps(assessment.needs), "candidates": json.dumps([astuple(change) for change in found])}
    store.update("posts", (post.site, post.post_id), edit_importance=assessment.importance, **columns)


def candidates_of(store: Store, post: SitePost) -> list[Change]:
    """What scoring found in this text of the post. They may collide, and still have to pass the guard."""
    sql = "select candidates from posts where site = ? and post_id = ? and title = ? and body = ?"
    return changes_from_rows(json.loads(store.value(sql, post.site, post.post_id, post.title, post.body) or "[]"))


def passed_over(store: Store, site: str, since: float) -> Iterator[tuple[SitePost, PostStatus, Assessment]]:
    """The posts seen since then in which something was found, but for which no edit was ever queued."""
    sql = """select * from posts where site = ? and seen_at > ? and status in ('clean', 'minor', 'skipped')
        and candidates != '[]' and not exists (
            select 1 from proposals p where p.site = posts.site and p.post_id = posts.post_id and old_body = body)"""
    for row in store.rows(sql, site, since):
        candidates = changes_from_rows(json.loads(row["candidates"]))
        found = Assessment([], 0, needs_from_json(row["needs"]), candidates=candidates)
        yield post_from_row(row), PostStatus(row["status"]), found


def stored_post(store: Store, site: str, post_id: int) -> tuple[SitePost, PostStatus] | None:
    rows = store.rows("select * from posts where site = ? and post_id = ?", site, post_id)
    return (post_from_row(rows[0]), PostStatus(rows[0]["status"])) if rows else None


def waiting_posts(store: Store, site: str, limit: int) -> list[SitePost]:
    sql = "select * from posts where status = 'waiting' and site = ? order by created_at limit ?"
    return [post_from_row(row) for row in store.rows(sql, site, limit)]


def post_from_row(row: dict[str, Any]) -> SitePost:
    row = row | {"tags": tuple(json.loads(row["tags"]))}
    return SitePost(**{field.name: row[field.name] for field in fields(SitePost)})


def changes_from_rows(rows: Iterable[Any]) -> list[Change]:
    """Each row begins with the fields of a `Change`, in their order."""
    return [Change(row[0], row[1], row[2], row[3], Kind(row[4]), row[5], row[6]) for row in rows]


def needs_from_json(stored: str) -> dict[str, Need]:
    return {
        name: Need(probability, *(phrases and [Phrase(*phrase) for phrase in phrases] for phrases in lists))
        for name, (probability, *lists) in json.loads(stored).items()
    }


def counts_by_status(store: Store) -> dict[str, int]:
    return dict(store.conn.execute("select status, count(*) from posts group by status"))


def count_unscored(store: Store, site: str) -> int:
    sql = "select count(*) from posts where status in ('waiting', 'pictures', 'slow_pictures') and site = ?"
    return store.value(sql, site)


def polled_sites(store: Store) -> list[str]:
    return [row["site"] for row in store.rows("select distinct site from posts")]


def first_seen_at(store: Store, site: str) -> float | None:
    return store.value("select min(seen_at) from posts where site = ?", site)


def latest_post_date(store: Store, site: str) -> int:
    """When the post that was polled last was created, by the site's clock."""
    sql = "select created_at from posts where site = ? and not is_opened order by seen_at desc limit 1"
    return store.value(sql, site) or 0
