"""Runs every model over posts, and passes what they propose through the thresholds and the guard."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from models.assessment import DEFAULT_THRESHOLDS, Assessment, Proposer
from models.post import Kind, Post
from models.post.guard import guard


class Pipeline:
    def __init__(self, corrector: str = "tagger", device: str = "auto", weights: Path | None = None) -> None:
        self._proposers: list[Proposer] = []

    def score(self, posts: Sequence[Post], thresholds: Mapping[Kind, float] = DEFAULT_THRESHOLDS) -> list[Assessment]:
        proposals = [proposer.propose(posts) for proposer in self._proposers]
        return [
            Assessment(guard(post, (c for p in proposals for c in p[i] if c.confidence >= thresholds[c.kind])), 0.0)
            for i, post in enumerate(posts)
        ]
