"""Finds formulas the way the site's editor does, before Markdown sees them."""

import re
from bisect import bisect_left
from collections import defaultdict

from models.post.layout import Span, Zone

_MARK = re.compile(r"\\(?:begin|end)\{[A-Za-z]+\*?\}|\\\\[()]|\\[\\${}\[\]]|\$\$?|[{}]|\n[ \t\r]*(?=\n)")
_CLOSERS = {"$$": "$$", "\\\\(": "\\\\)"}


def find_formulas(text: str, delimiter: str) -> list[Span]:
    """A formula ends at its closer once braces balance, and never crosses a blank line. Blank out code first."""
    formulas: list[Span] = []
    paragraph: list[re.Match[str]] = []
    for mark in _MARK.finditer(text):
        if mark[0].startswith("\n"):
            formulas += _pair_up(paragraph, delimiter)
            paragraph = []
        else:
            paragraph.append(mark)
    return formulas + _pair_up(paragraph, delimiter)


def _closer(opener: str, delimiter: str) -> str | None:
    if opener == delimiter:
        return opener
    return opener.replace("begin", "end", 1) if opener.startswith("\\begin") else _CLOSERS.get(opener)


def _pair_up(marks: list[re.Match[str]], delimiter: str) -> list[Span]:
    # (mark, brace depth or None for any) -> (start, end) of each, so that an unclosed opener costs no scan.
    places: dict[tuple[str, int | None], list[tuple[int, int]]] = defaultdict(list)
    depths, depth = [], 0
    for mark in marks:
        depth += (mark[0] == "{") - (mark[0] == "}")
        depths.append(depth)
        for level in (depth, None):
            places[mark[0], level].append(mark.span())
            if mark[0] == "$$":  # In $a$$b$, it closes one formula and opens the next.
                places["$", level].append((mark.start(), mark.start() + 1))

    formulas, cursor = [], 0
    for mark, depth in zip(marks, depths, strict=True):
        start = max(mark.start(), cursor)
        closer = _closer(mark.string[start : mark.end()], delimiter)
        if closer is None:
            continue
        # With unbalanced braces the site still takes it for a formula, and shows an error.
        for candidates in (places[closer, depth], places[closer, None]):
            at = bisect_left(candidates, (mark.end(), 0))
            if at < len(candidates):
                cursor = candidates[at][1]
                formulas.append(Span(start, cursor, Zone.MATH))
                break
    return formulas
