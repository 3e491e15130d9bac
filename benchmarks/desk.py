"""Times the desk's pages on a store of 100,000 posts from 30 days, with two days' proposals in the queue.

Run it with: python -m benchmarks.desk
"""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bot.config import Config
from bot.config.live import LiveConfig
from bot.desk import create_app
from bot.practice.history import add_history
from bot.review.review import Review
from bot.store import LOCAL_EDITOR, Store
from bot.store.records import Tag
from bot.store.tags import save_tags
from tests.bot.desk.keys import OwnersClient

RUNS = 9
QUEUED = 3_000
TAGS, SYNONYMS = 2_500, 1_000  # As many as are read of a site's list.


def fill(database):
    store = Store(database)
    add_history(store, ["stackoverflow"], days=30, posts=100_000 - QUEUED, filler=12, queued=QUEUED)
    store.conn.execute("update proposals set editor = ? where editor is not null", [LOCAL_EDITOR])
    # The history's figures are drawn at random, and the default settings would take most of its queue out.
    store.conn.execute("update proposals set importance = importance + 0.1, to_check = 0 where state = 'queued'")
    queued = "select id from proposals where state = 'queued'"
    store.conn.execute(f"update changes set confidence = 1 where proposal_id in ({queued})")
    tags = [Tag(f"tag-{number}", TAGS - number) for number in range(TAGS)]
    save_tags(store, "stackoverflow", tags + [Tag(f"other-{tag.name}", synonym_of=tag.name) for tag in tags[:SYNONYMS]])


def measure(name, request, status=200, runs=RUNS):
    """The first run is left out: it compiles the page's templates, once for the life of the process."""
    times = []
    for run in range(runs + 1):
        start = time.process_time()
        assert request(run).status_code == status, name
        times.append(1000 * (time.process_time() - start))
    print(f"{name:62} median {median(times[1:]):4.0f} ms of CPU, worst {max(times[1:]):4.0f}, first {times[0]:4.0f}")


def benchmark(database, config_file):
    config = Config(database=database)
    review = Review(config, Store(database))
    app = create_app(review, settings=LiveConfig(config, config_file))
    client = OwnersClient(app)
    client.environ_base["HTTP_X_CSRF_TOKEN"] = app.config["CSRF_TOKEN"]
    queued, tag = review.queue(limit=RUNS + 1), next(iter(review.queued_by_tag()))

    for path in (
        *("/", "/?page=100", f"/?site=stackoverflow&tag={tag}&kind=spelling", "/?tag=absent"),
        *("/edits", "/edits?show=decided&page=50", "/status", "/check"),
        *("/admin", "/admin?scope=stackoverflow", "/admin/thresholds/spelling?goal=95"),
        *("/admin/thresholds/gate?value=0.4", "/admin/log"),
    ):
        measure(path, lambda run, path=path: client.get(path))
    measure("A proposal, a new one each time", lambda run: client.get(f"/proposals/{queued[run].id}"))

    def approve(run):
        work = {"saved": {}, "title": queued[run].edit.title, "body": queued[run].edit.body}
        return client.get(client.post(f"/proposals/{queued[run].id}/approve", json=work).json["next"])

    measure("Approving, and the next post's page", approve)
    words = [
        proposal.post.body[c.start : c.end] for proposal in queued for c in proposal.changes if c.kind == "spelling"
    ]
    action = "add", "remove"
    measure(
        "Listing a common word, or taking it off, for the whole queue",
        lambda run: client.post("/admin/lists/never_change", data={action[run % 2]: words[0]}),
        status=303,
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        fill(Path(scratch) / "large.db")
        benchmark(Path(scratch) / "large.db", Path(scratch) / "config.yaml")
