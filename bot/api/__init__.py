"""The Stack Exchange API, version 2.3."""

from bot.api.client import Api
from bot.api.credentials import Credentials
from bot.api.errors import ApiFailure, ErrorId, MustWait, NoAnswer, NotMade, Refused

__all__ = ["Api", "ApiFailure", "Credentials", "ErrorId", "MustWait", "NoAnswer", "NotMade", "Refused"]
