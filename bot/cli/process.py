"""What the commands that keep running share: their log, and waiting to be stopped."""

import logging
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bot.cli.plain import inert

log = logging.getLogger(__name__)


class _InertFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return inert(super().format(record))


def log_to_stderr() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_InertFormatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("bot").setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ctrl-C and SIGTERM both end the block cleanly."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


def announce_and_wait(addresses: str) -> None:
    print(addresses, flush=True)
    log.info("Press Ctrl-C to stop.")
    while True:
        time.sleep(60)
