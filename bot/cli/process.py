"""What the commands that keep running share: their log, and waiting to be stopped."""

import logging
import sys
import threading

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


def announce_and_wait(addresses: str, until: threading.Event) -> None:
    print(addresses, flush=True)
    log.info("Press Ctrl-C to stop.")
    while not until.wait(0.5):  # On Windows, an endless wait is deaf to Ctrl-C.
        pass
