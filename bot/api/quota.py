"""The day's quota: what is left of it, and how slowly to spend it."""

from typing import NamedTuple

from bot.clock import DAY, HOUR
from bot.store import Store

# When the quota resets is not documented. Midnight UTC is the guess, and one request an hour finds out.
PROBE_SECONDS = HOUR


class Quota(NamedTuple):
    at: float
    remaining: int  # Can be negative.
    most: int

    @property
    def resets_at(self) -> float:
        return (self.at // DAY + 1) * DAY

    @property
    def usable_at(self) -> float:
        return self.at if self.remaining > 0 else min(self.resets_at, self.at + PROBE_SECONDS)

    def interval(self, requests: int, reserve: float) -> float:
        """The gap between rounds of so many requests that leaves the reserve unspent, whenever the reset comes."""
        steady = requests * DAY / max(self.most * (1 - reserve), 1)
        spare = self.remaining - self.most * reserve
        # Others may draw on the same quota, so what is left must also last until the reset.
        left = self.resets_at - self.at
        return max(steady, min(requests * left / spare if spare >= requests else left, PROBE_SECONDS))


def latest_quota(store: Store, credential: str) -> Quota | None:
    sql = (
        "select at, quota_remaining, quota_max from requests where credential = ? order by at desc, rowid desc limit 1"
    )
    return next((Quota(*row.values()) for row in store.rows(sql, credential)), None)
