import base64

import pytest

from tests.support.actions import NOON, action, step
from tests.support.tasks import new_task
from wuphf_domain.actions import proposals, telling
from wuphf_domain.actions.automations import own_operation
from wuphf_domain.actions.calls import ActionCall, checked_step
from wuphf_domain.actions.proposals import ActionOutcome
from wuphf_domain.errors import Conflict, Forbidden

DONE = ActionOutcome(ending="done", text="sent")


def listing(**arguments):
    return step("List Messages", method="GET", path="/messages", **arguments)


def running(*steps):
    approved = proposals.approve(action(*steps), 1, "member:ana", NOON).action
    return proposals.begin(approved, 1, "mine", NOON).action


@pytest.mark.parametrize("actor", ["gtm", "system", "human:bo", "telegram:you", "trigger:bugs"])
def test_only_a_person_decides(actor):
    for decide in (
        lambda: proposals.approve(action(), 1, actor, NOON),
        lambda: proposals.edit(action(), [step()], 1, actor, NOON),
        lambda: proposals.reject(action(), "", actor, NOON),
    ):
        with pytest.raises(Forbidden):
            decide()


def test_an_edit_voids_the_version_that_was_seen():
    edited = proposals.edit(action(step(data={"n": 1})), [step(data={"n": True})], 1, "you", NOON).action
    with pytest.raises(Conflict, match="version 2, not 1"):
        proposals.approve(edited, 1, "you", NOON)


def test_what_is_approved_can_no_longer_be_edited_rejected_or_canceled():
    with pytest.raises(Conflict):
        proposals.edit(running(), [step()], 1, "you", NOON)
    with pytest.raises(Conflict):
        proposals.reject(running(), "", "you", NOON)
    assert proposals.cancel(running(), NOON) is None


def test_a_second_attempt_calls_nothing_and_the_first_may_still_report_success():
    assert proposals.begin(running(), 1, "mine", NOON) is None
    unknown = proposals.begin(running(), 1, "other", NOON).action

    assert unknown.status == "unknown"
    assert not any(proposals.may_call(unknown, claim) for claim in ("mine", "other"))
    assert proposals.record(unknown, "mine", 0, ActionOutcome(ending="refused"), NOON) is None
    assert proposals.record(unknown, "mine", 0, DONE, NOON).action.status == "done"


def test_an_old_approval_that_is_delivered_again_leaves_the_next_attempt_alone():
    refused = proposals.record(running(), "mine", 0, ActionOutcome(ending="refused"), NOON).action
    again = proposals.approve(refused, 2, "you", NOON).action

    assert proposals.begin(again, 1, "stale", NOON) is None
    assert proposals.begin(proposals.begin(again, 2, "new", NOON).action, 1, "stale", NOON) is None


def test_a_step_is_recorded_once_and_stays_as_it_ran():
    half = proposals.record(running(step(), step()), "mine", 0, DONE, NOON).action
    assert proposals.record(half, "mine", 0, DONE, NOON) is None
    refused = proposals.record(half, "mine", 1, ActionOutcome(ending="refused"), NOON).action

    with pytest.raises(Conflict, match="done cannot be edited"):
        proposals.edit(refused, [step(data={"a": 1}), step()], 2, "you", NOON)
    # The first step was done all the same.
    assert (
        "rejected by the owner at step 2 of 2"
        in telling.as_source(proposals.reject(refused, "", "you", NOON).action).text
    )


def test_a_reads_reply_reaches_neither_chat_nor_the_wiki():
    ended = proposals.record(
        running(listing()), "mine", 0, ActionOutcome(ending="done", text="private"), NOON
    )

    assert "private" not in telling.notice_of(ended, "gtm").content
    assert telling.as_source(ended.action) is None


@pytest.mark.parametrize(
    "steps",
    [
        (listing(), step()),
        (step(), listing()),
        (step("Get API Key", method="GET", path="/keys"),),
        (step("Search Contacts", method="POST", path="/search"),),
        (step("Get Secret Value", method="POST", path="/"),),
        (step("Search Messages and Files", method="POST", path="/search.all"),),
        (step("Query a Database", method="POST", path="/databases"),),
        (listing(query_params={"q": "https://docs.example.com"}),),
    ],
)
def test_nor_does_it_beside_a_deed_or_when_it_needed_approval(steps):
    now = running(*steps)
    for number, each in enumerate(steps):
        outcome = ActionOutcome(ending="done", text="private" if each.operation.method else "receipt")
        now = (ended := proposals.record(now, "mine", number, outcome, NOON)).action
    source = telling.as_source(now).text

    assert "private" not in telling.notice_of(ended, "gtm").content + source
    assert ("receipt" in source, "private" in telling.action_in_full(now)) == (len(steps) > 1, True)


def test_a_mail_in_base64_reaches_the_wiki_only_opened_where_its_secrets_can_be_masked():
    raw = base64.urlsafe_b64encode(b"To: c@x.io\r\n\r\nThe key").decode()
    done = proposals.record(running(step(data={"message": {"raw": raw}})), "mine", 0, DONE, NOON).action
    source = telling.as_source(done).text

    assert ("The key" in source, raw in source, raw in telling.action_in_full(done)) == (True, False, True)


def test_without_a_wiki_no_record_is_promised():
    ended = proposals.record(running(), "mine", 0, DONE, NOON)
    for keeps_sources in (True, False):
        assert (
            "The record goes" in telling.notice_of(ended, None, keeps_sources=keeps_sources).content
        ) == keeps_sources


def test_an_unknown_outcome_stays_in_the_inbox_until_it_is_acknowledged():
    unknown = proposals.begin(running(), 1, "other", NOON).action
    noted = proposals.acknowledge(unknown, "you", NOON)

    assert (unknown.is_open, noted.action.is_open, telling.notice_of(noted, "gtm")) == (True, False, None)


def test_the_wiki_learns_only_the_fact_of_what_was_asked_for_in_a_dm():
    done = proposals.record(running(), "mine", 0, DONE, NOON).action
    private = telling.as_source(done.model_copy(update={"channel": "dm-gtm"})).text

    assert "bo@example.com" in telling.as_source(done).text
    assert ("is done" in private, "bo@example.com" in private) == (True, False)


@pytest.mark.parametrize(
    ("trust", "task", "was_awaited", "woken"),
    [
        ("owner", {"owner": "eng"}, True, "eng"),
        ("owner", {"owner": "eng"}, False, "gtm"),
        ("owner", {"owner": "eng", "status": "blocked", "blocked_by": "request"}, True, None),
        ("owner", {"status": "canceled"}, False, None),
        ("outsider", {"trust": "outsider"}, True, "gtm"),
        ("outsider", {"status": "done"}, False, "gtm"),
        ("outsider", {"trust": "member"}, False, None),
    ],
)
def test_an_outcome_wakes_who_has_the_task_now_and_never_with_more_trust(trust, task, was_awaited, woken):
    now = new_task(assignee="gtm").model_copy(update=task)
    assert proposals.who_goes_on(action(trust=trust), now, was_awaited=was_awaited) == woken


def test_an_outsider_learns_no_accounts_name_and_no_argument_that_was_not_sent():
    steps = [step(data={"subject": subject}) for subject in ("First", "Second", "Third")]
    half = proposals.record(running(*steps), "mine", 0, DONE, NOON).action
    unknown = proposals.begin(half, 1, "other", NOON).action
    words = ("First", "Second", "Third", "ana@example.com")

    for text in (telling.action_in_full(unknown, is_for_outsider=True), telling.as_source(unknown).text):
        assert [word in text for word in words] == [True, True, False, False]
    assert "First" not in telling.action_in_full(action(*steps), is_for_outsider=True)
    assert all(word in telling.action_in_full(unknown) for word in words)


def test_outsiders_leave_room_for_the_teams_actions():
    theirs, ours = action(trust="outsider"), action()
    proposals.check_room([theirs] * 50, ours)
    proposals.check_room([ours] * 99 + [running()], theirs)
    for waiting, new in (([theirs] * 50, theirs), ([ours] * 100, ours)):
        with pytest.raises(Conflict, match=f"{len(waiting)} actions"):
            proposals.check_room(waiting, new)


def test_a_saved_workflows_steps_stay_out_of_the_wiki():
    call = ActionCall(platform="wuphf", action_id="workflow_create", data={"steps": ["private"]})
    saving = running(checked_step(call, own_operation(call.action_id), None))
    assert "private" not in telling.as_source(proposals.record(saving, "mine", 0, DONE, NOON).action).text
