"""What several commands share of their options."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import CopydeskError

if TYPE_CHECKING:
    from bot.config import Config

ConfigFile = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", help="The settings. By default, config.yaml here or in your config folder."
    ),
]


def existing_database(config: "Config") -> Path:
    """For a command that would only mislead if it made a new one."""
    if not config.database_path.exists():
        raise CopydeskError(
            f"There is no database at {config.database_path}. "
            "Give --config the file that Copydesk runs with, or start with `copydesk run` or `copydesk poll`."
        )
    return config.database_path
