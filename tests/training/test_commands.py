import json
from random import Random

import pytest
from typer.testing import CliRunner

from bot.cli import build_app
from bot.errors import CopydeskError
from tests.dumps import write_bodies
from training.recipes import shipped_parts


def run(*words):
    return CliRunner().invoke(build_app(), [str(word) for word in words], catch_exceptions=False).stdout


def write_code_dump(tmp_path):
    random = Random(0)
    names = ["".join(random.choices("abcdefgh", k=5)) for _ in range(150)]
    bodies = [f"My {name} loop never ends.\n\n    {name} = next({name})\n\nWhat is wrong with it?" for name in names]
    return write_bodies(tmp_path / "stackoverflow.com", [[body] for body in bodies])


@pytest.fixture
def dump(tmp_path):
    return write_code_dump(tmp_path)


def test_train_writes_weights_and_a_card_that_evaluate_reads(dump, tmp_path):
    out = tmp_path / "weights"
    run("train", "code", dump, "--out", out, "--steps", 40, "--seed", 3, "--set", "batch=8")
    assert sorted(path.name for path in out.iterdir()) == ["code.json", "code.safetensors"]
    card = json.loads((out / "code.json").read_text())
    assert (card["data"], card["seed"]) == (["stackoverflow.com"], 3)
    assert card["command"] == "copydesk train code stackoverflow.com --seed 3 --steps 40 --set batch=8"

    figures = json.loads(run("evaluate", "code", dump, "--weights", out))["synthetic"]
    assert figures["wanted"] > 0 and figures["f05"] > 0.9


def test_the_same_seed_gives_the_same_weights(dump, tmp_path):
    for name in ("one", "two"):
        run("train", "code", dump, "--out", tmp_path / name, "--steps", 3)
    assert (tmp_path / "one/code.safetensors").read_bytes() == (tmp_path / "two/code.safetensors").read_bytes()


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("codes", [], "no model 'codes'. Choose from code, "),
        ("code", ["--set", "help"], "settings, with their defaults: posts_per_dump="),
        ("code", ["--set", "batch=many"], "Cannot set batch to 'many'"),
        ("code", ["--set", "batch=0"], "greater than 0"),
        ("code", ["--device", "cuda:99"], "no device 'cuda:99'"),
        ("code", ["missing.7z"], "missing.7z does not exist"),
        ("recurrent", [], "no edited sentences"),
    ],
)
def test_a_bad_request_is_refused_with_the_cause(dump, tmp_path, model, options, message):
    with pytest.raises(CopydeskError, match=message):
        run("train", model, dump, "--out", tmp_path / "out", *options)


def test_a_time_limit_leaves_a_checkpoint_to_resume_from(dump, tmp_path):
    words = ("train", "code", dump, "--steps", 3, "--sample", 100, "--out")
    assert "Time ran out after step 1 of 3" in run(*words, tmp_path / "timed", "--minutes", 0)
    assert [path.name for path in (tmp_path / "timed").iterdir()] == ["code.checkpoint"]
    for name in ("timed", "whole"):
        run(*words, tmp_path / name)
    assert (tmp_path / "timed/code.safetensors").read_bytes() == (tmp_path / "whole/code.safetensors").read_bytes()
    card = json.loads((tmp_path / "timed/code.json").read_text())
    assert card["samples"] == {"stackoverflow.com": {"posthistory": "100 of 150 posts"}}
    assert card["command"].endswith("--sample 100")


@pytest.mark.parametrize("model", ["code", "corrector", "edit_types", "importance", "latex", "recurrent", "screenshot"])
def test_evaluate_does_not_pass_shipped_weights_off_as_the_users(dump, tmp_path, model):
    (tmp_path / "another_model.safetensors").touch()
    with pytest.raises(CopydeskError, match=f"holds no weights for {model}: it has no {model}"):
        run("evaluate", model, dump, "--weights", tmp_path)


def test_a_model_of_two_parts_names_the_one_that_a_folder_lacks(tmp_path):
    (tmp_path / "latex_tagger.safetensors").touch()
    assert shipped_parts("latex", tmp_path) == ["latex_transformer.safetensors"]
