"""Turning chosen changes and typed text into an edit, and holding it to the sites' rules."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from bot import drafting
from bot.config import Config, Rules
from bot.store import Edit, Proposal, SitePost, Store
from models.post import Change, Post
from models.post.pictures import lost_definitions
from models.post.summary import summarise


class Draft(NamedTuple):
    edit: Edit
    kept: frozenset[int]  # Positions of the changes that the edit holds.
    problems: list[str]  # Why the site would refuse it.


def model_post(config: Config, store: Store, post: SitePost) -> Post:
    """The post as models see it."""
    site = config.site(post.site, mathjax=post.site in store.recall("mathjax sites", ()))
    return Post(site, post.body, post.own_title, post.tags)


def stored_draft(post: Post, proposal: Proposal) -> drafting.Draft:
    """The switches and typing that give the stored edit, which holds a reviewer's choices once one has decided."""
    off = frozenset(change for at, change in enumerate(proposal.changes) if at not in proposal.kept)
    draft = drafting.Draft(post, proposal.changes, off)
    return draft.retyped("title", proposal.edit.title).retyped("body", proposal.edit.body)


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
    text = drafting.Draft(post, changes, off=frozenset(changes).difference(changes[position] for position in keep))
    if title is not None and post.title:
        text = text.retyped("title", one_line(title))
    if body is not None:
        text = text.retyped("body", body)

    if summary is None:
        summary = summary_of(config, text.kept, text.has_own_words)
    edit, kept = Edit(text.edited.title, text.edited.body, one_line(summary)), set(text.kept)
    positions = frozenset(position for position, change in enumerate(changes) if change in kept)
    return Draft(edit, positions, broken_rules(config.rules, post, edit))


def one_line(text: str) -> str:
    return " ".join(text.split())


def broken_rules(rules: Rules, post: Post, edit: Edit) -> list[str]:
    """Only what the edit touches is judged: the site has the last word on the rest."""
    problems = []
    if edit.title != post.title:
        problems += _length("title", len(edit.title), rules.min_title, rules.max_title)
    if edit.body != post.body:
        problems += _length("body", len(edit.body.strip()), rules.min_body, post.site.max_body)
        lost = lost_definitions(post, replace(post, body=edit.body)) if "]:" in post.body else []
        problems += [f"The body still refers to [{label}], but its link definition is gone." for label in lost]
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
