"""Properties of the parser and the guard on generated posts. markdown-it is the independent reader."""

import re
from collections import Counter
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from models.edit_types.mechanical import MechanicalFixes
from models.post import Change, Kind, Post, Zone, site_named
from models.post.change import FIELDS, ChangeIndex, collide
from models.post.guard import guard
from models.post.pictures import as_mathjax, definition_removals, pictures_in

FRAGMENTS = [
    *"`*_[]()<>$\\|#!-+.,:'\" \t\n=", "\n\n", "\n\n", "    ", "word", "word", " word ", " word ", "1", "é", "🙂", "```",
    "~~~", "[1]", "\n\n[1]: http://a.test\n", "http://a.test/x", "](/x)", "![word][1]", "<b>", "a.py", "> ", "- ",
    "\n1)", "\n2)", "\n• ", "&amp;", "\n|a|b|\n|-|-|\n", "Thanks", " not ", "https://i.sstatic.net/a.png", "$x$", "$$",
    "1. ",
]  # fmt: skip
ODD = [
    "\r\n",
    "\r",
    "\ud800",
    "\0",
    "\ufeff",
    "\u2028",
    "\x0b",
    "\x0c",
    "\xa0",
    "<code>",
    "</code>",
    "<pre>",
    "\\begin{a}",
]
SITES = [site_named(name) for name in ("stackoverflow", "math", "electronics")]
COMMONMARK = MarkdownIt("commonmark").enable("table")
CODE = ("code_inline", "code_block", "fence")

markdown = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)
anything = st.lists(st.sampled_from(FRAGMENTS + ODD) | st.characters(exclude_categories=()), max_size=30).map("".join)
sites = st.sampled_from(SITES)
randoms = st.randoms(use_true_random=True)
seeded = settings(derandomize=True, deadline=None, max_examples=300)


def tokens_of(text):
    return [each for token in COMMONMARK.parse(text) for each in (token, *(token.children or ()))]


def random_changes(post, random):
    body, changes = post.body, MechanicalFixes().propose([post])[0]
    edges = [match.start() for match in re.finditer(r"\b|\W|\Z", body)]
    for _ in range(8):
        at = random.randrange(len(edges))
        start, end = edges[at], edges[min(at + random.choice([0, 1, 1, 2, 3, 8]), len(edges) - 1)]
        old = body[start:end]
        replacements = {
            Kind.NOISE: "",
            Kind.PUNCTUATION: random.choice(["", *".,:-()!'"]),
            Kind.SPACING: " ",
            Kind.SPELLING: "the",
            Kind.INLINE_CODE: f"`{old}`",
            Kind.CODE_BLOCK: f"```\n{old}\n```",
            Kind.LATEXIFY: f"${old}$",
            Kind.LIST: random.choice(["- ", "\n- ", "1. "]),
            Kind.IMAGE: f"!{old}",
        }
        kind = random.choice(list(replacements))
        changes.append(Change("body", start, end, replacements[kind], kind, random.random(), ""))
    return changes


@seeded
@given(anything, sites)
def test_any_text_parses_into_ordered_spans_and_no_change_keeps_its_bytes(text, site):
    post = Post(site, text, text)
    for layout in (post.layout("title"), post.layout("body")):
        for ranges in (layout.protected, layout.lines):
            edges = [0, *(edge for item in ranges for edge in item[:2]), len(text)]
            assert edges == sorted(edges)
            assert all(item.start < item.end for item in ranges)
    assert post.edited([]) == post


@seeded
@given(markdown, sites)
def test_line_ends_make_no_difference(body, site):
    def reading(line_end):
        layout = Post(site, body.replace("\n", line_end)).layout("body")
        return [
            (layout.text[item.start : item.end].replace("\r", ""), item[-1]) for item in layout.protected + layout.lines
        ]

    assert reading("\n") == reading("\r\n") == reading("\r")


@seeded
@given(markdown)
def test_code_agrees_with_another_parser(body):
    numbers = count()
    body = re.sub("word", lambda _: f"w{next(numbers)}w", body)
    layout = Post(SITES[0], body).layout("body")

    def words(texts):
        return set(re.findall(r"w\d+w", " ".join(texts)))

    theirs = words(token.info + " " + token.content for token in tokens_of(body) if token.type in CODE)
    assert not theirs & words([layout.prose()])
    assert words(body[start:end] for start, end, _ in layout.spans_of(Zone.CODE_BLOCK, Zone.INLINE_CODE)) <= theirs


@seeded
@given(markdown, randoms)
def test_another_parser_finds_the_same_code_and_targets_after_guarded_changes(body, random):
    def facts(text):
        return Counter(
            token.attrs.get("href") or token.attrs.get("src") or token.content.strip()
            for token in tokens_of(text)
            if token.type in (*CODE, "html_block", "html_inline", "link_open", "image")
        )

    post = Post(SITES[0], body)
    changes = guard(post, [change for change in random_changes(post, random) if change.kind != Kind.CODE_BLOCK])
    before, after = facts(body), facts(post.edited(changes).body)
    made = sum(change.kind in (Kind.INLINE_CODE, Kind.IMAGE) for change in changes)
    wrapped = "".join(body[change.start : change.end] for change in changes if change.kind == Kind.INLINE_CODE)
    assert (after - before).total() <= made
    assert all(fact in wrapped for fact in before - after)


@seeded
@given(anything, sites, randoms)
def test_guarded_changes_keep_protected_text(body, site, random):
    post = Post(site, body)
    edited = post.edited(guard(post, random_changes(post, random))).layout("body").text
    layout, cursor = post.layout("body"), 0
    for start, end, zone in layout.protected:
        text = layout.text[start:end]
        found = edited.find(text.strip("<>") if zone == Zone.URL else text, cursor)
        assert found >= 0
        cursor = found + 1


@seeded
@given(anything, sites, randoms)
def test_any_subset_of_what_passes_passes(body, site, random):
    post = Post(site, body)
    subset = [change for change in guard(post, random_changes(post, random)) if random.random() < 0.5]
    assert guard(post, subset) == subset


@seeded
@given(markdown)
def test_replacing_pictures_leaves_other_links_working(body):
    def targets(text):
        return [token.attrs["href"] for token in tokens_of(text) if token.type == "link_open"]

    post = Post(SITES[1], body.replace("$", ""))
    formulas = [
        Change("body", picture.start, picture.end, as_mathjax(post, picture, "x"), Kind.SCREENSHOT, 1, "")
        for picture in pictures_in(post)
    ]
    kept = guard(post, [*formulas, *definition_removals(post, formulas)])
    replaced = post.edited(change for change in kept if change.replacement)
    assert targets(post.edited(kept).body) == targets(replaced.body)


placed = st.builds(
    lambda field, start, length, kind: Change(field, start, start + length, "", kind, 1, ""),
    st.sampled_from(FIELDS),
    st.integers(0, 12),
    st.integers(0, 6),
    st.sampled_from([Kind.PUNCTUATION, Kind.NOISE, Kind.SPELLING]),
)


@seeded
@given(st.lists(placed, max_size=12), placed)
def test_an_index_finds_the_same_collisions_as_trying_each_change(changes, place):
    assert Counter(ChangeIndex(changes).colliding(place)) == Counter(one for one in changes if collide(place, one))
