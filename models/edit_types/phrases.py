"""Traces a decision of the network back to the phrases that caused it."""

from collections.abc import Sequence
from math import exp

import numpy as np
import torch
from torch import Tensor

from models.assessment import Phrase
from models.edit_types.network import FILTERS, WINDOWS
from models.edit_types.words import Word

_MOST_WINDOWS = 6
_ROWS_AT_ONCE = 1024  # Bounds the memory that a long post takes.
_LEAST_SHARE = 0.25  # Of the strongest window's evidence.


def window_evidence(feature_maps: Sequence[Tensor], head: Tensor) -> list[np.ndarray]:
    """What each window adds to each task's logit through the pooled features that it won: (task, width, start)."""
    parts = []
    for feature_map in feature_maps:
        peaks = feature_map.amax(dim=0)
        shares = (head * peaks.float().relu()).view(-1, len(WINDOWS), FILTERS)
        for rows in feature_map.split(_ROWS_AT_ONCE):
            won = (rows - peaks).sign_().add_(1).float().view(-1, len(WINDOWS), FILTERS)  # Far faster than argmax.
            parts.append(torch.einsum("swf,twf->tws", won, shares))
    ends = np.cumsum([len(feature_map) for feature_map in feature_maps])
    return np.split(torch.cat(parts, dim=2).numpy(force=True), ends[:-1], axis=2)


def key_phrases(evidence: np.ndarray, words: Sequence[Word]) -> list[Phrase]:
    """The strongest windows, merged where they overlap, best first. A weight is a probability on its own."""
    flat = evidence.ravel()
    best = np.argpartition(flat, -min(_MOST_WINDOWS, flat.size))[-_MOST_WINDOWS:]
    least = max(_LEAST_SHARE * flat.max(), 0)

    merged: list[tuple[int, int, list[float]]] = []
    for start, width, logit in sorted((*divmod(int(i), len(words))[::-1], flat[i]) for i in best if flat[i] > least):
        end, scores = start + WINDOWS[width], [1 / (1 + exp(-logit))]
        if merged and start < merged[-1][1]:
            start, earlier_end, earlier = merged.pop()
            end, scores = max(end, earlier_end), earlier + scores
        merged.append((start, end, scores))

    phrases = []
    for start, end, scores in merged:
        if visible := [word for word in words[start:end] if word.start < word.end]:
            phrases.append(Phrase(visible[0].start, visible[-1].end, round(sum(scores) / len(scores), 3)))
    return sorted(phrases, key=lambda phrase: -phrase.weight)
