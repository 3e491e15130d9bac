"""Reviewing one proposal."""

import hashlib
from typing import Any

from flask import Blueprint, redirect, render_template
from flask.typing import ResponseReturnValue

from bot.desk import pictures
from bot.desk.bench import sent_work, state_of, view_of
from bot.desk.context import chosen_site, desk, link
from bot.desk.sheet import Sheet
from bot.drafting import Draft
from bot.edits import broken_rules, summary_of
from bot.store import Edit, Proposal, State
from bot.store.proposals import MOVES

pages = Blueprint("proposal", __name__, url_prefix="/proposals/<int:proposal_id>")


@pages.get("")
def show(proposal_id: int) -> ResponseReturnValue:
    review = desk().review
    proposal = review.get(proposal_id)
    draft = _as_stored(proposal)
    own_summary = proposal.edit.summary if proposal.edit.summary != _edit(draft, None).summary else None
    # A draft kept in the browser belongs to this text of this proposal, in this database.
    version = repr((proposal.id, proposal.queued_at, proposal.edit, sorted(proposal.kept)))
    return render_template(
        "desk/proposal.html",
        proposal=proposal,
        sheet=Sheet(draft, proposal.needs),
        pictures=pictures.panels(proposal, draft),
        problems=broken_rules(review.config.rules, draft.post, proposal.edit),
        moves=MOVES[proposal.state] if proposal.state is not State.SENDING else set(),
        next_page=_next_page(proposal),
        start={
            "state": state_of(draft) | {"summary": own_summary},
            "blank": state_of(_blank(proposal)) | {"summary": None},
            "key": hashlib.sha256(version.encode()).hexdigest()[:16] if proposal.state is State.QUEUED else None,
        },
    )


@pages.post("/draft")
def redraw(proposal_id: int) -> ResponseReturnValue:
    """It only reads."""
    proposal = desk().review.get(proposal_id)
    work = sent_work()
    draft = pictures.with_choice(proposal, work.applied_to(_blank(proposal)), work.toggle)
    edit = _edit(draft, work.summary)
    problems = broken_rules(desk().review.config.rules, draft.post, edit)
    view = view_of(Sheet(draft, proposal.needs))
    view["parts"]["pictures"] = str(pictures.panels(proposal, draft))
    return view | {"summary": edit.summary, "problems": problems}


@pages.post("/approve")
def approve(proposal_id: int) -> ResponseReturnValue:
    proposal = desk().review.approve(proposal_id, **_choices(proposal_id))
    return {"next": _next_page(proposal, decided=proposal.id)}


@pages.post("/by-hand")
def by_hand(proposal_id: int) -> ResponseReturnValue:
    proposal = desk().review.done_by_hand(proposal_id, **_choices(proposal_id))
    return {"next": _next_page(proposal, decided=proposal.id)}


@pages.post("/dismiss")
def dismiss(proposal_id: int) -> ResponseReturnValue:
    proposal = desk().review.dismiss(proposal_id)
    return redirect(_next_page(proposal, decided=proposal.id), 303)


@pages.post("/undo")
def undo(proposal_id: int) -> ResponseReturnValue:
    desk().review.undo(proposal_id)
    return redirect(link(".show", proposal_id=proposal_id), 303)


@pages.post("/acknowledge")
def acknowledge(proposal_id: int) -> ResponseReturnValue:
    desk().review.acknowledge(proposal_id)
    return redirect(link("lists.queue"), 303)


def _blank(proposal: Proposal) -> Draft:
    return Draft(desk().review.original(proposal), proposal.changes)


def _as_stored(proposal: Proposal) -> Draft:
    """The draft that gives the stored edit, which holds a reviewer's choices once one has decided."""
    off = frozenset(change for at, change in enumerate(proposal.changes) if at not in proposal.kept)
    draft = Draft(desk().review.original(proposal), proposal.changes, off)
    return draft.retyped("title", proposal.edit.title).retyped("body", proposal.edit.body)


def _edit(draft: Draft, summary: str | None) -> Edit:
    if summary is None:
        summary = summary_of(desk().review.config, draft.kept, draft.has_own_words)
    return Edit(draft.edited.title, draft.edited.body, " ".join(summary.split()))


def _choices(proposal_id: int) -> dict[str, Any]:
    work = sent_work()
    draft = work.applied_to(_blank(desk().review.get(proposal_id)))
    keep = [at for at, change in enumerate(draft.changes) if change in draft.kept]
    return {"exact": _edit(draft, work.summary), "keep": keep}


def _next_page(proposal: Proposal, **values: int) -> str:
    following = desk().review.after(proposal, chosen_site())
    return link(".show", proposal_id=following.id, **values) if following else link("lists.queue", **values)
