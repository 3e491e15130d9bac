"""Which HTML tags are markup on the sites."""

import re
from pathlib import Path

from models.post.wordlists import read_words

WORDS = Path(__file__).with_name("words")
TAG = re.compile(r"<(?P<slash>/?)(?P<name>[A-Za-z][\w:.-]*)(?P<rest>[\s/][^<>]*)?>")


def site_allows(name: str) -> bool:
    return name.lower() in read_words(WORDS / "site_tags.txt")


def holds_only_markup(text: str) -> bool:
    """Whether the text has tags, all of which the site would display as markup. `Pair<A>` has none."""
    tags = [tag for tag in TAG.finditer(text) if not (len(tag["name"]) == 1 and tag["name"].isupper())]
    return bool(tags) and all(
        site_allows(tag["name"]) and not re.search(r"\b(?:class|id|style|on\w+)=", tag["rest"] or "") for tag in tags
    )
