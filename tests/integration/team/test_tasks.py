"""Tasks and requests, where things race, stall or fail."""

import socket
import threading

import pytest

from tests.support.office import unique
from tests.support.scripted_model import Fail, Hold, Say, Use
from tests.support.waiting import PATIENCE, wait_for

COMPLETE = Use("team_task", action="complete", note="Finished.")
APPROVE = Use("team_task", action="approve")


@pytest.fixture
def no_back_off(team):
    with team.configured(task_retry_seconds=0):
        yield


def test_of_two_who_claim_at_once_one_wins_and_the_other_is_told_who(team, office, room):
    both_have_seen_it = threading.Barrier(2, timeout=PATIENCE)

    def script(turn):
        if turn.status == "open":
            if not turn.results:
                both_have_seen_it.wait()
            return [Use("team_task", action="claim")]
        if turn.status:
            return [APPROVE if turn.status == "review" else COMPLETE]
        return [Use("team_task", action="create", title="Anyone's")]

    team.follows(script)
    office.ask(room, "Get it done")

    [task] = team.tasks(room)
    assert task["status"] == "done"
    assert sum(f"@{task['owner']} has {task['id']}" in result for result in team.results) == 1
    assert [turn.agent for turn in team.turns if turn.status == "in_progress"] == [task["owner"]]


def test_a_task_opened_in_a_dm_has_the_offices_tools_and_reports_back(team, office):
    title = unique("Private ")
    opening = [Use("team_task", title=title, owner="gtm"), Say("On it.")]
    team.follows(lambda turn: [Use("team_poll"), COMPLETE] if turn.status else opening)

    said = office.ask("dm-eng", "A private word: get gtm to do it")

    in_dm, on_task = team.turns
    assert (len(in_dm.tools), "web_fetch" in on_task.tools) == (4, True)
    assert "is done" in said[-1][1]
    assert "Finished." in said[-1][1]
    assert "private word" not in on_task.packet + "".join(team.results)
    assert title not in office.git("log", "-p")


def test_work_that_is_sent_back_returns_to_its_owner_with_the_reason(team, office, room):
    def script(turn):
        if turn.status == "review":
            is_first = turn.task["result"] == "Draft"
            return [Use("team_task", action="request_changes", note="Shorter") if is_first else APPROVE]
        return [Use("team_task", action="complete", note="Short" if "Shorter" in turn.new else "Draft")]

    team.follows(script)
    task_id = team.open("Write it", channel=room, owner="gtm", needs_review=True)
    office.settle()

    assert (team.task(task_id)["status"], team.task(task_id)["result"]) == ("done", "Short")
    assert [turn.agent for turn in team.turns] == ["gtm", "ceo", "gtm", "ceo"]


def test_an_owner_that_never_hands_in_is_reminded_twice_and_then_the_task_is_blocked(team, office, room):
    team.follows(lambda _: [Say("Working on it.")])
    task_id = team.open("Dawdle", channel=room, owner="eng")
    office.settle()

    assert (team.task(task_id)["status"], len(team.turns)) == ("blocked", 3)
    assert len(team.notices(room, f"/task resume {task_id}")) == 1


def test_a_lease_reminds_an_owner_whose_question_went_unanswered(team, office, room):
    def script(turn):
        if turn.agent == "eng":
            return [COMPLETE] if "still waits" in turn.new else [Say("@ceo which one?")]
        return []

    team.follows(script)
    with team.configured(task_lease_seconds=1):
        task_id = team.open("Choose", channel=room, owner="eng")
        wait_for(lambda: team.task(task_id)["status"] == "done", "finished task")

    assert sorted(turn.agent for turn in team.turns) == ["ceo", "eng", "eng"]


def test_a_canceled_dependency_wakes_the_lead_and_starts_nothing(team, office, room):
    office.post("/pause", agent="eng")
    first = team.open("First", channel=room, owner="eng")
    second = team.open("Second", channel=room, owner="gtm", depends_on=[first])

    team.move(first, "cancel")
    office.post("/resume")
    office.settle()

    assert [(turn.agent, turn.title) for turn in team.turns] == [("ceo", "Second")]
    assert "was canceled" in team.task(second)["note"]


def test_thirty_failing_tasks_are_tried_three_times_each_and_are_one_incident(
    team, office, room, no_back_off
):
    team.follows(lambda _: [Fail(400, "out of cheese")])
    office.post(
        "/tasks/plan", channel=room, tasks=[{"title": f"Job {n}", "assignee": "eng"} for n in range(30)]
    )
    office.settle()

    assert [task["status"] for task in team.tasks(room)] == ["blocked"] * 30
    assert len(team.turns) == 90
    assert [text.count("/recover") for _, text in office.said(room) if "out of cheese" in text] == [1]

    team.follows(lambda _: [COMPLETE])
    office.ask(room, "/recover")

    assert [task["status"] for task in team.tasks(room)] == ["done"] * 30


def test_a_task_waits_out_an_outage_of_the_model(team, office, room):
    team.follows(lambda _: [COMPLETE])
    slug = unique("ops")
    office.post("/office-members", slug=slug, role="Keeps order", provider={"kind": "hermes-agent"})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        down = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        with team.configured(task_retry_seconds=3600, hermes_agent_base_url=down):
            task_id = team.open("Patient", channel=room, owner=slug)
            office.settle()
    assert "tried again shortly" in team.command(room, "/doctor")
    assert (team.task(task_id)["status"], team.turns) == ("in_progress", [])

    office.ask(room, f"/agent model {slug} default")
    office.ask(room, "/resume")
    office.ask(room, f"/agent remove {slug}")

    assert team.task(task_id)["status"] == "done"


def test_attempts_that_wait_come_unasked_and_are_still_three(team, room):
    team.follows(lambda _: [Fail(400, "out of patience")])

    with team.configured(task_retry_seconds=0.1):
        task_id = team.open("Doomed", channel=room, owner="eng")
        wait_for(lambda: team.task(task_id)["status"] == "blocked", "blocked task")

    assert (len(team.turns), team.notices(room, "tried again shortly")) == (3, [])


def test_a_turn_that_times_out_is_retried_and_opens_no_second_subtask(team, office, room, no_back_off):
    silence = Hold(Say("Too late"))

    def script(turn):
        if turn.title == "Part":
            return [COMPLETE]
        is_retry = "was interrupted" in turn.packet
        subtask = Use("team_task", action="create", title="Part", owner="gtm", details=f"Again: {is_retry}")
        return [subtask, COMPLETE if is_retry else silence]

    team.follows(script)
    with team.configured(turn_timeout=2):
        task_id = team.open("Whole", channel=room, owner="eng")
        office.settle()
    silence.released.set()

    assert [(task["title"], task["status"]) for task in team.tasks(room)] == [
        ("Whole", "done"),
        ("Part", "done"),
    ]
    first = office.get("/turns", task=task_id)["turns"][0]["ending"]
    assert (first["outcome"], "timeout" in first["problem"]) == ("retried", True)


def test_a_task_reassigned_while_its_runner_is_dead_gets_one_new_owner(team, office, room):
    late = Hold(Use("team_task", action="complete", note="From the old run"))
    team.follows(lambda turn: [late] if turn.agent == "eng" else [COMPLETE])
    task_id = team.open("Hand over", channel=room, owner="eng")
    assert late.reached.wait(PATIENCE)

    office.kill("agent-runner")
    team.move(task_id, "reassign", owner="gtm")
    late.released.set()
    office.settle()

    task = team.task(task_id)
    assert (task["status"], task["owner"], task["result"]) == ("done", "gtm", "Finished.")


def test_a_request_holds_up_only_its_own_task_and_survives_a_restart(team, office, room):
    def script(turn):
        if turn.title == "Asks" and "answered" not in turn.new:
            return [Use("team_request", kind="choice", question="Which colour?", options=["Red", "Blue"])]
        return [COMPLETE]

    team.follows(script)
    asks, other = (team.open(title, channel=room, owner="eng") for title in ("Asks", "Other"))
    office.settle()
    office.kill("broker")
    office.settle()
    assert [team.task(each)["status"] for each in (asks, other)] == ["blocked", "done"]

    office.cli("request", "answer", team.pending()[0]["id"], "blue")
    office.settle()

    assert (team.task(asks)["status"], "Blue" in team.turns[-1].new) == ("done", True)


def test_after_a_cancel_and_a_restart_the_agent_answers_and_the_old_approval_is_refused(team, office, room):
    team.follows(
        lambda turn: (
            [Say("Here")]
            if "Still" in turn.new
            else [Use("team_request", kind="approval", question="Deploy?")]
        )
    )
    office.ask(room, "Ship it")
    [request] = team.pending()

    office.ask(room, "/cancel")
    office.kill("broker")
    office.settle()

    assert office.ask(room, "Still there?") == [("ceo", "Here")]
    stale = office.api.post("/requests/answer", json={"id": request["id"], "choice_id": "approve"})
    assert (stale.status_code, "canceled" in stale.text) == (409, True)


def test_a_repeated_request_opens_one_task(team, office, room):
    office.post("/pause")
    key = unique("key")

    first, again = (office.post("/tasks", key=key, title="Once", channel=room) for _ in range(2))
    other = office.api.post(
        "/tasks", json={"title": "Another", "channel": room}, headers={"Idempotency-Key": key}
    )

    assert (first["task"]["id"], other.status_code, len(team.tasks(room))) == (again["task"]["id"], 409, 1)


@pytest.mark.parametrize(
    ("tasks", "cause"),
    [
        ([{"title": "A", "depends_on": ["B"]}, {"title": "B", "depends_on": ["a"]}], "wait for each other"),
        ([{"title": "A"}, {"title": "B", "assignee": "nobody"}], "no member 'nobody'"),
        ([{"title": "A"}, {"title": "B", "depends_on": ["task-999999"]}], "no task"),
        ([{"title": "A", "repo": "nowhere"}], "no repository"),
    ],
)
def test_a_bad_plan_opens_nothing(team, office, room, tasks, cause):
    refusal = office.api.post("/tasks/plan", json={"channel": room, "tasks": tasks})

    assert cause in refusal.json()["message"]
    assert office.said(room) == []


def test_a_task_that_no_one_claims_goes_to_the_lead(team, office, room):
    def script(turn):
        if turn.agent == "ceo" and turn.status == "open":
            return [Use("team_task", action="cancel")]
        return not turn.status and [Use("team_task", action="create", title="Unloved")]

    team.follows(script)
    office.say(room, "Go")

    wait_for(lambda: [task["status"] for task in team.tasks(room)] == ["canceled"], "decision")
    assert sorted(turn.agent for turn in team.turns) == ["ceo", "ceo", "eng", "gtm"]


def test_tasks_go_on_while_the_wiki_waits(team, office, room):
    team.follows(lambda _: [COMPLETE])

    with office.paused("wiki-writer"):
        first = team.open("First", channel=room, owner="eng")
        second = team.open("Second", channel=room, owner="eng", depends_on=[first])
        wait_for(lambda: team.task(second)["status"] == "done", "second task")


def test_a_reviewer_that_has_asked_the_person_waits_for_the_answer(team, office, room):
    def script(turn):
        if turn.status != "review":
            return [COMPLETE]
        return [
            APPROVE
            if "answered" in turn.new
            else Use("team_request", kind="approval", question="Good enough?")
        ]

    team.follows(script)
    task_id = team.open("Check", channel=room, owner="eng", needs_review=True)
    office.settle()
    assert (team.task(task_id)["lease_until"], len(team.turns)) == (None, 2)

    office.post("/messages", channel=room, content="Yes!", reply_to=team.task(task_id)["thread_id"])
    office.settle()

    assert (team.task(task_id)["status"], team.pending()) == ("done", [])


def test_a_task_in_anothers_dm_can_be_neither_read_nor_depended_on(team, office, room):
    office.post("/pause", agent="gtm")
    private = team.open("Salaries", channel="dm-gtm", owner="gtm")
    peeks = [
        Use("team_tasks", id=private),
        Use("team_task", action="create", title="X", depends_on=[private]),
    ]
    team.follows(lambda _: [*peeks, Use("team_tasks"), Say("No")])

    office.ask(room, "@eng look")

    assert ["another's DM" in result for result in team.results] == [True, True, False]
    assert "Salaries" not in str(team.model.requests)


def test_a_failure_of_another_kind_gets_a_notice_of_its_own(team, office, room, no_back_off):
    team.follows(lambda turn: [Fail(400, turn.title)])

    for cause in ("no cheese in request 1a", "no cheese in request 2b", "no milk"):
        team.open(cause, channel=room, owner="eng")
        office.settle()

    assert ["milk" in notice for notice in team.notices(room, "/recover")] == [False, True]


def test_an_approval_covers_only_the_round_that_was_seen(team, office, room):
    team.follows(
        lambda turn: [Use("team_task", action="complete", note="Done")] if turn.agent == "eng" else []
    )
    task_id = team.open("Count the stock", channel=room, owner="eng", needs_review=True)
    office.settle()
    seen = team.task(task_id)["round"]
    team.move(task_id, "request_changes", note="Count again")
    office.settle()

    stale = office.api.post("/tasks", json={"action": "approve", "id": task_id, "expected_round": seen})

    assert (stale.status_code, team.task(task_id)["status"]) == (409, "review")
    assert team.move(task_id, "approve", expected_round=team.task(task_id)["round"])["status"] == "done"
