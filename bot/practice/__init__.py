"""A stand-in for Stack Exchange that speaks its API on loopback, for the demo and the tests."""

from bot.practice.app import create_app
from bot.practice.site import CLIENT_ID, KEY, TEAM, TOKEN, TRUSTED_TOKEN, PracticeSite, sample_posts

__all__ = ["CLIENT_ID", "KEY", "TEAM", "TOKEN", "TRUSTED_TOKEN", "PracticeSite", "create_app", "sample_posts"]
