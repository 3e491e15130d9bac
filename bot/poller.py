"""Reading new posts into the store, without missing or doubling one."""

import logging

from bot.api import Api, ApiFailure
from bot.api.items import Fetched
from bot.api.lag import may_be_outdated
from bot.api.quota import PROBE_SECONDS
from bot.clock import DAY
from bot.config import Config
from bot.rounds import Round
from bot.store import PostStatus, State, Store
from bot.store.posts import save_post, stored_post
from bot.store.proposals import find_proposals, move
from bot.store.records import PostType

log = logging.getLogger(__name__)


class Poller:
    def __init__(self, config: Config, store: Store, api: Api) -> None:
        self._config = config
        self._store = store
        self._api = api
        self._post_types: tuple[PostType, ...] = ("question", "answer") if config.poll.answers else ("question",)

    def poll(self, site: str, done: Round) -> None:
        """A fault is recorded and not raised, so that the posts read before it are still scored."""
        with done.despite_faults(site):
            for post_type in self._post_types:
                self._poll(site, post_type, done)
            self._store.remember("last poll", self._store.clock.now())

    def interval(self) -> float:
        """The seconds until the next round, paced to the quota."""
        settings, quota = self._config.poll, self._api.transport.quota
        requests = len(self._config.sites) * (len(self._post_types) + 1)  # The last asks for pending suggestions.
        return max(settings.interval_seconds, quota.interval(requests, settings.quota_reserve) if quota else 0)

    def learn_sites(self) -> None:
        """Ask daily which sites have MathJax, so that formulas are safe on a site newer than the shipped facts."""
        now = self._store.clock.now()
        if now < self._store.recall("sites due", 0):
            return
        try:
            self._store.remember("mathjax sites", self._api.mathjax_sites())
            self._store.remember("sites due", now + DAY)
        except ApiFailure as failure:
            self._store.remember("sites due", now + PROBE_SECONDS)
            log.info("Using the shipped site facts for now. %s", failure)

    def _poll(self, site: str, post_type: PostType, done: Round) -> None:
        """Posts in their grace period are not asked for, so each is first read when it may be scored."""
        settings, now = self._config.poll, self._store.clock.now()
        start, cursor = f"start {site} {post_type}", f"cursor {site} {post_type}"
        if self._store.recall(start) is None:
            self._store.remember(start, int(now - settings.lookback_seconds))

        since = max(self._store.recall(start), int(self._store.recall(cursor, 0) - settings.overlap_seconds))
        since = max(since, int(now - max(settings.catch_up_seconds, settings.lookback_seconds)))
        until = int(now - settings.grace_seconds)
        if since > until:
            return
        for page in self._api.new_posts(site, post_type, since, until):
            with self._store.transaction():
                done.counts["seen"] += sum(self._take(fetched) for fetched in page)
                if page:  # The site's own dates move the cursor, so a wrong clock here skips nothing.
                    self._store.raise_to(cursor, max(fetched.post.created_at for fetched in page))

    def _take(self, fetched: Fetched) -> bool:
        """Store a post, and say whether it is new. One that has changed is scored again, unless its edit is settled."""
        post, obstacle = fetched.post, fetched.obstacle
        known = stored_post(self._store, post.site, post.post_id)
        if known:
            old, status = known
            is_no_news = old.reads_like(post) or may_be_outdated(post, old, self._store.clock.now())
            if status is PostStatus.UNAVAILABLE or (is_no_news and not obstacle):
                return False
            where = "site = ? and post_id = ? and state != 'stale'"
            proposals = find_proposals(self._store, where, post.site, post.post_id)
            if not all(proposal.is_unsent for proposal in proposals):
                return False
            for proposal in proposals:
                move(self._store, proposal, State.STALE, note=f"The post was {obstacle or 'edited'}.")

        save_post(self._store, post, PostStatus.UNAVAILABLE if obstacle else PostStatus.WAITING)
        return known is None
