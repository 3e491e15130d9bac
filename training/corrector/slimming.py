"""Makes a tagger twice as fast: it is pruned, and then learns to answer as it did before. This needs no labels."""

from dataclasses import replace
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from models.corrector.features import Reader
from models.corrector.model import SmallModel
from models.corrector.network import Batch
from models.corrector.static_int8 import quantise
from models.network.device import Arithmetic, choose_device, to_device
from training.corrector.corpus import Corpus
from training.corrector.distillation import Unlabelled, divergence, with_states
from training.corrector.pruning import halved
from training.errors import TrainingError
from training.job import Job
from training.loop import Schedule, fit
from training.progress import say

_BATCHES_FOR_PRUNING = 50
_WEIGHT_OF_STATES = 0.25


def slimmed(model: SmallModel, corpus: Corpus, job: Job, learning_rate: float) -> SmallModel:
    """The given model is used up."""
    if model.network.dimensions.attention_heads < 2:
        raise TrainingError("This corrector has one attention head, so it cannot be halved.")
    reader, unlabelled, device = Reader(model.lexicon, model.splitter), Unlabelled(corpus), choose_device(job.device)

    def batch_at(_: int, random: Random) -> Batch:
        return unlabelled.batch(reader, random)

    say("corrector: pruning")
    teacher, random = model.network.to(device), Random(job.seed)
    typical = (to_device(batch_at(0, random), device) for _ in range(_BATCHES_FOR_PRUNING))
    teacher.remove_exits()
    student = halved(teacher, typical)
    if (arithmetic := Arithmetic.fastest(device)).int8 and model.ranges:
        quantise(teacher, model.ranges, arithmetic.half)

    def loss_of(batch: Batch) -> Tensor:
        with torch.no_grad():
            wanted_logits, wanted_states = with_states(teacher, batch)
        logits, states = with_states(student, batch)
        pairs = zip(states[1::2], wanted_states[1::2], strict=True)
        errors = [functional.mse_loss(*pair) * _WEIGHT_OF_STATES for pair in pairs]
        return sum(errors, divergence(logits, wanted_logits) / len(batch.starts))

    for name, parameter in student.named_parameters():
        parameter.requires_grad_(name.startswith(("layers", "heads", "head_hidden")))
    schedule = Schedule(job.steps or 8000, learning_rate, warmup=0.02, weight_decay=0, checkpoint_seconds=120)
    fit(student, batch_at, loss_of, schedule, job, name="corrector")
    return replace(model, network=student)
