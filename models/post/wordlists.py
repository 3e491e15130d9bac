"""Word lists that are kept as text files beside the code."""

from functools import cache
from pathlib import Path


@cache
def read_words(path: Path) -> frozenset[str]:
    """The words of a file, which may have # comments."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
