"""Puts the desk's pages together."""

from functools import lru_cache
from importlib.resources import files
from typing import Any

from flask import Flask, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from bot.desk import check, lists, pictures, proposal, wording
from bot.desk.context import Desk, chosen_site, desk, link
from bot.desk.security import protect
from bot.errors import CopydeskError
from bot.review import Review
from bot.store import NoSuchProposal, State
from models.assessment import Assessment, Scorer
from models.post import Post


def create_app(review: Review, scorer: Scorer | None = None, *, practice: bool = False, can_send: bool = True) -> Flask:
    """`scorer` checks drafts, from any thread. Without `can_send`, the desk leads to the site's own edit page."""
    templates = str(files("templates"))
    app = Flask(__name__, template_folder=templates, static_folder=f"{templates}/static")

    # Each switch of a checked draft asks again.
    @lru_cache(maxsize=16)
    def assess(post: Post) -> Assessment:
        assert scorer is not None
        return scorer.score([post], review.config.scoring.thresholds)[0]

    app.extensions["desk"] = Desk(review, assess if scorer else None, practice, can_send)
    protect(app)
    for pages in (lists.pages, proposal.pages, pictures.pages, check.pages):
        app.register_blueprint(pages)

    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(wording.FILTERS)
    app.jinja_env.globals.update(link=link, State=State)
    app.context_processor(_for_every_page)
    app.register_error_handler(HTTPException, _explain)
    app.register_error_handler(CopydeskError, _explain)
    return app


def _for_every_page() -> dict[str, Any]:
    return {"desk": desk(), "review": desk().review, "chosen_site": chosen_site()}


def _explain(error: HTTPException | CopydeskError) -> ResponseReturnValue:
    """The page says nothing of the queue and holds no token, since the caller may be a stranger."""
    if isinstance(error, HTTPException):
        status = error.code or 500
        message = wording.ERRORS.get(status, error.description)
    else:
        status, message = 404 if isinstance(error, NoSuchProposal) else 409, str(error)
    if request.is_json:
        return jsonify(error=message), status
    return render_template("desk/error.html", status=status, message=message), status
