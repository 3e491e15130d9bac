"""Turns a post's needs into hints for a person. Importing this loads no model."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from models.assessment import Need, Phrase
from models.post import Change, Kind

NEEDS = ("code_format", "text_format", "link", "image")
MET_BY = {
    Kind.CODE_BLOCK: "code_format",
    Kind.INLINE_CODE: "code_format",
    Kind.LIST: "text_format",
    Kind.IMAGE: "image",
}
# Probabilities suppose even odds, and most posts need nothing, so a hint takes more than one half.
LEAST_PROBABILITY = 0.7

_THINGS = {"code_format": "code formatting", "text_format": "a list or headings", "link": "a link", "image": "an image"}


class Hint(NamedTuple):
    need: str
    text: str
    probability: float
    phrases: list[Phrase]

    @property
    def thing(self) -> str:
        return _THINGS[self.need]


def hints(needs: Mapping[str, Need], changes: Iterable[Change] = ()) -> list[Hint]:
    """The likely needs that no change meets, likeliest first."""
    met = {MET_BY.get(change.kind) for change in changes}
    left = [
        Hint(name, f"This may want {_THINGS[name]}", *need)
        for name, need in needs.items()
        if name in _THINGS and name not in met and need.probability >= LEAST_PROBABILITY
    ]
    return sorted(left, key=lambda hint: -hint.probability)
