"""Reports as files, and writing those of the days that have ended."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from bot.config import Config
from bot.errors import CopydeskError
from bot.files import replace_file
from bot.reports.days import Day
from bot.reports.formats import FORMATS
from bot.reports.report import Report, make_report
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


def catch_up(config: Config, store: Store, site: str) -> Iterator[Path]:
    """Write the report of each day that has ended since the last one written, or since the site's first post."""
    key = f"reported {site}"
    unfinished = Day.at(store.clock.now() - SETTLE_SECONDS, config.reports.zone)
    last = store.recall(key)
    day = Day(date.fromisoformat(last), unfinished.zone).plus(1) if last else first_day(store, site, unfinished)
    if day is None:
        return

    for behind in range(min((unfinished.date - day.date).days, config.reports.catch_up_days), 0, -1):
        store.clock.sleep(0)  # Lets a shutdown in between days.
        report = make_report(config, store, site, unfinished.plus(-behind))
        page = write_report(report, config.reports_path)
        store.remember(key, str(report.day.date))
        yield page
