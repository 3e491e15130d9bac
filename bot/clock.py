"""The time, passed in so that waits end at shutdown and tests need not wait at all."""

import threading
import time

HOUR = 3_600
DAY = 86_400


class Stopping(BaseException):
    """The bot is shutting down. Like KeyboardInterrupt, this is no fault, so `except Exception` lets it pass."""


class Clock:
    def __init__(self) -> None:
        self._stopped = threading.Event()

    def now(self) -> float:
        return time.time()

    def sleep(self, seconds: float) -> None:
        """Wait, or raise `Stopping` as soon as `stop` has been called."""
        if self._stopped.wait(max(seconds, 0)):
            raise Stopping

    def stop(self) -> None:
        self._stopped.set()
