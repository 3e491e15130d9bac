"""Makes posts that need markup, by taking it out of real ones in the ways that authors leave it out."""

import re
import textwrap
from collections.abc import Callable, Iterator
from random import Random

from models.edit_types.markup import links, target_of
from models.post import Layout, Post, Zone
from models.post.definitions import definitions
from training.edit_types.labels import block_markers

Cut = tuple[int, int, str]

_FENCE_LINE = re.compile(r"^[ \t]*(?:```|~~~).*\n?|</?(?:pre|code)>", re.M)


def strip_markup(post: Post, need: str, random: Random) -> Post | None:
    """The post with some or all of one kind of markup gone, or None if it has none."""
    layout = post.layout("body")
    cuts = list(_CUTTERS[need](layout, random))
    if not cuts:
        return None
    # Real edits often add to markup that is already there. Half a list, though, would give itself away.
    if need != "text_format" and random.random() < 0.6:
        cuts = random.sample(cuts, random.randint(1, len(cuts)))

    pieces, cursor = [], 0
    for start, end, replacement in sorted(cuts):
        if start >= cursor:
            pieces += [post.body[cursor:start], replacement]
            cursor = end
    return Post(post.site, "".join([*pieces, post.body[cursor:]]))


def _code(layout: Layout, random: Random) -> Iterator[Cut]:
    quote = random.choice(["", "", "", "", '"', "'"])
    left_out = random.random() < 0.3  # Much of the code that edits add was not in the post at all.
    for start, end, zone in layout.spans_of(Zone.INLINE_CODE, Zone.CODE_BLOCK):
        code = layout.text[start:end]
        if zone == Zone.CODE_BLOCK:
            start = layout.text.rfind("\n", 0, start) + 1
            bare = textwrap.dedent(_FENCE_LINE.sub("", layout.text[start:end].replace("\r\n", "\n")))
            yield start, end, "" if left_out else bare
        elif code.startswith("`"):
            yield start, end, quote + code.strip("` ") + quote


def _text(layout: Layout, random: Random) -> Iterator[Cut]:
    style = random.choice(["", "", "", "{}.", "({}) ", "{}- ", "{}: ", "-", "• ", "{letter}) "])
    emphasis = random.choice(["", "**"])
    ends = {line.start: line.end for line in layout.lines if line.role == "heading"}
    for number, (start, end, marker) in enumerate(block_markers(layout)):
        if end not in ends:
            yield start, end, style.format(number + 1, letter=chr(ord("a") + number % 26))
        elif marker:
            yield start, ends[end], emphasis + layout.text[end : ends[end]] + emphasis


def _links(layout: Layout, random: Random) -> Iterator[Cut]:
    style = random.choice(["{words}", "{words}", "{words}", "{url}", "{words} {url}", "{words} ({url})"])
    for link in links(layout):
        words = layout.text[link.start + 1 : link.words_end]
        if not words.startswith("!["):
            yield link.start, link.end, style.format(words=words, url=link.url)


def _images(layout: Layout, random: Random) -> Iterator[Cut]:
    """An image goes with the link round it. Newcomers may not post images, so theirs often stand as links."""
    style = random.choice(["", "", "{url}", "[{words}]({url})"])
    urls, around = definitions(layout), {link.start + 1: link for link in links(layout)}
    for span in layout.spans_of(Zone.IMAGE):
        start, end = (around.get(span.start) or span)[:2]
        words = layout.text[span.start + 2 : span.end].partition("]")[0]
        yield start, end, style.format(words=words, url=target_of(layout, span, urls))


_CUTTERS: dict[str, Callable[[Layout, Random], Iterator[Cut]]] = {
    "code_format": _code,
    "text_format": _text,
    "link": _links,
    "image": _images,
}
