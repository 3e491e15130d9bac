"""`copydesk report`: the moderators' daily report."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile, existing_database
from bot.cli.plain import inert
from bot.errors import CopydeskError


class Form(StrEnum):
    HTML = "html"
    MARKDOWN = "md"
    JSON = "json"
    CSV = "csv"
    ROWS = "rows"


def report(
    date: Annotated[str | None, typer.Option(metavar="DAY", help="YYYY-MM-DD, today or yesterday.")] = None,
    site: Annotated[str | None, typer.Option(metavar="NAME", help="One site. By default, all in the config.")] = None,
    form: Annotated[
        Form | None, typer.Option("--format", case_sensitive=False, help="Print this form, and write no files.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help="In place of reports.folder.")] = None,
    config: ConfigFile = None,
) -> None:
    """Write each site's report of a day, by default yesterday and any days that were missed.

    Example: copydesk report --date today --site math --format md
    """
    from bot.config import load_config
    from bot.reports.archive import catch_up, write_report
    from bot.reports.days import named_day
    from bot.reports.formats import FORMATS
    from bot.reports.report import known_site, make_report, today
    from bot.store import Store

    settings = load_config(config)
    store = Store(existing_database(settings))
    day = named_day("yesterday" if date is None else date, today(settings, store))
    sites = settings.sites if site is None else [known_site(settings, store, site)]

    if form:
        if out or len(sites) > 1:
            hint = "leave out --out" if out else f"add --site with one of {', '.join(sites)}"
            raise CopydeskError(f"--format prints one site's report: {hint}.")
        text = FORMATS[form].write(make_report(settings, store, sites[0], day))
        sys.stdout.buffer.write(inert(text).encode())  # The page says that it is UTF-8, whatever the terminal is.
        return

    for name in sites:
        pages = [] if date or out else list(catch_up(settings, store, name))
        if not pages or pages[-1].stem != str(day.date):
            pages.append(write_report(make_report(settings, store, name, day), out or settings.reports_path))
        print(*pages, sep="\n")
