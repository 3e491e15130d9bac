"""The settings, their defaults, and reading them from YAML. config.yaml explains each one."""

import difflib
import ipaddress
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

import platformdirs
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from ruamel.yaml import YAML, YAMLError

from bot.errors import CopydeskError
from models.assessment import DEFAULT_THRESHOLDS
from models.post import Kind, Site, site_named


class ConfigError(CopydeskError):
    pass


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


SiteName = Annotated[str, AfterValidator(api_name)]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Seconds = Annotated[float, Field(ge=0, le=366 * 86_400, strict=True)]
Count = Annotated[int, Field(ge=0, strict=True)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, values: Any) -> Any:
        if values is None:  # A heading with all its lines commented out.
            return {}
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                close = difflib.get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown key {key}; {hint}")
        return values


class ApiSettings(Section):
    base_url: str = "https://api.stackexchange.com"
    timeout_seconds: Annotated[Seconds, Field(gt=0, le=120)] = 30

    @field_validator("base_url")
    @classmethod
    def _keeps_the_token_safe(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be an address like https://api.stackexchange.com")
        if parts.username or parts.query or parts.fragment:
            raise ValueError("must hold no user name, query or fragment")
        if parts.scheme == "http" and not is_loopback(parts.hostname):
            raise ValueError("must use https, except on loopback: plain HTTP would expose the access token")
        return url.rstrip("/").removesuffix("/2.3")

    @property
    def is_local(self) -> bool:
        return is_loopback(urlsplit(self.base_url).hostname or "")


class PollSettings(Section):
    answers: bool = True
    interval_seconds: Annotated[Seconds, Field(gt=0)] = 60
    grace_seconds: Seconds = 300
    overlap_seconds: Seconds = 360
    lookback_seconds: Seconds = 3600
    catch_up_seconds: Seconds = 259_200
    quota_reserve: Annotated[Share, Field(lt=1)] = 0.2


class ScoringSettings(Section):
    corrector: Literal["tagger", "recurrent"] = "tagger"
    device: Annotated[str, Field(pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")] = "auto"
    weights: Path | None = None
    least_importance: Share = 0.2
    thresholds: dict[Kind, Share] = dict(DEFAULT_THRESHOLDS)

    @field_validator("thresholds", mode="before")
    @classmethod
    def _fill_in_other_kinds(cls, given: Any) -> Any:
        return {**DEFAULT_THRESHOLDS, **(given or {})} if isinstance(given, dict | None) else given


class PictureSettings(Section):
    enabled: bool = True
    hosts: list[str] = ["i.sstatic.net", "i.stack.imgur.com"]
    timeout_seconds: Annotated[Seconds, Field(gt=0, le=120)] = 10
    max_bytes: Count = 10_000_000
    max_pixels: Annotated[Count, Field(le=80_000_000)] = 16_000_000
    max_per_post: Count = 10
    second_reader: Annotated[str, Field(min_length=1)] | None = "ibm-granite/granite-docling-258M"
    patience_seconds: Seconds = 900

    @field_validator("hosts")
    @classmethod
    def _are_hosts(cls, hosts: list[str]) -> list[str]:
        names = [re.sub(r"^https?://|/$", "", host.strip().lower()) for host in hosts]
        for name in names:
            if not re.fullmatch(r"([a-z\d.-]+|\[[\da-f:]+\])(:\d+)?", name):
                raise ValueError(f"{name!r} is not a host's name; write it like i.sstatic.net")
        return names


class SubmitSettings(Section):
    max_pending: Annotated[Count, Field(ge=1, le=20)] = 5
    direct: bool = False
    interval_seconds: Annotated[Seconds, Field(gt=0)] = 60
    outcome_interval_seconds: Seconds = 300
    undo_seconds: Seconds = 15
    queue_full_seconds: Seconds = 600
    disclosure: Annotated[str, Field(max_length=100)] = "(tool-assisted, reviewed by me)"


class Rules(Section):
    least_change: Count = 6
    min_title: Count = 15
    max_title: Count = 150
    min_body: Count = 30
    min_summary: Count = 10
    max_summary: Count = 300


class SiteFacts(Section):
    """Only the keys that are given take the place of the shipped facts."""

    math_delimiter: Literal["$", "\\$"] | None = None
    english: bool = True
    programming: bool = False
    max_body: Count = 30_000


class ReportSettings(Section):
    time_zone: str = "UTC"
    folder: Path | None = None
    catch_up_days: Count = 366

    @field_validator("time_zone")
    @classmethod
    def _is_a_zone(cls, given: str) -> str:
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(given).key
        zones, name = {zone.lower(): zone for zone in available_timezones()}, given.strip().replace(" ", "_").lower()
        if name in zones:
            return zones[name]
        close = difflib.get_close_matches(name, zones, n=1, cutoff=0.8)
        hint = f"did you mean {zones[close[0]]}?" if close else "write it like Europe/Berlin"
        raise ValueError(f"{given!r} is not a time zone; {hint}")

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class DeskSettings(Section):
    host: str = "127.0.0.1"
    port: Annotated[Count, Field(le=65_535)] = 8484

    @field_validator("host")
    @classmethod
    def _is_loopback(cls, host: str) -> str:
        if not is_loopback(host):
            raise ValueError("must be a loopback address, since the desk has no sign-in")
        return host


class Config(Section):
    sites: Annotated[list[SiteName], Field(min_length=1)] = ["stackoverflow"]
    database: Path | None = None
    api: ApiSettings = Field(default_factory=ApiSettings)
    poll: PollSettings = Field(default_factory=PollSettings)
    scoring: ScoringSettings = Field(default_factory=ScoringSettings)
    pictures: PictureSettings = Field(default_factory=PictureSettings)
    submit: SubmitSettings = Field(default_factory=SubmitSettings)
    rules: Rules = Field(default_factory=Rules)
    site_facts: dict[SiteName, SiteFacts] = {}
    reports: ReportSettings = Field(default_factory=ReportSettings)
    desk: DeskSettings = Field(default_factory=DeskSettings)

    @field_validator("sites")
    @classmethod
    def _once_each(cls, sites: list[str]) -> list[str]:
        return list(dict.fromkeys(sites))

    @field_validator("site_facts", mode="before")
    @classmethod
    def _may_be_empty(cls, facts: Any) -> Any:
        return {} if facts is None else facts

    @model_validator(mode="after")
    def _respects_the_cache(self) -> Self:
        for key, section in (("poll", self.poll), ("submit", self.submit)):
            if section.interval_seconds < 60 and not self.api.is_local:
                raise ValueError(f"{key}.interval_seconds must be at least 60: the API forbids repeating a read sooner")
        return self

    @property
    def database_path(self) -> Path:
        return self.database or platformdirs.user_data_path("copydesk") / "copydesk.db"

    @property
    def reports_path(self) -> Path:
        return self.reports.folder or self.database_path.parent / "reports"

    def site(self, name: str, *, mathjax: bool = False) -> Site:
        """The shipped facts, then the API's word that the site has MathJax, then the config's overrides."""
        site = site_named(name)
        if mathjax and site.math_delimiter is None:
            site = replace(site, math_delimiter="$")
        overrides = self.site_facts.get(site.name)
        return replace(site, **overrides.model_dump(exclude_unset=True)) if overrides else site


def load_config(path: Path | None = None) -> Config:
    """Read the file or, given none, config.yaml here or in the user's config folder. With no file, the defaults."""
    usual = (Path("config.yaml"), platformdirs.user_config_path("copydesk") / "config.yaml")
    path = path or next((place for place in usual if place.is_file()), None)
    if path is None:
        return Config()

    try:
        config = Config.model_validate(YAML(typ="safe", pure=True).load(path))
    except OSError as error:
        raise ConfigError(f"Cannot read the config {path}: {error.strerror}") from error
    except ValidationError as error:
        raise ConfigError("\n".join(f"{path}: {_explain(fault)}" for fault in error.errors())) from error
    except (YAMLError, ValueError, RecursionError) as error:
        raise ConfigError(f"{path} is not valid YAML: {error}") from error

    def beside_config(other: Path | None) -> Path | None:
        return other and path.absolute().parent / other.expanduser()

    reader = config.pictures.second_reader
    if reader and (reader.startswith((".", "~")) or (path.parent / reader).is_dir()):  # Otherwise it is a hub's name.
        pictures = config.pictures.model_copy(update={"second_reader": str(beside_config(Path(reader)))})
        config = config.model_copy(update={"pictures": pictures})

    reports = config.reports.model_copy(update={"folder": beside_config(config.reports.folder)})
    config = config.model_copy(update={"reports": reports})
    scoring = config.scoring.model_copy(update={"weights": beside_config(config.scoring.weights)})
    return config.model_copy(update={"database": beside_config(config.database), "scoring": scoring})


def _explain(fault: Any) -> str:
    key = ".".join(str(part) for part in fault["loc"] if part != "[key]")
    message = "expected lines of the form key: value" if fault["type"] == "model_type" else fault["msg"]
    if fault["type"] in ("int_type", "float_type") and isinstance(fault["input"], str):
        message += ", without quotes or a unit"
    return ": ".join(filter(None, [key, message.removeprefix("Value error, ")]))
