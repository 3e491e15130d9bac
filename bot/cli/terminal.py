"""Posts and their changes, drawn in a terminal. A post's text is never read as markup or as an escape sequence."""

import re
from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console
from rich.text import Text

from bot.cli.plain import inert
from models.assessment import Need
from models.post import Change, Field, Post

console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)

_Piece = tuple[str, str]  # What goes, and what comes. Where they are equal, nothing changes.


def say(text: str = "", style: str = "") -> None:
    console.print(Text(inert(text), style))


def show_changes(post: Post, changes: Sequence[Change]) -> None:
    """The post with the changes marked in it."""
    _show(_pieces(post, "title", changes), _pieces(post, "body", changes))


def show_typed(post: Post, title: str, body: str) -> None:
    """The post with its differences from a typed version marked, word by word."""
    _show(_word_pieces(post.title, title), _word_pieces(post.body, body))


def list_changes(post: Post, changes: Sequence[Change], left_out: Iterable[int] = ()) -> None:
    left_out = set(left_out)
    for position, change in enumerate(changes):
        old = post.text(change.field)[change.start : change.end]
        what = f"{brief(old)} → {brief(change.replacement)}"
        line = f"{position + 1:3}. {what}  {change.reason} ({change.kind}, {change.confidence:.0%})"
        say(*((f"{line} [left out]", "dim") if position in left_out else (line, "")))


def list_hints(post: Post, needs: Mapping[str, Need], changes: Sequence[Change]) -> None:
    from models.edit_types.hints import hints

    for hint in hints(needs, changes):
        phrases = ", ".join(brief(post.body[phrase.start : phrase.end]) for phrase in hint.phrases[:3])
        say(f"Hint: {hint.text.rstrip('.')} ({hint.probability:.0%}){phrases and ': '}{phrases}", "yellow")


def _show(title: list[_Piece], body: list[_Piece]) -> None:
    if any(old or new for old, new in title):
        console.print(_marked(title), style="bold", end="\n\n")
    console.print(_marked(body), end="\n\n")


def _marked(pieces: list[_Piece]) -> Text:
    """Brackets mark the changes too, since colour is lost in a pipe and a coloured space is invisible."""
    text = Text()
    for old, new in pieces:
        if old == new:
            text.append(inert(old))
        else:
            text.append(old and f"[-{inert(old)}-]", "red").append(new and f"{{+{inert(new)}+}}", "green")
    text.rstrip()
    return text


def _pieces(post: Post, field: Field, changes: Sequence[Change]) -> list[_Piece]:
    text, pieces, cursor = post.text(field), [], 0
    for change in changes:
        if change.field == field:
            pieces += [(text[cursor : change.start],) * 2, (text[change.start : change.end], change.replacement)]
            cursor = change.end
    return [*pieces, (text[cursor:], text[cursor:])]


def _word_pieces(before: str, after: str) -> list[_Piece]:
    from rapidfuzz.distance import Levenshtein

    old, new = (re.findall(r"\w+|\s+|.", text) for text in (before, after))
    return [
        ("".join(old[step.src_start : step.src_end]), "".join(new[step.dest_start : step.dest_end]))
        for step in Levenshtein.opcodes(old, new)
    ]


def brief(text: str, most: int = 40) -> str:
    text = re.sub(r"\r\n?|\n", "⏎", text)
    return f'"{text if len(text) <= most else text[: most - 1] + "…"}"'
