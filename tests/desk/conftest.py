import pytest

from bot.desk import create_app
from bot.serving import serve


@pytest.fixture
def app(world):
    """The desk of a bot that the test drives one round at a time."""
    return create_app(world.review, world.bot.scorer)


@pytest.fixture
def desk_url(app):
    with serve(app) as url:
        yield url
