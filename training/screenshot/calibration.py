"""Learning how the error features of a match bear on whether its reading is right."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from models.doubts import LEAST_DOUBT
from models.screenshot.canonical import Tokens, canonical, digits_of
from models.screenshot.checker import is_formula, is_within_limits, search_for, written
from models.screenshot.costs import ErrorFeatures, Judges
from models.screenshot.gate import NotAFormula, ink_of
from models.screenshot.prior import Prior
from models.screenshot.recogniser import FirstReader
from models.screenshot.witness import Witness
from training.errors import TrainingError
from training.progress import say
from training.screenshot.renderers import LabelledPicture
from training.screenshot.samples import is_right

_FOLDS = 5
_HELPED = 5  # One picture in so many has the truth among its candidates, as it may from the second reader.


class CheckOutcome(NamedTuple):
    """The reading that the check ended with, and what it saw of it."""

    error_features: ErrorFeatures
    reading: Tokens
    truth: Tokens | None
    helped: bool

    @property
    def right(self) -> bool:
        return is_right(self.reading, self.truth)

    @property
    def has_wrong_digits(self) -> bool:
        return self.truth is not None and digits_of(self.reading) != digits_of(self.truth)


def outcomes(pictures: Sequence[LabelledPicture], reader: FirstReader, prior: Prior) -> list[CheckOutcome]:
    found = []
    for number, (picture, truth, *_) in enumerate(pictures):
        if number % 50 == 0:
            say(f"check: picture {number} of {len(pictures)}")
        try:
            ink = ink_of(picture)
        except NotAFormula:
            continue
        candidates = [truth] if truth and number % _HELPED == 0 else []
        search = search_for(ink, candidates + reader.read(ink), Judges(prior, Witness(reader, ink)))
        if search and is_formula(search.best.tokens) and (latex := written(search.best.match)):
            found.append(CheckOutcome(search.error_features(), canonical(latex), truth, bool(candidates)))
    return found


def fitted(found: Sequence[CheckOutcome]) -> tuple[np.ndarray, float]:
    """A logistic regression's weights and bias. No feature may count in a reading's favour."""
    right = np.array([outcome.right for outcome in found])
    if not right.any():
        raise TrainingError("No picture was read rightly, so the check cannot be calibrated. Give it more pictures.")
    error_features = np.array([outcome.error_features for outcome in found])
    centre, spread = error_features.mean(0), error_features.std(0) + 1e-3

    def loss(parts: np.ndarray) -> float:
        odds = (error_features - centre) / spread @ parts[:-1] + parts[-1]
        return np.logaddexp(0, np.where(right, -odds, odds)).sum() + 0.5 * parts[:-1] @ parts[:-1]

    parts = minimize(loss, np.zeros(len(centre) + 1), bounds=[(None, 0)] * len(centre) + [(None, None)]).x
    weights = parts[:-1] / spread
    return weights, float(parts[-1] - weights @ centre)


def figures(found: Sequence[CheckOutcome], threshold: float) -> dict[str, Any]:
    """Of the pictures that were not helped, each judged by a fit to the others."""
    chances = np.zeros(len(found))
    for fold in range(_FOLDS):
        if some := found[fold::_FOLDS]:
            rest = [one for at, one in enumerate(found) if at % _FOLDS != fold]
            weights, bias = fitted(rest if any(one.right for one in rest) else found)
            chances[fold::_FOLDS] = expit(np.array([one.error_features for one in some]) @ weights + bias)

    right, digits, helped = np.array([(one.right, one.has_wrong_digits, one.helped) for one in found]).T
    confirmed = np.array([is_within_limits(one.error_features) for one in found])

    def counts(chosen: np.ndarray) -> dict[str, int]:
        parts = {"readings": chosen, "wrong": chosen & ~right, "with a wrong digit": chosen & digits}
        return {name: int((part & ~helped).sum()) for name, part in parts.items()}

    offers = {f"offered at {least}": counts(confirmed & (chances >= least)) for least in (0.5, 0.7, 0.8, 0.9, 0.95)}
    doubts = (chances >= LEAST_DOUBT) & ~(confirmed & (chances >= threshold))
    return {"all": counts(chances >= 0), **offers, f"doubts at {threshold}": counts(doubts)}
