import re

from tests.support.office import unique
from tests.support.secrets import GITHUB_TOKEN
from tests.support.waiting import wait_for


def saved(office, answers):
    [confirmation] = [content for sender, content in answers if sender == "system"]
    return (office.wiki / re.search("`(.+)`", confirmation)[1]).read_text()


def test_the_text_after_the_phrase_is_the_source_and_a_dm_is_kept_only_then(office):
    unasked, word = unique("word"), unique("word")
    office.say("dm-ceo", unasked)

    answers = office.ask("dm-ceo", f"Remember this: {word} uses\n{GITHUB_TOKEN}")

    assert saved(office, answers) == f"Owner: {word} uses [masked GitHub token]\n"
    assert "Masked 1 secret" in dict(answers)["system"]
    assert office.search(word, type="artifact")
    assert not office.search(unasked, type="artifact")


def test_without_a_text_the_conversation_is_kept_once(office):
    channel = office.new_channel()
    [(agent, _)] = office.ask(channel, "Ana is CTO.")

    first, second = office.ask(channel, "/remember"), office.ask(channel, "/remember")

    assert re.fullmatch(f"Owner: Ana is CTO.\n@{agent}: .+\n", saved(office, first))
    assert second == [("system", "Nothing was saved. There are no messages to remember.")]


def test_the_command_wakes_no_agent(office):
    answers = office.ask(office.new_channel(), "/remember Bo left.")

    assert [sender for sender, _ in answers] == ["system"]


def test_a_request_outlives_the_broker_and_is_answered_once(office):
    channel, word = office.new_channel(), unique("word")
    with office.paused("wiki-writer"):
        asked = office.say(channel, f"/remember {word}")
        wait_for(lambda: office.get("/status")["lag"]["work"], "queued write")
        office.kill("broker")
    office.settle()

    assert saved(office, office.said(channel, asked)) == f"Owner: {word}\n"
    assert len(office.search(word, type="artifact")) == 1
