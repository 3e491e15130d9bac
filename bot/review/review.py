"""What a reviewer can see and do. The desk and the terminal both go through this, and it never uses the network."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from bot.config import Config
from bot.errors import CopydeskError
from bot.intake.sendable import broken_rules, emptiness, one_line
from bot.labels import state_label
from bot.review.doubting import is_swallowed
from bot.review.draft import Draft
from bot.review.edits import ComposedEdit, own_summary, revised, stored_draft
from bot.review.refilter import request_refilter, rule_out
from bot.review.retagging import tag_problems
from bot.scoring.policy import Policy
from bot.scoring.posts import model_post
from bot.store import (
    LOCAL_EDITOR,
    Edit,
    Event,
    IllegalMove,
    NoSuchProposal,
    Proposal,
    State,
    Store,
    claims,
    keys,
    queue,
)
from bot.store.editors import name_of
from bot.store.events import events_of, latest_faults, open_alerts
from bot.store.posts import counts_by_status
from bot.store.proposals import (
    MOVES,
    edit_columns,
    explain_dismissal,
    get_proposal,
    move,
    save_choices,
    was_approved,
)
from bot.store.queue import WHOLE_QUEUE, QueueFilter
from models.post import Doubt, Post
from models.post.change import collide

RULED_OUT_SINCE = "The settings have just ruled out part of this edit, so it is switched off. Look again, then go on."
DOUBT_RULED_OUT = "The settings now rule out a doubt that this edit takes. Leave it out, then go on."


class RulesBroken(CopydeskError):
    def __init__(self, problems: list[str]) -> None:
        super().__init__(" ".join(problems))
        self.problems = problems


DROPPED = (State.DISMISSED, State.STALE)  # No edit was made, so a summary would mislead.


class Review:
    """One editor's view of the store. It is cheap to make, and safe to share between threads."""

    def __init__(self, config: Config, store: Store, editor: str = LOCAL_EDITOR) -> None:
        self.config = config
        self.store = store
        self.editor = editor

    def queue(
        self, site: str | None = None, tag: str | None = None, kind: str | None = None, limit: int = -1, offset: int = 0
    ) -> list[Proposal]:
        """The queued proposals, best first."""
        return queue.best_first(self.store, QueueFilter(site, tag, kind), limit, offset)

    def after(self, proposal: Proposal | None, within: QueueFilter = WHOLE_QUEUE) -> Proposal | None:
        """The next queued proposal that no other editor has open, whatever this one's state is now. None is the top."""
        return queue.next_for(self.store, self.editor, proposal, within)

    def take_next(self, proposal: Proposal | None, within: QueueFilter = WHOLE_QUEUE) -> Proposal | None:
        """Let go of one proposal and claim the next in one step, so that two editors are never led to the same."""
        with self.store.transaction():
            if proposal:
                self.release(proposal)
            if following := self.after(proposal, within):
                self.claim(following)
            return following

    def claim(self, proposal: Proposal, page: str | None = None) -> str:
        """Keep a queued proposal for this editor for a while. Returns who has it, who may be another."""
        if proposal.state is not State.QUEUED:
            return proposal.editor or self.editor
        return claims.claim(self.store, proposal.id, self.editor, self.config.review.claim_seconds, page)

    def release(self, proposal: Proposal, page: str | None = None) -> None:
        claims.release(self.store, proposal.id, self.editor, page)

    def open_elsewhere(self) -> dict[int, str]:
        """The names of the other editors who have a proposal open, by proposal."""
        held = claims.holders(self.store).items()
        return {number: name_of(self.store, editor) for number, editor in held if editor != self.editor}

    def history(self, *states: State, limit: int = 50, offset: int = 0) -> list[Proposal]:
        """What this editor has reviewed, latest move first: in the given states, or in any but `queued`."""
        return queue.history(self.store, self.editor, states or tuple(set(State) - {State.QUEUED}), limit, offset)

    def history_counts(self) -> dict[str, int]:
        return queue.history_counts(self.store, self.editor)

    def count(self, state: State = State.QUEUED) -> int:
        return queue.count_in(self.store, state)

    def queued_by_site(self, within: QueueFilter = WHOLE_QUEUE) -> Mapping[str, int]:
        """This and the next two say what each choice of theirs would leave, given the other two choices."""
        return queue.counts_by_site(self.store, within._replace(site=None))

    def queued_by_tag(self, within: QueueFilter = WHOLE_QUEUE) -> Mapping[str, int]:
        return queue.counts_by_tag(self.store, within._replace(tag=None))

    def queued_by_kind(self, within: QueueFilter = WHOLE_QUEUE) -> Mapping[str, int]:
        return queue.counts_by_kind(self.store, within._replace(kind=None))

    def last_poll(self) -> float | None:
        return self.store.get(keys.LAST_POLL)

    def post_counts(self) -> dict[str, int]:
        """How many posts have been polled, by `PostStatus`."""
        return counts_by_status(self.store)

    def get(self, proposal_id: int) -> Proposal:
        proposal = get_proposal(self.store, proposal_id)
        if proposal.state is State.STALE and not proposal.post.body:
            gone = "its text is no longer kept (retention.text_days)"
            raise NoSuchProposal(f"Nobody reviewed proposal {proposal_id}, and {gone}.")
        return proposal

    def original(self, proposal: Proposal) -> Post:
        """The text that the changes' offsets refer to, with its site's facts."""
        return model_post(self.config, self.store, proposal.post)

    def events(self, proposal_id: int) -> list[Event]:
        return events_of(self.store, proposal_id)

    def alerts(self) -> list[Event]:
        """This editor's edits that may have gone over someone else's, oldest first, until acknowledged."""
        return open_alerts(self.store, self.editor)

    def acknowledge(self, proposal_id: int) -> None:
        """Take the proposal's alert off the list."""
        if self._mine(proposal_id).id in {alert.proposal_id for alert in self.alerts()}:
            self.store.log("acknowledged", "", self.editor, proposal_id=proposal_id)

    def faults(self, minutes: float = 30) -> list[Event]:
        """What went wrong lately in polling, scoring or this editor's sending, newest first."""
        return latest_faults(self.store, self.editor, self.store.clock.now() - minutes * 60)

    def compose(
        self,
        proposal: Proposal,
        keep: Collection[int] | None = None,
        title: str | None = None,
        body: str | None = None,
        summary: str | None = None,
        exact: Edit | None = None,
        tags: Collection[str] | None = None,
        take: Collection[Doubt] | None = None,
    ) -> ComposedEdit:
        """What approving with these choices would send. It only reads.

        `keep` holds positions in `proposal.changes`. A title or body takes the place of what the changes give, and a
        summary or tags that of the edit's. What isn't given stays, with whatever was typed before an undo.
        `exact` is a finished edit, taken as it is, that holds the changes in `keep` and the doubts in `take`.
        """
        post = self.original(proposal)
        if title and not post.title:
            raise RulesBroken([f"Proposal {proposal.id} is for an answer, and only a question has a title."])
        if all(choice is None for choice in (keep, title, body, exact, tags, take)):
            exact = proposal.edit if summary is None else proposal.edit._replace(summary=one_line(summary))
        keep = proposal.kept if keep is None else frozenset(keep)
        if not keep <= set(range(len(proposal.changes))):
            raise RulesBroken([f"Proposal {proposal.id} has no such change: it has {len(proposal.changes)}."])
        if exact:
            return ComposedEdit(exact, keep, self.problems(post, exact))

        draft = stored_draft(post, proposal)
        summary = self.typed_summary(proposal, draft) if summary is None else summary
        draft = draft if tags is None else draft.retagged([*tags])
        for position in sorted(keep ^ proposal.kept):
            change = proposal.changes[position]
            if position not in keep and draft.typing_over(change):
                raise RulesBroken([f"Change {position + 1} has your typing in it, so it cannot be left out by itself."])
            draft = draft.toggled(change) if position in keep else replace(draft, off=draft.off | {change})
        draft = draft if take is None else draft.refusing(draft.taken.difference(take))
        for doubt in take or ():
            draft = draft if doubt in draft.taken else draft.toggled(doubt)
        composed = revised(self.config, draft, title, body, summary)
        return composed._replace(problems=self.problems(post, composed.edit))

    def problems(self, post: Post, edit: Edit) -> list[str]:
        """Why the edit cannot be approved."""
        return broken_rules(self.config.rules, post, edit) + tag_problems(self.config, self.store, post, edit)

    def doubts(self, proposal: Proposal) -> list[Doubt]:
        """The proposal's, less any that the settings have ruled out since they were stored."""
        policy, post = Policy.of(self.config.scoring, proposal.post.site), self.original(proposal)
        return [doubt for doubt in proposal.doubts if not policy.forbids_doubt(post, doubt)]

    def typed_summary(self, proposal: Proposal, draft: Draft) -> str | None:
        """One that no reviewer has stored is Copydesk's own, even if today's wording would differ."""
        return own_summary(self.config, draft, proposal.edit) if was_approved(self.store, proposal.id) else None

    def check_settings(self, proposal: Proposal, kept: Collection[int], seen: Collection[int] | None = None) -> None:
        """Refuse an edit that today's settings rule out, however old the page or the proposal is.

        An editor may overrule them for a change that was shown as ruled out: `seen`, or else those stored as such.
        """
        if tag := Policy.of(self.config.scoring, proposal.post.site).skipped_tag(self.original(proposal)):
            raise RulesBroken([f"The settings now leave posts tagged “{tag}” alone."])
        withheld = rule_out(self.config, self.store, proposal.id).withheld
        if withheld.intersection(kept).difference(proposal.withheld if seen is None else seen):
            raise RulesBroken([RULED_OUT_SINCE])

    def approve(
        self, proposal_id: int, seen: Collection[int] | None = None, refuse: Collection[Doubt] = (), **choices: Any
    ) -> Proposal:
        """Clear the edit for sending under this editor's name. The choices are those of `compose`.

        `refuse` holds the doubts that the editor looked at and left.
        """
        proposal = self._mine(proposal_id)
        if proposal.state is State.QUEUED:
            self.check_settings(proposal, self.compose(proposal, **choices).kept, seen)
            if _taken(proposal, choices).difference(self.doubts(proposal)):
                raise RulesBroken([DOUBT_RULED_OUT])
        return self._decide(proposal_id, State.APPROVED, choices, refuse)

    def done_by_hand(self, proposal_id: int, refuse: Collection[Doubt] = (), **choices: Any) -> Proposal:
        """Record that the editor made the edit on the site's own page, so that it is never sent."""
        return self._decide(proposal_id, State.BY_HAND, choices, refuse)

    def hold(self, proposal_id: int) -> Proposal:
        """Keep a proposal from being sent, or taken by another, while this editor makes the edit by hand."""
        with self.store.transaction():
            proposal = self._mine(proposal_id)
            if proposal.state is State.APPROVED:
                proposal = self.undo(proposal_id)
            if State.BY_HAND not in MOVES[proposal.state]:
                raise IllegalMove(f"This edit is not to be copied now: {state_label(proposal.state).lower()}.")
            self.claim(proposal)
            return proposal

    def dismiss(self, proposal_id: int, reason: str = "") -> Proposal:
        with self.store.transaction():
            return move(self.store, self._mine(proposal_id), State.DISMISSED, self.editor, reason, **self._signature())

    def explain_dismissal(self, proposal_id: int, reason: str) -> None:
        explain_dismissal(self.store, self._mine(proposal_id), reason)

    def undo(self, proposal_id: int) -> Proposal:
        """Return an unsent or refused proposal to the queue, with the reviewer's text and under today's settings."""
        with self.store.transaction():
            move(self.store, self._mine(proposal_id), State.QUEUED, self.editor, editor=None, reviewed_at=None)
            request_refilter(self.store, proposal_id)
            return rule_out(self.config, self.store, proposal_id)

    def _decide(self, proposal_id: int, to: State, choices: dict[str, Any], refuse: Collection[Doubt]) -> Proposal:
        proposal = self._mine(proposal_id)
        if proposal.state is State.SENDING:  # Only the site's list can tell whether it is safe to send again.
            raise IllegalMove(f"Proposal {proposal.id} is being sent.")
        composed = self.compose(proposal, **choices)
        problems = composed.problems if to is State.APPROVED else emptiness(self.original(proposal), composed.edit)
        if problems:
            raise RulesBroken(problems)

        with self.store.transaction():
            self._mine(proposal_id)  # Another editor may have opened it since.
            move(self.store, proposal, to, self.editor, attempts=0, **edit_columns(composed.edit), **self._signature())
            taken = _taken(proposal, choices)
            rivals = (doubt for doubt in proposal.doubts if any(collide(doubt, one) for one in taken if one.change))
            refused = {*proposal.refused, *proposal.taken, *refuse, *rivals} - taken
            refused = {doubt for doubt in refused if not is_swallowed(doubt, taken)}  # Nothing was said against those.
            save_choices(self.store, proposal, composed.kept, taken, refused)
            return self.get(proposal_id)

    def _mine(self, proposal_id: int) -> Proposal:
        proposal = self.get(proposal_id)
        if proposal.editor not in (None, self.editor):
            raise IllegalMove(f"Proposal {proposal.id} was reviewed by {name_of(self.store, proposal.editor)}.")
        if other := self.open_elsewhere().get(proposal.id):
            raise IllegalMove(f"Proposal {proposal.id} is being reviewed by {other}.")
        return proposal

    def _signature(self) -> dict[str, Any]:
        return {"editor": self.editor, "reviewed_at": self.store.clock.now()}


def _taken(proposal: Proposal, choices: Mapping[str, Any]) -> frozenset[Doubt]:
    take = choices.get("take")
    return proposal.taken if take is None else frozenset(take).intersection(proposal.doubts)
