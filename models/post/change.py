"""The record that every model returns, and the one way to apply it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate, pairwise
from typing import Literal, Protocol

from models.post.layout import Zone

Field = Literal["title", "body"]
FIELDS: tuple[Field, ...] = ("title", "body")


class Kind(StrEnum):
    """What a change does. Each kind has its own threshold, and its own rule in the guard."""

    SPELLING = "spelling"
    GRAMMAR = "grammar"
    PUNCTUATION = "punctuation"
    SPACING = "spacing"
    CAPITALS = "capitals"
    NAME = "name"  # The official spelling of a technology's name.
    NOISE = "noise"  # Greetings, thanks and pleas.
    ASIDE = "aside"  # An apology, or "I'm new to this".
    LEFTOVER = "leftover"  # The site's placeholder "enter code here".
    TITLE = "title"  # The body's own question, in place of a vague title.
    TITLE_TAG = "title_tag"  # A tag of the post, repeated as a label in its title.
    INLINE_CODE = "inline_code"
    CODE_BLOCK = "code_block"
    CODE_LANGUAGE = "code_language"  # The language's name after an opening fence.
    CODE_INDENT = "code_indent"  # The indentation that all lines of a block share, removed.
    NOT_CODE = "not_code"  # Backticks taken off a product's name.
    LATEXIFY = "latexify"
    LATEX_REPAIR = "latex_repair"
    LIST = "list"
    IMAGE = "image"
    SCREENSHOT = "screenshot"  # A picture made MathJax or, with no replacement, the link definition that this frees.


# The markup that a kind exists to make.
MARKUP_OF = {
    Kind.INLINE_CODE: Zone.INLINE_CODE,
    Kind.CODE_BLOCK: Zone.CODE_BLOCK,
    Kind.LATEXIFY: Zone.MATH,
    Kind.LATEX_REPAIR: Zone.MATH,
    Kind.IMAGE: Zone.IMAGE,
    Kind.SCREENSHOT: Zone.MATH,
}


@dataclass(frozen=True, slots=True)
class Change:
    """One small edit that a model proposes, and that a reviewer can switch off.

    Replace `text[start:end]` of the original field. Offsets count code points; an insertion has start == end.
    """

    field: Field
    start: int
    end: int
    replacement: str
    kind: Kind
    confidence: float
    reason: str


class Placed(Protocol):
    """A change, or anything else that replaces a span of a field."""

    @property
    def field(self) -> Field: ...
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def reading_order(one: Placed) -> tuple[bool, int, int]:
    """A key to sort by."""
    return one.field != "title", one.start, one.end


def collide(one: Placed, other: Placed) -> bool:
    """Whether both touch the same characters, or insert at the same place. Neighbours do not collide.

    The exception is a closing mark for words that are removed, which would be left on its own.
    """
    if one.field != other.field:
        return False
    if _closes(one, other) or _closes(other, one):
        return True
    return (one.start < other.end and other.start < one.end) or (one.start, one.end) == (other.start, other.end)


def _closes(mark: Placed, removal: Placed) -> bool:
    if not (mark.start == mark.end == removal.end and isinstance(mark, Change) and isinstance(removal, Change)):
        return False
    return mark.kind == Kind.PUNCTUATION and removal.kind in (Kind.NOISE, Kind.ASIDE, Kind.TITLE)


class ChangeIndex:
    """Finds the changes that collide with a place, without trying each. They may collide with one another."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self._changes = sorted(changes, key=lambda change: (change.field, change.start))
        self._starts = [(change.field, change.start) for change in self._changes]
        self._reaches = list(accumulate(((change.field, change.end) for change in self._changes), max))

    def colliding(self, place: Placed) -> list[Change]:
        first = bisect_left(self._reaches, (place.field, place.start))
        last = bisect_right(self._starts, (place.field, place.end))
        return [change for change in self._changes[first:last] if collide(place, change)]


# Whatever is code or mathematics is not prose, so these outrank any correction inside them. So does a removal,
# and so does a change of grammar, which may take in several words with their own corrections made.
_RANK = {
    Kind.TITLE: 6,
    Kind.CODE_BLOCK: 5,
    **dict.fromkeys((Kind.LATEX_REPAIR, Kind.LATEXIFY, Kind.SCREENSHOT), 4),
    Kind.INLINE_CODE: 3,
    **dict.fromkeys((Kind.NOISE, Kind.ASIDE, Kind.LEFTOVER, Kind.TITLE_TAG), 2),
    Kind.GRAMMAR: 1,
}


def settle(changes: Iterable[Change]) -> list[Change]:
    """The changes in reading order, less those that collide with a stronger one."""
    changes = list(changes)
    if all(one.start <= one.end < other.start and one.field == other.field for one, other in pairwise(changes)):
        return changes
    kept: list[Change] = []
    for change in sorted(changes, key=lambda c: (-_RANK.get(c.kind, 0), -c.confidence)):
        at = bisect_left(kept, reading_order(change), key=reading_order)
        if not any(collide(change, other) for other in kept[max(at - 1, 0) : at + 1]):
            kept.insert(at, change)
    return kept


def apply_changes(text: str, field: Field, changes: Iterable[Change]) -> str:
    """The field's text with its changes made. All outside their spans stays as it is, line ends included."""
    pieces, cursor = [], 0
    line_end = "\r" if "\r" in text and "\n" not in text else "\n"  # Models see a lone CR as LF.
    for change in settle(c for c in changes if c.field == field):
        pieces += [text[cursor : change.start], change.replacement.replace("\n", line_end)]
        cursor = change.end
    return "".join([*pieces, text[cursor:]])
