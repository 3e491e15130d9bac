"""How likely people are to write a formula, which tells apart readings that leave nearly the same ink.

Two n-gram models share the work. One gives each token's class, such as digit or upright letter, from the classes before
it and the bracket or script that it is in. The other gives the token within its class. Fields differ much in their
letters and little in their forms, so the second is mixed with the formula's other symbols, and with all symbols alike.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from models.network.weights import load_weights
from models.screenshot.canonical import END, TABLES, Tokens, without_sizing
from models.screenshot.grammar import EDGE
from models.screenshot.symbols import UPRIGHT, roles, table, unstyled

NAME = "screenshot-prior"
Gram = tuple[str, ...]  # A context, nearest part first, and last what followed it.

_ORDER = 6
_LEAST = 20  # A gram that was seen less often is not kept.
_CLASSES, _TOKENS = "<class>", "<token>"
_REPEATED, _ANY = 0.3, 0.1  # The shares of the formula's other symbols, and of all symbols alike.
_MOST_SURPRISE = 14.0


class Prior:
    """A language model of canonical tokens, with Witten and Bell's smoothing. Surprise is in nats."""

    def __init__(self, counts: Mapping[Gram, int]) -> None:
        self._counts = counts
        self._totals: dict[Gram, list[int]] = defaultdict(lambda: [0, 0])
        for gram, count in counts.items():
            total = self._totals[gram[:-1]]
            total[0] += count
            total[1] += _LEAST
        self._chance = lru_cache(100_000)(self._smoothed)

    @classmethod
    def of(cls, formulas: Iterable[Tokens]) -> "Prior":
        whole = Counter(gram for tokens in formulas for grams in _grams(without_sizing(tokens)) for gram in grams)
        counts: Counter[Gram] = Counter()
        for gram, count in whole.items():
            for length in range(1, len(gram)):
                counts[*gram[:length], gram[-1]] += count
        return cls({gram: count for gram, count in counts.items() if count >= _LEAST})

    @classmethod
    def load(cls, folder: Path | None = None) -> "Prior":
        stored = load_weights(NAME, folder)
        words, arrays = np.array(["", *stored.card["words"].split()], object), stored.arrays
        grams = (tuple(filter(None, row)) for row in words[arrays["grams"]].tolist())
        return cls(dict(zip(grams, arrays["counts"].tolist(), strict=True)))

    def stored(self) -> tuple[dict[str, np.ndarray], str]:
        """The arrays, and the card's `words`."""
        words = sorted({word for gram in self._counts for word in gram})
        numbers = {word: number for number, word in enumerate(words, 1)}
        rows = [[numbers[word] for word in gram] + [0] * (_ORDER - len(gram)) for gram in self._counts]
        counts = np.array(list(self._counts.values()), np.int32)
        return {"grams": np.array(rows, np.int16), "counts": counts}, " ".join(words)

    def surprises(self, tokens: Sequence[str]) -> list[float]:
        """At each token that says something, and at the end."""
        seen: dict[str, list[str]] = defaultdict(list)
        found = []
        for of_class, of_token in _grams(without_sizing(tokens)):
            name, token = of_class[-1], of_token[-1]
            chance = self._chance(of_class, 1 / 60)
            if size := _class_sizes().get(name):
                own, earlier = (1 - _ANY) * self._chance(of_token, 1 / size) + _ANY / size, seen[name]
                repeated = _REPEATED * len(earlier) / (len(earlier) + 1)
                chance *= (1 - repeated) * own + (repeated and repeated * earlier.count(token) / len(earlier))
                earlier.append(token)
            found.append(min(-math.log(chance), _MOST_SURPRISE))
        return found

    def surprise(self, tokens: Sequence[str]) -> float:
        return sum(self.surprises(tokens))

    def rarity(self, symbol: str) -> float:
        """Its surprise, wherever it stands."""
        name = _class_of(symbol)
        within = self._chance((name + _TOKENS, symbol), 1 / size) if (size := _class_sizes().get(name)) else 1
        return min(-math.log(self._chance((_CLASSES, name), 1 / 60) * within), _MOST_SURPRISE)

    def _smoothed(self, gram: Gram, chance: float) -> float:
        for length in range(1, len(gram)):
            if not (total := self._totals.get(gram[:length])):
                break
            chance = (self._counts.get((*gram[:length], gram[-1]), 0) + total[1] * chance) / (total[0] + total[1])
        return chance


def _grams(tokens: Tokens) -> Iterator[tuple[Gram, Gram]]:
    """For each token but an opening brace, its gram for each of the two models."""
    opened, classes, before = [EDGE], (EDGE,) * 3, (EDGE,) * 2
    for token in (*tokens, EDGE):
        if token == "{":
            opened.append(classes[0])
            continue
        name, role = _class_of(token), roles().get(token)
        yield (_CLASSES, classes[0], opened[-1], *classes[1:], name), (name + _TOKENS, *before, token)
        if token in ("}", END):
            while len(opened) > 1 and roles().get(owner := opened.pop()) == "opening":
                pass
            name = token = f"}}{owner}" if token == "}" else token
        elif role == "opening" or token in TABLES:
            opened.append(token)
        elif role == "closing" and roles().get(opened[-1]) == "opening":
            opened.pop()
        classes, before = (name, *classes[:2]), (token, before[0])


@cache
def _class_of(token: str) -> str:
    alphabet, letter = unstyled(token)
    role = roles().get(token)
    if alphabet:
        return "<upright>" if alphabet == UPRIGHT else "<styled>"
    if role in ("letter", "greek") or token in (r"\ell", r"\hbar"):
        return "<letter>"
    if letter.isdigit():
        return "<digit>"
    if token in table()["accents"]:
        return "<accent>"
    grouped = role in ("binary", "relation", "large", "function", "limit") and token not in "+-*=:"
    return f"<{role}>" if grouped else token


@cache
def _class_sizes() -> dict[str, int]:
    """Of those with more than one member."""
    sizes = Counter(map(_class_of, (*roles(), *table()["accents"])))
    return {name: size for name, size in sizes.items() if size > 1}
