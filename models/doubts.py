"""Picks a post's doubts: changes under their threshold, and places that look wrong with no known fix.

A model points at such a place with a change whose replacement is the text that it covers.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from models.post import Change, Doubt, Kind, Post, settle
from models.post.change import MARKUP_OF, ChangeIndex, Placed, collide, reading_order
from models.post.choosing import beside, clear_of
from models.post.doubt import Sort

LEAST_DOUBT = 0.2  # A reviewer is not troubled with less. It is no use below `assessment.FLOOR`.
_MOST_RIVALS = 4  # At one place. Each costs a round of the guard.
# Rules find these, so the figures only tell what is plain to see from what is guessed by the wording.
_CONFIDENCE_OF = {Sort.PICTURE_DESCRIPTION: 1.0, Sort.LINK_TEXT: 1.0, Sort.PICTURE_OF_CODE: 0.5, Sort.VAGUE_TITLE: 0.5}


def has_fix(post: Post, change: Change) -> bool:
    return change.replacement != post.text(change.field)[change.start : change.end]


def find_doubts(
    post: Post,
    candidates: Iterable[Change],
    on: Sequence[Change],
    thresholds: Mapping[Kind, float],
    earlier: Collection[Doubt] | None = None,
) -> list[Doubt]:
    """What to show beside the changes that are on, in reading order, with the likeliest of rivals first.

    A kind whose threshold is over 1 is off. `earlier` is what this gave for the same changes under other
    settings, if that is known. It usually spares parsing the post.
    """
    wanted = [c for c in candidates if c.confidence >= LEAST_DOUBT and thresholds[c.kind] <= 1]
    wanted = _distinct(sorted(wanted, key=lambda change: -change.confidence))
    index = ChangeIndex(on)
    weak = [c for c in wanted if has_fix(post, c) and c.confidence < thresholds[c.kind] and _has_room(c, index)]
    known = set(earlier or ())
    fixes = weak if all(_doubt(c, c.replacement) in known for c in weak) else _guarded(post, on, weak)

    offered = set(map(reading_order, fixes))
    places = [c for c in wanted if not has_fix(post, c) and reading_order(c) not in offered]
    places = [place for place in places if _doubt(place, None) in known or _is_open(post, place, index)]
    doubts = [_doubt(change, change.replacement) for change in fixes] + [_doubt(place, None) for place in places]
    doubts += _leftovers(post, index) if earlier is None else (one for one in earlier if isinstance(one.kind, Sort))
    return sorted(doubts, key=lambda doubt: (reading_order(doubt), -doubt.confidence))


def with_taken(on: Iterable[Change], taken: Iterable[Doubt]) -> list[Change]:
    """The changes once these doubts are taken, in reading order. Any that a doubt covers gives way to it."""
    return _in_place_of(on, settle(doubt.change for doubt in taken if doubt.change))


def places_of(doubts: Iterable[Doubt]) -> list[list[Doubt]]:
    """The doubts in groups of rivals for the same words, each of which takes one decision."""
    return [list(rivals) for _, rivals in groupby(sorted(doubts, key=reading_order), key=reading_order)]


def _doubt(change: Change, replacement: str | None) -> Doubt:
    return Doubt(change.field, change.start, change.end, replacement, change.kind, change.confidence, change.reason)


def _leftovers(post: Post, on: ChangeIndex) -> Iterator[Doubt]:
    """Those whose words the changes leave in the post."""
    from models.leftovers import find_leftovers  # It reads word lists, which the quick commands do without.

    for left in find_leftovers(post):
        words = post.text(left.field)[left.start : left.end]
        if not any(_covers(change, left) and words not in change.replacement for change in on.colliding(left)):
            yield Doubt(left.field, left.start, left.end, None, left.sort, _CONFIDENCE_OF[left.sort], left.reason)


def _distinct(changes: list[Change]) -> list[Change]:
    """Two models may find the same thing. The first speaks for both."""
    firsts: dict[object, Change] = {}
    for change in changes:
        firsts.setdefault((reading_order(change), change.replacement), change)
    return list(firsts.values())


def _covers(outer: Placed, inner: Placed) -> bool:
    return collide(outer, inner) and outer.start <= inner.start and inner.end <= outer.end


def _has_room(change: Change, on: ChangeIndex) -> bool:
    """It may take in smaller changes that it outranks, as the removal of an apology does a slip inside it."""
    return all(
        _covers(change, other) and not _covers(other, change) and settle([other, change]) == [change]
        for other in on.colliding(change)
    )


def _in_place_of(on: Iterable[Change], more: Sequence[Change]) -> list[Change]:
    return sorted([*clear_of(more, on), *more], key=reading_order)


def _guarded(post: Post, on: Sequence[Change], weak: list[Change]) -> list[Change]:
    """Those that do not collide are tried together, so that a long post is parsed only a few times."""
    passed: list[Change] = []
    for _ in range(_MOST_RIVALS):
        if not (tried := set(group := settle(weak))):
            break
        firm = [change for change in _in_place_of(on, group) if change not in tried]
        passed += [change for change in beside(post, firm, group) if change in tried]
        weak = [change for change in weak if change not in tried]
    return passed


def _is_open(post: Post, place: Change, on: ChangeIndex) -> bool:
    """Whether the reviewer may change the text there, and no change has dealt with it."""
    layout = post.layout(place.field)
    if not 0 <= place.start < place.end <= len(layout.text) or any(_covers(c, place) for c in on.colliding(place)):
        return False
    return place.kind in MARKUP_OF or not layout.spans_in(place.start, place.end)
