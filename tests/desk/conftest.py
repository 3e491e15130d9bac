import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from bot.desk import create_app
from bot.serving import serve
from tests.desk.browser import guarded_page

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    with guarded_page(chromium) as page:
        yield page


@pytest.fixture
def app(world):
    """The desk of a bot that the test drives one round at a time."""
    return create_app(world.review, world.bot.scorer)


@pytest.fixture
def desk_url(app):
    with serve(app) as url:
        yield url
