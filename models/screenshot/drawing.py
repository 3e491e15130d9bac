"""A typeset formula as pixels, and the paper's measure of how alike two pictures are."""

from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Levenshtein

from models.screenshot.boxes import Box
from models.screenshot.fonts import Shape
from models.screenshot.ink import cropped, resized
from models.screenshot.typeset import RULE

_LIKENESS_ROWS = 16


@lru_cache(maxsize=8192)
def _pixels(shape: Shape, em: int) -> tuple[np.ndarray, int, int]:
    return shape.font.pixels(shape, em)


def draw(box: Box, em: int, rule: float = RULE) -> tuple[np.ndarray, float, float]:
    """Its ink, with a margin, and the column and row of its origin."""
    left, right, bottom, top = box.ink_bounds()
    x, y = (0.25 - left) * em, (top + 0.25) * em
    page = np.zeros((int((top - bottom + 0.5) * em) + 1, int((right - left + 0.5) * em) + 1), np.float32)
    for glyph in box.glyphs:
        pixels, column, row = _pixels(glyph.shape, em)
        column, row = round(x + glyph.x * em) - column, round(y - glyph.y * em) - row
        page[row : row + pixels.shape[0], column : column + pixels.shape[1]] += pixels
    for line in box.lines:
        row, thickness = round(y - (line.y + rule / 2) * em), max(round(rule * em), 1)
        page[row : row + thickness, round(x + line.left * em) : round(x + line.right * em)] = 1
    return np.minimum(page, 1), x, y


def likeness(picture: np.ndarray, drawn: np.ndarray) -> float:
    """Crop, bring to one size, binarise, read each column as a symbol, and take 1 − Levenshtein / longer length."""
    picture, drawn = cropped(picture), cropped(drawn)
    width = max(round(picture.shape[1] * _LIKENESS_ROWS / picture.shape[0]), 1)
    columns = []
    for ink in (picture, drawn):
        small = resized(ink, width, _LIKENESS_ROWS)
        columns.append((2 ** np.arange(_LIKENESS_ROWS) @ (small > 1.5 * small.mean())).tolist())
    return Levenshtein.normalized_similarity(*columns)
