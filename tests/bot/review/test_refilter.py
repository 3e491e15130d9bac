"""The queue follows the settings: what it holds depends on today's, and not on those that came before."""

import random
from dataclasses import replace

import pytest

from bot.admin.changes import GATE
from bot.config import ScoringSettings
from bot.practice.site import EDITOR, sample_posts
from bot.reports.report import make_report, today
from bot.review.review import RulesBroken
from bot.scoring.policy import Policy
from bot.store.pictures import PictureEvidence, png_of, save_evidence
from bot.store.posts import candidates_of, stored_post
from bot.store.proposals import IllegalMove, revise
from bot.store.setting_changes import Setting
from models.assessment import Assessment
from models.pipeline import Pipeline
from models.post import Change, Kind, Post, site_named
from models.post.choosing import beside
from models.post.guard import guard
from tests.support import FAULTY, FIXED
from tests.team import SlipScorer

SPELLING, WORDS, TAGS = Setting("thresholds.spelling"), Setting("never_change"), Setting("skip_tags")
REPLACEMENTS = Setting("always_replace")
WITH_PANDAS = f"{FAULTY} I use pandas."
ALL_FIXED = f"{FIXED} I use panda."


def bodies(team_harness):
    return [proposal.edit.body for proposal in team_harness.bot.review.queue()]


def figures(team_harness, *keys):
    config, store = team_harness.bot.config, team_harness.bot.store
    report = make_report(config, store, "stackoverflow", today(config, store))
    return [report.figures[key].value for key in keys]


def finding(monkeypatch, *candidates):
    """Has the scorer find these in every post, and choose among them as the pipeline does."""

    def assess(self, post, thresholds):
        changes = guard(post, [change for change in candidates if change.confidence >= thresholds[change.kind]])
        return Assessment(changes, 0.5, candidates=list(candidates))

    monkeypatch.setattr(SlipScorer, "_assess", assess)


def change(old, new, kind, confidence, text=FAULTY):
    return Change("body", text.index(old), text.index(old) + len(old), new, kind, confidence, "A slip")


def test_settings_that_are_saved_and_undone_in_any_order_lose_no_fix(team_harness):
    numbers = team_harness.queued(2, body=WITH_PANDAS)
    spelling, gate = team_harness.admin.set(SPELLING, 0.97), team_harness.admin.set(Setting(GATE), 0.5)
    assert team_harness.queued(body=WITH_PANDAS) == bodies(team_harness) == []
    team_harness.admin.undo(gate)
    team_harness.queued(body=WITH_PANDAS)
    assert bodies(team_harness) == [WITH_PANDAS.replace(FAULTY, FIXED).replace("because", "becuase")] * 4

    team_harness.admin.undo(spelling)
    assert bodies(team_harness) == [ALL_FIXED] * 4
    assert team_harness.harness.states() == ["queued"] * 4
    assert [team_harness.bot.review.get(number).edit.body for number in numbers] == [ALL_FIXED] * 2
    assert figures(team_harness, "proposed", "seen.proposed", "stale") == [4, 4, 0]


@pytest.mark.parametrize("seed", range(3))
def test_after_any_run_of_settings_old_posts_have_the_edit_of_a_new_one(team_harness, seed):
    chance, body = random.Random(seed), f"{WITH_PANDAS} It goed wrong."
    choices = {SPELLING: [0.3, 0.97, 1], Setting(GATE): [0.1, 0.9], Setting("kinds.grammar"): [True, False]}
    for _ in range(5):
        setting = chance.choice(list(choices))
        team_harness.admin.set(setting, chance.choice(choices[setting]))
        team_harness.queued(body=body)
    team_harness.admin.set(SPELLING, 0.96)
    team_harness.admin.set(Setting(GATE), 0.1)
    team_harness.queued(body=body)
    edits = [proposal.edit for proposal in team_harness.bot.review.queue()]
    assert (len(edits), len(set(edits)), len(team_harness.harness.states())) == (6, 1, 6)


def test_a_skipped_post_is_reported_as_such_and_returns_as_one_proposal(team_harness):
    team_harness.queued()
    entry = team_harness.admin.edit_list(TAGS, ["python"])
    team_harness.queued()
    assert figures(team_harness, "seen.skipped", "seen.minor", "proposed") == [2, 0, 1]
    team_harness.admin.undo(entry)
    team_harness.bot.poll()
    assert (figures(team_harness, "seen.skipped", "proposed", "stale"), bodies(team_harness)) == (
        [0, 2, 0],
        [FIXED] * 2,
    )


def test_a_withdrawn_edit_returns_with_its_typing_but_not_by_undo_or_over_a_newer_text(team_harness):
    review, (typed, edited) = team_harness.review(EDITOR), team_harness.queued(2)
    review.approve(typed, body=f"{FIXED} Why?", summary="In my own words")
    review.undo(typed)
    entry = team_harness.admin.set(Setting(GATE), 0.9)
    with pytest.raises(IllegalMove):
        review.undo(typed)
    post = review.get(edited).post
    team_harness.bot.store.update("posts", (post.site, post.post_id), body="The author has written it anew.")
    team_harness.admin.undo(entry)
    assert [(p.id, *p.edit[1:3]) for p in review.queue()] == [(typed, f"{FIXED} Why?", "In my own words")]


def test_what_is_ruled_out_or_weak_wins_no_collision(team_harness, monkeypatch):
    others = [change(*pair, Kind.SPELLING, 0.99) for pair in (("recieve", "receive"), ("becuase", "because"))]
    word, code = change("wich", "which", Kind.SPELLING, 0.9), change("wich", "`wich`", Kind.INLINE_CODE, 0.4)
    finding(monkeypatch, code, word, change("teh", "the", Kind.SPELLING, 0.99), *others)
    [number] = team_harness.queued()
    first = team_harness.bot.review.get(number)
    assert word in first.changes and code in candidates_of(team_harness.bot.store, first.post)

    team_harness.admin.set(Setting("thresholds.inline_code"), 0.3)
    assert "`wich` fails" in bodies(team_harness)[0]
    team_harness.admin.set(Setting("kinds.inline_code"), False)
    assert team_harness.bot.review.get(number).edit == first.edit


def test_a_lower_threshold_lets_in_nothing_that_fails_the_guard(team_harness, monkeypatch):
    pairs = ("recieve", "receive"), ("teh", "the"), ("becuase", "because")
    sure = [change(*pair, Kind.SPELLING, 0.99) for pair in pairs]
    weak = change("wich", "which", Kind.SPELLING, 0.3), change("dates", "*dates*", Kind.SPELLING, 0.3)
    finding(monkeypatch, *sure, *weak)
    assert team_harness.queued()
    team_harness.admin.set(SPELLING, 0.25)
    assert bodies(team_harness) == [FIXED.replace("the order", "teh order")]


def test_an_open_proposal_gains_changes_only_once_it_is_left(team_harness):
    review, entry = team_harness.review(EDITOR), team_harness.admin.set(SPELLING, 0.97)
    [number] = team_harness.queued(body=WITH_PANDAS)
    review.claim(opened := review.get(number))
    team_harness.admin.undo(entry)
    assert review.get(number).changes == opened.changes
    team_harness.harness.wait(601)
    team_harness.bot.poll()
    assert bodies(team_harness) == [ALL_FIXED]


def test_a_replacement_reaches_each_post_with_its_word_however_the_post_was_held_up(team_harness):
    review, body = team_harness.review(EDITOR), f"{FAULTY} Pyhtn sorts them."
    free, opened, dismissed = team_harness.queued(3, body=body)
    [titled], [other] = team_harness.queued(title="How does pyhtn sort dates?"), team_harness.queued()

    def replaced():
        return [one.id for one in sorted(review.queue(), key=lambda one: one.id) if "Python" in "".join(one.edit[:2])]

    review.claim(review.get(opened))
    review.dismiss(dismissed)
    entry = team_harness.admin.edit_list(REPLACEMENTS, ["pyhtn -> Python"])
    assert replaced() == [free, titled]
    team_harness.admin.edit_list(REPLACEMENTS, ["absnet -> absent"])
    review.release(review.get(opened))
    review.undo(dismissed)
    team_harness.bot.poll()
    assert (replaced(), review.get(other).edit.body) == ([free, opened, dismissed, titled], FIXED)
    team_harness.admin.undo(entry)
    assert replaced() == []


def test_listing_a_replacement_also_applies_what_was_typed_into_the_file(team_harness):
    team_harness.queued(body=WITH_PANDAS)
    team_harness.rewrite("spelling: 0.6", "spelling: 0.9")
    team_harness.admin.edit_list(REPLACEMENTS, ["absnet -> absent"])
    assert bodies(team_harness) == [f"{FIXED} I use pandas."]


def test_a_picture_stays_with_its_change_when_others_are_added(team_harness):
    store, [number] = team_harness.bot.store, team_harness.queued()
    whole = team_harness.bot.review.get(number)
    revise(store, whole, part := replace(whole, changes=whole.changes[2:]))
    save_evidence(store, whole.post, {part.changes[0]: PictureEvidence(b"pixels", [])})
    revise(store, part, whole)
    assert [png_of(store, number, position) for position in (0, 2)] == [None, b"pixels"]


def test_doubts_are_the_weak_changes_that_fit_beside_the_others():
    post = Post(site_named("stackoverflow"), WITH_PANDAS)
    on, fits, rival, listed, collides, unsafe = (
        change(*one, text=WITH_PANDAS)
        for one in (
            ("wich", "which", Kind.SPELLING, 0.9),
            ("teh", "the", Kind.SPELLING, 0.4),
            ("teh", "ten", Kind.SPELLING, 0.3),
            ("pandas", "panda", Kind.SPELLING, 0.4),
            ("wich", "`wich`", Kind.INLINE_CODE, 0.4),
            ("dates", "*dates*", Kind.SPELLING, 0.4),
        )
    )
    policy, found = (
        Policy.of(ScoringSettings(never_change=["pandas"]), None),
        [collides, unsafe, listed, rival, fits, on],
    )
    assert policy.chosen(post, found) == [on]
    assert [doubt.change for doubt in policy.doubts(post, found, [on])] == [fits, rival]
    assert beside(post, [on], [collides, unsafe]) == [on]


def test_a_new_text_drops_what_was_found_in_the_old(team_harness):
    [number] = team_harness.queued()
    store, post = team_harness.bot.store, team_harness.bot.review.get(number).post
    assert len(candidates_of(store, post)) == 5
    store.update("posts", (post.site, post.post_id), body="Other words.")
    assert (stored_post(store, post.site, post.post_id)[0].body, candidates_of(store, post)) == ("Other words.", [])


@pytest.mark.parametrize("decide", ["approve", "dismiss"])
def test_undo_returns_a_post_under_todays_settings(team_harness, decide):
    [number] = team_harness.queued(body=WITH_PANDAS)
    getattr(team_harness.review(EDITOR), decide)(number)
    team_harness.admin.edit_list(WORDS, ["pandas"])
    assert team_harness.review(EDITOR).undo(number).withheld == {5}
    assert team_harness.review(EDITOR).approve(number).edit.body == f"{FIXED} I use pandas."


@pytest.mark.parametrize("was", ["open", "undone"])
def test_a_post_with_a_tag_since_skipped_cannot_be_approved_and_leaves_the_queue(team_harness, was):
    [number], review = team_harness.queued(), team_harness.review(EDITOR)
    review.claim(review.get(number)) if was == "open" else review.dismiss(number)
    team_harness.admin.edit_list(TAGS, ["python"])
    if was == "undone":
        team_harness.review(EDITOR).undo(number)
    with pytest.raises(RulesBroken, match="tagged “python”"):
        team_harness.review(EDITOR).approve(number)
    team_harness.harness.wait(601)
    team_harness.bot.poll()
    assert team_harness.harness.states() == ["stale"]


def test_a_word_typed_into_the_file_binds_an_approval_before_the_next_poll(team_harness):
    [number] = team_harness.queued(body=WITH_PANDAS)
    team_harness.rewrite("scoring:\n", "scoring:\n  never_change: [pandas]\n")
    with pytest.raises(RulesBroken, match="just ruled out"):
        team_harness.review(EDITOR).approve(number)
    assert team_harness.review(EDITOR).approve(number).edit.body == f"{FIXED} I use pandas."


@pytest.mark.parametrize(("setting", "word", "message"), [(WORDS, "pandas", "ruled out"), (TAGS, "python", "tagged")])
def test_copying_is_held_to_the_settings_as_approving_is(team_harness, setting, word, message):
    [number], client = team_harness.queued(body=WITH_PANDAS), team_harness.signed_in(EDITOR)
    client.get(f"/proposals/{number}")
    team_harness.admin.edit_list(setting, [word])
    work = {"saved": {}, "title": team_harness.bot.review.get(number).edit.title, "body": ALL_FIXED}
    copy, approval = (client.post(f"/proposals/{number}/{action}", json=work) for action in ("copy", "approve"))
    assert copy.json.get("outdated") or message in copy.json["error"]
    assert (approval.status_code, message in approval.json["error"]) == (409, True)


def test_the_shipped_models_give_the_same_queue_whatever_settings_came_before(harness, tmp_path):
    posts, pipeline = sample_posts(), Pipeline(device="cpu")
    harness.site.publish_recently(posts)
    policy, scored = Policy.of(ScoringSettings(), None), pipeline.score(posts)
    assert list(map(policy.applied, posts, scored)) == scored  # So `check` prints what the pipeline chose.
    strict = {"thresholds": {"spelling": 0.97}, "kinds": {"inline_code": False}, "least_importance": 0.5}
    loose = {"thresholds": dict.fromkeys(Kind, 0.3)}

    def queue(*settings):
        harness.database = tmp_path / f"{len(settings)}.db"
        for scoring in settings:
            assert harness.restart(scorer=pipeline, sites=harness.site.sites, scoring=scoring).poll().faults == []
        return {proposal.post.post_id: proposal.edit[:2] for proposal in harness.review.queue()}

    fresh = queue({})
    assert len(fresh) > 15
    assert queue(strict, loose, strict, {}) == fresh
