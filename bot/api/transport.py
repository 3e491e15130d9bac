"""HTTP to the API, within its limits. Backoffs and the quota are in the store, so they bind every process."""

import html
import json
import logging
import re
import zlib
from typing import Any

import requests
import tenacity

from bot.api.credentials import Credentials
from bot.api.errors import ErrorId, MustWait, NoAnswer, Refused
from bot.api.quota import PROBE_SECONDS, Quota, latest_quota
from bot.config import ApiSettings
from bot.store import Store

log = logging.getLogger(__name__)

READ_ATTEMPTS = 3
LONGEST_WAIT = 120  # Past this many seconds, a round gives up and a later one goes on.
_NOTICEABLE_WAIT = 5
_GAP = 0.1  # The API bans an address that makes 30 requests in a second.
_EVERY_METHOD = "*"
_UNCERTAIN = {ErrorId.DUPLICATE_REQUEST, ErrorId.INTERNAL_ERROR, ErrorId.TEMPORARILY_UNAVAILABLE}

Reply = dict[str, Any]


class Transport:
    """A method is a path as the API's docs write it, such as `posts/{ids}/revisions`. For one thread at a time."""

    def __init__(self, settings: ApiSettings, store: Store, credentials: Credentials) -> None:
        self.settings = settings
        self.credentials = credentials
        self._store = store
        self._clock = store.clock
        self._last_request = 0.0
        self._session = requests.Session()
        self._session.headers["User-Agent"] = "Copydesk"
        self._session.auth = self._authorize  # As a plain header, a .netrc file could replace it.
        self._session.trust_env = not settings.is_local  # A proxy would see the token in plain HTTP.

    @property
    def quota(self) -> Quota | None:
        return latest_quota(self._store, self.credentials.fingerprint)

    @property
    def _own_quota(self) -> str:
        return f"quota {self.credentials.fingerprint}"

    def get(self, method: str, ids: str = "", **parameters: Any) -> Reply:
        def attempt() -> Reply:
            self.wait_for(method)
            return self._request("GET", method, ids, parameters)

        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(NoAnswer),
            stop=tenacity.stop_after_attempt(READ_ATTEMPTS),
            wait=tenacity.wait_exponential(),
            sleep=self._clock.sleep,
            reraise=True,
        )(attempt)

    def post(self, method: str, ids: str, **fields: Any) -> Reply:
        """One attempt, at once or not at all: a wait would let the caller's last read go stale."""
        if (wait := self._wait_left(method)) > 0:
            raise MustWait("The API asked for a pause", wait)
        return self._request("POST", method, ids, fields | {"key": self.credentials.key or None})

    def wait_for(self, method: str) -> None:
        """Return once the method may be called, or raise `MustWait` if that is far off."""
        self._clock.sleep(min(self._last_request + _GAP - self._clock.now(), _GAP))
        while (wait := self._wait_left(method)) > 0:
            if wait > LONGEST_WAIT:
                raise MustWait("The API asked for a pause", wait)
            if wait > _NOTICEABLE_WAIT:
                log.info("Waiting %.0f seconds, as the API asked.", wait)
            self._clock.sleep(wait)

    def _wait_left(self, method: str) -> float:
        now = self._clock.now()
        if (quota := self.quota) and quota.remaining <= 0 and quota.usable_at > now:
            raise MustWait("The day's API quota is spent", quota.usable_at - now)
        binding = method, _EVERY_METHOD, self._own_quota
        return max(self._store.recall(_backoff_key(name), 0) for name in binding) - now

    def _back_off(self, method: str, seconds: float) -> None:
        self._store.raise_to(_backoff_key(method), self._clock.now() + seconds + 0.5)

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self.credentials.bearer:
            request.headers["Authorization"] = f"Bearer {self.credentials.bearer}"
        return request

    def _request(self, verb: str, method: str, ids: str, values: dict[str, Any]) -> Reply:
        self._last_request = self._clock.now()
        try:
            response = self._session.request(
                verb,
                f"{self.settings.base_url}/2.3/{method.format(ids=ids)}",
                params=values if verb == "GET" else None,
                data=values if verb == "POST" else None,
                timeout=self.settings.timeout_seconds,
                allow_redirects=False,  # A redirect could repeat a write, or carry it elsewhere.
            )
        except requests.RequestException as error:
            cause = "timed out" if isinstance(error, requests.Timeout) else f"failed ({type(error).__name__})"
            raise NoAnswer(f"The request to {self.settings.base_url} {cause}.") from None

        reply = _decode(response.content)
        if isinstance(reply.get("backoff"), int | float):
            self._back_off(method, reply["backoff"])
        if "error_id" in reply:
            raise self._error(reply)
        if not response.ok or not isinstance(reply.get("items"), list):
            if response.status_code in (403, 429):  # The firewall in front of the API.
                after = response.headers.get("Retry-After", "")
                self._back_off(_EVERY_METHOD, int(after) if after.isdecimal() else 300)
            if response.status_code == 404 and verb == "GET":
                raise Refused(ErrorId.NO_METHOD, "no_method", f"{self.settings.base_url} has no /2.3/{method}")
            raise NoAnswer(f"{self.settings.base_url} sent HTTP {response.status_code}, and not the API's JSON.")

        quota = {name: reply.get(name) for name in ("quota_remaining", "quota_max")}
        if all(isinstance(number, int) for number in quota.values()):
            call = {"credential": self.credentials.fingerprint, "method": method, "site": values.get("site")}
            self._store.insert("requests", {"at": self._clock.now(), **call, **quota})
        return reply

    def _error(self, reply: Reply) -> Refused | NoAnswer:
        message = self.credentials.redact(html.unescape(str(reply.get("error_message", ""))))
        refusal = Refused(reply["error_id"], str(reply.get("error_name", "error")), message)
        if refusal.error_id == ErrorId.THROTTLE_VIOLATION:
            stated = re.search(r"(\d+) seconds", message)
            seconds = int(stated[1]) if stated else 60
            # A ban on the address lasts minutes. A longer wait is a spent quota, and another key or token has its own.
            self._back_off(self._own_quota if seconds > PROBE_SECONDS else _EVERY_METHOD, seconds)
        return NoAnswer(str(refusal)) if refusal.error_id in _UNCERTAIN else refusal


def _backoff_key(method: str) -> str:
    return f"backoff {method.removesuffix('/{ids}')}"


def _decode(content: bytes) -> Reply:
    """The reply's object, or an empty one. The API always compresses, and proxies may drop the header that says so."""
    try:
        if content.startswith((b"\x1f\x8b", b"\x78")):
            content = zlib.decompress(content, wbits=47)
        reply = json.loads(content)
    except (zlib.error, ValueError, RecursionError):
        return {}
    return reply if isinstance(reply, dict) else {}
