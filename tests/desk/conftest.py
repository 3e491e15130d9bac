import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from bot.desk import create_app
from bot.serving import serve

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
    """A page that fails its test on a script error, a breach of the content policy, or a request beyond loopback."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    with chromium.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        context.route(lambda url: not url.startswith("http://127.0.0.1:"), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield page
    assert faults == []


@pytest.fixture
def app(world):
    """The desk of a bot that the test drives one round at a time."""
    return create_app(world.review, world.bot.scorer)


@pytest.fixture
def desk_url(app):
    with serve(app) as url:
        yield url
