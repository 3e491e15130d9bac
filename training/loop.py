"""The one training loop. A run that is killed and started again ends with the same weights as one that was not."""

import math
import os
import pickle
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from models.network.device import autocast, choose_device, to_device
from training.errors import TrainingError
from training.job import Job, say

Batch = TypeVar("Batch")

_REPORT_SECONDS = 15


@dataclass(frozen=True)
class Schedule:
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
) -> None:
    """Train the model in place, and leave it on the job's device in evaluation mode.

    `batch_at(step, random)` must depend on its arguments alone; tensors in what it returns are moved to the device.
    `groups` pairs parameters with a multiple of the learning rate. `validate` returns figures to report.
    Each stage of a recipe needs its own `name`, which names its checkpoint.
    """
    device = choose_device(job.device)
    model.to(device)
    optimiser = _optimiser(groups or [(model.parameters(), 1.0)], schedule)
    checkpoint = _Checkpoint(job, name, schedule, model, optimiser)
    first = checkpoint.restore()
    progress = _Progress(name, first, schedule.steps)

    model.train()
    for step in range(first, schedule.steps):
        random = Random(f"{job.seed} {name} {step}")
        torch.manual_seed(random.getrandbits(63))  # Dropout then needs no saved state.
        batch = to_device(batch_at(step, random), device)
        for group in optimiser.param_groups:
            group["lr"] = schedule.learning_rate * group["multiple"] * schedule.rate_factor(step)

        with autocast(device, schedule.bf16):
            loss = loss_of(batch)
        loss.backward()
        norm = nn.utils.clip_grad_norm_(model.parameters(), schedule.clip)
        if not math.isfinite(norm):
            raise TrainingError(f"Training {name} diverged at step {step + 1}. Try a lower learning rate.")
        optimiser.step()
        optimiser.zero_grad()

        done, last = step + 1, step + 1 == schedule.steps
        progress.update(done, loss.item())
        if last or checkpoint.is_due():
            checkpoint.save(done)
        if validate and (last or done % schedule.validate_every == 0):
            model.eval()
            with torch.no_grad():
                figures = ", ".join(f"{key} {value:.4g}" for key, value in validate().items())
            say(f"{name}: step {done}, validation: {figures}")
            model.train()
    model.eval()


def shuffled_index(position: int, count: int, seed: int) -> int:
    """The example at a position in an endless series of shuffled passes over `count` examples."""
    epoch, offset = divmod(position, count)
    return int(_permutation(count, seed, epoch)[offset])


@lru_cache(maxsize=16)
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


class _Checkpoint:
    def __init__(
        self, job: Job, name: str, schedule: Schedule, model: nn.Module, optimiser: torch.optim.Optimizer
    ) -> None:
        self._path: Path = job.folder / f"{name}.checkpoint"
        self._name, self._model, self._optimiser = name, model, optimiser
        self._interval, self._saved_at = schedule.checkpoint_seconds, time.monotonic()
        self._run = {
            "command": job.command,
            "seed": job.seed,
            "schedule": asdict(schedule) | {"checkpoint_seconds": None, "validate_every": None},
            "network": {key: tuple(tensor.shape) for key, tensor in model.state_dict().items()},
        }
        job.folder.mkdir(parents=True, exist_ok=True)
        job.checkpoints.append(self._path)

    def restore(self) -> int:
        """Load the last checkpoint, if any, and return how many steps it had done."""
        if not self._path.exists():
            return 0
        advice = "Delete it to start afresh, or choose another --out."
        try:
            saved = torch.load(self._path, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise TrainingError(f"The checkpoint {self._path} is damaged. {advice}") from error
        if differing := [key for key, value in self._run.items() if saved["run"][key] != value]:
            raise TrainingError(
                f"{self._path} is from a run with another {differing[0]}: `{saved['run']['command']}`. {advice}"
            )
        self._model.load_state_dict(saved["model"])
        self._optimiser.load_state_dict(saved["optimiser"])
        say(f"{self._name}: resuming after step {saved['step']}")
        return saved["step"]

    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at >= self._interval

    def save(self, step: int) -> None:
        state = {"model": self._model.state_dict(), "optimiser": self._optimiser.state_dict()}
        partial = self._path.with_suffix(".partial")
        with partial.open("wb") as file:
            torch.save({"run": self._run, "step": step, **state}, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(self._path)
        self._saved_at = time.monotonic()


class _Progress:
    def __init__(self, name: str, first: int, steps: int) -> None:
        self._name, self._first, self._steps = name, first, steps
        self._started = self._reported = time.monotonic()
        self._losses: list[float] = []

    def update(self, done: int, loss: float) -> None:
        self._losses.append(loss)
        now = time.monotonic()
        if done in (self._first + 1, self._steps) or now - self._reported >= _REPORT_SECONDS:
            pace = (now - self._started) / (done - self._first)
            left = timedelta(seconds=round(pace * (self._steps - done)))
            mean = sum(self._losses) / len(self._losses)
            say(f"{self._name}: step {done}/{self._steps}, loss {mean:.4f}, {pace:.3f} s a step, {left} left")
            self._reported, self._losses = now, []
