"""The review desk: the web pages on which a person reviews each edit."""

from bot.desk.app import create_app

__all__ = ["create_app"]
