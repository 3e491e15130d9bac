"""What the bot knows: posts, proposals, accounts and the log of events."""

from bot.store.database import Store, StoreError
from bot.store.proposals import IllegalMove, NoSuchProposal
from bot.store.records import LOCAL_EDITOR, Edit, Event, PostStatus, Proposal, SitePost, State

__all__ = [
    "LOCAL_EDITOR",
    "Edit",
    "Event",
    "IllegalMove",
    "NoSuchProposal",
    "PostStatus",
    "Proposal",
    "SitePost",
    "State",
    "Store",
    "StoreError",
]
