"""The settings: what they are, and reading them from YAML."""

from bot.config.reading import ConfigError, config_path, load_config, parse_config
from bot.config.sections import (
    ApiSettings,
    Config,
    PictureSettings,
    Rules,
    ScoringSettings,
    SiteFacts,
    SiteScoring,
    TeamSettings,
    WorkerSettings,
)
from bot.config.values import LONGEST_WORD, SiteName, Word, api_name, is_loopback

__all__ = [
    "LONGEST_WORD",
    "ApiSettings",
    "Config",
    "ConfigError",
    "PictureSettings",
    "Rules",
    "ScoringSettings",
    "SiteFacts",
    "SiteName",
    "SiteScoring",
    "TeamSettings",
    "Word",
    "WorkerSettings",
    "api_name",
    "config_path",
    "is_loopback",
    "load_config",
    "parse_config",
]
