"""Link definitions, such as `[1]: https://example.com`."""

import re

from models.post.layout import Layout, Zone

_DEFINITION = re.compile(r"\s*\[([^\[\]]+)\]:\s*<?([^\s<>]+)")


def definitions(layout: Layout) -> dict[str, str]:
    """The URL of each id, by its key. An id with several URLs gets "", since there is no telling which was meant."""
    urls: dict[str, str] = {}
    for span in layout.spans_of(Zone.DEFINITION):
        if found := _DEFINITION.match(layout.text, span.start, span.end):
            key, url = label_key(found[1]), found[2]
            urls[key] = url if urls.get(key, url) == url else ""
    return urls


def defined_key(definition: str) -> str | None:
    found = _DEFINITION.match(definition)
    return label_key(found[1]) if found else None


def label_key(label: str) -> str:
    """Markdown matches ids whatever their letter case and spacing."""
    return " ".join(label.split()).casefold()
