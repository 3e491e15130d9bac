"""What a round of polling or sending did, and keeping one site's fault from the others."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from bot.errors import CopydeskError
from bot.store import Store

log = logging.getLogger(__name__)


class Round:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.counts: Counter[str] = Counter()  # Posts by their status, or proposals by their new state.
        self.faults: list[str] = []

    def fault(self, site: str | None, message: str) -> None:
        self.faults.append(message)
        log.error("%s", f"{site}: {message}" if site else message)
        self._store.log("fault", message, site=site)

    @contextmanager
    def despite_faults(self, site: str | None) -> Iterator[None]:
        """End the block at an error, record it, and go on."""
        try:
            yield
        except CopydeskError as error:
            self.fault(site, str(error))
        except Exception as error:
            log.exception("Unexpected error")
            self.fault(site, f"Unexpected error: {error!r}")

    def __str__(self) -> str:
        return ", ".join(f"{count} {name}" for name, count in self.counts.items() if count) or "nothing new"
