"""What typesetting yields: glyphs and lines, each of which knows the token that it came from."""

from dataclasses import dataclass, field

from models.screenshot.fonts import Shape


@dataclass(slots=True)
class Glyph:
    """A symbol's shape at its place in a typeset formula."""

    shape: Shape
    x: float  # Of the middle of its ink.
    y: float  # Of its baseline.
    token: int
    symbol: str
    level: int  # 1 in a script, and 2 in a script's script.
    kind: str = "symbol"  # Or one whose size follows its surroundings: delimiter, large, accent or radical.
    leads: int | None = None  # The token that it is the first glyph of, where a space may come before that token.
    opens_cell: bool = False  # Tables are spaced in many ways.
    opens_limit: bool = False  # MathJax sets limits closer than TeX does.


@dataclass(slots=True)
class Bar:
    """A fraction's bar, a root's roof, or a line over or under."""

    left: float
    right: float
    y: float
    token: int
    last_token: int  # The glyphs from `token` to this one set its length.


@dataclass(slots=True)
class Box:
    """A typeset formula or a part of one, as in TeX: its size, and the glyphs and bars inside it."""

    width: float = 0
    height: float = 0
    depth: float = 0
    glyphs: list[Glyph] = field(default_factory=list)  # In reading order.
    lines: list[Bar] = field(default_factory=list)
    slant: float = 0  # How much of the width a subscript may tuck in under.
    is_letter: bool = False

    @classmethod
    def of(cls, shape: Shape, token: int, symbol: str, level: int, kind: str = "symbol", y: float = 0) -> "Box":
        glyph = Glyph(shape, shape.middle, y, token, symbol, level, kind)
        width = shape.advance + shape.slant * (kind == "symbol")
        return cls(width, shape.top + y, -shape.bottom - y, [glyph], [], shape.slant, kind == "symbol")

    def put(self, other: "Box", x: float, y: float = 0) -> "Box":
        """Take in the other box, which must not be used again, and grow to hold it."""
        for glyph in other.glyphs:
            glyph.x += x
            glyph.y += y
        for line in other.lines:
            line.left, line.right, line.y = line.left + x, line.right + x, line.y + y
        self.glyphs += other.glyphs
        self.lines += other.lines
        self.width = max(self.width, x + other.width)
        self.height, self.depth = max(self.height, other.height + y), max(self.depth, other.depth - y)
        return self

    def ink_bounds(self) -> tuple[float, float, float, float]:
        """Left, right, bottom and top."""
        boxes = [(line.left, line.right, line.y - 0.02, line.y + 0.02) for line in self.lines]
        for glyph in self.glyphs:
            shape, reach = glyph.shape, (glyph.shape.right - glyph.shape.left) / 2
            boxes.append((glyph.x - reach, glyph.x + reach, glyph.y + shape.bottom, glyph.y + shape.top))
        lefts, rights, bottoms, tops = zip(*boxes, strict=True)
        return min(lefts), max(rights), min(bottoms), max(tops)
