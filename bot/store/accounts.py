"""Each editor's standing on each site, and the slots that their suggestions fill."""

from collections.abc import Iterable
from typing import Any

from bot.store.database import Store
from bot.store.records import Account, Suggestion


def get_account(store: Store, editor: str, site: str) -> Account:
    rows = store.rows("select * from accounts where editor = ? and site = ?", editor, site)
    return Account(**rows[0]) if rows else Account(editor, site)


def update_account(store: Store, editor: str, site: str, **columns: Any) -> Account:
    with store.transaction():
        store.db.table("accounts").upsert({"editor": editor, "site": site, **columns}, pk=("editor", "site"))
        return get_account(store, editor, site)


def team_ids(store: Store, site: str) -> set[int]:
    """The site's user numbers of everyone who has sent through this database."""
    return {row["user_id"] for row in store.rows("select user_id from accounts where site = ? and user_id", site)}


def save_suggestions(store: Store, site: str, suggestions: Iterable[Suggestion]) -> None:
    """Copy the site's list. It is cached and can step back in time, so a decision once seen is kept."""
    sql = """insert into suggestions
        (site, seen_at, suggestion_id, post_id, user_id, created_at, approved_at, rejected_at)
        values (?, ?, ?, ?, ?, ?, ?, ?)
        on conflict do update set seen_at = excluded.seen_at,
            approved_at = coalesce(excluded.approved_at, approved_at),
            rejected_at = coalesce(excluded.rejected_at, rejected_at)"""
    with store.transaction():
        store.conn.executemany(sql, [(site, store.clock.now(), *suggestion) for suggestion in suggestions])


def find_suggestions(store: Store, site: str, where: str, *values: Any) -> list[Suggestion]:
    sql = f"select {', '.join(Suggestion._fields)} from suggestions where site = ? and {where} order by created_at"
    return [Suggestion(**row) for row in store.rows(sql, site, *values)]


def slots_used(store: Store, account: Account) -> int:
    """The union of our records and the site's list. A post has at most one pending suggestion, so posts are counted."""
    return store.value(
        """select count(*) from (
            select post_id from proposals
            where state in ('sending', 'pending') and site = ?1 and user_id = ?2 and route = 'suggestion'
            union select post_id from suggestions
            where site = ?1 and user_id = ?2 and approved_at is null and rejected_at is null)""",
        account.site,
        account.user_id,
    )
