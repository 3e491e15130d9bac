import numpy as np
import pytest
import torch

from models.corrector.features import FEATURES, Window
from models.corrector.model import SmallModel
from models.corrector.network import collate
from models.corrector.small import Dimensions, SmallTagger
from models.post import Post, site_named
from tests.models.corrector.exits import staying

KEPT = torch.tensor([1.0, 0, 0, 1, 0])


@pytest.fixture
def network():
    torch.manual_seed(0)
    size = Dimensions(vocabulary=50, width=16, layers=3, attention_heads=2, hidden=32, exit_after=1)
    return SmallTagger(size, [3, 2]).eval()


@pytest.fixture
def windows():
    random = np.random.default_rng(0)
    rows = [random.integers(50, size=length) for length in (7, 40, 3, 19)]
    return [Window(0, row, np.zeros((len(row), FEATURES), int), row * 0, np.arange(len(row))) for row in rows]


def chances(network, windows):
    return torch.cat([head.softmax(1) for head in network(collate(windows))], 1)


def test_exits_that_no_token_takes_change_nothing(network, windows):
    with_exits = chances(network, windows)
    network.remove_exits()
    assert torch.allclose(chances(network, windows), with_exits, atol=1e-5)


def test_a_token_that_leaves_is_kept_and_none_depends_on_the_batch(network, windows):
    for early_exit in network.exits.values():
        torch.nn.init.constant_(early_exit[-1].bias, -3.1)  # About where a token leaves.
    together = chances(network, windows)
    assert 0 < torch.isclose(together, KEPT, atol=1e-5).all(1).sum() < len(together)
    assert torch.allclose(together, torch.cat([chances(network, [window]) for window in windows]), atol=1e-5)


def test_every_token_may_leave(network, windows):
    torch.nn.init.constant_(network.exits["1"][-1].bias, -20)
    assert torch.allclose(chances(network, windows), KEPT, atol=1e-5)


def test_the_shipped_exits_let_most_of_a_right_text_go_and_keep_its_fault():
    body = "The price of bread rose last year, and the bakers said that the cost of flour was the reeson for it."
    words = staying(SmallModel.load(None), Post(site_named("economics"), body))
    assert "reeson" in words
    assert len(words) < 6
