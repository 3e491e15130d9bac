"""The people on the practice site, who post, edit, close, delete and review, and its reads, which lag behind them."""

from collections import defaultdict, deque
from contextlib import contextmanager
from typing import NamedTuple

from bot.practice import PracticeSite
from bot.practice.site import NEIGHBOUR, Text
from models.post import Post, site_named
from tests.faults.timeline import MINUTE
from tests.support import FAULTY, FIXED, TITLE

SITES = ["stackoverflow", "cooking"]
LAG = 60  # The most seconds by which a read is behind.
GRACE = 300

_MISHAPS = ["edited", "retagged", "closed", "locked", "deleted", "given another's suggestion"]
_WHILE_APPROVED = [f"post {what} once approved" for what in _MISHAPS]
_QUESTION_CLOSED = "question closed over an approved answer"
_RACE = "post edited just before the POST"
_SILENT_RACE = "post edited just before the POST, within a grace period"
_BY_HAND = "suggestions made by hand"
FAULTS = [*_WHILE_APPROVED, _QUESTION_CLOSED, _RACE, _SILENT_RACE, _BY_HAND]
BURST = "more than a page of posts at once"
_BETWEEN_PAGES = "post deleted between pages"


class Version(NamedTuple):
    at: float
    text: Text


class Community:
    def __init__(self, timeline, plan, editors):
        self._timeline, self._plan, self._chance = timeline, plan, plan.chance
        self._editors = editors
        self.site = PracticeSite(timeline)
        self.site.sites += SITES
        self.site.pending_limit = 99  # So that only the bot stands between an account and its sixth.
        self.site.quota = 1_000_000
        self.versions = defaultdict(list)  # By post: each text that it had, but for those that the bot sent.
        self.barred_at = {}  # By post: since when it is closed, locked or deleted.
        self.taken = set()  # Posts that have had a suggestion which is not the bot's.
        self.by_hand = set()  # The ids of those suggestions.
        self._recent = deque()  # When a record changed, the record, and its fields before.
        plan.struck[_BETWEEN_PAGES] = 0

    def keep_posting(self):
        while not self._plan.calm:
            is_question, is_faulty = self._chance.random() < 0.6, self._chance.random() < 0.3
            post = self._publish(self._chance.choice(SITES), is_question, is_faulty)
            is_wanted = is_faulty and not self._plan.struck[_SILENT_RACE]  # That fault has few chances otherwise.
            if self._chance.random() < (0.7 if is_wanted else 0.2):  # Its author comes back, about when it is polled.
                self._timeline.later(GRACE + self._chance.uniform(-10, 30), self._befall, post, "edited")
            if self._chance.random() < 0.05:
                self._timeline.later(self._chance.uniform(0, 900), self._befall, post, self._chance.choice(_MISHAPS))
            self._suggest_by_hand()
            yield self._timeline.idle(self._chance.expovariate(1 / 6))

    def burst(self):
        for number in range(130):
            self._publish(SITES[0], is_question=True, is_faulty=False, age=13 - number / 10)

    def review_all(self):
        for suggestion in self.site.pending():
            self._review(suggestion)

    def between_pages(self, post):
        if not (self._plan.calm or post.deleted):
            self._plan.struck[_BETWEEN_PAGES] += 1
            self._befall(post, "deleted")

    def after_approval(self, post):
        if post.question and self._plan.strikes(_QUESTION_CLOSED, odds=0.3):
            self._befall(post.question, "closed")
        elif fault := self._plan.one_of(_WHILE_APPROVED[:: 1 if post.type == "question" else 3], odds=0.3):
            self._befall(post, _MISHAPS[_WHILE_APPROVED.index(fault)])

    @contextmanager
    def edited_through_api(self, post):
        """Round a POST. Yields the text that it lands on."""
        last = post.revisions[-1]
        in_grace = last.user == post.revisions[0].user and self.site.now() - last.at < GRACE
        if self._plan.strikes(_SILENT_RACE) if in_grace else self._plan.strikes(_RACE, odds=0.3):
            self._befall(post, "edited")
        before = len(self.site.suggestions)
        self._will_change(post)
        yield post.text
        for suggestion in self.site.suggestions[before:]:
            self._review_later(suggestion)

    @contextmanager
    def as_of(self, seconds_ago):
        """Turn the site back for the length of the block. Yields whether that changed anything."""
        then, suggestions = self._timeline.now() - seconds_ago, self.site.suggestions
        undone = [(record, vars(record), before) for at, record, before in reversed(self._recent) if at > then]
        for record, _, before in undone:
            record.__dict__ = before
        if seconds_ago:
            self.site.suggestions = [suggestion for suggestion in suggestions if suggestion.at <= then]
        yield bool(undone)
        self.site.suggestions = suggestions
        for record, present, _ in undone:
            record.__dict__ = present

    def _publish(self, site, is_question, is_faulty, age=0):
        body = f"{FAULTY if is_faulty else FIXED}\r\n\r\nThe list has {len(self.site.posts)} dates & times."
        title, tags = (TITLE, ("python", "c++")) if is_question else ("", ())
        post = self.site.publish(Post(site_named(site), body, title, tags), age)
        self._will_change(post, deleted=True)  # To a read that lags, it isn't there yet.
        self.versions[post.id].append(Version(self._timeline.now(), post.text))
        if post.question and post.question.id in self.barred_at:
            post.question = None
        self._plan.reach(len(self.site.posts))
        return post

    def _befall(self, post, mishap):
        if post.deleted:
            return
        self._will_change(post)
        if mishap in ("edited", "retagged"):
            more = f" Take {len(self.versions[post.id])}."
            retag = mishap == "retagged" and post.type == "question"
            change = {"tags": (*post.text.tags, "rust")} if retag else {"body": post.text.body + more}
            self.site.edit(post, post.text._replace(**change), NEIGHBOUR if retag else post.revisions[0].user)
            self.versions[post.id].append(Version(self._timeline.now(), post.text))
        elif mishap == "given another's suggestion":
            self._suggest(post, NEIGHBOUR)
        else:
            closes = mishap == "closed" and post.type == "question"
            setattr(post, "closed_at" if closes else "locked_at" if mishap == "locked" else "deleted", self.site.now())
            self.barred_at.setdefault(post.id, self._timeline.now())

    def _suggest_by_hand(self):
        """An editor fills their free slots on one site, with posts whose authors have moved on."""
        if not self._plan.armed[_BY_HAND]:
            return
        user, site = self._chance.choice(self._editors), self._chance.choice(SITES)
        old = [post for post in self.site.posts_on(site) if post.revisions[0].at < self.site.now() - GRACE - MINUTE]
        posts = [
            post for post in old[-20:] if post.revisions[0].text.body.startswith(FIXED) and post.id not in self.taken
        ]
        free = 5 - len(self.site.pending(site, user))
        if 2 <= free <= len(posts) and self._plan.strikes(_BY_HAND):
            for post in posts[-free:]:
                self._suggest(post, user)

    def _suggest(self, post, user):
        if not (post.locked_at or self.site.pending(post=post)):
            self._will_change(post)
            text = post.text._replace(body=f"{post.text.body} It is in the manual.")
            suggestion = self.site.suggest(post, text, user, "Said where to look")
            self.taken.add(post.id), self.by_hand.add(suggestion.id)
            self._timeline.start(self._review_slowly(suggestion))

    def _review_slowly(self, suggestion):
        """A lull counts for little, so that the suggestion still fills its slot when the bots are back."""
        for _ in range(25):
            yield self._timeline.idle(MINUTE)
        self._review(suggestion)

    def _review_later(self, suggestion):
        minutes = self._chance.choice([0.1, 2, 8, 15, 25]) * self._chance.uniform(0.5, 1)
        self._timeline.later(minutes * MINUTE, self._review, suggestion)

    def _review(self, suggestion):
        post = suggestion.post
        if suggestion.pending and not post.deleted:
            self._will_change(post)
            self.site.decide(suggestion, accept=self._chance.random() < 0.85)
            if suggestion.approved_at and suggestion.id in self.by_hand:
                self.versions[post.id].append(Version(self._timeline.now(), post.text))

    def _will_change(self, post, **before):
        now = self._timeline.now()
        while self._recent and self._recent[0][0] < now - LAG:
            self._recent.popleft()
        self._recent.append((now, post, vars(post) | {"revisions": list(post.revisions)} | before))
        self._recent += [(now, suggestion, dict(vars(suggestion))) for suggestion in self.site.pending(post=post)]
