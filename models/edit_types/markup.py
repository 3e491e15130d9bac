"""Finds the four kinds of markup in a post: code, lists and headings, links, and images."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from models.post import Layout, Span, Zone
from models.post.definitions import definitions, label_key

_UPLOAD = re.compile(r"https://(?:i\.stack\.imgur\.com|i\.sstatic\.net)/[A-Za-z0-9]+\.(?:png|jpe?g|gif|webp)", re.I)
_PICTURE = re.compile(r"imgur\.com/|\.(?:png|jpe?g|gif|webp)\b", re.I)
_TARGET = re.compile(r"\](?:\(\s*<?([^\s>]*?)>?(?:\s+\"[^\"]*\")?\s*\)|\s?\[([^\]]*)\])")


class Link(NamedTuple):
    """A link with words of its own, from its opening bracket to the end of its target."""

    start: int
    end: int
    words_end: int
    url: str


def is_upload(url: str) -> bool:
    """Whether this is a picture on Stack Exchange's own image host. The sites show only HTTPS pictures."""
    return _UPLOAD.fullmatch(url) is not None


def is_picture(url: str) -> bool:
    return _PICTURE.search(url) is not None


def target_of(layout: Layout, span: Span, urls: dict[str, str]) -> str:
    """Where an image, or the closing part of a link, points. It is empty if that is unknown."""
    match = _TARGET.search(layout.text, span.start, min(span.end, span.start + 2000))
    return (match[1] or urls.get(label_key(match[2] or ""), "")) if match else ""


def links(layout: Layout) -> Iterator[Link]:
    urls = definitions(layout)
    opening = None
    for span in layout.spans_of(Zone.LINK):
        if layout.text[span.start : span.end] == "[":
            opening = span.start
        elif opening is not None and layout.text[span.start] == "]":
            yield Link(opening, span.end, span.start, target_of(layout, span, urls))
            opening = None
