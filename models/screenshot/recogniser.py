"""The first reader: the shipped recogniser, with beam search."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from models.network.beam import Hypothesis, beam_search, select_rows
from models.network.device import choose_device
from models.network.weights import load_weights
from models.screenshot.canonical import Tokens, with_names
from models.screenshot.grammar import EDGE, GrammarState
from models.screenshot.ink import blobs, cropped, guess_em, scaled
from models.screenshot.network import CELL, EncodedPictures, Recogniser, RecogniserSize
from models.screenshot.symbols import roles

NAME = "screenshot"
EM = 16  # The type size, in pixels, that pictures are brought to.
MARGIN = 4
# The type size is only guessed, and the reader errs less on a picture that is too large than on one too small.
ZOOM, _ZOOMS_TO_READ = 1.18, (1.05, 1.3)
_MOST_PIXELS = 150_000
_READ_CELL, _BESIDE_IT = 8.0, 4.0  # What attention loses, in logits, at a cell where a symbol has been read.

_State = tuple[tuple[Tensor, ...], list[GrammarState]]


def enlargement(ink: np.ndarray) -> float:
    """What brings the picture to the network's type size."""
    sizes = blobs(ink)[1]
    return min(EM / guess_em(sizes) if len(sizes) else 1, (_MOST_PIXELS / ink.size) ** 0.5)


def as_batch(inks: list[np.ndarray], multiple: tuple[int, int] = CELL) -> Tensor:
    """Each at the top left of one size of page, which is a multiple of the given one."""
    needed = np.add(np.max([ink.shape for ink in inks], 0), (MARGIN, 3 * MARGIN))
    batch = np.zeros((len(inks), *(-(-needed // multiple) * multiple)), np.float32)
    for page, ink in zip(batch, inks, strict=True):
        page[MARGIN // 2 : MARGIN // 2 + ink.shape[0], MARGIN : MARGIN + ink.shape[1]] = ink
    return torch.from_numpy(batch)


def cells_at(places: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """The cells of a page of `as_batch` that hold these rows and columns of its ink."""
    return np.clip(np.add(places, (MARGIN // 2, MARGIN)) // CELL, 0, grid - 1).astype(int) @ (grid[1], 1)


class FirstReader:
    """Reads a picture into candidate formulas with the shipped recogniser."""

    def __init__(self, network: Recogniser, vocabulary: list[str]) -> None:
        self._network, self._vocabulary = network.eval(), vocabulary
        self.numbers = {token: number for number, token in enumerate(vocabulary)}
        self._is_symbol = torch.tensor([token in roles() for token in vocabulary])
        self._masks: dict[GrammarState, Tensor] = {}

    @classmethod
    def load(cls, device: str = "auto", folder: Path | None = None) -> "FirstReader":
        weights = load_weights(NAME, folder)
        vocabulary = weights.card["vocabulary"].split()
        network = Recogniser(len(vocabulary), RecogniserSize(**weights.card["size"]))
        network.load_state_dict(weights.state_dict())
        return cls(network.to(choose_device(device)), vocabulary)

    @torch.inference_mode()
    def look(self, ink: np.ndarray, zoom: float = ZOOM) -> EncodedPictures:
        ink, device = cropped(ink), self._network.output.weight.device
        return self._network.encode(as_batch([scaled(ink, zoom * enlargement(ink))], (16, 32)).to(device))

    @torch.inference_mode()
    def surprises(self, seen: EncodedPictures, tokens: list[str], places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Before each token and the end, given where each one lies: at every word, and at what does come. In nats."""
        edge, numbers = self.numbers[EDGE], [self.numbers[token] for token in tokens]
        cells = cells_at(places, np.add(seen.places[-1].tolist(), 1))
        given = torch.tensor([[[edge, *numbers]], [[0, *cells.tolist()]]], device=seen.places.device)
        found = -self._network.decode(seen, *given)[0][0].log_softmax(-1).numpy(force=True)
        return found, found[np.arange(len(found)), [*numbers, edge]]

    def read(self, ink: np.ndarray, width: int = 5) -> list[Tokens]:
        """The best beams at either zoom, best first."""
        beams = [beam for zoom in _ZOOMS_TO_READ for beam in self._beams(self.look(ink, zoom), width)]
        beams.sort(key=lambda beam: -beam.log_probability / (len(beam.tokens) + 1))
        readings = (with_names([self._vocabulary[token] for token in beam.tokens]) for beam in beams)
        return list(dict.fromkeys(readings))[:width]

    @torch.inference_mode()
    def _beams(self, memory: EncodedPictures, width: int) -> list[Hypothesis]:
        device = memory.places.device

        def step(tokens: Tensor, state: _State) -> tuple[Tensor, _State]:
            (cells, hidden, carry, shunned), places = state
            places = [place.after(self._vocabulary[n]) for place, n in zip(places, tokens.tolist(), strict=True)]
            # Left to itself, attention can go round and round the same symbols.
            down, across = (memory.places - memory.places[cells]).abs().unbind(-1)
            near = (down == 0) * (_READ_CELL * (across == 0) + _BESIDE_IT * (across == 1))
            shunned = shunned + (self._is_symbol.to(device)[tokens, None] * near)[:, None]
            before = hidden[None], carry[None]
            features, keys = (part.expand(len(tokens), -1, -1) for part in memory[:2])
            shared = EncodedPictures(features, keys, memory.places)
            logits, scores, after = self._network.decode(shared, tokens[:, None], cells, before, shunned)
            allowed = torch.stack([self._allowed(place) for place in places]).to(device)
            tensors = scores.argmax(-1), after[0][0], after[1][0], shunned
            return logits[:, 0].where(allowed, -torch.inf), (tensors, places)

        def reorder(state: _State, rows: Tensor) -> _State:
            return select_rows(state[0], rows), [state[1][row] for row in rows.tolist()]

        edge, blank = self.numbers[EDGE], torch.zeros(1, self._network.decoder.hidden_size, device=device)
        start, longest = torch.tensor([edge], device=device), min(len(memory.places) // 2, 200)
        first: _State = (0 * start[:, None], blank, blank, blank.new_zeros(1, 1, len(memory.places))), [GrammarState()]
        [beams] = beam_search(
            step, first, start, end=edge, max_length=longest, width=width, length_penalty=1, reorder=reorder
        )
        return beams

    def _allowed(self, place: GrammarState) -> Tensor:
        place = place._replace(owners=place.owners[-1:])
        if place not in self._masks:
            self._masks[place] = torch.tensor([place.allows(token) for token in self._vocabulary])
        return self._masks[place]
