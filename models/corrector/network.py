"""What the taggers of both sizes share: their batches, the embeddings of the features, and one head per choice."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.corrector.features import FEATURE_VALUES, FEATURES, Window

_SURELY_KEPT = 16.0  # The logit of "keep" for a token that left early.


class Batch(NamedTuple):
    """Windows laid end to end, so that none is padded."""

    pieces: Tensor
    positions: Tensor
    features: Tensor
    hints: Tensor
    starts: Tensor  # Each token's first piece.
    lengths: list[int]


class Encoded(NamedTuple):
    states: Tensor  # Of every piece.
    tokens: Tensor  # Those that took no early exit.


def rounded_up(rows: Tensor) -> Tensor:
    """With the first repeated up to a round number, since the CPU library compiles a kernel for each size of matrix."""
    return torch.cat([rows, rows[:1].repeat(-len(rows) % _row_step(len(rows)))])


def _row_step(rows: int) -> int:
    return 32 if rows < 2048 else 128


def collate(windows: Sequence[Window]) -> Batch:
    lengths = [len(window.pieces) for window in windows]
    if spare := -sum(lengths) % _row_step(sum(lengths)):  # A blank window rounds the size up.
        blank = np.zeros(spare, int)
        windows, lengths = (
            [*windows, Window(0, blank, np.zeros((spare, FEATURES), int), blank, blank[:0])],
            [*lengths, spare],
        )
    arrays = (
        np.concatenate([window.pieces for window in windows]),
        np.concatenate([np.arange(length) for length in lengths]),
        np.concatenate([window.features for window in windows]) + np.arange(FEATURES) * FEATURE_VALUES,
        np.concatenate([window.hints for window in windows]),
        np.concatenate([w.starts + offset for w, offset in zip(windows, accumulate([0, *lengths]), strict=False)]),
    )
    return Batch._make([*map(torch.from_numpy, arrays), lengths])


class Tagger(nn.Module):
    """Chooses tags for each token. A subclass supplies the encoder."""

    def __init__(self, width: int, tags_per_head: Sequence[int]) -> None:
        super().__init__()
        self.tags_per_head = list(tags_per_head)
        self.dropout = 0.0
        self.features = nn.EmbeddingBag(FEATURES * FEATURE_VALUES, width, mode="sum")
        self.hint_scale = nn.Parameter(torch.full((width,), 0.5))
        # The heads also see the features directly, since the pretrained layers were not made to carry them.
        self.head_features = nn.EmbeddingBag(FEATURES * FEATURE_VALUES, width, mode="sum")
        self.head_hidden = nn.Linear(width, width)
        self.heads = nn.Linear(width, sum(tags_per_head))

    def embed(self, pieces: Tensor) -> Tensor:
        raise NotImplementedError

    def encode(self, embedded: Tensor, batch: Batch) -> Encoded:
        raise NotImplementedError

    def forward(self, batch: Batch) -> tuple[Tensor, ...]:
        """For each head, the logits of its tags for every token."""
        pieces, hints = self.embed(torch.stack([batch.pieces, batch.hints]))
        embedded = pieces + self.features(batch.features) + hints * self.hint_scale * (batch.hints > 0)[:, None]
        states, tokens = self.encode(embedded, batch)

        rows = rounded_up(batch.starts[tokens])
        states = states.index_select(0, rows)
        hidden = functional.gelu(self.head_hidden(states) + self.head_features(batch.features[rows]))
        logits = torch.zeros(len(batch.starts), sum(self.tags_per_head), device=states.device)
        logits[:, [0, *accumulate(self.tags_per_head[:-1])]] = _SURELY_KEPT
        logits.index_copy_(0, tokens, self.heads(states + hidden)[: len(tokens)].float())
        return logits.split(self.tags_per_head, dim=1)
