"""Making a stranger's text safe to print."""

import re

# Control characters other than tab and line feed, and the marks that reorder a line.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    """The text with whatever a terminal would obey written out as an escape."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], re.sub("\r\n?", "\n", text))
