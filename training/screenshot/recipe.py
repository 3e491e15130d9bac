"""`copydesk train screenshot`: the first reader, the prior on what people write, and the check's calibration."""

from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import Any, Literal

import numpy as np
import torch

from models.assessment import DEFAULT_THRESHOLDS
from models.network.device import choose_device
from models.network.weights import load_weights, save_weights
from models.post import Kind
from models.screenshot import checker, prior
from models.screenshot.costs import ErrorFeatures
from models.screenshot.fonts import Face, faces
from models.screenshot.granite import Granite
from models.screenshot.network import Recogniser, RecogniserSize
from models.screenshot.recogniser import NAME, FirstReader
from models.screenshot.transcriber import Transcriber
from training.dumps.pairs import Split
from training.errors import TrainingError
from training.job import Job
from training.loop import fit
from training.progress import say
from training.screenshot import calibration, evaluation, recognition
from training.screenshot.formulas import formulas_in
from training.screenshot.renderers import LabelledPicture, screenshots
from training.screenshot.samples import samples
from training.screenshot.synthesis import example

WEIGHTS = (NAME, prior.NAME, checker.NAME)
_THRESHOLD = DEFAULT_THRESHOLDS[Kind.SCREENSHOT]
_STEPS = 12_000


@dataclass(frozen=True)
class Settings:
    stages: tuple[Literal["reader", "prior", "check"], ...] = ("reader", "prior", "check")
    formulas: int = 80_000
    prior_formulas: int = 1_000_000
    fonts: tuple[Path, ...] = ()  # Further OpenType mathematical fonts to draw with.
    pictures: int = 1300  # To calibrate or evaluate on.
    labelled: Path | None = None  # To evaluate on instead: JSON Lines of {image, latex}, or a folder of non-formulas.
    second_reader: Path | None = None  # The folder of granite-docling, to evaluate it too.
    start: Path | None = None  # A folder with a first reader of the same size, to go on training from.
    batch: int = 16
    learning_rate: float = 3e-3
    channels: int = RecogniserSize.channels
    growth: int = RecogniserSize.growth
    layers: int = RecogniserSize.layers
    features: int = RecogniserSize.features
    hidden: int = RecogniserSize.hidden


def train(job: Job, settings: Settings) -> None:
    if "reader" in settings.stages:
        _train_reader(job, settings)
    if "prior" in settings.stages and job.team.is_main:
        _count_prior(job, settings)
    if "check" in settings.stages and job.team.is_main:
        _calibrate(job, settings)


def evaluate(job: Job, settings: Settings) -> dict[str, Any]:
    if settings.labelled:
        pictures = evaluation.labelled_pictures(settings.labelled)
    else:
        pictures = _pictures(job, "test", settings)
    if not pictures:
        raise TrainingError("There are no pictures to evaluate on.")
    second = Granite(settings.second_reader, job.device) if settings.second_reader else None
    return evaluation.measure(pictures, Transcriber(job.device, job.folder), second, _THRESHOLD)


def _pictures(job: Job, split: Split, settings: Settings) -> list[LabelledPicture]:
    random = Random(job.seed)
    return screenshots(samples(job.dumps, split, settings.pictures, random), settings.fonts, random)


def _count_prior(job: Job, settings: Settings) -> None:
    formulas = formulas_in(job.dumps, "train", settings.prior_formulas)
    arrays, words = (counted := prior.Prior.of(formulas)).stored()
    surprises = [one for tokens in formulas_in(job.dumps[-1:], "validation", 500) for one in counted.surprises(tokens)]
    figures = {"nats a token, on held-out formulas": round(float(np.mean(surprises)), 2)}
    card = job.card(formulas=len(formulas), grams=len(arrays["counts"]), figures=figures, words=words)
    save_weights(prior.NAME, job.folder, arrays, card)


def _calibrate(job: Job, settings: Settings) -> None:
    pictures = _pictures(job, "validation", settings)
    found = calibration.outcomes(pictures, FirstReader.load(job.device, job.folder), prior.Prior.load(job.folder))
    weights, bias = calibration.fitted(found)
    card = job.card(
        pictures=Counter(picture.source for picture in pictures),
        figures={"cross-validated": calibration.figures(found, _THRESHOLD)},
        error_features=ErrorFeatures._fields,
    )
    save_weights(checker.NAME, job.folder, {"weights": weights, "bias": np.array([bias])}, card)


def _start_from(folder: Path, network: Recogniser) -> None:
    try:
        network.load_state_dict(load_weights(NAME, folder).state_dict())
    except RuntimeError as error:
        raise TrainingError(f"The first reader in {folder} has another size. Set the sizes on its card.") from error


def _train_reader(job: Job, settings: Settings) -> None:
    formulas, vocabulary = list(formulas_in(job.dumps, "train", settings.formulas)), recognition.vocabulary()
    say(f"{len(formulas)} formulas")
    styles = [faces()[0], *faces(), *map(Face, settings.fonts)]  # LaTeX's own is the commonest.
    size = RecogniserSize(
        settings.channels, settings.growth, settings.layers, settings.features, settings.hidden, near=10
    )
    network = Recogniser(len(vocabulary), size).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    if settings.start:
        _start_from(settings.start, network)
    held_out = formulas_in(job.dumps[-1:], "validation", 100)
    examples = [example(tokens, styles, Random(number)) for number, tokens in enumerate(held_out)]

    def validate() -> dict[str, float]:
        reader = FirstReader(network, vocabulary)
        return {"exact": sum(reader.read(one.ink, 1) == [one.tokens] for one in examples) / len(examples)}

    schedule = recognition.HeldSchedule(job.steps or _STEPS, settings.learning_rate, validate_every=3000)
    batches = recognition.PictureBatches(formulas, styles, settings.batch, job.seed, job.batches)
    fit(
        network,
        batches,
        lambda batch: recognition.loss(network, batch),
        schedule,
        job,
        name=NAME,
        validate=validate,
        drawn_together=recognition.SORTED_TOGETHER,
        optimiser=recognition.optimiser(network.to(choose_device(job.device))),
    )
    if not job.team.is_main:
        return
    figures = {"synthetic held-out formulas": len(examples), **validate()}
    card = job.card(
        formulas=len(formulas),
        steps=schedule.steps,
        figures=figures,
        size=asdict(size),
        vocabulary=" ".join(vocabulary),
    )
    save_weights(NAME, job.folder, network.state_dict(), card)
