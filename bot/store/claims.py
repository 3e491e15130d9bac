"""Who has which queued proposal open, so that two people never do the same post."""

from bot.store.database import Store


def holders(store: Store) -> dict[int, str]:
    """The editor of each claim that still runs, by proposal."""
    return dict(store.conn.execute("select proposal_id, editor from claims where ends_at > ?", [store.clock.now()]))


def claim(store: Store, proposal_id: int, editor: str, seconds: float) -> str:
    """Take or prolong the claim, unless it is another's. Returns who has it."""
    now = store.clock.now()
    recent = "select 1 from claims where proposal_id = ? and editor = ? and ends_at > ?"
    if store.value(recent, proposal_id, editor, now + 0.9 * seconds):  # Typing asks often, and need not write.
        return editor
    with store.transaction():
        holder = holders(store).get(proposal_id, editor)
        if holder == editor:
            store.conn.execute("delete from claims where ends_at <= ?", [now])
            store.conn.execute("replace into claims values (?, ?, ?)", (proposal_id, editor, now + seconds))
        return holder


def release(store: Store, proposal_id: int, editor: str) -> None:
    store.conn.execute("delete from claims where proposal_id = ? and editor = ?", (proposal_id, editor))


def release_all(store: Store, editor: str) -> None:
    store.conn.execute("delete from claims where editor = ?", [editor])
