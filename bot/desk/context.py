"""What every page may use."""

from collections.abc import Callable
from dataclasses import dataclass

from flask import current_app, request, url_for

from bot.review import Review
from models.assessment import Assessment
from models.post import Post


@dataclass(frozen=True)
class Desk:
    review: Review
    assess: Callable[[Post], Assessment] | None  # None where no models are loaded.
    practice: bool
    can_send: bool


def desk() -> Desk:
    return current_app.extensions["desk"]


def chosen_site() -> str | None:
    """The site that the queue is narrowed to, if any."""
    return request.args.get("site") or None


def link(endpoint: str, **values: object) -> str:
    """A page's address that keeps to the chosen site."""
    return url_for(endpoint, **{"site": chosen_site(), **values})  # type: ignore[arg-type]
