"""The first reader's opinion of a reading, whoever made it. It errs in other ways than the matching of glyphs does."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from models.screenshot.alignment import MARGIN
from models.screenshot.canonical import without_sizing
from models.screenshot.glyph_templates import EM
from models.screenshot.matching import Match
from models.screenshot.recogniser import ZOOM, FirstReader, enlargement

_MOST_DISSENT = 9.0  # Nats. The reader may be sure and wrong, and must then be outweighed.


class Opinion(NamedTuple):
    surprises: dict[int, np.ndarray]  # By place among the tokens, the end included: at each word of the vocabulary.
    numbers: Mapping[str, int]
    dissent: dict[int, float]  # By place: at the reading's own token.

    def surprise_at(self, place: int, token: str) -> float:
        return float(self.surprises[place][self.numbers[token]]) if token in self.numbers else _MOST_DISSENT


class Witness:
    """Has looked at one picture, and is led through a reading glyph by glyph, as it was in training."""

    def __init__(self, reader: FirstReader, ink: np.ndarray) -> None:
        self._reader, self._seen = reader, reader.look(ink)
        rows, columns = (np.flatnonzero((ink > 0.25).any(axis)) for axis in (1, 0))
        self._corner, self._width = (rows[0], columns[0]), np.ptp(columns) + 1
        self._factor = ZOOM * enlargement(ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])

    def opinion(self, match: Match) -> Opinion:
        glyphs, fits, numbers = match.box.glyphs, match.glyph_fits, self._reader.numbers
        on_page = [(fit.y - EM * (fit.shape.top + fit.shape.bottom) / 2, fit.x) for fit in fits]
        on_page.append((fits[-1].y + EM * glyphs[-1].y, 0))
        *middles, line = (np.subtract(on_page, MARGIN) * match.setting.page.em / EM - self._corner) * self._factor
        own = {glyph.token: middle for glyph, middle in zip(glyphs[::-1], middles[::-1], strict=True)}
        known = {
            at: token if token in numbers else plain[0]
            for at, token in enumerate(match.tokens)
            if (plain := without_sizing([token]))
        }
        # A token with no glyph of its own looks at the next one's.
        places = [np.array([line[0] - 4, self._width * self._factor + 5])]
        for at in reversed(known):
            places.append(own.get(at, places[-1]))

        surprises, at_own = self._reader.surprises(self._seen, list(known.values()), np.array(places[:0:-1]))
        order = [*known, len(match.tokens)]
        return Opinion(
            dict(zip(order, np.minimum(surprises, _MOST_DISSENT), strict=True)),
            numbers,
            dict(zip(order, np.minimum(at_own, _MOST_DISSENT).tolist(), strict=True)),
        )
