"""Times the requests behind reviewing, on a short and a long synthetic post, in an empty and a large store.

The models are the small ones. The practice site runs in this process, so opening and searching count its time too.

Run it with: python -m benchmarks.reviewing
"""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.desk import fill, measure
from benchmarks.redraw import long_post, short_post, small_models
from bot import practice
from bot.config.live import LiveConfig
from bot.desk import create_app
from bot.desk.doubt_view import key_of
from bot.review.refilter import refilter_queue
from bot.serving import serve
from bot.store import LOCAL_EDITOR
from bot.store.userscript_keys import issue_key
from tests.bot.desk.keys import OwnersClient
from tests.support import ApiProxy, Harness, JumpingClock

RUNS = 3
FOUND = 30  # Questions that the search reads.
SITES = ["stackoverflow", "math"]
timed = partial(measure, runs=RUNS)


class Desk:
    def __init__(self, harness, scorer):
        self.harness = harness
        settings = LiveConfig(harness.bot.config, harness.database.with_suffix(".yaml"))
        self.app = create_app(harness.review, scorer, settings=settings)
        self.client = OwnersClient(self.app)
        self.client.environ_base["HTTP_X_CSRF_TOKEN"] = self.app.config["CSRF_TOKEN"]

    def open(self, body, site="stackoverflow"):
        post = self.harness.publish(body, site=site)
        return self.client.post(f"/open/{site}/question/{post.id}")

    def work_on(self, address):
        """The proposal, and what its page would send untouched."""
        proposal = self.harness.review.get(int(address.rpartition("/")[2]))
        return proposal, {"saved": {}, "title": proposal.edit.title, "body": proposal.edit.body}


def time_proposal(desk, body):
    client, opened = desk.client, []

    def open_another(run):
        opened.append(desk.open(f"{body}\n\nI tried it {run} times, in the frobnicator."))
        return opened[-1]

    timed("Opening it by its address", open_another, status=303)
    timed("Its page, for the first time", lambda run: client.get(opened[run].location))
    url = opened[-1].location
    proposal, work = desk.work_on(url)
    print(f"({len(work['body']):,} characters, {len(proposal.changes)} changes, {len(proposal.doubts)} doubts)")
    doubts = [key_of(doubt) for doubt in proposal.doubts if doubt.change]

    def post(path, **deed):
        return client.post(url + path, json=work | deed)

    def typed(run):
        return f"{work['body']} It fails on teh line {run}."

    timed("/draft, switching a change", lambda run: post("/draft", toggle=f"c{run}"))
    timed("/draft, taking a doubt", lambda run: post("/draft", toggle=doubts[run % len(doubts)]))
    timed("/draft, typing", lambda run: post("/draft", body=typed(run)))
    timed("/draft/recheck", lambda run: post("/draft/recheck", body=typed(run)))
    timed("/copy", lambda run: post("/copy"))
    timed("/standing", lambda run: client.get(f"{url}/standing?seen=queued&editable=1"))
    timed("/offer", lambda run: client.get("/offer"))
    timed("/open", lambda run: client.get("/open"))
    timed("/tags/complete", lambda run: post("/tags/complete", text="tag-1"[: run + 1]))
    timed("/tags/judge, asking the site", lambda run: post("/tags/judge", text=f"python new{proposal.id}x{run}"))

    view = post("/draft", body=work["body"].replace("frobnicator", "frobnifier")).json
    (typing,) = view["saved"]["typed"]
    work, undo = {name: view[name] for name in work}, []

    def always_or_undo(run):
        if undo:
            return client.post(undo.pop(), json=work)
        reply = post(f"/edits/t-body-{typing['start']}-{typing['end']}/always")
        undo.append(reply.json["listed"]["undo"])
        return reply

    timed("Always replacing a word (the worst), or undoing that", always_or_undo)


def time_typesetting(desk, body):
    url = desk.open(body, "math").location
    _, work = desk.work_on(url)

    def typeset(run):
        return desk.client.post(f"{url}/draft/typeset", json=work | {"selection": f"sqrt(x^{run + 2} + 1)/2"})

    timed("/draft/typeset, on Mathematics", typeset)


def time_button(desk, body):
    key = issue_key(desk.harness.bot.store, LOCAL_EDITOR, desk.app.extensions["desk key"].derived("userscript"))
    post = partial(desk.client.post, "/button/draft", headers={"Authorization": f"Bearer {key}"})
    form, replies = {"site": "stackoverflow.com", "saved": {}, "title": "Sorting dates", "tags": ["python"]}, []

    def check(run):
        replies.append(post(json=form | {"step": "check", "body": f"{body}\n\nI tried {run} times."}))
        return replies[-1]

    timed("/button/draft, checking", check)
    form |= replies[-1].json["form"] | replies[-1].json["state"]
    timed("/button/draft, switching a change", lambda run: post(json=form | {"toggle": f"c{run}"}))


def time_search(desk):
    samples = [post for post in practice.sample_posts() if post.site.name == "stackoverflow"]
    for number in range(FOUND):
        desk.harness.publish(f"{samples[number % len(samples)].body}\n\nIt is the needle {number}.")

    def search(run):
        desk.harness.wait(60)  # A sooner repeat would be given the same results.
        desk.client.post("/open/find", data={"site": "stackoverflow", "phrase": "needle"})
        while (running := desk.app.extensions["searches"][LOCAL_EDITOR]).is_running:
            time.sleep(0.05)
        assert running.read == FOUND, running.fault
        return desk.client.get("/open")

    timed(f"Searching a site, which gives {FOUND} questions", search, runs=1)


def benchmark(database):
    site = practice.PracticeSite(JumpingClock(time.time()))
    proxy = ApiProxy(practice.create_app(site), site.clock)
    with serve(proxy) as api:
        harness = Harness(site, proxy, api, database)
        site.sites.append("math")
        harness.restart(sites=SITES, pictures={"enabled": False})
        refilter_queue(harness.bot.config, harness.bot.store)  # As the first poll does.
        desk = Desk(harness, small_models())
        for length, post_for in (("short", short_post), ("long", long_post)):
            print(f"\nA {length} post, in the {database.stem} store")
            time_proposal(desk, post_for("stackoverflow"))
            if database.stem == "empty":  # The store has no part in this.
                time_typesetting(desk, post_for("math"))
            time_button(desk, post_for("stackoverflow"))
        time_search(desk)


if __name__ == "__main__":
    # A process for each store, or the second would find the posts in the desk's caches.
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        fill(Path(scratch, "large.db"))
        for name in ("empty.db", "large.db"):
            processes.submit(benchmark, Path(scratch, name)).result()
