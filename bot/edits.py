"""Turning chosen changes and typed text into an edit, and holding it to the sites' rules."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from bot.config import Config, Rules
from bot.store import Edit, SitePost, Store
from models.post import Change, Field, Post
from models.post.summary import summarise


class Draft(NamedTuple):
    edit: Edit
    kept: frozenset[int]  # Positions of the changes that the edit holds.
    problems: list[str]  # Why the site would refuse it.


def model_post(config: Config, store: Store, post: SitePost) -> Post:
    """The post as models see it."""
    site = config.site(post.site, mathjax=post.site in store.recall("mathjax sites", ()))
    return Post(site, post.body, post.own_title, post.tags)


def compose(
    config: Config,
    post: Post,
    changes: Sequence[Change],
    keep: Collection[int],
    title: str | None = None,
    body: str | None = None,
    summary: str | None = None,
) -> Draft:
    """The edit made of the changes at the positions in `keep`. Typed text takes the place of what they would give."""
    applied = post.edited(changes[position] for position in keep)
    title = applied.title if title is None or not post.title or title == applied.title else " ".join(title.split())
    body = applied.body if body is None else _with_line_ends_of(applied.body, body)

    kept = frozenset(
        _survivors(changes, keep, "title", applied.title, title) + _survivors(changes, keep, "body", applied.body, body)
    )
    if summary is None:
        summary = summary_of(
            config, [changes[at] for at in sorted(kept)], (title, body) != (applied.title, applied.body)
        )
    edit = Edit(title, body, " ".join(summary.split()))
    return Draft(edit, kept, broken_rules(config.rules, post, edit))


def broken_rules(rules: Rules, post: Post, edit: Edit) -> list[str]:
    """Only what the edit touches is judged: the site has the last word on the rest."""
    problems = []
    if edit.title != post.title:
        problems += _length("title", len(edit.title), rules.min_title, rules.max_title)
    if edit.body != post.body:
        problems += _length("body", len(edit.body.strip()), rules.min_body, post.site.max_body)
    problems += _length("summary", len(edit.summary), rules.min_summary, rules.max_summary)

    if edit.title == post.title:
        before, after = "".join(post.body.split()), "".join(edit.body.split())
        changed = Levenshtein.distance(before, after, score_cutoff=rules.least_change)
        if edit.body == post.body:
            problems.append("The edit changes nothing.")
        elif changed < rules.least_change:
            problems.append(
                f"The site wants {rules.least_change} or more characters changed, spaces aside; this changes {changed}."
            )
    return problems


def _length(name: str, length: int, least: int, most: int) -> list[str]:
    if least <= length <= most:
        return []
    return [f"The {name} has {length:,} characters; the site wants {least:,} to {most:,}."]


def _with_line_ends_of(model: str, typed: str) -> str:
    """Browsers and editors rewrite line ends, which is no edit."""
    typed = typed.replace("\r\n", "\n")
    if typed == model.replace("\r\n", "\n"):
        return model
    return typed.replace("\n", "\r\n") if "\r\n" in model else typed


def _survivors(changes: Sequence[Change], keep: Collection[int], field: Field, applied: str, typed: str) -> list[int]:
    """The chosen changes that typing left alone, along with the character on each side of them."""
    chosen = [position for position in sorted(set(keep)) if changes[position].field == field]
    if typed == applied:
        return chosen

    untouched = Levenshtein.opcodes(f"\0{applied}\0", f"\0{typed}\0").as_matching_blocks()
    survivors, shift = [], 0
    for position in chosen:
        change = changes[position]
        start = change.start + shift
        block = untouched[max(bisect_right(untouched, start, key=lambda block: block.a) - 1, 0)]
        if block.a <= start and start + len(change.replacement) + 2 <= block.a + block.size:
            survivors.append(position)
        shift += len(change.replacement) - (change.end - change.start)
    return survivors


def summary_of(config: Config, changes: list[Change], typed: bool) -> str:
    parts = [summarise(changes)] if changes else []
    if typed:
        parts.append("made other edits by hand" if parts else "Edited by hand")
    disclosure = config.submit.disclosure
    room = config.rules.max_summary - len(disclosure) - 1
    text = "; ".join(parts)
    if len(text) > room:
        text = text[: room - 1].rsplit(" ", 1)[0] + "…"
    return f"{text} {disclosure}"
