"""Putting back the spaces that a picture shows, and parting or joining words by them."""

from models.screenshot.canonical import Tokens, with_names
from models.screenshot.matching import Match
from models.screenshot.symbols import UPRIGHT, pieces, roles, unstyled

_NO_THIN_SPACE = -0.07  # In ems, from where TeX would put a glyph after one.


def as_spaced(match: Match) -> Tokens:
    r"""A function's name that touches an upright letter is part of a longer word, as \arcsin is of arcsinh."""
    tokens, glyphs = match.tokens, match.box.glyphs
    gaps = [*match.moves[:, 0], 0]
    spaces: dict[int, list[str]] = {}
    forms: list[Tokens] = [(token,) for token in tokens]
    for at, glyph in enumerate(glyphs):
        before = glyphs[max(at - 1, 0)]
        are_upright = all(unstyled(one.symbol)[0] == UPRIGHT for one in (before, glyph))
        if are_upright and before.token + 1 == glyph.token and gaps[at] < _NO_THIN_SPACE:
            forms[before.token : glyph.token + 1] = map(pieces, tokens[before.token : glyph.token + 1])
        elif glyph.symbol == "|" and glyph.leads is not None and all(0.18 < gap < 0.45 for gap in gaps[at : at + 2]):
            forms[glyph.token] = (r"\mid",)
        elif glyph.leads is not None and not glyph.opens_cell:
            spaces[glyph.leads] = _space(gaps[at], before.symbol, glyph.symbol)
        elif tokens[glyph.token] == r"\ldots" and at and before.token == glyph.token and gaps[at] < _NO_THIN_SPACE:
            forms[glyph.token] = ("...",)
    spaced = [token for at, form in enumerate(forms) for token in (*spaces.get(at, ()), *form)]
    return with_names(spaced)


def _space(gap: float, before: str, after: str) -> list[str]:
    if gap > 0.65:
        return [r"\qquad" if gap > 1.6 else r"\quad"]
    words = UPRIGHT in (unstyled(before)[0], unstyled(after)[0])
    if words and gap > 0.22 and roles().get(after) not in ("punctuation", "fence"):
        return [r"\;"]
    matters = words or after == "d" or (before.isdigit() and after.isdigit())
    return [r"\,"] if matters and gap > 0.12 and after not in ",.(" else []
