import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from models.corrector.features import FEATURES, Window
from models.corrector.model import LargeModel, SmallModel
from models.corrector.network import collate
from models.corrector.small import Dimensions, SmallTagger
from models.pipeline import Pipeline
from models.post import Post, site_named
from tests.dumps import write_bodies
from tests.models.corrector.exits import staying
from tests.models.corrector.tiny import write_large_encoder
from training import recipes
from training.corrector.pruning import halved
from training.dumps.dump import Dump
from training.errors import TrainingError
from training.job import Job

NOUNS = ["list", "file", "table", "query", "page", "server", "cache", "thread"]
WIDTH = 32


def write_encoder(folder: Path, layers: int = 1) -> Path:
    """An untrained BERT of small layers, in the files that the model hub has."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "i", "read", "the", "and", "then", "sort", "it", "in", ".", *NOUNS]
    torch.manual_seed(0)
    rows = {"word": len(pieces), "position": 512, "token_type": 2}
    tensors = {f"embeddings.{name}_embeddings.weight": torch.randn(count, WIDTH) * 0.1 for name, count in rows.items()}
    dense = [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    ]
    for name in (f"encoder.layer.{at}.{part}" for at in range(layers) for part in dense):
        tensors |= {f"{name}.weight": torch.randn(WIDTH, WIDTH) * 0.1, f"{name}.bias": torch.zeros(WIDTH)}
    norms = [f"encoder.layer.{at}.{part}" for at in range(layers) for part in ("attention.output", "output")]
    for name in ("embeddings", *norms):
        tensors |= {f"{name}.LayerNorm.weight": torch.ones(WIDTH), f"{name}.LayerNorm.bias": torch.zeros(WIDTH)}

    folder.mkdir()
    save_file(tensors, folder / "model.safetensors")
    (folder / "vocab.txt").write_text("\n".join(pieces))
    sizes = {"hidden_size": WIDTH, "intermediate_size": WIDTH, "num_hidden_layers": layers, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(sizes))
    return folder


@pytest.fixture
def dump(tmp_path):
    random = Random(0)
    rests = [
        "read the {} and the {} and then sort it in the {} and the {}.".format(*random.sample(NOUNS, 4))
        for _ in range(200)
    ]
    return Dump(write_bodies(tmp_path / "stackoverflow.com", [[f"i {rest}", f"I {rest}"] for rest in rests]))


def test_a_tagger_learns_from_a_dump_and_takes_the_shipped_ones_place(tmp_path, dump):
    job = Job([dump], tmp_path / "weights", steps=100, device="cpu")
    settings = [f"encoder={write_encoder(tmp_path / 'bert')}", "learning_rate=0.01", "synthetic=2", "edited=4"]
    recipes.train("corrector", job, settings)

    post = Post(site_named("stackoverflow"), "i read the list and then sort it in mysql.")
    [assessment] = Pipeline(device="cpu", weights=job.folder).score([post])
    assert post.edited(assessment.changes).body == "I read the list and then sort it in mysql."
    assert recipes.evaluate("corrector", job)["edited body"]["f05"] == 1
    assert str(tmp_path) not in (job.folder / "corrector.json").read_text()

    slim = Job([dump], tmp_path / "slim", steps=10, device="cpu")
    recipes.train("corrector", slim, [f"start={job.folder}", "slim=true", "learning_rate=0.003"])
    size = SmallModel.load(slim.folder).network.dimensions
    assert (size.attention_heads, size.attended, size.hidden) == (1, WIDTH // 2, WIDTH // 2)
    assert recipes.evaluate("corrector", slim)["edited body"]["f05"] == 1


def test_early_exits_are_learnt_last_and_afresh(tmp_path, dump):
    job = Job([dump], tmp_path / "weights", steps=100, device="cpu")
    settings = [f"encoder={write_encoder(tmp_path / 'bert', 2)}", "learning_rate=0.005", "synthetic=2", "edited=4"]
    recipes.train("corrector", job, [*settings, "exit_after=1"])
    assert recipes.evaluate("corrector", job)["edited body"]["f05"] == 1
    post = Post(site_named("stackoverflow"), "i read the list and the file and then sort it in the page.")
    assert staying(SmallModel.load(job.folder), post) == ["i"]

    for name, setting in (("further", "edited=4"), ("slim", "slim=true")):
        later = Job([dump], tmp_path / name, steps=2, device="cpu")
        recipes.train("corrector", later, [f"start={job.folder}", setting, "exit_after=0"])
        assert not SmallModel.load(later.folder).network.exits


def test_a_large_tagger_learns_through_its_adapter_and_teaches_a_small_one(tmp_path, dump):
    encoder, pools = (
        write_large_encoder(tmp_path / "modernbert", NOUNS),
        ["learning_rate=0.01", "synthetic=4", "edited=2"],
    )
    steps = {"first": 100, "large": 20, "small": 100}
    first, large, small = (Job([dump], tmp_path / name, steps=count, device="cpu") for name, count in steps.items())
    recipes.train("corrector", first, ["size=large", f"encoder={encoder}", "layers=2", *pools])
    recipes.train(
        "corrector",
        large,
        ["size=large", f"start={first.folder}", "frozen_layers=1", *pools[1:], "learning_rate=0.001"],
    )

    before, after = (LargeModel.load(job.folder).adapter for job in (first, large))
    moved = {key.split(".")[1] for key in after if not torch.allclose(before[key], after[key], atol=1e-3)}
    assert moved == {"1"}
    post = Post(site_named("stackoverflow"), "i read the list and then sort it in the cache.")
    pipeline = Pipeline(device="cpu", weights=large.folder, size="auto")
    assert (pipeline.size, post.edited(pipeline.score([post])[0].changes).body[:6]) == ("large", "I read")

    only_taught = ["learning_rate=0.01", "synthetic=1", "edited=0", "unlabelled=2", f"teacher={large.folder}"]
    recipes.train("corrector", small, [f"encoder={write_encoder(tmp_path / 'bert')}", *only_taught])
    pipeline = Pipeline(device="cpu", weights=small.folder, size="auto")
    assert (pipeline.size, post.edited(pipeline.score([post])[0].changes).body[:6]) == ("small", "I read")


def test_pruning_repeated_heads_and_unused_neurons_changes_no_output():
    torch.manual_seed(0)
    size, random = (
        Dimensions(vocabulary=50, width=16, layers=2, attention_heads=4, hidden=128),
        np.random.default_rng(0),
    )
    network = SmallTagger(size, [3]).eval()
    with torch.no_grad():
        for layer in network.layers:
            for part in (layer.qkv.weight, layer.qkv.bias):
                part.view(3, 2, 8, -1)[:, 1] = part.view(3, 2, 8, -1)[:, 0]
            layer.ffn_out.weight[:, ::2] = 0

    def batch():
        pieces = random.integers(50, size=(8, 16))
        return collate([Window(0, row, np.zeros((16, FEATURES), int), row * 0, np.arange(16)) for row in pieces])

    pruned = halved(network, [batch() for _ in range(20)])
    unseen = batch()
    assert torch.allclose(pruned(unseen)[0], network(unseen)[0], atol=0.04)


def test_slimming_needs_a_model_to_start_from(tmp_path, dump):
    with pytest.raises(TrainingError, match="start=FOLDER"):
        recipes.train("corrector", Job([dump], tmp_path / "weights", steps=1), ["slim=true"])


def test_a_missing_encoder_is_named(tmp_path, dump):
    with pytest.raises(TrainingError, match="as a BERT encoder"):
        recipes.train("corrector", Job([dump], tmp_path / "weights", steps=1), [f"encoder={tmp_path}"])
