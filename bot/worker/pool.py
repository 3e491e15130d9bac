"""Scoring on several cores. Half of the work is Python, so it takes processes to keep a GPU or a large host busy.

An executor of processes would not do: it cannot end one that hangs, and one that dies fails the work of all.
"""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import chain
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any

from bot.scoring import Models, ScorerUnavailable, harmless_posts
from models.assessment import DEFAULT_THRESHOLDS, Assessment
from models.post import Kind, Post, Site

log = logging.getLogger(__name__)

_MOST_BY_DEFAULT = 16  # Each process holds its own copy of the models.
_LARGEST_SHARE = 64  # Posts. Larger batches are no faster, and leave cores idle at the end.
_LOADING_SECONDS = 600
_WORKING_SECONDS = 30  # Well within the least `worker.timeout_seconds`, so that the bot hears of a hang.
_DIED = "A scoring process died. If memory is short, lower worker.processes."


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_BY_DEFAULT)


class Pool:
    """`make` is called once in each process. One that dies, hangs or loses its device is replaced."""

    def __init__(self, make: Callable[[], Models], processes: int | None = None) -> None:
        self._processes = [_Process(make) for _ in range(processes or usable_cores())]
        self._threads = ThreadPoolExecutor(len(self._processes))
        self._idle: SimpleQueue[_Process] = SimpleQueue()
        for process in self._processes:
            self._idle.put(process)

    def describe(self) -> str:
        def describe_one(_: int) -> str:
            with self._borrowed() as process:
                return process.call_harmless("describe")

        count = len(self._processes)
        models, *_ = self._threads.map(describe_one, range(count))  # So that all are started.
        return f"{models}, in {count} process{'es' * (count > 1)}"

    def score(self, posts: Sequence[Post], thresholds: Mapping[Kind, float] = DEFAULT_THRESHOLDS) -> list[Assessment]:
        def score_share(at: int) -> list[Assessment]:
            with self._borrowed() as process:
                return process.score(posts[at : at + size], dict(thresholds))

        size = min(len(posts) // len(self._processes) + 1, _LARGEST_SHARE)
        return list(chain.from_iterable(self._threads.map(score_share, range(0, len(posts), size))))

    def close(self) -> None:
        """At once: the processes hold nothing that a caller cannot ask for again."""
        for process in self._processes:
            process.close()

    @contextmanager
    def _borrowed(self) -> Iterator["_Process"]:
        process = self._idle.get()
        try:
            yield process
        except Exception:
            for each in self._processes:  # They may share the fault.
                each.proven = frozenset()
            raise
        finally:
            self._idle.put(process)


class _Process:
    """For one thread at a time, but any may close it."""

    def __init__(self, make: Callable[[], Models]) -> None:
        self.proven: frozenset[Site] = frozenset()  # It has scored a harmless post of each, since the latest fault.
        self._make = make
        self._running: tuple[BaseProcess, Connection] | None = None
        self._closed = False

    def score(self, posts: Sequence[Post], thresholds: Mapping[Kind, float]) -> list[Assessment]:
        """Once harmless posts have passed, a crash, a hang or a lost device is put down to these, as RuntimeError."""
        if not (sites := frozenset(post.site for post in posts)) <= self.proven:
            self.call_harmless("score", harmless_posts(sites))
            self.proven |= sites
        return self._call(_WORKING_SECONDS, "score", posts, thresholds)

    def call_harmless(self, method: str, *arguments: Any) -> Any:
        """In a new process if need be. Raises only `ScorerUnavailable`."""
        if self._running:
            try:
                return self._call(_WORKING_SECONDS, method, *arguments)
            except RuntimeError as error:
                log.warning("%s Starting another process.", error)
            self._end()
        if self._closed:
            raise ScorerUnavailable("The worker is stopping.")
        try:
            self._start()
            return self._call(_LOADING_SECONDS, method, *arguments)
        except (OSError, RuntimeError) as error:
            raise ScorerUnavailable(str(error)) from error

    def close(self) -> None:
        self._closed = True
        if running := self._running:
            running[0].kill()

    def _call(self, seconds: float, method: str, *arguments: Any) -> Any:
        assert self._running
        process, pipe = self._running
        began, deadline = time.monotonic(), threading.Timer(seconds, process.kill)
        deadline.start()
        try:
            pipe.send((method, arguments))
            answer = pipe.recv()
        except (EOFError, OSError):
            hung = time.monotonic() - began >= seconds
            answer = ScorerUnavailable(f"A scoring process hung for {seconds} seconds." if hung else _DIED)
        finally:
            deadline.cancel()

        if isinstance(answer, ScorerUnavailable):
            self._end()
        if isinstance(answer, Exception):
            raise RuntimeError(str(answer))
        return answer

    def _start(self) -> None:
        spawning = multiprocessing.get_context("spawn")  # CUDA does not survive a fork.
        ours, theirs = spawning.Pipe()
        with theirs:
            process = spawning.Process(target=_serve, args=(self._make, theirs), daemon=True)
            process.start()
        self._running = process, ours

    def _end(self) -> None:
        if self._running:
            (process, pipe), self._running, self.proven = self._running, None, frozenset()
            process.kill()
            process.join(5)  # So that its memory is free for the next. A driver that hangs may never let it go.
            pipe.close()


def _serve(make: Callable[[], Models], pipe: Connection) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # The other cores have processes of their own.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    models = make()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_answer(models, *pipe.recv()))


def _answer(models: Models, method: str, arguments: tuple[Any, ...]) -> Any:
    try:
        return getattr(models, method)(*arguments)
    except ScorerUnavailable as error:
        return error
    except Exception as error:  # Not every error can be pickled.
        return RuntimeError(f"{type(error).__name__}: {error}")


def _end_with_parent() -> None:
    """A killed worker would otherwise leave its busy processes holding the GPU."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
