"""The short word lists of words/cues.toml."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def cues(name: str) -> frozenset[str]:
    return frozenset(tomllib.loads((Path(__file__).with_name("words") / "cues.toml").read_text(encoding="utf-8"))[name])
