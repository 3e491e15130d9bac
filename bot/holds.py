"""Reasons of Copydesk's own to send nothing: an admin's pause, and an editor's nearness to a ban."""

from typing import NamedTuple

from bot.clock import DAY
from bot.config import Config
from bot.labels import counted
from bot.store import LOCAL_EDITOR, Store
from bot.store.accounts import slots_used
from bot.store.editors import name_of
from bot.store.records import Account

PAUSE = "paused"


class Pause(NamedTuple):
    actor: str
    at: float


class Standing(NamedTuple):
    """An account's suggestions on one site, those made by hand included, over the days that count towards a ban."""

    accepted: int
    rejected: int
    pending: int

    @property
    def strikes(self) -> float:
        return self.rejected - self.accepted / 3


def pause_of(store: Store) -> Pause | None:
    stored = store.recall(PAUSE)
    return stored and Pause(*stored)


def standing_of(config: Config, store: Store, account: Account) -> Standing:
    sql = """select count(*) filter (where approved_at > ifnull(rejected_at, 0)),
            count(*) filter (where rejected_at >= ifnull(approved_at, 0))
        from suggestions where site = ?1 and user_id = ?2 and (approved_at > ?3 or rejected_at > ?3)"""
    since = store.clock.now() - config.rules.ban_days * DAY
    accepted, rejected = store.conn.execute(sql, (account.site, account.user_id, since)).fetchone()
    return Standing(accepted, rejected, slots_used(store, account))


def why_held(config: Config, store: Store, account: Account) -> str:
    """Empty if an edit may be sent."""
    if pause := pause_of(store):
        by = "" if pause.actor == LOCAL_EDITOR else f" by {name_of(store, pause.actor)}"
        return f"All sending was paused{by}. Approved edits wait until it is resumed."
    return nearness_to_ban(config, store, account)


def nearness_to_ban(config: Config, store: Store, account: Account) -> str:
    """Once rejections begin to gather, nothing is sent that could bring the ban, were all pending edits rejected."""
    standing, rules = standing_of(config, store, account), config.rules
    if account.privileged or standing.strikes < config.submit.careful_from:
        return ""
    if standing.strikes + standing.pending + 1 < rules.ban_strikes:
        return ""
    return (
        f"Sending is paused to keep you from an edit ban. In the last {counted(rules.ban_days, 'day')} the site "
        f"rejected {standing.rejected} of your edits and accepted {standing.accepted}, with {standing.pending} still "
        f"pending. Sites ban an editor once rejections, less a third of acceptances, reach {rules.ban_strikes}. "
        "Sending resumes by itself as edits are accepted or the rejections grow old. Meanwhile, read the reviewers' "
        "reasons on the site."
    )
