"""Keeping the queue in step with the settings and the calendar."""

import hashlib
from dataclasses import replace
from typing import NamedTuple

from bot.config import Config
from bot.edits import broken_rules, edit_of, model_post, own_summary, stored_draft
from bot.policy import Policy, rated
from bot.store import Edit, PostStatus, Proposal, State, Store
from bot.store.claims import holders
from bot.store.posts import set_status
from bot.store.proposals import find_proposals, move, withhold
from bot.store.records import EXPIRED, WITHDRAWN
from models.assessment import Assessment

_SIFTED = "queue sifted under"


class _Sifted(NamedTuple):
    withheld: frozenset[int]
    kept: frozenset[int]
    edit: Edit
    rating: Assessment
    worth_review: bool


def expire(config: Config, store: Store) -> int:
    """Retire what has waited too long, and say how many. An edit that may already have arrived is left to sending."""
    now, settings = store.clock.now(), config.review
    where = """state in ('queued', 'approved') and queued_at < iif(state = 'queued', ?, ?) and attempts = 0
        and id not in (select proposal_id from claims where ends_at > ?)"""
    values = now - settings.expire_seconds, now - max(settings.approved_expire_seconds, settings.expire_seconds), now
    if not store.value(f"select 1 from proposals where {where}", *values):
        return 0
    with store.transaction():
        old = find_proposals(store, where, *values)
        for proposal in old:
            move(store, proposal, State.STALE, note=EXPIRED)
    return len(old)


def sift(config: Config, store: Store) -> None:
    """Switch off the queued changes that the settings rule out, and on again those that they no longer do.

    An edit of which too little is left leaves the queue. If later settings would let it back, its post is scored again.
    """
    version = hashlib.sha256(config.scoring.model_dump_json().encode()).hexdigest()
    if store.recall(_SIFTED) == version:
        return
    withdrawn = """state = 'stale' and note = ? and queued_at > ?
        and (select status from posts p where p.site = proposals.site and p.post_id = proposals.post_id) = 'minor'"""
    with store.transaction():
        in_use, finished = holders(store), True
        for proposal in find_proposals(store, withdrawn, WITHDRAWN, store.clock.now() - config.review.expire_seconds):
            if _sifted(config, store, proposal).worth_review:
                set_status(store, proposal.post, PostStatus.WAITING)

        for proposal in find_proposals(store, "state = 'queued'"):
            now = _sifted(config, store, proposal)
            if not now.worth_review and proposal.id not in in_use:
                move(store, proposal, State.STALE, note=WITHDRAWN)
                set_status(store, proposal.post, PostStatus.MINOR)
                continue
            finished &= now.worth_review  # It is not taken from under its editor, but looked at again.
            if now.withheld != proposal.withheld:
                withhold(store, proposal, now.withheld, now.kept, now.edit, now.rating)
        store.remember(_SIFTED, version if finished else None)


def _sifted(config: Config, store: Store, proposal: Proposal) -> _Sifted:
    policy, post = Policy.of(config.scoring, proposal.post.site), model_post(config, store, proposal.post)
    changes = dict(enumerate(proposal.changes))
    offered = proposal.kept | proposal.withheld  # What an editor switched off stays off.
    withheld = frozenset(at for at in offered if not policy.allows(post, changes[at]))
    kept, edit = offered - withheld, proposal.edit
    rating = Assessment(proposal.changes, proposal.importance, proposal.needs, proposal.why)

    if withheld != proposal.withheld:
        old = stored_draft(post, proposal)
        new = replace(old, off=frozenset(change for at, change in changes.items() if at not in kept))
        edit = edit_of(config, new, own_summary(config, old, edit))
        rating = rated(post, [change for at, change in changes.items() if at not in withheld], rating)

    sendable = not (withheld and broken_rules(config.rules, post, edit))
    worth_review = sendable and rating.importance >= policy.least_importance and not policy.skips(post)
    return _Sifted(withheld, kept, edit, rating, worth_review)
