"""How much speaks against a match. All is in nats, so that ink, places, the prior and the reader add up."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import ndimage

from models.screenshot.alternatives import alternatives_for
from models.screenshot.canonical import ALIGNED, CASES, MATRIX, TABLES, Tokens, digits_of
from models.screenshot.glyph_templates import EM, glyph_template
from models.screenshot.matching import Match
from models.screenshot.prior import Prior
from models.screenshot.symbols import listed, pieces, table
from models.screenshot.witness import Opinion, Witness

# What each kind of evidence counts for. They were fitted to telling true symbols from their alternatives.
_INK, _PRIOR, _READER = 0.42, 0.4, 0.45
_MISSPELT = 12.0  # The surprise at a function's name with a wrong letter.
_ACCENT_OVER_SCRIPT = 2.0  # Many type \bar{x_1}, but mean \bar{x}_1. So that needs the ink's support.
_OUT_OF_THE_RUNNING = -12.0  # Log odds that no prior makes up for.


class ErrorFeatures(NamedTuple):
    """What a wrong reading leaves behind. More is worse."""

    misfit: float  # Of a typical glyph. It is high in a font unlike ours, where all else says less.
    worst_glyph: float
    worst_spot: float
    stray_ink: float  # Where no glyph is.
    displacement: float
    doubt: float  # The log odds that some other reading is the right one.
    digit_doubt: float  # The same, of the readings with other digits.
    dissent: float  # The first reader's, at the token that it believes least.
    oddity: float  # The prior's surprise at the least likely token.


class Judges(NamedTuple):
    """Who has a say on one picture's readings, beside the ink."""

    prior: Prior
    witness: Witness


class ScoredMatch:
    """A match with all that speaks against it, by which the readings of one picture are ranked.

    `unit` is about the ink that a right glyph leaves unexplained. Only matches with one page and unit compare.
    """

    def __init__(self, match: Match, judges: Judges, unit: float | None = None) -> None:
        self.match, self.tokens, self.judges = match, match.tokens, judges
        self.unit = unit or 4 * float(np.median(self.misfits)) + 0.03

    def odds_over(self, other: "ScoredMatch") -> float:
        """The log odds that this is right and not the other. The ink is weighed in each place where they differ."""
        ours, theirs = self.match.residual, other.match.residual
        places, _ = ndimage.label(ndimage.maximum_filter(np.abs(ours - theirs) > 0.12, 7))
        differs = places > 0
        left = (np.bincount(places[differs], np.square(residual[differs])) for residual in (ours, theirs))
        return float(np.sum(self._ink_odds(*left))) + other.cost - self.cost

    def _ink_odds(self, ours: Any, theirs: Any) -> Any:
        """From the ink that each leaves unexplained. Where neither fits well, a difference between them says little."""
        return _INK * (theirs - ours) / (self.unit + np.maximum(np.minimum(ours, theirs), 0) / 4)

    @cached_property
    def cost(self) -> float:
        """Of all but the ink."""
        places = np.minimum(np.square(np.maximum(self.displacements - 0.05, 0) / 0.06), 12).sum()
        lines = sum(min((slip / 0.06) ** 2, 12) + 40 * (weight < 0.3) for weight, slip in self.match.lines)
        words = _PRIOR * sum(self.surprises) + _READER * sum(self.opinion.dissent.values())
        sizes = 2 * sum(token in (r"\tfrac", r"\dfrac", r"\limits", r"\nolimits") for token in self.tokens)
        slips = sum(_is_accent_over_script(self.tokens, at) for at in range(len(self.tokens) - 3))
        return float(places + lines + words + sizes + _ACCENT_OVER_SCRIPT * slips)

    @cached_property
    def surprises(self) -> list[float]:
        return self.judges.prior.surprises(self.tokens)

    @cached_property
    def opinion(self) -> Opinion:
        return self.judges.witness.opinion(self.match)

    @cached_property
    def misfits(self) -> np.ndarray:
        """For each glyph, the unexplained ink round it as a share of its own."""
        return self._unexplained / [np.square(fit.ink).sum() + 3 for fit in self.match.glyph_fits]

    @cached_property
    def _unexplained(self) -> np.ndarray:
        squares = np.square(self.match.residual)
        return np.array([squares[fit.window][2:-2, 2:-2].sum() for fit in self.match.glyph_fits])

    @cached_property
    def displacements(self) -> np.ndarray:
        """For each glyph, how far it is from its place, in ems, leaving aside what spacing can explain."""
        match, found = self.match, []
        glyphs, tables = match.box.glyphs, {token for token in self.tokens if token in TABLES}
        widest = 0.25 if MATRIX in tables else 0.65 if CASES in tables else np.inf  # More would be a new column.
        for at, (glyph, (across, down)) in enumerate(zip(glyphs, match.moves, strict=True)):
            before = glyphs[max(at - 1, 0)]
            if glyph.opens_cell:
                beside = glyph.x > before.x and abs(glyph.y - before.y) < 0.7
                beside &= glyph.kind == "symbol" == before.kind and ALIGNED not in tables
                gap = (match.glyph_fits[at].x - match.glyph_fits[at - 1].x) / EM - (
                    glyph.shape.advance + before.shape.advance
                ) / 2
                found.append(max(0.6 - gap, 0) if beside else 0)
                continue
            if glyph.token == before.token and self.tokens[glyph.token] in listed("dots"):  # Some type three stops.
                across /= 3
            # One bar or stop too many can be squeezed in among the others with little to show for it.
            squeezed = glyph.y == before.y and glyph.x > before.x and -across > max(0.45 * (glyph.x - before.x), 0.1)
            two_entries = tables and across > 0.12 and (before.symbol + glyph.symbol).isdigit()
            if squeezed or two_entries:
                across = 1
            elif glyph.leads is not None and across > 0:
                across = across * (across > widest and before.symbol != ",")
            elif glyph.kind == "accent":  # Only its place tells what it is over.
                across *= 1.5
            elif glyph.x < before.x:  # A space in a numerator moves the denominator too.
                across /= 2
            down /= 1 + glyph.opens_limit
            found.append(max(abs(across) / 2, abs(down) / (1 + (glyph.kind != "symbol" or before.kind != "symbol"))))
        # Two wrong glyphs on top of each other can look like the right one.
        drawn = match.setting.page.ink - match.residual
        shared = [np.vdot(drawn[p.window], p.ink) / (np.vdot(p.ink, p.ink) + 1e-6) - 1 for p in match.glyph_fits]
        return np.maximum(found, np.subtract(shared, 0.2))

    @cached_property
    def alternative_odds(self) -> list[list[tuple[float, str]]]:
        """For each glyph, its alternatives with the log odds in their favour, strongest first."""
        found, opinion = [], self.opinion
        glyphs = zip(self.match.box.glyphs, alternatives_for(self.match), self._unexplained, strict=True)
        for glyph, others, left in glyphs:
            at, odds = glyph.token, []
            for symbol, margin, baseline_penalty in others:
                evidence = -self._ink_odds(left, left + margin) - baseline_penalty
                if symbol and self.tokens[at] == glyph.symbol:
                    evidence += _READER * (opinion.dissent[at] - opinion.surprise_at(at, symbol))
                    if evidence > _OUT_OF_THE_RUNNING:
                        other = self.judges.prior.surprise((*self.tokens[:at], symbol, *self.tokens[at + 1 :]))
                        evidence += _PRIOR * (sum(self.surprises) - other)
                elif len(pieces(self.tokens[at])) > 1:  # A name would become a string of letters.
                    evidence -= _PRIOR * _MISSPELT
                elif not symbol:
                    evidence += _READER * opinion.dissent[at] + _PRIOR * self.judges.prior.rarity(glyph.symbol)
                odds.append((evidence, symbol))
            found.append(sorted(odds, reverse=True))
        return found

    @cached_property
    def stray(self) -> np.ndarray:
        """Ink far from any glyph, summed round each pixel. A full stop that was missed gives about 1."""
        match = self.match
        explained = ndimage.maximum_filter(match.setting.page.ink - match.residual, 3) > 0.2
        stop = np.square(glyph_template(match.setting.face.shape(".", 0)).inked(match.stroke)).sum()
        return _round_each_pixel(np.where(explained, 0, np.maximum(match.residual, 0))) / stop

    def error_features(self, others: Mapping[Tokens, float]) -> ErrorFeatures:
        """The others are the readings that were tried too, with the log odds in their favour."""
        typical = float(np.median(self.misfits))
        rivals = [
            (odds, bool(digits_of((glyph.symbol, symbol))))
            for glyph, alternatives in zip(self.match.box.glyphs, self.alternative_odds, strict=True)
            for odds, symbol in alternatives
        ] + [(odds, digits_of(tokens) != digits_of(self.tokens)) for tokens, odds in others.items()]
        lines = [max(slip / 2, 1.0 * (weight < 0.3)) for weight, slip in self.match.lines]
        return ErrorFeatures(
            np.log(typical + 0.01),
            np.log(self.misfits.max() / (typical + 0.01) + 1),
            np.log(_round_each_pixel(self.match.residual).max() / self.unit + 1),
            np.log(self.stray.max() + 0.05),
            min(max([self.displacements.max(), *lines]), 0.6),
            np.clip(np.logaddexp.reduce([odds for odds, _ in rivals]), -8, 5),
            np.clip(np.logaddexp.reduce([odds for odds, of_digits in rivals if of_digits]), -8, 5),
            max(self.opinion.dissent.values()),
            max(*self.surprises, 6),
        )


def _is_accent_over_script(tokens: Tokens, at: int) -> bool:
    return tokens[at] in table()["accents"] and "wide" not in tokens[at] and tokens[at + 3] in ("_", "^")


def _round_each_pixel(residual: np.ndarray) -> np.ndarray:
    return 25 * ndimage.uniform_filter(np.square(residual), 5)
