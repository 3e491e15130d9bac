"""Sets canonical tokens by the rules and measures of TeX (The TeXbook, appendix G).

Checking a reading needs to know where TeX would put each symbol, and which token to change if that symbol is wrong.
Renderers give only the finished picture.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate, zip_longest
from typing import NamedTuple

from models.latex.tex import MAX_DEPTH, TexError
from models.screenshot.boxes import Bar, Box
from models.screenshot.canonical import (
    ALIGNED,
    CASES,
    FRACTIONS,
    LINES,
    ROW_END,
    SPACES,
    TABLES,
    group_ends,
    tall_pairs,
)
from models.screenshot.fonts import Face, Shape
from models.screenshot.symbols import DELIMITER_ROLES, character, pieces, roles, table

AXIS, RULE, X_HEIGHT = 0.25, 0.04, 0.431
DELIMITER_HEIGHTS = (1.0, 1.2, 1.8, 2.4, 3.0)  # Those of Computer Modern. Taller ones are built to measure.
_OPERATORS = ("large", "function", "limit")


class Style(NamedTuple):
    """One of TeX's styles, which sets sizes and the places of scripts."""

    display: bool = True
    level: int = 0
    cramped: bool = False

    def script(self, cramped: bool = False) -> "Style":
        return Style(False, min(self.level + 1, 2), self.cramped or cramped)


def typeset(tokens: Sequence[str], face: Face, display: bool = True, heights: Mapping[int, float] = {}) -> Box:
    """`heights` gives delimiters' heights by their place. The others grow round tall things. Raises TexError."""
    box = _Typesetter(tokens, face, heights).row(0, len(tokens), Style(display))
    if not box.glyphs:
        raise TexError("nothing to draw")
    return box


def sized(face: Face, symbol: str, height: float) -> Shape:
    """A delimiter or root sign of that height."""
    nearest = min(face.font.sizes(character(symbol), min(height, 1)), key=lambda s: abs(s.top - s.bottom - height))
    fits = height <= 1 and symbol != r"\sqrt"
    return nearest if fits else nearest.stretched(1, height / (nearest.top - nearest.bottom))


def large(face: Face, symbol: str, display: bool, level: int) -> Shape:
    sizes = face.font.sizes(character(symbol), face.size(level))
    return sizes[min(display, len(sizes) - 1)]


def centred(shape: Shape, axis: float) -> float:
    return axis - (shape.top + shape.bottom) / 2


class _Typesetter:
    def __init__(self, tokens: Sequence[str], face: Face, heights: Mapping[int, float]) -> None:
        self.tokens, self.face, self.heights = tokens, face, heights
        self.ends, self.pairs = group_ends(tokens), tall_pairs(tokens)
        if (
            max(
                accumulate((at in self.ends or at in self.pairs) - (t == "}") for at, t in enumerate(tokens)), default=0
            )
            > MAX_DEPTH
        ):
            raise TexError("nested too deeply")

    def row(self, at: int, end: int, style: Style, previous: str | None = None) -> Box:
        row, size, parts = Box(), self.face.size(style.level), 0
        while at < end:
            first = at
            if self.tokens[at] in SPACES:
                row.width, at = row.width + SPACES[self.tokens[at]] * size, at + 1
                continue
            box, role, at = self._nucleus(at, style)
            box, at = self._with_scripts(box, first, at, end, style)
            following = roles().get(self.tokens[at], "") if at < end else None
            if role == "binary" and (
                previous in (None, "binary", "relation", "opening", "punctuation", *_OPERATORS)
                or following in (None, "relation", "closing", "punctuation")
            ):
                role = "ordinary"
            if not box.glyphs:
                raise TexError("an empty table")
            if previous and not style.level:
                box.glyphs[0].leads = first
            row.put(box, row.width + _space(previous, role, style.level) * size)
            row.is_letter, row.slant = box.is_letter and not parts, box.slant
            previous, parts = role, parts + 1
        return row

    def _nucleus(self, at: int, style: Style) -> tuple[Box, str, int]:
        token, level = self.tokens[at], style.level
        role = roles().get(token)
        if at in self.pairs:
            last = self.pairs[at]
            inside = self.row(at + 1, last, style, "opening")
            return self._fenced(inside, style, (at, token), (last, self.tokens[last])), "inner", last + 1
        if role in DELIMITER_ROLES:
            return self._delimiter(at, token, self.face.size(level), level), role, at + 1
        if role == "large":
            shape = large(self.face, token, style.display, level)
            box = Box.of(shape, at, token, level, "large", centred(shape, AXIS * self.face.size(level)))
            box.slant = min(box.slant, 0.2 * (box.height + box.depth))  # TeX's integral leans less.
            if style.display and "int" not in token:
                box.height, box.depth = box.height + 0.1, box.depth + 0.1
            return box, role, at + 1
        if role:
            return self._symbol(at, level), "inner" if token.endswith("dots") else role, at + 1
        if token in TABLES:
            return self._table(at, style), "inner", self.ends[at] + 1

        first = self._argument(at + 1)
        if token in FRACTIONS or token == r"\root":
            second = self._argument(first[1] + 1)
            box = (
                self._root(at, second, style, first) if token == r"\root" else self._fraction(at, first, second, style)
            )
            return box, "ordinary", second[1] + 1
        if token == r"\sqrt":
            return self._root(at, first, style), "ordinary", first[1] + 1
        if token in LINES or token in table()["accents"]:
            return self._marked(at, first, style), "ordinary", first[1] + 1
        raise TexError(f"misplaced {token}")

    def _argument(self, at: int) -> tuple[int, int]:
        if at not in self.ends or self.tokens[at] != "{" or self.ends[at] == at + 1:
            raise TexError("missing argument")
        return at + 1, self.ends[at]

    def _symbol(self, at: int, level: int) -> Box:
        parts = pieces(self.tokens[at])
        if len(parts) == 1:
            return Box.of(self.face.shape(parts[0], level), at, parts[0], level)
        box, gap = Box(), 0.167 * self.face.size(level) * self.tokens[at].endswith("dots")
        for part in parts:
            shape = self.face.shape(part, level)
            box.put(Box.of(shape._replace(slant=0), at, part, level), box.width + gap * bool(box.glyphs))
            box.glyphs[-1].shape = shape
        return box

    def _delimiter(self, at: int, symbol: str, height: float, level: int) -> Box:
        shape = sized(self.face, symbol, self.heights.get(at, height))
        box = Box.of(shape, at, symbol, level, "delimiter", centred(shape, AXIS * self.face.size(level)))
        box.is_letter, box.slant = shape.top - shape.bottom < 1.1, 0
        return box

    def _fenced(self, inside: Box, style: Style, opening: tuple[int, str], closing: tuple[int, str] | None) -> Box:
        size = self.face.size(style.level)
        reach = 2 * max(inside.height - AXIS * size, inside.depth + AXIS * size)
        height = _delimiter_height(max(0.901 * reach, reach - 0.5), size)
        box = self._delimiter(*opening, height, style.level)
        box.put(inside, box.width)
        if closing:
            last = self._delimiter(*closing, height, style.level)
            last.glyphs[0].leads = None if style.level else closing[0]
            last.glyphs[0].opens_cell = any(glyph.opens_cell for glyph in inside.glyphs)
            box.put(last, box.width).is_letter = last.is_letter
        return box

    def _with_scripts(self, base: Box, first: int, at: int, end: int, style: Style) -> tuple[Box, int]:
        token = self.tokens[first]
        stacked = style.display and roles().get(token) in ("large", "limit") and "int" not in token
        if at < end and self.tokens[at] in (r"\limits", r"\nolimits") and roles().get(token) in ("large", "limit"):
            stacked, at = self.tokens[at] == r"\limits", at + 1
        scripts: dict[str, Box] = {}
        while at < end and self.tokens[at] in ("_", "^") and self.tokens[at] not in scripts:
            inside = self._argument(at + 1)
            scripts[self.tokens[at]] = self.row(*inside, style.script(cramped=self.tokens[at] == "_"))
            at = inside[1] + 1
        if not scripts:
            return base, at
        below, above = scripts.get("_"), scripts.get("^")
        return (self._stacked if stacked else self._beside)(base, below, above, style), at

    def _stacked(self, base: Box, below: Box | None, above: Box | None, style: Style) -> Box:
        width = max(part.width for part in (base, below, above) if part)
        box = Box().put(base, (width - base.width) / 2)
        for limit in filter(None, (below, above)):
            limit.glyphs[0].opens_limit = True
        if below:
            y = -base.depth - max(0.167, 0.6 - below.height) - below.height
            box.put(below, (width - below.width - base.slant) / 2, y).depth += 0.1
        if above:
            y = base.height + max(0.111, 0.2 - above.depth) + above.depth
            box.put(above, (width - above.width + base.slant) / 2, y).height += 0.1
        box.width = width
        return box

    def _beside(self, base: Box, below: Box | None, above: Box | None, style: Style) -> Box:
        size, small = self.face.size(style.level), self.face.size(style.script().level)
        rise, drop = (0.0, 0.0) if base.is_letter else (base.height - 0.353 * small, base.depth + 0.071 * small)
        if above:
            least = 0.289 if style.cramped else 0.413 if style.display else 0.431 if style.level else 0.363
            rise = max(rise, least * size, above.depth + X_HEIGHT * size / 4)
        if below and above:
            drop = max(drop, 0.247 * size, 4 * RULE + below.height + above.depth - rise)
            lift = max(0.8 * X_HEIGHT * size - rise + above.depth, 0) if drop > 0.247 * size else 0
            rise, drop = rise + lift, drop - lift
        elif below:
            drop = max(drop, 0.15 * size, below.height - 0.8 * X_HEIGHT * size)

        box = Box().put(base, 0)
        for script, x, y in ((below, base.width - base.slant, -drop), (above, base.width, rise)):
            if script:
                box.put(script, x, y)
        box.width += 0.05
        return box

    def _fraction(self, at: int, upper: tuple[int, int], lower: tuple[int, int], style: Style) -> Box:
        token = self.tokens[at]
        style = {r"\dfrac": Style(True), r"\tfrac": Style(False)}.get(token, style)
        inner, size = (
            Style(False, style.level, style.cramped) if style.display else style.script(),
            self.face.size(style.level),
        )
        above, below = self.row(*upper, inner), self.row(*lower, inner._replace(cramped=True))
        rise, drop, gap = (0.677, 0.686, 3.5 * RULE) if style.display else (0.394 * size, 0.345 * size, 1.5 * RULE)
        rise, drop = max(rise, AXIS * size + gap + above.depth), max(drop, gap + below.height - AXIS * size)
        width, margin = max(above.width, below.width), 0.12 * (token != r"\binom")
        box = Box(width + 2 * margin)
        box.put(above, margin + (width - above.width) / 2, rise).put(below, margin + (width - below.width) / 2, -drop)
        if token == r"\binom":
            return self._fenced(box, style, (at, "("), (lower[1], ")"))
        box.lines.append(Bar(margin, margin + width, AXIS * size, at, lower[1]))
        return box

    def _root(self, at: int, under: tuple[int, int], style: Style, index: tuple[int, int] | None = None) -> Box:
        inside = self.row(*under, style._replace(cramped=True))
        gap = RULE + (X_HEIGHT if style.display else RULE) / 4
        needed = inside.height + inside.depth + gap + RULE
        height = self.heights.get(at, _delimiter_height(needed, self.face.size(style.level)))
        top = inside.height + gap + RULE + (height - needed) / 2
        shape, box = sized(self.face, r"\sqrt", height), Box()
        if index:
            box.put(self.row(*index, Style(False, 2)), 0.278, 0.6 * (2 * top - height))
        start = max(box.width - 0.556, 0)
        box.put(Box.of(shape, at, r"\sqrt", style.level, "radical", top - shape.top), start)
        box.lines.append(
            Bar(start + shape.right - RULE, start + shape.advance + inside.width, top - RULE / 2, at, under[1])
        )
        return box.put(inside, start + shape.advance)

    def _marked(self, at: int, under: tuple[int, int], style: Style) -> Box:
        token, size = self.tokens[at], self.face.size(style.level)
        box = self.row(*under, style._replace(cramped=style.cramped or token != r"\underline"))
        if token in LINES:
            y = box.height + 3.5 * RULE if token == r"\overline" else -box.depth - 3.5 * RULE
            box.lines.append(Bar(0, box.width, y, at, under[1]))
            box.height, box.depth = max(box.height, y + 1.5 * RULE), max(box.depth, 1.5 * RULE - y)
            box.is_letter, box.slant = False, 0
            return box

        shape, place = self.face.shape(token, style.level), box.width / 2
        if box.is_letter:
            letter = box.glyphs[0].shape
            place = letter.font.accent_place(letter)
        if token.startswith(r"\wide"):
            shape = shape.stretched(max(round(min(box.width, 1.5) / (shape.right - shape.left), 1), 1.5), 1)
        accent = Box.of(shape, at, token, style.level, "accent")
        accent.width = -place
        return box.put(accent, place - shape.middle, max(box.height - (X_HEIGHT + 0.01) * size, 0))

    def _table(self, first: int, style: Style) -> Box:
        kind, last = self.tokens[first], self.ends[first]
        rows: list[list[Box]] = [[]]
        start = at = first + 1
        while at <= last:
            if at == last or self.tokens[at] in ("&", ROW_END):
                follows = "ordinary" if kind == ALIGNED and len(rows[-1]) % 2 else None
                rows[-1].append(cell := self.row(start, at, Style(kind == ALIGNED, style.level), follows))
                for glyph in cell.glyphs[:1]:
                    glyph.opens_cell, glyph.leads = True, None
                rows += [[]] * (self.tokens[at] == ROW_END)
                start = at + 1
            at = self.ends.get(at, at) + 1

        widths = [max(cell.width for cell in column if cell) for column in zip_longest(*rows)]
        strut, table_box, y = {CASES: 1.44, ALIGNED: 1.5}.get(kind, 1.2), Box(), 0.0
        for row in rows:
            y -= max(0.7 * strut, *(cell.height for cell in row))
            x = 0.0
            for number, (cell, width) in enumerate(zip(row, widths, strict=False)):
                lean = {CASES: 0, ALIGNED: 1 - number % 2}.get(kind, 0.5)
                table_box.put(cell, x + lean * (width - cell.width), y)
                x += width + (number % 2 if kind == ALIGNED else 1)
            y -= max(0.3 * strut, *(cell.depth for cell in row))
        box = Box(0, AXIS - y / 2, -y / 2 - AXIS).put(table_box, 0, AXIS - y / 2)
        return self._fenced(box, style, (first, r"\{"), None) if kind == CASES else box


def _delimiter_height(needed: float, size: float) -> float:
    return next((height for height in (size, *DELIMITER_HEIGHTS) if height >= needed - 0.01), round(needed + 0.3, 1))


def _space(left: str | None, right: str, level: int) -> float:
    """Between two atoms. In scripts, only operators get any."""
    if left is None or left == "opening":
        return 0
    if not level:
        if "relation" in (left, right) and left != "punctuation":
            return 0 if left == right or right in ("closing", "punctuation") else 0.278
        if "binary" in (left, right):
            return 0.222
        if (
            left == "punctuation"
            or (left == "inner" and right != "closing")
            or (right == "inner" and left in _OPERATORS)
        ):
            return 0.167
    if right in _OPERATORS or (left in _OPERATORS and right not in ("opening", "closing", "punctuation", "relation")):
        return 0.167
    return 0
