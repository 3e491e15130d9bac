"""The paper's recogniser: a DenseNet, an LSTM over each row of its feature map, and an LSTM decoder with attention.

The decoder is also told which cell it last attended to, and its attention can favour cells by their offset from that
one. Training gives it the true cells, so all steps run at once, and it learns in minutes and not days.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

CELL = (8, 4)  # A cell's height and width in pixels.
_REACH = (4, 20)  # How many offsets are told apart, in each direction.


@dataclass(frozen=True)
class RecogniserSize:
    channels: int = 64
    growth: int = 24
    layers: int = 3  # In each of the two dense blocks.
    features: int = 128
    hidden: int = 192
    near: int = 20  # Offsets across are exact to this many cells. Each further class of them is 30% wider.


class EncodedPictures(NamedTuple):
    """A batch of encoded pictures."""

    features: Tensor  # (pictures, cells, features)
    keys: Tensor
    places: Tensor  # (cells, 2): each cell's row and column.


def _convolution(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _DenseBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, size: RecogniserSize) -> None:
        super().__init__()
        self.layers = nn.ModuleList(_convolution(inputs + n * size.growth, size.growth, 3) for n in range(size.layers))
        self.transition = _convolution(inputs + size.layers * size.growth, outputs, 1)

    def forward(self, maps: Tensor) -> Tensor:
        for layer in self.layers:
            maps = torch.cat([maps, layer(maps)], 1)
        return self.transition(maps)


class Recogniser(nn.Module):
    """An encoder-decoder from a formula's picture to its tokens."""

    def __init__(self, tokens: int, size: RecogniserSize) -> None:
        super().__init__()
        features, hidden = size.features, size.hidden
        self._near = size.near
        self.dense_net = nn.Sequential(
            _convolution(1, size.channels // 4, 4, 2),
            _convolution(size.channels // 4, size.channels, 4, 2),
            _DenseBlock(size.channels, size.channels, size),
            nn.Conv2d(size.channels, features, (2, 1), (2, 1)),
            _DenseBlock(features, features, size),
        )
        self.rows = nn.LSTM(features, features // 4, batch_first=True, bidirectional=True)
        self.from_rows = nn.Linear(features // 2, features)
        self.keys = nn.Linear(features, features // 2)

        self.embedding = nn.Embedding(tokens, features // 2)
        self.decoder = nn.LSTM(features // 2 + features, hidden, batch_first=True)
        self.query = nn.Linear(hidden, features // 2)
        self.favour = nn.Linear(hidden, (2 * _REACH[0] + 1) * (2 * _REACH[1] + 1))
        self.combine = nn.Sequential(
            nn.Linear(hidden + features + 2, 2 * hidden), nn.ReLU(), nn.Linear(2 * hidden, features)
        )
        self.output = nn.Linear(features, tokens)

    def encode(self, pictures: Tensor) -> EncodedPictures:
        """From (pictures, height, width), in whole cells."""
        maps = self.dense_net(pictures[:, None].contiguous(memory_format=torch.channels_last)).permute(0, 2, 3, 1)
        count, rows, columns, _ = maps.shape
        along = self.from_rows(self.rows(maps.flatten(0, 1))[0])
        features = maps.flatten(1, 2) + along.reshape(count, rows * columns, -1)
        places = torch.cartesian_prod(torch.arange(rows), torch.arange(columns)).to(pictures.device)
        return EncodedPictures(features, self.keys(features), places)

    def decode(
        self,
        memory: EncodedPictures,
        tokens: Tensor,
        cells: Tensor,
        state: tuple[Tensor, Tensor] | None = None,
        shunned: Tensor | float = 0,
    ) -> tuple[Tensor, Tensor, tuple[Tensor, Tensor]]:
        """Given tokens and their cells, both (pictures, steps): the next token's and cell's logits, and the state."""
        hidden, state = self.decoder(torch.cat([self.embedding(tokens), at_cells(memory, cells)], -1), state)
        scores = self.query(hidden) @ memory.keys.transpose(1, 2) / 4
        favour = (4 * self.favour(hidden).float()).gather(2, self._offsets(memory.places, cells))
        scores = scores.float() + favour - shunned

        attention = scores.softmax(-1)
        seen = attention @ memory.features
        moved = (attention @ memory.places.float() - memory.places[cells]) / scores.new_tensor([1, 3])
        return self.output(seen + self.combine(torch.cat([hidden, seen, moved.clamp(-4, 4)], -1))), scores, state

    def _offsets(self, places: Tensor, cells: Tensor) -> Tensor:
        """(pictures, steps, cells): the class of each cell's offset. Far ones matter, to go back for a denominator."""
        down, across = (
            torch.arange(last + 1, device=cells.device) - along[cells, None]
            for along, last in zip(places.T, places[-1].tolist(), strict=True)
        )
        far = self._near + ((across.abs().clamp(min=self._near) / self._near).log() / math.log(1.3)).round().long()
        across = across.clamp(-far, far).clamp(-_REACH[1], _REACH[1]) + _REACH[1]
        down = down.clamp(-_REACH[0], _REACH[0]) + _REACH[0]
        return (down[..., None] * (2 * _REACH[1] + 1) + across[..., None, :]).flatten(2)


def at_cells(memory: EncodedPictures, cells: Tensor) -> Tensor:
    return memory.features.gather(1, cells[..., None].expand(-1, -1, memory.features.shape[-1]))
