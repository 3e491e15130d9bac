"""Turns the words that the tagger marks into the places that a hint shades."""

import re
from collections.abc import Sequence

import numpy as np

from models.assessment import Phrase
from models.code.tidying import is_product
from models.edit_types.words import MARKS, Word, is_public
from models.post import Layout, Line, Post, Zone
from models.post.layout import CODE_ZONES

# The probability from which a word is a place. The corrector marks the plain code, so what is left is often none.
_LEAST = {"code_format": 0.95, "text_format": 0.7, "link": 0.7, "image": 0.7}
_LEFT_AS_TYPED = frozenset({Zone.MESSAGE, Zone.BLOCK_QUOTE, Zone.LINK, Zone.HTML, Zone.URL, *CODE_ZONES})
_JOINS_SOURCE, _JOINS_CODE = 0.2, 0.6  # The probability from which a neighbouring word, or a whole line, joins a place.
_MOST_PLACES = 12
_REACH = 160  # Characters: how far a place may grow, and how near a link makes a source linked already.
_PARTNERS = {"(": ")", '"': '"', "'": "'", "“": "”", "‘": "’", "*": "*"}
_LONE_WORD = re.compile(r"\.?[^\W_]+|@\S+")
_OPENING_WORDS = re.compile(r"\S*(?:[ \t]+\S+){0,4}")


def find_places(post: Post, need: str, words: Sequence[Word], probabilities: np.ndarray) -> list[Phrase]:
    """Where the post plainly lacks this markup, in reading order, from each word's probability."""
    marked = np.flatnonzero(probabilities >= _LEAST[need]).tolist()
    if not marked or (need == "code_format" and not post.site.programming):
        return []
    layout = post.layout("body")
    places: list[Phrase] = []
    refused_to = -1  # Code that touches a refused word would grow into the same place.
    for at in marked:
        word = words[at]
        if places and word.end <= places[-1].end:
            continue
        if word.start == refused_to or not (span := _place_round(layout, need, words, at, probabilities)):
            refused_to = word.end if need == "code_format" and word.text not in MARKS else -1
            continue
        place = Phrase(*span, round(float(probabilities[at]), 3))
        while (
            places and not layout.text[places[-1].end : place.start].strip(" \t") and place.start <= places[-1].end + 1
        ):
            last = places.pop()
            place = Phrase(min(last.start, place.start), max(last.end, place.end), max(last.weight, place.weight))
        places.append(place)
    if need == "text_format" and len(places) < 2:  # One item is no list.
        return []
    return sorted(sorted(places, key=lambda place: -place.weight)[:_MOST_PLACES])


def _place_round(
    layout: Layout, need: str, words: Sequence[Word], at: int, probabilities: np.ndarray
) -> tuple[int, int] | None:
    """The whole name, address, link or item's opening that a marked word is part of."""
    word, text = words[at], layout.text
    if word.start == word.end or not (line := layout.line_at(word.start)) or word.end > line.end:
        return None
    floor, ceiling = max(line.start, word.start - _REACH), min(line.end, word.end + _REACH)
    match need, word.text:
        case "link", "<url>":
            return (word.start, word.end) if is_public(text[word.start : word.end]) else None
        case "image", "<picture_url>" | "<url>":
            return word.start, word.end
        case "image", "<picture_link>":
            opening = text.rfind("[", floor, word.start)
            return None if opening < 0 or words[at - 1].text == "<image>" else (opening, word.end)
        case _, mark if mark in MARKS:
            return None
        case "text_format", _:
            start = _chunk(text, word, floor, ceiling)[0]
            item = _OPENING_WORDS.match(text, start, ceiling)
            return item.span() if item else None
        case "code_format", _:
            return _code_round(layout, line, words, at, probabilities)
    if any(
        span.zone in (Zone.URL, Zone.LINK, Zone.IMAGE)
        for span in layout.spans_in(word.start - _REACH, word.end + _REACH)
    ):
        return None
    first, last = _run(words, at, probabilities, _JOINS_SOURCE)
    return words[first].start, words[last].end


def _run(words: Sequence[Word], at: int, probabilities: np.ndarray, least: float) -> tuple[int, int]:
    """The first and last of the neighbouring words that reach this probability, within their line."""
    first = last = at
    while at - first < _REACH and probabilities[first - 1] >= least and words[first - 1].text not in MARKS:
        first -= 1
    while last - at < _REACH and probabilities[last + 1] >= least and words[last + 1].text not in MARKS:
        last += 1
    return first, last


def _code_round(
    layout: Layout, line: Line, words: Sequence[Word], at: int, probabilities: np.ndarray
) -> tuple[int, int] | None:
    """The whole line if it is mostly code, or else the name or call."""
    text, (first, last) = layout.text, _run(words, at, probabilities, 0)
    if probabilities[first : last + 1].mean() < _JOINS_CODE:
        first, last = _run(words, at, probabilities, _JOINS_CODE)
    in_line = [each for each in range(first, last + 1) if line.start <= words[each].start < words[each].end <= line.end]
    first, last = in_line[0], in_line[-1]  # A closing mark, such as a heading's, is a word outside the line.
    floor, ceiling = max(line.start, words[first].start - _REACH), min(line.end, words[last].end + _REACH)
    span = _trimmed(text, _chunk(text, words[first], floor, ceiling)[0], _chunk(text, words[last], floor, ceiling)[1])
    return span if span and _is_plainly_code(layout, *span) else None


def _is_plainly_code(layout: Layout, start: int, end: int) -> bool:
    """A lone word is as often a product, file type or person. An error message is not formatted a name at a time."""
    name, spans = layout.text[start:end], layout.spans_in(start, end)
    if _LONE_WORD.fullmatch(name) or is_product(name) or name.count("(") != name.count(")"):
        return False
    return not any(span.zone in _LEFT_AS_TYPED for span in spans)


def _chunk(text: str, word: Word, floor: int, ceiling: int) -> tuple[int, int]:
    """The word with all that touches it."""
    before, after = text[floor : word.start + 1].split()[-1], text[word.end - 1 : ceiling].split()[0]
    return word.start + 1 - len(before), word.end - 1 + len(after)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int] | None:
    """Without the sentence's own stops, brackets and quotation marks."""
    while start < end:
        first, last, name = text[start], text[end - 1], text[start:end]
        if last in ".,:?!" or (last == ")" and name.count(")") > name.count("(")):
            end -= 1
        elif end - start > 1 and _PARTNERS.get(first) == last:
            start, end = start + 1, end - 1
        elif first == "(" and name.count("(") > name.count(")"):
            start += 1
        else:
            return start, end
    return None
