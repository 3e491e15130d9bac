"""The team's list of words that are always replaced. An entry reads "pyhton -> Python"."""

import re
from collections.abc import Mapping
from functools import lru_cache

from bot.config.lists import ARROW, replacements_in
from models.post import Change, Field, Kind, Post
from models.post.change import FIELDS
from models.post.kind_rules import is_allowed
from models.post.language import is_english

LISTED = "On your team's list of replacements"
# Not as part of a longer word, a path, a dotted name or a call.
_WHOLE = r"(?<![\w./\\@#$-])(?<!\w['’])(?:{})(?![\w(/+#]|[.'’-]\w)"


def listed_changes(entries: tuple[str, ...], post: Post) -> list[Change]:
    """What the list calls for in the post's prose. They have yet to pass the guard together."""
    if not entries:
        return []
    pattern, fixes = _read(entries)
    found = (
        _change(field, *word.span(), word[0], fixes[word[0]])
        for field in FIELDS
        for word in pattern.finditer(post.text(field))
    )
    changes = [change for change in found if is_allowed(post, change)]
    return changes if changes and is_english(post) else []


def is_concerned(entries: tuple[str, ...], text: str) -> bool:
    """Whether the text has a word that one of the entries replaces, in prose or not."""
    return bool(entries and _read(entries)[0].search(text))


def is_unlisted(entries: tuple[str, ...], post: Post, change: Change) -> bool:
    """Whether the change came from an entry that has since been taken off the list."""
    old = post.text(change.field)[change.start : change.end]
    return change.reason == LISTED and _read(entries)[1].get(old) != change.replacement


def entry_for(post: Post, field: Field, start: int, end: int, new: str) -> str:
    """The entry that would make just this change, or nothing if none could."""
    old = post.text(field)[start:end]
    try:
        (entry,) = replacements_in([f"{old}{ARROW}{new}"])
    except ValueError:
        return ""
    is_whole = entry == f"{old}{ARROW}{new}" and re.compile(_WHOLE.format(re.escape(old))).match(
        post.text(field), start
    )
    return entry if is_whole and is_allowed(post, _change(field, start, end, old, new)) else ""


def _change(field: Field, start: int, end: int, old: str, new: str) -> Change:
    return Change(field, start, end, new, Kind.NAME if old.casefold() == new.casefold() else Kind.SPELLING, 1.0, LISTED)


@lru_cache(maxsize=64)
def _read(entries: tuple[str, ...]) -> tuple[re.Pattern[str], Mapping[str, str]]:
    """A word in lower case is found with a capital too, as at the start of a sentence. A later entry wins."""
    exact = {old: new for old, _, new in (entry.partition(ARROW) for entry in entries)}
    fixes = {
        old.capitalize(): new.capitalize() if new.islower() else new for old, new in exact.items() if old.islower()
    } | exact
    return re.compile(_WHOLE.format("|".join(map(re.escape, sorted(fixes, key=len, reverse=True))))), fixes
