"""Posts as people hand them to a command: a text file, or a line of JSON."""

import sys
from pathlib import Path
from typing import Any

from bot.cli.jsonl import decode
from bot.config import Config, api_name
from bot.errors import CopydeskError
from models.post import Post

MAX_CHARACTERS = {"site": 100, "title": 1_000, "body": 200_000}


def read_text(path: Path | None) -> str:
    """A UTF-8 file, or stdin for None or "-". Line ends stay as they are."""
    most = 4 * MAX_CHARACTERS["body"] + 4
    try:
        if path is None or str(path) == "-":
            data = sys.stdin.buffer.read(most)
        else:
            with path.open("rb") as file:
                data = file.read(most)
        if len(data) == most:
            raise CopydeskError(f"{path or 'The input'} is longer than {MAX_CHARACTERS['body']:,} characters.")
        return decode(data)
    except OSError as error:
        raise CopydeskError(f"Cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise CopydeskError(f"{path or 'The input'} is {error}.") from error


def post_from_json(config: Config, line: dict[str, Any]) -> Post:
    """Read `{site, body, title?, tags?}`. Raises ValueError, naming the key at fault."""
    texts = {"site": line.get("site"), "body": line.get("body"), "title": line.get("title")}
    if texts["title"] is None:
        texts["title"] = ""
    site, body, title = (_text(key, value) for key, value in texts.items())

    tags = [] if line.get("tags") is None else line["tags"]
    if not isinstance(tags, list) or not all(isinstance(tag, str) and tag.isprintable() for tag in tags):
        raise ValueError('"tags" must be a list of strings')
    return Post(config.site(api_name(site)), body, title, tuple(tag.strip().lower() for tag in tags))


def _text(key: str, value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f'"{key}" is missing' if value is None else f'"{key}" must be a string')
    if len(value) > MAX_CHARACTERS[key]:
        raise ValueError(f'"{key}" is longer than {MAX_CHARACTERS[key]:,} characters')
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f'"{key}" holds half of a surrogate pair, which is not text') from error
    return value
