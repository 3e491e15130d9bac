"""Every post that was polled, with its latest text and what scoring made of it."""

import json
from dataclasses import asdict, fields
from typing import Any

from bot.store.database import Store
from bot.store.records import PostStatus, SitePost


def save_post(store: Store, post: SitePost, status: PostStatus) -> None:
    """Add the post, or replace its text. The time at which it was first seen stays."""
    row = asdict(post) | {"tags": json.dumps(post.tags), "status": status}
    with store.transaction():
        seen_at = store.value("select seen_at from posts where site = ? and post_id = ?", post.site, post.post_id)
        store.db.table("posts").upsert(row | {"seen_at": seen_at or store.clock.now()}, pk=("site", "post_id"))


def set_status(store: Store, post: SitePost, status: PostStatus) -> None:
    store.update("posts", (post.site, post.post_id), status=status)


def stored_post(store: Store, site: str, post_id: int) -> tuple[SitePost, PostStatus] | None:
    rows = store.rows("select * from posts where site = ? and post_id = ?", site, post_id)
    return (post_from_row(rows[0]), PostStatus(rows[0]["status"])) if rows else None


def waiting_posts(store: Store, site: str, limit: int) -> list[SitePost]:
    sql = "select * from posts where status = 'waiting' and site = ? order by created_at limit ?"
    return [post_from_row(row) for row in store.rows(sql, site, limit)]


def post_from_row(row: dict[str, Any]) -> SitePost:
    row = row | {"tags": tuple(json.loads(row["tags"]))}
    return SitePost(**{field.name: row[field.name] for field in fields(SitePost)})
