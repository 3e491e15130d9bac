"""Tells greetings, thanks and pleas from words that say something."""

from collections.abc import Sequence
from pathlib import Path

from models.post.wordlists import read_words

_CUES = Path(__file__).with_name("words") / "pleasantries.txt"
_PADDING = _CUES.with_name("padding.txt")


def is_pleasantry(keys: Sequence[str], strict: bool = True) -> bool:
    """Whether the words greet, thank or plead. If `strict`, none of them can say anything about the post's subject."""
    cues, padding = read_words(_CUES), read_words(_PADDING)
    others = sum(key not in cues and key not in padding for key in keys)
    return any(key in cues for key in keys) and others <= (0 if strict else 1 + len(keys) // 4)
