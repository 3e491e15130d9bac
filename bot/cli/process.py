"""What the commands that keep running share: their log, and waiting to be stopped."""

import logging
import sys
import threading
from contextlib import suppress

from bot.cli.plain import inert

log = logging.getLogger(__name__)

_M_ARENA_MAX = -8


class _InertFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return inert(super().format(record))


def log_to_stderr() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_InertFormatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("bot").setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)


def share_one_heap() -> None:
    """glibc gives each thread a heap of its own, so what one thread has freed would be of no use to the next."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # Other C libraries have no such setting.
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def announce_and_wait(addresses: str, until: threading.Event) -> None:
    print(addresses, flush=True)
    log.info("Press Ctrl-C to stop.")
    while not until.wait(0.5):  # On Windows, an endless wait is deaf to Ctrl-C.
        pass
