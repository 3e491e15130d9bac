"""The small facts that outlast a process, such as cursors and backoffs: every key of the `memory` table, and its type.

The names are stored, so a released one never changes. Times are Unix seconds.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

Value = TypeVar("Value")


@dataclass(frozen=True)
class Key(Generic[Value]):
    """Names one value for `Store.get` and `Store.put`. A name with `{}` in it is filled in by `of`."""

    name: str
    default: Value
    decode: Callable[[Any], Value] = lambda stored: stored  # From what JSON gives back.

    def of(self, *parts: str) -> "Key[Value]":
        return replace(self, name=self.name.format(*parts))

    @property
    def glob(self) -> str:
        return self.name.replace("{}", "*")


class TimeAnchor(NamedTuple):
    """The API's time at one reading of the monotonic clock."""

    time: float
    monotonic: float
    boot: str
    confirmed_at: float  # When the API last replied.


class Pause(NamedTuple):
    """Who stopped all sending, and when."""

    actor: str
    at: float


class LastRefusal(NamedTuple):
    """A refusal of unknown cause, since which the site has taken none of the account's edits."""

    message: str
    proposal_id: int
    of_account: bool


class BotRun(NamedTuple):
    """The latest `copydesk run`, unless cron has taken over since."""

    started_at: float
    stopped_at: float | None = None  # None while it runs, and if it was killed.


class Polling(NamedTuple):
    """One site's."""

    ok_at: float | None = None  # The end of the latest round that read and scored every new post.
    fault: str = ""  # What went wrong in the latest round.
    credential: str = ""  # The fingerprint of what it drew its quota from.
    interval: float = 0


class TagReading(NamedTuple):
    """How much of one site's list of tags is in the store."""

    at: float = 0  # When its commonest were read.
    is_whole: bool = False
    searches: tuple[tuple[str, bool], ...] = ()  # Since then: each text, and whether all the tags that hold it came.

    @classmethod
    def decode(cls, stored: list[Any]) -> "TagReading":
        return cls(stored[0], stored[1], tuple(map(tuple, stored[2])))


class Readiness(NamedTuple):
    ready: bool | None  # None if the models were not asked.
    text: str  # What scores and where, or why nothing does.


# The API.
API_TIME = Key[TimeAnchor | None]("api time", None, TimeAnchor._make)
BACKOFF_ENDS = Key[float]("backoff {}", 0)  # By method.
TURN_ENDS = Key[float]("turn {}", 0)  # By method.
QUOTA_BEGAN = Key[float | None]("quota began {}", None)  # By credential.
FILTER = Key[tuple[str, bool] | None]("filter {} {}", None, tuple)  # By address and fields: name, and if it escapes.

# Intake.
POLL_START = Key[int | None]("start {} {}", None)  # By site and post type. No older post is fetched.
POLL_CURSOR = Key[float]("cursor {} {}", 0)  # By site and post type: the date of the newest post.
LAST_POLL = Key[float | None]("last poll", None)
LAST_RECHECK = Key[float | None]("last recheck {}", None)  # By site.
MATHJAX_SITES = Key[list[str]]("mathjax sites", [])
SITES_DUE = Key[float]("sites due", 0)  # When to ask for `MATHJAX_SITES` again.
TAG_READING = Key[TagReading]("tags read {}", TagReading(), TagReading.decode)  # By site.
TAGS_DUE = Key[float]("tags due {}", 0)  # By site: when to read its list again.
IMAGE_HOSTS = Key[dict[str, Any]]("image hosts", {})  # This and the next are unpacked by `store.pictures`.
PICTURE_RETRIES = Key[list[Any]]("picture retries", [])
SECOND_READER_NOTICE = Key[str]("pictures notice", "")  # Why it is not at work.

# The settings.
LOGGED_SETTINGS = Key[list[tuple[str, str | None, Any]]]("settings as logged", [])  # Name, site and value.
REFILTERED_UNDER = Key[str | None]("queue sifted under", None)  # A hash of the settings.
RECONSIDERED_UNDER = Key[str | None]("{} reconsidered under", None)  # The same, by site.
REFILTER_DUE = Key[list[int]]("refilter due", [])  # Proposals that are not yet in step with those settings.

# The desk.
USERSCRIPT_KEYS = Key[list[str]]("userscript keys {}", [])  # By editor: their hashes, oldest first.

# Sending.
PAUSED = Key[Pause | None]("paused", None, Pause._make)
LAST_WRITE = Key[float]("last write {}", 0)  # By editor.
LAST_DIRECT_EDIT = Key[float]("last direct edit {}", 0)  # By editor.
LAST_REFUSAL = Key[LastRefusal | None]("refusal {} {}", None, LastRefusal._make)  # By editor and site.

# Reports and retention.
LAST_REPORTED = Key[str | None]("reported {}", None)  # By site: an ISO date.
KEPT_FROM = Key[float]("kept from {}", 0)  # By site: retention has deleted some of the rows before this time.
LAST_PRUNING = Key[dict[str, Any] | None]("pruned", None)  # Its day and settings.
IS_PRACTICE = Key[bool]("practice", False)  # The store holds invented history.

# What a running bot tells `copydesk status`, and its operator.
LATEST_RUN = Key[BotRun | None]("run", None, BotRun._make)
POLLING = Key[Polling]("polling {}", Polling(), lambda stored: Polling(*stored))  # By site.
MODELS = Key[Readiness | None]("models", None, Readiness._make)
FAILED_CHORES = Key[dict[str, tuple[float, str]]]("failed chores", {})  # When, and the fault.
TOKEN_IN_ENVIRONMENT = Key[bool]("token in the environment", False)
POLICY_NOTICE_SHOWN = Key[bool]("policy notice shown", False)

# What `ApiClock` mends after a clock that ran ahead: dates in the past, with their JSON paths, and ends of waits.
PAST_DATES: dict[str, str] = {
    **{key.glob: "$" for key in (LAST_POLL, LAST_RECHECK, LAST_WRITE, LAST_DIRECT_EDIT, QUOTA_BEGAN)},
    POLLING.glob: "$[0]",
    LATEST_RUN.glob: "$[0]",
    PAUSED.glob: "$[1]",
}
ENDS_OF_WAITS = [key.glob for key in (BACKOFF_ENDS, TURN_ENDS, SITES_DUE, TAGS_DUE)]
