import json
from random import Random

import pytest
import torch

from models.network.weights import SHIPPED
from models.screenshot.canonical import canonical
from models.screenshot.fonts import faces
from models.screenshot.prior import Prior
from models.screenshot.transcriber import Transcriber
from tests.dumps import write_dump
from tests.models.screenshot.drawn import FORMULA, plot, screenshot
from training import recipes
from training.dumps.dump import Dump
from training.errors import TrainingError
from training.job import Job
from training.screenshot.formulas import formulas_in
from training.screenshot.muon import Muon
from training.screenshot.recognition import PictureBatches
from training.screenshot.synthesis import example

TINY = ["channels=8", "growth=4", "layers=1", "features=16", "hidden=16", "batch=2", "pictures=10"]


def dump_of(folder, formulas):
    rows = [{"Id": at, "PostTypeId": 1, "Title": "Why?", "Body": f"<p>${f}$</p>"} for at, f in enumerate(formulas, 1)]
    return Dump(write_dump(folder / "math.stackexchange.com", posts=rows))


@pytest.fixture
def dump(tmp_path):
    return dump_of(tmp_path, [rf"x_{{{n}}} = {n % 7}y + \frac{{a}}{{b}}" for n in range(240)])


def test_formulas_are_deduplicated_by_their_canonical_form(tmp_path):
    same = [r"x^2_i + {a \over b}", r"x_{i}^{2} + \frac{a}{b} \label{one}"]
    dump = dump_of(tmp_path, [*same, "x+1=2", r"\color{red} x + y = 2", "x +" * 100])
    assert formulas_in([dump], "train", 100) == {canonical(same[0]): same[0]}


def test_a_dump_without_formulas_is_named_as_the_cause(tmp_path):
    with pytest.raises(TrainingError, match="no formulas"):
        formulas_in([dump_of(tmp_path, ["5"])], "train", 100)


def test_each_symbol_is_looked_for_where_its_ink_is():
    for seed in range(20):
        ink, tokens, places = example(canonical(FORMULA), faces(), Random(seed))
        assert len(places) == len(tokens) + 1
        for row, column in (map(round, place) for place in places[:-1]):
            assert ink[max(row - 3, 0) : row + 4, max(column - 3, 0) : column + 4].max() > 0.2


def test_a_batch_depends_only_on_its_step():
    one, other = (PictureBatches([canonical(FORMULA)], faces(), 2, seed=1) for _ in range(2))
    one(0, Random(0))
    assert all(map(torch.equal, one(5, Random(5)), other(5, Random(5))))


def test_training_writes_the_three_models_and_they_load(dump, tmp_path):
    recipes.train("screenshot", Job([dump], tmp_path / "out", steps=2, device="cpu"), TINY)
    assert sorted(path.name for path in (tmp_path / "out").glob("*.json")) == [
        "screenshot-check.json",
        "screenshot-prior.json",
        "screenshot.json",
    ]
    prior = Prior.load(tmp_path / "out")
    assert prior.rarity("x") < prior.rarity(r"\aleph")
    assert Transcriber("cpu", tmp_path / "out").read(plot()).refusal


def test_a_reader_of_another_size_cannot_be_trained_on(dump, tmp_path):
    with pytest.raises(TrainingError, match="another size"):
        recipes.train("screenshot", Job([dump], tmp_path / "out", steps=2, device="cpu"), [*TINY, f"start={SHIPPED}"])


def test_muon_moves_a_matrix_equally_far_in_all_directions():
    torch.manual_seed(0)
    matrix, bias = torch.nn.Parameter(torch.zeros(8, 4, 2, 2)), torch.nn.Parameter(torch.zeros(8))
    matrix.grad, bias.grad = torch.randn(8, 4, 2, 2) * torch.logspace(0, 1, 8).view(8, 1, 1, 1), torch.ones(8)
    Muon([matrix], [bias], weight_decay=0).step()
    sizes = torch.linalg.svdvals(matrix.detach().flatten(1))
    assert sizes.max() / sizes.min() < 2
    assert (bias < 0).all()


def test_evaluating_on_labelled_pictures(dump, tmp_path):
    screenshot().save(tmp_path / "a.png")
    plot().save(tmp_path / "b.png")
    cases = [{"image": "a.png", "latex": FORMULA}, {"image": "b.png", "latex": None}]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    figures = recipes.evaluate("screenshot", Job([dump], tmp_path, device="cpu"), [f"labelled={tmp_path}/cases.jsonl"])
    assert (figures["gate"]["formulas passed"], figures["gate"]["others passed"]) == (1, 0)
    assert figures["first reader"]["offered"].items() >= {"offers": 1, "right": 1, "recall": 1}.items()
