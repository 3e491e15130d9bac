"""Pictures of formulas in varied fonts, sizes, weights, blur and compression."""

from collections.abc import Sequence
from io import BytesIO
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from models.screenshot.canonical import SPACES, TABLES, Tokens, tall_pairs
from models.screenshot.drawing import draw
from models.screenshot.fonts import Face
from models.screenshot.ink import full_strength, scaled
from models.screenshot.recogniser import enlargement
from models.screenshot.symbols import roles
from models.screenshot.typeset import typeset
from training.screenshot.formulas import with_sizes, with_spaces

DRAWN_EM = 40
_JITTER = 0.025  # In ems. Programs move each glyph to a whole pixel.


class SyntheticPicture(NamedTuple):
    ink: np.ndarray  # At the network's type size.
    tokens: Tokens
    places: list[tuple[float, float]]  # The row and column to look at for each token, and for the end.


def degrade(ink: Image.Image, em: float, random: Random) -> Image.Image:
    """A sharp picture of ink with that type size, as a screenshot of it might be. Most screenshots are small."""
    if random.random() < 0.5:  # Viewers and printers thicken strokes.
        darken = random.uniform(1.2, 3)
        ink = ink.filter(ImageFilter.BoxBlur(random.uniform(0.005, 0.025) * em))
        ink = ink.point([min(round(darken * value), 255) for value in range(256)])
    factor = min(12 + random.expovariate(1 / 6), em) / em
    method = random.choice((Image.Resampling.BOX, Image.Resampling.LANCZOS, Image.Resampling.BILINEAR))
    ink = ink.resize((round(ink.width * factor * random.uniform(0.94, 1.04)), round(ink.height * factor)), method)
    if random.random() < 0.4:  # Screens and browsers differ in how dark they make a half-covered pixel.
        ink = ink.point((255 * np.linspace(0, 1, 256) ** random.uniform(0.65, 1.35)).astype(int).tolist())
    if random.random() < 0.1:
        ink = ink.filter(ImageFilter.GaussianBlur(random.uniform(0.01, 0.03) * em * factor))
    if random.random() < 0.15:
        ink.save(file := BytesIO(), "JPEG", quality=random.randint(50, 95))
        ink = Image.open(file)
    return ink


def example(tokens: Tokens, faces: Sequence[Face], random: Random) -> SyntheticPicture:
    spaced = with_sizes(with_spaces(tokens, random), random)
    box = typeset(spaced, random.choice(faces), random.random() < 0.85, _heights(spaced, random))
    jitter = random.uniform(0, 2 * _JITTER)
    for glyph in box.glyphs:
        glyph.x += jitter * (random.random() - 0.5) * 2
        glyph.y += jitter * (random.random() - 0.5) * (glyph.y != 0)
    page, x, y = draw(box, DRAWN_EM, random.choice((0.03, 0.05, 0.05, 0.07)))
    picture = degrade(Image.fromarray((255 * page).astype(np.uint8)), DRAWN_EM, random)

    ink = full_strength(np.asarray(picture, np.float32))
    rows, columns = (np.flatnonzero((ink > 0.25).any(axis)) for axis in (1, 0))
    ink = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    lower, narrower = picture.height / page.shape[0], picture.width / page.shape[1]
    factor = enlargement(ink) * random.uniform(0.93, 1.07)
    ink = scaled(ink, factor)

    own = {}
    for glyph in reversed(box.glyphs):
        row = y - (glyph.y + (glyph.shape.top + glyph.shape.bottom) / 2) * DRAWN_EM
        own[glyph.token] = (row * lower - rows[0]) * factor, ((x + glyph.x * DRAWN_EM) * narrower - columns[0]) * factor
    # A token with no glyph of its own looks at the next one's.
    places = [((y * lower - rows[0]) * factor - 4, ink.shape[1] + 5.0)]
    for at in reversed(range(len(spaced))):
        if spaced[at] not in (*SPACES, r"\limits", r"\nolimits"):
            places.append(own.get(at, places[-1]))
    return SyntheticPicture(ink, tokens, places[::-1])


def _heights(tokens: Tokens, random: Random) -> dict[int, float]:
    """Authors leave some brackets small round tall things, and enlarge others."""
    tall, heights, opened = tall_pairs(tokens), {}, []
    for at, token in enumerate(tokens):
        if roles().get(token) == "opening":
            opened.append(at)
        elif roles().get(token) == "closing" and opened:
            first = opened.pop()
            if first not in tall and at - first > 6 and random.random() < 0.25:
                heights[first] = heights[at] = random.choice((1.2, 1.2, 1.8))
    for first, last in tall.items():
        if tokens[first + 1] not in TABLES and random.random() < 0.35:
            heights[first] = heights[last] = random.choice((1.0, 1.0, 1.0, 1.2, 1.8, 2.4, 3.0))
    return heights
