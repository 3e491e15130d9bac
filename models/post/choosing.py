"""Adding optional changes to a guarded set, without costing that set any of its own."""

from collections.abc import Iterable, Sequence

from models.post.change import Change, ChangeIndex
from models.post.guard import guard
from models.post.post import Post

_MOST_TRIALS = 12  # Each parses the post again. Past this many, the rest are left out.


def beside(post: Post, firm: Sequence[Change], optional: Iterable[Change]) -> list[Change]:
    """All of `firm`, and those of `optional` that pass the guard together with them, in reading order."""
    kept = list(firm)
    free = clear_of(firm, optional)
    groups = [free] if free else []
    for _ in range(_MOST_TRIALS):
        if not groups:
            break
        group = clear_of(kept, groups.pop())
        together = guard(post, [*kept, *group])
        if set(kept) <= set(together):
            kept = together
        elif len(group) > 1:
            groups += [group[len(group) // 2 :], group[: len(group) // 2]]
    return kept


def clear_of(others: Iterable[Change], changes: Iterable[Change]) -> list[Change]:
    """The changes that collide with none of the others."""
    index = ChangeIndex(others)
    return [change for change in changes if not index.colliding(change)]
