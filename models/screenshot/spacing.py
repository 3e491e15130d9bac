"""Putting back the spaces that a picture shows, where they matter."""

from models.screenshot.canonical import Tokens
from models.screenshot.matching import Match
from models.screenshot.symbols import UPRIGHT, roles, unstyled


def with_spaces(match: Match) -> Tokens:
    tokens, glyphs = list(match.tokens), match.box.glyphs
    gaps = [*match.moves[:, 0], 0]
    for at, glyph in reversed(list(enumerate(glyphs))):
        if glyph.symbol == "|" and glyph.leads is not None and all(0.18 < gap < 0.45 for gap in gaps[at : at + 2]):
            tokens[glyph.token] = r"\mid"
        elif glyph.leads is not None and not glyph.opens_cell:
            tokens[glyph.leads : glyph.leads] = _space(gaps[at], glyphs[at - 1].symbol, glyph.symbol)
    return tuple(tokens)


def _space(gap: float, before: str, after: str) -> list[str]:
    if gap > 0.65:
        return [r"\qquad" if gap > 1.6 else r"\quad"]
    words = UPRIGHT in (unstyled(before)[0], unstyled(after)[0])
    if words and gap > 0.22 and roles().get(after) not in ("punctuation", "fence"):
        return [r"\;"]
    matters = words or after == "d" or (before.isdigit() and after.isdigit())
    return [r"\,"] if matters and gap > 0.12 and after not in ",.(" else []
