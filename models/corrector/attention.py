"""Self-attention over windows that are laid end to end, so that none is padded."""

from collections.abc import Sequence
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn import functional

_LONG_WINDOW = 33
_LENGTH_STEP = 16  # The CPU library keeps half a megabyte for each size of matrix that it meets.
_MOST_CACHED = 300_000


def packed_attention(qkv: Tensor, lengths: list[int], reach: int | None = None) -> Tensor:
    """(3, heads, pieces, width) -> (pieces, heads, width). A piece sees its own window, at most `reach` pieces away."""
    if not qkv.is_cpu:
        return _padded_attention(qkv, lengths, reach)
    return _by_window(qkv[0].split(lengths, dim=1), qkv, lengths, reach)


def attention_of(rows: Tensor, qkv: Tensor, lengths: list[int]) -> Tensor:
    """Those rows of `packed_attention`, which are in order, without the work for the others."""
    if not qkv.is_cpu:
        return _padded_attention(qkv, lengths, None)[rows]
    cuts = torch.searchsorted(rows, torch.tensor(lengths).cumsum(0)[:-1])
    return _by_window(qkv[0].transpose(0, 1)[rows].transpose(0, 1).tensor_split(cuts, dim=1), qkv, lengths, None)


def _by_window(queries: Sequence[Tensor], qkv: Tensor, lengths: list[int], reach: int | None) -> Tensor:
    """A CPU is fastest with one window at a time."""
    windows = zip(queries, qkv[1].split(lengths, dim=1), qkv[2].split(lengths, dim=1), strict=True)
    with torch.autocast("cpu", enabled=False):
        return torch.cat([_window_attention(*window, reach).transpose(0, 1) for window in windows if window[0].numel()])


def _window_attention(queries: Tensor, keys: Tensor, values: Tensor, reach: int | None) -> Tensor:
    """The library's own kernel is slow in bfloat16 on a CPU. Plain products are fast, if they are large enough."""
    asking, (length, width) = queries.shape[1], keys.shape[1:]
    reach = reach if reach is not None and length > reach + 1 else None
    if keys.dtype != torch.bfloat16 or asking < _LONG_WINDOW:
        floats = queries[None].float(), keys[None].float(), values[None].float()
        near = None if reach is None else _near(length, reach)
        return functional.scaled_dot_product_attention(*floats, attn_mask=near)[0].to(keys.dtype)
    queries, keys, values = (
        functional.pad(part, (0, 0, 0, -part.shape[1] % _LENGTH_STEP)) for part in (queries, keys, values)
    )
    scores = torch.bmm(queries * width**-0.5, keys.mT)
    scores[:, :, length:] = -torch.inf
    if reach is not None:
        scores += _far(scores.shape[1], reach)
    # The two give the same. A copy in float32 is faster while it fits the core's cache.
    shares = scores.softmax(2, torch.float32).bfloat16() if scores.numel() < _MOST_CACHED else scores.softmax(2)
    return torch.bmm(shares, values)[:, :asking]


def _padded_attention(qkv: Tensor, lengths: list[int], reach: int | None) -> Tensor:
    """The same with the windows padded to one length, since a GPU is fastest with few calls."""
    real = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    # Padding sees all, since a row that sees nothing would be NaN.
    seen = real[:, None] if reach is None else (real[:, None] & _near(max(lengths), reach)) | ~real[:, :, None]
    # Only CUDA is sure to have read a tensor by the time that such a copy returns.
    places, seen = (part.to(qkv.device, non_blocking=qkv.is_cuda) for part in (real.flatten().nonzero()[:, 0], seen))
    by_piece = qkv.permute(2, 0, 1, 3)
    padded = by_piece.new_zeros(real.numel(), *by_piece.shape[1:]).index_copy(0, places, by_piece)
    queries, keys, values = padded.unflatten(0, real.shape).permute(2, 0, 3, 1, 4)
    attended = functional.scaled_dot_product_attention(queries, keys, values, attn_mask=seen[:, None])
    return attended.transpose(1, 2).flatten(0, 1).index_select(0, places)


@lru_cache(maxsize=32)
def _far(length: int, reach: int) -> Tensor:
    """To add to the scores, which is several times faster than masking them."""
    return torch.where(_near(length, reach), 0, -torch.inf).bfloat16()


@lru_cache(maxsize=32)
def _near(length: int, reach: int) -> Tensor:
    with torch.inference_mode(False):  # Training may take it from the cache.
        return torch.ones(length, length, dtype=torch.bool).triu(-reach).tril(reach)
