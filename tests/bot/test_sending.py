import json
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from werkzeug.wrappers import Response

from bot.api import Api, Credentials
from bot.outcomes import LAG, SETTLE, VANISH
from bot.practice import TOKEN, TRUSTED_TOKEN
from bot.practice.site import EDITOR, NEIGHBOUR, Text, User
from bot.review import Review
from bot.rounds import Round
from bot.store import IllegalMove
from bot.submitter import NO_PROFILE, NO_TOKEN, PRIVILEGED, Submitter
from tests.support import FAULTY, FIXED, TITLE


def lose_reply(forward):
    forward()
    return Response("<h1>Bad gateway</h1>", 502)


def lose_request(forward):
    return Response("<h1>Bad gateway</h1>", 502)


def no_items(forward):
    return Response('{"items": []}')


def refuse(error_id, message):
    body = json.dumps({"error_id": error_id, "error_name": "refused", "error_message": message})
    return lambda forward: Response(body, 400)


def suggest_by_hand(world, post, user=EDITOR):
    return world.site.suggest(post, post.text._replace(body=FIXED), user, "Fixed spelling")


def test_the_site_receives_exactly_the_reviewed_text(world):
    world.publish(), world.publish(title="")
    world.bot.poll()
    body = FIXED + '\r\n\r\n    a &lt; b & "é" + 100% 😀'
    world.review.approve(1, title="Sorting <dates> & times in Python", body=body, summary="Fixed spelling & title")
    world.review.approve(2)

    assert world.bot.submit().counts["sent"] == 2
    assert [(s.text, s.comment) for s in world.site.suggestions] == [
        (Text("Sorting <dates> & times in Python", body, ("python", "c++")), "Fixed spelling & title"),
        (Text("", FIXED, ()), "Fixed spelling (tool-assisted, reviewed by me)"),
    ]


def test_nothing_is_sent_without_approval(world):
    world.approved(3)
    world.review.undo(1)
    world.review.dismiss(2)
    world.review.done_by_hand(3)
    world.bot.submit()
    assert world.wire.seen("POST") == []


def test_outcomes_are_read_back_and_every_move_is_logged(world):
    world.approved(2)
    world.bot.submit()
    world.site.decide(world.site.suggestions[0], accept=True)
    world.site.decide(world.site.suggestions[1], accept=False)
    world.bot.submit()

    assert world.states() == ["accepted", "rejected"]
    assert [(event.actor, event.new_state) for event in world.review.events(1)] == [
        ("copydesk", "queued"),
        ("local", "approved"),
        ("copydesk", "sending"),
        ("copydesk", "pending"),
        ("copydesk", "accepted"),
    ]
    assert world.review.alerts() == []


def test_an_overturned_approval_becomes_a_rejection(world):
    world.approved()
    world.bot.submit()
    for accept in (True, False):
        world.wait(100)
        world.site.decide(world.site.suggestions[0], accept=accept)
        world.bot.submit()
    assert world.states() == ["rejected"]


def test_approvals_wait_for_a_slot_and_suggestions_made_by_hand_fill_one(world):
    world.site.pending_limit = 99
    by_hand = [suggest_by_hand(world, world.publish(age=9000)) for _ in range(2)]
    world.approved(5)
    world.bot.submit()
    assert world.states() == ["pending"] * 3 + ["approved"] * 2
    assert world.review.slots() == [("stackoverflow", 5, 5, 2, "")]

    world.site.decide(by_hand[0], accept=True)
    world.bot.submit()
    assert world.states() == ["pending"] * 4 + ["approved"]
    assert world.site.most_pending == 5


def test_a_pending_suggestion_beyond_the_first_page_fills_a_slot(world):
    suggest_by_hand(world, world.publish(age=9000))
    for _ in range(120):
        world.wait(10)
        world.site.decide(suggest_by_hand(world, world.publish(age=9000)), accept=False)
    for _ in range(2):
        world.wait(VANISH + 1)
        world.bot.submit()
        assert world.review.slots()[0].used == 1


def test_our_records_count_while_the_sites_list_lags(world):
    world.site.pending_limit = 99
    world.approved(7)
    world.wire.on("GET me/suggested-edits", no_items, times=2)
    world.bot.submit()
    world.bot.submit()
    assert world.site.most_pending == 5


def test_each_editor_has_their_own_token_and_slots(world):
    world.site.tokens["bo's token"] = bo = User(7, "Bo", 30)
    world.approved(6)
    world.publish()
    world.bot.poll()
    config, store = world.bot.config, world.bot.store
    Review(config, store, "bo").approve(7)

    world.bot.submit()
    submitter = Submitter(config, store, Api(config.api, store, Credentials("bo's token")), "bo")
    submitter.submit("stackoverflow", Round(store), now=True)
    assert [suggestion.user for suggestion in world.site.suggestions] == [EDITOR] * 5 + [bo]
    with pytest.raises(IllegalMove, match="reviewed by local"):
        Review(config, store, "bo").undo(6)


def test_bots_on_one_database_keep_to_the_limit_and_send_nothing_twice(world):
    world.site.pending_limit = 99
    world.approved(12)
    bots = [world.restart() for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        for _ in range(4):
            assert [done.faults for done in pool.map(lambda bot: bot.submit(), bots)] == [[], [], []]
            for suggestion in world.site.pending():
                world.site.decide(suggestion, accept=True)

    paths = [seen.path for seen in world.wire.seen("POST")]
    assert (len(paths), len(set(paths)), world.site.most_pending) == (12, 12, 5)


@pytest.mark.parametrize("change", [{"body": FAULTY + " More."}, {"title": TITLE + " Now"}, {"tags": ("rust",)}])
def test_a_post_that_changed_returns_to_review(world, change):
    [post] = world.approved()
    world.site.edit(post, post.text._replace(**change))
    world.bot.submit()

    assert (world.states(), world.wire.seen("POST")) == (["stale", "queued"], [])
    fresh = world.review.get(2).post
    assert (fresh.title, fresh.body, fresh.tags) == post.text


@pytest.mark.parametrize(("field", "note"), [("closed_at", "closed"), ("locked_at", "locked"), ("deleted", "deleted")])
def test_a_post_that_went_away_is_not_edited(world, field, note):
    [post] = world.approved()
    setattr(post, field, 1)
    world.bot.submit()
    assert (world.states(), world.review.get(1).note) == (["stale"], f"The post was {note}.")
    assert world.wire.seen("POST") == []


def test_a_post_with_anothers_suggestion_is_not_edited(world):
    [post] = world.approved()
    suggest_by_hand(world, post, NEIGHBOUR)
    world.bot.submit()
    assert (world.states(), world.wire.seen("POST")) == (["stale"], [])


def test_an_undo_during_the_fresh_read_stops_the_edit(world):
    world.approved()
    world.wire.on(r"GET questions/\d+", lambda forward: world.review.undo(1) and forward())
    world.bot.submit()
    assert (world.states(), world.wire.seen("POST")) == (["queued"], [])


def test_an_edit_between_our_read_and_our_write_raises_an_alert(world):
    [post] = world.approved()
    world.wire.on("POST", lambda forward: world.site.edit(post, post.text._replace(body=FAULTY + "!")) or forward())
    world.wire.on("revisions", no_items)  # Reads lag, so the first look misses it.
    world.bot.submit()
    assert world.review.alerts() == []

    world.wait(LAG + 1)
    world.bot.submit()
    world.bot.submit()
    [alert] = world.review.alerts()
    assert "revision 2" in alert.note
    world.review.acknowledge(alert.proposal_id)
    assert world.review.alerts() == []


def test_sending_is_committed_before_the_post(world):
    world.approved()
    states = []
    world.wire.on("POST", lambda forward: states.extend(world.states()) or forward())
    world.bot.submit()
    assert states == ["sending"]


@pytest.mark.parametrize("accepted_meanwhile", [False, True])
def test_a_lost_reply_is_settled_by_the_sites_list(world, accepted_meanwhile):
    world.approved()
    world.wire.on("POST", lose_reply)
    assert world.bot.submit().faults
    assert world.states() == ["sending"]
    for move in (world.review.approve, world.review.undo):
        with pytest.raises(IllegalMove):
            move(1)

    if accepted_meanwhile:
        world.site.decide(world.site.suggestions[0], accept=True)
    world.restart().submit()
    assert (world.states(), len(world.wire.seen("POST"))) == (["accepted" if accepted_meanwhile else "pending"], 1)


def test_a_lost_reply_is_not_sent_again_even_if_the_list_stays_stale(world):
    world.approved()
    world.wire.on("POST", lose_reply)
    world.bot.submit()
    world.site.decide(world.site.suggestions[0], accept=False)
    world.wait(SETTLE + 1)
    world.wire.on("GET me/suggested-edits", no_items)
    world.bot.submit()
    assert (world.states(), len(world.wire.seen("POST"))) == (["rejected"], 1)


@pytest.mark.parametrize("failure", [lose_request, refuse(500, "Server fault")])
def test_a_lost_request_is_sent_again_only_once_the_list_is_sure(world, failure):
    world.approved()
    world.wire.on("POST", failure)
    world.bot.submit()
    world.wait(60)
    world.bot.submit()
    assert (world.states(), len(world.wire.seen("POST"))) == (["sending"], 1)

    world.wait(SETTLE)
    world.bot.submit()
    assert (world.states(), len(world.site.suggestions)) == (["pending"], 1)


def test_three_lost_requests_are_a_failure(world):
    world.approved()
    world.wire.on("POST", lose_request, times=9)
    for _ in range(5):
        world.bot.submit()
        world.wait(SETTLE + 1)
    assert (world.states(), len(world.wire.seen("POST"))) == (["failed"], 3)


def test_a_reply_without_an_id_is_matched_by_its_post(world):
    world.approved()
    world.wire.on("POST", lambda forward: forward() and no_items(forward))
    world.bot.submit()
    world.site.decide(world.site.suggestions[0], accept=True)
    world.bot.submit()
    assert world.states() == ["accepted"]


def test_a_suggestion_that_vanishes_frees_its_slot(world):
    [post] = world.approved()
    world.bot.submit()
    world.bot.submit()
    post.deleted = True
    world.bot.submit()
    assert world.review.slots()[0].used == 1

    world.wait(VANISH + 1)
    world.bot.submit()
    assert (world.states(), world.review.slots()[0].used) == (["stale"], 0)


def test_a_refusal_keeps_the_sites_message_and_the_rest_go_on(world):
    world.approved(2)
    world.wire.on("POST", refuse(407, "Title cannot contain &quot;problem&quot;."))
    world.bot.submit()
    assert (world.states(), world.review.get(1).note) == (["failed", "pending"], 'Title cannot contain "problem".')


@pytest.mark.parametrize(
    ("message", "state"),
    [
        ("The edit queue is full at the moment", "approved"),
        ("There are too many pending edits on this site.", "approved"),
        ("You are temporarily banned from suggesting edits.", "approved"),
        ("This method needs the write_access scope", "approved"),
        ("Your post has too many links. Remove some and try again.", "failed"),
    ],
)
def test_a_refusal_that_is_not_the_edits_fault_keeps_the_approval(world, message, state):
    world.approved()
    world.wire.on("POST", refuse(407, message))
    world.bot.submit()
    assert (world.states(), world.review.get(1).note) == ([state], message)


def test_a_full_queue_means_later(world):
    world.approved(2)
    world.site.queue_size = 0
    world.wait(60)
    world.bot.submit(now=False)
    assert (world.states(), len(world.wire.seen("POST"))) == (["approved", "approved"], 1)
    assert "queue is full" in world.review.slots()[0].notice

    world.site.queue_size = 500
    world.wait(500)
    world.bot.submit(now=False)
    assert world.states() == ["approved", "approved"]
    world.wait(101)
    world.bot.submit(now=False)
    assert (world.states(), world.review.slots()[0].notice) == (["pending", "pending"], "")


@pytest.mark.parametrize("when", ["GET me$", "POST"])
def test_an_expired_token_loses_no_approval_and_is_not_shown(world, when, caplog):
    world.approved()
    world.wire.on(when, refuse(402, f"{TOKEN} has expired"))
    [fault] = world.bot.submit().faults
    assert "COPYDESK_ACCESS_TOKEN" in fault
    assert TOKEN not in caplog.text + "".join(world.bot.store.conn.iterdump())
    assert world.states() == ["approved"]

    world.restart().submit(now=False)
    world.wait(20)
    world.bot.submit(now=False)
    assert world.states() == ["pending"]


def test_with_no_token_approvals_wait(world):
    world.approved()
    assert world.restart(token="").submit().faults == [NO_TOKEN]
    assert world.states() == ["approved"]


def test_with_no_profile_approvals_wait(world):
    world.approved()
    world.wire.on("GET me$", no_items)
    assert world.bot.submit().faults == [NO_PROFILE]


def test_the_direct_route_needs_opting_in(world):
    world.approved()
    assert world.restart(token=TRUSTED_TOKEN).submit().faults == [PRIVILEGED]
    assert world.wire.seen("POST") == []


def test_opting_in_without_the_privilege_still_suggests(world):
    world.approved()
    world.restart(submit={"direct": True}).submit()
    assert world.states() == ["pending"]


def test_direct_edits_go_one_a_minute(world):
    posts = world.approved(2)
    for _ in range(8):
        world.restart(token=TRUSTED_TOKEN, submit={"direct": True}).submit()
        world.wait(10)

    first, second = world.wire.seen("POST")
    assert second.at - first.at >= 60
    assert (world.states(), [post.text.body for post in posts]) == (["accepted"] * 2, [FIXED] * 2)
    assert world.review.alerts() == []


def test_a_direct_edits_lost_reply_is_settled_by_the_revisions(world):
    world.approved()
    world.restart(token=TRUSTED_TOKEN, submit={"direct": True})
    world.wire.on("POST", lose_reply)
    world.bot.submit()
    world.wait(SETTLE + 1)
    world.bot.submit()
    assert (world.states(), len(world.wire.seen("POST"))) == (["accepted"], 1)


def test_scheduled_rounds_leave_time_to_undo_and_repeat_no_read_within_a_minute(world):
    world.approved(6)
    world.bot.submit(now=False)
    assert world.wire.seen("POST") == []

    for _ in range(200):
        world.wait(5)
        world.bot.submit(now=False)
    reads = [seen.at for seen in world.wire.seen("GET me/suggested-edits")]
    assert len(world.wire.seen("POST")) == 5
    assert min(later - earlier for earlier, later in pairwise(reads)) >= 60


@pytest.mark.parametrize("seed", range(3))
def test_random_faults_lose_no_approval_and_double_no_edit(world, seed):
    chance = random.Random(seed)
    world.site.pending_limit, world.site.backoff_every = 99, 4
    posts = world.approved(9)
    faults = [
        ("POST", lose_reply),
        ("POST", lose_request),
        ("POST", refuse(407, "Suggested edit queue is full")),
        ("GET me/suggested-edits", no_items),
        ("GET", lose_request),
    ]
    for turn in range(20):
        if turn < 8:
            world.wire.on(*chance.choice(faults))
        world.restart().submit()
        world.wait(chance.choice([5, 70, 400]))
        for suggestion in world.site.pending():
            if turn > 12 or chance.random() < 0.3:
                world.site.decide(suggestion, accept=chance.random() < 0.7)

    assert sorted(suggestion.post.id for suggestion in world.site.suggestions) == [post.id for post in posts]
    assert set(world.states()) <= {"accepted", "rejected"}
    assert world.site.most_pending <= 5
    assert not world.site.errors
