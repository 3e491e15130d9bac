"""Scoring on several cores. Half of the work is Python, so it takes processes to keep a GPU or a large host busy."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from bot.scoring import Models, ScorerUnavailable
from models.assessment import DEFAULT_THRESHOLDS, Assessment
from models.post import Kind, Post

_MOST_BY_DEFAULT = 16  # Each process holds its own copy of the models.
_LARGEST_SHARE = 64  # Posts. Larger batches are no faster, and leave cores idle at the end.

Result = TypeVar("Result")

_models: Models  # In a scoring process, its own.


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_BY_DEFAULT)


class Pool:
    """`make` is called once in each process. After a process dies or its device fails, all start afresh."""

    def __init__(self, make: Callable[[], Models], processes: int | None = None) -> None:
        self._make, self._processes = make, processes or usable_cores()
        self._lock = threading.Lock()
        self._executor = self._start()

    def describe(self) -> str:
        # One question for each process, so that all are started.
        models, *_ = self._map(_describe, range(self._processes))
        return f"{models}, in {self._processes} process{'es' * (self._processes > 1)}"

    def score(self, posts: Sequence[Post], thresholds: Mapping[Kind, float] = DEFAULT_THRESHOLDS) -> list[Assessment]:
        size = min(len(posts) // self._processes + 1, _LARGEST_SHARE)
        shares = [posts[at : at + size] for at in range(0, len(posts), size)]
        return list(chain.from_iterable(self._map(partial(_score, dict(thresholds)), shares)))

    def close(self) -> None:
        """At once: the processes hold nothing that a caller cannot ask for again."""
        for process in multiprocessing.active_children():
            process.terminate()
        self._executor.shutdown(cancel_futures=True)

    def _start(self) -> ProcessPoolExecutor:
        # CUDA does not survive a fork.
        return ProcessPoolExecutor(self._processes, multiprocessing.get_context("spawn"), _prepare, (self._make,))

    def _map(self, work: Callable[[Any], Result], items: Iterable[Any]) -> list[Result]:
        try:
            with self._lock:  # So that no other thread shuts it down first.
                executor = self._executor
                results = executor.map(work, items)
            return list(results)
        except (BrokenExecutor, ScorerUnavailable) as error:
            with self._lock:
                if self._executor is executor:
                    executor.shutdown(wait=False)
                    self._executor = self._start()
            if isinstance(error, ScorerUnavailable):
                raise
            raise ScorerUnavailable("A scoring process died. If memory is short, lower worker.processes.") from error


def _prepare(make: Callable[[], Models]) -> None:
    global _models
    os.environ["OMP_NUM_THREADS"] = "1"  # The other cores have processes of their own.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _models = make()
    with suppress(ScorerUnavailable):  # The first request raises it again, where the cause reaches someone.
        _models.describe()


def _end_with_parent() -> None:
    """A killed worker would otherwise leave its processes holding the GPU."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _describe(_: int) -> str:
    return _models.describe()


def _score(thresholds: Mapping[Kind, float], posts: Sequence[Post]) -> list[Assessment]:
    return _models.score(posts, thresholds)
