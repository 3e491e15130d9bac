"""Proposals and their life: the legal moves are one table, and each move is one logged transaction."""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import asdict, fields
from typing import Any

from bot.errors import CopydeskError
from bot.store import verdicts
from bot.store.database import BOT, Store
from bot.store.posts import post_from_row
from bot.store.records import Edit, Proposal, SitePost, State
from models.assessment import Assessment, Need, Phrase
from models.post import Change, Kind

MOVES: dict[State, set[State]] = {
    State.QUEUED: {State.APPROVED, State.DISMISSED, State.BY_HAND, State.STALE},
    State.APPROVED: {State.SENDING, State.QUEUED, State.DISMISSED, State.BY_HAND, State.STALE},
    State.SENDING: {State.PENDING, State.ACCEPTED, State.APPROVED, State.FAILED},
    State.PENDING: {State.ACCEPTED, State.REJECTED, State.STALE},
    State.ACCEPTED: {State.REJECTED},  # The author or a moderator can overturn a review.
    State.REJECTED: {State.ACCEPTED},
    State.DISMISSED: {State.QUEUED},
    State.BY_HAND: {State.QUEUED},
    State.FAILED: {State.QUEUED, State.BY_HAND, State.DISMISSED},
    State.STALE: set(),
}
_STANDINGS = {State.SENDING: "is being sent", State.BY_HAND: "was done by hand", State.FAILED: "has failed"}
_DEEDS = {State.QUEUED: "returned to the queue", State.BY_HAND: "marked as done by hand", State.SENDING: "sent"}


class NoSuchProposal(CopydeskError):
    pass


class IllegalMove(CopydeskError):
    pass


def add_proposal(store: Store, post: SitePost, assessment: Assessment, edit: Edit) -> int:
    now = store.clock.now()
    row = {
        "site": post.site,
        "post_id": post.post_id,
        "state": State.QUEUED,
        "importance": float(assessment.importance),
        "queued_at": now,
        "moved_at": now,
        "why": json.dumps(assessment.why),
        "needs": json.dumps(assessment.needs),
        "tags": json.dumps(post.tags),
        "old_title": post.title,
        "old_body": post.body,
        **edit_columns(edit),
    }
    with store.transaction():
        proposal_id = store.insert("proposals", row)
        store.db.table("changes").insert_all(
            {"proposal_id": proposal_id, "position": position, "kept": True, **asdict(change)}
            for position, change in enumerate(assessment.changes)
        )
        store.log("move", "", site=post.site, proposal_id=proposal_id, new_state=State.QUEUED)
    return proposal_id


def edit_columns(edit: Edit) -> dict[str, Any]:
    return {"new_title": edit.title, "new_body": edit.body, "summary": edit.summary}


def move(store: Store, proposal: Proposal, to: State, actor: str = BOT, note: str = "", **columns: Any) -> Proposal:
    """Make a legal move, unless someone has moved the proposal since it was read."""
    if to not in MOVES[proposal.state]:
        so = " already" if to is proposal.state else f", so it cannot be {_DEEDS.get(to, to)}"
        raise IllegalMove(f"Proposal {proposal.id} {_standing(proposal)}{so}.")

    with store.transaction():
        now = get_proposal(store, proposal.id)
        if _version(now) != _version(proposal):
            raise IllegalMove(f"Proposal {proposal.id} has changed meanwhile: it {_standing(now)}.")
        try:
            store.update("proposals", proposal.id, state=to, moved_at=store.clock.now(), note=note, **columns)
        except sqlite3.IntegrityError as error:
            raise IllegalMove(f"A newer proposal has taken the place of proposal {proposal.id}.") from error
        about = {"site": proposal.post.site, "proposal_id": proposal.id, "old_state": proposal.state, "new_state": to}
        store.log("move", note, actor, **about)
        store.conn.execute("delete from claims where proposal_id = ?", [proposal.id])
        verdicts.record(store, proposal.id)
        return get_proposal(store, proposal.id)


def _standing(proposal: Proposal) -> str:
    return _STANDINGS.get(proposal.state, f"is {proposal.state}")


def _version(proposal: Proposal) -> tuple[Any, ...]:
    return proposal.state, proposal.edit, proposal.editor, proposal.reviewed_at, proposal.sent_at


def keep_changes(store: Store, proposal: Proposal, kept: Collection[int]) -> None:
    _flag(store, proposal, "kept", kept)
    _flag(store, proposal, "withheld", proposal.withheld.difference(kept))
    verdicts.record(store, proposal.id)


def withhold(
    store: Store, proposal: Proposal, withheld: Collection[int], kept: Collection[int], edit: Edit, rating: Assessment
) -> None:
    """Record what the settings leave of a queued proposal. Call it in the transaction that read it."""
    _flag(store, proposal, "kept", kept)
    _flag(store, proposal, "withheld", withheld)
    store.update(
        "proposals", proposal.id, importance=rating.importance, why=json.dumps(rating.why), **edit_columns(edit)
    )


def explain_dismissal(store: Store, proposal: Proposal, reason: str) -> None:
    latest = "select max(id) from events where proposal_id = ? and new_state = 'dismissed'"
    with store.transaction():
        if get_proposal(store, proposal.id) != proposal or proposal.state is not State.DISMISSED:
            raise IllegalMove(f"Proposal {proposal.id} is no longer dismissed.")
        store.update("proposals", proposal.id, note=reason)
        store.conn.execute(f"update events set note = ? where id = ({latest})", (reason, proposal.id))
        verdicts.record(store, proposal.id)


def _flag(store: Store, proposal: Proposal, column: str, positions: Collection[int]) -> None:
    sql = f"update changes set {column} = position in (select value from json_each(?)) where proposal_id = ?"
    store.conn.execute(sql, (json.dumps(sorted(positions)), proposal.id))


def get_proposal(store: Store, proposal_id: int) -> Proposal:
    found = find_proposals(store, "id = ?", proposal_id) if abs(proposal_id) < 2**63 else []
    if not found:
        raise NoSuchProposal(f"There is no proposal {proposal_id}.")
    return found[0]


def find_proposals(
    store: Store, where: str, *values: Any, order: str = "id", limit: int = -1, offset: int = 0
) -> list[Proposal]:
    """`where` and `order` are SQL written in the source; whatever comes from outside goes in `values`."""
    rows = store.rows(
        f"""select proposals.*, post_type, link, author, author_link, license, created_at, edited_at
        from proposals join posts using (site, post_id)
        where id in (select id from proposals where {where} order by {order} limit ? offset ?)
        order by {order}""",
        *values,
        limit,
        offset,
    )
    return [_proposal_from_row(store, row) for row in rows]


def _proposal_from_row(store: Store, row: dict[str, Any]) -> Proposal:
    changes = store.conn.execute(
        """select field, start, "end", replacement, kind, confidence, reason, withheld, kept
        from changes where proposal_id = ? order by position""",
        [row["id"]],
    ).fetchall()
    row |= {
        "state": State(row["state"]),
        "post": post_from_row(row | {"title": row["old_title"], "body": row["old_body"]}),
        "changes": [Change(c[0], c[1], c[2], c[3], Kind(c[4]), c[5], c[6]) for c in changes],
        "kept": frozenset(position for position, change in enumerate(changes) if change[-1]),
        "withheld": frozenset(position for position, change in enumerate(changes) if change[-2]),
        "edit": Edit(row["new_title"], row["new_body"], row["summary"]),
        "why": json.loads(row["why"]),
        "needs": {
            name: Need(probability, [Phrase(*phrase) for phrase in phrases])
            for name, (probability, phrases) in json.loads(row["needs"]).items()
        },
    }
    return Proposal(**{field.name: row[field.name] for field in fields(Proposal)})
