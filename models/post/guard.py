"""The one check that every model's changes pass. What fails it is dropped."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from models.post.change import FIELDS, MARKUP_OF, Change, Field, Kind, settle
from models.post.layout import TEXT_ZONES, Layout, Span, Zone
from models.post.pictures import definition_removals, pictures_in, removes_definition
from models.post.post import Post

# The protected spans that each kind may take in whole. Kinds that are not listed correct prose and may take in none.
_MAY_COVER: dict[Kind, frozenset[Zone]] = {
    Kind.INLINE_CODE: TEXT_ZONES | {Zone.HTML, Zone.MARKUP},
    Kind.CODE_BLOCK: frozenset(Zone) - {Zone.SNIPPET, Zone.IMAGE, Zone.DEFINITION},
    Kind.LATEXIFY: frozenset({Zone.MATH, Zone.MARKUP, Zone.HTML}),
    Kind.LATEX_REPAIR: frozenset({Zone.MATH, Zone.MARKUP}),
    Kind.LIST: frozenset(Zone),
    Kind.SCREENSHOT: frozenset({Zone.IMAGE, Zone.LINK}),
    Kind.IMAGE: TEXT_ZONES | {Zone.URL, Zone.LINK, Zone.MARKUP},
}
_MARKDOWN_MARK = re.compile(r"[`*_\[\]<>\\$|\r\n\t\"]")
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|without)\b|n['’]t\b", re.I)
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})[\w+#-]*\s*")
_FALSE_FENCES = re.compile(r"\s*('''|´´´)[ \t\r]*\n(.*\n)\s*\1\s*", re.S)
_LIST_MARKER = re.compile(r"(?<!\S)(?:[-*+•·●▪◦–]|\(?\d{1,3}(?:[.)]+-?| ?-))")
# Each failing change costs a few more parses. Past this many, the rest are dropped, so that time stays linear.
_MOST_TRIALS = 48


def guard(post: Post, changes: Iterable[Change]) -> list[Change]:
    """The changes that leave all protected text and markup as it was, free of collisions and in reading order."""
    changes = list(changes)
    allowed = settle(change for change in changes if _allowed(post, change))
    kept = [change for field in FIELDS for change in _harmless(post, field, [c for c in allowed if c.field == field])]
    # A definition may go only with the pictures that used it.
    if removals := [change for change in changes if removes_definition(change)]:
        freed = {(change.start, change.end) for change in definition_removals(post, kept)}
        return settle([*kept, *(change for change in removals if (change.start, change.end) in freed)])
    return kept


def _allowed(post: Post, change: Change) -> bool:
    """What can be told from one change and the original's layout."""
    layout = post.layout(change.field)
    start, end, old, new = change.start, change.end, layout.text[change.start : change.end], change.replacement
    if not 0 <= start <= end <= len(layout.text) or old == new:
        return False

    for span in layout.spans_in(start, end):
        whole = start <= span.start and span.end <= end
        cuttable = (change.kind, span.zone) == (Kind.LATEX_REPAIR, Zone.MATH) or (
            change.kind == Kind.CODE_BLOCK and span.zone in TEXT_ZONES
        )
        if span.zone not in _MAY_COVER.get(change.kind, ()) or not (whole or cuttable):
            return False

    match change.kind:
        case Kind.CODE_BLOCK | Kind.INLINE_CODE | Kind.LIST | Kind.IMAGE if change.field == "title":
            return False
        case Kind.CODE_BLOCK:
            return _same_code(old, new)
        case Kind.INLINE_CODE:
            return old.strip() == new.strip().strip("`").strip()
        case Kind.LIST:
            return _LIST_MARKER.sub("", old).split() == _LIST_MARKER.sub("", new).split()
        case Kind.IMAGE:
            return all(url in new for url in re.findall(r"https?://[^\s<>)\]]*\w", old))
        case Kind.SCREENSHOT:
            return change.field == "body" and (start, end) in [picture[:2] for picture in pictures_in(post)]
        case Kind.LATEXIFY | Kind.LATEX_REPAIR:
            return bool(post.site.math_delimiter) and _in_prose(layout, start) and _in_prose(layout, end)
        case Kind.NOISE:
            return not _MARKDOWN_MARK.search(new) and not any(character.isalnum() for character in new)
        case _:
            in_prose = _in_prose(layout, start) and _in_prose(layout, end)
            return in_prose and not _MARKDOWN_MARK.search(old + new) and _same_claim(old, new)


def _same_claim(old: str, new: str) -> bool:
    """Whether the digits are the same, and no negation is lost."""
    keeps_negation = not _NEGATION.search(old) or bool(_NEGATION.search(new))
    return keeps_negation and re.sub(r"\D", "", old) == re.sub(r"\D", "", new)


def _in_prose(layout: Layout, at: int) -> bool:
    index = bisect_right(layout.lines, at, key=lambda line: line.start) - 1
    return index >= 0 and at <= layout.lines[index].end


def _same_code(old: str, new: str) -> bool:
    """Whether only fences, the backticks that stood for them, and the margin differ."""
    before, after = _code_lines(old), _code_lines(new)
    if [line.strip() for line in before] != [line.strip() for line in after]:
        return False
    # The first line may start mid-line. Lines that fell out of an indented block may move apart from those inside it.
    indents = [(len(a) - len(a.lstrip()), len(b) - len(b.lstrip())) for a, b in zip(before[1:], after[1:], strict=True)]
    had_block = any(old >= 4 for old, _ in indents)
    return len({old - new for old, new in indents if old >= 4 or not had_block}) <= 1


def _code_lines(text: str) -> list[str]:
    if quoted := _FALSE_FENCES.fullmatch(text):
        text = quoted[2]
    code = "\n".join(line for line in text.splitlines() if not _FENCE.fullmatch(line)).strip().strip("`")
    return [line.expandtabs(4).rstrip() for line in code.splitlines() if line.strip()]


def _harmless(post: Post, field: Field, changes: list[Change]) -> list[Change]:
    """Tries the changes together, and halves any group that fails."""
    kept: list[Change] = []
    groups = [changes] if changes else []
    for _ in range(_MOST_TRIALS):
        if not groups:
            break
        group = groups.pop()
        trial = kept + group
        # A reviewer may switch any change off, so none may lean on its neighbour.
        subsets = [trial, trial[::2], trial[1::2]] if len(trial) > 1 else [trial]
        if all(_keeps_markup(post, field, subset) for subset in subsets):
            kept = trial
        elif len(group) > 1:
            groups += [group[len(group) // 2 :], group[: len(group) // 2]]
    return kept


def _keeps_markup(post: Post, field: Field, changes: list[Change]) -> bool:
    """Parses the result. Outside the changes, all must be as it was; inside, only what their kind makes."""
    before, after = post.layout(field), post.edited(changes).layout(field)
    growth = [0, *accumulate(len(c.replacement) - (c.end - c.start) for c in changes)]
    old_ranges = [(c.start, c.end) for c in changes]
    new_ranges = [(c.start + growth[i], c.end + growth[i + 1]) for i, c in enumerate(changes)]

    for change, (start, end) in zip(changes, new_ranges, strict=True):
        made = [span for span in after.spans_in(start, end) if span.zone not in TEXT_ZONES]
        if not _makes_its_markup(change, made, after, start, end):
            return False

    def untouched(layout: Layout, ranges: list[tuple[int, int]]) -> list[tuple[Zone, str]]:
        touched = {span for start, end in ranges for span in layout.spans_in(start, end)}
        spans = (span for span in layout.protected if span.zone not in TEXT_ZONES and span not in touched)
        return [(span.zone, layout.text[span.start : span.end]) for span in spans]

    if untouched(before, old_ranges) != untouched(after, new_ranges):
        return False
    return _keeps_roles(before, after, changes, growth)


def _makes_its_markup(change: Change, made: list[Span], after: Layout, start: int, end: int) -> bool:
    zone = MARKUP_OF.get(change.kind)
    if zone is None:
        return change.kind == Kind.LIST or not made
    if change.kind == Kind.IMAGE:
        return any(span.zone == zone for span in made)
    if change.kind == Kind.LATEX_REPAIR:
        return all(span.zone in (zone, Zone.MARKUP) for span in made)
    inside = all(span.zone == zone and start <= span.start and span.end <= end for span in made)
    if (zone == Zone.MATH and change.kind != Kind.SCREENSHOT) or not inside:
        return inside and bool(made)
    return len(made) == 1 and after.text[made[0].start : made[0].end] == change.replacement.strip()


def _keeps_roles(before: Layout, after: Layout, changes: list[Change], growth: list[int]) -> bool:
    """Whether each line is still a paragraph's, an item's or a heading's: "1" must not become the list "1."."""
    if any(change.kind == Kind.LIST for change in changes):
        return True
    for line in before.lines:
        index = bisect_right(changes, line.start, key=lambda change: change.end)
        if (
            index < len(changes)
            and changes[index].start <= line.start
            and changes[index].kind in (Kind.CODE_BLOCK, Kind.NOISE)
        ):
            continue
        at = line.start + growth[index]
        found = bisect_right(after.lines, at, key=lambda other: other.start) - 1
        if found < 0 or at > after.lines[found].end or after.lines[found].role != line.role:
            return False
    return True
