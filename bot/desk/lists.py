"""The queue, the editor's own edits, and the status that heads every page."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from bot.desk.context import chosen_site, desk
from bot.store import NoSuchProposal, Proposal, State

PAGE_SIZE = 25
HISTORY_SIZE = 100

# The tabs of "Your edits": address -> (label, states).
GROUPS = {
    "all": ("All", ()),
    "waiting": ("Waiting", (State.APPROVED, State.SENDING)),
    "pending": ("Pending", (State.PENDING,)),
    "decided": ("Decided", (State.ACCEPTED, State.REJECTED, State.BY_HAND)),
    "refused": ("Refused", (State.FAILED,)),
    "dropped": ("Not sent", (State.DISMISSED, State.STALE)),
}

pages = Blueprint("lists", __name__)


@pages.get("/")
def queue() -> ResponseReturnValue:
    review, site = desk().review, chosen_site()
    counts = review.queued_by_site()
    total = counts.get(site, 0) if site else sum(counts.values())
    last_page = max(-(-total // PAGE_SIZE), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), last_page)
    proposals = review.queue(site, limit=PAGE_SIZE, offset=(page - 1) * PAGE_SIZE)
    return render_template(
        "desk/queue.html", proposals=proposals, counts=counts, total=total, page=page, last_page=last_page
    )


@pages.get("/edits")
def edits() -> ResponseReturnValue:
    group = request.args.get("show", "all")
    if group not in GROUPS:
        abort(404)
    proposals = desk().review.history(*GROUPS[group][1], limit=HISTORY_SIZE)
    return render_template("desk/edits.html", proposals=proposals, groups=GROUPS, group=group, limit=HISTORY_SIZE)


@pages.get("/status")
def status() -> ResponseReturnValue:
    """The parts of every page that keep themselves up to date."""
    return render_template("desk/frame.html")


@pages.app_template_global()
def just_decided() -> Proposal | None:
    """The proposal whose review led to this page, so that the page can offer to undo it."""
    try:
        return desk().review.get(request.args.get("decided", type=int) or 0)
    except NoSuchProposal:
        return None
