"""Members, threads, commands, policies, routines and settings."""

import asyncio
import json
import os
import signal
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.support.named_agents import on_bus
from tests.support.office import unique
from tests.support.scripted_model import Say, Use
from tests.support.waiting import wait_for
from wuphf_broker.team.routines import fire_if_due
from wuphf_bus.aggregates import Aggregates
from wuphf_bus.envelope import Origin
from wuphf_domain.office.commands import COMMANDS
from wuphf_domain.work.routines import Routine, RoutineChanged


def test_a_reply_in_a_thread_wakes_those_in_it_and_is_answered_there(team, office, room):
    team.follows(lambda turn: [Use("team_react", message_id=first, emoji="👍"), Say(turn.agent)])
    office.post("/pause")
    first = office.say(room, "@gtm pricing?")
    office.post("/resume")
    office.settle()
    office.ask(room, "/help is not part of it")
    answer = next(m for m in office.get("/messages", channel=room)["messages"] if m["from"] == "gtm")

    reply = office.post("/messages", channel=room, content="Why?", reply_to=answer["id"])["id"]
    office.post("/messages", channel=room, content="/threads", reply_to=reply)
    office.settle()

    thread = office.get("/messages", channel=room, thread_id=answer["id"])["messages"]
    assert sorted(m["from"] for m in thread) == ["gtm", "gtm", "system", "you", "you"]
    assert "not part of it" not in team.turns[-1].packet
    assert office.get("/threads", channel=room)["threads"][0]["replies"] == 4
    office.post("/reactions", channel=room, message_id=first, emoji=":tada:")
    office.post("/reactions", channel=room, message_id=first, emoji="👍", remove=True)
    reactions = office.get("/messages", channel=room, since_id=0, limit=1)["messages"][0]["reactions"]
    assert reactions == [{"emoji": "👍", "from": "gtm"}, {"emoji": ":tada:", "from": "you"}]


def test_a_member_is_added_changed_disabled_and_removed_while_the_office_runs(team, office):
    slug = unique("ops")
    team.follows(lambda turn: [Use("team_status", status="Sweeping"), Say(turn.model)])
    office.post("/office-members", slug=slug, role="Keeps order", provider={"kind": "ollama", "model": "own"})
    assert office.ask("general", f"@{slug} hello") == [(slug, "own")]
    assert office.get("/members")["members"][-1]["status"] == "Sweeping"

    office.ask("general", f"/agent disable {slug}")
    [(_, notice)] = office.ask(f"{slug}__human", "Are you there?")
    office.post("/office-members", action="update", slug=slug, disabled=False, provider={})
    office.settle()

    assert (f"/agent enable {slug}" in notice, office.said(f"dm-{slug}")[-1]) == (True, (slug, "scripted"))
    assert "Removed" in team.command("general", f"/agent remove {slug}")
    assert slug not in str(office.get("/channels"))


def test_a_mode_holds_from_the_very_next_message(team, office, room):
    for words in ("/1o1 gtm", "@eng one", "/focus"):
        office.say(room, words)
    office.settle()
    office.say(room, "/collab")
    office.ask(room, "@eng two")
    office.ask(room, "/focus")

    turns = office.get("/turns", limit=3)["turns"]
    assert sorted((turn["agent"], turn["wake"]["reason"]) for turn in turns) == [
        ("ceo", "lead"),
        ("eng", "mention"),
        ("gtm", "1o1"),
    ]


@pytest.mark.parametrize(
    "name", [*sorted(COMMANDS.keys() - {"1o1", "collab"}), "ask", "reset-dm", "FOCUS", "fcous"]
)
def test_the_office_answers_each_command_and_wakes_no_one(team, room, name):
    answer = team.command(room, f"/{name}")

    assert answer
    assert ("no command" in answer) == (name == "fcous")
    assert team.turns == []


def test_a_broker_that_is_stopped_during_a_command_logs_no_traceback_and_the_next_answers(team, office, room):
    log, broker = office.home / "logs/broker.log", office.pid("broker")
    earlier = len(log.read_text())

    # The stream is the web page's, where the command is typed.
    with office.paused("agent-runner"), office.api.stream("GET", "/events"):
        office.say(room, "/doctor")
        os.kill(broker, signal.SIGTERM)
        wait_for(lambda: office.pid("broker") != broker, "new broker")
    office.settle()

    assert "Traceback" not in log.read_text()[earlier:]
    assert len(team.notices(room, "The provider is ollama")) == 1


def test_after_clear_an_agent_sees_nothing_earlier(team, office, room):
    team.follows(lambda _: [Say("Noted")])
    for words in ("The old subject", "/clear", "A new one"):
        office.ask(room, words)

    assert "old subject" not in team.turns[-1].packet


def test_a_policy_stands_in_every_prompt_until_it_is_removed(team, office, room):
    rule = unique("Never promise ")
    policy_id = team.command(room, f"/policies add {rule}").split()[1].rstrip(":")
    office.ask("dm-eng", "Hello")
    office.ask(room, "Hello")
    office.ask(room, f"/policies remove {policy_id}")
    office.ask(room, "Hello")

    assert [rule in turn.prefix for turn in team.turns] == [True, True, False]


def test_an_agents_memory_is_in_each_turn_and_what_does_not_fit_is_still_found(team, office):
    oldest = unique("oldest")
    lines = [f"The {oldest} thing.", *(f"Note {n} is worth keeping for good." for n in range(200))]
    write = Use("team_wiki_write", article_path="memory.md", content="\n".join(f"- {line}" for line in lines))
    team.follows(
        lambda turn: [write if "Keep" in turn.new else Use("team_wiki_search", pattern=oldest), Say("OK")]
    )

    office.ask("dm-gtm", "Keep these")
    office.ask("dm-gtm", "And now?")

    packet = team.turns[-1].packet
    assert ("Note 199" in packet, oldest in packet, "no longer fit" in packet) == (True, False, True)
    assert "agents/gtm/notebook/memory.md" in team.results[-1]
    (office.wiki / "agents/gtm/notebook/memory.md").unlink()


def test_a_missed_routine_fires_once_however_many_brokers_see_it_due(team, office, room):
    team.follows(lambda turn: [Say(f"{turn.agent} reports")])
    name = unique("standup")
    assert "Asia/Tokyo" in team.command(room, f"/calendar add {name} 0 9 1 1 * Asia/Tokyo @eng what is new?")
    [listed] = [each for each in office.get("/routines")["routines"] if each["name"] == name]
    missed = Routine(**listed | {"next_at": datetime.now(UTC) - timedelta(days=800)})

    async def as_other_brokers(bus):
        await bus.append(event := RoutineChanged(routine=missed, change="set"), Origin("you"))
        brokers = [SimpleNamespace(aggregates=Aggregates(bus)) for _ in range(5)]
        await asyncio.gather(*(fire_if_due(each, Origin("system"), event.subject) for each in brokers))

    on_bus(office, as_other_brokers)
    office.settle()

    assert [text for sender, text in office.said(room) if sender == "eng"] == ["eng reports"]
    assert len(team.notices(room, "owner's routine")) == 1
    assert office.get("/turns", limit=1)["turns"][0]["wake"]["reason"] == "routine"


def test_a_routine_names_only_members_and_tells_what_it_replaces(team, room):
    name = unique("r")

    def add(message):
        return team.command(room, f"/calendar add {name} 0 9 1 1 * {message}")

    assert "no member 'egn'" in add("@eng and @egn, what is new?")
    assert name not in team.command(room, "/calendar")

    first, second = add("@all tell @you of `@acme` and jo@acme.com"), add("@ENG what is new?")
    team.command(room, f"/calendar remove {name}")

    assert (first[:4], "replaced" in first, "replaced" in add("Hello")) == ("Set ", False, False)
    assert "> @all tell @you" in second.partition("It replaced")[2]


def test_a_routine_fires_when_its_time_comes(team, office, room):
    soon = datetime.now(UTC) + timedelta(seconds=1)
    routine = Routine(
        name=unique("r"), cron="0 0 1 1 *", time_zone="UTC", channel=room, message="Hi", next_at=soon
    )

    on_bus(office, lambda bus: bus.append(RoutineChanged(routine=routine, change="set"), Origin("you")))

    assert wait_for(lambda: team.turns, "turn")[0].agent == "ceo"


def test_a_paused_routine_runs_once_when_asked_and_tells_how_it_went(team, office, room):
    team.follows(lambda _: [Say("Nothing new")])
    name, key = unique("r"), unique("key")
    office.post("/routines", name=name, cron="0 0 1 1 *", channel=room, message="@eng news?")
    office.post(f"/routines/{name}/pause")
    assert f"{name}: `0 0 1 1 *` UTC, paused" in team.command(room, "/calendar")

    for _ in range(2):
        office.post(f"/routines/{name}/run", key)
    office.settle()
    office.ask(room, "A later turn, of another cause")

    [listed] = [each for each in office.get("/routines")["routines"] if each["name"] == name]
    turn = listed["last_turn"]
    assert (listed["next_at"], turn["agent"], turn["ending"]["outcome"]) == (None, "eng", "done")
    assert len(team.notices(room, "owner's routine")) == 1
    office.api.delete(f"/routines/{name}")
    assert office.api.post(f"/routines/{name}/run").status_code == 404


def test_an_edit_of_the_file_takes_effect_and_a_change_keeps_its_other_keys(team, office, room):
    file, name = office.home / "config.json", unique("Café ")
    file.write_text(json.dumps({"company_name": name, "telegram_bot_token": "kept"}), encoding="utf-16")
    wait_for(lambda: office.get("/config")["company_name"] == name, "new setting")

    office.ask(room, "/provider ollama bigger")
    office.ask(room, "Hello")
    office.kill("broker")
    office.settle()

    assert (name in team.turns[0].prefix, team.turns[0].model) == (True, "bigger")
    assert office.get("/config")["ollama_model"] == "bigger"
    assert json.loads(file.read_text())["telegram_bot_token"] == "kept"
    office.post("/config", ollama_model="scripted")


def test_a_key_is_used_but_never_shown_and_is_refused_in_chat(team, office, room):
    key = unique("key")
    in_chat = office.api.post(
        "/messages", json={"channel": room, "content": f"/config set ollama_api_key {key}"}
    )

    with team.configured(ollama_api_key=key):
        office.ask(room, "Hello")
        shown = [
            office.get("/config"),
            office.cli("config").stdout,
            team.command(room, "/config"),
            office.events(),
        ]

    assert (in_chat.status_code, team.model.requests[0].headers["Authorization"]) == (400, f"Bearer {key}")
    assert key not in str(shown)
    assert (office.home / "config.json").stat().st_mode & 0o077 == 0


def test_with_no_memory_backend_an_agent_has_only_its_notebook(team, office):
    with team.configured(memory_backend="none"):
        office.ask("dm-ceo", "Hello")

    assert team.turns[0].tools == ["team_broadcast", "team_task", "notebook_write", "notebook_read"]


def test_a_rebuild_gives_the_same_work_and_wakes_no_one(team, office, room):
    team.follows(lambda _: [Use("team_task", action="complete", note="Done.")])
    team.open("Something", channel=room, owner="eng")
    office.settle()
    routes = ("/tasks?include_done=true", "/requests", "/routines", "/usage", "/turns?limit=500", "/threads")
    before = [office.api.get(route).json() for route in routes]

    office.cli("rebuild")
    office.settle()

    assert [office.api.get(route).json() for route in routes] == before
    assert (len(team.turns), office.get("/status")["dead_letters"]) == (1, 0)
