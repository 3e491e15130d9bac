"""The kinds of value that settings take, each as leniently as it can be read without a guess."""

import ipaddress
import re
from collections import Counter
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from models.post import site_named

LONGEST_WORD = 60


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def api_name(site: str) -> str:
    name = site_named(urlsplit(site).hostname or "" if "://" in site else site).name
    if not name.replace(".", "").replace("-", "").isalnum():
        raise ValueError(f"{site!r} is not a site's name; write it like stackoverflow or math")
    return name


def _address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address that starts with https:// or http://")
    if parts.username or parts.query or parts.fragment:
        raise ValueError("must hold no user name, query or fragment")
    return url.rstrip("/")


def _safe_for_secrets(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme == "http" and not is_loopback(parts.hostname or ""):
        raise ValueError("must use https, except on loopback: plain HTTP would expose its secrets")
    return url


def _word(word: Any) -> str:
    if not isinstance(word, str):
        raise ValueError("put this word in quotes, since YAML reads it as something else")
    word = " ".join(word.split())
    if not 0 < len(word) <= LONGEST_WORD or not word.isprintable():
        raise ValueError(f"{word[:LONGEST_WORD]!r} is not a word or phrase of 1 to {LONGEST_WORD} plain characters")
    return word


def _account(given: Any) -> int:
    """A site's own user number would name a stranger here, so only the network's address is taken."""
    found = re.fullmatch(r"(?:(?:https?://)?stackexchange\.com/users/)?([1-9]\d{0,11})(?:[/?].*)?", str(given).strip())
    if not found:
        raise ValueError(f"{given!r} is not a network account; use the number in stackexchange.com/users/NUMBER")
    return int(found[1])


def _device(name: str) -> str:
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", name):
        raise ValueError(f"{name!r} is not a device; write auto, cpu, cuda or cuda:N")
    return name


def listed(given: Any) -> Any:
    """A list reads the same without its brackets."""
    if isinstance(given, str):
        return [item.strip() for item in given.split(",") if item.strip()]
    return [] if given is None else [given] if isinstance(given, int | float) else given


def lower_keys(given: Any) -> Any:
    if given is None:  # A heading with all its lines commented out.
        return {}
    if not isinstance(given, dict):
        return given
    if twice := [key for key, times in Counter(str(key).lower() for key in given).items() if times > 1]:
        raise ValueError(f"{twice[0]} is given twice")
    return {str(key).lower(): value for key, value in given.items()}


Listed = BeforeValidator(listed)
AnyCase = BeforeValidator(lambda given: given.lower() if isinstance(given, str) else given)
AnyCaseKeys = BeforeValidator(lower_keys)
OrEmpty = BeforeValidator(lambda section: {} if section is None else section)

SiteName = Annotated[str, AfterValidator(api_name)]
AnyAddress = Annotated[str, AfterValidator(_address)]
Address = Annotated[AnyAddress, AfterValidator(_safe_for_secrets)]
Device = Annotated[str, AnyCase, AfterValidator(_device)]
Word = Annotated[str, BeforeValidator(_word)]
Words = Annotated[list[Word], Listed]
Accounts = Annotated[list[Annotated[int, BeforeValidator(_account)]], Listed]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Seconds = Annotated[float, Field(ge=0, le=366 * 86_400, strict=True)]
Count = Annotated[int, Field(ge=0, strict=True)]
Days = Annotated[Count, Field(ge=1, le=36_500)]
Port = Annotated[Count, Field(le=65_535)]
