"""Teaches a small tagger's early exits to foresee its answers. This needs no labels, and changes no other weight."""

from dataclasses import replace
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from models.corrector.features import Reader
from models.corrector.model import SmallModel
from models.corrector.network import Batch
from models.corrector.small import early_exits
from models.network.device import choose_device
from training.corrector.corpus import Corpus
from training.corrector.distillation import Unlabelled, with_states
from training.job import Job
from training.loop import Schedule, fit

_MOST_STEPS, _LEARNING_RATE = 600, 5e-3


def add_exits(model: SmallModel, after: int, corpus: Corpus, job: Job) -> None:
    """After that many layers, and after each further one but the last."""
    network, reader, unlabelled = model.network, Reader(model.lexicon, model.splitter), Unlabelled(corpus)
    network.to(choose_device(job.device)).eval()
    dimensions = replace(network.dimensions, exit_after=after)
    exits = early_exits(dimensions)

    def batch_at(_: int, random: Random) -> Batch:
        return unlabelled.batch(reader, random)

    def loss_of(batch: Batch) -> Tensor:
        with torch.no_grad():
            logits, states = with_states(network, batch)
        changed = 1 - torch.stack([head.softmax(1)[:, 0] for head in logits]).amin(0)
        foreseen = torch.cat([each(states[int(at) - 1][batch.starts]) for at, each in exits.items()], dim=1)
        return functional.binary_cross_entropy_with_logits(foreseen.float(), changed[:, None].expand_as(foreseen))

    steps = min(job.steps or _MOST_STEPS, _MOST_STEPS)
    fit(exits, batch_at, loss_of, Schedule(steps, _LEARNING_RATE, weight_decay=0), job, name="corrector_exits")
    network.dimensions, network.exits = dimensions, exits
