"""Reports as files, and writing those of the days that have ended."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from bot.config import Config
from bot.errors import CopydeskError
from bot.files import replace_file
from bot.reports.days import Day
from bot.reports.formats import FORMATS
from bot.reports.report import Report, make_report, oldest_kept_day
from bot.reports.rows import first_day
from bot.store import Store

SETTLE_SECONDS = 300  # After midnight, for the day's last posts to be scored.


def write_report(report: Report, folder: Path) -> Path:
    """Write every format to `folder/site/`, and return the page's path. No reader ever sees half a file."""
    place = folder / report.site
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # As private as the database, until its owner shares it.
        place.mkdir(exist_ok=True)
        for each in FORMATS.values():
            replace_file(place / f"{report.day.date}{each.ending}", each.encoded(report), mode=0o644)
    except OSError as error:
        raise CopydeskError(f"Cannot write reports to {place}: {error.strerror}.") from error
    return place / f"{report.day.date}.html"


def unwritten_days(config: Config, store: Store, site: str) -> list[Day]:
    """The days that have ended since the last report written, or since the site's first post. Oldest first."""
    unfinished = Day.at(store.clock.now() - SETTLE_SECONDS, config.reports.zone)
    last = store.recall(f"reported {site}")
    day = Day(date.fromisoformat(last), unfinished.zone).plus(1) if last else first_day(store, site, unfinished)
    if day is None:
        return []
    first = max(day.date, oldest_kept_day(config, store, site).date)
    behind = min((unfinished.date - first).days, config.reports.catch_up_days)
    return [unfinished.plus(back) for back in range(-behind, 0)]


def catch_up(config: Config, store: Store, site: str) -> Iterator[Path]:
    for day in unwritten_days(config, store, site):
        store.clock.sleep(0)  # Lets a shutdown in between days.
        page = write_report(make_report(config, store, site, day), config.reports_path)
        store.remember(f"reported {site}", str(day.date))
        yield page
