"""Training the recogniser on pictures that are drawn afresh for every step."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from models.latex.tex import TexError
from models.screenshot.canonical import END, LINES, ROW_END, TABLES, Tokens
from models.screenshot.fonts import Face
from models.screenshot.grammar import EDGE
from models.screenshot.network import CELL, Recogniser, at_cells
from models.screenshot.recogniser import as_batch, cells_at
from models.screenshot.symbols import roles, table
from training.loop import IGNORED, Schedule
from training.screenshot.formulas import varied
from training.screenshot.muon import Muon
from training.screenshot.synthesis import SyntheticPicture, example

SORTED_TOGETHER = 96  # Batches. Sorting by size spares most of the padding.
_HEIGHTS = (20, 28, 36, 44, 52)
_LARGEST = (92, 628)  # Pixels.
_LONG = 60  # Tokens. Up to this, a formula is drawn the oftener the longer it is, since people picture long ones.


class PictureBatch(NamedTuple):
    pictures: Tensor
    given: Tensor  # The rest are (pictures, steps).
    given_cells: Tensor
    wanted: Tensor
    wanted_cells: Tensor


class HeldSchedule(Schedule):
    """The rate stays at its peak until the last 40% of the steps."""

    def rate_factor(self, step: int) -> float:
        return min((step + 1) / 60, 1, (self.steps - step) / (0.4 * self.steps))


def vocabulary() -> list[str]:
    structure = ["{", "}", "_", "^", r"\frac", r"\binom", r"\sqrt", r"\root", "&", ROW_END, END, *TABLES, *LINES]
    return [EDGE, *structure, *table()["accents"], *roles()]


class PictureBatches:
    """Draws each training step's pictures, the same ones for the same seed and step."""

    def __init__(self, formulas: Sequence[Tokens], faces: Sequence[Face], size: int, seed: int, lanes: int = 1) -> None:
        self._formulas, self._faces, self._size, self._seed = formulas, faces, size, seed
        self._shares = list(accumulate(min(len(tokens), _LONG) for tokens in formulas))
        self._numbers = {token: number for number, token in enumerate(vocabulary())}
        self._drawn = lru_cache(lanes)(self._draw)  # Each of a step's batches comes from a group of its own.

    def __call__(self, step: int, random: Random) -> PictureBatch:
        group, at = divmod(step, SORTED_TOGETHER)
        return self._batch(self._drawn(group)[at], random)

    def _draw(self, group: int) -> list[list[SyntheticPicture]]:
        random = Random(f"{self._seed} pictures {group}")
        examples: list[SyntheticPicture] = []
        while len(examples) < self._size * SORTED_TOGETHER:
            with suppress(TexError):
                [tokens] = random.choices(self._formulas, cum_weights=self._shares)
                drawn = example(varied(tokens, random), self._faces, random)
                if np.less_equal(drawn.ink.shape, _LARGEST).all():
                    examples.append(drawn)
        examples.sort(
            key=lambda one: (rank := bisect_left(_HEIGHTS, one.ink.shape[0]), one.ink.shape[1] * (-1) ** rank)
        )
        batches = [examples[at : at + self._size] for at in range(0, len(examples), self._size)]
        random.shuffle(batches)
        return batches

    def _batch(self, examples: list[SyntheticPicture], random: Random) -> PictureBatch:
        pictures = as_batch([one.ink for one in examples], (CELL[0], 32))  # Each new size costs a compilation.
        grid = np.array(pictures.shape[1:]) // CELL
        steps = -(-(max(len(one.tokens) for one in examples) + 1) // 8) * 8
        given, given_cells, wanted, wanted_cells = np.zeros((4, len(examples), steps), np.int64)
        wanted[:], wanted_cells[:] = IGNORED, IGNORED
        noise = np.random.default_rng(random.getrandbits(32))

        def cells(places: np.ndarray, spread: float) -> np.ndarray:
            return cells_at(places + noise.normal(0, spread, places.shape), grid)

        for row, (_, tokens, places) in enumerate(examples):
            numbers, length = [self._numbers[token] for token in (*tokens, EDGE)], len(tokens) + 1
            given[row, 1:length], wanted[row, :length] = numbers[:-1], numbers
            # In use, the decoder follows its own attention, which is a little off at times.
            given_cells[row, 1:length] = cells(np.array(places[:-1]), 0.8)
            wanted_cells[row, :length] = cells(np.array(places), 0.3)
        return PictureBatch(pictures, *map(torch.from_numpy, (given, given_cells, wanted, wanted_cells)))


def optimiser(network: Recogniser) -> Muon:
    ends = {network.dense_net[0][0].weight, network.embedding.weight, network.output.weight, network.favour.weight}  # type: ignore[index]
    matrices = [one for one in network.parameters() if one.ndim > 1 and one not in ends]
    return Muon(matrices, [one for one in network.parameters() if one.ndim == 1 or one in ends], weight_decay=0.05)


def loss(network: Recogniser, batch: PictureBatch) -> Tensor:
    """For the tokens, for where attention goes, and for telling each symbol from its own cell alone."""
    memory = network.encode(batch.pictures)
    logits, scores, _ = network.decode(memory, batch.given, batch.given_cells)
    alone = network.output(at_cells(memory, batch.wanted_cells.clamp(min=0)))
    symbols = batch.wanted.masked_fill(batch.wanted < vocabulary().index("a"), IGNORED)
    parts = ((1, logits, batch.wanted), (0.5, scores, batch.wanted_cells), (0.5, alone, symbols))
    return torch.stack([weight * cross_entropy(a.flatten(0, 1).float(), b.flatten()) for weight, a, b in parts]).sum()
