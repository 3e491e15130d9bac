"""Small changes to a reading that might make it match its picture better: readers drop, add and swap symbols."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy import ndimage

from models.latex.tex import TexError
from models.screenshot.alternatives import best_templates
from models.screenshot.canonical import FRACTIONS, Tokens, group_ends, with_bars_joined, with_bars_parted, with_names
from models.screenshot.costs import ScoredMatch
from models.screenshot.glyph_templates import EM
from models.screenshot.grammar import GrammarState
from models.screenshot.matching import fit_glyph
from models.screenshot.symbols import pieces, roles, table
from models.screenshot.typeset import typeset

_MOST_STRAYS = 2
_WIDER = {r"\bar": r"\overline", r"\hat": r"\widehat", r"\tilde": r"\widetilde"}
_SCRIPTS = ("_", "^")


class TokenEdit(NamedTuple):
    start: int
    end: int
    tokens: Tokens


def apply_edits(tokens: Tokens, edits: Sequence[TokenEdit]) -> Tokens:
    """Of two that touch, the earlier in the list is made."""
    made: list[TokenEdit] = []
    for edit in edits:
        if all(edit.end < other.start or other.end < edit.start or _are_swaps(edit, other) for other in made):
            made.append(edit)
    result = list(tokens)
    for start, end, new in sorted(made, reverse=True):
        result[start:end] = new
    return with_names(result)


def _are_swaps(one: TokenEdit, other: TokenEdit) -> bool:
    return one.start != other.start and one.end - one.start == other.end - other.start == 1


def candidate_edits(scored: ScoredMatch, others: Sequence[Tokens]) -> list[TokenEdit]:
    """The likeliest come first. `others` are other readings, which may be right where this one is wrong."""
    glyphs, typical = scored.match.box.glyphs, np.median(scored.misfits)
    poor = (scored.misfits > 2.5 * typical + 0.04) | (scored.displacements > 0.11)
    suspects = [glyphs[at].token for at in np.argsort(-scored.misfits) if poor[at]]
    disputed = [at for at, dissent in scored.opinion.dissent.items() if dissent > 3 and at < len(scored.tokens)]
    found = [*swaps(scored, 0), *_borrowed(scored.tokens, others), *_insertions(scored)]
    return list(dict.fromkeys([*found, *restructured(scored.tokens, suspects + disputed)]))


def swaps(scored: ScoredMatch, least_odds: float) -> Iterator[TokenEdit]:
    """Each glyph for its strongest alternative, or for nothing."""
    tokens, glyphs = scored.tokens, scored.match.box.glyphs
    ranked = sorted(
        ((*alternative_odds[0], at) for at, alternative_odds in enumerate(scored.alternative_odds)), reverse=True
    )
    for odds, symbol, at in ranked:
        glyph, place = glyphs[at], glyphs[at].token
        parts = list(pieces(tokens[place]))
        if odds <= least_odds or glyph.symbol not in parts:
            continue
        if glyph.kind == "accent" and not symbol:
            last = group_ends(tokens)[place + 1]
            yield TokenEdit(place, last + 1, tokens[place + 2 : last])
        elif not symbol and tokens[place - 2 : place + 2] in [(mark, "{", glyph.symbol, "}") for mark in _SCRIPTS]:
            yield TokenEdit(place - 2, place + 2, ())
        else:
            parts[sum(other.token == place for other in glyphs[:at])] = symbol
            yield TokenEdit(place, place + 1, tuple(filter(None, parts)))


def _borrowed(tokens: Tokens, others: Sequence[Tokens]) -> Iterator[TokenEdit]:
    for other in others:
        steps = [step for step in Levenshtein.opcodes(tokens, other) if step.tag != "equal"]
        # A brace comes or goes with its partner, so neighbouring differences are also taken together.
        for at, first in enumerate(steps):
            for last in steps[at : at + 4]:
                old, new = tokens[first.src_start : last.src_end], other[first.dest_start : last.dest_end]
                if old.count("{") - old.count("}") == new.count("{") - new.count("}"):
                    if not len(old) == len(new) == 1 or old[0] not in roles():  # Alternatives cover a single symbol.
                        yield TokenEdit(first.src_start, last.src_end, new)
                    break


def lookalikes(tokens: Tokens) -> Iterator[TokenEdit]:
    """Other forms that leave nearly the same ink. Nothing in the residual points to them, so all are tried."""
    ends = group_ends(tokens)

    def past_scripts(at: int) -> int:
        return past_scripts(ends[at + 1] + 1) if at < len(tokens) and tokens[at] in _SCRIPTS else at

    for at, token in enumerate(tokens):
        if token in table()["accents"] or token == r"\overline":
            last = ends[at + 1]
            if last == at + 3:
                yield from (TokenEdit(at, at + 1, (two[token == two[0]],)) for two in _WIDER.items() if token in two)
                if (end := past_scripts(last + 1)) > last + 1:
                    yield TokenEdit(last, end, (*tokens[last + 1 : end], "}"))
            elif past_scripts(at + 3) == last:
                for accent in (token, *(narrow for narrow, wide in _WIDER.items() if wide == token)):
                    yield TokenEdit(at, last + 1, (accent, "{", tokens[at + 2], "}", *tokens[at + 3 : last]))
        elif token == r"\prime" and at and tokens[at - 1] not in ("{", token):
            end = next((end for end in range(at, len(tokens)) if tokens[end] != token), len(tokens))
            yield TokenEdit(at, end, ("^", "{", *tokens[at:end], "}"))
        elif tokens[at : at + 2] == ("|", "|"):
            yield TokenEdit(at, at + 2, (r"\|",))
        elif token == r"\|":
            yield TokenEdit(at, at + 1, ("|", "|"))
    # Either end of a norm is unlikely to change alone.
    wholes = with_bars_parted(tokens), with_bars_joined(tokens)
    yield from (TokenEdit(0, len(tokens), whole) for whole in wholes if whole != tokens)


def restructured(tokens: Tokens, suspects: list[int]) -> Iterator[TokenEdit]:
    """Other sizes and heights for the suspect tokens."""
    ends = group_ends(tokens)
    for at in suspects:
        for first, last in ends.items():
            mark = tokens[first - 1]
            if mark in FRACTIONS[:3] and first < at < last:
                yield from (TokenEdit(first - 1, first, (size,)) for size in (r"\tfrac", r"\dfrac") if size != mark)
            elif mark in _SCRIPTS and roles().get(tokens[first - 2]) in ("large", "limit") and first < at < last:
                yield from (TokenEdit(first - 1, first - 1, (place,)) for place in (r"\limits", r"\nolimits"))
            elif mark in (*_SCRIPTS, r"\sqrt") and at == last + 1:
                yield TokenEdit(last, at + 1, (tokens[at], "}"))
            elif mark in (*_SCRIPTS, r"\sqrt") and at == last - 1:
                alone = at == first + 1
                yield (
                    TokenEdit(first - 1, last + 1, (tokens[at],))
                    if alone
                    else TokenEdit(at, last + 1, ("}", tokens[at]))
                )
            if mark in _SCRIPTS and at == first + 1:
                yield TokenEdit(first - 1, first, ("^" if mark == "_" else "_",))
        if at and tokens[at] in roles():
            yield from (
                TokenEdit(at, at + 1, (mark, "{", tokens[at], "}")) for mark in _SCRIPTS if tokens[at - 1] != "{"
            )


def _insertions(scored: ScoredMatch) -> Iterator[TokenEdit]:
    match, stray = scored.match, scored.stray.copy()
    for _ in range(_MOST_STRAYS):
        if stray.max() < 0.12:
            return
        labels, _ = ndimage.label(stray > 0.2 * stray.max())
        blob = labels == labels.flat[stray.argmax()]
        y, x = (float(places.mean()) for places in blob.nonzero())
        stray[blob] = 0

        below = [
            (p.y, g.token)
            for g, p in zip(match.box.glyphs, match.glyph_fits, strict=True)
            if abs(p.x - x) < 0.3 * EM
            and 0.3 * EM < p.y - y < 1.1 * EM
            and roles().get(g.symbol) in ("letter", "greek")
        ]
        for _, at in sorted(below)[:1]:
            yield from (TokenEdit(at, at + 1, (accent, "{", match.tokens[at], "}")) for accent in (r"\dot", r"\tilde"))
        with suppress(TexError):
            yield from _placed(scored, _identified(scored, x, y))


def _identified(scored: ScoredMatch, x: float, y: float) -> list[tuple[str, int, float, float]]:
    """What the ink round that point could be: symbols, each with its level, middle and baseline."""
    match, found = scored.match, []
    face = match.setting.face
    for level in range(3):
        reach = round(6 * face.size(level)), 3
        for symbol, column, row in best_templates(match.residual, face, level, match.stroke, x, y + reach[0], reach, 3):
            placed = fit_glyph(match.residual, face.shape(symbol, level), match.stroke, column, row, (0, 0))
            cost = scored.judges.prior.rarity(symbol) - placed.gain / scored.unit
            found.append((cost, symbol, level, placed.x, placed.y))
    return [guess[1:] for guess in sorted(found)[:3]]


def _placed(scored: ScoredMatch, guesses: list[tuple[str, int, float, float]]) -> list[TokenEdit]:
    """The places among the tokens that would put one of those symbols where it is."""
    match, tokens, trials = scored.match, scored.tokens, []
    states = list(accumulate(tokens, GrammarState.after, initial=GrammarState()))
    for symbol, level, x, y in guesses:
        nearest = int(np.argmin([abs(p.x - x) + abs(p.y - y) / 2 + 0.2 * EM * (p.x > x) for p in match.glyph_fits]))
        anchor = match.box.glyphs[nearest].token
        wanted = np.array([x - match.glyph_fits[nearest].x, match.glyph_fits[nearest].y - y]) / EM
        forms = [(symbol,), *((mark, "{", symbol, "}") for mark in _SCRIPTS if level)]
        for at in range(max(anchor - 3, 0), min(anchor + 6, len(tokens) + 1)):
            for form in forms:
                depth = sum(map(states[at].owners.count, _SCRIPTS)) + (len(form) > 1)
                if not states[at].allows(form[0]) or depth > level + (level == 2):
                    continue
                with suppress(TexError):
                    box = typeset((*tokens[:at], *form, *tokens[at:]), match.setting.face, match.setting.display)
                    [new] = [glyph for glyph in box.glyphs if at <= glyph.token < at + len(form)]
                    old = [glyph for glyph in box.glyphs if glyph is not new][nearest]
                    across, up = np.abs(wanted - (new.x - old.x, new.y - old.y))
                    trials.append((across + 3 * up + 0.3 * (new.level != level), TokenEdit(at, at, form)))
    return [edit for _, edit in sorted(trials)[:2]]
