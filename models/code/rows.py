"""A body as its non-blank lines, each with what Markdown makes of it now."""

import re
from enum import Enum, auto
from typing import NamedTuple

from models.post import Layout, Span, Zone

FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")


class State(Enum):
    BARE = auto()
    INDENTED = auto()
    FENCED = auto()
    SEALED = auto()  # In <pre>, in a snippet, or in a block that shares its first line with a list marker.


class Row(NamedTuple):
    start: int
    text: str  # With its indentation, without its line end.
    gap: int  # How many blank lines come before it.
    state: State = State.BARE
    block: int = -1  # Rows of one existing code block share this number.

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def indent(self) -> int:
        return len(self.text[: len(self.text) - len(self.text.lstrip(" \t"))].expandtabs(4))


def read_rows(layout: Layout) -> list[Row]:
    blocks = layout.spans_of(Zone.CODE_BLOCK, Zone.SNIPPET)
    rows: list[Row] = []
    gap = at = 0
    for line in _LINE.finditer(layout.text):
        if not line[1].strip():
            gap += 1
            continue
        row = Row(line.start(), line[1], gap)
        while at < len(blocks) and blocks[at].end <= row.start:
            at += 1
        if at < len(blocks) and blocks[at].start < row.end:
            state = rows[-1].state if rows and rows[-1].block == at else _state(layout.text, row, blocks[at])
            row = Row(row.start, row.text, gap, state, at)
        rows.append(row)
        gap = 0
    return rows


def _state(text: str, first: Row, block: Span) -> State:
    if block.zone == Zone.SNIPPET or text[first.start : block.start].strip():
        return State.SEALED
    if FENCE.match(first.text):
        return State.FENCED if first.indent < 4 else State.SEALED
    return State.INDENTED if first.indent >= 4 else State.SEALED


def worth_reading(rows: list[Row], reach: int = 3) -> list[int]:
    """The positions of all rows but those deep inside a code block, which say little about the rows outside it."""
    return [
        at
        for at, row in enumerate(rows)
        if row.state == State.BARE
        or not reach <= at < len(rows) - reach
        or not rows[at - reach].block == row.block == rows[at + reach].block
    ]
