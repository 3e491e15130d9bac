"""Checking readings by drawing them again, refining the best, and saying how likely it is to be exactly right."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

from models.latex.tex import TexError
from models.network.weights import load_weights
from models.screenshot.canonical import Tokens, canonical, with_bars_joined, with_bars_parted, without_sizing
from models.screenshot.costs import ErrorFeatures, Judges, ScoredMatch
from models.screenshot.drawing import draw, likeness
from models.screenshot.fonts import faces
from models.screenshot.grammar import is_grammatical
from models.screenshot.matching import Match, best_match
from models.screenshot.prior import Prior
from models.screenshot.recogniser import FirstReader
from models.screenshot.serialiser import to_latex
from models.screenshot.spacing import as_spaced
from models.screenshot.symbols import UPRIGHT, pieces, roles, unstyled
from models.screenshot.token_edits import TokenEdit, apply_edits, candidate_edits, lookalikes, swaps
from models.screenshot.transcript import CheckedLatex
from models.screenshot.witness import Witness

NAME = "screenshot-check"
_ROUNDS, _TRIALS = 4, 10  # Of refining, and in each round.
_HOPELESS = 0.3  # With this share of the ink unexplained, a reading is not worth refining.
_OTHERS_SHOWN = 2
_UNCONFIRMED = 0.6  # The most confidence in a reading that is past a limit.
# No reading is offered with any feature past these, whatever the calibration makes of the others.
LIMITS = ErrorFeatures(
    misfit=np.log(0.2),
    worst_glyph=2.2,
    worst_spot=4.0,
    stray_ink=np.log(0.3),
    displacement=0.22,
    doubt=-1,
    digit_doubt=-4,
    dissent=np.inf,
    oddity=np.inf,
)


@dataclass
class Search:
    """The readings that were tried on one page, and the best of them."""

    best: ScoredMatch
    tried: dict[Tokens, ScoredMatch | None]

    @classmethod
    def start(cls, ink: np.ndarray, candidates: Iterable[Tokens], judges: Judges) -> "Search | None":
        """None if no candidate can be drawn."""
        candidates, matches = list(dict.fromkeys(candidates)), []
        for tokens in candidates:
            with suppress(TexError):
                matches.append(best_match(ink, tokens, faces()))
            if len(matches) == 2 or (matches and matches[-1].misfit < 0.15):
                break
        if not matches:
            return None
        first = ScoredMatch(min(matches, key=lambda match: match.misfit), judges)
        search = cls(first, {first.tokens: first})
        search.take_best(candidates)
        return search

    def score(self, tokens: Tokens) -> ScoredMatch | None:
        if tokens not in self.tried and is_grammatical(tokens):
            best, self.tried[tokens] = self.best, None
            with suppress(TexError):
                self.tried[tokens] = ScoredMatch(
                    Match(tokens, best.match.setting, best.match.stroke), best.judges, best.unit
                )
        return self.tried.get(tokens)

    def take_best(self, candidates: Iterable[Tokens]) -> None:
        for other in filter(None, map(self.score, candidates)):
            if other is not self.best and other.odds_over(self.best) > 0:
                self.best = other

    def refine(self, others: Sequence[Tokens]) -> None:
        for _ in range(_ROUNDS):
            if self.best.match.misfit > _HOPELESS:
                return
            if not self._improve(candidate_edits(self.best, others)[:_TRIALS]):
                break
        for _ in range(_ROUNDS):
            if not self._improve(lookalikes(self.best.tokens)):
                break
        for edit in list(swaps(self.best, -np.inf))[:_OTHERS_SHOWN]:
            self.score(apply_edits(self.best.tokens, [edit]))

    def _improve(self, edits: Iterable[TokenEdit]) -> bool:
        before, gains = self.best, {}
        for edit in edits:
            if (after := self.score(apply_edits(before.tokens, [edit]))) and (odds := after.odds_over(before)) > 0:
                gains[edit] = odds
        ranked = sorted(gains, key=lambda edit: -gains[edit])
        self.take_best(apply_edits(before.tokens, chosen) for chosen in (ranked[:1], ranked))
        return bool(gains)

    def others(self) -> list[tuple[float, ScoredMatch]]:
        """Those that say something else than the best, likeliest first, with the log odds in their favour."""
        said = without_sizing(self.best.tokens)
        others = (other for other in self.tried.values() if other and without_sizing(other.tokens) != said)
        return sorted(((other.odds_over(self.best), other) for other in others), key=lambda one: -one[0])

    def error_features(self) -> ErrorFeatures:
        return self.best.error_features({other.tokens: odds for odds, other in self.others()})


def search_for(ink: np.ndarray, candidates: Sequence[Tokens], judges: Judges) -> Search | None:
    search = Search.start(ink, candidates, judges)
    if search is None:
        return None
    first = search.best
    search.refine(candidates)
    # The type size and face were judged by a reading that has turned out wrong.
    if search.best.match.misfit < 0.6 * first.match.misfit and search.best.match.misfit > 0.02:
        again = Search.start(ink, [search.best.tokens], judges)
        if again and again.best.match.misfit < search.best.match.misfit:
            again.refine(candidates)
            return again
    return search


class Checker:
    """Verifies a reader's candidates against the picture, and gives the best a calibrated confidence."""

    def __init__(self, prior: Prior, reader: FirstReader, weights: np.ndarray, bias: float) -> None:
        self._prior, self._reader, self._weights, self._bias = prior, reader, weights, bias

    @classmethod
    def load(cls, reader: FirstReader, folder: Path | None = None) -> "Checker":
        stored = load_weights(NAME, folder)
        if "rarities" in stored.arrays:  # Up to 0.2.0 the check had other error features, so that fit says nothing now.
            stored = load_weights(NAME)
        return cls(Prior.load(folder), reader, stored.arrays["weights"], float(stored.arrays["bias"][0]))

    def check(self, ink: np.ndarray, candidates: Sequence[Tokens]) -> tuple[CheckedLatex, ...]:
        """The best reading that the candidates lead to, and its closest alternatives."""
        search = search_for(ink, candidates, Judges(self._prior, Witness(self._reader, ink)))
        if search is None or not (latex := written(search.best.match)):
            return ()
        best, features = search.best, search.error_features()
        confidence = float(expit(self._weights @ features + self._bias)) if is_formula(best.tokens) else 0.0
        confirmed = is_within_limits(features)
        confidence = confidence if confirmed else min(confidence, _UNCONFIRMED)

        others: dict[str, tuple[float, ScoredMatch]] = {}
        for odds, other in search.others():
            if len(others) < _OTHERS_SHOWN and (text := written(other.match)) and text != latex:
                others.setdefault(text, (odds, other))
        # The others share what the best leaves, but none seems surer than it.
        shares = min(1 - confidence, confidence) * softmax([odds for odds, _ in others.values()] or [0])

        def similarity(scored: ScoredMatch) -> float:
            return likeness(ink, draw(scored.match.box, 32)[0])

        rest = zip(others.items(), shares.tolist(), strict=False)
        return (
            CheckedLatex(latex, confidence, similarity(best), confirmed),
            *(CheckedLatex(text, share, similarity(other)) for (text, (_, other)), share in rest),
        )


def is_within_limits(features: ErrorFeatures) -> bool:
    return not np.greater(features, LIMITS).any()


def is_formula(tokens: Tokens) -> bool:
    """Whether it is mathematics, and not a sentence, a label or a number."""
    symbols = [token for token in tokens if token in roles()]
    words = sum(unstyled(token)[0] in (UPRIGHT, r"\mathbf") for token in symbols)
    prose = ("letter", "punctuation", "ordinary", "opening", "closing")
    mathematical = any(roles().get(token) not in prose and token not in "-:" for token in tokens)
    return mathematical and is_grammatical(tokens) and len(symbols) >= 3 and words <= max(len(symbols) / 2, 10)


def written(match: Match) -> str | None:
    """Its LaTeX. That is read back, so that the text offered is the one that was checked, and is None if it differs."""

    def drawn(tokens: Tokens) -> list[str]:
        return [piece for token in with_bars_parted(without_sizing(tokens)) for piece in pieces(token)]

    with suppress(TexError):
        latex = to_latex(_with_norms(as_spaced(match)))
        if drawn(canonical(latex)) == drawn(match.tokens):
            return latex
    return None


def _with_norms(tokens: Tokens) -> Tokens:
    r"""Two bars and \| can hardly be told apart. So ||x|| becomes \|x\|, and |a\|b| becomes |a||b|."""
    joined = with_bars_joined(tokens)
    if "|" not in joined:
        return tokens if joined.count(r"\|") % 2 else joined
    opened: list[str] = []
    for before, token in pairwise(("", *tokens)):
        if roles().get(token) == "fence":
            closes = opened[-1:] == [token] and roles().get(before) not in ("binary", "relation")
            opened = opened[:-1] if closes else [*opened, token]
    return with_bars_parted(tokens) if r"\|" in opened else tokens
