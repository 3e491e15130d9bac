"""The one training loop. A run that is killed and started again ends with the same weights as one that was not."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import groupby
from random import Random
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from models.network.device import autocast, choose_device, map_tensors, to_device
from training.checkpoint import Checkpoint
from training.drawing import BatchSource, drawing_processes
from training.errors import OutOfTime, TrainingError
from training.job import Job
from training.progress import Progress, say

Batch = TypeVar("Batch")

IGNORED = -100  # The label that torch's losses skip.


@dataclass(frozen=True)
class Schedule:
    """How long a stage trains and at what learning rate, and how often it validates and saves."""

    steps: int
    learning_rate: float = 1e-3
    warmup: float = 0.05  # The share of steps over which the rate rises. It then falls linearly to zero.
    weight_decay: float = 0.01  # For matrices only.
    clip: float = 1.0
    bf16: bool = True  # Where the hardware has it.
    validate_every: int = 500
    checkpoint_seconds: float = 60

    def rate_factor(self, step: int) -> float:
        rise = max(round(self.warmup * self.steps), 1)
        return min((step + 1) / rise, (self.steps - step) / max(self.steps - rise, 1))


def fit(
    model: nn.Module,
    batch_at: Callable[[int, Random], Batch],
    loss_of: Callable[[Batch], Tensor],
    schedule: Schedule,
    job: Job,
    *,
    name: str,
    groups: Iterable[tuple[Iterable[nn.Parameter], float]] | None = None,
    validate: Callable[[], Mapping[str, float]] | None = None,
    drawn_together: int = 1,
    optimiser: torch.optim.Optimizer | None = None,
) -> None:
    """Train the model in place, and leave it on the job's device in evaluation mode.

    `batch_at(step, random)` must depend on its arguments alone; tensors in what it returns are moved to the device.
    It may run in other processes. If it shares work among the steps of each run of `drawn_together`, one gets them all.
    `groups` pairs parameters with a multiple of the learning rate. `validate` returns figures to report.
    An `optimiser` replaces AdamW and `groups`. Each of its own groups needs a `multiple`.
    Each stage of a recipe needs its own `name`, which names its checkpoint.

    A step follows the mean gradient of `job.batches` batches, which the team's processes share out. So the weights
    depend on that number, and not on how many processes there are. Every process ends with the same weights.
    """
    team, device = job.team, choose_device(job.device)
    model.to(device)

    source = BatchSource(batch_at, f"{job.seed} {name}")
    run, *others = team.all_gather(_describe(job, schedule, model, source.at(0)))
    if differing := [key for other in others for key in run if other[key] != run[key]]:
        raise TrainingError(f"One process has another {differing[0]}. Give every machine the same command and dumps.")
    team.broadcast_tensors(model.state_dict().values())
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = optimiser or _optimiser(groups or [(trained, 1.0)], schedule)
    checkpoint = Checkpoint(job, name, run, model, optimiser)
    first = checkpoint.restore()
    progress = _Progress(name, first, schedule.steps)

    lanes = range(team.rank, job.batches, team.size)  # Each goes through a stretch of batches of its own.
    runs = (
        [lane * schedule.steps + step for step in steps for lane in lanes]
        for _, steps in groupby(range(first, schedule.steps), lambda step: step // drawn_together)
    )

    model.train()
    with closing(source.in_order(runs, drawing_processes(device, job.workers))) as batches:
        for step in range(first, schedule.steps):
            loss = 0.0
            for _ in lanes:
                batch = to_device(next(batches), device)
                with autocast(device, schedule.bf16):
                    share = loss_of(batch) / job.batches
                share.backward()
                loss += share.item()
            # Clocks differ, so whether time is up travels with the gradients, and all processes stop at the same step.
            loss, out_of_time = team.all_reduce(trained, [loss, time.monotonic() >= job.deadline])

            if not math.isfinite(nn.utils.clip_grad_norm_(trained, schedule.clip)):
                raise TrainingError(f"Training {name} diverged at step {step + 1}. Try a lower learning rate.")
            for group in optimiser.param_groups:
                group["lr"] = schedule.learning_rate * group["multiple"] * schedule.rate_factor(step)
            optimiser.step()
            optimiser.zero_grad()

            done, last = step + 1, step + 1 == schedule.steps
            progress.add(done, loss)
            if last or out_of_time or checkpoint.age >= schedule.checkpoint_seconds:
                checkpoint.save(done)
            if out_of_time and not last:
                raise OutOfTime(f"Time ran out after step {done} of {schedule.steps} of {name}.")
            if validate and team.is_main and (last or done % schedule.validate_every == 0):
                model.eval()
                with torch.no_grad():
                    figures = ", ".join(f"{key} {value:.4g}" for key, value in validate().items())
                say(f"{name}: step {done}, validation: {figures}")
                model.train()
    team.broadcast_tensors(model.buffers())  # Batch normalisation's statistics are each process's own until now.
    model.eval()


def shuffled_index(position: int, count: int, seed: int) -> int:
    """The example at a position in an endless series of shuffled passes over `count` examples."""
    epoch, offset = divmod(position, count)
    return int(_permutation(count, seed, epoch)[offset])


@lru_cache(maxsize=64)
def _permutation(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(count)


def _optimiser(groups: Iterable[tuple[Iterable[nn.Parameter], float]], schedule: Schedule) -> torch.optim.AdamW:
    parts = []
    for parameters, multiple in groups:
        trained = [p for p in parameters if p.requires_grad]
        parts += [
            {"params": [p for p in trained if p.ndim > 1], "multiple": multiple, "weight_decay": schedule.weight_decay},
            {"params": [p for p in trained if p.ndim <= 1], "multiple": multiple, "weight_decay": 0.0},
        ]
    return torch.optim.AdamW(parts, betas=(0.9, 0.98), fused=True)


def _describe(job: Job, schedule: Schedule, model: nn.Module, batch: object) -> dict[str, Any]:
    """What must be the same in every process, and when a run resumes."""
    digest = blake2b(digest_size=8)

    def note(tensor: Tensor) -> Tensor:
        if not tensor.is_floating_point():  # Those may differ in their last bit from one machine to another.
            digest.update(tensor.numpy(force=True).tobytes())
        return tensor

    map_tensors(batch, note)
    return {
        "command": job.command,
        "seed": job.seed,
        "number of batches": job.batches,
        "schedule": asdict(schedule) | {"checkpoint_seconds": None, "validate_every": None},
        "network": {key: tuple(tensor.shape) for key, tensor in model.state_dict().items()},
        "set of data": digest.hexdigest(),
    }


class _Progress(Progress):
    def __init__(self, name: str, first: int, steps: int) -> None:
        super().__init__(name, steps, first)
        self._losses: list[float] = []

    def add(self, done: int, loss: float) -> None:
        self._losses.append(loss)
        if done in (self._first + 1, self._total) or self.is_due():
            mean, self._losses = sum(self._losses) / len(self._losses), []
            self.report(done, f"step {done}/{self._total}, loss {mean:.4f}, {self.pace(done):.3f} s a step")
