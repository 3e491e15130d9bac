"""What a read of a post may fail to show."""

from bot.store import SitePost

LAG = 120  # Reads can be about a minute behind, and this allows twice that.
GRACE = 300  # For this long, more edits by whoever last changed a post add no revision and leave its date alone.


def may_hide_an_edit(changed_at: float, read_at: float) -> bool:
    """Whether a read at that time could have missed an edit that no date or revision will ever show."""
    return read_at < changed_at + GRACE + LAG


def may_be_outdated(copy: SitePost, known: SitePost, now: float) -> bool:
    """Replies are cached, so a later read can give an earlier text, and within a grace period no date tells which."""
    if copy.changed_at == known.changed_at:
        return may_hide_an_edit(known.changed_at, now)
    return copy.changed_at < known.changed_at
