"""The paper's feature groups that the shipped model does without. They are here so that `evaluate` can show why."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from models.importance.alignment import Pair
from models.importance.kinds import words_of
from models.importance.words import classes
from training.importance import teacher


def relevance(pairs: Sequence[Pair]) -> dict[str, float]:
    """The position of the first changed sentence, and the TextRank score of the changed sentences and words."""
    changed = [pair for pair in pairs if pair.runs]
    scores = text_rank([word for pair in pairs for word in words_of(pair.old)])
    sentence = [scores.get(word, 0) for pair in changed for word in words_of(pair.old)]
    gone = [scores.get(word, 0) for pair in changed for run in pair.runs for word in words_of(pair.tokens(run)[0])]
    return {
        "position:first": changed[0].position,
        "text_rank:sentence": sum(sentence) / max(len(sentence), 1),
        "text_rank:words": sum(gone),
    }


def text_rank(words: Sequence[str], damping: float = 0.85) -> dict[str, float]:
    """PageRank over the graph that joins neighbouring content words (Mihalcea and Tarau 2004)."""
    content = [word for word in words if word not in classes().grammar]
    index = {word: i for i, word in enumerate(dict.fromkeys(content))}
    links = np.zeros((len(index), len(index)))
    for word, following in pairwise(content):
        links[index[word], index[following]] = links[index[following], index[word]] = 1
    links /= np.maximum(links.sum(axis=0), 1)
    scores = np.linalg.solve(np.eye(len(index)) - damping * links, np.full(len(index), 1 - damping))
    return dict(zip(index, scores / max(len(index), 1), strict=True))


def dependencies(comparisons: Sequence[Sequence[Pair]]) -> Iterator[dict[str, float]]:
    """For each comparison, the dependency tuples that changed, with words backed off to their tags. Needs spaCy."""

    def changed_sides(pairs: Sequence[Pair]) -> Iterator[list[str]]:
        for side in zip(*((pair.old, pair.new) for pair in pairs if pair.runs), strict=True):
            yield [token.text for token in chain(*side)]

    parsed = teacher.analyse(chain.from_iterable(map(changed_sides, comparisons)), syntax=True)
    for old, new in zip(parsed, parsed, strict=True):
        before, after = _tuples(old), _tuples(new)
        yield {f"dependencies:{name}": 1.0 for name in (before - after) + (after - before)}


def _tuples(document: Any) -> Counter[str]:
    arcs = [(token.head.pos_, token.dep_, token.pos_) for token in document]
    return Counter(
        name
        for head, kind, word in arcs
        for name in (f"{head} {kind} {word}", f"{head} {kind} *", f"* {kind} {word}", f"{head} * {word}")
    )
