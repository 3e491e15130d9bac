"""Times the commands from cold, on a short and a long synthetic post, in an empty and a large store.

They use the small corrector, the practice site and no model hub. The large corrector is timed if it is downloaded.

Run it with: python -m benchmarks.startup
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.desk import fill
from benchmarks.redraw import long_post, short_post
from bot import practice
from bot.config import load_config
from bot.review.review import Review
from bot.serving import serve
from bot.store import Store
from bot.store.opened import opened_and_queued
from models.corrector.sizes import large_encoder
from models.post import Post, site_named

RUNS = 3  # Of each command that loads no model. The others run once.
SITE, TAG = "stackoverflow", "tag-1"
BODIES = {"short": short_post(SITE), "long": long_post(SITE)}


def measure(folder, command, runs=RUNS, after=lambda: None):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("COPYDESK_")}
    environment |= {"XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder), "HF_HUB_OFFLINE": "1"}
    environment["COPYDESK_ACCESS_TOKEN"] = practice.TOKEN
    arguments, seconds = [sys.executable, "-m", "bot.cli", *command.split()], []
    for _ in range(runs):
        before = os.times()
        done = subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, text=True, check=False)
        now = os.times()
        assert done.returncode == 0, done.stdout + done.stderr
        seconds.append(now.children_user + now.children_system - before.children_user - before.children_system)
        after()
    print(f"{command[:62]:62} {median(seconds):5.2f} s of CPU")


def time_without_store(folder, api):
    measure(folder, "--help")
    measure(folder, f"init --sites {SITE} --api {api} --force --config new.yaml")
    for length, body in BODIES.items():
        (folder / f"{length}.md").write_text(body, encoding="utf-8")
        measure(folder, f"check {length}.md --size small", runs=1)
    if large_encoder(None).is_cached():
        measure(folder, "check short.md --size large", runs=1)
        measure(folder, "download --only corrector", runs=1)


def time_proposal(folder, review, post):
    measure(folder, f"open https://stackoverflow.com/q/{post.id}", runs=1)
    (proposal,) = opened_and_queued(review.store, 1)
    doubt = next(number for number, one in enumerate(proposal.doubts, len(proposal.changes) + 1) if one.change)
    measure(folder, f"show {proposal.id}")
    for options in (f"--take {doubt}", f"--tag {TAG}"):
        measure(folder, f"approve {proposal.id} {options}", after=lambda: review.undo(proposal.id))


def time_with_store(folder, site):
    config = load_config(folder / "config.yaml")
    review = Review(config, Store(config.database_path))
    print(f"\nIn the {folder.name} store")
    measure(folder, "queue")
    for length, body in BODIES.items():
        print(f"A {length} post:")
        time_proposal(folder, review, site.publish(Post(site_named(SITE), body, "Sorting dates", ("python",)), 600))
    measure(folder, "doctor", runs=1)


def configured(folder, api):
    folder.mkdir()
    settings = f"api: {{base_url: '{api}'}}, scoring: {{size: small}}, pictures: {{enabled: false}}"
    (folder / "config.yaml").write_text(f"{{database: queue.db, {settings}}}")
    return folder


if __name__ == "__main__":
    site = practice.PracticeSite()
    site.publish(Post(site_named(SITE), BODIES["short"], "A question that has the tag", (TAG,)), 600)
    with TemporaryDirectory() as scratch, serve(practice.create_app(site)) as api:
        empty, large = (configured(Path(scratch, name), api) for name in ("empty", "large"))
        time_without_store(empty, api)
        time_with_store(empty, site)
        fill(large / "queue.db")
        time_with_store(large, site)
