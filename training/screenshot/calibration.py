"""Learning how the signs of a match bear on whether its reading is right."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from models.screenshot.checker import LIMITS, Search, is_formula, saying, search_for
from models.screenshot.gate import Refused, ink_of
from models.screenshot.mending import Mend, mended, restructured, swaps
from models.screenshot.recogniser import FirstReader
from models.screenshot.rivals import rivals
from models.screenshot.symbols import roles, unstyled
from models.screenshot.weighing import Rarities, Signs, Weighed
from training.errors import TrainingError
from training.progress import say
from training.screenshot.renderers import Labelled

_FOLDS = 5


class Outcome(NamedTuple):
    signs: Signs
    right: bool
    mended: bool  # Whether the search ran to its end, as it does in use.
    picture: int


def outcomes(pictures: Sequence[Labelled], reader: FirstReader, rarities: Rarities, random: Random) -> list[Outcome]:
    """What the check makes of the reader's beams, and of the truth with the slips that a better reader makes."""
    found = []
    for number, (picture, truth, _) in enumerate(pictures):
        if number % 50 == 0:
            say(f"check: picture {number} of {len(pictures)}")
        try:
            ink = ink_of(picture)
        except Refused:
            continue
        if truth is None or not (true := Search.start(ink, [truth], rarities)):
            continue

        searches = [(search_for(ink, reader.read(ink), rarities), True)]
        for at, slip in enumerate(_slips(true, random)):
            if wrong := true.weigh(mended(truth, [slip])):
                slipped = Search(wrong, {wrong.tokens: wrong})
                if at == 0:
                    slipped.mend([])
                searches.append((slipped, at == 0))
        if number % 2 and (stand_in := _without_a_symbol(true, random)):
            searches.append((stand_in, False))
        for search, finished in searches:
            if search and is_formula(search.best.tokens):
                found.append(Outcome(search.signs(), saying(search.best.tokens) == saying(truth), finished, number))
    return found


def _without_a_symbol(true: Search, random: Random) -> Search | None:
    """What the check makes of a sign that it doesn't know, which is played by one that it is told to forget."""
    best = true.best
    glyphs = zip(best.match.box.glyphs, rivals(best.match), strict=True)
    # A symbol with a twin, as 1 has in l, is no unknown sign.
    distinct = [glyph for glyph, others in glyphs if min(rival.lead for rival in others) > 10 * best.unit]
    once = [glyph.token for glyph in distinct if best.tokens.count(glyph.symbol) == 1]
    plain = [mend for mend in swaps(best, -np.inf) if mend.start in once]
    if not plain or not (wrong := true.weigh(mended(best.tokens, [mend := random.choice(plain)]))):
        return None
    if [unstyled(token)[1] for token in wrong.tokens] == [unstyled(token)[1] for token in best.tokens]:
        return None  # Nor is the same letter in another style.
    weighed = Weighed(wrong.match, {**best.rarities, best.tokens[mend.start]: 1000})
    return Search(weighed, {weighed.tokens: weighed})


def _slips(true: Search, random: Random) -> Iterator[Mend]:
    """Two of: a symbol taken for one like it, dropped, doubled, or set at the wrong level."""
    tokens = true.best.tokens
    at = random.choice([at for at, token in enumerate(tokens) if token in roles()])
    kinds = [list(swaps(true.best, -np.inf))[:8]] * 2 + [
        [Mend(at, at + 1, ())],
        [Mend(at, at + 1, ()), Mend(at, at, (tokens[at],))],
        list(restructured(tokens, [at])),
    ]
    yield from (random.choice(kind) for kind in random.sample(kinds, 2) if kind)


def fitted(found: Sequence[Outcome]) -> tuple[np.ndarray, float]:
    """A logistic regression's weights and bias. No sign may count in a reading's favour."""
    within = [outcome for outcome in found if not np.greater(outcome.signs, LIMITS).any()]
    right = np.array([outcome.right for outcome in within])
    if not right.any():
        raise TrainingError("No picture was read rightly, so the check cannot be calibrated. Give it more pictures.")
    signs = np.array([outcome.signs for outcome in within])
    centre, spread = signs.mean(0), signs.std(0) + 1e-3

    def loss(parts: np.ndarray) -> float:
        odds = (signs - centre) / spread @ parts[:-1] + parts[-1]
        return np.logaddexp(0, np.where(right, -odds, odds)).sum() + 0.25 * parts[:-1] @ parts[:-1]

    parts = minimize(loss, np.zeros(len(LIMITS) + 1), bounds=[(None, 0)] * len(LIMITS) + [(None, None)]).x
    weights = parts[:-1] / spread
    return weights, float(parts[-1] - weights @ centre)


def figures(found: Sequence[Outcome]) -> dict[str, Any]:
    """At each threshold, with every picture judged by a fit to the others."""
    chances = np.zeros(len(found))
    for fold in range(_FOLDS):
        weights, bias = fitted([outcome for outcome in found if outcome.picture % _FOLDS != fold])
        for at, outcome in enumerate(found):
            if outcome.picture % _FOLDS == fold and not np.greater(outcome.signs, LIMITS).any():
                chances[at] = expit(weights @ outcome.signs + bias)

    right, finished = (np.array([getattr(outcome, name) for outcome in found]) for name in ("right", "mended"))
    result: dict[str, Any] = {"mended readings": int(finished.sum()), "right": int((finished & right).sum())}
    result["slips left unmended"] = int((~finished & ~right).sum())
    for threshold in (0.5, 0.7, 0.8, 0.9, 0.95):
        offered = chances >= threshold
        result[f"at {threshold}"] = {
            "offered": int((offered & finished).sum()),
            "wrong": int((offered & finished & ~right).sum()),
            "unmended slips passed": int((offered & ~finished & ~right).sum()),
        }
    return result
