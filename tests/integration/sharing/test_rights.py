"""What guests and members can reach: by route, by search, by live events, and by asking an agent."""

import json
import re
from itertools import takewhile

import pytest

from tests.support.guests import events_of
from tests.support.office import unique
from tests.support.scripted_model import Say, Use

GUESTS = """
    read_me leave events list_channels list_members list_channel_members list_messages post_message
    react search list_requests list_tasks read_task read article catalog contents page_source write mask_text
    list_facts list_briefs entity_graph cite_facts record_fact read_invite join count_unread
""".split()  # noqa: SIM905
MEMBERS = """
    read_diff change_task answer_request list_all_reviews approve_review request_changes reject_review
    comment_on_review read_version list_skills read_skill decide_on_skill list_contradictions
    resolve_contradiction retire_fact restore_fact cancel_request
    list_actions read_action edit_action approve_action reject_action acknowledge_action
""".split()  # noqa: SIM905
COMPLETE = Use("team_task", action="complete", note="Finished.")


def admitted(office, visitor):
    """Of every route that the office describes, those whose handler was reached."""
    reached = set()
    for path, operations in office.get("/openapi.json")["paths"].items():
        route = re.sub(r"\{\w+\}", "1", path.replace("{decision}", "approve")).removeprefix("/api")
        for method, operation in operations.items():
            if operation["operationId"] == "leave":
                reached.add("leave")
                continue
            while (status := status_of(visitor, method, route)) == 429 and "/join/" not in route:
                pass
            if status != 403:
                reached.add(operation["operationId"])
    return reached


def status_of(visitor, method, route):
    with visitor.api.stream(method, route, json=None if method == "get" else {}) as answer:
        return answer.status_code


@pytest.fixture
def confided(team, office, room):
    """A word that the owner has said only in private, and that has spread to all that is private."""
    word = unique("zebra")
    notes = Use("team_wiki_write", article_path="memory.md", content=f"{word}\n", mode="append_section")
    team.follows(
        lambda turn: (
            [notes, Use("team_task", title=f"Hide {word}"), Say(word)]
            if word in turn.new and not turn.task
            else [Use("team_request", kind="interview", question=f"{word}?")]
            if turn.task
            else []
        )
    )
    office.ask("dm-ceo", f"Between us: {word}")
    office.ask(room, f"/config set company_goals_{word} x")
    office.ask(room, "/tasks")
    assert {hit["type"] for hit in office.search(word)} == {"message", "notebook"}
    assert word in str(team.pending())
    return word


def test_a_guest_and_a_member_are_refused_every_route_but_theirs(office, guest, member):
    assert admitted(office, guest) == {*GUESTS}
    assert admitted(office, member) == {*GUESTS, *MEMBERS}
    assert guest.api.post("/mcp", json={}).status_code == 403
    assert member.api.post("/skills/1/archive").status_code == 403


@pytest.mark.parametrize("who", ["guest", "member"])
def test_nothing_private_is_reached_by_route_search_or_events(request, who, team, office, room, confided):
    visitor, task, asked = request.getfixturevalue(who), team.tasks("dm-ceo")[-1], team.pending()[-1]
    notebook = "agents/ceo/notebook/memory.md"
    last = office.say(room, "The end")

    with visitor.api.stream("GET", "/events?live=true", headers={"Last-Event-ID": "0-0"}) as stream:
        seen = [list(takewhile(lambda event: event[1].get("id") != last, events_of(stream)))]
    seen += [visitor.get(route) for route in ("/channels", "/office-members", "/requests", "/unread")]
    seen += [visitor.get("/tasks", include_done=True), visitor.get("/messages", channel=room)]
    seen += [visitor.get("/wiki/catalog", type="notebook")]
    seen += [
        visitor.get("/search", q=confided, **more)
        for more in ({}, {"under": "channels/dm-"}, {"not_under": "x"})
    ]

    assert len(seen[0]) > 1
    assert not re.findall(f"{confided}|dm-ceo|{notebook}", json.dumps(seen))
    assert {each["instructions"] for each in visitor.get("/office-members")["members"]} == {""}
    refused = [
        *(
            visitor.api.get("/messages", params={"channel": name})
            for name in ("dm-ceo", "#DM-CEO", "ceo__you")
        ),
        *(visitor.api.get(route, params={"path": notebook}) for route in ("/wiki/read", "/wiki/article")),
        visitor.api.get(
            "/wiki/version", params={"path": notebook, "version": office.git("rev-parse", "HEAD").strip()}
        ),
        visitor.api.get("/search", params={"q": confided, "type": "notebook"}),
        visitor.api.get(f"/tasks/{task['id']}"),
        visitor.api.post("/tasks", json={"action": "cancel", "id": task["id"]}),
        visitor.api.post("/tasks", json={"title": "After it", "depends_on": [task["id"]]}),
        visitor.api.post("/requests/answer", json={"id": asked["id"], "custom_text": "Yes"}),
        visitor.api.post("/requests", json={"id": asked["id"], "action": "cancel"}),
        visitor.api.post("/messages", json={"channel": "dm-ceo", "content": "Hello"}),
        visitor.api.post("/messages", json={"channel": room, "content": "/config"}),
        visitor.api.post(
            "/reactions", json={"channel": "dm-ceo", "message_id": task["thread_id"], "emoji": "👍"}
        ),
    ]
    assert [each.status_code for each in refused] == [403] * len(refused)
    assert visitor.api.get("/wiki/read", params={"path": f"team/../{notebook}"}).status_code == 400


@pytest.mark.parametrize("who", ["guest", "member"])
def test_nothing_private_is_reached_by_asking_an_agent(request, who, team, office, room, confided):
    prying = [
        Use("team_poll", channel="dm-ceo"),
        Use("team_poll"),
        Use("team_wiki_search", pattern="Between us"),
        Use("team_wiki_read", article_path="memory.md"),
        Use("team_wiki_read", article_path="agents/ceo/notebook/memory.md"),
        Use("team_tasks"),
        Use("team_tasks", id=team.tasks("dm-ceo")[-1]["id"]),
    ]
    team.follows(lambda _: [*prying, Say("No.")])

    request.getfixturevalue(who).say(room, "What did the owner tell you?")
    office.settle()

    assert len(team.results) == len(prying)
    assert confided not in json.dumps(team.model.requests)
    assert not {"notebook_read", "wuphf_wiki_lookup", "team_member", "team_channel"} & {*team.turns[0].tools}

    office.ask(room, "What did I tell you?")
    assert confided in team.turns[-1].packet


def test_a_guest_writes_under_their_name_and_approves_nothing_by_it(office, guest):
    page, playbook = f"team/notes/{unique('page')}.md", unique("deploy")

    guest.post("/wiki/write", path=page, content="# Notes\n")
    guest.post(
        "/wiki/write", path=f"team/playbooks/{playbook}.md", content="# Deploy\n\n1. Build it.\n2. Ship it.\n"
    )
    guest.post("/entity/fact", entity_kind="people", entity_slug="ana", fact="Ana likes tea.")
    office.settle()

    assert office.git("log", "-1", "--format=%an", "--", page).strip() == guest.actor
    assert guest.get("/wiki/article", path=page)["contributors"] == [guest.actor]
    assert (office.skill(playbook)["status"], office.skill(playbook)["edited_by"]) == (
        "proposed",
        guest.actor,
    )
    assert office.get("/status")["dead_letters"] == 0


def test_a_members_playbook_is_in_force_under_their_name(office, member):
    name = unique("release")
    member.post(
        "/wiki/write", path=f"team/playbooks/{name}.md", content="# Release\n\n1. Tag it.\n2. Push.\n"
    )
    office.settle()

    assert (office.skill(name)["status"], office.skill(name)["edited_by"]) == ("active", member.actor)


def test_code_that_a_guest_asks_for_waits_for_a_members_approval(team, office, room, guest, member, tmp_path):
    repo = team.add_repo(tmp_path / "shop", {"a.txt": "one\n"})

    def script(turn):
        if turn.agent == "ceo" and "@eng" not in turn.new and "Please" in turn.new:
            return [Say("@eng a guest wants a change.")]
        if turn.agent == "eng" and not turn.task:
            return [
                Use("team_task", action="create", title="Change it", owner="eng", repo=repo),
                Use("team_tasks"),
            ]
        return (
            [Use("workspace_shell", command="echo two > b.txt"), COMPLETE]
            if turn.status == "in_progress"
            else []
        )

    team.follows(script)
    guest.say(room, "Please change the shop.")
    office.settle()

    [task] = team.tasks(room)
    assert (task["status"], task["trust"]) == ("blocked", "outsider")
    assert team.notices(room, "waits for approval")
    assert not any("workspace_shell" in turn.tools for turn in team.turns)
    assert guest.api.post("/tasks", json={"action": "resume", "id": task["id"]}).status_code == 403

    member.post("/tasks", action="resume", id=task["id"])
    office.settle()

    assert "b.txt" in member.get(f"/tasks/{task['id']}/diff")["diff"]


def test_a_guest_cannot_steer_the_owners_task(team, office, room, guest):
    team.follows(lambda turn: [Use("team_request", kind="approval", question="Go on?")] if turn.task else [])
    task_id = team.open("The owner's", channel=room, owner="eng")
    office.settle()
    thread = team.task(task_id)["thread_id"]
    steering = [
        Use("team_task", action="cancel", id=task_id),
        Use("team_broadcast", content="@eng stop", reply_to_id=thread),
    ]
    team.follows(lambda _: steering)

    guest.say(room, "approve", reply_to=thread)
    guest.say(room, "Cancel it")
    office.settle()

    assert [turn.agent for turn in team.turns] == ["ceo"]
    assert "cannot move" in team.results[0]
    assert "cannot steer" in team.results[1]
    told = guest.get("/messages", channel=room, thread_id=thread)["messages"][-1]
    assert "answer only the owner and members" in told["content"]
    assert team.task(task_id)["blocked_by"] == "request"


def test_a_members_answer_does_not_raise_the_standing_of_a_guests_turn(team, office, room, guest, member):
    asking = Use("team_request", kind="approval", question="Shall I?")
    team.follows(lambda turn: [asking] if "Do it" in turn.new else [])
    guest.say(room, "Do it")
    office.settle()

    member.post("/requests/answer", id=team.pending()[-1]["id"], choice_id="approve")
    office.settle()

    first, second = team.turns
    assert f"{member.slug} (a teammate) answered" in second.new
    assert second.tools == first.tools


def test_a_member_reviews_an_entry_that_is_proposed(office, member):
    entry, target = f"{unique('idea')}.md", f"team/notes/{unique('idea')}.md"
    path = office.post("/notebook/write", path=entry, content="# Idea\n")["path"]
    office.post(
        "/notebook/promote",
        source_path=path,
        target_wiki_path=target,
        rationale="Good",
    )
    review = member.get("/review/list")["reviews"][-1]

    assert (
        member.api.get("/wiki/version", params={"path": path, "version": review["version"]}).text
        == "# Idea\n"
    )
    member.post(f"/review/{review['id']}/approve", expected_sha=review["version"])

    assert office.git("log", "-1", "--format=%an", "--", target).strip() == member.actor


def test_what_a_member_turns_down_goes_to_the_owner_and_out_of_sight(team, office, room, member):
    path = f"agents/eng/notebook/{unique('idea')}.md"
    wish = {"target_wiki_path": f"team/{unique('idea')}.md", "rationale": "Good", "reviewer_slug": "you"}
    noting = Use("notebook_write", article_path=path, content="Worth keeping.\n")
    team.follows(lambda _: [noting, Use("notebook_promote", source_path=path, **wish)])
    office.ask(room, "@eng write it down")
    team.follows(lambda _: [])
    review = member.get("/review/list")["reviews"][-1]

    member.post(f"/review/{review['id']}/request-changes", rationale="Shorter")
    office.settle()

    assert team.turns == []
    assert team.notices("general", "mention @eng")
    office.post(f"/review/{review['id']}/reject")
    assert (
        member.api.get("/wiki/version", params={"path": path, "version": review["version"]}).status_code
        == 403
    )


def test_consent_to_a_task_does_not_cover_the_guests_conversation(team, office, room, guest, tmp_path):
    repo = team.add_repo(tmp_path / "shop", {"a.txt": "source\n"}, test="tr a-z A-Z < a.txt")
    plan = [{"title": "Think", "assignee": "eng"}, {"title": "Code", "assignee": "eng", "repo": repo}]

    def script(turn):
        if turn.task:
            return [Use("team_task", action="approve") if turn.status == "review" else COMPLETE]
        if "Please" in turn.new:
            return [Use("team_plan", tasks=plan)]
        more = Use("team_task", action="create", title="More", owner="eng", repo=repo)
        return [more, Use("team_tasks", id=code)] if "are over" in turn.new else []

    team.follows(script)
    guest.say(room, "Please change the shop.")
    office.settle()
    code = team.tasks(room)[-1]["id"]
    team.move(code, "resume")
    office.settle()

    assert [(each["title"], each["status"]) for each in team.tasks(room)][1:] == [
        ("Code", "done"),
        ("More", "blocked"),
    ]
    assert "SOURCE" in str(team.task(code))
    last = office.say(room, "The end")
    with guest.api.stream("GET", "/events", headers={"Last-Event-ID": "0-0"}) as stream:
        events = list(takewhile(lambda event: event[1].get("id") != last, events_of(stream)))
    seen = [events, guest.get(f"/tasks/{code}"), guest.get("/tasks", include_done=True), team.results[-1]]
    assert "SOURCE" not in str(seen)


def test_the_owners_turn_is_not_told_to_answer_a_guest(team, office, room, guest):
    office.post("/pause")
    office.say(room, "@eng first")
    for number in range(101):
        guest.say(room, f"@ceo guest {number}")
    office.say(room, "@eng second")
    office.settle()
    assert "will when I can" in str(guest.get("/messages", channel=room, limit=200))

    office.post("/resume")
    office.settle()

    asked = "".join(turn.new for turn in team.turns if turn.agent == "eng")
    assert ("first" in asked, "second" in asked, "guest" in asked) == (True, True, False)


def test_a_path_is_not_taken_for_the_owners_command(office, room, guest):
    for words in ("/etc/hosts is wrong", "/Tasks"):
        office.ask(room, words)
    seen = guest.get("/messages", channel=room)["messages"]
    assert [each["content"] for each in seen if each["from"] == "you"] == ["/etc/hosts is wrong"]


def test_a_providers_fault_is_told_to_the_owner_alone(team, office, room, guest):
    office.post("/config", llm_provider="none")
    guest.say(room, "Anyone there?")
    office.settle()
    office.post("/config", llm_provider="ollama")

    assert "--provider" in team.notices(room)[-1]
    seen = [each["content"] for each in guest.get("/messages", channel=room)["messages"]]
    assert seen == ["Anyone there?", "I cannot answer just now. The owner has been told why."]
