import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.post import Change, Kind, Post, apply_changes, settle, site_named
from models.post.guard import guard
from models.post.summary import summarise

FRAGMENTS = [
    *"`*_[]()<>$\\|#!-+.,:'\" \t\n", "\r\n", "\n\n", "    ", "word", "two words", "1", "é", "🙂", "```", "[1]", "[1]: http://a.test",
    "http://a.test/x", "<b>", "<code>", "</code>", "a.py", "> ", "- ", "1. ", "&amp;", "\ud800", "\0",
]  # fmt: skip
bodies = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)
sites = st.sampled_from(["stackoverflow", "math", "electronics"]).map(site_named)


def change(body, old, new, kind=Kind.SPELLING, confidence=0.9):
    start = body.index(old)
    return Change("body", start, start + len(old), new, kind, confidence, "")


def passes(body, old, new, kind, site="stackoverflow"):
    return bool(guard(Post(site_named(site), body), [change(body, old, new, kind)]))


@pytest.mark.parametrize(
    "body",
    [
        "Run `teh` now",
        "Text\n\n    teh",
        "> teh",
        'It says "teh end"',
        "See http://a.test/teh",
        "See [x][teh]\n\n[teh]: /a",
        "See [teh]\n\n[teh]: /a",
        "|a|\n|-|\n|teh|",
        "Open teh.txt",
        "<div>\nteh\n</div>",
        "![teh](/a.png)",
        "So $teh$",
    ],
)
def test_protected_text_is_kept(body):
    assert not passes(body, "teh", "the", Kind.SPELLING, "math")


@pytest.mark.parametrize(
    ("body", "old", "new", "kind"),
    [
        ("See [teh guide](/a)", "teh", "the", Kind.SPELLING),
        ("In **teh** end", "teh", "the", Kind.SPELLING),
        ("Open a.py now", "a.py", "`a.py`", Kind.INLINE_CODE),
        ("A <div> tag", "<div>", "`<div>`", Kind.INLINE_CODE),
        ("Try:\n\nif a:\n  b()\n\nWhy?", "if a:\n  b()", "```\nif a:\n  b()\n```", Kind.CODE_BLOCK),
        ("'''\nf()\n'''", "'''\nf()\n'''", "```\nf()\n```", Kind.CODE_BLOCK),
        ("Hi,\n\nWhy?", "Hi,\n\n", "", Kind.NOISE),
    ],
)
def test_harmless_changes_pass(body, old, new, kind):
    assert passes(body, old, new, kind)


@pytest.mark.parametrize(
    ("body", "old", "new", "kind"),
    [
        ("1 is one", "1", "1.", Kind.PUNCTUATION),  # It would become a list.
        ("See [a] (b)", " (", "(", Kind.SPACING),  # It would become a link.
        ("Call foo now", "foo", "`Foo`", Kind.INLINE_CODE),
        ("A ` and foo", "foo", "`foo`", Kind.INLINE_CODE),  # The backticks would pair wrongly.
        ("a = 1\nb = 2", "a = 1\nb = 2", "```\na = 1\nb = 3\n```", Kind.CODE_BLOCK),
        ("if a:\n  b()\nc()", "if a:\n  b()\nc()", "```\nif a:\nb()\nc()\n```", Kind.CODE_BLOCK),
        ("    a\n\nThanks\n\n    b", "Thanks\n\n", "", Kind.NOISE),  # Two blocks would become one.
        ("So x is", "x", "$x$", Kind.LATEXIFY),  # The site has no MathJax.
        ("It is not so", "not ", "", Kind.GRAMMAR),
        ("It is 5", "5", "6", Kind.SPELLING),
        ("A word", "word", "*word*", Kind.SPELLING),
    ],
)
def test_harmful_changes_are_dropped(body, old, new, kind):
    assert not passes(body, old, new, kind)


def test_one_bad_change_does_not_take_the_others_with_it():
    body = "1 teh cat adn dog"
    good = [change(body, "teh", "the"), change(body, "adn", "and")]
    assert guard(Post(site_named("pets"), body), [change(body, "1", "1."), *good]) == good


def test_code_outranks_a_surer_correction_inside_it():
    body = "Call teh now"
    code = change(body, "teh", "`teh`", Kind.INLINE_CODE, 0.7)
    assert settle([change(body, "teh", "the", confidence=0.99), code]) == [code]


def test_summary_names_only_what_changed():
    changes = [change("a", "a", "b", kind) for kind in (Kind.CODE_BLOCK, Kind.GRAMMAR, Kind.SPELLING, Kind.INLINE_CODE)]
    assert summarise(changes) == "Fixed spelling and grammar; formatted code"
    assert summarise([]) == ""


@settings(derandomize=True, deadline=None, max_examples=400)
@given(bodies, sites)
def test_any_text_parses_into_ordered_spans_and_no_change_keeps_its_bytes(body, site):
    layout = Post(site, body).layout("body")
    for ranges in (layout.protected, layout.lines):
        edges = [0, *(edge for item in ranges for edge in item[:2]), len(body)]
        assert edges == sorted(edges)
    assert apply_changes(body, "body", []) == body


@settings(derandomize=True, deadline=None, max_examples=400)
@given(bodies, sites, st.randoms(use_true_random=False))
def test_any_subset_of_what_passes_passes(body, site, random):
    post, changes = Post(site, body), []
    for _ in range(8):
        start = random.randint(0, len(body))
        end = min(start + random.randint(0, 4), len(body))
        new, kind = random.choice(
            [
                ("", Kind.NOISE),
                (".", Kind.PUNCTUATION),
                (" ", Kind.SPACING),
                ("the", Kind.SPELLING),
                (f"`{body[start:end]}`", Kind.INLINE_CODE),
            ]
        )
        changes.append(Change("body", start, end, new, kind, random.random(), ""))
    kept = guard(post, changes)
    subset = [change for change in kept if random.random() < 0.5]
    assert guard(post, subset) == subset
