"""The small tagger: a BERT encoder that ships whole, and needs nothing but torch.

Most words plainly need no change. Before the top layers, a token that surely needs none takes an early exit:
the others still attend to it, but no more is computed for it (Li et al. 2021).
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.corrector.attention import attention_of, packed_attention
from models.corrector.network import Batch, Encoded, Tagger, rounded_up
from models.corrector.pieces import WordPieces

_EXIT_WIDTH = 32
_EXIT_BELOW = math.log(0.04 / 0.96)  # The log odds of a change under which a token leaves.


@dataclass(frozen=True)
class Dimensions:
    vocabulary: int
    width: int
    layers: int
    attention_heads: int
    hidden: int
    attention_width: int | None = None  # Of all heads together, if some have been pruned.
    exit_after: int | None = None  # The layers that every token goes through, if there are early exits.

    @property
    def attended(self) -> int:
        return self.attention_width or self.width


class Layer(nn.Module):
    """One layer of a BERT encoder."""

    def __init__(self, dimensions: Dimensions) -> None:
        super().__init__()
        width = dimensions.width
        self.attention_heads = dimensions.attention_heads
        self.qkv = nn.Linear(width, 3 * dimensions.attended)
        self.attention_out = nn.Linear(dimensions.attended, width)
        self.attention_norm = nn.LayerNorm(width, eps=1e-12)
        self.ffn_in = nn.Linear(width, dimensions.hidden)
        self.ffn_out = nn.Linear(dimensions.hidden, width)
        self.norm = nn.LayerNorm(width, eps=1e-12)

    def forward(self, states: Tensor, lengths: list[int], dropout: float, rows: Tensor | None = None) -> Tensor:
        """With `rows`, the states of all other pieces stay as they are."""
        qkv = self.qkv(states).view(len(states), 3, self.attention_heads, -1).permute(1, 2, 0, 3)
        if rows is None:
            return self._next_states(states, packed_attention(qkv, lengths), dropout)
        order = rounded_up(torch.arange(len(rows), device=rows.device))
        own = self._next_states(states[rows[order]], attention_of(rows, qkv, lengths)[order], dropout)
        return states.index_copy(0, rows, own[: len(rows)])

    def _next_states(self, states: Tensor, attended: Tensor, dropout: float) -> Tensor:
        states = self.attention_norm(states + functional.dropout(self.attention_out(attended.flatten(1)), dropout))
        return self.norm(states + functional.dropout(self.feed_forward(states), dropout))

    def feed_forward(self, states: Tensor) -> Tensor:
        return self.ffn_out(functional.gelu(self.ffn_in(states)))


def early_exits(dimensions: Dimensions) -> nn.ModuleDict:
    """By how many layers come before it, what gives a token's log odds of needing some change."""
    return nn.ModuleDict(
        {
            str(at): nn.Sequential(nn.Linear(dimensions.width, _EXIT_WIDTH), nn.GELU(), nn.Linear(_EXIT_WIDTH, 1))
            for at in range(dimensions.exit_after or dimensions.layers, dimensions.layers)
        }
    )


class SmallTagger(Tagger):
    """A tagger whose layers are our own, so that they can be pruned and can run in static int8."""

    def __init__(self, dimensions: Dimensions, tags_per_head: Sequence[int]) -> None:
        super().__init__(dimensions.width, tags_per_head)
        self.dimensions = dimensions
        self.pieces = nn.Embedding(dimensions.vocabulary, dimensions.width)
        self.positions = nn.Embedding(WordPieces.window_size, dimensions.width)
        self.input_norm = nn.LayerNorm(dimensions.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(dimensions) for _ in range(dimensions.layers))
        self.exits = early_exits(dimensions)

    def remove_exits(self) -> None:
        """Before further training, after which they would no longer foresee its answers."""
        self.dimensions = replace(self.dimensions, exit_after=None)
        self.exits.clear()

    def embed(self, pieces: Tensor) -> Tensor:
        return self.pieces(pieces)

    def encode(self, embedded: Tensor, batch: Batch) -> Encoded:
        states = self.input_norm(embedded + self.positions(batch.positions))
        tokens, rows = torch.arange(len(batch.starts), device=states.device), None
        for at, layer in enumerate(self.layers):
            if str(at) in self.exits:
                with torch.autocast(states.device.type, enabled=False):  # Or rounding would decide close cases.
                    tokens = tokens[self.exits[str(at)](states[batch.starts[tokens]].float())[:, 0] > _EXIT_BELOW]
                rows = batch.starts[tokens]
            if not len(tokens):
                break
            states = layer(states, batch.lengths, self.dropout * self.training, rows)
        return Encoded(states, tokens)


def watch_inputs(network: SmallTagger, batches: Iterable[Batch], watch: Callable[[str, Tensor], None]) -> None:
    """Runs the batches, and shows `watch` what goes into each linear map of the layers, by a name like "0.qkv"."""
    names = {part: name for name, part in network.layers.named_modules() if isinstance(part, nn.Linear)}
    hooks = [part.register_forward_pre_hook(lambda part, inputs: watch(names[part], inputs[0])) for part in names]
    for batch in batches:
        network(batch)
    for hook in hooks:
        hook.remove()
