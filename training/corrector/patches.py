"""Corrections of posts that are stored without the posts, as JSON Lines of {post_id, crc32, changes}."""

import gzip
import zlib
from pathlib import Path

from pydantic import BaseModel, ValidationError

from training.errors import TrainingError

SHIPPED_PATCHES = Path(__file__).with_name("model-labelled.jsonl.gz")


class Patch(BaseModel):
    post_id: int
    crc32: int  # Of the body in UTF-8, since ids repeat across sites and posts change between dumps.
    changes: list[tuple[int, int, str]]  # Start, end and replacement, in order.

    def applied_to(self, body: str) -> str | None:
        """The corrected body, or None if this is not the text that was corrected."""
        if zlib.crc32(body.encode(errors="replace")) != self.crc32:
            return None
        for start, end, replacement in reversed(self.changes):
            body = body[:start] + replacement + body[end:]
        return body


def read_patches(path: Path) -> dict[int, Patch]:
    try:
        with gzip.open(path, "rt", encoding="utf-8-sig") as lines:
            return {patch.post_id: patch for patch in map(Patch.model_validate_json, filter(str.strip, lines))}
    except (OSError, EOFError, ValidationError) as error:
        raise TrainingError(f"Cannot read the corrections in {path}: {error}") from error
