"""Keeping the queue in step with the settings."""

from collections.abc import Callable
from dataclasses import replace

from bot.config import Config
from bot.intake.reconsider import settings_version
from bot.intake.sendable import broken_rules, sendable
from bot.review.draft import Draft
from bot.review.edits import edit_of, own_summary, stored_draft
from bot.scoring.policy import Policy, rated
from bot.scoring.posts import model_post
from bot.scoring.replacements import is_concerned
from bot.store import Edit, PostStatus, Proposal, State, Store, keys
from bot.store.claims import holders
from bot.store.posts import candidates_of, set_status
from bot.store.proposals import (
    get_proposal,
    move,
    proposals_in,
    reinstate,
    revise,
    was_approved,
    withdrawn_proposals,
)
from bot.store.records import WITHDRAWN
from models.assessment import Assessment
from models.post import Change, Kind, Post
from models.post.change import collide, reading_order
from models.post.choosing import beside


def refilter_queue(config: Config, store: Store, before: Config | None = None) -> None:
    """Give each queued proposal the changes that the settings call for, from all that scoring found.

    An edit of which too little is left leaves the queue, and returns if later settings let it.
    `before` is the config that has just been changed, which may show that most proposals can stay as they are.
    """
    if store.get(keys.REFILTERED_UNDER) == settings_version(config) and not store.get(keys.REFILTER_DUE):
        return
    with store.transaction():
        is_due = _due(config, store, before or config)
        for proposal in filter(is_due, withdrawn_proposals(store, store.clock.now() - config.review.expire_seconds)):
            now = _refiltered(config, store, proposal)
            set_status(store, proposal.post, status := _status(config, store, now))
            if status is PostStatus.PROPOSED:
                revise(store, reinstate(store, proposal), now)

        in_use, unfinished = holders(store), []
        for proposal in filter(is_due, proposals_in(store, State.QUEUED)):
            now = _refiltered(config, store, proposal)
            status = _status(config, store, now)
            if proposal.id in in_use:  # It is not taken from under its editor, whose page names changes by position.
                whole, now = now, _switched(config, store, proposal, proposal.kept | proposal.withheld)
                if now != whole or status is not PostStatus.PROPOSED:
                    unfinished.append(proposal.id)
            elif status is not PostStatus.PROPOSED:
                move(store, proposal, State.STALE, note=WITHDRAWN)
                set_status(store, proposal.post, status)
                continue
            if now != proposal:
                revise(store, proposal, now)

        store.put(keys.REFILTERED_UNDER, settings_version(config))
        store.put(keys.REFILTER_DUE, unfinished)
        for key in map(keys.RECONSIDERED_UNDER.of, config.sites):
            if store.get(key) not in (
                None,
                settings_version(config),
            ):  # Even if they are undone before a poll.
                store.put(key, None)


def rule_out(config: Config, store: Store, proposal_id: int) -> Proposal:
    """Switch off what the settings rule out in one queued proposal. Nothing comes on that its reviewer has not seen."""
    with store.transaction():
        proposal = get_proposal(store, proposal_id)
        if proposal.state is not State.QUEUED:
            return proposal
        if (now := _switched(config, store, proposal, proposal.kept)) != proposal:
            revise(store, proposal, now)
            request_refilter(store, proposal_id)
        return now


def request_refilter(store: Store, proposal_id: int) -> None:
    """Have the next `refilter_queue` take this proposal, though the settings be the same. Call it in a transaction."""
    store.put(keys.REFILTER_DUE, sorted({*store.get(keys.REFILTER_DUE), proposal_id}))


def _due(config: Config, store: Store, before: Config) -> Callable[[Proposal], bool]:
    """Which proposals may be out of step. A word that is always replaced matters only to the posts that have it."""
    old, new = before.scoring, config.scoring
    is_rest_same = old.model_copy(update={"always_replace": new.always_replace}) == new
    if not is_rest_same or store.get(keys.REFILTERED_UNDER) != settings_version(before):
        return lambda proposal: True
    entries, due = tuple({*old.always_replace} ^ {*new.always_replace}), store.get(keys.REFILTER_DUE)
    return lambda one: one.id in due or is_concerned(entries, f"{one.post.title}\n{one.post.body}")


def _status(config: Config, store: Store, proposal: Proposal) -> PostStatus:
    if proposal.is_opened:  # If its tag is now skipped, approving it says so.
        return PostStatus.PROPOSED
    policy, post = Policy.of(config.scoring, proposal.post.site), model_post(config, store, proposal.post)
    if policy.skips(post):
        return PostStatus.SKIPPED
    refused = proposal.withheld and broken_rules(config.rules, post, proposal.edit)
    return PostStatus.MINOR if refused or proposal.importance < policy.least_importance else PostStatus.PROPOSED


def _refiltered(config: Config, store: Store, proposal: Proposal) -> Proposal:
    """A change that has been shown stays listed, switched off, unless one that is now on needs its place."""
    policy, post = Policy.of(config.scoring, proposal.post.site), model_post(config, store, proposal.post)
    proposal = _less_forbidden_doubts(config, store, post, proposal)
    offered = [change for at, change in enumerate(proposal.changes) if at not in proposal.withheld]
    candidates, now = _candidates(store, proposal), proposal
    if (on := policy.chosen(post, candidates, offered)) != offered:
        on = found[0] if (found := sendable(config, post, on)) else on
        listed = proposal.changes if set(on) <= set(proposal.changes) else beside(post, on, proposal.changes)
        now = _with(config, store, post, proposal, listed, on)

    is_known = now.changes == proposal.changes and proposal.to_check is not None
    doubts = policy.doubts(post, candidates, now.changes, proposal.doubts if is_known else None)
    if Kind.SCREENSHOT not in policy.kinds_off:  # A doubtful reading stays one, whatever the threshold.
        doubts += [d for d in proposal.doubts if d.kind is Kind.SCREENSHOT and d.change not in proposal.changes]
    taken = frozenset(doubt for doubt in now.taken if doubt.change not in now.changes)
    doubts = sorted([*doubts, *taken.difference(doubts)], key=reading_order)
    return replace(now, doubts=doubts, taken=taken, refused=now.refused.intersection(doubts))


def _switched(config: Config, store: Store, proposal: Proposal, among: frozenset[int]) -> Proposal:
    """The same changes, with those of these positions on that the settings allow."""
    policy, post = Policy.of(config.scoring, proposal.post.site), model_post(config, store, proposal.post)
    on = [change for at, change in enumerate(proposal.changes) if at in among and policy.allows(post, change)]
    return _less_forbidden_doubts(config, store, post, _with(config, store, post, proposal, proposal.changes, on))


def _less_forbidden_doubts(config: Config, store: Store, post: Post, proposal: Proposal) -> Proposal:
    """A doubt that an editor took is held to the settings as a change is. What gave way to it stays off."""
    policy = Policy.of(config.scoring, proposal.post.site)
    forbidden = {doubt for doubt in proposal.taken if doubt.change and policy.forbids_doubt(post, doubt)}
    if not forbidden:
        return proposal
    old = stored_draft(post, proposal)
    new = replace(old, taken=old.taken - forbidden, off=frozenset(old.changes) - old.at(proposal.kept))
    return replace(proposal, taken=proposal.taken - forbidden, edit=_edit(config, store, proposal, old, new))


def _edit(config: Config, store: Store, proposal: Proposal, old: Draft, new: Draft) -> Edit:
    """The new draft's, with the summary that a person wrote for the old one."""
    return edit_of(config, new, own_summary(config, old, proposal.edit) if was_approved(store, proposal.id) else None)


def _with(
    config: Config, store: Store, post: Post, proposal: Proposal, listed: list[Change], on: list[Change]
) -> Proposal:
    # What an editor switched off stays off.
    declined = {c for at, c in enumerate(proposal.changes) if at not in proposal.kept | proposal.withheld}
    declined |= {doubt.change for doubt in proposal.refused if doubt.change}
    allowed = set(on)
    kept = frozenset(at for at, change in enumerate(listed) if change in allowed and change not in declined)
    withheld = frozenset(at for at, change in enumerate(listed) if change not in allowed and change not in declined)
    if (listed, withheld) == (proposal.changes, proposal.withheld):
        return proposal

    old = stored_draft(post, proposal)
    new = replace(old, changes=listed, off=frozenset(change for at, change in enumerate(listed) if at not in kept))
    edit = _edit(config, store, proposal, old, new)
    counted = [change for at, change in enumerate(listed) if at not in withheld]
    rating = rated(post, counted, Assessment([], 0, proposal.needs))
    return replace(
        proposal, changes=listed, kept=kept, withheld=withheld, edit=edit, importance=rating.importance, why=rating.why
    )


def _candidates(store: Store, proposal: Proposal) -> list[Change]:
    """A picture's reading is judged by evidence that only its proposal holds, so none is added or displaced."""
    readings = [change for change in proposal.changes if change.kind is Kind.SCREENSHOT]
    others = [
        change
        for change in candidates_of(store, proposal.post)
        if change.kind is not Kind.SCREENSHOT and not any(collide(change, reading) for reading in readings)
    ]
    return others + proposal.changes
