import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.office import unique


def contents(office, channel, **query):
    messages = office.get("/messages", channel=channel, **query)["messages"]
    return [message["content"] for message in messages if message["from"] == "you"]


def test_the_starter_pack_has_a_dm_for_each_member(office):
    members = office.get("/office-members")

    assert (members["lead"], [m["slug"] for m in members["members"]]) == ("ceo", ["ceo", "eng", "gtm"])
    assert {"general", "dm-ceo", "dm-eng", "dm-gtm"} <= {
        c["slug"] for c in office.get("/channels")["channels"]
    }


def test_a_client_reads_what_it_just_posted(office):
    channel = office.new_channel()
    for number in range(20):
        posted = office.say(channel, f"note {number}")
        assert office.said(channel, posted - 1)[0] == ("you", f"note {number}")


def test_pages_run_forwards_from_an_id_and_backwards_from_the_newest(office):
    channel = office.new_channel()
    office.ask(channel, "first")
    ids = [office.say(channel, text) for text in "abcd"]

    assert contents(office, channel, since_id=0, limit=1) == ["first"]
    assert contents(office, channel, since_id=ids[0], limit=2) == ["b", "c"]
    assert contents(office, channel, limit=2) == ["c", "d"]
    assert contents(office, channel, before_id=ids[3], limit=2) == ["b", "c"]


def test_repeats_under_one_key_post_once(office):
    channel, key = office.new_channel(), unique("key")
    with ThreadPoolExecutor(8) as pool:
        posts = list(
            pool.map(lambda _: office.post("/messages", key, channel=channel, content="once"), range(8))
        )

    assert len({post["id"] for post in posts}) == 1
    assert contents(office, channel) == ["once"]


@pytest.mark.parametrize("change", [{"content": "other"}, {"channel": "dm-eng"}, {"tagged": ["eng"]}])
def test_a_key_reused_for_another_message_is_refused(office, change):
    first, key = {"channel": office.new_channel(), "content": "first"}, unique("key")
    office.post("/messages", key, **first)

    second = office.api.post("/messages", json=first | change, headers={"Idempotency-Key": key})

    assert (second.status_code, "Idempotency-Key" in second.text) == (409, True)


def test_a_channel_is_created_once(office):
    slug, key = unique("room"), unique("key")

    assert office.post("/channels", key, slug=slug) == office.post("/channels", key, slug=slug)
    assert office.api.post("/channels", json={"slug": slug}).status_code == 409


def test_the_sender_comes_from_the_token(office):
    channel = office.new_channel()
    office.post("/messages", channel=channel, content="hello", **{"from": "ceo"})

    assert office.said(channel)[0] == ("you", "hello")


def test_with_no_model_an_agent_says_what_to_do_once_a_channel(office):
    channel = office.new_channel()

    [(agent, advice)] = office.ask(channel, "@eng are you there?")

    assert (agent, "--provider" in advice) == ("eng", True)
    assert office.ask(channel, "@eng still there?") == []


def events_until(stream, is_last):
    events, event = [], {}
    for line in stream:
        if line:
            name, _, value = line.partition(": ")
            event[name] = value
        elif "data" in event:
            events.append(event | {"data": json.loads(event["data"])})
            if is_last(events[-1]):
                return events
            event = {}
    raise AssertionError("The stream ended")


def test_events_resume_after_the_last_one_seen(office):
    channel, path = office.new_channel(), f"team/{unique('page')}.md"
    with office.api.stream("GET", "/events") as response:
        lines = response.iter_lines()
        events_until(lines, lambda event: event["event"] == "ready")
        office.say(channel, "seen")
        last = events_until(lines, lambda event: event["data"].get("content") == "seen")[-1]
    office.say(channel, "missed\nevent: forged")
    office.write(path, "missed too")
    awaited = {"missed\nevent: forged", path}

    def has_all(event):
        awaited.difference_update([event["data"].get("content"), *event["data"].get("paths", ())])
        return not awaited

    with office.api.stream("GET", "/events", headers={"Last-Event-ID": last["id"]}) as response:
        resumed = events_until(response.iter_lines(), has_all)

    own = [e["data"]["content"] for e in resumed if e["data"].get("from") == "you"]
    assert own == ["missed\nevent: forged"]


def test_unread_counts_the_messages_of_others_after_a_mark(office):
    channel = office.new_channel()
    office.ask(channel, "/help")
    office.ask(channel, "/help")
    first_answer = office.get("/messages", channel=channel)["messages"][1]["id"]

    assert office.get("/unread")["unread"][channel] == 2
    assert office.get("/unread", seen=[f"{channel}:{first_answer}", "gone:1"])["unread"][channel] == 1
    assert office.api.get("/unread", params={"seen": channel}).status_code == 400
