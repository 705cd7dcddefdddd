"""`wuphf tail`, `trace`, `dlq show` and `status --nats`, on an office with a scripted model."""

import asyncio
import json
import re
import subprocess
from datetime import UTC, datetime, timedelta

import nats
import pytest
from jsonschema import Draft202012Validator

from tests.support import servers
from tests.support.office import WUPHF, running_office, unique
from tests.support.reading_model import reads, retells
from tests.support.repositories import put_files
from tests.support.scripted_model import Fail, Hold, Say, Use, scripted_model
from tests.support.waiting import PATIENCE, wait_for
from wuphf_bus.bus import connect
from wuphf_bus.chains import find_chain
from wuphf_bus.envelope import Origin, seal, unseal
from wuphf_bus.past import heads, marks_at, newest_first, oldest_first
from wuphf_bus.streams import OFFICE
from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.payloads import Payload


@pytest.fixture(scope="module")
def model():
    with scripted_model() as model:
        yield model


@pytest.fixture(scope="module")
def office(model, outside_servers, tmp_path_factory):
    settings = {"WUPHF_OLLAMA_BASE_URL": f"{model.url}/v1", "WUPHF_ENTITY_BRIEF_THRESHOLD": "2"}
    home = tmp_path_factory.mktemp("bus") / "home"
    with running_office(home, outside_servers, "--provider", "ollama", environment=settings) as running:
        yield running


@pytest.fixture(autouse=True)
def _answers(model):
    model.answering = {"extractor": reads, "synthesizer": retells}


def traced(office, typed):
    return json.loads(office.cli("trace", typed, "--json").stdout)["steps"]


def kind(event):
    return event["type"].removeprefix("wuphf.").removesuffix(".v1")


def way_to(steps, is_meant):
    """The events from the root to the last one that is meant."""
    by_id = {step["event"]["id"]: step for step in steps}
    way = [next(step for step in reversed(steps) if is_meant(step["event"]))]
    while way[0]["cause"]:
        way.insert(0, by_id[way[0]["cause"]])
    return [step["event"] for step in way]


def is_brief(event):
    return any("brief" in path for path in event["data"].get("paths", ()))


def test_a_message_leads_to_its_turn_commit_and_brief_and_each_id_finds_the_same_tree(office, model):
    name = unique("Ana")
    facts = (f"{name} likes tea.", f"{name} has a red bicycle.")
    model.will(
        *(Use("entity_fact_record", entity_kind="people", entity_slug=name, fact=fact) for fact in facts),
        Say("Noted."),
    )
    channel = office.new_channel()
    asked = office.say(channel, "@ceo please note this")
    office.settle()

    steps = traced(office, asked)

    way = message, _, turn, fact, brief = way_to(steps, is_brief)
    assert list(map(kind, way)) == ["message.posted", "agent.woken", "turn.started", *["wiki.committed"] * 2]
    assert {step["event"]["correlationid"] for step in steps} == {message["id"]}
    assert [step["depth"] for step in steps].count(0) == 1
    assert way_to(steps, lambda event: kind(event) == "model.asked")[-2] == fact
    reply = office.get("/messages", channel=channel)["messages"][-1]["id"]
    for typed in (reply, turn["data"]["turn"]["id"], brief["data"]["commit"][:12], message["correlationid"]):
        assert traced(office, typed) == steps
    shown = office.cli("trace", asked).stdout
    assert shown.splitlines()[2].startswith(">     0 ms")
    assert f"└ archivist committed team/people/{name.lower()}.md" in shown


def test_a_chain_runs_from_a_message_through_source_facts_and_brief_across_restarts(office, model):
    name, channel, held = unique("Ana"), office.new_channel(), []
    model.will(Say("Fine."))
    office.ask(channel, f"{name} works at Acme. {name} uses Figma.")

    def slowly(data):
        held.append(Hold(reads(data)))
        return held[-1]

    model.answering["extractor"] = slowly
    asked = office.say(channel, "/remember")
    wait_for(lambda: held, "question")
    office.kill("synthesizer")
    office.kill("wiki-writer")
    held[0].released.set()
    office.settle()

    message, *commits = way_to(traced(office, asked), is_brief)

    assert message["data"]["content"] == "/remember"
    source, facts, _ = (" ".join(commit["data"]["paths"]) for commit in commits)
    assert (".meta.json" in source, "wiki/facts/" in facts) == (True, True)
    assert {commit["correlationid"] for commit in commits} == {message["id"]}


def test_a_source_put_in_by_hand_starts_a_chain(office):
    name = unique("Ana")
    path = f"wiki/artifacts/notes/{name}.md"
    put_files(office.wiki, {path: f"{name} works at Acme. {name} uses Figma."})
    commit = wait_for(lambda: office.git("log", "--format=%H", "--", path), "commit")
    office.settle()

    source, _, _ = way_to(traced(office, commit), is_brief)

    assert source["data"]["paths"] == [path]


def test_messages_that_share_a_turn_each_lead_to_it(office, model):
    model.will(first := Hold(Say("One.")), Say("Two and three."))
    office.say("dm-eng", "one")
    assert first.reached.wait(PATIENCE)
    shared = [office.say("dm-eng", text) for text in ("two", "three")]
    wait_for(lambda: len(traced(office, shared[-1])) == 2, "wake")
    first.released.set()
    office.settle()

    for message, text in zip(shared, ("two", "three"), strict=True):
        said = [step["event"]["data"].get("content") for step in traced(office, message)]
        assert list(filter(None, said)) == [text, "Two and three."]


def test_a_dead_letter_is_shown_with_its_message_and_traced_to_its_source(office, model):
    model.answering["extractor"] = lambda _: Fail(400, "too long for this model")
    added = office.post("/artifacts", source="notes", text=unique("Words"))
    office.settle()
    (letter,) = json.loads(office.cli("dlq", "list", "--json").stdout)["dead_letters"]

    shown = office.cli("dlq", "show", letter["id"]).stdout

    assert "too long for this model" in shown
    assert f'"chore": "{added["path"]}"' in shown
    assert "dead.letter" in [kind(step["event"]) for step in traced(office, added["commit_sha"])]
    office.cli("dlq", "drop", letter["id"])
    assert office.cli("dlq", "show", letter["id"], check=False).stderr.startswith("There is no dead letter")


def test_tail_filters_and_replays_from_a_time(office, model):
    model.will(Say("Early."), Say("Late."))
    office.ask("dm-gtm", "before")
    moment = datetime.now(UTC).isoformat()
    office.ask("dm-gtm", "after")

    def said(*flags):
        lines = office.cli("tail", "--no-follow", "--json", *flags).stdout.splitlines()
        return [json.loads(line)["data"]["content"] for line in lines]

    assert said("--since", moment, "--type", "message.posted") == ["after", "Late."]
    assert said("--since", "1h", "--subject", "office.chat.dm-gtm", "--actor", "gtm") == ["Early.", "Late."]
    last_id = office.cli("tail", "--no-follow", "--actor", "you").stdout.splitlines()[-1].split("  ")[1]
    assert said("--chain", last_id, "--subject", "office.chat.*") == ["after", "Late."]
    assert traced(office, last_id)[0]["event"]["data"]["content"] == "after"


@pytest.mark.parametrize(
    ("typed", "told"),
    [("999999", "There is no message"), ("abc", "at least 7"), ("no such thing", "No message, turn")],
)
def test_an_unknown_id_is_refused_in_words(office, typed, told):
    assert told in office.cli("trace", typed, check=False).stderr


async def test_status_gives_what_another_client_needs_to_connect(office):
    hint = next(line for line in office.cli("status").stdout.splitlines() if line.startswith("Bus: "))
    script = f'{hint.partition("CLI: ")[2]}; echo "$NATS_URL"'
    path = {"PATH": f"{WUPHF.parent}:{office.environment['PATH']}"}
    url = await asyncio.to_thread(
        subprocess.check_output, ["sh", "-c", script], env=office.environment | path, text=True
    )

    async with await nats.connect(url.strip()) as client:
        assert (await client.jetstream().stream_info(OFFICE)).state.messages


def test_status_does_not_show_the_password(office):
    cluster = {"WUPHF_NATS_URL": "tls://me:se@cret@127.0.0.1:1, token@127.0.0.1:2"}

    shown = subprocess.check_output(office.command("status", "--json"), env=office.environment | cluster)

    assert json.loads(shown)["bus"] == "tls://127.0.0.1:1,127.0.0.1:2"


def test_the_asyncapi_document_describes_every_event_so_far(office, model):
    model.will(Use("team_wiki_write", article_path=f"team/{unique('page')}.md", content="Hi"), Say("Done."))
    office.ask("dm-ceo", "Write a page")
    document = json.loads(subprocess.check_output([WUPHF, "asyncapi"]))

    for event in office.events():
        payload = document["components"]["messages"][event["type"]]["payload"]
        validator = Draft202012Validator(payload | {"components": document["components"]})
        validator.validate(event)
        assert not validator.is_valid(event | {"type": "another"})
        (channel,) = (each for each in document["channels"].values() if event["type"] in each["messages"])
        subject = unseal(json.dumps(event).encode(), Payload).payload.subject
        assert re.fullmatch(re.sub(r"\{\w+\}", "[^.]+", channel["address"]), subject)


async def test_a_recent_message_is_traced_without_reading_the_old_ones():
    message = MessagePosted(channel="general", sender="you", content="hello")
    old = json.loads(seal(message, Origin("you"), "test"))
    with servers.nats() as url:
        async with connect(url, "test") as bus:
            for number in range(3000):
                then = datetime.now(UTC) - timedelta(minutes=3000 - number)
                event = old | {
                    "id": f"old-{number}",
                    "correlationid": f"old-{number}",
                    "time": then.isoformat(),
                }
                await bus.jetstream.publish(message.subject, json.dumps(event).encode())
            await bus.jetstream.publish(message.subject, b"junk")
            asked = await bus.append(message, Origin("you"), once="question")
            await bus.append(message, Origin("ceo", "question", "question"), once="an-answer")
            await bus.jetstream.delete_msg(OFFICE, 1500)

            for typed, most in ((str(asked), 100), ("an-answer", 700)):
                received = bus.core.stats["in_msgs"]
                chain, _ = await find_chain(bus, typed)
                assert [(depth, step.event.sequence - asked) for depth, step in chain.in_order()] == [
                    (0, 0),
                    (1, 1),
                ]
                assert bus.core.stats["in_msgs"] - received < most

            now = await heads(bus, [OFFICE])
            readable = [each for each in range(1, 3004) if each not in (1500, 3001)]
            assert [each.sequence async for each in newest_first(bus, now)] == readable[::-1]
            marks = await marks_at(bus, then - timedelta(minutes=1500, seconds=30), now)
            assert [each.sequence async for each in oldest_first(bus, marks, now)] == readable[1499:]
