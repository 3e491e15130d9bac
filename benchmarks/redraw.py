"""Times the proposal page's redraw in Chromium, on a synthetic post of 30,000 characters scored by the small models.

A redraw runs from the switch, or from the pause after a letter, until the frame that shows it. Its CPU time is the
desk's and the page's main thread's together, which is what it takes on an idle machine.

Run it with: python -m benchmarks.redraw
"""

import shutil
import time
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from flask import g, request
from playwright.sync_api import sync_playwright

from bot import practice
from bot.config import ScoringSettings
from bot.desk import create_app
from bot.desk.key import DeskKey
from bot.scoring.scorer import LocalScorer
from bot.serving import serve
from tests.support import ApiProxy, Harness, JumpingClock

RUNS = 9
LENGTHS = {"stackoverflow": 29_000, "math": 26_000}  # Each leaves room for its changes and the typing.

# Resolves with the milliseconds from the deed to the frame after the redraw.
_TIMED = """(deed) => new Promise((resolve) => {
    let start;
    const sending = window.fetch;
    window.fetch = (url, options) => {
        if (url.endsWith("/draft")) (start ??= performance.now()), (window.fetch = sending);
        return sending(url, options);
    };
    const shown = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    document.getElementById("workspace").addEventListener("redrawn", shown, { once: true });
    if (deed.typed) document.execCommand("insertText", false, deed.typed);
    else (start = performance.now()), document.querySelectorAll(deed.switches)[deed.at].click();
})"""


def small_models():
    """As the bot loads them, which also sets how often Python collects garbage."""
    return LocalScorer(ScoringSettings(size="small", device="cpu"))


def short_post(site):
    return "\n\n".join([post.body for post in practice.sample_posts() if post.site.name == site][:3])


def long_post(site):
    """The site's practice posts, over and over: far more faults than a real post of this length has."""
    body = ""
    for number, post in enumerate(cycle(post for post in practice.sample_posts() if post.site.name == site)):
        part = f"This is part {number} of the question.\n\n{post.body}\n\n"
        if len(body) + len(part) > LENGTHS[site] - 300:
            return body + "It is the same there. " * ((LENGTHS[site] - len(body)) // 22)
        body += part
    raise AssertionError


def timed_desk(harness, spent):
    app = create_app(harness.review)

    @app.before_request
    def start():
        g.started = time.thread_time()

    @app.after_request
    def stop(response):
        if request.endpoint == "proposal.redraw":
            spent.append(1000 * (time.thread_time() - g.started))
        return response

    return app


def measure(name, page, spent, deed_of):
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def page_time():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    runs = []
    for run in range(RUNS + 1):
        before = page_time()
        waited = page.evaluate(_TIMED, deed_of(run))
        runs.append((spent[-1], page_time() - before, waited))
    desk, browser, waited = (median(times) for times in zip(*runs[1:], strict=True))
    totals = [one + other for one, other, _ in runs[1:]]
    print(
        f"  {name:20} median {median(totals):3.0f} ms of CPU (desk {desk:.0f}, page {browser:.0f}),",
        f"worst {max(totals):3.0f}; {waited:.0f} ms by the clock",
    )


def benchmark(harness, page, site):
    harness.publish(long_post(site), site=site)
    harness.bot.poll()
    (proposal,) = harness.review.queue(site)
    print(
        f"{site}: {len(proposal.edit.body):,} characters,",
        f"{len(proposal.changes)} changes, {len(proposal.doubts)} doubts",
    )

    spent = []
    with serve(timed_desk(harness, spent)) as url:
        page.goto(f"{url}/proposals/{proposal.id}?key={DeskKey.beside(harness.database).secret}")
        page.wait_for_function("[...document.querySelectorAll('.math')].every((formula) => formula.shadowRoot)")
        measure("Switching a change", page, spent, lambda run: {"switches": ".changes [role=switch]", "at": 7 * run})
        measure("Taking a doubt", page, spent, lambda run: {"switches": ".doubts [role=switch]", "at": run // 2})
        page.keyboard.press("e")
        page.evaluate("document.getElementById('body').setSelectionRange(15000, 15000)")
        measure("Typing", page, spent, lambda run: {"typed": " and so on it goes"[run]})
        page.goto("about:blank")


if __name__ == "__main__":
    site = practice.PracticeSite(JumpingClock())
    proxy = ApiProxy(practice.create_app(site), site.clock)
    with TemporaryDirectory() as scratch, serve(proxy) as api, sync_playwright() as playwright:
        harness = Harness(site, proxy, api, Path(scratch) / "queue.db")
        site.sites.append("math")
        harness.restart(scorer=small_models(), sites=["stackoverflow", "math"], pictures={"enabled": False})
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = chromium.new_page(viewport={"width": 1440, "height": 900}, bypass_csp=True)
        page.set_default_timeout(300_000)
        for name in ("stackoverflow", "math"):
            benchmark(harness, page, name)
            harness.wait(600)
