"""A question or answer, parsed at most once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from models.post.change import Change, Field, apply_changes
from models.post.layout import Layout
from models.post.parse import parse_body, parse_title
from models.post.site import Site


@dataclass(frozen=True)
class Post:
    """Markdown as the author typed it, not HTML-escaped. An answer has no title of its own."""

    site: Site
    body: str
    title: str = ""
    tags: tuple[str, ...] = ()

    def text(self, field: Field) -> str:
        return self.title if field == "title" else self.body

    def layout(self, field: Field) -> Layout:
        return self._title_layout if field == "title" else self._body_layout

    def edited(self, changes: Iterable[Change]) -> "Post":
        changes = list(changes)
        return replace(
            self, title=apply_changes(self.title, "title", changes), body=apply_changes(self.body, "body", changes)
        )

    @cached_property
    def _title_layout(self) -> Layout:
        return parse_title(self.title, self.site)

    @cached_property
    def _body_layout(self) -> Layout:
        return parse_body(self.body, self.site)
