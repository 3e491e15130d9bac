"""What the commands that keep running share: their log, and waiting to be stopped."""

import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bot.cli.plain import inert
from bot.cli.stopping import SIGNALS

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
def until_stopped(again: signal.Handlers = signal.SIG_DFL) -> Iterator[None]:
    """Ctrl-C or SIGTERM interrupts the block, which may then tidy up. By default, a second ends the process."""

    def interrupt(*_: object) -> None:
        for number in SIGNALS:
            signal.signal(number, again)
        raise KeyboardInterrupt

    former = {number: signal.signal(number, interrupt) for number in SIGNALS}
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for number, handler in former.items():
            if signal.getsignal(number) is interrupt:
                signal.signal(number, handler)


def announce_and_wait(addresses: str, until: threading.Event | None = None) -> None:
    print(addresses, flush=True)
    log.info("Press Ctrl-C to stop.")
    until = until or threading.Event()
    while not until.wait(0.5):  # On Windows, an endless wait is deaf to Ctrl-C.
        pass
