import pytest
import torch
from torch.nn import functional

from models.corrector.attention import _padded_attention, attention_of, packed_attention
from models.network.device import Arithmetic
from models.network.int8 import DynamicInt8Linear


@pytest.mark.parametrize("reach", [None, 8])
@pytest.mark.parametrize(
    ("attention", "dtype", "gap"),
    [
        (packed_attention, torch.float32, 1e-5),
        (packed_attention, torch.bfloat16, 0.05),
        (_padded_attention, torch.float32, 1e-5),
    ],
)
def test_a_piece_sees_only_its_own_window_and_its_reach(attention, dtype, gap, reach):
    torch.manual_seed(0)
    lengths = [5, 41, 12]
    qkv, window = torch.randn(3, 2, 58, 16), torch.arange(3).repeat_interleave(torch.tensor(lengths))
    seen = (window[:, None] == window) & ((torch.arange(58)[:, None] - torch.arange(58)).abs() <= (reach or 58))
    expected = functional.scaled_dot_product_attention(*qkv, attn_mask=seen).transpose(0, 1)
    assert torch.allclose(attention(qkv.to(dtype), lengths, reach).float(), expected, atol=gap)


@pytest.mark.parametrize(("dtype", "gap"), [(torch.float32, 1e-5), (torch.bfloat16, 0.05)])
@pytest.mark.parametrize("rows", [[0], [4, 5, 57], list(range(6, 45)), list(range(58))])
def test_attention_for_some_pieces_is_what_they_get_among_all(rows, dtype, gap):
    torch.manual_seed(0)
    qkv, lengths = torch.randn(3, 2, 58, 16), [5, 41, 12]
    found = attention_of(torch.tensor(rows), qkv.to(dtype), lengths)
    assert torch.allclose(found.float(), packed_attention(qkv, lengths)[rows], atol=gap)


@pytest.mark.skipif(not Arithmetic.fastest(torch.device("cpu")).int8, reason="This CPU has no AVX2")
def test_dynamic_int8_bears_outliers_and_does_not_depend_on_the_batch():
    torch.manual_seed(0)
    weight, inputs = torch.randn(96, 256), torch.randn(40, 256)
    inputs[:, 7] *= 30
    inputs[3] *= 1000
    product, exact = DynamicInt8Linear(weight), inputs @ weight.T
    assert ((product(inputs) - exact).norm(dim=1) / exact.norm(dim=1)).max() < 0.03
    assert torch.allclose(product(inputs[:2]), product(inputs)[:2], rtol=0.02, atol=0.2)
