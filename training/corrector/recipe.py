"""Trains and evaluates the edit tagger, in either size."""

import gc
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import torch

from models.corrector.corrector import Corrector
from models.corrector.model import LargeModel, SmallModel
from models.corrector.sizes import WEIGHTS_OF
from models.corrector.static_int8 import measure_ranges
from models.network.device import Arithmetic, choose_device
from models.network.weights import save_card
from models.post.change import FIELDS
from training.corrector.corpus import Corpus, gather
from training.corrector.examples import Mixture
from training.corrector.exits import add_exits
from training.corrector.fitting import fit_tagger
from training.corrector.growing import add_tags
from training.corrector.patches import SHIPPED_PATCHES
from training.corrector.pretrained import start_from
from training.corrector.scoring import calibrate, ceiling, report
from training.corrector.slimming import slimmed
from training.corrector.synthesis import ErrorModel
from training.corrector.vocabulary import Aligned, align_pairs, build_lexicon, build_tags, find_jargon, find_names
from training.dumps.pairs import Split
from training.errors import TrainingError
from training.job import Job
from training.progress import say

WEIGHTS = tuple(WEIGHTS_OF.values())
_POSTS_FOR_RANGES = 300
_MODELS: dict[str, type[SmallModel] | type[LargeModel]] = {"small": SmallModel, "large": LargeModel}
_ENCODERS = {"small": "sentence-transformers/all-MiniLM-L6-v2", "large": "answerdotai/ModernBERT-base"}


@dataclass(frozen=True)
class Settings:
    """What `--set` can change."""

    size: str = "small"
    encoder: str = ""  # A hub name or a folder: an uncased BERT for the small size, and a ModernBERT for the large.
    layers: int = 16  # How many of a large encoder's layers to use.
    frozen_layers: int = 0  # How many of the lowest of those keep the adapter that they have.
    start: str = ""  # A trained corrector's folder. Training goes on from it, and keeps its word counts.
    teacher: str = ""  # A large corrector's folder. The small one learns to answer as it does on unlabelled posts.
    slim: bool = False  # Whether to halve the encoder of `start`, and teach it only to answer as that did.
    exit_after: int = 5  # The layers that every token goes through in the small size. 0 means all.
    patches: bool = True  # Whether to use the model-labelled corrections that ship with Copydesk.
    corrections: str = ""  # A file of more posts with complete corrections.
    most_posts: int = 35_000  # From each dump.
    most_held_out: int = 2000  # Of each sort of text, for calibrating and for figures.
    most_windows: int = 3  # From one text, in one step.
    learning_rate: float = 2e-4
    dropout: float = 0.0
    # How many texts of each pool go into one step.
    synthetic: int = 16
    complete: int = 1
    complete_elsewhere: int = 0
    complete_titles: int = 1
    edited: int = 1
    edited_titles: int = 6
    confusions: int = 0
    contrasts: int = 0
    stripped_code: int = 1
    polished_code: int = 0
    unlabelled: int = 4  # Only with a teacher.


def train(job: Job, settings: Settings) -> None:
    kind = _kind_of_model(settings)
    if settings.slim and not settings.start:
        raise TrainingError("slim needs a trained corrector. Name its folder with --set start=FOLDER.")
    if settings.size == "large" and (settings.slim or settings.teacher):
        raise TrainingError("slim and teacher are for the small corrector.")
    corpora = _gather(job, settings, ("train", "validation", "test"))
    corpus, held_out = corpora["train"], corpora["validation"]
    gc.freeze()  # Or every full collection walks the whole corpus.
    model: SmallModel | LargeModel
    if settings.slim:
        model = slimmed(SmallModel.load(Path(settings.start)), corpus, job, settings.learning_rate)
        texts = {"careless": len(corpus.careless), "clean": len(corpus.clean)}
    else:
        model, texts = _taught(corpus, held_out, job, settings)

    arithmetic = Arithmetic.fastest(choose_device(job.device))
    if isinstance(model, SmallModel):
        posts = corpus.clean + corpus.careless
        typical = Random(job.seed).sample(posts, min(len(posts), _POSTS_FOR_RANGES))
        model.ranges = measure_ranges(model.network, Corrector(model, Arithmetic(arithmetic.device)).batches(typical))
        if 0 < settings.exit_after < len(model.network.layers):
            add_exits(model, settings.exit_after, corpus, job)
    if not job.team.is_main:
        return
    earlier = [*model.card.get("continues", []), model.card["command"]] if settings.start else []
    encoder = model.card.get("encoder", Path(settings.encoder or _ENCODERS[settings.size]).name)
    model.calibration = {}
    model.save(job.folder, job.card(encoder=encoder, continues=earlier, texts=texts))

    say("corrector: calibrating")
    saved = kind.load(job.folder, arithmetic)
    saved.card["config"]["calibration"] = saved.calibration = calibrate(Corrector(saved, arithmetic), held_out.complete)
    save_card(
        WEIGHTS_OF["large" if kind is LargeModel else "small"],
        job.folder,
        saved.card | {"figures": _figures(saved, arithmetic, corpora["test"])},
    )


def _taught(
    corpus: Corpus, held_out: Corpus, job: Job, settings: Settings
) -> tuple[SmallModel | LargeModel, dict[str, int]]:
    """The model, and how many texts each pool had."""
    say("corrector: aligning edits")
    complete = align_pairs(corpus.complete)
    edited = [] if complete and settings.start else align_pairs(corpus.edited)
    torch.manual_seed(job.seed)
    arithmetic = Arithmetic.fastest(choose_device(job.device))
    teacher = LargeModel.load(Path(settings.teacher), arithmetic) if settings.teacher else None
    model = _starting_model(corpus, complete, edited, settings)
    add_tags(model, teacher.tags if teacher else build_tags(complete or edited, model.lexicon))
    if teacher and teacher.tags.heads != model.tags.heads:
        raise TrainingError("The teacher lacks some of the small corrector's tags, so it cannot teach it.")
    names = tuple(sorted({*model.lexicon.names, *find_names(complete)}))
    model.lexicon = replace(model.lexicon, jargon=model.lexicon.jargon | find_jargon(corpus), names=names)

    mixture = Mixture(corpus, model, ErrorModel(complete or edited, model.lexicon), asdict(settings), job.seed)
    say(f"corrector: texts in each pool: {mixture.sizes}")
    gc.freeze()
    model.network.dropout = settings.dropout
    trainable: AbstractContextManager[None]
    if isinstance(model, LargeModel):
        from training.corrector.adapter import adapting  # peft takes seconds to import.

        trainable = adapting(model, settings.frozen_layers, arithmetic.int8 and not arithmetic.half)
    else:
        model.network.pieces.requires_grad_(False)  # Rare words would drift away from the common ones.
        model.network.remove_exits()
        trainable = nullcontext()
    with trainable:
        fit_tagger(model, mixture, corpus, held_out, job, settings.learning_rate, teacher, settings.unlabelled)
    return model, mixture.sizes


def _starting_model(
    corpus: Corpus, complete: list[Aligned], edited: list[Aligned], settings: Settings
) -> SmallModel | LargeModel:
    if settings.start:
        return _kind_of_model(settings).load(Path(settings.start))
    say("corrector: counting words")
    lexicon, encoder = build_lexicon(corpus, complete, edited), settings.encoder or _ENCODERS[settings.size]
    tags = build_tags(complete or edited, lexicon)
    if settings.size == "large":
        from training.corrector.adapter import new_large_model

        return new_large_model(encoder, settings.layers, tags, lexicon)
    network, splitter = start_from(encoder, tags.counts)
    return SmallModel(network=network, splitter=splitter, tags=tags, lexicon=lexicon)


def evaluate(job: Job, settings: Settings) -> dict[str, Any]:
    arithmetic = Arithmetic.fastest(choose_device(job.device))
    model = _kind_of_model(settings).load(job.folder, arithmetic)
    if figures := _figures(model, arithmetic, _gather(job, settings, ("test",))["test"]):
        return figures
    raise TrainingError("These dumps hold no held-out English edits to evaluate on.")


def _figures(model: SmallModel | LargeModel, arithmetic: Arithmetic, corpus: Corpus) -> dict[str, Any]:
    """For titles and bodies, against complete corrections and against people's edits, where there are any."""
    corrector = Corrector(model, arithmetic)
    return {
        f"{name} {field}": report(corrector, chosen) | {"ceiling_of_recall": ceiling(model, chosen)}
        for name, pairs in (("complete", corpus.complete), ("edited", corpus.edited))
        for field in FIELDS
        if (chosen := [pair for pair in pairs if pair.field == field])
    }


def _kind_of_model(settings: Settings) -> type[SmallModel] | type[LargeModel]:
    if settings.size not in _MODELS:
        raise TrainingError(f"size must be small or large, not {settings.size!r}.")
    return _MODELS[settings.size]


def _gather(job: Job, settings: Settings, splits: tuple[Split, ...]) -> dict[Split, Corpus]:
    patches, corrections = SHIPPED_PATCHES if settings.patches else None, settings.corrections
    corpora = gather(job.dumps, splits, settings.most_posts, patches, Path(corrections) if corrections else None)
    return {
        split: corpus if split == "train" else corpus.sample(settings.most_held_out, Random(job.seed))
        for split, corpus in corpora.items()
    }
