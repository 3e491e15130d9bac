"""`copydesk study`: what a site's people edit, from its data dump."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile
from bot.errors import CopydeskError

_PROGRESS_EVERY = 20_000


def study(
    dump: Annotated[Path, typer.Argument(help="A site's data dump: a .7z archive or an unpacked folder.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, DUMP's name + -study.html.")] = None,
    topics: Annotated[int, typer.Option(min=2, max=50, help="The most topics to find in edit summaries.")] = 9,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same topics.")] = 0,
    config: ConfigFile = None,
) -> None:
    """Write an HTML study of a site's past edits, to help decide which kinds of change to switch on.

    Example: copydesk study coffee.stackexchange.com.7z
    """
    from bot.config import load_config
    from bot.reports.rendering import environment
    from models.post import Kind
    from training.dump import Dump
    from training.errors import DumpError
    from training.study import Editor, find_topics, take_census

    def progress(posts: int) -> None:
        if posts % _PROGRESS_EVERY == 0:
            typer.echo(f"{posts:,} posts read", err=True)

    settings = load_config(config)
    try:
        source = Dump(dump)
        source.site = settings.site(source.site.name)
        out = out or Path(f"{source.name}-study.html")
        if out.suffix.lower() not in (".html", ".htm") or not out.absolute().parent.is_dir():  # Before the long part.
            raise CopydeskError(f"Cannot write the study to {out}: name an .html file in a folder that exists.")
        census = take_census(source, seed, progress)
    except DumpError as error:
        raise CopydeskError(str(error)) from error

    found = find_topics(census.summaries, topics, seed)
    page = environment().get_template("reports/study.html").render(census=census, found=found, Kind=Kind, Editor=Editor)
    out.write_text(page, encoding="utf-8")
    print(out)
