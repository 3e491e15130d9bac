"""The commands that train and evaluate models."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile
from bot.errors import CopydeskError

Model = Annotated[str, typer.Argument(help="corrector, code, recurrent, latex, screenshot, edit_types or importance.")]
Dumps = Annotated[list[Path], typer.Argument(help="Data dumps: .7z archives, unpacked folders or XML tables.")]
Device = Annotated[str | None, typer.Option(help="auto, cpu or cuda. By default, the config's scoring.device.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed and data give the same result.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change one of the model's settings. `--set help` lists them."),
]


def train(
    model: Model,
    dumps: Dumps,
    out: Annotated[Path, typer.Option(help="The folder for weights, card and checkpoints.")] = Path("runs/weights"),
    seed: Seed = 0,
    steps: Annotated[int | None, typer.Option(min=1, help="Training steps. Each model has its own default.")] = None,
    device: Device = None,
    overrides: Overrides = None,
    config: ConfigFile = None,
) -> None:
    """Train a model on data dumps. After an interruption, the same command resumes.

    Example: copydesk train code askubuntu.com.7z --out my-weights
    """
    from bot.config import load_config
    from training import recipes
    from training.dump import Dump
    from training.job import Job

    scoring = load_config(config).scoring
    with _plain_errors():
        job = Job([Dump(path) for path in dumps], out, seed, steps, device or scoring.device)
        recipes.train(model, job, overrides or [])
    typer.echo(f"The weights and their card are in {out}. To use them, set scoring.weights to that folder.")


def evaluate(
    model: Model,
    dumps: Dumps,
    weights: Annotated[Path | None, typer.Option(help="A folder from `train`. By default, the weights in use.")] = None,
    seed: Seed = 0,
    device: Device = None,
    overrides: Overrides = None,
    config: ConfigFile = None,
) -> None:
    """Score a model on the posts of data dumps that training holds out, and print its figures as JSON.

    Example: copydesk evaluate code askubuntu.com.7z --weights my-weights
    """
    from bot.config import load_config
    from models.network.weights import SHIPPED
    from training import recipes
    from training.dump import Dump
    from training.job import Job

    if weights and not any(weights.glob("*.safetensors")):
        raise CopydeskError(f"{weights} holds no weights. Name the folder that `copydesk train --out` wrote.")
    scoring = load_config(config).scoring
    with _plain_errors():
        folder = weights or scoring.weights or SHIPPED
        job = Job([Dump(path) for path in dumps], folder, seed, device=device or scoring.device)
        typer.echo(json.dumps(recipes.evaluate(model, job, overrides or []), indent=2))


@contextmanager
def _plain_errors() -> Iterator[None]:
    from models.network.weights import WeightsError
    from training.errors import TrainingError

    try:
        yield
    except (TrainingError, WeightsError, OSError) as error:
        raise CopydeskError(str(error)) from error
