"""Posts that wait for their pictures, and what a reviewer needs in order to judge a transcription."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.store.database import Store
from bot.store.posts import post_from_row
from bot.store.proposals import find_proposals
from bot.store.records import PostStatus, SitePost
from models.post import Change

NOTICE = "pictures notice"  # The key under which the store remembers why the second reader is not at work.


class Evidence(NamedTuple):
    png: bytes
    readings: list[tuple[str, float]]  # Each as it would stand in the post, with its confidence. Best first.


def posts_in_lane(store: Store, lane: PostStatus, sites: Sequence[str]) -> list[SitePost]:
    sql = "select * from posts where status = ? and site in (select value from json_each(?)) order by created_at"
    return [post_from_row(row) for row in store.rows(sql, lane, json.dumps(sites))]


def count_in_lanes(store: Store) -> int:
    sql = "select count(*) from posts where status in (?, ?)"
    return store.value(sql, PostStatus.PICTURES, PostStatus.SLOW_PICTURES)


def save_evidence(store: Store, post: SitePost, evidence: Mapping[Change, Evidence]) -> None:
    """For those of the changes that the post's queued proposal holds."""
    [proposal] = find_proposals(store, "site = ? and post_id = ? and state = 'queued'", post.site, post.post_id)
    for position, change in enumerate(proposal.changes):
        if change in evidence:
            png, readings = evidence[change]
            row = {"proposal_id": proposal.id, "position": position, "readings": json.dumps(readings), "png": png}
            store.insert("pictures", row)


def readings_of(store: Store, proposal_id: int) -> dict[int, list[tuple[str, float]]]:
    """By the position of the change."""
    rows = store.rows("select position, readings from pictures where proposal_id = ? order by position", proposal_id)
    return {row["position"]: [(text, confidence) for text, confidence in json.loads(row["readings"])] for row in rows}


def png_of(store: Store, proposal_id: int, position: int) -> bytes | None:
    return store.value("select png from pictures where proposal_id = ? and position = ?", proposal_id, position)
