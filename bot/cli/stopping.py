"""What Ctrl-C and SIGTERM do to a command that must end cleanly.

The store is safe from a kill at any moment, so a stop never needs to wait long. An exception raised in the middle of
whatever is running, such as an import of torch, would be swallowed or leave a traceback, so none is.
"""

import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from bot.clock import Stopping

log = logging.getLogger(__name__)

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_GRACE_SECONDS = 2
_LONGEST_SECONDS = 8  # Docker kills after ten.


class Stop:
    """Until `gently` is called there is nothing to finish, and a signal ends the process at once."""

    def __init__(self, status: int | None) -> None:
        self.asked = threading.Event()
        self.status = status
        self.tidy: Callable[[], None] = lambda: None  # Called if the process is ended before its blocks are left.
        self._wind_down: Callable[[], None] | None = None
        self._is_sending: Callable[[], bool] = lambda: False

    def gently(self, wind_down: Callable[[], None], is_sending: Callable[[], bool] = lambda: False) -> None:
        """From now on the work gets a moment to end by itself, and longer while an edit is being sent."""
        self._wind_down, self._is_sending = wind_down, is_sending

    def watch(self, signals: socket.socket) -> None:
        """On a thread of its own, since Python's handlers wait for the main thread, which may be deep in a library."""
        if not (number := _next_signal(signals)):
            return
        self.status = 128 + number if self.status is None else self.status
        self.asked.set()
        try:
            if self._wind_down:
                self._wind_down()
                self._allow_time(signals)
            self.tidy()
            sys.stdout.flush()
        finally:
            os._exit(self.status)

    def _allow_time(self, signals: socket.socket) -> None:
        """A second signal cuts it short."""
        began = time.monotonic()
        log.info("Stopping%s.", " once the site has answered the edit being sent" if self._is_sending() else "")
        signals.settimeout(0.1)
        while time.monotonic() - began < (_LONGEST_SECONDS if self._is_sending() else _GRACE_SECONDS):
            with suppress(TimeoutError):
                _next_signal(signals)
                return


def _next_signal(signals: socket.socket) -> int:
    """0 once the other end is closed."""
    while byte := signals.recv(1):
        if byte[0] in _SIGNALS:
            return byte[0]
    return 0


@contextmanager
def stoppable(status: int | None = None) -> Iterator[Stop]:
    """After a signal, the process ends with this status. None is a shell's status for that signal."""
    stop, (signals, wakeup) = Stop(status), socket.socketpair()
    wakeup.setblocking(False)
    former_wakeup = signal.set_wakeup_fd(wakeup.fileno())
    former = {number: signal.signal(number, lambda *_: None) for number in _SIGNALS}
    watcher = threading.Thread(target=stop.watch, args=[signals], name="stop", daemon=True)
    watcher.start()
    try:
        with suppress(Stopping):
            yield stop
    finally:
        for number, handler in former.items():
            signal.signal(number, signal.SIG_DFL if stop.asked.is_set() else handler)
        signal.set_wakeup_fd(former_wakeup)
        wakeup.close()  # All is put away, so a watcher that has seen a signal ends the process now.
        watcher.join()
        signals.close()
