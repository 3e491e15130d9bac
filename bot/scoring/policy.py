"""What the settings let Copydesk propose on one site."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache

from bot.config import LONGEST_WORD, ScoringSettings, SiteScoring
from bot.scoring.replacements import is_unlisted, listed_changes
from models.assessment import Assessment
from models.doubts import find_doubts, has_fix
from models.post import Change, Doubt, Kind, Post, settle
from models.post.change import MARKUP_OF
from models.post.guard import guard

_UNREACHABLE = 2.0
_NO_OWN_SETTINGS = SiteScoring()
_ABOUT_ONE_WORD = {Kind.SPELLING, Kind.GRAMMAR, Kind.CAPITALS, Kind.NAME, Kind.INLINE_CODE}
_WORD = re.compile(r"\w+(?:['’.]\w+)*[+#]*")


@dataclass(frozen=True)
class Policy:
    """Decides which changes are proposed on one site: its thresholds, switches and lists."""

    least_importance: float
    thresholds: dict[Kind, float]  # Whether or not the kind is on.
    kinds_off: frozenset[Kind]
    never_change: tuple[str, ...]
    skip_tags: frozenset[str]
    always_replace: tuple[str, ...]

    @classmethod
    def of(cls, scoring: ScoringSettings, site: str | None) -> "Policy":
        """A site's numbers and switches take the place of the general ones, and its lists add to them."""
        own = scoring.per_site.get(site or "") or _NO_OWN_SETTINGS
        return cls(
            scoring.least_importance if own.least_importance is None else own.least_importance,
            scoring.thresholds | own.thresholds,
            frozenset(kind for kind, on in (scoring.kinds | own.kinds).items() if not on),
            (*scoring.never_change, *own.never_change),
            frozenset(tag.lower() for tag in (*scoring.skip_tags, *own.skip_tags)),
            (*scoring.always_replace, *own.always_replace),
        )

    @property
    def for_scorer(self) -> dict[Kind, float]:
        return self.thresholds | dict.fromkeys(self.kinds_off, _UNREACHABLE)

    def skips(self, post: Post) -> bool:
        return bool(self.skipped_tag(post))

    def skipped_tag(self, post: Post) -> str:
        return next((tag for tag in post.tags if any(fnmatchcase(tag.lower(), one) for one in self.skip_tags)), "")

    def allows(self, post: Post, change: Change) -> bool:
        is_sure = change.confidence >= self.thresholds[change.kind]
        return is_sure and has_fix(post, change) and not self.forbids(post, change)

    def chosen(self, post: Post, candidates: Iterable[Change], guarded: Sequence[Change] = ()) -> list[Change]:
        """The changes to switch on. What is ruled out goes first, so that it can win no collision.

        `guarded` is a set that has passed the guard, and need not again if it is the answer.
        """
        listed = listed_changes(self.always_replace, post)
        allowed = [change for change in dict.fromkeys([*listed, *candidates, *guarded]) if self.allows(post, change)]
        return list(guarded) if set(settle(allowed)) == set(guarded) else guard(post, allowed)

    def doubts(
        self, post: Post, candidates: Iterable[Change], on: Sequence[Change], earlier: Collection[Doubt] | None = None
    ) -> list[Doubt]:
        """What to show beside the changes that are on. `earlier` is what was shown beside them under other settings."""
        permitted = (change for change in candidates if not self.forbids(post, change))
        return find_doubts(post, permitted, on, self.thresholds, earlier)

    def applied(self, post: Post, assessment: Assessment) -> Assessment:
        """The assessment with the changes and doubts that these settings call for."""
        changes = self.chosen(post, assessment.candidates, assessment.changes)
        if changes != assessment.changes:
            assessment = replace(rated(post, changes, assessment), doubts=[])
        return replace(assessment, doubts=self.doubts(post, assessment.candidates, changes, assessment.doubts or None))

    def forbids(self, post: Post, change: Change) -> bool:
        if change.kind in self.kinds_off or is_unlisted(self.always_replace, post, change):
            return True
        return bool(self.never_change and _alters(self.never_change, post, change))

    def forbids_doubt(self, post: Post, doubt: Doubt) -> bool:
        if not isinstance(doubt.kind, Kind):
            return False
        text = post.text(doubt.field)[doubt.start : doubt.end]
        return self.forbids(post, doubt.change or Change(doubt.field, doubt.start, doubt.end, text, doubt.kind, 0, ""))


def rated(post: Post, changes: list[Change], assessment: Assessment) -> Assessment:
    from models.importance.rating import rate  # It loads numpy, which the quick commands do without.

    rating = rate(post, changes, assessment.needs)
    return replace(assessment, changes=changes, importance=rating.importance, why=rating.why)


def word_changed_by(post: Post, change: Change) -> str:
    """The one word whose listing under `never_change` would rule this change out, or nothing."""
    if change.kind not in _ABOUT_ONE_WORD:
        return ""
    text = post.text(change.field)
    nearby = _WORD.finditer(text, max(change.start - 2 * LONGEST_WORD, 0), change.end + 2 * LONGEST_WORD)
    word = next((found[0] for found in nearby if found.start() <= change.start and change.end <= found.end()), "")
    return word if 0 < len(word) <= LONGEST_WORD and _alters((word,), post, change) else ""


def _alters(words: tuple[str, ...], post: Post, change: Change) -> bool:
    text, listed = post.text(change.field), _any_of(words)
    old = text[change.start : change.end]
    if change.kind in MARKUP_OF:  # Code or a formula may hold a listed word, but the word alone is not marked up.
        return bool(listed.fullmatch(old.strip()))
    if not has_fix(post, change):
        return bool(listed.search(old))
    left = text[max(change.start - LONGEST_WORD - 1, 0) : change.start]
    right = text[change.end : change.end + LONGEST_WORD + 1]
    before, after = (Counter(listed.findall(left + middle + right)) for middle in (old, change.replacement))
    return bool(before - after)


@lru_cache(maxsize=256)
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(words, key=len, reverse=True)
    choices = "|".join(re.sub("['’]", "['’]", re.escape(word)) for word in longest_first)
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w|['’](?!s\b)\w)", re.IGNORECASE)
