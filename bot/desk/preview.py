"""A post drawn much as its site would draw it, with nothing in it able to run or fetch."""

import re
import secrets
from functools import cache
from html.parser import HTMLParser

import nh3
import pyromark
from markupsafe import Markup, escape

from bot.desk.formulas import render_formula, render_with_formulas
from models.post import Post, Zone

# Sanitising takes time in the square of the depth.
MAX_DEPTH = 100

_TAGS = {
    "a", "b", "blockquote", "br", "code", "dd", "del", "dl", "dt", "em", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "i",
    "img", "kbd", "li", "ol", "p", "pre", "s", "strike", "strong", "sub", "sup", "table", "tbody", "td", "th", "thead",
    "tr", "ul",
}  # fmt: skip
_VOID = {"br", "hr", "img"}
_CLEANER = nh3.Cleaner(
    tags=_TAGS,
    attributes={"*": set(), "a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}, "td": {"style"}, "th": {"style"}},
    filter_style_properties={"text-align"},
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
    link_rel=None,
)
_SPOILER = re.compile(r"^( {0,3}>)!", re.MULTILINE)
_SNIPPET_START = re.compile(r"<!-- begin snippet:[^<>\n]*-->")
_HTML_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*)")
_IN_PROSE = re.compile(r"\[(?:meta-)?tag:([^\s\[\]]{1,50})\]|(https?://[^\s<>]*[^\s<>.,;:!?'\")\]])")
_LINK = Markup('<a href="{}" target="_blank" rel="noopener noreferrer nofollow">')


def render_title(post: Post) -> Markup:
    return render_with_formulas(post.layout("title"))


def render_body(post: Post) -> Markup:
    # As on the site, formulas are set aside while the Markdown is read. No post can guess the mark that stands in.
    mark = f"x{secrets.token_hex(8)}"
    formulas: list[str] = []
    parts, cursor = [], 0
    for span in post.layout("body").spans_of(Zone.MATH):
        parts += [post.body[cursor : span.start], f"{mark}m{len(formulas)}x"]
        formulas.append(post.body[span.start : span.end])
        cursor = span.end
    source = _SPOILER.sub(rf"\1 {mark}!", "".join([*parts, post.body[cursor:]]))

    html = pyromark.html(source, options=pyromark.Options.ENABLE_TABLES)
    if _depth(html) > MAX_DEPTH:
        return Markup('<p class="quiet">This is nested too deeply to draw.</p><pre>{}</pre>').format(post.body)

    page = _Finisher(mark, formulas)
    page.feed(_CLEANER.clean(_SNIPPET_START.sub(f"<p>{mark}snippet</p>", html)))
    page.close()
    return Markup("".join(page.parts))  # Each is markup already.


@cache
def _tag(name: str) -> Markup:
    return Markup("<{}>").format(name)


def _depth(html: str) -> int:
    """At least the depth of nesting: a closing tag counts only if it closes the latest open one."""
    opened: list[str] = []
    deepest = 0
    for closing, name in _HTML_TAG.findall(html.lower()):
        if closing and opened[-1:] == [name]:
            opened.pop()
        elif not closing and name not in _VOID:
            opened.append(name)
            deepest = max(deepest, len(opened))
    return deepest


class _Finisher(HTMLParser):
    """Writes sanitised HTML out again with what Stack Exchange adds to CommonMark. All text is escaped anew."""

    def __init__(self, mark: str, sources: list[str]) -> None:
        super().__init__()
        self.parts: list[Markup] = []
        self._mark, self._sources = mark, sources
        self._formula = re.compile(rf"{mark}m(\d+)x")
        self._open: list[tuple[str, int]] = []  # Each open tag, and its place in `parts`.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: self._as_written(value or "") for name, value in attrs}
        if tag not in _VOID:
            self._open.append((tag, len(self.parts)))
        if tag == "img":
            self.parts.append(self._image(given.get("src", ""), given.get("alt", "")))
        elif tag == "a" and "href" in given:
            self.parts.append(_LINK.format(given["href"]))
        elif "start" in given:
            self.parts.append(Markup('<ol start="{}">').format(given["start"]))
        elif side := re.search("center|right", given.get("style", "")):
            self.parts.append(Markup('<{} class="to-{}">').format(tag, side[0]))
        else:
            self.parts.append(_tag(tag))

    def handle_endtag(self, tag: str) -> None:
        if self._open and self._open[-1][0] == tag:
            self.parts.append(_tag(f"/{self._open.pop()[0]}"))

    def handle_data(self, data: str) -> None:
        if data == f"{self._mark}snippet":
            self.parts.append(Markup('<span class="snippet">Code snippet, which is not run here</span>'))
            return
        if self._inside("code", "pre"):
            self.parts.append(escape(self._as_written(data)))
            return
        if f"{self._mark}!" in data and (quotes := [at for tag, at in self._open if tag == "blockquote"]):
            self.parts[quotes[-1]] = Markup('<blockquote class="spoiler" tabindex="0">')
            data = data.replace(f"{self._mark}!", "")
        for at, part in enumerate(self._formula.split(data)):
            self.parts.append(render_formula(self._sources[int(part)]) if at % 2 else self._prose(part))

    def _prose(self, text: str) -> Markup:
        if self._mark not in text and not _IN_PROSE.search(text):
            return escape(text)
        text, parts, cursor = self._as_written(text), [], 0
        for found in () if self._inside("a") else _IN_PROSE.finditer(text):
            tag, url = found.groups()
            drawn = (
                Markup('<span class="tag">{}</span>').format(tag) if tag else _LINK.format(url) + url + Markup("</a>")
            )
            parts += [text[cursor : found.start()], drawn]
            cursor = found.end()
        return Markup().join([*parts, text[cursor:]])

    def _image(self, url: str, description: str) -> Markup:
        """A stand-in, since fetching a picture tells its host who is looking."""
        host = re.match(r"https?://([^/?#\\]*)", url, re.IGNORECASE)
        label = Markup('<span class="picture" data-src="{}" data-alt="{}">{} <small>{}</small></span>').format(
            url if host else "", description, description or "Image", host[1] if host else ""
        )
        return _LINK.format(url) + label + Markup("</a>") if host and not self._inside("a") else label

    def _inside(self, *tags: str) -> bool:
        return any(tag in tags for tag, _ in self._open)

    def _as_written(self, text: str) -> str:
        text = text.replace(f" {self._mark}!", "!").replace(f"{self._mark}!", "!")
        return self._formula.sub(lambda found: self._sources[int(found[1])], text)
