"""Batched beam search, for any decoder that can take one step."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor

from models.network.device import map_tensors

State = TypeVar("State")


class Hypothesis(NamedTuple):
    tokens: list[int]  # Without the start and end tokens.
    log_probability: float


def select_rows(state: Any, rows: Tensor) -> Any:
    """The given rows, along the first dimension, of every tensor in the state."""
    return map_tensors(state, lambda tensor: tensor.index_select(0, rows))


@torch.inference_mode()
def beam_search(
    step: Callable[[Tensor, State], tuple[Tensor, State]],
    state: State,
    start: Tensor,
    *,
    end: int,
    max_length: int,
    width: int = 5,
    length_penalty: float = 0.0,
    reorder: Callable[[State, Tensor], State] = select_rows,
) -> list[list[Hypothesis]]:
    """For each input, up to `width` outputs, best first. One that has not ended within `max_length` tokens is dropped.

    `start` holds each input's first token, and `state` one row per input. `step(last_tokens, state)` returns the next
    token's logits, one row per live beam, and the new state. `reorder(state, rows)` copies, permutes and drops rows.
    Outputs rank by log probability over length ** `length_penalty`.
    """
    device = start.device
    finished: list[list[tuple[float, Hypothesis]]] = [[] for _ in start]
    inputs = torch.arange(len(start), device=device)  # Those still being searched.
    scores = torch.zeros(len(start), 1, device=device)  # (inputs, beams)
    tokens = start[:, None]  # (inputs * beams, length)

    for length in range(1, max_length + 2):
        if not len(inputs):
            break
        logits, state = step(tokens[:, -1], state)
        beams, vocabulary = scores.shape[1], logits.shape[-1]
        totals = scores[:, :, None] + logits.float().log_softmax(-1).view(len(inputs), beams, vocabulary)
        totals = totals.nan_to_num(-torch.inf, neginf=-torch.inf)  # A dead beam may allow no token at all.

        cutoff = totals.flatten(1).topk(min(width, beams * vocabulary)).values[:, -1:]
        ending = totals[:, :, end]
        for at, beam in ((ending >= cutoff) & ending.isfinite()).nonzero().tolist():
            found, total = finished[inputs[at]], ending[at, beam].item()
            found.append((total / length**length_penalty, Hypothesis(tokens[at * beams + beam, 1:].tolist(), total)))
            found.sort(key=lambda entry: -entry[0])
            del found[width:]

        totals[:, :, end] = -torch.inf
        scores, choices = totals.flatten(1).topk(min(width, beams * vocabulary))
        to_beat = [finished[i][-1][0] if len(finished[i]) == width else -torch.inf for i in inputs.tolist()]
        live = (scores[:, 0] / length**length_penalty > torch.tensor(to_beat, device=device)).nonzero()[:, 0]

        inputs, scores, choices = inputs[live], scores[live], choices[live]
        rows = (live[:, None] * beams + choices // vocabulary).flatten()
        tokens = torch.cat([tokens[rows], (choices % vocabulary).view(-1, 1)], dim=1)
        state = reorder(state, rows)

    return [[hypothesis for _, hypothesis in found] for found in finished]
