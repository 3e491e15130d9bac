"""Models for a scoring process to import, which fail on cue."""

import os

from bot.scoring import ScorerUnavailable
from models.assessment import DEFAULT_THRESHOLDS
from tests.support import TypoScorer


class Fragile(TypoScorer):
    """CRASH ends the process. After WEDGE nothing works, as when a GPU is lost."""

    wedged = False

    def describe(self):
        self.score([])
        return "typos"

    def score(self, posts, thresholds=DEFAULT_THRESHOLDS):
        if any("CRASH" in post.body for post in posts):
            os._exit(1)
        self.wedged |= any("WEDGE" in post.body for post in posts)
        if self.wedged:
            raise ScorerUnavailable("The device is lost.")
        return super().score(posts, thresholds)
